"""`solve` as users meet it: known answers, parameters, files, limits, mistakes and redescriptions."""

import json
import pickle

import numpy as np
import pytest

import symbolic_models as sm
from tests.conftest import ROOT
from tests.shared_data import shared

NUMBERS = ROOT / "rules" / "numbers.rules"
CROSSES = """universe g in grid(8, 8)
model row(r) for r in 1..8: all(g[r, c] for c in 1..8)
model col(c) for c in 1..8: all(g[r, c] for r in 1..8)
model cross(r, c) for r in 1..8, c in 1..8: row(r) and col(c)
"""


@pytest.fixture(scope="module", params=["bitsets", "bdd"])
def numbers(request):
    return sm.load(NUMBERS, engine=request.param)


def values(result):
    return [tuple(map(str, each.values.values())) for each in result.solutions]


def test_a_solution_is_a_pairing(numbers):
    result = sm.solve("?ω ≡ ω2 ∩ ω7", numbers.with_dataset("fortnight", [14]))
    assert (values(result), result.complete, result.minimal, result.between) == ([("multiple_of(14)",)], True, True, 1)
    assert result.solutions[0].pairings["?ω"].to_dict() == {
        "formula": "multiple_of(14)",
        "derived": "multiple_of(2) and multiple_of(7)",
        "text": "n is a multiple of 14",
        "features": ["n"],
        "count": 1,
        "members": [14],
        "explains": ["fortnight"],
    }


def test_bounds(numbers):
    result = sm.solve("?x ∪ multiple_of(4) ≡ multiple_of(2)", numbers)
    assert (result.between, result.lower.members, result.upper.count) == (32, [2, 6, 10, 14, 18], 10)
    assert result.lower.formula == "multiple_of(2) and not multiple_of(4)"
    crossed = sm.solve("?x ∩ multiple_of(4) ≡ multiple_of(2)", numbers)
    assert (crossed.solutions, crossed.witness, crossed.between, crossed.exit_status) == ([], 2, 0, 1)
    assert sm.solve("?a ∩ ?b ∩ multiple_of(4) ≡ multiple_of(2)", numbers).witness == 2


def test_two_elements_show_that_no_formula_fits(numbers):
    result = sm.solve("?x ≡ {11}", numbers, use="prime")
    assert (result.clash, result.exit_status) == ([11, 2], 1)
    assert sm.solve("?x ≡ seen", numbers, max_size=2).exit_status == 1


def test_trivial_solutions_come_last(numbers):
    result = sm.solve("?a ∩ ?b ≡ multiple_of(6)", numbers)
    assert values(result)[0] == ("multiple_of(2)", "multiple_of(3)")
    assert [each.trivial for each in result.solutions] == [False, True, True, True]


def test_whole_pairs_of_unknowns_may_trade_places(numbers):
    found = values(sm.solve("(?a ∩ ?b) ∪ (?c ∩ ?d) ≡ {6, 10, 12, 18, 20}", numbers, limit=None))
    assert len({frozenset([frozenset(each[:2]), frozenset(each[2:])]) for each in found}) == len(found) == 16


def test_parameters(numbers):
    assert values(sm.solve("ω2 ∩ multiple_of(?k) ≡ {6, 12, 18}", numbers)) == [("3",), ("6",)]
    both = sm.solve("multiple_of(?j) ∩ multiple_of(?k) ≡ {6, 12, 18}", numbers)
    assert values(both) == [("2", "3"), ("2", "6"), ("3", "6"), ("6", "6")]
    assert values(sm.solve("multiple_of(?k) ∪ ?x ≡ {7, 9, 14, 18}; ?x ⊆ n > 8", numbers)) == [("7", "multiple_of(9)")]
    assert pickle.loads(pickle.dumps(both)).solutions[0].values == {"?j": "2", "?k": "3"}


def test_a_universe_too_large_to_list():
    kb = sm.load(CROSSES)
    assert values(sm.solve("?x ≡ row(1) and col(2)", kb)) == [("cross(1, 2)",)]
    assert values(sm.solve("?a ∩ ?b ≡ cross(1, 2)", kb))[0] == ("row(1)", "col(2)")
    assert values(sm.solve("row(?k) ∩ col(?k) ≡ cross(3, 3)", kb)) == [("3",)]
    assert values(sm.solve("cross(?k, ?k) ∪ cross(2, ?c) ≡ cross(5, 5) ∪ cross(2, 7)", kb)) == [("5", "7")]
    assert sm.solve("cross(?r, ?c) ≈ row(3) ∩ col(4) ∩ col(5)", kb, limit=1).solutions[0].score == 2**-7
    wide = json.loads(sm.solve("?x ∪ row(1) ≡ row(1) ∪ col(2)", kb).to_json())
    assert (wide["free"], wide["between"]) == (2**56, None)


