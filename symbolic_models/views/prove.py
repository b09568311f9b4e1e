"""The view of `prove`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from symbolic_models.base.wording import counted
from symbolic_models.formula.fold import size
from symbolic_models.formula.nodes import FALSE, TRUE, Node
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.comparisons import has_samples
from symbolic_models.reasoning.counterexample import Counterexample
from symbolic_models.reasoning.prove import Proof, TruthTable
from symbolic_models.views.blocks import Block, Code, Paragraph, Table
from symbolic_models.views.elements import element_blocks
from symbolic_models.views.words import Show

EXCEPTIONS_SHOWN = 20
if TYPE_CHECKING:
    from symbolic_models.reasoning.theorems.derivation import Derivation, Step

_LONG_CONCLUSION = 3
_LOGIC = {True: "It holds by logic alone.", False: "That is a fact of this universe, not of logic alone."}


def proof_blocks(kb: KnowledgeBase, proof: Proof, show: Show) -> Iterator[Block]:
    yield Code(show(proof.statement))
    title = "Holds approximately" if proof.verdict == "proved" and proof.count else proof.verdict.capitalize()
    lines = [f"{title}: {'' if proof.verdict == 'undecided' else 'it '}{proof.scope}."]
    if proof.verdict == "proved" and (proof.by_logic or (proof.by_logic is False and not has_samples(kb))):
        lines.append(_LOGIC[proof.by_logic])
    yield Paragraph(*lines, *(f"{note[0].upper()}{note[1:]}." for note in proof.notes))
    if proof.exception_rate and proof.failures is not None:
        more = proof.failures.count > EXCEPTIONS_SHOWN
        yield Paragraph(f"The first {EXCEPTIONS_SHOWN} exceptions:" if more else "Exceptions:")
        yield from element_blocks(kb, proof.failures, EXCEPTIONS_SHOWN, kb.features_of(proof.statement))
    elif proof.counterexample is not None and proof.counterexample.element != ():
        yield from _counterexample_blocks(kb, proof.counterexample, show)


def _counterexample_blocks(kb: KnowledgeBase, example: Counterexample, show: Show) -> Iterator[Block]:
    yield Paragraph("Counterexample:")
    is_row = kb.universe.table is not None
    if is_row or not kb.ground.dimensions:
        yield from element_blocks(kb, example.dataset, 1, list(example.values))
    facts: dict[str, object] = {} if is_row else dict(example.values)
    facts |= {show(condition): holds for condition, holds in example.conditions.items()}
    yield Table((), [(name, "missing" if value is None else value) for name, value in facts.items()])


def derivation_blocks(kb: KnowledgeBase, derivation: "Derivation", show: Show) -> Iterator[Block]:
    def said(node: Node) -> str:
        return "a contradiction" if node == FALSE else show(node)

    def theorem(step: "Step") -> str:
        """A long conclusion is cut to the part that is used."""
        premise, conclusion = step.theorem.sides(derivation.context)
        if size(conclusion) <= max(_LONG_CONCLUSION, size(step.gives)):
            return show(step.theorem.statement(derivation.context))
        return f"{show(premise)} implies {show(step.gives)} and …"

    start = "The statement" if derivation.given == TRUE else f"Given {show(derivation.given)}, {said(derivation.goal)}"
    if not derivation.steps:
        yield Paragraph(f"{start} follows by construction, with no theorem.")
        return
    yield Paragraph(f"{start} follows in {counted(len(derivation.steps), 'step')}:")
    rows = [
        (n, f"{step.theorem.support:,}", theorem(step), said(step.gives)) for n, step in enumerate(derivation.steps, 1)
    ]
    yield Table(("step", f"{kb.universe.noun}s", "theorem", "gives"), rows)


def truth_table_blocks(kb: KnowledgeBase, table: TruthTable, show: Show) -> Iterator[Block]:
    """Over a source, each line also says how many elements have those values."""
    sampled = has_samples(kb)
    is_told = sampled or not kb.ground.free or kb.condition is not None
    header = [*map(show, table.conditions), "statement", "possible" if sampled else f"{kb.universe.noun}s"]
    rows = [[*row.values, row.result, row.count > 0 if sampled else f"{row.count:,}"] for row in table.rows]
    yield Table(header, rows) if is_told else Table(header[:-1], [row[:-1] for row in rows])
