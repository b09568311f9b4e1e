"""The choice of a reference function: COMBI in each family of equations, compared in the target's own units."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from symbolic_models.base.deadline import current_deadline
from symbolic_models.base.errors import InputError, Undecided
from symbolic_models.numeric.laws.combi import Choice, Form, combi
from symbolic_models.numeric.laws.criteria import EXACT, TIE, default_price
from symbolic_models.numeric.laws.equation import Factor, Floats
from symbolic_models.numeric.laws.settings import DEFAULT_DEGREE, Settings

_COMPARED_ROWS = 10_000  # the families compete on this many; the winner then searches all rows
_WIDE = 10  # a positive target that spans this ratio may have noise in proportion to its size
_FAR = 10  # a column that lies this many times its range from zero, as years do, also gets an origin of its own
_UNUSUAL = 4.0  # the gain in chi-squared by which any other form must beat a plain polynomial
# On positive columns a product mimics a sum at the price of one term, and a logarithm mimics a line.
# So each such operation must pay for itself too.
_OPERATION = 3.0
_LEAST_OPERATION_GAIN = 0.005  # as a share of the squared error


def plain_form(inputs: Floats, degree: int) -> Form:
    return Form("polynomial", tuple(Factor(column) for column in range(len(inputs))), degree)


def best_reference(inputs: Floats, target: Floats, settings: Settings) -> Choice:
    """At the deadline, the best of the forms tried so far, on the first rows. The method `combi` has one form."""
    if target.max() < 0:  # the families are written for a positive one
        mirrored = best_reference(inputs, -target, settings)
        return replace(mirrored, left_out=-mirrored.left_out)
    sample, wanted = inputs[:, :_COMPARED_ROWS], target[:_COMPARED_ROWS]
    wide = bool(0 < _WIDE * target.min() <= target.max())
    if settings.method == "combi":
        forms = [plain_form(inputs, settings.degree or DEFAULT_DEGREE)]
    else:
        family = settings.family or ("polynomial" if settings.degree else None)
        forms = [form for form in _forms(inputs, target, settings.degree) if family in (None, form.family)]
        forms += [replace(form, reweighted=True) for form in forms if wide]
    if not forms:
        needs = "a column whose values are all above 0"
        if settings.family not in ("ratio", "log-x"):
            needs = "a target whose values are all above 0, or all below"
        raise InputError(f"the {settings.family} family needs {needs}")
    scored: list[tuple[float, Choice]] = []
    max_terms = settings.max_terms
    for form in forms:
        choice = combi(sample, wanted, form, settings.chooser, max_terms)
        error = _error(choice.left_out, wanted, wide)
        if error == 0:  # only a shorter equation can now do better
            scored, max_terms = [(0, choice)], len(choice.terms) - 1
        elif max_terms == settings.max_terms:
            scored.append((error * _price(choice), choice))
        if max_terms < 1 or current_deadline().expired:
            break
    lowest = min(score for score, _ in scored)
    best = next(choice for score, choice in scored if score <= lowest * TIE)
    if len(target) > _COMPARED_ROWS and not current_deadline().expired:
        with suppress(Undecided):
            return combi(inputs, target, best.form, settings.chooser, settings.max_terms)
    return best


def _forms(inputs: Floats, target: Floats, degree: int | None) -> Iterator[Form]:
    """The simplest first, since a tie goes to the earlier."""
    lows, highs = inputs.min(axis=1), inputs.max(axis=1)
    plain = plain_form(inputs, 1).factors
    origins = map(_origin, lows.tolist(), highs.tolist())
    shifted = tuple(Factor(each.source, origin=x) if x else each for each, x in zip(plain, origins, strict=True))
    positive = np.flatnonzero(lows > 0).tolist()
    logs = {column: Factor(column, "log") for column in positive}
    inverses = tuple(Factor(column, "inverse") for column in positive)
    for each in range(1, (degree or DEFAULT_DEGREE + 1) + 1):
        if each > 1 and shifted != plain:
            yield Form("polynomial", shifted, each)
        yield Form("polynomial", plain, each)
    if positive:
        yield Form("ratio", plain + inverses, degree or DEFAULT_DEGREE)
        yield Form("log-x", plain + tuple(logs.values()), 1)
    if target.min() > 0:
        yield Form("log-y", shifted, 1, exponential=True)
        yield Form("log-log", tuple(logs.get(c, factor) for c, factor in enumerate(shifted)), 1, exponential=True)
        if positive:  # as in Arrhenius's law
            yield Form("log-y", shifted + inverses, 1, exponential=True)


def _origin(low: float, high: float) -> float:
    """The roundest number within a column that lies far from zero, and else zero."""
    if low == high or min(abs(low), abs(high)) < _FAR * (high - low):
        return 0.0
    middle = float(low + high) / 2
    options = (round(middle, places) for places in range(-math.ceil(math.log10(abs(middle))), 324))
    return next(option for option in options if low <= option <= high)


def _error(predicted: Floats, target: Floats, wide: bool) -> float:
    """The mean squared error, or 0 for an exact fit; for a wide target, the relative error if that is likelier.

    Log ratios times the geometric mean are in the target's units, and compare with plain errors as the likelihoods
    of the two kinds of noise do (Box and Cox).
    """
    absolute = float(np.nan_to_num(np.mean((predicted - target) ** 2), nan=np.inf, posinf=np.inf))
    if not wide:
        return 0.0 if absolute <= EXACT * target.var() else absolute
    relative = float(np.mean(np.log(predicted / target) ** 2)) if predicted.min() > 0 else math.inf
    return 0.0 if relative <= EXACT else min(absolute, relative * math.exp(2 * np.log(target).mean()))


def _price(choice: Choice) -> float:
    rows, form = len(choice.left_out), choice.form
    usual = not choice.terms or (form.family == "polynomial" and not form.reweighted)
    operations = sum(len(term) - 1 for term in choice.terms)
    free = ("plain", "log") if form.exponential else ("plain",)  # a logarithm in an exponent is written as a power
    operations += sum(factor.shape not in free for term in choice.terms for factor in term)
    intricacy = (0 if usual else _UNUSUAL / rows) + operations * max(_OPERATION / rows, _LEAST_OPERATION_GAIN)
    return default_price(len(choice.terms), rows, form.pool) * math.exp(intricacy)