def test_approximate_equations_over_formulas(numbers):
    best = [sm.solve("?x ≈ seen", numbers, max_size=size, use="multiple_of").solutions[0].score for size in (1, 2, 3)]
    assert best == [2 / 5, 1 / 2, 3 / 5]


def test_xor_over_dense_sets_and_the_deadline():
    kb = sm.load(np.random.default_rng(0).random((100, 500)) < 0.5)
    assert values(sm.solve("?a ⊕ ?b ⊕ ?c ≡ x5 ⊕ x77 ⊕ x199", kb)) == [("x5", "x77", "x199")]
    late = sm.solve("?a ⊕ ?b ⊕ ?c ⊕ ?d ⊕ ?e ⊕ ?f ≡ {1}", kb, time_limit=0.3)
    assert (late.complete, late.stopped, late.exit_status) == (False, "deadline", 3)
    assert "too large to finish" in str(late)
    with pytest.raises(sm.LimitError, match="too large to finish"):
        sm.solve("?a ⊕ ?b ≡ {1}", kb, max_size=4)


def test_three_pathways_are_found_again():
    kb = sm.load(shared("sets/wikipathways_human.gmt"))
    names = [f"`{name}`" for name in list(kb.features)[1:300:100]]
    for sign in "∪⊕":
        assert values(sm.solve(f"?a {sign} ?b {sign} ?c ≡ {sign.join(names)}", kb)) == [tuple(names)]


@pytest.mark.parametrize(
    ("equation", "options", "message"),
    [
        ("prime ≡ square", {}, "no unknown"),
        ("?x and prime", {}, "no equation"),
        ("n > ?k ≡ prime", {}, "inside a comparison"),
        ("any(?x for d in 1..2) ≡ prime", {}, "a quantifier"),
        ("multiple_of(?k + 1) ≡ prime", {}, "whole argument"),
        ("multiple_of(?k) ≡ ?k", {}, "both a set and a parameter"),
        ("?x ≡ prim", {}, "did you mean `prime`"),
        (" or ".join(f"?x{at}" for at in range(9)) + " ≡ prime", {}, "past the limit"),
        ("?x ≡ prime", {"limit": 0}, "from 1 up"),
        ("?x ≡ prime", {"where": "n > 50"}, "no number"),
        ("?a ≡ ?b", {"left": "prime"}, "are for the equation"),
        ("?a ≈ ?b", {"left": "prime", "right": "prime,square"}, "in both"),
        ("?a ≈ ?b", {"right": "prim"}, "--right: there is no"),
    ],
)
def test_mistakes(equation, options, message):
    with pytest.raises(sm.InputError, match=message):
        sm.solve(equation, NUMBERS, **options)


def test_the_command_saves_and_draws(cli, scratch):
    outcome = cli("solve", "?a ∩ ?b ≡ multiple_of(6)", NUMBERS, "--json", "--output", "six.rules", "--graph", "six.dot")
    assert json.loads(outcome.out)["solutions"][0]["values"] == {"?a": "multiple_of(2)", "?b": "multiple_of(3)"}
    assert sm.prove("a_1 and b_1 ≡ multiple_of(6)", "six.rules")
    graph = sm.solve("?a ∩ ?b ≡ multiple_of(6)", NUMBERS).graph
    assert (scratch / "six.dot").exists()
    assert graph.in_degree("multiple_of(2)") == 2
    assert cli("solve", "?x ∩ prime ≡ square", NUMBERS).status == 1


def test_redescriptions(scratch):
    kb = sm.load("penguins.csv")
    result = sm.solve("?a ≈ ?b", kb, left="species,sex", ignore="year,island")
    assert result.solutions[0].values["?a"] == 'species == "Gentoo"'
    assert result.solutions[0].score > 0.99
    assert "123 rows in both sides, 1 in one only" in str(result)
    for solution in result.solutions:
        left, right = (sm.select(each, kb).mask for each in solution.values.values())
        assert solution.score == (left & right).sum() / (left | right).sum()
        assert set(solution.values["?a"].features) <= {"species", "sex"}
        assert not set(solution.values["?b"].features) & {"species", "sex", "year", "island"}


def test_wide_sets_that_agree_by_chance_are_no_redescription():
    cells = np.random.default_rng(0).random((500, 8)) < 0.95
    assert sm.solve("?a ≈ ?b", cells).solutions[0].score > 0.9
    none = sm.solve("?a ≈ ?b", cells, left="x0,x1,x2,x3")
    assert (none.solutions, none.exit_status, none.complete) == ([], 1, False)
