"""`prove`: whether a statement holds for every element."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, Unpack

from symbolic_models.api.formula import Formula, text_of
from symbolic_models.api.options import Options, Source
from symbolic_models.api.question import Question, ask
from symbolic_models.api.record import Record
from symbolic_models.api.result import Result
from symbolic_models.api.shares import Share, share_of
from symbolic_models.api.verb import verb
from symbolic_models.base.columns import Value
from symbolic_models.base.errors import InputError, LimitError, Undecided
from symbolic_models.formula.nodes import Node
from symbolic_models.knowledge.variables import ComparedVariable
from symbolic_models.language.parser import parse_formula
from symbolic_models.reasoning import prove as proving
from symbolic_models.reasoning.comparisons import has_samples, of_comparisons
from symbolic_models.reasoning.tolerance import tolerate
from symbolic_models.views.blocks import Block
from symbolic_models.views.elements import dimension_names
from symbolic_models.views.prove import derivation_blocks, proof_blocks, truth_table_blocks

if TYPE_CHECKING:
    from symbolic_models.reasoning.theorems.derivation import Derivation

_EXCEPTIONS_LISTED = 1_000


class TruthRow(Record):
    conditions: dict[str, bool]
    holds: bool
    count: int | None  # None where the values of compared names are endless
    possible: bool


class Step(Record):
    """A theorem of the basis, and the part of its conclusion that the proof of `goal` from `given` uses."""

    given: Formula
    goal: Formula
    theorem: Formula
    premise: Formula
    conclusion: Formula
    support: int
    gives: Formula


class Verdict(Result):
    """`counterexample` is an element, or for a combination the value of each name. `failures` counts them all.

    `values` has the counterexample's features. `to_frame()` lists every element for which the statement fails.
    `exact` is true of a proof with no exception; under a `tolerance`, the verdict "proved" allows some.
    """

    _proof: proving.Proof
    _table: proving.TruthTable | None
    _derivations: "list[Derivation]"
    statement: Formula
    verdict: Literal["proved", "refuted", "undecided"]
    exact: bool
    scope: str
    by_logic: bool | None
    counterexample: Any
    values: dict[str, Value | None] | None
    failures: int | None
    tolerance: float | None
    exception_rate: float | None
    exceptions: list[Any] | None
    notes: list[str]
    table: list[TruthRow] | None
    steps: list[Step] | None

    def __bool__(self) -> bool:
        """True only where it is proved, so that `assert prove(...)` means what it says."""
        return self.verdict == "proved"

    @property
    def exit_status(self) -> int:
        return {"proved": 0, "refuted": 1, "undecided": 3}[self.verdict]

    def _blocks(self) -> Iterator[Block]:
        yield from proof_blocks(self._question.kb, self._proof, self._question.show)
        for derivation in self._derivations:
            yield from derivation_blocks(self._question.kb, derivation, self._question.show)
        if self._table is not None:
            yield from truth_table_blocks(self._question.kb, self._table, self._question.show)

    def _formulas(self) -> Mapping[str, Node]:
        tolerated = self.verdict == "proved" and not self.exact
        return {"holds approximately" if tolerated else self.verdict: self._proof.statement}

    def to_frame(self) -> Any:
        if has_samples(self._question.kb):
            raise InputError("without a source, the values for which a comparison fails cannot be listed")
        if self._proof.failures is None:
            raise Undecided(f"the failures are not known, as {self.scope}")
        return self._question.rows(self._proof.failures)


@verb
def prove(
    statement: str | Formula,
    source: Source = None,
    *,
    table: bool = False,
    steps: bool = False,
    tolerance: Share | None = None,
    **options: Unpack[Options],
) -> Verdict:
    """Prove that a condition, `≡` or `⊆` holds for every element, or find one for which it fails.

    `table` adds the truth table. Without a source, the names are free Boolean variables, or real numbers
    and texts where they are compared with constants.
    `steps` adds the theorems of the basis that a true statement follows from, in order.
    `tolerance` (0.05 or "5%") allows that share of exceptions: among the elements that satisfy the premise of an
    implication, or either side of an equivalence, or else among all.
    """
    allowed = None if tolerance is None else share_of("tolerance", tolerance, below_one=True)
    question = _ask(statement, source, options)
    sampled = has_samples(question.kb)
    if sampled and (steps or allowed is not None):
        raise InputError(f"with comparisons, {'--steps' if steps else '--tolerance'} needs a source")
    node = question.parse(statement)
    truth = proving.truth_table(question.kb, node) if table else None
    proof = proving.prove(question.kb, node)
    derivations = None
    if steps and proof.verdict == "proved":
        try:
            derivations = [] if proof.by_logic else _derive(question, node)
        except (Undecided, LimitError) as stopped:
            proof = replace(proof, notes=(*proof.notes, f"its steps were not found, as {stopped.message}"))
    if allowed is not None:
        proof = tolerate(question.kb, proof, allowed)

    example, names = proof.counterexample, dimension_names(question.kb)
    headings = [question.show(condition) for condition in truth.conditions] if truth else []
    return Verdict(
        question,
        proof,
        truth,
        derivations or [],
        statement=question.formula(node),
        verdict=proof.verdict,
        exact=proof.verdict == "proved" and not proof.count,
        scope=proof.scope,
        by_logic=proof.by_logic,
        counterexample=example and ({name: example.values[name] for name in names} or example.element),
        values=dict(example.values) if example else None,
        failures=proof.count,
        tolerance=None if allowed is None else float(allowed),
        exception_rate=proof.exception_rate,
        exceptions=None if allowed is None or proof.failures is None else proof.failures.members(_EXCEPTIONS_LISTED),
        notes=list(proof.notes),
        table=None if truth is None else [_row(headings, row, sampled) for row in truth.rows],
        steps=None if derivations is None else [step for each in derivations for step in _steps(question, each)],
    )


def _ask(statement: str | Formula, source: Source, options: Options) -> Question:
    try:
        return ask(source, options, statement)
    except ComparedVariable:
        if source is not None:
            raise
    where = options.get("where")
    nodes = [parse_formula(text_of(each)) for each in (statement, where) if each is not None]
    kb = of_comparisons(nodes, options.get("engine"))
    return Question(kb if where is None else kb.where(nodes[1]), None, options)


def _row(headings: list[str], row: proving.TruthRow, sampled: bool) -> TruthRow:
    return TruthRow(
        dict(zip(headings, row.values, strict=True)), row.result, None if sampled else row.count, row.count > 0
    )


def _derive(question: Question, statement: Node) -> "list[Derivation]":
    from symbolic_models.reasoning.theorems.derivation import derive  # it loads numba

    return derive(question.kb, statement)


def _steps(question: Question, derivation: "Derivation") -> Iterator[Step]:
    given, goal = question.formula(derivation.given), question.formula(derivation.goal)
    for step in derivation.steps:
        theorem = question.formula(step.theorem.statement(derivation.context))
        premise, conclusion = map(question.formula, step.theorem.sides(derivation.context))
        yield Step(given, goal, theorem, premise, conclusion, step.theorem.support, question.formula(step.gives))
