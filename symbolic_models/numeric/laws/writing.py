"""An equation as text, which the rule language and sympy both read once the names are spelt their way."""

import builtins
import keyword
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from symbolic_models.formula.printing import literal_text, quote_name
from symbolic_models.numeric.laws.equation import Equation, Factor, Term

Names = Mapping[int | Equation, str]
"""The text of each column, and of each neuron that is not to be written out in place."""


def number_text(value: float) -> str:
    """Every digit that the value has, in the shorter of the two notations unless the plain one is short anyway."""
    plain = literal_text(int(value) if value.is_integer() and abs(value) < 1e15 else value)
    short = min((text for digits in range(17) if float(text := f"{value:.{digits}e}") == value), key=len)
    return re.sub(r"e\+?(-?)0*", r"e\1", short) if len(plain) > max(len(short), 7) else plain


def equation_text(equation: Equation, names: Names) -> str:
    pairs = list(zip(equation.coefficients, equation.terms, strict=True))
    if not equation.exponential:
        return _sum([(equation.constant, ()), *pairs], names)
    powers = [(_source(term[0], names), power) for power, term in pairs if term[0].shape == "log"]
    if rest := [(coefficient, term) for coefficient, term in pairs if term[0].shape != "log"]:
        powers.append((f"exp({_sum(rest, names)})", 1.0))
    return _product(equation.constant, powers)


def term_text(term: Term, names: Names) -> str:
    return _product(1.0, _powers(term, names))


def _sum(parts: Sequence[tuple[float, Term]], names: Names) -> str:
    first, *others = [_product(value, _powers(term, names)) for value, term in parts if value] or ["0"]
    return first + "".join(f" - {part[1:]}" if part[0] == "-" else f" + {part}" for part in others)


def _product(coefficient: float, powers: Sequence[tuple[str, float]]) -> str:
    texts = [(base if abs(power) == 1 else f"{base}**{number_text(abs(power))}", power) for base, power in powers]
    above = [text for text, power in texts if power > 0]
    if abs(coefficient) != 1 or not above:
        above.insert(0, number_text(abs(coefficient)))
    return "-" * (coefficient < 0) + "*".join(above) + "".join(f"/{text}" for text, power in texts if power < 0)


def _powers(term: Term, names: Names) -> list[tuple[str, float]]:
    counts = Counter(term).items()
    return [(_base(factor, names), float(-count if factor.shape == "inverse" else count)) for factor, count in counts]


def _base(factor: Factor, names: Names) -> str:
    source = _source(factor, names)
    if factor.origin:
        return f"({source} {'-' if factor.origin > 0 else '+'} {number_text(abs(factor.origin))})"
    return f"log({source})" if factor.shape == "log" else source


def _source(factor: Factor, names: Names) -> str:
    if isinstance(factor.source, Equation) and factor.source not in names:
        return f"({equation_text(factor.source, names)})"
    return names[factor.source]


def sympy_text(equation: Equation, labels: Sequence[str]) -> str:
    """Text that `sympy.sympify` reads with one symbol for each label, and runs no label as code."""
    return equation_text(equation, {column: _sympy_name(labels[column]) for column in equation.columns})


def _sympy_name(label: str) -> str:
    import sympy

    taken = keyword.iskeyword(label) or label in sympy.__all__ or hasattr(builtins, label)
    return label if label.isascii() and label.isidentifier() and not taken else f"Symbol({label!r})"


def sympy_expression(equation: Equation, labels: Sequence[str]) -> Any:
    """What sympy would read in `sympy_text`, built without its parser."""
    from symbolic_models.formula.sympy_form import to_sympy
    from symbolic_models.language.parser import parse_formula

    return to_sympy(parse_formula(equation_text(equation, {c: quote_name(labels[c]) for c in equation.columns})))
