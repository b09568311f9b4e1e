"""The picture of a law: the data beside it, and its errors on held-out rows."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from symbolic_models.numeric.laws.discovery import Finding, HeldOut
from symbolic_models.numeric.laws.equation import Equation, Floats
from symbolic_models.numeric.laws.sample import Sample
from symbolic_models.views.graph_style import EDGE, wrapped
from symbolic_models.views.law import error_text, headline
from symbolic_models.views.plots import COLOURS, new_figure, use_log_scale

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_POINTS = 3_000
_MOST_TICKS = 6
_LOG_SPAN = 100  # positive values that span this ratio get a logarithmic axis


def law_figure(sample: Sample, finding: Finding) -> Figure:
    law, held_out, target = finding.predictor, finding.held_out, _label(sample.target_label)
    relative = _spans_orders(sample.wanted) and finding.form is not None and finding.form.relative
    with new_figure(10, 4.6) as figure:
        title = [line for text in headline(sample, finding)[:6] for line in wrapped(text, 100)]
        figure.suptitle("\n".join(title), fontweight="bold", fontsize=11)
        figure.supxlabel(error_text(held_out), fontsize=10)
        fit, errors = figure.subplots(1, 2)
        if isinstance(law, Equation) and len(law.columns) == 1:
            _curve(fit, sample, law, relative)
        elif isinstance(law, Equation):
            _against_prediction(fit, law.predict(sample.values), sample.wanted, relative)
        elif held_out is not None:
            _against_prediction(fit, held_out.predicted, held_out.actual, relative)
        fit.set_ylabel(target)
        if held_out is not None:
            _errors(errors, held_out, relative)
    return figure


def _curve(axes: Axes, sample: Sample, law: Equation, relative: bool) -> None:
    (column,) = law.columns
    x = sample.values[column]
    logarithmic = _spans_orders(x) and law.factors[0].shape == "log"
    grid = np.zeros((column + 1, 300))
    grid[column] = (np.geomspace if logarithmic else np.linspace)(x.min(), x.max(), 300)
    _points(axes, x, sample.wanted)
    axes.plot(grid[column], law.predict(grid), color=COLOURS[1], linewidth=1.5)
    axes.set(title="The rows and the law", xlabel=_label(sample.labels[column]))
    for which in "x" * logarithmic + "y" * relative:
        _logarithmic(axes, which)


def _against_prediction(axes: Axes, predicted: Floats, actual: Floats, relative: bool) -> None:
    _points(axes, predicted, actual)
    ends = [actual.min(), actual.max()]
    axes.plot(ends, ends, color=COLOURS[1], linewidth=1.5)
    axes.set(title="The rows and their predictions", xlabel="predicted")
    for which in "xy" * relative:
        _logarithmic(axes, which)


def _errors(axes: Axes, held_out: HeldOut, relative: bool) -> None:
    errors = held_out.actual - held_out.predicted
    axes.axhline(0, color=EDGE, linewidth=1)
    _points(axes, held_out.predicted, 100 * errors / held_out.actual if relative else errors)
    axes.set(title="Errors on held-out rows", xlabel="predicted", ylabel="actual − predicted" + " (%)" * relative)
    if relative:
        _logarithmic(axes, "x")


def _logarithmic(axes: Axes, which: str) -> None:
    use_log_scale(axes, which)
    if which == "x" and np.ptp(np.log10(axes.get_xlim())) > _MOST_TICKS:  # more labels would run together
        axes.locator_params("x", numticks=_MOST_TICKS)


def _points(axes: Axes, x: Floats, y: Floats) -> None:
    shown = np.random.default_rng(0).choice(len(x), min(len(x), _MOST_POINTS), replace=False)
    few = len(shown) <= 100
    axes.scatter(x[shown], y[shown], s=28 if few else 10, alpha=0.9 if few else 0.5, linewidths=0, zorder=2)
    if len(shown) < len(x):
        axes.text(0.02, 0.97, f"{len(shown):,} of {len(x):,} rows", transform=axes.transAxes, va="top", fontsize=8)


def _spans_orders(values: Floats) -> bool:
    return bool(0 < _LOG_SPAN * values.min() <= values.max())


def _label(text: str) -> str:
    return "\n".join(wrapped(text, 45))
