"""`solve` against brute force over Python's sets, on seeded random equations."""

import random
from fractions import Fraction
from functools import cache
from itertools import permutations, product

import pytest

import symbolic_models as sm

SIZE = 8
EVERYTHING = frozenset(range(SIZE))
OPERATIONS = {
    "and": frozenset.__and__,
    "or": frozenset.__or__,
    "xor": frozenset.__xor__,
    "except": frozenset.__sub__,
    "implies": lambda a, b: (EVERYTHING - a) | b,
}


def listing(members):
    return "{" + ", ".join(map(str, sorted(members))) + "}"


def random_base(rng, models, engine):
    sets = {
        f"m{at}": frozenset(n for n in range(SIZE) if rng.random() < rng.choice([0.25, 0.5])) for at in range(models)
    }
    lines = [f"model {name}: {'n in ' + listing(each) if each else 'false'}" for name, each in sets.items()]
    return sm.load("\n".join([f"universe n in 0..{SIZE - 1}", *lines]), engine=engine), sets


def random_side(rng, leaves, connectives=tuple(OPERATIONS)):
    """Text over just these leaves, and the function that evaluates it."""
    if len(leaves) == 1:
        text, value = leaves[0], lambda values: values[leaves[0]]
    else:
        cut, word = rng.randrange(1, len(leaves)), rng.choice(connectives)
        (a, left), (b, right) = (random_side(rng, each, connectives) for each in (leaves[:cut], leaves[cut:]))
        text, value = f"({a} {word} {b})", lambda values: OPERATIONS[word](left(values), right(values))
    return (f"(not {text})", lambda values: EVERYTHING - value(values)) if rng.random() < 0.15 else (text, value)


def random_equation(rng, unknowns, sets, relations):
    """Half of the right sides are planted, so that many equations have solutions."""
    leaves = [*unknowns, *rng.sample([*unknowns, *sets], rng.randrange(3))]
    rng.shuffle(leaves)
    left_text, left = random_side(rng, leaves, rng.choice([tuple(OPERATIONS), ("xor",), ("and", "or"), ("or",)]))
    if rng.random() < 0.5:
        planted = left(sets | {each: rng.choice(list(sets.values())) for each in unknowns})
        right_text, right = listing(planted), lambda _: planted
    else:
        right_text, right = random_side(rng, rng.sample([*unknowns, *sets], rng.randint(1, 2)))
    relation = rng.choice(relations)

    def score(*values):
        known = sets | dict(zip(unknowns, values, strict=True))
        a, b = left(known), right(known)
        if relation == "≈":
            return Fraction(len(a & b), len(a | b)) if a | b else 1
        return int(a == b if relation == "≡" else a <= b)

    return f"{left_text} {relation} {right_text}", score


def sets_of(solution, kb):
    return tuple(members_of(str(each), kb) for each in solution.values.values())


@cache
def members_of(text, kb):
    return frozenset(sm.select(text, kb).members)


@pytest.mark.parametrize("engine", ["bitsets", "bdd"])
@pytest.mark.parametrize("count", [2, 3])
def test_several_unknowns_have_each_solution_once(engine, count):
    rng, unknowns, solved = random.Random(count), ["?a", "?b", "?c"][:count], 0
    for _ in range(16):
        kb, sets = random_base(rng, 16 if count == 2 else 6, engine)
        text, holds = random_equation(rng, unknowns, sets, "≡≡≡⊆")
        expected = {each for each in product(set(sets.values()), repeat=count) if holds(*each)}
        result = sm.solve(text, kb, limit=None)
        found = [tuple(sets[str(each.values[name])] for name in unknowns) for each in result.solutions]
        assert result.complete
        assert set(found) <= expected, text
        assert len(set(found)) == len(found)
        assert {frozenset(each) for each in found} == {frozenset(each) for each in expected}, text
        # A solution may be left out only for one that an order which keeps all solutions turns it into.
        keeping = [p for p in permutations(range(count)) if {tuple(s[i] for i in p) for s in expected} == expected]
        assert {tuple(each[i] for i in order) for each in found for order in keeping} == expected, text
        trivial = [each.trivial for each in result.solutions]
        assert trivial == sorted(trivial)
        cut = sm.solve(text, kb, limit=3)
        assert [each.trivial for each in cut.solutions] == trivial[:3]
        assert cut.complete == (len(found) <= 3)
        solved += bool(found)
    assert solved >= 8


