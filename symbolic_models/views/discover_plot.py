"""The clustered heat map of the rows against their major categories."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from symbolic_models.base.bits import Mask
from symbolic_models.base.wording import counted
from symbolic_models.numeric.categories.discovery import FoundCategories
from symbolic_models.universe.neighbours import Indices, distinct_rows
from symbolic_models.views.blocks import cell_text, shortened
from symbolic_models.views.graph_style import EDGE, visible
from symbolic_models.views.plots import COLOURS, new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NAMED_COLUMNS = 80
_LEGEND_ROWS = 25


def heat_map(found: FoundCategories) -> Figure:
    from matplotlib import colormaps
    from matplotlib.colors import to_rgba_array
    from matplotlib.patches import Patch

    analysis, classes = found.analysis, len(found.classes)
    inside = analysis.memberships
    many = colormaps["tab10"](range(classes)) if classes <= 10 else colormaps["turbo"](np.linspace(0, 1, classes))
    colours = to_rgba_array(COLOURS[:classes]) if classes <= len(COLOURS) else many
    with new_figure(min(14, 5 + 0.12 * inside.shape[1]), 8) as figure:
        layout: list[Any] = [[".", ".", "columns"], ["rows", "labels", "map"]]
        axes = figure.subplot_mosaic(layout, width_ratios=[4, 1, 30], height_ratios=[1, 8])
        rows = _clustered(inside, analysis.labels, axes["rows"], upright=False)
        owners = np.array([each.label for each in analysis.categories], np.intp)
        columns = _clustered(inside.T, owners, axes["columns"], upright=True)

        drawing: dict[str, Any] = {"aspect": "auto", "interpolation": "nearest"}
        axes["labels"].imshow(colours[analysis.labels[rows], None], **drawing)
        axes["labels"].set(xticks=[], yticks=[])
        axes["labels"].set_xticks([0], ["label"], rotation=90, fontsize=8)
        axes["map"].set(yticks=[], xticks=[])
        if len(columns):
            axes["map"].imshow(np.where(inside[rows][:, columns, None], colours[owners[columns]], 1.0), **drawing)
        if len(columns) <= _NAMED_COLUMNS:
            names = [shortened(found.concepts[place].name, 24) for place in columns]
            axes["map"].set_xticks(range(len(names)), names, rotation=90, fontsize=7)
        axes["map"].set_xlabel("a cell has the colour of its category's class where the row is in that category")

        keys = [Patch(color=c, label=_short(v)) for c, v in zip(colours, found.classes, strict=True)]
        figure.legend(
            handles=keys, title=_short(found.label), loc="outside right center", ncols=-(-classes // _LEGEND_ROWS)
        )
        categories = counted(len(columns), "major category", "major categories")
        figure.suptitle(f"{counted(len(rows), found.kb.universe.noun)} against {categories}")
    return figure


def _short(value: object) -> str:
    return shortened(visible(cell_text(value)), 24)


def _clustered(vectors: Mask, classes: Indices, axes: Any, upright: bool) -> Indices:
    """Draw the Ward tree of the distinct vectors, and give the order of all of them along it."""
    from matplotlib.collections import LineCollection
    from scipy.cluster.hierarchy import leaves_list, linkage

    axes.set_axis_off()
    if not vectors.size or (vectors == vectors[0]).all():
        return np.argsort(classes, kind="stable")
    firsts, which = distinct_rows(np.packbits(vectors, axis=1))
    merges = linkage(vectors[firsts].astype(np.float64), "ward")
    ranks = np.argsort(leaves_list(merges))
    widths = np.bincount(ranks[which])
    places, heights = (np.cumsum(widths) - widths / 2)[ranks].tolist(), [0.0] * len(firsts)
    links = []
    for left, right, height in zip(*merges[:, :2].astype(int).T, merges[:, 2], strict=True):
        one, other = places[left], places[right]
        links.append([(one, heights[left]), (one, height), (other, height), (other, heights[right])])
        places.append((one + other) / 2)
        heights.append(height)
    axes.add_collection(LineCollection(list(np.array(links)[:, :, :: 1 if upright else -1]), colors=EDGE, lw=0.6))
    along, across = (0, len(vectors)), (0, 1.02 * heights[-1])
    axes.set(xlim=along if upright else across[::-1], ylim=across if upright else along[::-1])
    return np.lexsort((classes, ranks[which]))
