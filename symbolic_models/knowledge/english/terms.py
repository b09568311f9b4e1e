"""Terms as noun phrases, and comparisons between them as claims."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from symbolic_models.base.columns import Value
from symbolic_models.formula.folding import MIRRORED, OPPOSITES
from symbolic_models.knowledge.english.clauses import Claim, Clause, Role, being
from symbolic_models.knowledge.english.grouping import group, phrase
from symbolic_models.knowledge.english.units import Measure
from symbolic_models.knowledge.english.words import ends_in_s, quoted, value_words, without_s

_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by", "%": "modulo", "**": "to the power"}
_POWERS = {"2": "squared", "3": "cubed"}
_FUNCTIONS = {
    "abs": "the absolute value",
    "min": "the minimum",
    "max": "the maximum",
    "sqrt": "the square root",
    "exp": "the exponential",
    "log": "the logarithm",
}
_ORDER = {">": "above", ">=": "at least", "<": "below", "<=": "at most"}
_ORDER_IN_TIME = {">": "after", ">=": "on or after", "<": "before", "<=": "on or before"}
_ORDER_OF_CELLS = {">": "after", ">=": "at or after", "<": "before", "<=": "at or before"}  # "below" is a place


class Gaps(Enum):
    """Whether a term has missing values, which decides how a negated comparison reads."""

    NONE = auto()
    SOME = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Term:
    text: str
    gaps: Gaps = Gaps.NONE
    value: Value | None = None  # of a literal
    is_date: bool = False
    is_cell: bool = False
    operator: str | None = None  # at the top of a compound term
    operands: tuple[Term, ...] = ()
    measure: Measure | None = None  # its words beside a number, which then takes the unit

    @property
    def inner(self) -> str:
        """The words for use inside another term."""
        return self.text if self.operator is None else f"({self.text})"


def literal(value: Value) -> Term:
    return Term(value_words(value), value=value)


def as_term(said: Term | Claim) -> Term:
    return said if isinstance(said, Term) else Term(f"(1 if {phrase(said.yes).within(0).text}, else 0)")


def arithmetic(operator: str, left: Term, right: Term) -> Term:
    """A compound operand is bracketed, since words have no precedence; only a chain of + and -, or of *, is not."""
    chained = {operator, left.operator} <= {"+", "-"} or operator == left.operator == "*"
    first = left.text if chained else left.inner
    if operator == "**" and right.text in _POWERS:
        text = f"{first} {_POWERS[right.text]}"
    elif operator == "//":
        text = f"the floor of ({first} divided by {right.inner})"
    else:
        text = f"{first} {_OPERATORS[operator]} {right.inner}"
    return Term(text, _gaps_of([left, right]), operator=operator, operands=(_bare(left), _bare(right)))


def negative(operand: Term) -> Term:
    if isinstance(operand.value, int | float):
        return literal(-operand.value)
    return applied("the negative", [operand], _gaps_of([operand]))


def function(name: str, arguments: Sequence[Term]) -> Term:
    gaps = Gaps.UNKNOWN if name in ("sqrt", "log") else _gaps_of(arguments)
    if name == "abs" and arguments[0].operator == "-":
        first, second = arguments[0].operands
        return Term(f"the distance from {first.inner} to {second.inner}", gaps, operator=name)
    return applied(_FUNCTIONS[name], arguments, gaps)


def applied(noun: str, arguments: Sequence[Term], gaps: Gaps) -> Term:
    """`the square root of x`, `the minimum of (a, b)`."""
    what = arguments[0].inner if len(arguments) == 1 else tupled(arguments).text
    return Term(f"{noun} of {what}", gaps, operator="of")


def tupled(items: Sequence[Term]) -> Term:
    return Term(f"({', '.join(item.text for item in items)})", _gaps_of(items))


def comparison(operator: str, left: Term, right: Term) -> Claim:
    if left.value is not None and right.value is None:
        operator, left, right = MIRRORED[operator], right, left
    if left.measure and type(right.value) in (int, float):
        noun, unit = left.measure
        unit = without_s(unit) if right.value == 1 and ends_in_s(unit) else unit
        left, right = replace(left, text=noun), replace(right, text=f"{right.text} {unit}")
    if operator == "==":
        return _equality(left, right)

    order = _ORDER_OF_CELLS if left.is_cell or right.is_cell else _ORDER
    order = _ORDER_IN_TIME if left.is_date or right.is_date else order

    def bound(sign: str, denied: bool = False) -> Clause:
        role = Role.LOWER_BOUND if ">" in sign else Role.UPPER_BOUND
        return Clause(left.text, "is", f"{order[sign]} {_limit(left, right)}", denied=denied, role=role)

    if Gaps.UNKNOWN in (left.gaps, right.gaps):
        return Claim(bound(operator), bound(operator, denied=True))
    missing = [absence(side).yes for side in (left, right) if side.gaps is Gaps.SOME]
    return Claim(bound(operator), group("or", [bound(OPPOSITES[operator]), *missing]))


def absence(term: Term) -> Claim:
    return being(term.measure.noun if term.measure else term.text, "missing", role=Role.MISSING)


def truth(term: Term) -> Claim:
    """A Boolean term as a condition."""
    yes, no = being(term.text, "true", role=Role.VALUE), being(term.text, "false", role=Role.VALUE)
    if term.gaps is Gaps.UNKNOWN:
        return yes
    return Claim(yes.yes, no.yes if term.gaps is Gaps.NONE else group("or", [no.yes, absence(term).yes]))


def _equality(left: Term, right: Term) -> Claim:
    if right.value is None:
        return Claim(Clause(left.text, "equals", right.text), Clause(left.text, "does not equal", right.text))
    if left.operator == "%" and right.value == 0:
        return being(left.operands[0].text, left.operands[1].inner, stem="divisible by")
    if left.is_date:
        return being(left.text, _limit(left, right), stem="on")
    return being(left.text, right.text, role=Role.VALUE)


def _limit(left: Term, right: Term) -> str:
    if not isinstance(right.value, str):
        return right.text
    return right.value if left.is_date else quoted(right.value)  # or it could pass for a column


def _gaps_of(terms: Sequence[Term]) -> Gaps:
    return max((term.gaps for term in terms), key=lambda gaps: gaps.value, default=Gaps.NONE)


def _bare(term: Term) -> Term:
    """Without its own operands, so that a deep term does not keep the words of every level."""
    return Term(term.text, term.gaps, term.value, term.is_date, operator=term.operator)
