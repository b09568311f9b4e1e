"""COMBI: the best short sum of products of some factors, by an external criterion."""

from dataclasses import dataclass

import numpy as np

from symbolic_models.numeric.laws.criteria import Criterion
from symbolic_models.numeric.laws.design import ONE, Design, monomial_count, scaled
from symbolic_models.numeric.laws.equation import Equation, Factor, Floats, Term
from symbolic_models.numeric.laws.rounding import rounded_fit
from symbolic_models.numeric.laws.screening import listed_terms, shortlisted
from symbolic_models.numeric.laws.subsets import candidates

_FLOAT_POWERS = 290  # of ten; past it, a term or its coefficient is no float


@dataclass(frozen=True)
class Form:
    """A reference function: the equations that one search chooses among, and how they are fitted."""

    family: str
    factors: tuple[Factor, ...]
    degree: int
    exponential: bool = False  # the terms add up to the target's logarithm
    reweighted: bool = False  # a sum is fitted to relative errors, or a logarithm to absolute ones

    @property
    def pool(self) -> int:
        return monomial_count(len(self.factors), self.degree)

    @property
    def relative(self) -> bool:
        """Whether the fit is to relative errors."""
        return self.exponential != self.reweighted

    def response(self, target: Floats) -> Floats:
        return np.log(target) if self.exponential else target

    def weights(self, target: Floats) -> Floats:
        if not self.reweighted:
            return np.ones(len(target))
        return target / target.max() if self.exponential else target.min() / target


@dataclass(frozen=True, eq=False)
class Choice:
    form: Form
    terms: tuple[Term, ...]
    left_out: Floats  # each row's prediction by the fit to all other rows


@np.errstate(all="ignore")  # a degenerate candidate scores infinity or NaN, and loses
def combi(inputs: Floats, target: Floats, form: Form, criterion: Criterion, max_terms: int) -> Choice:
    """The rows must come in random order."""
    response, weights = form.response(target), form.weights(target)
    if np.ptp(response) == 0:
        return Choice(form, (), target)
    factors, peaks = scaled([factor.values(inputs) for factor in form.factors], len(target))
    listed = listed_terms(factors, response, form.degree)
    powers = np.log10(peaks)[listed].sum(axis=1)
    writable = np.maximum(abs(powers), abs(powers - np.log10(abs(response).max()))) < _FLOAT_POWERS
    max_terms = min(max_terms, len(target) - 3)
    design = shortlisted(Design(factors, listed[writable], response, weights, form.pool), max_terms)
    subset = criterion(design, candidates(design.correlations(), max_terms))
    left_out = response - design.leave_one_out(subset[None])[0] / weights
    terms = tuple(tuple(form.factors[factor] for factor in term if factor != ONE) for term in design.terms[subset])
    return Choice(form, terms, np.exp(left_out) if form.exponential else left_out)


def fitted(inputs: Floats, target: Floats, form: Form, terms: tuple[Term, ...]) -> Equation:
    """The equation with these terms. Without any it is the mean, whatever the form."""
    if np.ptp(target) == 0:
        return Equation(float(target[0]))
    if not terms:
        return Equation(rounded_fit([], target, np.ones(len(target)), logarithmic=False)[0])
    sign = -1 if target.max() < 0 else 1
    columns = [np.prod([factor.values(inputs) for factor in term], axis=0) for term in terms]
    constant, *slopes = rounded_fit(
        columns, form.response(sign * target), form.weights(sign * target), form.exponential
    )
    coefficients = tuple(slope if form.exponential else sign * slope for slope in slopes)
    return Equation(sign * constant, coefficients, terms, form.exponential)
