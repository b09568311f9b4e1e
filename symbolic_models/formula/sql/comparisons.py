"""Comparisons in SQL, each false where a side is missing."""

from collections.abc import Sequence

from symbolic_models.base.columns import Kind
from symbolic_models.base.errors import InputError
from symbolic_models.formula.folding import MIRRORED, OPPOSITES
from symbolic_models.formula.printing import literal_text
from symbolic_models.formula.sql.dialects import Dialect
from symbolic_models.formula.sql.logic import Test, all_of, any_of, atom
from symbolic_models.formula.sql.terms import TRUTH_SPELLINGS, Term, as_date

_OPPOSITES = {"=": "<>", "IN": "NOT IN", **OPPOSITES}


def compare(dialect: Dialect, operator: str, left: Term, right: Term) -> Test:
    if left.value is not None and right.value is None:
        operator, left, right = MIRRORED[operator], right, left
    if isinstance(left.value, str) and isinstance(right.value, str):  # a database would use its own collation
        order = "<" if left.value < right.value else ">" if left.value > right.value else "="
        return all_of([]) if order in operator else any_of([])
    if operator == "==" and right.value is not None:
        return among(dialect, left, [right])
    first, second = _comparable(dialect, [left, right])
    if operator != "==" and left.stored:
        first = dialect.ordered_text.format(first)
    return _relation(first, operator.replace("==", "="), second, _nulls(left, right))


def among(dialect: Dialect, term: Term, items: Sequence[Term]) -> Test:
    if isinstance(term.value, str):
        return any_of([compare(dialect, "==", term, item) for item in items])
    constants = [item for item in items if item.value is not None]
    others = [compare(dialect, "==", term, item) for item in items if item.value is None]
    if not constants:
        return any_of(others)
    if term.kind is Kind.BOOLEAN or (term.truths and all(isinstance(item.value, bool) for item in constants)):
        return any_of([*(term.truths[truth] for item in constants for truth in _truths_of(term, item)), *others])
    if term.stored:
        # A marker keeps its spelling, but an empty cell has none.
        spellings = [str(item.value) for item in constants if item.value != "" or "" not in term.markers]
        return any_of([_spelled(dialect, term, spellings, [f"{term.stored} IS NULL"]), *others])
    subject, *values = _comparable(dialect, [term, *constants])
    return any_of([_one_of(subject, values, _nulls(term)), *others])


def between(dialect: Dialect, term: Term, low: Term, high: Term) -> Test:
    """A range holds whole numbers alone."""
    whole = [] if term.is_whole else [_relation(term.text, "=", f"FLOOR({term.text})", _nulls(term))]
    return all_of([compare(dialect, ">=", term, low), compare(dialect, "<=", term, high), *whole])


def missing(dialect: Dialect, term: Term) -> Test:
    if term.kind is Kind.BOOLEAN:
        return any_of(term.truths).negated()
    if term.stored and term.markers:
        return any_of([_is_null(term.stored), _spelled(dialect, term, term.markers, [])])
    return _is_null(term.text)


def _is_null(text: str) -> Test:
    return atom(f"{text} IS NULL", f"{text} IS NOT NULL")


def _nulls(*terms: Term) -> list[str]:
    return [f"{term.text} IS NULL" for term in terms if term.nullable]


def _relation(left: str, operator: str, right: str, nulls: list[str]) -> Test:
    return atom(f"{left} {operator} {right}", f"{left} {_OPPOSITES[operator]} {right}", *nulls)


def _one_of(subject: str, values: Sequence[str], nulls: list[str]) -> Test:
    if not values:
        return any_of([])
    if len(values) == 1:
        return _relation(subject, "=", values[0], nulls)
    return _relation(subject, "IN", f"({', '.join(values)})", nulls)


def _spelled(dialect: Dialect, column: Term, spellings: Sequence[str], nulls: list[str]) -> Test:
    return _one_of(dialect.exact_text.format(column.stored), [*map(dialect.quote_string, spellings)], nulls)


def _comparable(dialect: Dialect, terms: Sequence[Term]) -> list[str]:
    of_dates = any(term.kind is Kind.DATE for term in terms)
    return [as_date(dialect, term) if of_dates else term.text for term in terms]


def _truths_of(column: Term, item: Term) -> list[bool]:
    """The truth value that a constant stands for beside a Boolean: none, for a number that is neither 0 nor 1."""
    if not isinstance(item.value, str):
        return [truth for truth in (False, True) if truth == item.value]
    for truth, usual in enumerate(TRUTH_SPELLINGS):
        if item.value.casefold() in (*usual, *map(str.casefold, column.spellings[truth : truth + 1])):
            return [bool(truth)]
    raise InputError(f"{literal_text(item.value)} is neither of the spellings of this Boolean column")
