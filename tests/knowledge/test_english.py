"""The sentences, word for word."""

import pytest

from symbolic_models.formula.nodes import And, Name, Not, Or
from symbolic_models.knowledge.english.sentence import describe_model, to_english
from symbolic_models.knowledge.loading import from_rules, load, of_variables
from tests.knowledge.english_sources import GRIDS, NUMBERS, garden_file
from tests.shared_data import shared


def cases(table):
    """Lines of a formula, each followed by its sentence."""
    lines = [line.strip() for line in table.strip().splitlines()]
    return pytest.mark.parametrize(("formula", "sentence"), list(zip(lines[::2], lines[1::2], strict=True)))


def english(kb, text):
    return to_english(kb, kb.parse(text, unknowns=True))


@pytest.fixture(scope="module")
def numbers():
    return from_rules(NUMBERS)


@pytest.fixture(scope="module")
def grids():
    return from_rules(GRIDS)


@pytest.fixture(scope="module")
def garden(tmp_path_factory):
    return load(garden_file(tmp_path_factory.mktemp("garden")))


@cases("""
ω2 ∩ ω7
    n is a multiple of 2 and of 7
not multiple_of(3)
    n is not a multiple of 3
not (multiple_of(2) or multiple_of(3))
    n is a multiple of neither 2 nor 3
not (multiple_of(2) and multiple_of(3))
    n is not a multiple of both 2 and 3
multiple_of(2) or n == 7
    n is a multiple of 2 or is 7
not prime and not square and n > 5
    n is neither prime nor a square, and is above 5
multiple_of(4) xor multiple_of(10)
    n is a multiple of 4 or of 10, but not both
prime xor square xor seen
    an odd number of these hold: (1) n is prime; (2) n is a square; (3) n is in seen
twin_prime
    n is prime, and there is a number m such that m is prime and the distance from m to n is 2
n + 2 in twin_prime
    n plus 2 satisfies "twin_prime"
3 <= n <= 7
    n is between 3 and 7 inclusive
not (3 <= n <= 7)
    n is below 3 or above 7
(n + 1) * 2 > n ** 2
    (n plus 1) times 2 is above n squared
all(n % d != 0 for d in 2..4)
    for every integer d from 2 to 4, n is not divisible by d
not count(m in prime for m in 2..n) >= 3
    there are fewer than 3 integers m from 2 to n such that m is prime
sum(d for d in 1..9 if n % d == 0) == n
    (the sum of d over all integers d from 1 to 9 such that n is divisible by d) equals n
any(n > 3 and prime for n in 1..5)
    there is an integer n′ from 1 to 5 such that n′ is above 3 and n is prime
(prime implies n > 2) and square
    n is a square, and if n is prime, then n is above 2
multiple_of(6) ≡ multiple_of(2) and multiple_of(3)
    for every n, n is a multiple of 6 if and only if n is a multiple of 2 and of 3
prime ⊆ not square
    for every n, if n is prime, then n is not a square
prime ≈ ?x
    the numbers where n is prime are about the same as those where n is in ?x
false
    no number qualifies
""")
def test_numbers(numbers, formula, sentence):
    assert english(numbers, formula) == sentence


@cases("""
not full_row
    the pattern has no full row
not full_row and full_column
    the pattern has a full column and no full row
not linked
    the pattern does not join top left to bottom right
points >= 5
    the number of points is at least 5
all(g[c] for c in cells)
    every cell is filled
not all(g[c] for c in cells)
    some cell is empty
count(g[c] for c in cells) == 1
    exactly 1 cell is filled
not reachable((1, 1), (3, 3), via=touches)
    there is no path of "touches" steps from (1, 1) to (3, 3)
any(not touches(c, c) for c in cells)
    some cell does not touch itself
""")
def test_grids(grids, formula, sentence):
    assert english(grids, formula) == sentence


@cases("""
height <= 10
    height is at most 10
not height > 10
    height is at most 10 or missing
not `leaf span` > 3
    leaf span is at most 3
height > 3 and not height > 20
    height is above 3 and at most 20
not ratio > 2
    ratio is not above 2
sown >= "2020-01-01" and sown < "2021-01-01"
    sown is on or after 2020-01-01 and before 2021-01-01
sown == "2020-03-01"
    sown is on 2020-03-01
potted and scented
    potted and scented are both true
not is_wild or not scented
    the row is not wild, or scented is false or missing
colour in {"red, dark", "or", "green"}
    colour is "red, dark", "or" or green
colour != "green" and not colour is missing and potted
    colour is neither green nor missing, and potted is true
not overshadowed
    the row does not stand under a taller plant
""")
def test_tables(garden, formula, sentence):
    assert english(garden, formula) == sentence


