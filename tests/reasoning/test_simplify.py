"""`simplify` against truth tables and brute force."""

import random
from functools import reduce
from itertools import combinations, product
from operator import or_

import pytest

import symbolic_models as sm
from symbolic_models.base.deadline import Deadline, under
from symbolic_models.formula.fold import size, walk
from symbolic_models.formula.nodes import Iff, Name, Xor
from symbolic_models.knowledge.loading import of_variables
from symbolic_models.language.parser import parse_formula
from symbolic_models.reasoning.logic import evaluate, is_tautology
from symbolic_models.reasoning.simplify import by_logic, set_cover, two_level
from symbolic_models.reasoning.simplify.diagram import Diagram
from symbolic_models.reasoning.simplify.simplifying import simplify
from symbolic_models.reasoning.simplify.table import table
from tests.formula.naive import holds

WITH_XOR = [10, 60, 456, 2474, 10624, 24184, 24640, 3088]  # Knuth, TAOCP 7.1.2
WITHOUT_XOR = [10, 48, 256, 940, 2048, 5248, 8672, 11768, 10592, 11536, 5472, 6304, 960, 1472, 96, 114]


def names(count):
    return [f"x{place}" for place in range(count)]


def columns(count):
    return [sum(1 << row for row in range(1 << count) if row >> place & 1) for place in range(count)]


def values(formula, count):
    leaves = dict(zip(map(Name, names(count)), columns(count), strict=True))
    return evaluate(parse_formula(str(formula)), leaves, -1) % (1 << (1 << count))


def minterms(function, count):
    rows = [row for row in range(1 << count) if function >> row & 1]
    terms = ("&".join("~" * (~row >> place & 1) + f"x{place}" for place in range(count)) for row in rows)
    return " | ".join(terms) or "false"


def random_formula(rng, leaves, count, words=("and", "or")):
    if count == 1:
        return rng.choice(["", "", "not "]) + f"({rng.choice(leaves)})"
    left = rng.randint(1, count - 1)
    parts = random_formula(rng, leaves, left, words), random_formula(rng, leaves, count - left, words)
    return rng.choice(["", "", "", "not "]) + f"(({parts[0]}) {rng.choice(words)} ({parts[1]}))"


