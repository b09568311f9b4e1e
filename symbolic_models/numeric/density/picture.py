"""The regions as a picture. Beyond two features it shows the points alone, since a region's shadow would mislead."""

import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from symbolic_models.numeric.density.findings import Overlap
from symbolic_models.numeric.density.kernel import Region, log_density
from symbolic_models.numeric.density.space import Space
from symbolic_models.universe.neighbours import Floats

_DATASETS = 6  # that are drawn: those that the target overlaps most
_POINTS = 600  # of each
_GRID = 160
_MARGIN = 4  # bandwidths


class _Layer(NamedTuple):
    name: str
    points: Floats
    region: Region
    colour: str
    is_target: bool


def draw(space: Space, regions: Sequence[Region], overlaps: Sequence[Overlap], figure: Any) -> None:
    shown = sorted(sorted(range(len(overlaps)), key=lambda place: -overlaps[place].score)[:_DATASETS])
    layers = [
        _Layer(space.names[place], space.points[space.known[place]], regions[place], f"C{order}", False)
        for order, place in enumerate(shown)
    ]
    layers.append(_Layer("the target", space.points[space.target], regions[-1], "black", True))
    figure.set_size_inches(10, 5.2)
    left, right = figure.subplots(1, 2, width_ratios=(5, 2))
    {1: _curves, 2: _contours}.get(len(space.features), _projection)(left, space, layers)
    figure.legend(loc="outside lower center", ncols=min(4, len(layers)))

    bars = right.barh(
        range(len(shown)),
        [100 * overlaps[place].mass for place in shown],
        0.5,
        color=[each.colour for each in layers[:-1]],
    )
    right.bar_label(bars, fmt="%.0f%%", padding=3)
    right.set_yticks(range(len(shown)), [_label(each.name, 16) for each in layers[:-1]])
    some = f"\n(the top {len(shown)} of {len(overlaps)} datasets)" if len(shown) < len(overlaps) else ""
    right.set(xlim=(0, 115), xticks=(0, 50, 100), xlabel="% of the dataset's mass")
    right.set_title(
        f"Overlap with the target,\nin all {len(space.features)} features{some}"
        if len(space.features) > 2
        else f"Overlap with the target{some}"
    )
    right.invert_yaxis()


def _curves(axes: Any, space: Space, layers: list[_Layer]) -> None:
    (steps,) = _steps(space, 8 * _GRID)
    values = space.middle[0] + space.unit[0] * steps
    for layer in layers:
        logs = log_density(steps[:, None], layer.region.centres)
        heights = np.exp(logs) / (np.sqrt(2 * np.pi) * space.unit[0])
        axes.plot(values, heights, "--" if layer.is_target else "-", color=layer.colour, label=_label(layer.name))
        axes.fill_between(values, heights, where=logs >= layer.region.level, color=layer.colour, alpha=0.15, lw=0)
    axes.set(xlabel=_label(space.features[0]), ylabel="density", title="Densities, shaded over their regions")


def _contours(axes: Any, space: Space, layers: list[_Layer]) -> None:
    grid = np.stack(np.meshgrid(*_steps(space, _GRID)), axis=-1)
    x, y = np.moveaxis(space.middle + space.unit * grid, -1, 0)
    for layer in layers:
        above = log_density(grid.reshape(-1, 2), layer.region.centres).reshape(x.shape) - layer.region.level
        if above.max() > 0:  # a very narrow kernel may fall between the grid's lines
            axes.contour(x, y, above, [0], colors=layer.colour, linestyles="--" if layer.is_target else "-")
            if not layer.is_target:
                axes.contourf(x, y, above, [0, above.max()], colors=layer.colour, alpha=0.12)
        _scatter(axes, space.middle + space.unit * layer.points, layer)
    axes.set(xlabel=_label(space.features[0]), ylabel=_label(space.features[1]), title="Density regions")


def _projection(axes: Any, space: Space, layers: list[_Layer]) -> None:
    variances, directions = np.linalg.eigh(np.cov(space.points.T))
    shares, plane = variances[:-3:-1] / variances.sum(), directions[:, :-3:-1]
    for layer in layers:
        _scatter(axes, layer.points @ plane, layer)
    axes.set(
        xlabel=f"first principal component ({shares[0]:.0%})",
        ylabel=f"second ({shares[1]:.0%})",
        xticks=(),
        yticks=(),
        title=f"A projection of {len(space.features)} features that keeps {shares.sum():.0%} of their variance.\n"
        "Points that meet here may be far apart, so no regions are drawn.",
    )


def _steps(space: Space, count: int) -> list[Floats]:
    return [np.linspace(column.min() - _MARGIN, column.max() + _MARGIN, count) for column in space.points.T]


def _scatter(axes: Any, points: Floats, layer: _Layer) -> None:
    points = points[np.random.default_rng(0).permutation(len(points))[:_POINTS]]
    style = {"marker": "x", "s": 20, "linewidths": 0.8} if layer.is_target else {"s": 16, "alpha": 0.7, "linewidths": 0}
    axes.scatter(*points.T, color=layer.colour, label=_label(layer.name), **style)


def _label(name: str, width: int = 36) -> str:
    # matplotlib hides a label that starts with an underscore.
    return textwrap.fill(name, width, max_lines=3, placeholder="…").replace("_", "\u200b_", name.startswith("_"))
