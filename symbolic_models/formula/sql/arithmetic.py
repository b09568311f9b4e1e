"""Arithmetic in SQL, in 64-bit integers and doubles whatever types the database gives its columns and constants."""

from collections.abc import Sequence
from dataclasses import replace

from symbolic_models.base.columns import Kind
from symbolic_models.formula.printing import Level
from symbolic_models.formula.sql.dialects import Dialect
from symbolic_models.formula.sql.terms import Term, as_date

_MOST_FACTORS = 8  # a whole power up to this is a product, which is exact where POWER would round


def widened(dialect: Dialect, terms: Sequence[Term]) -> list[Term]:
    """Operands that neither overflow as a SMALLINT or an UNSIGNED would, nor add up as decimals do."""
    if any(term.kind is None for term in terms):
        return list(terms)
    # One wide operand carries the rest with it, but for an unsigned column.
    places = [place for place, term in enumerate(terms) if term.value is None] or [0]
    if all(term.is_whole for term in terms):
        return [_integer(dialect, term) if place in places else term for place, term in enumerate(terms)]
    if any(term.wide and term.kind is Kind.REAL for term in terms):
        return list(terms)
    return [_real(dialect, term) if place == places[0] else term for place, term in enumerate(terms)]


def negative(dialect: Dialect, operand: Term) -> Term:
    (operand,) = widened(dialect, [operand])
    return _number(f"-{operand.at_least(Level.ATOM)}", Level.SIGN, [operand])


def arithmetic(dialect: Dialect, operator: str, left: Term, right: Term) -> Term:
    if operator == "**":
        return _power(dialect, left, right)
    if operator in ("+", "-", "*"):
        left, right = widened(dialect, [left, right])
        level = Level.PRODUCT if operator == "*" else Level.SUM
        return _number(f"{left.at_least(level)} {operator} {right.at_least(level + 1)}", level, [left, right])
    if operator != "/" and left.is_whole and right.is_whole:
        return _integer_division(dialect, operator, *widened(dialect, [left, right]))
    return _real_division(dialect, operator, _real(dialect, left).at_least(Level.PRODUCT), _divisor(right))


def function(dialect: Dialect, name: str, arguments: Sequence[Term]) -> Term:
    if name in ("min", "max"):
        return _extreme(dialect, dialect.least if name == "min" else dialect.greatest, arguments)
    if name == "abs":
        (operand,) = widened(dialect, arguments)
        return _number(f"ABS({operand.text})", Level.ATOM, [operand])
    text = _real(dialect, *arguments).text
    if name == "exp":
        return _double(dialect.exp.format(text))
    call, domain = ("SQRT", ">= 0") if name == "sqrt" else (dialect.log, "> 0")
    return _double(f"{call}({_only_where(f'{arguments[0].text} {domain}', text)})")


def _only_where(condition: str, text: str) -> str:
    """A database may try the parts of a condition in any order, so `x > 0 and log(x) < 1` must not fail at 0."""
    return f"CASE WHEN {condition} THEN {text} END"


def _divisor(term: Term) -> str:
    return term.at_least(Level.ATOM) if term.value else f"NULLIF({term.text}, 0)"


def _integer_division(dialect: Dialect, operator: str, left: Term, right: Term) -> Term:
    """SQL's remainder has the sign of the dividend, and ours that of the divisor."""
    divisor = _divisor(right)
    truncated = dialect.remainder.format(left.at_least(Level.PRODUCT), divisor)
    text = dialect.remainder.format(f"({truncated} + {divisor})", divisor)
    if operator == "//":
        text = dialect.quotient.format(f"({left.text} - {text})", divisor)
    return Term(text, Kind.INTEGER, wide=True)


def _real_division(dialect: Dialect, operator: str, dividend: str, divisor: str) -> Term:
    ratio = f"{dividend} / {divisor}"
    if operator == "/":
        return _double(ratio, Level.PRODUCT)
    if dialect.real_remainder is None:
        floor = f"FLOOR({ratio})"
        return _double(floor) if operator == "//" else _double(f"{dividend} - {divisor} * {floor}", Level.SUM)
    # The double 0.1 goes into 1 nine times, though their ratio rounds to 10. Only the exact remainder shows it.
    truncated = dialect.real_remainder.format(dividend, divisor)
    remainder = f"{truncated} + CASE WHEN SIGN({truncated}) = -SIGN({divisor}) THEN {divisor} ELSE 0 END"
    if operator == "%":
        return _double(remainder, Level.SUM)
    return _double(f"ROUND(({dividend} - ({remainder})) / {divisor})")


def _power(dialect: Dialect, base: Term, exponent: Term) -> Term:
    known = exponent.value
    if base.is_whole and isinstance(known, int) and 1 <= known <= _MOST_FACTORS:
        base = _integer(dialect, base)
        return _number(" * ".join([base.at_least(Level.SIGN)] * known), Level.PRODUCT, [base])
    x, y, text = base.text, exponent.text, _real(dialect, base).text
    if not isinstance(known, int | float):
        text = _only_where(f"{x} > 0 OR ({x} = 0 AND {y} >= 0) OR ({x} < 0 AND {y} = FLOOR({y}))", text)
    elif known % 1:
        text = _only_where(f"{x} {'>' if known < 0 else '>='} 0", text)
    elif known < 0:
        text = f"NULLIF({text}, 0)"
    return _double(f"POWER({text}, {y})")


def _extreme(dialect: Dialect, call: str, arguments: Sequence[Term]) -> Term:
    of_dates = any(argument.kind is Kind.DATE for argument in arguments)
    operands = arguments if of_dates else widened(dialect, arguments)
    text = f"{call}({', '.join(as_date(dialect, each) if of_dates else each.text for each in operands)})"
    present = " AND ".join(f"{argument.text} IS NOT NULL" for argument in arguments if argument.nullable)
    if dialect.extremes_skip_nulls and present:
        text = _only_where(present, text)
    if of_dates:
        return Term(text, Kind.DATE)
    # SQLite gives back the chosen operand, so the least of a real and an integer may be an integer.
    return replace(_number(text, Level.ATOM, operands), wide=all(operand.is_whole for operand in operands))


def _integer(dialect: Dialect, term: Term) -> Term:
    if term.wide or dialect.as_integer is None:
        return term
    return replace(term, text=dialect.as_integer.format(term.text), level=Level.ATOM, wide=True)


def _real(dialect: Dialect, term: Term) -> Term:
    """Even a real column is cast, since a database may hold it as decimals, or its whole values as integers."""
    if term.wide and term.kind is Kind.REAL:
        return term
    return Term(dialect.as_real.format(term.text), Kind.REAL, nullable=term.nullable, wide=True)


def _double(text: str, level: Level = Level.ATOM) -> Term:
    return Term(text, Kind.REAL, level, wide=True)


def _number(text: str, level: Level, operands: Sequence[Term]) -> Term:
    """The result of an operation on widened operands."""
    nullable = any(operand.nullable for operand in operands)
    if any(operand.kind is None for operand in operands):
        return Term(text, None, level, nullable)
    kind = Kind.INTEGER if all(operand.is_whole for operand in operands) else Kind.REAL
    return Term(text, kind, level, nullable, wide=True)
