"""Formulas with different extensions never get the same sentence."""

import itertools
import random

import pytest

from symbolic_models.formula.nodes import And, Iff, Implies, Not, Or, Xor
from symbolic_models.knowledge.english.sentence import to_english
from symbolic_models.knowledge.loading import from_rules, load, of_variables
from tests.knowledge.english_sources import GRIDS, NUMBERS

CONNECTIVES = [lambda *pair: And(pair), lambda *pair: Or(pair), lambda *pair: Xor(pair), Implies, Iff]

# Each gloss is what some other model, or some formula, would be called; each extension is different.
MISLEADING_GLOSSES = [
    "is red",
    "is red",
    "Is red.",
    "is round",
    "is not round",
    "is red and round",
    "is red or round",
    "is red and is round",
    "is red or round, but not both",
    "is neither red nor round",
    "is not both red and round",
    "is above 3",
    "is 3",
    "n is at most 3",
    "is divisible by 2",
    "is a multiple of 2",
    "is a multiple of 2 and of 3",
    "has a tail",
    "has no tail",
    "has a tail and no horn",
    "has a horn",
    "swims",
    "does not swim",
    "is in seen",
    "round",
]


def groupings(leaves, connectives):
    """Every formula over these leaves in this order, with every connective and negation."""
    if len(leaves) == 1:
        plain = leaves
    else:
        plain = [
            connective(left, right)
            for cut in range(1, len(leaves))
            for left in groupings(leaves[:cut], connectives)
            for right in groupings(leaves[cut:], connectives)
            for connective in connectives
        ]
    return [*plain, *map(Not, plain)]


def random_formula(rng, leaves):
    """Over these leaves in this order, so that many of them differ only in their grouping."""
    if len(leaves) == 1:
        formula = leaves[0]
    else:
        cut = rng.randrange(1, len(leaves))
        connective = rng.choices(CONNECTIVES, [6, 6, 1, 1, 1])[0]
        formula = connective(random_formula(rng, leaves[:cut]), random_formula(rng, leaves[cut:]))
    return Not(formula) if rng.random() < 0.15 else formula


def assert_unambiguous(kb, formulas):
    """Returns how many formulas shared a sentence with an earlier one."""
    first, repeats = {}, 0
    for formula in dict.fromkeys(formulas):
        sentence = to_english(kb, formula)
        earlier = first.setdefault(sentence, formula)
        if earlier is not formula:
            repeats += 1
            assert kb.extension(earlier) == kb.extension(formula), sentence
    return repeats


def pairs_and_samples(kb, texts, seed):
    leaves, rng = [kb.parse(text) for text in texts], random.Random(seed)
    formulas = [*leaves, *map(Not, leaves)]
    for a, b in itertools.permutations(leaves, 2):
        formulas += [And((a, b)), Or((a, b)), And((a, Not(b))), Not(And((a, b))), Not(Or((a, b))), Xor((a, b))]
    for _ in range(15):
        chosen = rng.choices(leaves, k=rng.randint(3, 5))
        formulas += [random_formula(rng, chosen) for _ in range(40)]
    return formulas


def test_every_grouping_of_three_conditions():
    kb = of_variables(["p and q and r"])
    assert assert_unambiguous(kb, groupings([kb.parse(name) for name in "pqr"], CONNECTIVES)) > 0


@pytest.mark.parametrize("length", [4, 5, 7])
def test_deep_groupings(length):
    kb = from_rules("universe " + ", ".join(f"x{i} in 0..2" for i in range(length)))
    rng = random.Random(length)
    leaves = [kb.parse(rng.choice([f"x{i} > 1", f"x{i} == 1", f"x{i} in {{0, 2}}"])) for i in range(length)]
    assert assert_unambiguous(kb, [random_formula(rng, leaves) for _ in range(800)]) > 0


def test_glosses_that_pass_for_other_things():
    rng = random.Random(1)
    lines = ["universe n in 1..40", "dataset seen = {1, 2}"]
    for number, gloss in enumerate(MISLEADING_GLOSSES):
        lines.append(f'model m{number}:\n    "{gloss}"\n    n in {set(rng.sample(range(1, 41), 20))}')
    lines.append('model proper(k) for k in 2..3:\n    "is a multiple of {k}"\n    n % k == 0 and n > k')
    lines.append('model near(k) for k in 2..3:\n    "is near"\n    abs(n - k) < 2')
    kb = from_rules("\n".join(lines))
    texts = [f"m{number}" for number in range(len(MISLEADING_GLOSSES))]
    texts += ["proper(2)", "proper(3)", "near(2)", "near(3)", "n > 3", "n == 3", "n % 2 == 0", "seen"]
    assert assert_unambiguous(kb, pairs_and_samples(kb, texts, 2)) > 0


def test_names_and_values_that_pass_for_other_things(tmp_path):
    rng = random.Random(3)
    values = ["a", "b", "a or b", "a, b", "or", "not a", "missing", "neither a nor b", "a or y is b", "y", ""]
    choices = {"x": values, "y": values, "x or y": values[:2], "p": ["yes", "no", ""], "is_p": ["yes", "no"]}
    choices |= {name: ["1", "3", "5", ""] for name in ("a_b", "a b", "a-b", "3", "a b plus 3")}
    rows = [list(choices), *([rng.choice(cells) for cells in choices.values()] for _ in range(300))]
    (tmp_path / "odd.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    kb = load(tmp_path / "odd.tsv")
    texts = [f'x == "{value}"' for value in values[:-1]] + ['y == "a"', 'y == "b"', '`x or y` == "a"', "x == y"]
    texts += ["x is missing", "p", "p == false", "is_p", "a_b > 3", "`a b` > 3", "`a-b` > 3", "a_b <= 3", "a_b > `3`"]
    texts += ["a_b is missing", "`a b` + 3 > 4", "`a b plus 3` > 4"]
    assert assert_unambiguous(kb, pairs_and_samples(kb, texts, 4)) > 0


@pytest.mark.parametrize(
    ("rules", "domain", "conditions"),
    [
        (NUMBERS, "2..4", ["n % v == 0", "v < n - 1", "prime", "v in square"]),
        (GRIDS, "cells", ["g[v]", "full_row", "touches(v, (1, 1))", "v.row == 1"]),
    ],
)
def test_the_reach_of_quantifiers(rules, domain, conditions):
    kb, rng = from_rules(rules), random.Random(5)

    def text(depth, bound):
        if depth == 0:
            return rng.choice([c for c in conditions if bound or "v" not in c])
        if not bound and rng.random() < 0.6:
            kind, test = rng.choice([("any", ""), ("all", ""), ("count", " == 1"), ("count", " > 1")])
            guard = rng.choice(["", "", f" if {text(0, True)}"])
            return f"{rng.choice(['', 'not '])}{kind}({text(depth - 1, True)} for v in {domain}{guard}){test}"
        left, right = (text(rng.randrange(depth), bound) for _ in range(2))
        return f"{rng.choice(['', '', 'not '])}(({left}) {rng.choice(['and', 'or', 'implies'])} ({right}))"

    assert assert_unambiguous(kb, [kb.parse(text(rng.randint(1, 3), False)) for _ in range(400)]) > 0
