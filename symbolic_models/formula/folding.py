"""Folds the conditions on one column into one, for printing. The meaning and the size stay the same."""

from symbolic_models.formula import nodes as n
from symbolic_models.formula.fold import fold, operands

MIRRORED = {"==": "==", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def fold_conditions(node: n.Node) -> n.Node:
    """`x != "a" and x != "b"` becomes `x not in {"a", "b"}`, and `x > 2 and x <= 5` becomes `2 < x <= 5`.

    Only De Morgan's laws are used and no comparison is negated, so missing cells fare as they did.
    """
    return fold(node, _fold_junction, operands)


def against_constant(node: n.Node) -> tuple[n.Node, str, n.Literal] | None:
    """A comparison of a term with a literal, turned so that the term comes first."""
    if isinstance(node, n.Compare):
        if isinstance(node.right, n.Literal) and not isinstance(node.left, n.Literal):
            return node.left, node.operator, node.right
        if isinstance(node.left, n.Literal) and not isinstance(node.right, n.Literal):
            return node.right, MIRRORED[node.operator], node.left
    return None


def _fold_junction(node: n.Node, below: list[n.Node]) -> n.Node:
    if isinstance(node, n.Not):
        return n.negate(below[0]) if isinstance(below[0], n.Not) else node.with_children(below)
    if not isinstance(node, n.And | n.Or):
        return node.with_children(below) if below else node
    parts = list(n.join(type(node), below).children)
    conjunction = isinstance(node, n.And)
    parts = _pair_bounds(_gather_values(parts, negated=conjunction), negated=not conjunction)
    return parts[0] if len(parts) == 1 else type(node)(tuple(parts))


def _under(part: n.Node, negated: bool) -> n.Node:
    """The condition that `part` asserts, or denies; a constant, which folds with nothing, where it does not."""
    if not negated:
        return part
    return part.operand if isinstance(part, n.Not) else n.TRUE


def _gather_values(parts: list[n.Node], negated: bool) -> list[n.Node]:
    """The equalities on one term become a listing, where the first of them stood."""
    groups: dict[n.Node, list[tuple[int, tuple[n.Node, ...]]]] = {}
    for place, part in enumerate(parts):
        condition = _under(part, negated)
        if isinstance(condition, n.Member) and isinstance(condition.collection, n.Listing):
            groups.setdefault(condition.item, []).append((place, condition.collection.items))
        elif (found := against_constant(condition)) and found[1] == "==":
            groups.setdefault(found[0], []).append((place, (found[2],)))

    kept = dict(enumerate(parts))
    for term, group in groups.items():
        if len(group) > 1:
            member = n.Member(term, n.Listing(tuple(sorted((v for _, values in group for v in values), key=_order))))
            kept[group[0][0]] = n.Not(member) if negated else member
            for place, _ in group[1:]:
                del kept[place]
    return list(kept.values())


def _order(item: n.Node) -> tuple[int, float, str]:
    if not isinstance(item, n.Literal):
        return 2, 0, ""
    return (0, item.value, "") if isinstance(item.value, int | float) else (1, 0, str(item.value))


def _pair_bounds(parts: list[n.Node], negated: bool) -> list[n.Node]:
    """A lower and an upper bound on one term become a chain, where the first of them stood."""
    kept = dict(enumerate(parts))
    waiting: dict[tuple[n.Node, bool], tuple[int, n.Node]] = {}
    for place, part in enumerate(parts):
        found = against_constant(_under(part, negated))
        if found is None or found[1] == "==":
            continue
        term, operator, bound = found
        upper = operator.startswith("<")
        link = n.Compare(operator, term, bound) if upper else n.Compare(MIRRORED[operator], bound, term)
        if (term, not upper) in waiting:
            first, other = waiting.pop((term, not upper))
            chain = n.And((other, link) if upper else (link, other))
            kept[first] = n.Not(chain) if negated else chain
            del kept[place]
        else:
            waiting.setdefault((term, upper), (place, link))
    return list(kept.values())
