"""What each spelling of an expression means."""

import pytest

from symbolic_models.base import limits
from symbolic_models.base.errors import InputError, LimitError
from symbolic_models.formula import nodes as n
from symbolic_models.formula.printing import to_text
from symbolic_models.language.parser import parse_formula, parse_rules, parse_system

a, b, c, x = map(n.Name, "abcx")
ONE, TWO = n.Literal(1), n.Literal(2)


@pytest.mark.parametrize(
    ("node", "spellings"),
    [
        (n.And((a, b)), ["a and b", "a & b", "a && b", "a ∧ b", "a∩b", "a AND b", "a\n and # why\n b"]),
        (n.Or((a, b)), ["a or b", "a | b", "a || b", "a ∨ b", "a ∪ b", "a OR b"]),
        (n.Xor((a, b)), ["a xor b", "a ^ b", "a^b", "a ⊕ b"]),
        (n.And((a, n.Not(b), n.Not(c))), ["a except b except c", "a ∖ b ∖ c"]),
        (n.Not(a), ["not a", "~a", "¬a", "!a", "aᶜ", "NOT a", "(a)ᶜ"]),
        (n.Implies(a, n.Implies(b, c)), ["a implies b implies c", "a -> b → c"]),
        (n.Iff(a, b), ["a iff b", "a <-> b", "a ↔ b"]),
        (n.Statement("≡", a, b), ["a === b", "a ≡ b"]),
        (n.Statement("⊆", a, b), ["a subset of b", "a ⊆ b"]),
        (n.Statement("≈", a, b), ["a ~= b", "a ≈ b"]),
        (n.Compare("==", x, ONE), ["x == 1", "x = 1", "x\u00a0==\t+1"]),
        (n.Not(n.Compare("==", x, ONE)), ["x != 1", "x ≠ 1", "x <> 1", "not x == 1"]),
        (n.And((n.Compare("<", ONE, x), n.Compare("<=", x, TWO))), ["1 < x <= 2", "1 < x ≤ 2"]),
        (n.Compare(">=", x, n.Literal(-2e-8)), ["x >= -2e-8", "x ≥ −2E−8", "x>=-.2e-7"]),
        (n.Member(x, n.Listing((ONE, TWO))), ["x in {1, 2}", "x ∈ {1, 2,}", "x in [1, 2]", "x IN (1, 2)"]),
        (n.Member(x, n.Listing((ONE,))), ["x in (1)", "x in (1,)"]),
        (n.Not(n.Member(x, n.Listing(()))), ["x not in {}", "x ∉ {}", "x NOT IN {}"]),
        (n.Member(x, n.Range(ONE, n.Arithmetic("+", a, ONE))), ["x in 1..a+1", "x in (1 .. (a + 1))"]),
        (n.Not(n.Missing(x)), ["x is not missing", "not x is missing", "x IS NOT MISSING"]),
        (n.TRUE, ["true", "True", "TRUE"]),
        (n.Literal(1000), ["1000", "1_000"]),
        (n.Literal("it's"), ['"it\'s"', r"'it\'s'", "“it's”", "„it's“", r'"it\u0027s"']),
        (n.Literal("data\\plants"), [r'"data\plants"', r'"data\\plants"', "‘data\\plants’"]),
        (n.Unknown("ω"), ["?ω", "?`ω`"]),
        (n.Not(n.Name("ω2")), ["ω2ᶜ"]),
        (n.Attribute(n.Self(), "leaf span"), ["self.`leaf span`"]),
        (n.Index(a, (ONE, TWO)), ["a[1, 2]"]),
        (n.Listing((n.Tuple((n.Literal(-1), n.Literal("b"))),)), ['{(-1, "b")}']),
        (n.Reachable(a, b, c), ["reachable(a, b, via=c)"]),
        (n.Quantifier("all", "x", a, n.TRUE, n.Or((b, c))), ["all(b or c for x in a)", "∀ x ∈ a: b or c"]),
    ],
)
def test_spellings(node, spellings):
    assert [parse_formula(text) for text in spellings] == [node] * len(spellings)


