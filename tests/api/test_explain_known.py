"""`explain` on data whose answers are known."""

import itertools
import re
from fractions import Fraction

import numpy as np
import polars as pl
import pytest

from symbolic_models import explain, load, select
from tests.conftest import ROOT
from tests.shared_data import shared

PAPER = "universe n in 2..20\nmodel m(k) for k in 2..20:\n    n % k == 0\n"


def best_scores(answer, sizes):
    """The frontier's score at each size from 1."""
    steps = [[step for step in answer.frontier if step.size <= size][-1] for size in range(1, sizes + 1)]
    return [Fraction(step.tp, step.tp + step.fp + step.fn) for step in steps]


def fractions(text):
    return [Fraction(each) for each in text.split()]


@pytest.fixture
def paper(tmp_path):
    (tmp_path / "paper.rules").write_text(PAPER)
    return tmp_path / "paper.rules"


@pytest.mark.parametrize(
    ("name", "optima"),
    [
        ("mushroom", "3796/4716 3808/4204 3796/3916 3868/3916 3908/3932"),
        ("adult", "6692/16125 6488/14634 5522/11405 5659/11475 5618/11233"),
    ],
)
def test_reference_optima_of_matrices(name, optima):
    data = np.load(shared(f"matrices/{name}.npz"))
    answer = explain(data["y"], data["X"], max_size=5)
    assert best_scores(answer, 5) == fractions(optima)
    assert (answer.proved_up_to, answer.conditions) == (5, data["X"].shape[1])


def test_mushroom_table():
    answer = explain('class == "poisonous"', shared("tables/mushroom.csv"), max_size=4)
    assert best_scores(answer, 4) == fractions("3796/4716 3808/4204 3796/3916 3868/3916")
    assert "odor not in {" in answer.formula
    assert answer.features == ["odor", "spore-print-color"]


def test_tic_tac_toe():
    answer = explain('class == "positive"', shared("tables/tic_tac_toe.csv"), max_size=5)
    one, two, *others = best_scores(answer, 5)
    assert [one, *others] == fractions("626/958 626/866 626/866 626/790")
    assert round(float(two), 4) == 0.6678
    assert [step.size for step in answer.frontier] == [0, 2, 3, 5]


def test_one_pathway_from_the_others():
    kb = load(shared("sets/wikipathways_human.gmt"))
    lines = shared("sets/wikipathways_human.gmt").read_text().splitlines()
    name = next(line.split("\t")[0] for line in lines if re.search(r"WP382\b", line))
    assert best_scores(explain(name, kb, max_size=4), 4)[2:] == fractions("91/341 84/281")


def test_zoo():
    answers = {each.target: each for each in explain("type", shared("tables/zoo.csv"), max_size=2)}
    assert answers['type == "mammal"'].formula == "milk"
    assert answers['type == "bird"'].formula == "feathers"
    assert (answers['type == "fish"'].size, answers['type == "fish"'].exact) == (2, True)
    assert answers['type == "fish"'].left_out == {"type": "in the target", "animal": "names rows"}


def test_lipset():
    source = shared("tables/lipset_crisp.csv")
    answer = explain("SURV", source)
    assert (answer.formula, answer.exact, answer.proved, answer.unseen) == ("DEV and STB", True, True, 5)

    careful = explain("SURV == 1", source, unseen=False)
    assert (careful.size, careful.exact, careful.unseen) == (5, True, 0)
    names = ["DEV", "URB", "LIT", "IND", "STB"]
    everything = pl.DataFrame(list(itertools.product([False, True], repeat=5)), names, orient="row")
    published = select("DEV and LIT and STB and (IND or not URB)", everything).members
    assert select(str(careful.formula), everything).members == published


@pytest.mark.parametrize("max_size", [3, None])
@pytest.mark.parametrize(
    ("name", "optima"), [("iris_fisher", "1 47/50 50/52"), ("penguins", "148/154 67/70 1")], ids=["iris", "penguins"]
)
def test_optima_over_all_cuts(name, optima, max_size):
    answers = explain("species", shared(f"tables/{name}.csv"), max_size=max_size)
    assert [best_scores(each, 3)[-1] for each in answers] == fractions(optima)
    assert max_size is None or all(each.all_cuts and each.proved for each in answers)


@pytest.mark.parametrize(
    ("target", "xor", "optima"),
    [
        ("{2,3,4,6,8,9,10,12,14,15}", True, "5/9 10/13 5/6 10/11"),
        ("{8,10,12,14}", True, "2/5 1/2 2/3 4/5"),
        ("{8,10,12,14}", False, "2/5 1/2 3/5 3/4"),
        ("{2,3,5,7,11,13,17,19}", True, "7/10 7/9 7/8 7/8"),
        ("{3}", True, "1/6 1/3 1/2 1"),
    ],
)
def test_corrections_to_the_paper(paper, target, xor, optima):
    assert best_scores(explain(target, paper, max_size=4, xor=xor), 4) == fractions(optima)


def test_the_papers_formulas(paper):
    assert explain("{2,3,4,6,8,9,10,12,14,15}", paper, max_size=2, xor=True).formula == "m(2) or m(3)"
    tied = explain({8, 10, 12, 14}, paper, max_size=2, xor=True, ties=True).ties
    assert {str(each.formula) for each in tied} == {"m(12) or m(14)", "m(4) xor m(10)"}
    assert explain(range(4, 21, 4), paper).formula == "m(4)"
    assert explain(range(3, 21, 2), paper).formula == "not m(2)"
    with pytest.raises(ValueError, match="1 is not an element"):
        explain(range(1, 21, 2), paper)


@pytest.mark.parametrize("engine", ["bitsets", "bdd"])
def test_thin_patterns_that_link_the_corners(engine):
    kb = load(ROOT / "rules" / "lattice.rules", engine=engine)
    listing = set(select("thin and links_corners", kb, limit=None).members)
    answer = explain(listing, kb)
    assert (answer.formula, answer.tp, answer.elements) == ("links_corners and thin", len(listing), 512)


def test_counts_are_exact_where_the_universe_cannot_be_listed(tmp_path):
    (tmp_path / "big.rules").write_text(
        "universe g in grid(9, 9)\nmodel first:\n    g[1, 1]\nmodel second:\n    g[1, 2]\n"
    )
    answer = explain("g[1, 1] and (g[1, 2] or g[9, 9])", tmp_path / "big.rules", max_size=2)
    assert (answer.formula, answer.tp, answer.fp, answer.elements) == ("first", 3 * 2**78, 2**78, 2**81)
    failed = explain("g[1, 1] and (g[1, 2] or g[9, 9])", tmp_path / "big.rules", match="exact")
    assert [pattern[-1] for pattern in failed.clash] == ["1", "0"]
