"""What the user asks of `explain`, apart from the targets."""

from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Any

from symbolic_models.base.hooks import Settings
from symbolic_models.knowledge.conditions.choice import Names
from symbolic_models.search.problem import DEFAULT_WORK, EXACT_WORK, Effort

CRISP = ("jaccard", "exact")


@dataclass(frozen=True, eq=False)
class Request:
    max_size: int | None = None
    xor: bool = False
    match: str = "jaccard"  # or "exact", or the name of a match hook
    unseen: bool = True  # whether an exact formula may cover combinations that no row shows
    patient: bool = False  # whether to shorten an exact formula until the deadline
    top: int = 0
    max_overlap: float = 0.5
    ties: int = 0  # how many to list at most
    use: Names = None
    ignore: Names = None
    weights: Any = None  # a column's name, a term, or one number for each element
    threads: int | None = None
    executor: Executor | None = None
    label: str | None = None  # for a match hook: the column whose values are the known datasets
    features: Names = None  # and the only features that it may read
    settings: Settings = field(default_factory=dict)
    warn_of_leaks: bool = True  # false where the target is worked out, so that no column can have given it away

    @property
    def crisp(self) -> bool:
        """Whether the search runs on the elements themselves, and not on the rows of a match hook."""
        return self.match in CRISP

    @property
    def exact(self) -> bool:
        return self.match == "exact" or not self.unseen

    @property
    def effort(self) -> Effort:
        """A fixed amount of work, unless the user has said how far to go."""
        open_ended = self.patient if self.exact else self.max_size is not None
        return Effort(
            max_size=Effort.max_size if self.max_size is None else self.max_size,
            xor=self.xor,
            work=None if open_ended else EXACT_WORK if self.exact else DEFAULT_WORK,
            threads=self.threads,
            executor=self.executor,
        )
