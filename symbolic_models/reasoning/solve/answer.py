"""What `solve` is asked beside the equation, and what it finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from symbolic_models.formula.nodes import Node
from symbolic_models.knowledge.conditions.choice import Names
from symbolic_models.universe.protocol import Dataset, Element

Stop = Literal["finished", "limit", "work", "thresholds", "deadline"]


@dataclass(frozen=True)
class Request:
    limit: int | None = 20
    max_size: int | None = None  # of each unknown's formula
    xor: bool = False
    use: Names = None
    ignore: Names = None
    left: Names = None
    right: Names = None

    @property
    def redescribes(self) -> bool:
        return bool(self.left or self.right)


@dataclass(frozen=True, eq=False)
class Solution:
    """`models` has a formula for each sought leaf, and `derived` a longer one where the equation itself gives it."""

    models: Mapping[Node, Node]
    derived: Mapping[Node, Node] = field(default_factory=dict)
    score: Fraction | None = None
    trivial: bool = False  # it repeats a name from the equation, or gives two unknowns one value


@dataclass(frozen=True, eq=False)
class Bound:
    formula: Node
    dataset: Dataset


@dataclass(frozen=True, eq=False)
class Answer:
    solutions: tuple[Solution, ...]
    stopped: Stop = "finished"
    lower: Bound | None = None
    upper: Bound | None = None
    minimal: bool | None = None  # whether the one unknown is proved to have no shorter formula
    witness: Element | None = None  # at which the equations fail, whatever the unknowns are
    clash: tuple[Element, Element] | None = None  # one that must be in and one that must be out, yet are alike
    candidates: int | None = None  # the values that an unknown set ranged over

    @property
    def free(self) -> int | None:
        """How many elements the bounds leave open, so that 2 to this power is the number of sets between them."""
        if self.lower is None or self.upper is None or self.witness is not None:
            return None
        return (self.upper.dataset - self.lower.dataset).count
