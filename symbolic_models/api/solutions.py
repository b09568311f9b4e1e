"""The results of `solve`. What costs more than the search, such as English, is worked out when it is read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import polars as pl

from symbolic_models.api.formula import Formula
from symbolic_models.api.question import Question
from symbolic_models.api.record import Record
from symbolic_models.api.result import Result
from symbolic_models.formula.fold import size
from symbolic_models.formula.nodes import Node
from symbolic_models.formula.printing import to_text
from symbolic_models.reasoning.solve import answer as found
from symbolic_models.reasoning.solve.equation import System
from symbolic_models.reasoning.solve.pairings import explained_by, inherited_features, resulting_models, values_of
from symbolic_models.universe.protocol import Element
from symbolic_models.views.blocks import Block
from symbolic_models.views.frames import frame_of_records
from symbolic_models.views.solve import solution_blocks

if TYPE_CHECKING:
    import networkx as nx

_MEMBERS = 20
_MOST_FREE = 1_000  # elements, beyond which the number of sets between the bounds is not written out


class Paired(Record):
    """A model with its dataset. `formula` is the model at its shortest, and `derived` as the equation gives it."""

    formula: Formula
    derived: Formula
    text: str
    features: list[str]
    count: int
    members: list[Element]  # the first
    explains: list[str]  # the listed datasets that are its extension


class Solution(Record):
    """`values` has a formula for each unknown set, and the text of each unknown parameter.

    `pairings` has each unknown set, and each model that has an unknown parameter.
    """

    _question: Question
    _found: found.Solution
    values: dict[str, Formula | str]
    size: int
    score: float | None
    trivial: bool

    def keys(self) -> list[str]:
        return ["values", "features", "size", "score", "trivial", "pairings"]

    @property
    def features(self) -> list[str]:
        """Those that its models inherit."""
        return inherited_features(self._question.kb, self._found)

    @cached_property
    def pairings(self) -> dict[str, Paired]:
        own = self._found
        return {
            to_text(leaf): _paired(self._question, model, own.derived.get(leaf)) for leaf, model in own.models.items()
        }

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return _KeptSolution, tuple(dict(self).values())


class _KeptSolution(Record):
    """A solution as it comes back from a pickle, without the source."""

    values: dict[str, Formula | str]
    features: list[str]
    size: int
    score: float | None
    trivial: bool
    pairings: dict[str, Paired]


class Bound(Record):
    formula: Formula
    count: int
    members: list[Element]  # the first


class Solved(Result):
    """`to_frame()` gives a row for each solution."""

    _system: System
    _request: found.Request
    _answer: found.Answer
    equation: str
    solutions: list[Solution]
    complete: bool
    stopped: str
    lower: Bound | None
    upper: Bound | None
    free: int | None
    between: int | None
    minimal: bool | None
    witness: Element | None
    clash: list[Element] | None

    @property
    def exit_status(self) -> int:
        """Mining is never exhaustive, and no higher limit would change its answer, so finding no pair is a no."""
        is_settled = self.complete or (self._request.redescribes and self.stopped != "deadline")
        return 0 if self.solutions else 1 if is_settled else 3

    def _blocks(self) -> Iterator[Block]:
        return solution_blocks(self._question.kb, self._system, self._request, self._answer, self._question.show)

    def _formulas(self) -> Mapping[str, Node]:
        return {
            f"{number}: {to_text(leaf)}": model
            for number, solution in enumerate(self._answer.solutions, 1)
            for leaf, model in solution.models.items()
        }

    def _exports(self) -> list[str]:
        exports = super()._exports()
        if len(exports) < 2:
            return exports
        titled = zip(self._formulas(), exports, strict=True)
        return [line for title, text in titled for line in (self._comment(title), text)]

    def _graph(self) -> nx.DiGraph:
        from symbolic_models.reasoning.formula_graph import formula_graph

        sets = self._question.sets
        return formula_graph(self._question.kb, resulting_models(self._system, self._answer, sets), sets)

    def _frame(self) -> pl.DataFrame:
        if not self.solutions:
            return pl.DataFrame(schema=["size", "score", "trivial"])
        return frame_of_records(
            {name: str(value) for name, value in each.values.items()}
            | {"size": each.size, "score": each.score, "trivial": each.trivial}
            for each in self.solutions
        )


def _paired(question: Question, model: Node, derived: Node | None) -> Paired:
    formula, dataset = question.formula(model), question.kb.extension(model)
    return Paired(
        formula=formula,
        derived=formula if derived is None else question.formula(derived),
        text=formula.text,
        features=formula.features,
        count=dataset.count,
        members=dataset.members(_MEMBERS),
        explains=explained_by(question.kb, dataset),
    )


def result_of(question: Question, system: System, request: found.Request, answer: found.Answer) -> Solved:
    def solution(each: found.Solution) -> Solution:
        values = {
            to_text(unknown): question.formula(value) if unknown in each.models else to_text(value)
            for unknown, value in values_of(each).items()
        }
        score = None if each.score is None else float(each.score)
        return Solution(question, each, values, sum(map(size, each.models.values())), score, each.trivial)

    def bound(each: found.Bound | None) -> Bound | None:
        if each is None:
            return None
        return Bound(question.formula(each.formula), each.dataset.count, each.dataset.members(_MEMBERS))

    free = answer.free
    between = 2**free if free is not None and free <= _MOST_FREE else None
    return Solved(
        question,
        system,
        request,
        answer,
        equation="; ".join(map(question.show, system.statements)),
        solutions=list(map(solution, answer.solutions)),
        complete=answer.stopped == "finished",
        stopped=answer.stopped,
        lower=bound(answer.lower),
        upper=bound(answer.upper),
        free=free,
        between=0 if answer.lower is not None and free is None else between,
        minimal=answer.minimal,
        witness=answer.witness,
        clash=None if answer.clash is None else list(answer.clash),
    )
