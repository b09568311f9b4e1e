"""Between programs over columns and formulas over the matrix's conditions."""

from collections.abc import Sequence
from functools import partial

from symbolic_models.formula.fold import fold
from symbolic_models.formula.nodes import And, Junction, Literal, Node, Not, Or, Slot, Xor, join
from symbolic_models.search.layout import Layout, Signed
from symbolic_models.search.programs import AND, OR, XOR, Program, joined, negated, run

_JUNCTIONS: dict[int, type[Junction]] = {AND: And, OR: Or, XOR: Xor}
_CODES = {junction: code for code, junction in _JUNCTIONS.items()}

_Part = tuple[tuple[int, ...], Node]  # what it is sorted by, and the formula
_Open = tuple[int, list[_Part]]  # a junction that may get more operands, or 0 and one leaf


def to_formula(layout: Layout, program: Program, spellings: Sequence[Signed] | None = None) -> Node:
    """With flat junctions whose operands come short ones first, then in the order of the conditions."""
    if not program:
        return Literal(layout.positives > 0)
    ways = iter(spellings or [layout.spellings_of(literal)[0] for literal in program if literal >= 0])

    def leaf(_: int) -> _Open:
        condition, negate = next(ways)
        return 0, [((1, condition), Not(Slot(condition)) if negate else Slot(condition))]

    return _close(run(program, leaf, {code: partial(_join, code) for code in _JUNCTIONS}))[1]


def _join(code: int, left: _Open, right: _Open) -> _Open:
    parts = left[1] if left[0] == code else [_close(left)]
    parts += right[1] if right[0] == code else [_close(right)]
    return code, parts


def _close(junction: _Open) -> _Part:
    code, parts = junction
    if not code:
        return parts[0]
    parts = sorted(parts, key=lambda part: part[0])
    key = sum(key[0] for key, _ in parts), *(condition for key, _ in parts for condition in key[1:])
    return key, join(_JUNCTIONS[code], [formula for _, formula in parts])


def to_programs(layout: Layout, formulas: Sequence[Node]) -> list[Program]:
    """Conditions that are constant on the rows that count are folded away. A constant gives no program."""
    if not formulas:
        return []
    literals = {way[0]: 2 * column + way[1] for column, ways in enumerate(layout.spellings) for way in ways}

    def combine(node: Node, below: list[Program | bool]) -> Program | bool:
        if isinstance(node, Slot):
            return (literals[node.index],) if node.index in literals else node.index in layout.always_true
        if isinstance(node, Literal):
            return bool(node.value)
        if isinstance(node, Not):
            return not below[0] if isinstance(below[0], bool) else negated(below[0])
        assert isinstance(node, Junction)
        code, constants = _CODES[type(node)], [part for part in below if isinstance(part, bool)]
        constant = all(constants) if code == AND else any(constants) if code == OR else sum(constants) % 2 == 1
        parts = [part for part in below if not isinstance(part, bool)]
        if not parts or (code != XOR and constant == (code == OR)):
            return constant
        program = joined(code, parts)
        return negated(program) if code == XOR and constant else program

    return [program for formula in formulas if not isinstance(program := fold(formula, combine), bool)]