@cases("""
p and q and r
    p, q and r are all true
p and not q or r
    p is true and q is false, or r is true
p and (not q or r)
    p is true, and either q is false or r is true
p or q and (not r or s)
    p is true; or q is true, and either r is false or s is true
t and (p or q and (not r or s))
    t is true and (either p is true; or q is true, and either r is false or s is true)
(p implies q) implies r
    if (if p is true, then q is true), then r is true
""")
def test_grouping(formula, sentence):
    assert english(of_variables([formula]), formula) == sentence


def test_mushrooms():
    kb = load(shared("tables/mushroom.csv"))
    formula = 'not (odor == "almond" or odor == "anise" or odor == "none") or `spore-print-color` == "green"'
    assert english(kb, formula) == "odor is not almond, anise or none, or spore print color is green"


def test_sets():
    kb = load({"cell cycle": {1, 2}, "DNA_repair": {2, 3}, "needs water": {1}})
    assert english(kb, "not `needs water`") == "the element does not need water"
    assert english(kb, "`cell cycle` and DNA_repair") == 'the element is in "cell cycle" and in DNA_repair'


@pytest.mark.parametrize(
    ("gloss", "negated"),
    [
        ("has feathers", "n has no feathers"),
        ("has a proper divisor", "n has no proper divisor"),
        ("has an even number of digits", "n does not have an even number of digits"),
        ("has no holes", "n has holes"),
        ("has no empty row", "n has an empty row"),
        ("has exactly two divisors", "n does not have exactly two divisors"),
        ("has been treated", "n has not been treated"),
        ("has a full row or column", "n has no full row or column"),
        ("can fly", "n cannot fly"),
        ("doesn't float", "n floats"),
        ("carries a gene", "n does not carry a gene"),
        ("It is lucky.", "n is not lucky"),
        ("a perfect square", "n is not a perfect square"),
        ("is above average", "n is not above average"),
        ("is red or round", "n is neither red nor round"),
        ("was seen in 2022 or later", "n was not seen in 2022 or later"),
        ("The petals are long", "the petals are not long"),
        ("never repeats a digit", "it is not true that n never repeats a digit"),
        ("its digits sum to nine", "it is not true that its digits sum to nine"),
        ("wins if the dice are fair", "it is not true that n wins if the dice are fair"),
        ("high earners", 'n does not satisfy the description "high earners"'),
        ("is above 3", 'n is not above 3 (as defined by "m")'),
    ],
)
def test_negated_glosses(gloss, negated):
    assert english(from_rules(f'universe n in 1..9\nmodel m:\n    "{gloss}"\n    n >= 3'), "not m") == negated


def test_a_gloss_that_is_its_own_definition_needs_no_name():
    assert english(from_rules('universe n in 1..9\nmodel m:\n    "is above 3"\n    n > 3'), "m") == "n is above 3"


def test_words_agree_with_a_parameter():
    kb = from_rules('universe n in 1..9\nmodel m(k) for k in 1..9:\n    "has {k} sides like a {k}-gon"\n    n == k')
    assert english(kb, "m(1)") == "n has 1 side like a 1-gon"
    assert english(kb, "m(8)") == "n has 8 sides like an 8-gon"


def test_a_model_is_described_from_its_definition(numbers, garden):
    assert describe_model(numbers, Name("prime")) == "the number of divisors is 2"
    assert describe_model(numbers, Name("seen")) == "n is 8, 10, 12 or 14"
    assert describe_model(numbers, Name("divisors")).startswith("the number of integers d from 1 to n such that")
    assert describe_model(numbers, Not(Name("prime"))) == "n is not prime"
    assert describe_model(garden, Name("overshadowed")) == (
        "there is a row p such that p shades the row and the height of p is above the height of the row"
    )


def test_a_deep_formula_needs_no_recursion():
    formula = Name("p")
    for level in range(1500):
        formula = (And, Or)[level % 2]((Not(Name("qr"[level % 2])), formula))
    sentence = to_english(of_variables(["p and q and r"]), formula)
    assert sentence.count("is false") == 1500
    assert sentence.count("(") == sentence.count(")") > 0


def test_models_that_double_at_each_level_are_not_spelt_out():
    levels = [f"model m{i + 1}:\n    m{i} and n > {i} or not m{i}" for i in range(40)]
    kb = from_rules("\n".join(["universe n in 1..9", "model m0:\n    n > 3", *levels]))
    assert english(kb, "m40") == 'n satisfies "m40"'


@cases("""
    `bruises?` == "bruises" and `stalk-surface-below-ring` == "scaly"
    the row has bruises and stalk surface below ring is scaly
    `bruises?` != "bruises"
    the row has no bruises
""")
def test_the_names_of_the_mushroom_table(formula, sentence):
    assert english(load(shared("tables/mushroom.csv")), formula) == sentence


def test_cells_and_dates_have_an_order_of_their_own(grids, garden):
    assert "a is before b" in english(grids, "any(a < b and g[a] and g[b] for a, b in cells)")
    sentence = "sown is between 2020-01-01 and 2020-12-31 inclusive"
    assert english(garden, '"2020-01-01" <= sown <= "2020-12-31"') == sentence
