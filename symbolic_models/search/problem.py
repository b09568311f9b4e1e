"""What the search is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from numpy.typing import NDArray

from symbolic_models.base.bits import Mask, WholeNumbers, Words
from symbolic_models.formula.nodes import Node

DEFAULT_WORK = 1.0
EXACT_WORK = 5.0  # whoever asks for an exact formula wants to know that it is the shortest
NEAR_ENOUGH = Fraction(1, 100)  # a longer formula must gain more than this to be preferred

Stop = Literal["finished", "work", "deadline", "too deep to prove"]


@dataclass(frozen=True, eq=False)
class Matrix:
    """Conditions over rows, in the order that settles ties. Targets that share a matrix share its preparation.

    `conditions` is a bit matrix with a line for each condition, or each condition's rows as ascending positions.
    `weights` are whole numbers of any size, one for each row. `plain_negation` marks the conditions whose
    negation can be written without `not`, so that ties do not count it. Where there is a `core`, formulas may
    use every condition, but proofs are only over those that it marks.
    """

    conditions: Words | Sequence[NDArray[Any]]
    rows: int
    weights: WholeNumbers | None = None
    plain_negation: Mask | None = None
    core: Mask | None = None


@dataclass(frozen=True, eq=False)
class Target:
    """The rows to cover and the rows to avoid. A row in neither does not count."""

    inside: Words
    outside: Words


@dataclass(frozen=True)
class Effort:
    """How far to go. `work` is counted in steps, not seconds, so equal inputs give equal answers.

    One unit of work takes a core about a second. With `work=None` the proof runs to `max_size` or the deadline.
    With `prove=False` there is only the quick search for good formulas, which takes milliseconds.
    """

    max_size: int = 8
    xor: bool = False
    work: float | None = DEFAULT_WORK
    prove: bool = True
    threads: int | None = None  # all the cores by default
    executor: Executor | None = None


@dataclass(frozen=True)
class Scored:
    """A formula over `Slot`s, negated at its leaves only, and the weight of its hits, false alarms and misses."""

    formula: Node
    size: int
    tp: int
    fp: int
    fn: int

    @property
    def score(self) -> Fraction:
        union = self.tp + self.fp + self.fn
        return Fraction(self.tp, union) if union else Fraction(1)

    @property
    def exact(self) -> bool:
        return not self.fp and not self.fn


@dataclass(frozen=True)
class Frontier:
    """A constant, then the best formula found at each size where the score improves."""

    steps: tuple[Scored, ...]
    proved_up_to: int  # up to this size, no formula beats `steps`
    upper_bound: Fraction  # no formula of up to `max_size` leaves scores more; of the core's, if that is proved
    stopped: Stop
    core_only: bool = False  # whether the proof leaves out the conditions beyond the core
    work: float = field(default=0.0, compare=False)  # that it took, in the units of `Effort`


@dataclass(frozen=True)
class Clash:
    """Two rows that no condition tells apart, so that no formula is exact."""

    inside: int
    outside: int
