"""Finding a law in plain arrays by any of the methods, and measuring it on rows that had no part in the choice."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from symbolic_models.base.deadline import check_deadline, current_deadline
from symbolic_models.base.errors import InputError, Undecided
from symbolic_models.base.progress import progress
from symbolic_models.numeric.laws.combi import Form, fitted
from symbolic_models.numeric.laws.equation import Equation, Floats, Indices
from symbolic_models.numeric.laws.local import Analogs, Nucleus
from symbolic_models.numeric.laws.neurons import network
from symbolic_models.numeric.laws.reference import best_reference
from symbolic_models.numeric.laws.settings import FEWEST_ROWS, Settings

Predictor = Equation | Analogs | Nucleus

_ONE_SPLIT_FROM = 1_000  # rows; with fewer, every row is held out in turn
_FOLDS = 5
_SINGLY_UP_TO = 12  # rows, which are then held out one at a time
_MOST_QUERIES = {"nucleus": 100, "analogs": 5_000}
_LARGEST = 1e150  # whose square is still a float


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Predictions for some rows, each by a law that was chosen and fitted without it."""

    rows: Indices
    actual: Floats
    predicted: Floats
    baseline: Floats  # the mean of the rows that the law did see

    @property
    def error(self) -> float:
        """The root of the mean squared error."""
        return float(np.sqrt(np.mean((self.predicted - self.actual) ** 2)))

    @property
    def r2(self) -> float | None:
        return 1 - self.error**2 / float(self.actual.var()) if np.ptp(self.actual) else None

    @property
    def relative_error(self) -> float | None:
        """The median of |error| / actual, for a positive target."""
        return float(np.median(abs(self.predicted / self.actual - 1))) if self.actual.min() > 0 else None

    @property
    def beats_the_mean(self) -> bool:
        return bool(np.sum(abs(self.predicted - self.actual)) < np.sum(abs(self.baseline - self.actual)))


@dataclass(frozen=True, eq=False)
class Finding:
    predictor: Predictor
    form: Form | None = None  # of an equation that COMBI found
    held_out: HeldOut | None = None
    complete: bool = True  # false where the deadline cut the search, or the measuring, short


def fit_law(inputs: Floats, target: Floats, settings: Settings) -> Finding:
    """A law from all the rows, unmeasured. Every value must be finite."""
    _, inputs, target = _shuffled(inputs, target, settings.seed)
    return _fit(inputs, target, settings)


def find_law(inputs: Floats, target: Floats, settings: Settings) -> Finding:
    """A law with its held-out predictions. Every value must be finite."""
    order, inputs, target = _shuffled(inputs, target, settings.seed)
    count = len(target)
    progress("searching for a law")
    trials = []
    if count >= _ONE_SPLIT_FROM:
        cut = count - min(count // _FOLDS, _MOST_QUERIES.get(settings.method, count))
        finding = _fit(inputs[:, :cut], target[:cut], settings)
        with suppress(Undecided):
            trials.append(_trial(finding, inputs, np.arange(cut, count), target[:cut].mean()))
            check_deadline()
            finding = _refit(finding, inputs, target, settings)
    else:
        finding, folds = _fit(inputs, target, settings), count if count <= _SINGLY_UP_TO else _FOLDS
        with suppress(Undecided):
            for fold, rows in enumerate(np.array_split(np.arange(count), folds)):
                check_deadline()
                progress("measuring the law on held-out rows", fold / folds)
                seen = np.delete(target, rows)
                trained = _fit(np.delete(inputs, rows, axis=1), seen, settings)
                check_deadline()  # a search that was cut short says nothing of the whole one
                queries = rows[: _MOST_QUERIES.get(settings.method, count * folds) // folds]
                trials.append(_trial(trained, inputs, queries, seen.mean()))
    finding = replace(finding, complete=not current_deadline().expired)
    if not trials:
        return finding
    rows, predicted, baseline = map(np.concatenate, zip(*trials, strict=True))
    return replace(finding, held_out=HeldOut(order[rows], target[rows], predicted, baseline))


def _shuffled(inputs: Floats, target: Floats, seed: int) -> tuple[Indices, Floats, Floats]:
    """In random order, any run of rows is a sample; the searches rely on that."""
    if len(target) < FEWEST_ROWS:
        raise InputError(f"a law needs at least {FEWEST_ROWS} complete rows, and there are {len(target)}")
    size = abs(target).max()
    if size > _LARGEST or 0 < size < 1 / _LARGEST:
        raise InputError(f"values near {size:.0e} are too extreme to square", hint="give the target in other units")
    order = np.random.default_rng(seed).permutation(len(target))
    return order, inputs.take(order, axis=1), target[order]


@np.errstate(all="ignore")
def _fit(inputs: Floats, target: Floats, settings: Settings) -> Finding:
    if settings.method == "analogs":
        return Finding(Analogs(inputs, target))
    if settings.method == "nucleus":
        return Finding(Nucleus(inputs, target, settings))
    if settings.method == "neurons":
        return Finding(network(inputs, target, settings))
    choice = best_reference(inputs, target, settings)
    searched = slice(len(choice.left_out))
    return Finding(fitted(inputs[:, searched], target[searched], choice.form, choice.terms), choice.form)


@np.errstate(all="ignore")
def _refit(trained: Finding, inputs: Floats, target: Floats, settings: Settings) -> Finding:
    """The same choice with the held-out rows added. A network stays as it was measured."""
    if not isinstance(trained.predictor, Equation):
        return _fit(inputs, target, settings)
    if trained.form is None or np.isnan(trained.predictor.predict(inputs)).any():
        return trained
    if (trained.form.exponential or trained.form.reweighted) and target.min() <= 0 <= target.max():
        return trained
    return replace(trained, predictor=fitted(inputs, target, trained.form, trained.predictor.terms))


def _trial(trained: Finding, inputs: Floats, rows: Indices, mean: float) -> tuple[Indices, Floats, Floats]:
    """The rows, their predictions and the baseline's. Where a law has no value, it is charged with the mean."""
    predicted = trained.predictor.predict(inputs[:, rows])
    return rows, np.where(np.isnan(predicted), mean, predicted), np.full(len(rows), mean)
