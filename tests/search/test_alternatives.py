from itertools import combinations, product

import numpy as np

from symbolic_models.search.alternatives import diverse_formulas, tied_formulas
from symbolic_models.search.frontier import best_formulas
from symbolic_models.search.problem import Effort
from tests.search.brute_force import Case, order_of, random_case


def test_ties_of_two_leaves_are_all_listed_in_order():
    listed = 0
    for seed in range(60):
        case, effort = random_case(seed, 8), Effort(2, work=None)
        best = best_formulas(case.matrix, case.target, effort).steps[-1]
        if best.size == 2:
            expected = []
            for (i, a), (j, b) in combinations(enumerate(case.columns), 2):
                for not_a, not_b in product((0, 1), repeat=2):
                    left, right = a ^ case.everything * not_a, b ^ case.everything * not_b
                    scores = [case.score(left & right), case.score(left | right)]
                    expected += [(not_a + not_b, (i, j))] * scores.count(best.score)
            ties = tied_formulas(case.matrix, case.target, best, effort, 100)
            assert [order_of(tie.formula) for tie in ties] == sorted(expected)
            assert {case.score(case.extension(tie.formula)) for tie in ties} == {best.score}
            listed += len(ties) > 1
    assert listed > 3


def test_diverse_formulas_overlap_little_and_are_good():
    rng = np.random.default_rng(0)
    table = rng.random((2000, 12)) < 0.25
    case = Case(table, (table[:, 0] & table[:, 1]) | (table[:, 2] & table[:, 3]) | (table[:, 4] & table[:, 5]))
    effort = Effort(2, work=None)
    first = best_formulas(case.matrix, case.target, effort).steps[-1]
    found = diverse_formulas(case.matrix, case.target, first, effort, 3, 0.2)
    assert len(found) == 3
    assert min(each.score for each in found) > 0.3
    for a, b in combinations([case.extension(each.formula) for each in found], 2):
        assert (a & b).bit_count() <= 0.2 * (a | b).bit_count()
