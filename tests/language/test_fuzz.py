"""Any text gives a result or a located error, and any formula prints and parses back."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from symbolic_models.base.errors import InputError
from symbolic_models.formula import nodes as n
from symbolic_models.formula.latex import to_latex
from symbolic_models.formula.printing import to_text
from symbolic_models.formula.words import NULL_WORDS, RESERVED, TRUTH_WORDS
from symbolic_models.language import declarations as d
from symbolic_models.language.layout import KEYWORDS
from symbolic_models.language.parser import parse_formula, parse_rules, parse_system
from symbolic_models.language.tokens import SPELLINGS
from symbolic_models.language.writing import rules_text
from tests.language.test_rule_files import FILE

quick = settings(max_examples=120, deadline=None, derandomize=True, database=None, suppress_health_check=HealthCheck)

SOFT_WORDS = ("x", "ω2", "NOT", "Or", "missing", "subset", "of", "all", "count", "via")
WORDS = sorted({*RESERVED, *TRUTH_WORDS, *NULL_WORDS, *KEYWORDS, *SOFT_WORDS})
PIECES = [*WORDS, *" ".join(SPELLINGS.values()).split(), *"1 2.5 '\"`?#\\∉", '"a"', "\n", "\n  ", "grid(", "table("]

pieces = st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join)
damaged = st.builds(
    lambda at, cut, new: FILE[:at] + new + FILE[at + cut :], st.integers(0, len(FILE)), st.integers(0, 9), pieces
)
strings = st.text(st.characters(exclude_categories=()), max_size=4)
names = st.sampled_from(WORDS) | strings
literals = st.builds(n.Literal, st.booleans() | st.integers() | st.floats(allow_nan=False) | strings)


def compound(parts):
    some, several = (st.lists(parts, min_size=least, max_size=3).map(tuple) for least in (1, 2))
    collections = st.builds(n.Range, parts, parts) | st.builds(n.Listing, some) | st.builds(n.Name, names)
    return st.one_of(
        *(st.builds(kind, parts) for kind in (n.Not, n.Negative, n.Missing)),
        *(st.builds(kind, parts, parts) for kind in (n.Implies, n.Iff)),
        *(st.builds(kind, several) for kind in (n.And, n.Or, n.Xor)),
        st.builds(n.Arithmetic, st.sampled_from(["+", "-", "*", "/", "//", "%", "**"]), parts, parts),
        st.builds(n.Compare, st.sampled_from(["==", "<", "<=", ">", ">="]), parts, parts),
        st.builds(lambda a, b, c: n.And((n.Compare("<", a, b), n.Compare("<=", b, c))), parts, parts, parts),
        st.builds(n.Member, parts, collections),
        st.builds(n.Tuple, some),
        st.builds(n.Call, names, some),
        st.builds(n.Index, parts, some),
        st.builds(n.Attribute, parts, names),
        st.builds(n.Quantifier, st.sampled_from(["all", "any", "count", "sum"]), names, collections, parts, parts),
        st.builds(n.Reachable, parts, parts, st.builds(n.Name, names)),
        collections,
    )


leaves = literals | st.builds(n.Name, names) | st.builds(n.Unknown, names) | st.just(n.Self())
formulas = st.recursive(leaves, compound, max_leaves=10)


@quick
@given(st.text(max_size=30) | pieces | damaged)
def test_any_text_gives_a_result_or_a_located_error(text):
    errors = parse_rules(text, "x.rules")[1]
    for parse in (parse_formula, parse_system):
        try:
            parse(text)
        except InputError as error:
            errors.append(error)
    for error in errors:
        assert 0 <= error.span.start <= error.span.end <= len(text)
        assert str(error).count("\n") == 2


@quick
@given(formulas, names, st.none() | strings)
def test_formulas_print_and_parse_back(formula, name, gloss):
    assert parse_formula(to_text(formula)) == formula
    assert parse_formula(to_text(formula, sets=True)) == formula
    declarations = [d.FeatureDefinition(name, formula, (), gloss), d.Query("select", (formula,))] * 2
    assert parse_rules(rules_text(declarations)) == (declarations, [])
    latex = to_latex(formula).replace("\\{", "").replace("\\}", "")
    assert latex.count("{") == latex.count("}")
