import numpy as np
import pytest

from symbolic_models.formula.fold import size
from symbolic_models.search.exact import shortest_exact
from symbolic_models.search.factoring import factored
from symbolic_models.search.problem import EXACT_WORK, Clash, Effort
from symbolic_models.search.programs import negated, run, size_of
from tests.search.brute_force import Case, random_case
from tests.shared_data import shared


def assert_exact(case, found):
    last = found.steps[-1]
    assert case.score(case.extension(last.formula)) == 1
    assert size(last.formula) == last.size
    return last.size


def planted(seed, leaves):
    rng = np.random.default_rng(seed)
    table = rng.random((1000, 50)) < 0.5
    columns = list(rng.permutation(50))

    def grow(count):
        if count == 1:
            return table[:, columns.pop()] ^ (rng.random() < 0.5)
        left = rng.integers(1, count)
        return grow(left) & grow(count - left) if rng.random() < 0.5 else grow(left) | grow(count - left)

    return Case(table, grow(leaves))


def one_hot(name, positive):
    lines = [line.split(",") for line in shared(f"tables/{name}.csv").read_text().split()]
    cells, target = np.array(lines[1:]), lines[0].index("class")
    others = np.delete(cells, target, axis=1).T
    return Case(np.array([c == value for c in others for value in np.unique(c)]).T, cells[:, target] == positive)


@pytest.mark.parametrize("xor", [False, True])
def test_is_as_short_as_brute_force_or_names_a_clash(xor):
    clashes = 0
    for seed in range(40):
        case = random_case(seed, 3, ["small", None, "huge"][seed % 3])
        found = shortest_exact(case.matrix, case.target, Effort(xor=xor, work=None))
        exact_sizes = [size for size, score, _ in case.frontier(10, xor) if score == 1]
        if isinstance(found, Clash):
            clashes += 1
            assert not exact_sizes
            assert (case.table[found.inside] == case.table[found.outside]).all()
            assert (case.labels[found.inside], case.labels[found.outside]) == (1, 0)
        else:
            assert [assert_exact(case, found)] == exact_sizes == [found.proved_up_to]
    assert 5 < clashes < 35


@pytest.mark.parametrize("seed", range(6))
def test_planted_leaves_are_found_and_proved_fewest(seed):
    case = planted(seed, 8)
    found = shortest_exact(case.matrix, case.target, Effort(work=EXACT_WORK))
    assert assert_exact(case, found) == found.proved_up_to <= 8


def test_random_labels_get_an_exact_formula_of_any_length():
    rng = np.random.default_rng(0)
    case = Case(rng.random((400, 30)) < 0.5, rng.random(400) < 0.5)
    found = shortest_exact(case.matrix, case.target, Effort(work=0.05))
    assert assert_exact(case, found) > 100 > found.proved_up_to


@pytest.mark.parametrize(
    ("name", "positive", "most"),
    [("mushroom", "poisonous", 8), ("tic_tac_toe", "positive", 19), ("monks1_test", "1", 7), ("monks2_test", "1", 60)],
)
def test_known_tables(name, positive, most):
    case = one_hot(name, positive)
    assert assert_exact(case, shortest_exact(case.matrix, case.target, Effort())) <= most


def truth_table(program):
    return run(program, lambda literal: (np.arange(64) >> (literal >> 1) & 1) ^ (literal & 1)).tolist()


def test_factoring_and_negating_keep_the_meaning():
    rng = np.random.default_rng(0)
    for _ in range(200):
        drawn = {
            frozenset((2 * rng.permutation(6)[:n] + (rng.random(n) < 0.2)).tolist()) for n in rng.integers(2, 5, 9)
        }
        terms = [term for term in drawn if not any(other < term for other in drawn)]
        expected = [any(all(row >> (x >> 1) & 1 != x & 1 for x in term) for term in terms) for row in range(64)]
        program = factored(terms)
        assert truth_table(program) == expected
        assert truth_table(negated(program)) == [not value for value in expected]
        assert size_of(program) <= sum(map(len, terms))
    assert size_of(factored(frozenset({a, b}) for a in (0, 2) for b in (4, 6))) == 4
