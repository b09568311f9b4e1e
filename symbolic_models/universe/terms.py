"""Builds the nodes of a lowered formula: it checks kinds, folds constants and makes equal nodes one."""

import datetime as dt
import math
import operator as python
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar, cast

from symbolic_models.base.columns import Kind
from symbolic_models.base.errors import InputError
from symbolic_models.formula.folding import MIRRORED
from symbolic_models.formula.nodes import (
    And,
    Arithmetic,
    At,
    Call,
    Compare,
    Junction,
    Literal,
    Name,
    Node,
    Not,
    Or,
    Self,
    Tuple,
    Xor,
)
from symbolic_models.universe.lowered import OneOf
from symbolic_models.universe.products import Grids
from symbolic_models.universe.spaces import TRUTHS, Space, moment, read_as, shown
from symbolic_models.universe.vector_arithmetic import EXACT, calculate, exactly
from symbolic_models.universe.vectors import constant, kind_of

Term = Any
"""A plain constant, a lowered node, or a tuple of terms."""

_N = TypeVar("_N", bound=Node)
NUMBERS = (Kind.INTEGER, Kind.REAL, Kind.BOOLEAN)
COMPARE = {"==": python.eq, "<": python.lt, "<=": python.le, ">": python.gt, ">=": python.ge}
_NOUNS = {Kind.BOOLEAN: "true or false", Kind.TEXT: "text", Kind.DATE: "a date"}
_SHORT_LISTING = 16


