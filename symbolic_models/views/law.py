"""The view of `law`."""

from collections.abc import Iterator, Sequence

import numpy as np

from symbolic_models.base.wording import counted
from symbolic_models.formula.printing import to_text
from symbolic_models.numeric.laws.discovery import Finding, HeldOut
from symbolic_models.numeric.laws.equation import Equation
from symbolic_models.numeric.laws.local import Analogs
from symbolic_models.numeric.laws.rounding import significant
from symbolic_models.numeric.laws.sample import Sample
from symbolic_models.numeric.laws.writing import Names, equation_text, number_text
from symbolic_models.views.blocks import Block, Code, Paragraph, Table
from symbolic_models.views.words import left_out_lines

_FAMILIES = {
    "polynomial": "A polynomial",
    "ratio": "A sum of ratios",
    "log-x": "A logarithmic law",
    "log-y": "An exponential law",
    "log-log": "A power law",
}


def shown_names(sample: Sample, equation: Equation) -> Names:
    """The columns as the rule language spells them, and a name for each inner neuron."""
    prefix = "h"
    while any(label.startswith(prefix) and label[len(prefix) :].isdigit() for label in sample.labels):
        prefix += "h"
    return sample.texts | {neuron: f"{prefix}{number}" for number, neuron in enumerate(equation.neurons[:-1], 1)}


def headline(sample: Sample, finding: Finding) -> list[str]:
    """The equation, then its inner neurons; or what a local method does."""
    target, law = to_text(sample.target), finding.predictor
    if isinstance(law, Analogs):
        return [f"{target} ≈ the weighted mean of its {counted(law.count, 'nearest analog')}"]
    if not isinstance(law, Equation):
        return [f"{target} ≈ an equation for each row, from the best cluster around it"]
    names = shown_names(sample, law)
    return [f"{names.get(neuron, target)} = {equation_text(neuron, names)}" for neuron in reversed(law.neurons)]


def error_text(held_out: HeldOut | None) -> str:
    if held_out is None:
        return "The time ran out before its error could be measured."
    if held_out.error <= 1e-12 * abs(held_out.actual).max():
        return f"It predicts {counted(len(held_out.rows), 'held-out row')} with no error beyond rounding."
    facts = [f"{_figure(held_out.error)} (root mean square)"]
    if held_out.r2 is not None:
        facts.append(f"R² {_r2_text(held_out.r2)}")
    if held_out.relative_error is not None:
        facts.append(f"typically {_figure(100 * held_out.relative_error, 2)}% off")
    return f"Error on {counted(len(held_out.rows), 'held-out row')}: {', '.join(facts)}."


def law_blocks(sample: Sample, finding: Finding) -> Iterator[Block]:
    yield Code(*headline(sample, finding))
    yield Paragraph(_kind(sample, finding), error_text(finding.held_out), *_cautions(finding))
    if omissions := list(_omissions(sample)):
        yield Paragraph(*omissions)


def prediction_blocks(sample: Sample, predictions: Sequence[float | None]) -> Iterator[Block]:
    rows = [(row, None if value is None else f"{value:.10g}") for row, value in enumerate(predictions, 1)]
    yield Table(["row", sample.target_label], rows)


def _kind(sample: Sample, finding: Finding) -> str:
    law, rows = finding.predictor, counted(len(sample.wanted), "row")
    if not isinstance(law, Equation):
        return f"From {rows} and {counted(len(sample.inputs), 'column')}. There is no single equation; --rows predicts."
    if np.ptp(sample.wanted) == 0:
        return f"The target is constant: it has this value in all {rows}."
    if not law.terms:
        return f"No law found: in {rows}, no equation tried beats the constant by more than chance would."
    kind = _FAMILIES[finding.form.family] if finding.form else f"A network of {counted(len(law.neurons), 'neuron')}"
    return f"{kind} with {counted(law.size, 'term')}, from {rows}."


def _cautions(finding: Finding) -> Iterator[str]:
    law, held_out = finding.predictor, finding.held_out
    if held_out is not None and not held_out.beats_the_mean and not (isinstance(law, Equation) and not law.terms):
        yield "On held-out rows that is no better than the mean, so do not rely on it."
    if not finding.complete:
        yield "The time limit or Ctrl-C cut the work short; --time-limit allows more."


def _omissions(sample: Sample) -> Iterator[str]:
    if sample.incomplete:
        yield f"Left out: {counted(sample.incomplete, 'row')} with a missing or infinite value."
    text = "text; --use brings in a category"
    yield from left_out_lines({name: text if why == "text" else why for name, why in sample.left_out.items()})


def _figure(value: float, digits: int = 3) -> str:
    return number_text(significant(value, digits))


def _r2_text(r2: float) -> str:
    """With enough nines to differ from 1."""
    texts = (f"{r2:.{places}f}" for places in range(3, 7))
    return next((text for text in texts if float(text) < 1), "above 0.999999")
