"""`features`: what must be measured to tell a dataset from the rest."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Unpack

import polars as pl

from symbolic_models.api.bounds import Limit, limit_of
from symbolic_models.api.options import Options, Source
from symbolic_models.api.question import Question, ask, refuse_format
from symbolic_models.api.result import Result, Results
from symbolic_models.api.targets import prepared
from symbolic_models.api.verb import verb
from symbolic_models.base.deadline import time_share
from symbolic_models.knowledge.conditions.choice import Names
from symbolic_models.reasoning.explain.goals import Goal, goals_of
from symbolic_models.reasoning.features.candidates import name_of
from symbolic_models.reasoning.features.needs import DEFAULT_WORK, Needs, needed_features
from symbolic_models.universe.protocol import Element
from symbolic_models.views.blocks import Block, Heading
from symbolic_models.views.features import needs_blocks, needs_graph

if TYPE_CHECKING:
    import networkx as nx

_LISTED = 10


class Features(Result):
    """Each of `sets` tells the target from the rest. Where none can, `twins` are two elements that show it."""

    _needs: Needs
    target: str
    count: int
    elements: int
    inherited: list[str] | None  # what its model reads, once simplified; None for a listing or a mask
    necessary: list[str] | None  # in every set that suffices, of whatever size; None if the time ran out
    sets: list[list[str]]
    size: int | None
    minimal: bool  # proved
    at_least: int | None
    complete: bool  # there are no other sets of this size
    combinations: list[int] | None
    twins: dict[str, Element] | None
    confused: int
    candidates: list[str]
    left_out: dict[str, str]

    @property
    def exit_status(self) -> int:
        return 0 if self.twins is None else 1

    def _blocks(self) -> Iterable[Block]:
        return needs_blocks(self._question.kb, self._needs)

    def _graph(self) -> nx.DiGraph:
        return needs_graph(self._question.kb, [self._needs])

    def _frame(self) -> pl.DataFrame:
        counts: Sequence[int | None] = self.combinations or [None] * len(self.sets)
        return pl.DataFrame(
            [self.sets, counts], {"features": pl.List(pl.String), "combinations": pl.Int64}, orient="col"
        )


class FeaturesOfEach(Results[Features]):
    def _blocks(self) -> Iterator[Block]:
        for each in self:
            yield Heading(each.target)
            yield from needs_blocks(self._question.kb, each._needs, under_title=True)

    def _graph(self) -> nx.DiGraph:
        return needs_graph(self._question.kb, [each._needs for each in self])


@verb
def features(
    target: Any,
    source: Source,
    *,
    limit: Limit = _LISTED,
    use: Names = None,
    ignore: Names = None,
    **options: Unpack[Options],
) -> Features | FeaturesOfEach:
    """Find the smallest sets of features on which no element of the target agrees with one outside it.

    The target is any that `explain` takes. Effort is a fixed amount of work, unless `time_limit` is given.

    limit: the most sets to list; with "all" or None, all of the smallest size.
    use, ignore: the only features to use, among which may be models, and those to leave out.
    """
    most = limit_of(limit, _LISTED, least=1)
    refuse_format(options, "a set of features")
    question = ask(source, options)
    goals = goals_of(question.kb, prepared(target, question.kb, question.index))
    work = DEFAULT_WORK if options.get("time_limit") is None else math.inf

    def answer(goal: Goal, waiting: int = 1) -> Features:
        with time_share(1 / waiting):
            return _result(question, needed_features(question.kb, goal, most, use, ignore, work))

    if isinstance(goals, Goal):
        return answer(goals)
    return FeaturesOfEach(question, ((g.title, answer(g, len(goals) - done)) for done, g in enumerate(goals)))


def _result(question: Question, needs: Needs) -> Features:
    return Features(
        question,
        needs,
        target=needs.goal.title,
        count=needs.goal.dataset.count,
        elements=needs.goal.within.count,
        inherited=None if needs.inherited is None else list(needs.inherited),
        necessary=None if needs.necessary is None else list(map(name_of, needs.necessary)),
        sets=[list(map(name_of, each)) for each in needs.sets],
        size=len(needs.sets[0]) if needs.sets else None,
        minimal=needs.minimal,
        at_least=needs.at_least if needs.sets else None,
        complete=needs.complete,
        combinations=None if needs.combinations is None else list(needs.combinations),
        twins=needs.twins and dict(zip(("inside", "outside"), needs.twins, strict=True)),
        confused=needs.confused,
        candidates=list(map(name_of, needs.features)),
        left_out=dict(needs.left_out),
    )
