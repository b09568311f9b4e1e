"""The view of `simplify`."""

from collections.abc import Iterator

from symbolic_models.base.wording import counted
from symbolic_models.formula.nodes import And, Literal, Or
from symbolic_models.knowledge.english.sentence import to_english
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.comparisons import has_samples
from symbolic_models.reasoning.simplify.simplifying import Simplified
from symbolic_models.views.blocks import Block, Code, Paragraph
from symbolic_models.views.words import Show


def simplified_blocks(
    kb: KnowledgeBase, found: Simplified, size_before: int, late: bool, show: Show
) -> Iterator[Block]:
    yield Code(show(found.formula))
    if not kb.ground.free and found.size:
        yield Paragraph(f"In words: {to_english(kb, found.formula)}.")
    sizes = counted(found.size, "leaf", "leaves")
    if (terms := term_count(found)) is not None:
        sizes = f"{counted(terms, _term_noun(found))} with {sizes}"
    sizes += ", as before" if found.size == size_before else f", from {size_before:,}"
    cut_short = ["The time ran out, and this is the best found; --time-limit gives longer."] * late
    yield Paragraph(f"{sizes}. It is equal to the input {equality_scope(kb)}.", _verdict(found), *cut_short)


def term_count(found: Simplified) -> int | None:
    """The terms of a DNF or the clauses of a CNF."""
    if found.form is None:
        return None
    outer = Or if found.form == "dnf" else And
    if found.formula == Literal(outer is And):
        return 0
    return len(found.formula.children) if isinstance(found.formula, outer) else 1


def equality_scope(kb: KnowledgeBase) -> str:
    if has_samples(kb):
        return f"for all values of its names{kb.scope_words}, with numbers real and none missing"
    if kb.ground.free:
        return f"for all values of its variables{kb.scope_words}"
    return f"on {'the' if kb.scope.count == 1 else 'all'} {counted(kb.scope.count, kb.universe.noun)}{kb.scope_words}"


def minimality_scope(found: Simplified) -> str:
    """What `minimal` ranges over, as a noun to follow "no"."""
    if found.form is not None:
        return (
            f"{found.form.upper()} over its {counted(found.conditions, 'variable' if found.by_logic else 'condition')}"
        )
    connectives = f"formula of and, or{', xor' if found.xor else ''} and not"
    return connectives if found.by_logic else f"{connectives} over {counted(found.conditions, 'condition')}"


def _term_noun(found: Simplified) -> str:
    return "term" if found.form == "dnf" else "clause"


def _verdict(found: Simplified) -> str:
    scope = minimality_scope(found)
    if found.minimal and not found.size:
        return "It is a constant, so it is minimal."
    if found.minimal and found.form:
        return f"Proved minimal: no {scope} has fewer {_term_noun(found)}s, or as many and fewer leaves."
    if found.minimal:
        return f"Proved minimal: no {scope} is shorter."
    if found.lower_bound > 1:
        return f"Not proved minimal, but no {scope} has fewer than {found.lower_bound:,} leaves."
    return "Not proved minimal."