@pytest.mark.parametrize("engine", ["bitsets", "bdd"])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_approximate_equations_are_ranked(engine, count):
    rng, unknowns = random.Random(count), ["?a", "?b", "?c"][:count]
    for _ in range(8):
        kb, sets = random_base(rng, 8 - count, engine)
        text, score = random_equation(rng, unknowns, sets, "≈")
        expected = {float(score(*each)) for each in product(set(sets.values()), repeat=count)} - {0}
        whole = sm.solve(text, kb, limit=None).solutions
        scores = [each.score for each in whole]
        assert scores == [float(score(*(sets[str(each.values[name])] for name in unknowns))) for each in whole]
        assert scores == sorted(scores, reverse=True)
        assert set(scores) == expected, text
        best = sorted((each.trivial, -each.score) for each in whole)[:4]
        assert sorted((each.trivial, -each.score) for each in sm.solve(text, kb, limit=4).solutions) == best, text


def shortest_sizes(sets, most, xor=False):
    sizes = {frozenset(): 0, EVERYTHING: 0}
    for each in sets.values():
        sizes.setdefault(each, 1), sizes.setdefault(EVERYTHING - each, 1)
    for size in range(2, most + 1):
        for (a, left), (b, right) in product(list(sizes.items()), repeat=2):
            for each in (a & b, a | b, a ^ b)[: 2 + xor] if left + right == size else ():
                sizes.setdefault(each, size)
    return sizes


@pytest.mark.parametrize("engine", ["bitsets", "bdd"])
def test_one_unknown_has_its_bounds_and_all_shortest_formulas(engine):
    rng = random.Random(1)
    subsets = [frozenset(n for n in range(SIZE) if bits >> n & 1) for bits in range(2**SIZE)]
    for _ in range(20):
        kb, sets = random_base(rng, 4, engine)
        (first, holds), (second, also) = (random_equation(rng, ["?x"], sets, each) for each in ("≡≡⊆", "⊆"))
        if rng.random() < 0.7:
            second, also = first, holds
        expected = {each for each in subsets if holds(each) and also(each)}
        result = sm.solve(f"{first}; {second}", kb, limit=None, xor=True, max_size=3)
        assert result.between == len(expected)
        if not expected:
            assert result.witness in set(result.lower.members) - set(result.upper.members)
            continue
        for bound, extreme in ((result.lower, frozenset.intersection), (result.upper, frozenset.union)):
            assert set(bound.members) == extreme(*expected) == set(sm.select(bound.formula, kb).members)
        sizes = {each: size for each, size in shortest_sizes(sets, 3, xor=True).items() if each in expected}
        least = max(1, min(sizes.values(), default=0))
        found = {sets_of(each, kb)[0]: each.size for each in result.solutions}
        assert found == {each: size for each, size in sizes.items() if size <= least}, (first, second)


def test_unknowns_range_over_formulas():
    rng = random.Random(4)
    for _ in range(12):
        kb, sets = random_base(rng, 3, "bitsets")
        text, holds = random_equation(rng, ["?a", "?b"], sets, "≡")
        sizes = shortest_sizes(sets, 2)
        expected = {frozenset(each) for each in product(sizes, repeat=2) if holds(*each)}
        found = sm.solve(text, kb, limit=None, max_size=2).solutions
        assert {frozenset(sets_of(each, kb)) for each in found} == expected, text
        assert all(each.size == sum(sizes[value] for value in sets_of(each, kb)) for each in found)


@pytest.mark.parametrize(
    ("side", "value"),
    [
        ("?a or ?b or ?c", lambda a, b, c: a | b | c),
        ("(?a and ?b) or ?c", lambda a, b, c: a & b | c),
        ("?a xor ?b xor ?c", lambda a, b, c: a ^ b ^ c),
        ("(?a except ?b) or ?c", lambda a, b, c: a - b | c),
    ],
)
def test_many_sparse_sets_are_ranked_as_by_a_loop_over_triples(side, value):
    rng = random.Random(side)
    family = {f"s{at}": frozenset(rng.sample(range(150), rng.randint(3, 25))) for at in range(40)}
    target = frozenset(rng.sample(sorted(frozenset().union(*family.values())), 30))
    triples = permutations(family.values(), 3)
    scores = {(len((got := value(*each)) & target) / len(got | target), frozenset(each)) for each in triples}
    found = sm.solve(f"{side} ≈ {listing(target)}", {name: set(each) for name, each in family.items()}, limit=8)
    best = sorted((score for score, _ in scores), reverse=True)
    ours = sorted({(each.score, frozenset(map(str, each.values.values()))) for each in found.solutions}, reverse=True)
    assert [score for score, _ in ours] == best[: len(ours)]
    assert len(found.solutions) == 8