def shortest_sizes(lines, everything, most, xor=False):
    """The fewest leaves for each set that a formula of up to `most` can select."""
    sizes, levels = {0: 0, everything: 0}, {}
    for count in range(1, most + 1):
        pairs = (pair for left in range(1, count // 2 + 1) for pair in product(levels[left], levels[count - left]))
        made = set(lines) if count == 1 else {each for a, b in pairs for each in (a & b, a | b, a ^ b)[: 2 + xor]}
        levels[count] = (made | {each ^ everything for each in made}) - sizes.keys()
        sizes |= dict.fromkeys(levels[count], count)
    return sizes


@pytest.mark.parametrize(("xor", "counts"), [(True, WITH_XOR), (False, WITHOUT_XOR)])
def test_every_function_of_four_variables_has_its_known_size(xor, counts):
    levels = [table(xor).level(leaves) for leaves in range(len(counts) + 1)]
    assert [len(levels[0]) + len(levels[1]), *map(len, levels[2:])] == counts
    rng = random.Random(1)
    for leaves, level in enumerate(levels):
        for function in rng.choices(level.tolist(), k=4):
            found = sm.simplify(minterms(function, 4), xor=xor)
            assert (found.size, found.minimal, values(found.formula, 4)) == (leaves, True, function)


@pytest.mark.parametrize("xor", [False, True])
def test_bounds_beyond_four_variables_agree_with_brute_force(xor):
    rng, most = random.Random(2), 5 if xor else 6
    sizes = shortest_sizes(columns(5), 2**32 - 1, most, xor)
    for function in rng.sample(sorted(each for each in sizes if sizes[each] >= most - 1), 25):
        found = sm.simplify(minterms(function, 5), xor=xor)
        assert (found.size, found.minimal, values(found.formula, 5)) == (sizes[function], True, function)


@pytest.mark.parametrize("seed", range(20))
def test_it_is_equal_no_longer_and_stable(seed):
    rng = random.Random(seed)
    words = ("and", "or", "implies") + ("xor", "iff") * (seed % 2)
    text = random_formula(rng, names(7), rng.randint(5, 13), words)
    found = sm.simplify(text)
    assert values(found.formula, 7) == values(text, 7)
    assert found.lower_bound <= found.size <= size(parse_formula(text))
    assert found.xor or not any(isinstance(node, Xor) for node in walk(parse_formula(str(found.formula))))
    assert sm.simplify(found.formula).formula == found.formula


def test_parts_that_share_no_variable_are_found_and_proved():
    terms = ("&".join(term) for term in product(*[(f"a{i}&b{i}", f"b{i}&c{i}", f"a{i}&c{i}") for i in range(4)]))
    found = sm.simplify(" | ".join(terms))
    assert (found.size, found.minimal) == (20, True)


def test_fifty_variables_shed_what_is_needless():
    chain = [f"x{i} & x{i + 1}" for i in range(49)]
    found = sm.simplify(" | ".join([*chain, *(f"{term} & ~x{(7 * i + 3) % 50}" for i, term in enumerate(chain))]))
    assert found.size <= 74
    assert sm.prove(f"{found.formula} === {' | '.join(chain)}")


def test_after_the_deadline_the_answer_is_still_equal():
    formula = parse_formula(minterms(random.Random(3).getrandbits(64), 6))
    kb = of_variables([formula])
    with under(Deadline(0)):
        found = simplify(kb, formula)
    assert not found.minimal
    assert is_tautology(Iff(found.formula, formula))


def best_cover(sets, weights):
    whole = reduce(or_, sets, 0)
    for count in range(len(sets) + 1):
        covers = [c for c in combinations(range(len(sets)), count) if reduce(or_, (sets[i] for i in c), 0) == whole]
        if covers:
            return count, min(sum(weights[i] for i in cover) for cover in covers)
    raise AssertionError


def best_dnf(function, count):
    everything = (1 << (1 << count)) - 1
    terms = {everything: 0}
    for column in columns(count):
        terms |= {rows & side: length + 1 for rows, length in terms.items() for side in (column, everything ^ column)}
    implicants = [rows for rows in terms if not rows & ~function]
    primes = [rows for rows in implicants if not any(rows != other and not rows & ~other for other in implicants)]
    return best_cover(primes, [terms[rows] for rows in primes])


@pytest.mark.parametrize("points", [4096, 6])
def test_forms_agree_with_brute_force(points, monkeypatch):
    monkeypatch.setattr(two_level, "_POINTS", points)
    rng = random.Random(5)
    for function in [0, 2**32 - 1, *(rng.getrandbits(32) for _ in range(20))]:
        for form, covered in ("dnf", function), ("cnf", function ^ (2**32 - 1)):
            found = sm.simplify(minterms(function, 5), form=form)
            assert (found.terms, found.size) == best_dnf(covered, 5)
            assert found.minimal
            assert values(found.formula, 5) == function


@pytest.mark.parametrize("branches", [200, 0])
def test_minimum_covers_agree_with_brute_force(branches, monkeypatch):
    monkeypatch.setattr(set_cover, "_BRANCHES", branches)
    rng = random.Random(6)
    for _ in range(30):
        sets = [sum(1 << row for row in rng.sample(range(10), 3)) for _ in range(13)]
        weights = [rng.randint(1, 3) for _ in sets]
        chosen, proved = set_cover.minimum_cover(sets, weights)
        assert proved
        assert reduce(or_, (sets[i] for i in chosen)) == reduce(or_, sets)
        assert (len(chosen), sum(weights[i] for i in chosen)) == best_cover(sets, weights)


def test_between_three_and_six_of_nine_takes_84_terms():
    function = sum(1 << row for row in range(512) if 3 <= row.bit_count() <= 6)
    found = sm.simplify(minterms(function, 9), form="dnf")
    assert (found.terms, found.minimal, values(found.formula, 9)) == (84, True, function)


@pytest.mark.parametrize("engine", ["bitsets", "bdd"])
def test_with_a_source_it_agrees_with_brute_force(engine):
    kb = sm.load("universe n in 1..40\nmodel m(k) for k in 2..8:\n    n % k == 0", engine=engine)
    models = [f"m({k})" for k in range(2, 9)]

    def line(formula):
        return sum(1 << (n - 1) for n in sm.select(formula, kb, limit=None).members)

    sizes, rng = shortest_sizes(map(line, models), 2**40 - 1, 5), random.Random(7)
    for _ in range(15):
        text = random_formula(rng, models, 5)
        found = sm.simplify(text, kb)
        assert (line(found.formula), found.size, found.minimal) == (line(text), sizes[line(text)], True)
        assert sm.simplify(found.formula, kb).formula == found.formula
        assert line(sm.simplify(text, kb, form="cnf").formula) == line(text)


def test_comparisons_without_a_source_hold_for_all_numbers():
    rng = random.Random(8)
    leaves = [f"{name} {sign} {cut}" for name in "xy" for sign in ("<", "<=", "==", ">", ">=") for cut in (-1, 0.5, 2)]
    rows = [{"x": x / 4, "y": y / 4} for x in range(-6, 11) for y in range(-6, 11)]
    for _ in range(12):
        text = random_formula(rng, leaves, 4)
        before, after = parse_formula(text), parse_formula(str(sm.simplify(text).formula))
        assert [holds(after, row) for row in rows] == [holds(before, row) for row in rows]


@pytest.mark.parametrize("form", [None, "dnf", "cnf"])
def test_without_room_for_a_bdd_the_solver_prunes(form, monkeypatch):
    def overflow(*_):
        raise MemoryError

    monkeypatch.setattr(Diagram, "of", overflow)
    text = "x0&x1 | ~x0&x2 | x1&x2&x3 | x3&x4&x5 | x3&x4&~x5"
    found = sm.simplify(text, form=form)
    assert values(found.formula, 6) == values(text, 6)
    assert found.minimal == (form is None)  # pruned, it falls into parts that the table settles
    assert found.size == (12 if form == "cnf" else 6)


def test_sampling_changes_no_answer_and_no_bound(monkeypatch):
    rng = random.Random(9)
    texts = [random_formula(rng, names(7), 5, ("and", "or")) for _ in range(8)]
    plain = [(each.formula, each.lower_bound) for each in map(sm.simplify, texts)]
    monkeypatch.setattr(by_logic, "_SAMPLED_FROM", 0)
    assert [(each.formula, each.lower_bound) for each in map(sm.simplify, texts)] == plain
