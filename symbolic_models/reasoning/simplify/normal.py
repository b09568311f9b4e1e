"""The normal form that simplifying works in: flat junctions of `Slot`s, with `not` on leaves only and no constants."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from symbolic_models.formula import nodes as n
from symbolic_models.formula.fold import fold, leaves, operands, size, substitute
from symbolic_models.formula.nodes import FALSE, TRUE, And, Junction, Literal, Node, Not, Or, Slot, Xor, join, negate

DUAL: dict[type, type[Junction]] = {And: Or, Or: And}


def with_shared_names(formula: Node) -> Node:
    """The same formula, with one object for each name and one for its negation. `fold` visits each only once."""
    seen: dict[tuple[str, type], Node] = {}
    shared: dict[int, Node] = {}

    def unshared(node: Node) -> list[Node]:
        rest = []
        for child in operands(node):
            name = child.operand if type(child) is Not else child
            if type(name) is n.Name:
                shared[id(child)] = seen.setdefault((name.name, type(child)), child)
            else:
                rest.append(child)
        return rest

    def combine(node: Node, below: list[Node]) -> Node:
        supply = iter(below)
        children = [shared[id(child)] if id(child) in shared else next(supply) for child in operands(node)]
        return node.with_children(children) if children else node

    return fold(formula, combine, unshared)


def conditions_in(leaf: Node) -> list[Node]:
    """`x in {a, b}` is two conditions, as it counts as two leaves."""
    if isinstance(leaf, n.Member) and isinstance(leaf.collection, n.Listing):
        return [n.Compare("==", leaf.item, value, span=leaf.span) for value in leaf.collection.items]
    return [leaf]


def over_slots(formula: Node) -> tuple[Node, list[Node]]:
    """The same connectives over slots, and the condition of each slot."""
    slots: dict[Node, Node] = {}

    def combine(node: Node, below: list[Node]) -> Node:
        if below or isinstance(node, Literal):
            return node.with_children(below) if below else node
        return join(Or, [slots.setdefault(each, Slot(len(slots))) for each in conditions_in(node)])

    return fold(formula, combine, operands), list(slots)


def normal(formula: Node, given: Mapping[Node, Node] | None = None) -> Node:
    """The normal form, once the leaves in `given` are replaced by constants."""
    return _both_ways(formula, given or {})[0]


def negated(formula: Node) -> Node:
    return _both_ways(formula, {})[1]


def _both_ways(formula: Node, given: Mapping[Node, Node]) -> tuple[Node, Node]:
    def combine(node: Node, below: list[tuple[Node, Node]]) -> tuple[Node, Node]:
        match node:
            case Not():
                return below[0][::-1]
            case And() | Or():
                plain, opposite = zip(*below, strict=True)
                return junction(type(node), plain), junction(DUAL[type(node)], opposite)
            case n.Implies() | n.Statement("⊆"):
                (premise, no_premise), (conclusion, no_conclusion) = below
                return junction(Or, [no_premise, conclusion]), junction(And, [premise, no_conclusion])
            case Xor():
                return _parities(below)
            case n.Iff() | n.Statement():
                return _parities(below)[::-1]
        leaf = given.get(node, node)
        return leaf, negate(leaf)

    return fold(formula, combine, operands)


def _parities(parts: Sequence[tuple[Node, Node]]) -> tuple[Node, Node]:
    """The `xor` of operands that come with their negations, and its own negation. Equal operands cancel."""
    kept: dict[Node, Node] = {}
    odd = False
    for plain, opposite in parts:
        if isinstance(plain, Literal):
            odd ^= bool(plain.value)
        elif plain in kept:
            del kept[plain]
        elif opposite in kept:
            del kept[opposite]
            odd = not odd
        elif isinstance(plain, Not):
            kept[opposite], odd = plain, not odd
        else:
            kept[plain] = opposite
    if not kept:
        return Literal(odd), Literal(not odd)
    *rest, last = kept
    even, flipped = join(Xor, kept), join(Xor, [*rest, kept[last]])
    return (flipped, even) if odd else (even, flipped)


def junction(connective: type[Junction], parts: Iterable[Node]) -> Node:
    """Join normal forms into one."""
    if connective is Xor:
        return normal(join(Xor, parts))
    neutral, deciding = (TRUE, FALSE) if connective is And else (FALSE, TRUE)
    kept = dict.fromkeys(each for part in parts for each in (part.children if type(part) is connective else (part,)))
    kept.pop(neutral, None)
    if deciding in kept or any(isinstance(each, Not) and each.operand in kept for each in kept):
        return deciding
    return join(connective, kept)


def variables_of(formula: Node) -> list[int]:
    """The numbers of its slots, ascending."""
    return sorted(leaf.index for leaf in leaves(formula) if isinstance(leaf, Slot))


def literal(code: int) -> Node:
    """As in the search, `2 * i` is slot i and `2 * i + 1` is its negation."""
    return Not(Slot(code >> 1)) if code & 1 else Slot(code >> 1)


def renamed(formula: Node, leaf: Callable[[int], Node]) -> Node:
    return substitute(formula, {Slot(index): leaf(index) for index in variables_of(formula)})


def in_order(formula: Node) -> Node:
    """With each junction's operands in the order of their slots, which is that of the user's text."""

    def combine(node: Node, below: list[tuple[list[int], Node]]) -> tuple[list[int], Node]:
        if not below:
            return [node.index] if isinstance(node, Slot) else [], node
        below = sorted(below, key=lambda part: part[0])
        return [index for key, _ in below for index in key], node.with_children([part for _, part in below])

    return normal(fold(formula, combine)[1])


def clutter(formula: Node) -> int:
    """The negations and constants in it, which settle a tie in size."""
    return fold(formula, lambda node, below: sum(below) + isinstance(node, Not | Literal), operands)


def shortest_of(*formulas: Node) -> Node:
    """The first of the best."""
    return min(formulas, key=lambda formula: (size(formula), clutter(formula)))
