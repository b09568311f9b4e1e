"""What `explain` finds, as plain data in the user's terms. Whatever costs is worked out when first asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from symbolic_models.base.hooks import Remarks
from symbolic_models.formula.nodes import Node
from symbolic_models.knowledge.conditions.vocabulary import Conditions
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.explain.combinations import Unseen, count_unseen
from symbolic_models.reasoning.explain.giveaways import determining_columns
from symbolic_models.reasoning.explain.goals import Goal
from symbolic_models.reasoning.explain.request import Request
from symbolic_models.universe.protocol import Dataset, Element

Amount = int | float
"""A number of elements, or their weight in the user's units."""


@dataclass(frozen=True)
class Step:
    """A formula whose printed text has been evaluated again, and gave these hits, false alarms and misses."""

    formula: Node
    size: int
    score: Fraction
    tp: Amount
    fp: Amount
    fn: Amount

    @property
    def exact(self) -> bool:
        return self.score == 1

    @property
    def precision(self) -> float | None:
        return self.tp / (self.tp + self.fp) if self.tp + self.fp else None

    @property
    def recall(self) -> float | None:
        return self.tp / (self.tp + self.fn) if self.tp + self.fn else None


@dataclass(frozen=True, eq=False)
class Explanation:
    kb: KnowledgeBase
    goal: Goal
    request: Request
    headline: Step
    frontier: tuple[Step, ...]
    ties: tuple[Step, ...]
    top: tuple[Step, ...]
    total: Amount  # of all the elements that count
    conditions: int  # over which the proof holds
    columns: tuple[str, ...]  # that were allowed
    thinned: tuple[str, ...]  # the columns of which the proof covers only some cuts
    passed_over: int  # how many of those it covers no cut of
    left_out: Mapping[str, str]
    proved_up_to: int
    upper_bound: Fraction
    stopped: str
    clash: tuple[Element, Element] | None  # one inside and one outside, which no condition tells apart
    remarks: Remarks
    countable: tuple[Conditions, Node] | None = None  # an exact headline over slots, where its rows are few

    @property
    def crisp(self) -> bool:
        """Whether the counts are of the elements themselves, and not of the rows of a match hook."""
        return self.request.crisp

    @property
    def proved(self) -> bool:
        """Whether nothing as short as the headline beats it. Of an exact one: whether nothing shorter is exact."""
        if self.stopped == "deadline" and not self.proved_up_to and not self.headline.exact:
            return False  # not even of a constant, which would only say that the search never began
        return self.clash is None and self.proved_up_to >= self.headline.size - self.headline.exact

    @property
    def ruled_out(self) -> bool:
        """Whether the proof reached `max_size`, so that an inexact answer means that none so short is exact."""
        return self.request.max_size is not None and self.proved_up_to >= self.request.max_size

    @property
    def base_rate(self) -> float:
        return (self.headline.tp + self.headline.fn) / self.total

    @property
    def lift(self) -> float | None:
        precision = self.headline.precision
        return precision / self.base_rate if precision is not None and self.crisp and self.base_rate else None

    @cached_property
    def features(self) -> tuple[str, ...]:
        return self.kb.features_of(self.headline.formula)

    @cached_property
    def mistakes(self) -> tuple[Dataset, Dataset]:
        """The headline's false alarms and its misses."""
        covered = self.kb.extension(self.headline.formula) & self.goal.within
        return covered - self.goal.dataset, self.goal.dataset - covered

    @cached_property
    def unseen(self) -> Unseen | None:
        return None if self.countable is None else count_unseen(*self.countable)

    @cached_property
    def determined_by(self) -> tuple[str, ...]:
        """The one or two columns that give away a listing or mask."""
        table = self.kb.universe.table
        if table is None or self.goal.formula is not None or not self.crisp or not self.request.warn_of_leaks:
            return ()
        read = self.kb.features_of(self.headline.formula, measured=True)
        if self.headline.exact and len(read) <= 2:
            return read
        universe = listed_universe(self.kb.universe)
        rows = universe.mask(self.goal.within)
        columns = {name: table.columns[name] for name in self.columns if name in table.columns}
        if not rows.all():
            columns = {name: column.take(rows) for name, column in columns.items()}
        return determining_columns(columns, universe.mask(self.goal.dataset)[rows])
