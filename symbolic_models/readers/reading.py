"""What the columns of one table share while they are typed, and the doubts that they settle for each other."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from symbolic_models.base.columns import Column, Kind
from symbolic_models.base.errors import InputError
from symbolic_models.readers.cells import MARKERS, Cells
from symbolic_models.readers.options import ReadOptions


@dataclass
class Reading:
    """What the columns of one table share while they are typed."""

    cells: Cells
    options: ReadOptions
    notes: list[str] = field(default_factory=list)
    # For "decimal" and "dates", the conventions that some column could only have been written in.
    shown: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    @property
    def markers(self) -> list[str]:
        return ["", *(MARKERS if self.options.missing is None else self.options.missing)]

    @property
    def from_sheet(self) -> bool:
        """Whether a spreadsheet may have saved the table."""
        return self.cells.file_rows is not None

    def convention(self, kind: Kind) -> str | None:
        """How the table writes its numbers or its dates, where that was given or shown."""
        if kind not in (Kind.INTEGER, Kind.REAL, Kind.DATE):
            return None
        option = "dates" if kind is Kind.DATE else "decimal"
        shown = self.shown[option]
        return getattr(self.options, option) or (min(shown) if len(shown) == 1 else None)

    def likely(self, option: str, usual: str | None, like: Column | None) -> set[str]:
        """What the columns have shown; or else what custom and the earlier table say."""
        earlier = like.convention if like else None
        if earlier == "." and self.cells.separator == ";":
            earlier = None  # the program that put in the semicolons may have changed the decimal mark too
        return self.shown[option] or {each for each in (usual, earlier) if each}


@dataclass(frozen=True, eq=False)
class Doubt:
    """A column with two readings, between which the rest of the table may decide."""

    option: str
    build: Callable[[str], Column]
    usual: str | None
    error: InputError

    def settle(self, reading: Reading, like: Column | None) -> Column:
        shown = reading.likely(self.option, self.usual, like)
        if len(shown) != 1:
            raise self.error
        return self.build(*shown)