class Terms:
    """`source` is always the node as written, at which an error points."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._nodes: dict[Node, Any] = {}
        self._kinds: dict[int, Kind | None] = {}

    def make(self, node: _N, kind: Kind | None = Kind.BOOLEAN) -> _N:
        """The one copy of a node. An element has no kind."""
        node = self._nodes.setdefault(node, node)
        self._kinds[id(node)] = kind
        return node

    def node(self, term: Term) -> Node:
        return term if isinstance(term, Node) else self.make(Literal(term), kind_of(term))

    def kind(self, term: Term) -> Kind | None:
        if isinstance(term, Node):
            return self._kinds[id(term)]
        return None if isinstance(term, tuple) else kind_of(term)

    def is_element(self, term: Term) -> bool:
        return isinstance(term, Node) and self._kinds[id(term)] is None

    def value(self, term: Term) -> Term:
        """An element as its key or its parts; anything else as it is."""
        if not self.is_element(term):
            return term
        parts = tuple(self.at(term, self.make(Name(name), kind)) for name, kind in self.space.parts.items())
        return parts[0] if len(parts) == 1 and not self.space.grid else parts

    def element(self, term: Term, source: Node) -> Node:
        """The element that a value names."""
        if self.is_element(term):
            return term
        kinds = list(self.space.parts.values())
        term = self._as_grid(term, source)
        parts = term if isinstance(term, tuple) else (term,)
        if len(parts) == len(kinds):
            parts = tuple(_respelled(self.value(part), kind) for part, kind in zip(parts, kinds, strict=True))
            if all(_alike(self.kind(part), kind) for part, kind in zip(parts, kinds, strict=True)):
                if parts == tuple(map(Name, self.space.parts)):
                    return self.make(Self(), None)
                return self.make(Tuple(tuple(map(self.node, parts))), None)
        raise InputError(f"{self._phrase(term)}, which names no {self.space.noun} of this universe", source.span)

    def at(self, element: Node, body: Term) -> Term:
        if isinstance(element, Self):
            return body
        return self.make(At(element, self.node(body)), self.kind(body))

    def condition(self, term: Term, source: Node) -> Term:
        term = self.value(term)
        if self.kind(term) is not Kind.BOOLEAN:
            hint = "compare it with a value" if isinstance(term, Node) else None
            raise InputError(f"{self._phrase(term)}, where a condition is needed", source.span, hint)
        if self.space.table is not None and isinstance(term, Name | At):  # a missing cell is not true
            return self.make(Compare("==", term, self.node(True)))
        return term

    def number(self, term: Term, source: Node, kinds: Sequence[Kind] = NUMBERS) -> Term:
        term = self.value(term)
        if isinstance(term, float) and Kind.REAL not in kinds and term.is_integer():
            return int(term)
        if self.kind(term) not in kinds:
            needed = "a number" if Kind.REAL in kinds else "an integer"
            hint = "`//` divides to an integer" if self.kind(term) is Kind.REAL else None
            raise InputError(f"{self._phrase(term)}, where {needed} is needed", source.span, hint)
        return term

    def range_ends(self, low: Term, high: Term, source: Node) -> tuple[Term, Term]:
        """The first and last integers between two numbers, as in `2..sqrt(n)`."""

        def floor(term: Term) -> Term:
            return self.arithmetic("floor", [term], source) if self.kind(term) is Kind.REAL else term

        low, high = self.number(low, source), self.number(high, source)
        if self.kind(low) is Kind.REAL:
            low = self.arithmetic("-", [0, floor(self.arithmetic("-", [0, low], source))], source)
        return low, floor(high)

    def negation(self, condition: Term) -> Term:
        if isinstance(condition, bool):
            return not condition
        return condition.operand if isinstance(condition, Not) else self.make(Not(condition))

    def junction(self, connective: type[Junction], conditions: Iterable[Term]) -> Term:
        operands, odd = [], False
        for condition in conditions:
            if not isinstance(condition, bool):
                operands.append(condition)
            elif connective is Xor:
                odd ^= condition
            elif condition is (connective is Or):
                return condition
        if len(operands) > 1:
            joined: Term = self.make(connective(tuple(operands)))
        else:
            joined = operands[0] if operands else connective is And
        return self.negation(joined) if odd else joined

    def arithmetic(self, operator: str, operands: Sequence[Term], source: Node) -> Term:
        """An operator, or a function of one or two operands."""
        if (folded := exactly(operator, operands)) is not None:
            return folded
        operands = [self.value(operand) for operand in operands]
        if operator in ("min", "max") and Kind.DATE in map(self.kind, operands):
            operands, kind = [self._date(operand, source) for operand in operands], Kind.DATE
        else:
            operands = [self.number(operand, source) for operand in operands]
            if operator == "**" and isinstance(operands[1], int) and operands[1] < 0:
                operands[1] = float(operands[1])
            whole = operator in EXACT and Kind.REAL not in map(self.kind, operands)
            kind = Kind.INTEGER if whole or operator == "floor" else Kind.REAL
            if not any(isinstance(operand, Node) for operand in operands):
                result = calculate(operator, [constant(operand) for operand in operands], None)
                if not result.faults:
                    return result.values.item()
        nodes = tuple(map(self.node, operands))
        if operator.isalpha():
            return self.make(Call(operator, nodes, span=source.span), kind)
        return self.make(Arithmetic(operator, *nodes, span=source.span), kind)

    def comparison(self, operator: str, left: Term, right: Term, source: Node) -> Term:
        if type(left) is int and type(right) is int:
            return COMPARE[operator](left, right)
        if operator == "==" and self.is_element(left) and self.is_element(right):
            return self.make(Compare(operator, left, right))
        left, right = self.value(left), self.value(right)
        if isinstance(left, tuple) or isinstance(right, tuple):
            return self._tuples(operator, self._as_grid(left, source), self._as_grid(right, source), source)
        if not isinstance(left, Node) and (isinstance(right, Node) or isinstance(left, str)):
            operator, left, right = MIRRORED[operator], right, left
        kind = self.kind(left)
        if kind is Kind.DATE:
            left, right = self._date(left, source), self._date(right, source)
        elif kind is Kind.BOOLEAN and isinstance(right, str):
            right = self._truth_value(left, right, source)
        if not _alike(kind, self.kind(right)):
            hint = None
            if not isinstance(right, Node):
                hint = f"put {shown(right)} in quotes" if kind is Kind.TEXT else None
                if kind in NUMBERS and read_as(Kind.REAL, right) is not None:
                    hint = f"write {right} without quotes"
            raise InputError(f"{self._phrase(left)} and {self._phrase(right)}: they do not compare", source.span, hint)
        if not isinstance(left, Node):
            return COMPARE[operator](left, right)
        fractional = kind is Kind.INTEGER and isinstance(right, float) and math.isfinite(right)
        if fractional and (right.is_integer() or operator != "=="):
            right = math.ceil(right) if operator in ("<", ">=") else math.floor(right)
        return self.make(Compare(operator, left, self.node(right), span=source.span))

    def one_of(self, item: Term, options: Sequence[Term], source: Node) -> Term:
        """A long listing is one look-up, where a short one is faster as a comparison for each option."""
        if len(options) > _SHORT_LISTING and self.is_element(item):
            positions = frozenset(None if isinstance(each, Node) else self.space.position(each) for each in options)
            if None not in positions:
                return self.make(OneOf(item, cast("frozenset[int]", positions)))
        item = self.value(item)
        tests = [self.comparison("==", item, option, source) for option in options]
        if len(tests) > _SHORT_LISTING and isinstance(item, Node) and not any(isinstance(o, Node) for o in options):
            return self.make(OneOf(item, frozenset(test.right.value for test in tests)))
        return self.junction(Or, tests)

    def _tuples(self, operator: str, left: Term, right: Term, source: Node) -> Term:
        """Tuples compare as words do in a dictionary."""
        if not (isinstance(left, tuple) and isinstance(right, tuple) and len(left) == len(right)):
            raise InputError(f"{self._phrase(left)} and {self._phrase(right)}: they do not compare", source.span)
        pairs = list(zip(left, right, strict=True))
        equal = [self.comparison("==", a, b, source) for a, b in pairs]
        if operator == "==":
            return self.junction(And, equal)
        result: Term = operator.endswith("=")
        for (a, b), same in zip(reversed(pairs), reversed(equal), strict=True):
            result = self.junction(Or, [self.comparison(operator[0], a, b, source), self.junction(And, [same, result])])
        return result

    def _as_grid(self, term: Term, source: Node) -> Term:
        if not (isinstance(term, str) and isinstance(self.space, Grids)):
            return term
        if (position := self.space.position(term)) is None:
            hint = f"write its rows as in {shown(self.space.element(1))}"
            raise InputError(f"{shown(term)} is no grid of this universe", source.span, hint)
        return tuple(map(bool, self.space.digits(position)))

    def _date(self, term: Term, source: Node) -> Term:
        if isinstance(term, dt.date):
            return moment(term)
        date = read_as(Kind.DATE, term) if isinstance(term, str) else term
        if date is None or self.kind(date) is not Kind.DATE:
            raise InputError(f"{self._phrase(term)}, where a date is needed", source.span, 'write one as "2024-01-31"')
        return date

    def _truth_value(self, term: Term, spelling: str, source: Node) -> bool:
        while isinstance(term, At):
            term = term.body
        column = self.space.table.columns.get(term.name) if self.space.table and isinstance(term, Name) else None
        own = dict(zip(column.labels if column else (), (False, True), strict=False))
        meaning = (TRUTHS | {label.casefold(): truth for label, truth in own.items()}).get(spelling.casefold())
        if meaning is None:
            hint = f"compare it with {' or '.join(map(shown, own or (False, True)))}"
            raise InputError(f"{self._phrase(term)}, and never {shown(spelling)}", source.span, hint)
        return meaning

    def _phrase(self, term: Term) -> str:
        if isinstance(term, tuple):
            return f"this is a tuple of {len(term)}"
        noun = _NOUNS.get(self.kind(term) or Kind.REAL, "a number")
        while isinstance(term, At):
            term = term.body
        if isinstance(term, Name):
            return f"`{term.name}` is {noun}" if term.name in self.space.features else f"the element is {noun}"
        return f"{'this' if isinstance(term, Node) else shown(term)} is {noun}"


def _alike(one: Kind | None, other: Kind | None) -> bool:
    return one is other or (one in NUMBERS and other in NUMBERS)


def _respelled(part: Term, kind: Kind) -> Term:
    respelled = None if isinstance(part, Node) else read_as(kind, part)
    return part if respelled is None else respelled
