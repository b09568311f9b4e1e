"""The results of `explain`."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import polars as pl

from symbolic_models.api.formula import Formula
from symbolic_models.api.question import Question
from symbolic_models.api.record import Record, plain
from symbolic_models.api.result import Result, Results
from symbolic_models.base.files import PathLike
from symbolic_models.base.wording import counted
from symbolic_models.formula.nodes import Node
from symbolic_models.reasoning.explain.explanation import Amount, Explanation, Step
from symbolic_models.universe.protocol import Element
from symbolic_models.views.blocks import Block, Heading
from symbolic_models.views.explain import explanation_blocks, explanation_notes, summary_table
from symbolic_models.views.explain_plot import explanation_figure
from symbolic_models.views.frames import frame_of_records
from symbolic_models.views.plots import save_figure

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.figure import Figure

_SHOWN_IN_FULL = 10  # of many targets; more get one line each


class Candidate(Record):
    """A formula with its hits, false alarms and misses."""

    formula: Formula
    size: int
    score: float
    tp: Amount
    fp: Amount
    fn: Amount


class Explained(Result):
    """The answer for one target. `to_frame()` gives the frontier."""

    _found: Explanation
    target: str
    formula: Formula
    size: int
    score: float
    tp: Amount
    fp: Amount
    fn: Amount
    precision: float | None
    recall: float | None
    lift: float | None
    exact: bool
    proved: bool
    proved_up_to: int
    upper_bound: float
    stopped: str
    frontier: list[Candidate]
    ties: list[Candidate]
    top: list[Candidate]
    elements: int
    conditions: int
    all_cuts: bool
    left_out: dict[str, str]
    missing: int
    unmatched: list[Element]
    clash: list[Element] | None

    @property
    def text(self) -> str:
        """The formula in English."""
        return self.formula.text

    @property
    def features(self) -> list[str]:
        return list(self._found.features)

    @property
    def unseen(self) -> int | None:
        """How many combinations of conditions an exact formula covers that no row shows."""
        return None if self._found.unseen is None else self._found.unseen.covered

    @property
    def notes(self) -> list[str]:
        return explanation_notes(self._found)

    @property
    def remarks(self) -> list[str]:
        """The sentences of the plug-ins, the verdict first."""
        return list(self._found.remarks.lines)

    def keys(self) -> list[str]:
        target, formula, *others = super().keys()
        own = [target, formula, "text", "features", *others, "unseen", "notes", "remarks"]
        return list(dict.fromkeys([*own, *self._found.remarks.keys]))

    def __getattr__(self, key: str) -> Any:
        """The keys that plug-ins add."""
        if key.startswith("_") or key not in self._found.remarks.keys:
            return self.__getattribute__(key)
        return self._found.remarks.keys[key]

    @property
    def exit_status(self) -> int:
        request = self._found.request
        if self.exact or not request.exact:
            return 0
        return 1 if self.clash or self._found.ruled_out else 3

    def plot(self, path: PathLike | None = None) -> "Figure":
        """The score at each size, or a match hook's own picture. With a path, it is saved as .png, .svg or .pdf."""
        figure = explanation_figure(self._found)
        if path is not None:
            save_figure(figure, path)
        return figure

    def _blocks(self) -> Iterator[Block]:
        return explanation_blocks(self._found, self._question.show, self.text)

    def _formulas(self) -> Mapping[str, Node]:
        return {self.target: self._found.headline.formula}

    def _graph(self) -> "nx.DiGraph":
        graph = Result._graph(self)
        self._qualify(graph, self.target)
        return graph

    def _qualify(self, graph: "nx.DiGraph", title: str) -> None:
        """A root counts the formula's elements, and those are the target's only where the answer is exact."""
        if not self.exact:
            shown = min(self.score, 0.999)  # never rounded up to 1
            wanted = counted(self._found.goal.dataset.count, self._found.kb.universe.noun)
            sized = f" against the target's {wanted}" if self._found.crisp else ""
            graph.nodes[f"answer: {title}"].update(title=f"≈ {title}", detail=f"score {shown:.3f}{sized}")

    def _frame(self) -> pl.DataFrame:
        return frame_of_records(plain(self.frontier))


class ExplainedEach(Results[Explained]):
    """The answers for several targets. `to_frame()` gives a row for each."""

    def _blocks(self) -> Iterator[Block]:
        show = self._question.show
        if len(self) <= _SHOWN_IN_FULL:
            for each in self:
                yield Heading(each.target)
                yield from explanation_blocks(each._found, show, each.text, brief=True)
            yield Heading("In short")
        yield summary_table([each._found for each in self], show)

    def _graph(self) -> "nx.DiGraph":
        return qualified(super()._graph(), self)

    def _frame(self) -> pl.DataFrame:
        keys = ("target", "formula", "size", "score", "tp", "fp", "fn", "exact", "proved", "proved_up_to")
        judged = [key for key in ("held_out", "verdict") if all(key in each for each in self)]
        return frame_of_records({key: plain(each[key]) for key in (*keys, *judged)} for each in self)


def qualified(graph: "nx.DiGraph", results: Results[Any]) -> "nx.DiGraph":
    """The graph of several results, with the roots of the approximate explanations marked."""
    for title, each in zip(results.titles, results, strict=True):
        if isinstance(each, Explained):
            each._qualify(graph, title)
    return graph


def result_of(question: Question, found: Explanation) -> Explained:
    def candidate(step: Step) -> Candidate:
        return Candidate(question.formula(step.formula), step.size, float(step.score), step.tp, step.fp, step.fn)

    headline = found.headline
    return Explained(
        question,
        found,
        target=found.goal.title,
        **dict(candidate(headline)),
        precision=headline.precision,
        recall=headline.recall,
        lift=found.lift,
        exact=headline.exact,
        proved=found.proved,
        proved_up_to=found.proved_up_to,
        upper_bound=float(found.upper_bound),
        stopped=found.stopped,
        frontier=list(map(candidate, found.frontier)),
        ties=list(map(candidate, found.ties)),
        top=list(map(candidate, found.top)),
        elements=found.goal.within.count,
        conditions=found.conditions,
        all_cuts=not found.thinned,
        left_out=dict(found.left_out),
        missing=found.goal.unlabelled,
        unmatched=list(found.goal.unmatched),
        clash=None if found.clash is None else list(found.clash),
    )
