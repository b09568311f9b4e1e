"""Rule files: their declarations, their layout, their mistakes, and writing them back."""

import re

import pytest

from symbolic_models.base import limits
from symbolic_models.base.errors import LimitError
from symbolic_models.formula import nodes as n
from symbolic_models.language import declarations as d
from symbolic_models.language.mistakes import MISTAKES
from symbolic_models.language.parser import parse_formula as formula
from symbolic_models.language.parser import parse_rules, parse_system
from symbolic_models.language.writing import declaration_text, rules_text

CELLS = n.Name("cells")
EXAMPLES = {
    'universe x in 0..9, p, q in bool, c in {"red"}': d.ProductUniverse(
        tuple(map(d.Parameter, "xpqc", map(formula, ["0..9", "bool", "bool", '{"red"}'])))
    ),
    "universe g in grid(2, 3)": d.GridUniverse("g", 2, 3),
    'universe table("a.csv", key="id", missing={"?", -1})': d.TableUniverse(
        d.FileReference("a.csv", (("key", "id"), ("missing", ("?", -1))))
    ),
    'universe sets("a.gmt")': d.SetsUniverse(d.FileReference("a.gmt")),
    'include "other.rules"': d.Include("other.rules"),
    "feature `leaf area` = w * -2": d.FeatureDefinition("leaf area", formula("w * -2")),
    'feature label = "text"': d.FeatureDefinition("label", n.Literal("text")),
    'model over(k, j) for k in 1..3:\n    "is over {k}"\n    x > k': d.ModelDefinition(
        "over", formula("x > k"), (d.Parameter("k", formula("1..3")), d.Parameter("j")), "is over {k}"
    ),
    "dataset ω2 = {1, 2}": d.DatasetDefinition("ω2", formula("{1, 2}")),
    "relation near(a, b) for a, b in cells: a.row == b.row": d.RelationDefinition(
        "near", formula("a.row == b.row"), (d.Parameter("a", CELLS), d.Parameter("b", CELLS))
    ),
    'relation r = table("r.csv")': d.TableRelation("r", d.FileReference("r.csv")),
    'relation s:\n    "shades"\n    table("s.csv")': d.TableRelation("s", d.FileReference("s.csv"), "shades"),
    'theorem t:\n    "always"\n    p ⊆ q': d.Theorem("t", formula("p ⊆ q"), "always"),
    "theorem: p implies q": d.Theorem(None, formula("p -> q")),
    "solve ?x ⊆ p; q ⊆ ?x": d.Query("solve", parse_system("?x ⊆ p; q ⊆ ?x")),
    "explain (p or q) and r": d.Query("explain", (formula("(p or q) and r"),)),
    "select not p": d.Query("select", (formula("not p"),)),
}
FILE, DECLARATIONS = "\n".join(EXAMPLES), list(EXAMPLES.values())


@pytest.mark.parametrize(("text", "declaration"), EXAMPLES.items(), ids=list(EXAMPLES))
def test_each_declaration_is_read_and_written(text, declaration):
    assert parse_rules(text) == ([declaration], [])
    assert declaration_text(declaration) == text


@pytest.mark.parametrize(
    "text",
    [
        rules_text(DECLARATIONS),
        "\ufeff" + FILE.replace("\n", "\r\n"),
        FILE.replace("\n", "\r"),
        FILE.replace("    ", "\t"),
        FILE.replace("    ", "\u00a0\u00a0").replace(" = ", "\u00a0=\u202f").replace("-", "−"),
        re.sub(r'"([^"]*)"', r"“\1”", FILE),
        FILE.replace("\n", "  # it's (a note\n\n# another\n"),
        "\n  " + FILE.replace("\n", "\n  "),
        FILE.replace("    ", ""),
        FILE.replace(", ", ",\n").replace(":\n    ", ": "),
    ],
    ids=["written", "CRLF", "CR", "tabs", "spaces", "curly", "comments", "indented", "unindented", "broken"],
)
def test_files_as_people_type_them(text):
    assert parse_rules(text) == (DECLARATIONS, [])


def test_a_line_may_begin_with_an_operator_or_with_a_column_named_like_a_keyword():
    text = 'model m:\n    model == "T" and (\ndataset > 1\n)\nor p\nselect m'
    declarations, errors = parse_rules(text)
    assert (len(declarations), errors) == (2, [])
    assert declarations[0].body == formula('model == "T" and dataset > 1 or p')


@pytest.mark.parametrize("body", [" or ".join(f"(x == {k} and p)" for k in range(30)), str(set(range(200)))])
def test_long_bodies_are_wrapped(body):
    model = d.ModelDefinition("m", formula(body))
    text = declaration_text(model)
    assert max(map(len, text.splitlines())) <= 110
    assert parse_rules(text) == ([model], [])


def test_each_independent_mistake_is_reported_and_the_rest_is_read():
    text = """universe n in 2:20
model a: (n > 2
model b: n >
modle c: n > 1
model d: a
dataset e = {'x}
theorem: a b"""
    declarations, errors = parse_rules(text, "x.rules")
    assert [error.span.place() for error in errors] == [
        f"x.rules:{place}" for place in ("1:16", "2:10", "3:13", "4:1", "6:14", "7:12")
    ]
    assert errors[3].hint == "did you mean `model`?"
    assert declarations == [*map(d.Broken, ["", "a", "b", "c"]), d.ModelDefinition("d", n.Name("a")), d.Broken("e")]


@pytest.mark.parametrize("likely", MISTAKES, ids=lambda likely: likely.example)
def test_each_likely_mistake_earns_its_own_hint(likely):
    _, (error,) = parse_rules(likely.example)
    assert re.fullmatch(re.escape(likely.hint.format(*"\0" * 3)).replace("\0", ".+"), error.hint)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("universe g in grid(0, 3)", "each 1 or more"),
        ("universe g in grid(2, 2), x in bool", "no other dimensions"),
        ("universe grid(2, 2)", "needs a name"),
        ("universe x, x in bool", "named twice"),
        ('universe tabel("a.csv")', "did you mean `table`"),
        ("universe table(a.csv)", "put the path in quotes"),
        ('universe table("a.csv", key=id)', "put id in quotes"),
        ('universe table("a.csv", "id")', "needs a name"),
        ("model m for k in 1..3: p", "write `m(k)`"),
        ('model m:\n    "is odd"', "gloss but no condition"),
        ('relation r(a, b) = table("r.csv")', "no parameters"),
        ("p and q", "expected a declaration"),
    ],
)
def test_malformed_declarations(text, message):
    _, (error,) = parse_rules(text)
    assert message in str(error)


def test_a_file_of_another_kind_is_given_up_on():
    _, errors = parse_rules("name,height\n" * 1000)
    assert len(errors) == limits.MISTAKES + 1
    assert isinstance(errors[-1], LimitError)
