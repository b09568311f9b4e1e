"""The picture of an explanation: the score at each size, unless a plug-in draws its own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbolic_models.reasoning.explain.explanation import Explanation
from symbolic_models.views.graph_style import FAINT_INK, wrapped
from symbolic_models.views.plots import new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def explanation_figure(found: Explanation) -> Figure:
    with new_figure(6.4, 4.2) as figure:
        figure.suptitle("\n".join(wrapped(found.goal.title, 70)))
        if found.remarks.draw is not None:
            found.remarks.draw(figure)
            return figure
        axes, sizes = figure.subplots(), [step.size for step in found.frontier]
        axes.plot(sizes, [float(step.score) for step in found.frontier], "o-", label="on the elements searched")
        if tested := found.remarks.keys.get("validation"):
            scores, errors = ([each[key] for each in tested] for key in ("held_out", "standard_error"))
            label = "on held-out rows, ± one standard error"
            axes.errorbar([each["size"] for each in tested], scores, errors, fmt="s-", capsize=3, label=label)
        axes.axvline(found.headline.size, color=FAINT_INK, linestyle=":", label="the answer")
        axes.set(xlabel="leaves", ylabel="score")
        axes.locator_params(axis="x", integer=True)
        figure.legend(loc="outside lower center", ncols=2)
    return figure
