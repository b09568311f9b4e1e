"""A table whose header and rows are known and whose columns have no kind yet."""

import re
import string
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.wording import listed

# Spellings of a missing cell. "none" and "Na" are words that data uses.
MARKERS = (
    *("NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?", "<NA>", "NaT", "\\N"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"),
    *("#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#NOM?", "#NOMBRE!", "#N/D", "#¡VALOR!", "#¡DIV/0!"),
)
# These mean the same only among numbers, dates or Booleans.
WEAK_MARKERS = (
    *("-", "--", "–", "—", ".", "..", "None", "na", "Na", "n.a.", "N.A.", "N/a", "NAN", "Null"),
    *(f".{letter}" for letter in string.ascii_lowercase),  # Stata's
)
# And these, in any letter case, only among numbers or dates: beside "yes" and "no", "unknown" is a third answer.
UNKNOWN_WORDS = (
    *("unknown", "unk", "missing", "not known", "not available", "not applicable", "not recorded", "no data"),
    *("n/a", "n.a", "n/d", "n.d.", "k.a.", "tbd", "(blank)", "(null)", "---", "0000-00-00", "0000-00-00 00:00:00"),
)
PADDING = " \t\n\u00a0\u202f\u3000\u200b"
_STACKED_CELLS = 1 << 20
_OURS = "symbolic_models"


@dataclass(frozen=True, eq=False)
class Cells:
    frame: pl.DataFrame  # see `by_position`
    names: tuple[str, ...]
    name: str = ""
    notes: tuple[str, ...] = ()
    all_text: bool = False  # the source does not say which of its columns are text
    separator: str | None = None
    file_rows: NDArray[np.integer] | None = None  # each row's number in the file, as a spreadsheet shows it
    point_columns: frozenset[str] = field(default_factory=frozenset)  # where the decimal point is ours

    def place(self, row: int) -> str:
        number = row + 1 if self.file_rows is None else int(self.file_rows[row])
        return f"{self.name}, row {number}" if self.name else f"row {number}"


def name_words(name: str) -> list[str]:
    """`app`, `version` for `AppVersion` and for `app_version`."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def quoted(cell: str) -> str:
    """A cell as a one-line message shows it."""
    shown = "".join(letter if letter.isprintable() else " " for letter in cell[:40])
    return f'"{shown}{"…" if len(cell) > 40 else ""}"'


def distinct_names(names: Iterable[str], noun: str = "column") -> tuple[list[str], tuple[str, ...]]:
    """Fill in the empty names and number the repeated ones. Also gives a note, if any was."""
    given = list(names)
    taken = set(given)
    copies: dict[str, int] = {}
    result, changes = [], []
    for position, name in enumerate(given, 1):
        new = name
        if not name or name in copies:
            stem = name or f"{noun}{position}"
            new = stem
            while new in taken:
                copies[stem] = copies.get(stem, 1) + 1
                new = f"{stem}_{copies[stem]}"
            taken.add(new)
            changes.append(f"{noun} {position} is called `{new}`")
        copies.setdefault(name, 1)
        result.append(new)
    return result, (f"some names are empty or repeated, so {listed(changes, most=3)}",) if changes else ()


def by_position(columns: Iterable[pl.Series]) -> pl.DataFrame:
    """Columns called "0", "1" and so on. polars would take a name such as "*" or "^a$" for a pattern."""
    return pl.DataFrame([series.alias(str(at)) for at, series in enumerate(columns)])


def cell_by_cell(columns: Sequence[pl.Series], value: pl.Expr) -> Iterator[NDArray[Any]]:
    """The value for each cell of each column. Columns go end to end, since polars plans and compiles for each anew."""
    rows = len(columns[0]) if columns else 0
    step = max(1, _STACKED_CELLS // max(1, rows))
    for start in range(0, len(columns), step):
        check_deadline()
        batch = columns[start : start + step]
        stacked = pl.concat(batch, rechunk=rows < _STACKED_CELLS // 100).to_frame().lazy()
        yield from stacked.select(value).collect(engine="streaming").to_series().to_numpy().reshape(len(batch), rows)


def coded(frame: pl.LazyFrame) -> pl.LazyFrame:
    """Give each text column a dictionary of its own, which holds just the values that occur in it."""
    return frame.with_columns(
        pl.nth(at).cast(pl.String).cast(pl.Categorical(pl.Categories.random(_OURS)))
        for at, dtype in enumerate(frame.collect_schema().dtypes())
        if dtype in (pl.String, pl.Categorical, pl.Enum, pl.Time, pl.Null) and not is_coded(dtype)
    )


def is_coded(dtype: pl.DataType) -> bool:
    return isinstance(dtype, pl.Categorical) and dtype.categories.namespace() == _OURS
