"""`theorems`: the implications that hold."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Unpack

import polars as pl

from symbolic_models.api.bounds import Limit, check_count, limit_of, support_of
from symbolic_models.api.formula import Formula
from symbolic_models.api.options import Options, Source
from symbolic_models.api.question import Question, ask
from symbolic_models.api.record import Record
from symbolic_models.api.result import Result
from symbolic_models.api.rule_output import check_rule_file, save_findings
from symbolic_models.api.verb import verb
from symbolic_models.base.deadline import overtime
from symbolic_models.base.files import PathLike
from symbolic_models.formula.nodes import Iff, Implies, Node, Statement
from symbolic_models.knowledge.conditions.choice import Names, choose
from symbolic_models.language import declarations
from symbolic_models.reasoning.concepts.context import CUTS, Context, context_of
from symbolic_models.reasoning.theorems.basis import Basis, Implication, canonical_basis
from symbolic_models.views import theorems as view
from symbolic_models.views.blocks import Block
from symbolic_models.views.frames import series_of

if TYPE_CHECKING:
    import networkx as nx


_DEFAULT_LIMIT = 1_000
_DEFAULT_WORK = 400_000_000  # about a second, and the same on every machine
_LEAST_TIME_TO_SAVE = 10.0  # what was found by the deadline is still worth saving
_KEYS = ["premise", "conclusion", "support", "text", "kind", "statement"]


class Theorem(Record):
    """Its formulas and its sentence are made when they are first read."""

    _question: Question
    _context: Context
    _implication: Implication
    support: int
    kind: str

    def keys(self) -> list[str]:
        return list(_KEYS)

    @cached_property
    def premise(self) -> Formula:
        return self._question.formula(self._implication.sides(self._context)[0])

    @cached_property
    def conclusion(self) -> Formula:
        """`false` for an exclusion."""
        return self._question.formula(self._implication.sides(self._context)[1])

    @cached_property
    def statement(self) -> Formula:
        """The whole theorem, as `prove` takes it."""
        return _stated(self._question, self._implication.statement(self._context))

    @cached_property
    def text(self) -> str:
        return view.theorem_sentence(self._question.kb, self._context, self._implication)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return dict, (dict(self),)


class Theorems(Result):
    """`complete` says that all that were asked for are here. Every theorem with a support of `down_to` or more is."""

    _context: Context
    _basis: Basis
    _max_premise: int | None
    _shown: int | None  # of each kind
    theorems: list[Theorem]
    complete: bool
    down_to: int
    conditions: int
    elements: int
    left_out: dict[str, str]

    @property
    def exit_status(self) -> int:
        return 3 if self._basis.stopped_by in ("time", "room") else 0

    def _blocks(self) -> Iterable[Block]:
        def show(node: Node) -> str:
            return str(_stated(self._question, node))

        return view.theorem_blocks(self._question.kb, self._context, self._basis, self._max_premise, self._shown, show)

    def _formulas(self) -> Mapping[str, Node]:
        return {str(n): each.statement(self._context) for n, each in enumerate(self._basis.implications, 1)}

    def _graph(self) -> nx.DiGraph:
        kinds = view.by_kind(self._basis.implications)
        shown = sorted(
            (each for kind in kinds.values() for each in kind[: self._shown]), key=lambda each: -each.support
        )
        graph = view.theorem_graph(self._question.kb, self._context, shown, self._question.show)
        if len(shown) < len(self.theorems):
            graph.graph["note"] += f" These are {len(shown)} of {len(self.theorems):,} theorems; --limit sets how many."
        return graph

    def _frame(self) -> pl.DataFrame:
        records = [each.to_dict() for each in self.theorems]
        return pl.DataFrame([series_of(key, [record[key] for record in records]) for key in _KEYS])


@verb
def theorems(
    source: Source,
    *,
    min_support: float | str | None = None,
    max_premise: int | None = None,
    limit: Limit = "auto",
    use: Names = None,
    ignore: Names = None,
    cuts: int = CUTS,
    negations: bool = False,
    output: PathLike | None = None,
    **options: Unpack[Options],
) -> Theorems:
    """Find the smallest set of implications from which all others follow, the best supported first.

    `min_support` is a number of elements, or a share such as 0.05 or "5%". `limit=None` asks for all. With no bound
    at all, the search takes a fixed effort and gives at most 1,000. `output` is a rule file to write.
    """
    unbounded = str(limit) == "auto" and min_support is None and max_premise is None
    most = limit_of(limit, _DEFAULT_LIMIT if unbounded else None)
    check_count("cuts", cuts)
    if max_premise is not None:
        check_count("max_premise", max_premise)
    check_rule_file(output)
    question = ask(source, options, output=output)
    kb = question.kb
    least = support_of(min_support, kb.scope.count)
    context = context_of(kb, choose(kb, use, ignore), cuts, negations)
    basis = canonical_basis(context, least, max_premise, most, _DEFAULT_WORK if unbounded else math.inf)
    result = Theorems(
        question,
        context,
        basis,
        max_premise,
        view.SHOWN_OF_A_KIND if unbounded else None,
        theorems=[Theorem(question, context, each, each.support, each.kind) for each in basis.implications],
        complete=basis.stopped_by is None,
        down_to=basis.down_to,
        conditions=len(context.attributes),
        elements=kb.scope.count,
        left_out=dict(context.left_out),
    )
    if output is not None:
        with overtime(_LEAST_TIME_TO_SAVE):
            _save(result, output)
    return result


def _stated(question: Question, node: Node) -> Formula:
    """In set notation a theorem is an inclusion or an identity."""
    if question.sets and isinstance(node, Implies | Iff):
        node = Statement("⊆" if isinstance(node, Implies) else "≡", *node.children)
    return question.formula(node)


def _save(result: Theorems, path: PathLike) -> None:
    kb = result._question.kb
    stated = {each.statement for each in kb.theorems}
    new = [
        declarations.Theorem(None, statement, each.text)
        for each in result.theorems
        if (statement := each._implication.statement(result._context)) not in stated
    ]
    save_findings(kb, new, "theorem", path)
