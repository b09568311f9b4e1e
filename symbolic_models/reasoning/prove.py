"""Whether a statement holds for every element: a verdict with its scope, or the element that refutes it."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np

from symbolic_models.base import limits
from symbolic_models.base.columns import Kind
from symbolic_models.base.deadline import Deadline, check_deadline, under
from symbolic_models.base.errors import InputError, LimitError, Undecided
from symbolic_models.base.wording import counted, listed
from symbolic_models.formula.fold import leaves
from symbolic_models.formula.nodes import Implies, Name, Node, Statement
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.algebra import evaluate
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.comparisons import has_samples
from symbolic_models.reasoning.counterexample import Counterexample, counterexample
from symbolic_models.reasoning.logic import is_tautology
from symbolic_models.universe.protocol import Dataset

_TIME_FOR_LOGIC = 2.0


@dataclass(frozen=True)
class Proof:
    statement: Node
    verdict: Literal["proved", "refuted", "undecided"]
    scope: str  # "holds for all 512 patterns", "fails for 3 of 19 numbers", or why there is no verdict
    by_logic: bool | None = None  # true whatever its models and comparisons mean; None where that is not known
    counterexample: Counterexample | None = None
    failures: Dataset | None = None  # all the elements of the scope for which it fails
    notes: tuple[str, ...] = ()
    exception_rate: float | None = None  # under a tolerance, where a proved statement may have failures

    @property
    def count(self) -> int | None:
        """The number of counterexamples."""
        return None if self.failures is None else self.failures.count


def prove(kb: KnowledgeBase, statement: Node) -> Proof:
    """Decide a condition, `≡` or `⊆` within the scope. Running out of time or of BDD nodes is a verdict too."""
    try:
        failures = kb.scope - kb.extension(statement)
    except Undecided as stopped:
        if _by_logic(statement):
            return Proof(statement, "proved", "holds in every universe", True, failures=~kb.universe.everything)
        return Proof(statement, "undecided", stopped.message, notes=(stopped.hint,) if stopped.hint else ())

    if has_samples(kb):
        return _over_all_values(kb, statement, failures)
    if not failures.is_empty:
        scope = f"fails for {failures.count:,} of {_extent(kb)}"
        return Proof(statement, "refuted", scope, False, counterexample(kb, statement, failures), failures)
    by_logic = _is_over_variables(kb, statement) or _by_logic(statement)
    scope = f"holds for {'the' if kb.scope.count == 1 else 'all'} {_extent(kb)}"
    return Proof(statement, "proved", scope, by_logic, None, failures, () if by_logic else _emptiness(kb, statement))


def _over_all_values(kb: KnowledgeBase, statement: Node, failures: Dataset) -> Proof:
    """Each element stands for a whole region of values, so there is nothing to count."""
    reals = [name for name, kind in kb.universe.features.items() if kind is Kind.REAL]
    notes = [f"without a source, any real number may stand for {listed(reals)}"] if reals else []
    if not failures.is_empty:
        example = counterexample(kb, statement, failures)
        return Proof(statement, "refuted", f"fails for some values{kb.scope_words}", False, example, notes=tuple(notes))
    notes.append("no value is taken to be missing")
    by_logic = _by_logic(statement)
    scope = f"holds for all values{kb.scope_words}"
    return Proof(statement, "proved", scope, by_logic, notes=() if by_logic else (*notes, *_emptiness(kb, statement)))


def _extent(kb: KnowledgeBase) -> str:
    return counted(kb.scope.count, kb.ground.noun) + kb.scope_words


def _is_over_variables(kb: KnowledgeBase, statement: Node) -> bool:
    """Whether the universe has already tried every value of every leaf."""
    variables = kb.universe.features if kb.ground.free and kb.condition is None else None
    return variables is not None and all(
        isinstance(leaf, Name) and leaf.name in variables for leaf in leaves(statement)
    )


def _by_logic(statement: Node) -> bool | None:
    """A remark beside the verdict, so it gets little time, though some even where that has run out."""
    with suppress(Undecided), under(Deadline(_TIME_FOR_LOGIC)):
        return is_tautology(statement)
    return None


def _emptiness(kb: KnowledgeBase, statement: Node) -> tuple[str, ...]:
    """A note where a statement holds only for want of elements to fail on."""
    noun = kb.ground.noun
    if kb.scope.is_empty:
        return (f"it holds only because no {noun} is in scope",)
    with suppress(InputError, Undecided):
        if isinstance(statement, Implies | Statement) and kb.extension(first := statement.children[0]).is_empty:
            if isinstance(statement, Statement) and statement.relation == "≡":
                return (f"both sides are empty: no {noun} satisfies either",)
            return (f"it holds only because its premise is empty: no {noun} satisfies {to_text(first)}",)
    return ()


@dataclass(frozen=True)
class TruthRow:
    values: tuple[bool, ...]  # of the conditions
    result: bool
    count: int  # the elements of the scope that have these values


@dataclass(frozen=True)
class TruthTable:
    formula: Node
    conditions: tuple[Node, ...]  # its named models and comparisons, left to right
    rows: tuple[TruthRow, ...]  # from all false to all true, the last condition changing fastest


def truth_table(kb: KnowledgeBase, formula: Node) -> TruthTable:
    """The formula's value for each combination of its conditions, whether or not any element has it."""
    kb.exportable(formula)  # raises unless it is a condition
    conditions = leaves(formula)
    if len(conditions) > limits.TRUTH_TABLE_CONDITIONS:
        message = f"a truth table takes at most {limits.TRUTH_TABLE_CONDITIONS} conditions, not {len(conditions):,}"
        raise LimitError(message, hint="leave out --table")
    values = list(product((False, True), repeat=len(conditions)))
    columns = np.array(values, bool).T
    results = evaluate(formula, dict(zip(conditions, columns, strict=True)), np.ones(len(values), bool))

    extensions = [kb.extension(condition) for condition in conditions]
    counts = [0] * len(values)
    pending = [(kb.scope, 0, 0)]  # depth first, so that few datasets are held at once
    while pending:
        check_deadline()
        part, depth, row = pending.pop()
        if depth == len(extensions):
            counts[row] = part.count
        elif not part.is_empty:
            pending += (
                (part - extensions[depth], depth + 1, 2 * row),
                (part & extensions[depth], depth + 1, 2 * row + 1),
            )
    return TruthTable(formula, tuple(conditions), tuple(map(TruthRow, values, results.tolist(), counts)))
