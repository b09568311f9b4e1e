"""The external criterion: the size of a formula is chosen by its score on rows that the search has not seen."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from symbolic_models.base.bits import Mask
from symbolic_models.base.hooks import Counts, Trial
from symbolic_models.base.progress import progress
from symbolic_models.numeric.chance import SIGNIFICANT, Odds

FOLDS = 5
FEWEST_ROWS = 20
_FAINT = 0.15  # a score
_ENOUGH_ROWS = 100_000  # more would take time and hardly move the scores,
_ENOUGH_RARE = 10_000  # provided that so many are on the rarer side
_ROWS_SEARCHED = 40_000  # over all the folds


@dataclass(frozen=True)
class Validation:
    """For each size from 0, the counts on held-out rows, added up over the folds."""

    counts: tuple[Counts, ...]
    errors: tuple[float, ...]  # the standard error of each score
    rows: int  # that were held out
    chance: float  # that formulas unrelated to the target would do so well on them

    def size(self, among: list[int]) -> int:
        """The one-standard-error rule: the smallest of these sizes that is within one of the best."""
        best = max(among, key=lambda size: self.counts[size].score)
        return next(size for size in among if self.counts[size].score >= self.counts[best].score - self.errors[best])


def too_few(inside: Mask) -> bool:
    """Whether some fold would lack a row of the target, or a row outside it."""
    positives = int(np.count_nonzero(inside))
    return len(inside) < FEWEST_ROWS or min(positives, len(inside) - positives) < FOLDS


def validate(trial: Trial, odds: Odds) -> Validation:
    assert trial.rerun is not None
    sums = np.zeros((trial.frontier[-1].size + 1, 3), object)
    rows = total = 0
    for training, held_out in folds(trial.inside, trial.settings.get("seed", 0)):
        progress("testing on held-out rows")
        steps = trial.rerun(training, held_out)
        for size in range(len(sums)):
            sums[size] += [step for step in steps if step.size <= size][-1][1:]
        rows += int(np.count_nonzero(held_out))
        total = rows if trial.weights is None else total + int(trial.weights[held_out].sum())
    counts = tuple(Counts(size, *map(int, each)) for size, each in enumerate(sums))
    # A score is the share of hits among the rows that the formula or the target holds.
    unions = [max(1.0, float((each.tp + each.fp + each.fn) * odds.per_weight)) for each in counts]
    errors = tuple(math.sqrt(each.score * (1 - each.score) / union) for each, union in zip(counts, unions, strict=True))
    tail = min((odds.log_tail(each, total) for each in counts[1:]), default=0.0)
    return Validation(counts, errors, rows, min(1.0, math.exp(tail) * len(counts)))


def chosen_size(trial: Trial, validation: Validation, odds: Odds) -> int:
    """Among eight sizes, one often passes the constant by luck. So the evidence must also rule out chance."""
    size = validation.size([step.size for step in trial.frontier])
    if validation.counts[size].score < _FAINT:
        # A few lucky hits move so low a score, and all folds share the luck. Each leaf must add to the evidence.
        firmest = min((step for step in trial.frontier if step.size <= size), key=odds.log_of)
        beats_constant = validation.counts[firmest.size].score > validation.counts[0].score
        return firmest.size if beats_constant and odds.of(firmest) <= SIGNIFICANT else 0
    chance = min(odds.of(step) for step in trial.frontier if step.size <= size)
    return size if min(chance, held_out_chance(validation)) <= SIGNIFICANT else 0


def held_out_chance(validation: Validation) -> float:
    """The folds share training rows, so their test is too eager, and is given a margin."""
    return min(1.0, 10 * validation.chance)


def folds(inside: Mask, seed: int) -> Iterator[tuple[Mask, Mask]]:
    """Stratified pairs of training and held-out rows. A large table is sampled, and split once, into halves."""
    sides = [np.flatnonzero(inside), np.flatnonzero(~inside)]
    rarer = min(map(len, sides))
    share = min(1.0, max(_ENOUGH_ROWS / len(inside), _ENOUGH_RARE / rarer))
    random = np.random.default_rng(seed)
    order = np.concatenate([random.choice(side, math.ceil(share * len(side)), replace=False) for side in sides])
    parts = min(FOLDS, max(2, _ROWS_SEARCHED // len(order)))
    runs = 1 if len(order) > _ENOUGH_ROWS / 2 else parts
    used = np.zeros(len(inside), bool)
    used[order] = True
    for fold in range(runs):
        held_out = np.zeros(len(inside), bool)
        held_out[order[fold::parts]] = True
        yield used & ~held_out, held_out