@pytest.mark.parametrize(
    ("bare", "grouped"),
    [
        ("-a ** -b ** c", "-(a ** (-(b ** c)))"),
        ("-2 ** 2", "-(2 ** 2)"),
        ("a - b - c * -x // 2 % 3", "(a - b) - (((c * (-x)) // 2) % 3)"),
        ("~ a > 1 & b < 2 | c", "((not (a > 1)) and (b < 2)) or c"),
        ("a ∩ x > 1ᶜ", "a and (not (x > 1))"),
        ("a or b -> c <-> x === a", "(((a or b) -> c) <-> x) === a"),
        ("a ^ 2 < x", "a xor (2 < x)"),
        ("a and ∃ x ∈ 1..2: b or c iff a ≡ b", "(a and any(((b or c) iff a) for x in 1..2)) ≡ b"),
        ("∀ a, b ∈ cells, c ∈ 1..2: x", "all(all(all(x for c in 1..2) for b in cells) for a in cells)"),
        ("count(x for a in c if a for b in c if b if x)", "sum(count(x for b in c if b and x) for a in c if a)"),
        ("OR > 1 OR NOT == 2", "(`OR` > 1) or (`NOT` == 2)"),
    ],
)
def test_grouping(bare, grouped):
    assert parse_formula(bare) == parse_formula(grouped)


@pytest.mark.parametrize(
    "word",
    [
        "model",
        "count",
        "missing",
        "table",
        "class",
        "universe",
        "subset",
        "of",
        "via",
        "all",
        "sum",
        "cells",
        "solve",
        "größe",
        "年齢",
        "आयु",
    ],
)
def test_other_words_are_names(word):
    assert parse_formula(f"{word} is missing") == n.Missing(n.Name(word))
    (model,), errors = parse_rules(f"model {word}:\n    {word} > 1 or\n    {word} not in {{2}}")
    assert (model.name, model.body, errors) == (word, parse_formula(f"`{word}` > 1 or `{word}` ∉ {{2}}"), [])


def test_a_system():
    assert parse_system("?x ⊆ a; b ≡ ?x;") == (parse_formula("?x ⊆ a"), parse_formula("b ≡ ?x"))


def test_nodes_know_their_text():
    formula = parse_formula("(a or b) and f(x, 1) > -2")
    assert formula.span.text == "(a or b) and f(x, 1) > -2"
    assert [part.span.text for part in formula.operands[1].children] == ["f(x, 1)", "-2"]


@pytest.mark.parametrize(
    ("text", "column", "headline"),
    [
        ("a or b xor c", 8, "mixing `or` and `xor` needs parentheses"),
        ("a ∖ b ∪ c", 7, "mixing `except` and `or` needs parentheses"),
        ("a iff b iff c", 9, "`iff` does not chain"),
        ("a and (b or c", 7, "this `(` is never closed; add `)`"),
        ("f({1, 2)", 3, "this `{` is never closed; add `}`"),
        ("a)", 2, "this `)` closes nothing"),
        ("a and", 6, "the text ends too soon; expected a name, a value or a condition"),
        ('a "b"', 3, 'unexpected "b"; expected an operator'),
        ("∀ x: a", 4, "unexpected `:`; expected `,` or `in`"),
        ("a \x07", 3, "unexpected character U+0007"),
        ("  ", 1, "the formula is empty"),
        ("max(x for x in a)", 1, "`max` takes no `for`"),
        ("x^2 < a", 2, "`^` means `xor`"),
        ("9" * 5000, 1, "a number has at most"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_are_located(text, column, headline):
    with pytest.raises(InputError) as caught:
        parse_formula(text)
    assert str(caught.value).startswith(headline)
    assert caught.value.span.column == column


def nested(levels):
    return [
        "(" * levels + "a" + ")" * levels,
        "not " * levels + "a",
        "a" + "ᶜ" * levels,
        "a -> " * levels + "a",
        "a + " * levels + "a",
        "f(" * levels + "a" + ")" * levels,
        "a and (" * levels + "a" + ")" * levels,
    ]


@pytest.mark.parametrize("text", nested(limits.NESTING), ids=range(7))
def test_nesting_up_to_the_limit_parses_and_prints(text):
    formula = parse_formula(text)
    assert parse_formula(to_text(formula)) == formula


@pytest.mark.parametrize("text", nested(limits.NESTING + 1), ids=range(7))
def test_nesting_past_the_limit_is_refused(text):
    with pytest.raises(LimitError):
        parse_formula(text)
    assert [type(error) for error in parse_rules(f"model m(k) for k in 1..({text}): a")[1]] == [LimitError]


def test_long_formulas_are_flat():
    assert len(parse_formula(" or ".join(f"x{k}" for k in range(10_000))).operands) == 10_000
    assert len(parse_formula(str(set(range(10_000)))).items) == 10_000
