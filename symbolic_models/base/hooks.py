"""The two places where a plug-in joins `explain`. Both are found by entry point.

[project.entry-points."symbolic_models.match"]
density = "my_package:density"        # a MatchHook, which `--match density` selects

[project.entry-points."symbolic_models.headline"]
validation = "my_package:validate"    # a HeadlineHook, which every answer is put to
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from symbolic_models.base.bits import Mask, WholeNumbers, Words
from symbolic_models.base.columns import Table

MATCH_GROUP = "symbolic_models.match"
HEADLINE_GROUP = "symbolic_models.headline"

Settings = Mapping[str, Any]
"""The user's options for plug-ins: `settings=` or `--settings`, with `threshold`, `seed` and the like where given."""


@dataclass(frozen=True, eq=False)
class Remarks:
    """What a plug-in adds to an answer: keys of its JSON, lines under its headline, a table, and its `--plot`."""

    keys: Mapping[str, Any] = field(default_factory=dict)
    lines: tuple[str, ...] = ()
    table: Sequence[Sequence[object]] = ()  # the header, then the rows
    draw: Callable[[Any], None] | None = None  # on an empty matplotlib figure

    def plus(self, later: "Remarks") -> "Remarks":
        keys = {**self.keys, **later.keys}
        return Remarks(keys, self.lines + later.lines, self.table or later.table, self.draw or later.draw)


@dataclass(frozen=True, eq=False)
class Evidence:
    """A weighted bit matrix. Each of `conditions` is the text of one leaf, and `bits` has a line for each."""

    conditions: tuple[str, ...]
    bits: Words
    target: Words
    rows: int
    weights: NDArray[Any] | Sequence[int] | None = None  # whole numbers
    remarks: Remarks = field(default_factory=Remarks)
    columns: tuple[str | None, ...] = ()  # that each condition tests; None for a model or a value of the label
    new_rows: Table | None = None  # the target, where it is a second table; `target` is then empty
    elements: Callable[[int], object] | None = None  # the key or number of a row


class MatchHook(Protocol):
    def __call__(self, evidence: Evidence, table: Table | None, settings: Settings) -> Evidence:
        """The matrix on which the search and its check run instead. Its rows and conditions may both be new.

        `table` holds the features that the hook may read, for the rows of `evidence`. It is None for a set family
        and for a universe that is too large to list.
        """


class Counts(NamedTuple):
    """The leaves of a formula, and the weight of its hits, false alarms and misses."""

    size: int
    tp: int
    fp: int
    fn: int

    @property
    def score(self) -> float:
        union = self.tp + self.fp + self.fn
        return self.tp / union if union else 1.0


@dataclass(frozen=True, eq=False)
class Singles:
    """Each condition alone, and its opposite where that needs no `not`: the weight of its hits and false alarms."""

    tp: list[int]
    fp: list[int]
    text: Callable[[int], str]


class Rerun(Protocol):
    def __call__(self, training: Mask, held_out: Mask) -> list[Counts]:
        """Repeat the quick search on some rows, from the choice of thresholds on, and count its frontier on others."""


@dataclass(frozen=True, eq=False)
class Trial:
    """An answer that awaits its headline."""

    frontier: tuple[Counts, ...]
    size: int  # of the headline, if no hook chooses
    free: bool  # whether a hook may choose; not under `max_size`, and not against an exact formula
    inside: Mask  # which rows are in the target
    weights: WholeNumbers | None
    rerun: Rerun | None  # None where the rows are no sample: in a range or a grid, and on a match hook's matrix
    settings: Settings
    tried: int  # conditions, counting every cut to which a threshold could move
    xor: bool
    bounded: bool  # whether the user set `max_size` or asked for an exact formula
    singles: Callable[[], Singles]
    matched: Remarks | None = None  # what the match hook said, where one made the rows


@dataclass(frozen=True, eq=False)
class Judgement:
    """The headline is the best formula of at most `size` leaves."""

    size: int
    remarks: Remarks = field(default_factory=Remarks)


class HeadlineHook(Protocol):
    def __call__(self, trial: Trial) -> Judgement | None:
        """Choose the headline and give the verdict, or pass the trial on to the next hook with None."""


def match_hooks() -> dict[str, EntryPoint]:
    """By name, and not loaded yet."""
    return {point.name: point for point in _registered() if point.group == MATCH_GROUP}


def headline_hooks() -> list[HeadlineHook]:
    """In the order in which they are asked: by name, and a third party's before our own."""
    points = [point for point in _registered() if point.group == HEADLINE_GROUP]
    points.sort(key=lambda point: (point.module.startswith("symbolic_models."), point.name))
    return [point.load() for point in points]


@cache
def _registered() -> tuple[EntryPoint, ...]:
    """Reading the entry points visits every installed package, so it is done once."""
    points = entry_points()
    return (*points.select(group=MATCH_GROUP), *points.select(group=HEADLINE_GROUP))
