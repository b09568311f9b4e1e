"""How formulas look as text and as LaTeX."""

import datetime as dt

import numpy as np
import pytest

from symbolic_models.formula import nodes as n
from symbolic_models.formula.latex import to_latex
from symbolic_models.formula.printing import literal_text, quote_name, to_text
from symbolic_models.language.parser import parse_formula


@pytest.mark.parametrize(
    "text",
    [
        "(a and not b) or c",
        "a and b implies c or d",
        "not (x > 3) and x != 2 and x not in {1, -2} and y is not missing",
        "p and 2 < x <= 5",
        "x > 2 and x <= 5",
        "a - (b - c) + -d ** 2 * (-1) ** k",
        "count(n % d == 0 for d in 1..n if d > 1) == 2",
        "`not` or `size=XL` or `cost (EUR)` > 2e-8",
        "?ω ≡ reachable((1, 1), (3, 3), via=touches)",
    ],
)
def test_text_is_printed_as_a_person_writes_it(text):
    assert to_text(parse_formula(text)) == text


def test_set_notation():
    assert to_text(parse_formula("not (a or b) and not c and not x > 1"), sets=True) == "(a ∪ b)ᶜ ∩ cᶜ ∩ (x > 1)ᶜ"
    assert to_text(parse_formula("n % 6 == 0 or 1 < x < 3"), sets=True) == "(n % 6 == 0) ∪ (1 < x < 3)"
    assert to_text(n.Tuple(())) == "()"


def test_names_and_values():
    assert [quote_name(name) for name in ("ω2", "", "a`\n", "aᶜ")] == ["ω2", "``", r"`a\`\n`", "`aᶜ`"]
    values = (True, 2.0, np.float64(1e16), dt.date(2020, 1, 31), 'a"b')
    assert [literal_text(value) for value in values] == ["true", "2.0", "1e16", '"2020-01-31"', r'"a\"b"']


def test_a_core_formula_can_be_read():
    body = n.Compare(">", n.At(n.Variable("p"), n.Name("height")), n.Name("height"))
    assert (
        to_text(n.Quantifier("any", "p", n.Every("universe"), n.TRUE, body))
        == "any(p.height > height for p in universe)"
    )


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("not (x > 3) or ω2", r"\lnot (x > 3) \lor \omega_{2}"),
        ("(a / b) ** 2 <= sqrt(x) * 2e-8", r"(\frac{a}{b})^{2} \leq \sqrt{x} \cdot (2 \times 10^{-8})"),
        ("p and all(d < n for d in 2..4)", r"p \land (\forall d \in \{2, \dots, 4\} \colon d < n)"),
        (r"`a_b $\\input{x}%`", r"\mathrm{a\_b\ \${\backslash}input\{x\}\%}"),
        ('x != "<b>"', r"x \neq \text{``}\mathrm{{<}b{>}}\text{''}"),
    ],
)
def test_latex(text, latex):
    assert to_latex(parse_formula(text)) == latex


def test_latex_set_notation():
    assert to_latex(parse_formula("a and not b ⊆ {}"), sets=True) == r"a \cap b^{\mathsf{c}} \subseteq \emptyset"
