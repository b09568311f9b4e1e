"""The value of a term for all the elements of an unlisted universe, with the operations on it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from operator import or_, xor
from typing import Any

from oxidd.bcdd import BCDDFunction as Bdd

from symbolic_models.base.columns import Kind, Value
from symbolic_models.base.positions import Span
from symbolic_models.formula.nodes import And, Junction, Xor
from symbolic_models.universe import cases, faults, integers, linear, vectors
from symbolic_models.universe.conjoining import all_constraints, all_of
from symbolic_models.universe.demands import conjunction, decided
from symbolic_models.universe.faults import Faults, merged
from symbolic_models.universe.integers import Integer
from symbolic_models.universe.vector_arithmetic import EXACT


@dataclass(frozen=True, slots=True)
class Symbol:
    """`data` is a BDD or `Demands` for a condition, a `linear.Term` for a term, and a list of bits for an element."""

    kind: Kind | None
    data: Any
    missing: Bdd | None = None
    faults: Faults = field(default_factory=dict)

    @property
    def truth(self) -> Bdd:
        return decided(self.data)

    @property
    def term(self) -> Any:
        return integers.indicator(self.truth) if self.kind is Kind.BOOLEAN else self.data

    def mapped(self, change: Callable[[Bdd], Bdd]) -> Symbol:
        data = change(self.truth) if self.kind is Kind.BOOLEAN else self.data.mapped(change)
        return Symbol(self.kind, data, self.missing and change(self.missing), faults.mapped(self.faults, change))


def condition(data: Any, broken: Faults | None = None) -> Symbol:
    return Symbol(Kind.BOOLEAN, data, None, broken or {})


def missing_in(*operands: Symbol) -> Bdd | None:
    present = [operand.missing for operand in operands if operand.missing is not None]
    return reduce(or_, present) if present else None


def faults_in(*operands: Symbol) -> Faults:
    return merged(operand.faults for operand in operands)


def present(holds: Bdd, *operands: Symbol) -> Symbol:
    """A test that is false where an operand is missing."""
    missing = missing_in(*operands)
    return condition(holds if missing is None else holds & ~missing, faults_in(*operands))


def _unsettled(operands: Sequence[Symbol], settling: bool) -> Faults:
    if not any(operand.faults for operand in operands):  # and so no paths need be decided yet
        return {}
    return faults.unsettled([(each.truth, each.faults) for each in operands], settling)


@dataclass(frozen=True)
class Algebra:
    true: Bdd
    ceiling: int  # integers lie in -ceiling..ceiling-1

    def constant(self, value: Value) -> Symbol:
        if isinstance(value, bool):
            return condition(self.true if value else ~self.true)
        if isinstance(value, int):
            return Symbol(Kind.INTEGER, integers.constant(value, self.true))
        return Symbol(vectors.kind_of(value), cases.Cases(vectors.constant(value), [self.true]))

    def junction(self, connective: type[Junction], operands: Sequence[Symbol]) -> Symbol:
        if connective is Xor:
            return condition(reduce(xor, (operand.truth for operand in operands)), faults_in(*operands))
        join = partial(all_of, true=self.true)
        if connective is And:
            return condition(conjunction([each.data for each in operands], join), _unsettled(operands, False))
        return condition(~conjunction([~each.data for each in operands], join), _unsettled(operands, True))

    def constraints(self, operands: Sequence[Symbol]) -> Symbol:
        holds = conjunction([each.data for each in operands], partial(all_constraints, true=self.true))
        return condition(holds, _unsettled(operands, False))

    def compare(self, operator: str, left: Symbol, right: Symbol, span: Span | None) -> Symbol:
        if left.kind is None:
            holds = all_of(list(map(Bdd.equiv, left.data, right.data)), self.true)
        elif isinstance(left.term, Integer) and isinstance(right.term, Integer):
            holds = integers.compare(operator, left.term, right.term)
        else:
            holds = linear.compare(operator, left.term, right.term, self.true, span)
        return present(holds, left, right)

    def calculate(self, operator: str, operands: Sequence[Symbol], span: Span | None) -> Symbol:
        terms = [operand.term for operand in operands]
        result: linear.Term
        if operator == "floor":
            table, new = cases.case_by_case(operator, [linear.worked_out(terms[0], self.true, span)], self.true, span)
            kind, result = Kind.INTEGER, table.as_integer(self.true)
        elif operator in EXACT and all(isinstance(term, Integer) for term in terms):
            result, overflow = integers.calculate(operator, terms, self.ceiling)
            kind, trouble, undefined = Kind.INTEGER, faults.DIVISION, ~self.true
            if operator in ("//", "%"):
                undefined = integers.equal(terms[1], integers.constant(0, self.true))
            elif operator == "**":
                trouble, undefined = faults.NEGATIVE_POWER, terms[1].sign
            new = merged([faults.fault(trouble, span, undefined), self.overflow(overflow & ~undefined, span)])
        else:
            kind = Kind.DATE if operands[0].kind is Kind.DATE else Kind.REAL
            result, new = linear.calculate(operator, terms, self.true, span)
        missing, broken = missing_in(*operands), faults_in(*operands)
        if new:
            broken = merged([broken, faults.within(new, faults.surely(~missing if missing else self.true, broken))])
        return Symbol(kind, result, missing, broken)

    def overflow(self, where: Bdd, span: Span | None) -> Faults:
        return faults.fault(faults.OVERFLOW, span, where)

    def when(self, test: Symbol, term: Symbol, span: Span | None = None) -> Symbol:
        """The term where the test holds, and zero elsewhere."""
        holds = test.truth
        broken = merged([test.faults, faults.within(term.faults, faults.possibly(holds, test.faults))])
        missing = term.missing and term.missing & holds
        if term.kind is Kind.REAL:
            real = linear.worked_out(term.data, holds, span)
            return Symbol(Kind.REAL, cases.only_where(holds, real, self.true, span), missing, broken)
        return Symbol(Kind.INTEGER, integers.choose(holds, term.term, integers.constant(0, self.true)), missing, broken)
