"""Active neurons: layers of small quadratics, each of which chooses its own terms in two inputs."""

import itertools
from dataclasses import replace

import numpy as np

from symbolic_models.base.deadline import current_deadline
from symbolic_models.numeric.laws.combi import Form, combi, fitted
from symbolic_models.numeric.laws.criteria import EXACT, default_price
from symbolic_models.numeric.laws.design import DEPENDENT, ONE, QUICK_ROWS, Design, monomials, scaled
from symbolic_models.numeric.laws.equation import Equation, Factor, Floats, Term
from symbolic_models.numeric.laws.screening import most_related
from symbolic_models.numeric.laws.settings import Settings

_LAYERS = 5
_SURVIVORS = 6
_LEAST_GAIN = 0.01
_INPUTS = 30
_PAIRS = 48  # that get a search of their own in one layer
_PAIR = Form("polynomial", (Factor(0), Factor(1)), 2)


def network(inputs: Floats, target: Floats, settings: Settings) -> Equation:
    """The best neuron of the last layer that gained enough, or that the deadline left time for."""
    inputs, target = inputs[:, :QUICK_ROWS], target[:QUICK_ROWS]
    best, lowest = fitted(inputs, target, _PAIR, ()), float(target.var())
    if not len(inputs) or not lowest:
        return best
    originals = [Factor(column) for column in most_related(inputs, target, _INPUTS)]
    sources = originals
    for _ in range(_LAYERS):
        survivors = _layer(inputs, target, sources, settings)
        if not survivors or survivors[0][0] > lowest * (1 - _LEAST_GAIN):
            break
        lowest, best = survivors[0]
        if lowest <= EXACT * target.var() or current_deadline().expired:
            break
        sources = originals + [Factor(neuron) for _, neuron in survivors]
    return best


def _layer(inputs: Floats, target: Floats, sources: list[Factor], settings: Settings) -> list[tuple[float, Equation]]:
    """The best neurons with distinct outputs, each after its priced leave-one-out error."""
    values = np.array([source.values(inputs) for source in sources])
    choices = []
    for pair in _promising_pairs(values, target):
        form = replace(_PAIR, factors=_PAIR.factors[: len(pair)])
        choice = combi(values[pair], target, form, settings.chooser, settings.max_terms)
        if choice.terms and not _only_rescales_a_neuron(choice.terms, [sources[place] for place in pair]):
            error = float(np.mean((choice.left_out - target) ** 2))
            choices.append((error * default_price(len(choice.terms), len(target), form.pool), pair, choice))
        if choices and current_deadline().expired:
            break
    survivors: list[tuple[float, Equation]] = []
    outputs: list[Floats] = []
    for error, pair, choice in sorted(choices, key=lambda scored: float(f"{scored[0]:.9e}")):
        neuron = fitted(values[pair], target, choice.form, choice.terms)
        output = neuron.predict(values[pair])
        if all(1 - np.corrcoef(output, other)[0, 1] ** 2 > DEPENDENT for other in outputs):
            wiring = dict(zip(_PAIR.factors, (sources[place] for place in pair), strict=False))
            terms = tuple(tuple(wiring[factor] for factor in term) for term in neuron.terms)
            survivors.append((error, replace(neuron, terms=terms)))
            outputs.append(output)
        if len(survivors) == _SURVIVORS:
            break
    return survivors


def _only_rescales_a_neuron(terms: tuple[Term, ...], pair: list[Factor]) -> bool:
    wired = zip(_PAIR.factors, pair, strict=False)
    return any(terms == ((factor,),) and isinstance(source.source, Equation) for factor, source in wired)


def _promising_pairs(values: Floats, target: Floats) -> list[list[int]]:
    """All pairs where they are few, and else those whose full quadratic fits best."""
    pairs = [list(pair) for pair in itertools.combinations(range(len(values)), min(len(values), 2))]
    if len(pairs) <= _PAIRS:
        return pairs
    terms = monomials(list(range(len(values))), 2)
    factors, _ = scaled(list(values - values.mean(axis=1, keepdims=True)), len(target))
    correlations = Design(factors, terms, target, np.ones(len(target)), len(terms)).correlations()
    number = {tuple(term): place for place, term in enumerate(terms.tolist())}
    five = np.array([[number[term] for term in ((u, ONE), (v, ONE), (u, u), (u, v), (v, v))] for u, v in pairs])
    squares = correlations[five[:, :, None], five[:, None, :]] + DEPENDENT * np.eye(5)
    right = correlations[five, -1]
    explained = np.vecdot(right, np.linalg.solve(squares, right[..., None])[..., 0])
    return [pairs[place] for place in np.sort(np.argsort(-explained.round(9), kind="stable")[:_PAIRS])]
