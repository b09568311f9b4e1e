"""The conditions that a simplified formula may use beside its own."""

from collections.abc import Iterator, Sequence

from symbolic_models.base.columns import Kind, Value
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import InputError
from symbolic_models.formula.folding import OPPOSITES, against_constant
from symbolic_models.formula.nodes import Compare, Literal, Missing, Name, Node
from symbolic_models.knowledge.knowledge_base import KnowledgeBase

_FEW_VALUES = 50
_VARIED = 50  # of its own conditions
_OPERATORS = (">", ">=", "<", "<=", "==")


def offered(kb: KnowledgeBase, own: Sequence[Node]) -> list[Node]:
    """Other tests of the terms that it compares, then the named models and the Boolean features.

    No threshold is made up, and no other column is cut: what those share with a formula is mostly chance.
    """
    variants = [variant for condition in own[:_VARIED] for variant in _variants(kb, condition)]
    features = [Name(name) for name, kind in kb.features.items() if kind is Kind.BOOLEAN]
    taken = set(own)
    sets = set(map(Name, kb.ground.sets))  # too many to evaluate, and always sound
    others = dict.fromkeys([*variants, *kb.instances(), *features])
    return [each for each in others if each not in taken and (each in sets or can_evaluate(kb, each))]


def can_evaluate(kb: KnowledgeBase, condition: Node) -> bool:
    """One that divides by zero somewhere, say, has a meaning only behind its guard."""
    check_deadline()
    try:
        kb.extension(condition)
    except InputError:
        return False
    return True


def opposite_comparison(condition: Node) -> Node | None:
    """`x <= 3` for `x > 3`. It is the negation only where no side is missing."""
    if isinstance(condition, Compare) and condition.operator in OPPOSITES:
        return Compare(OPPOSITES[condition.operator], condition.left, condition.right)
    return None


def _variants(kb: KnowledgeBase, condition: Node) -> Iterator[Node]:
    if (found := against_constant(condition)) is None:
        return
    term, _, constant = found
    kind = kb.kind(term)
    if kind in (Kind.INTEGER, Kind.REAL, Kind.DATE):
        yield from (Compare(operator, term, constant) for operator in _OPERATORS)
    if isinstance(term, Name):
        if kind is Kind.TEXT and len(values := _values(kb, term.name)) <= _FEW_VALUES:
            yield from (Compare("==", term, Literal(value)) for value in values if value != "")
        table = kb.universe.table
        if table is not None and term.name in table.columns and table.columns[term.name].missing is not None:
            yield Missing(term)


def _values(kb: KnowledgeBase, name: str) -> Sequence[Value]:
    if kb.universe.table is not None and name in kb.universe.table.columns:
        return kb.universe.table.columns[name].labels
    return () if kb.ground.free else (kb.ground.dimensions or {}).get(name, ())
