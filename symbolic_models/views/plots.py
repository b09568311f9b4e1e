"""What all matplotlib pictures share: the style, a figure without pyplot, and saving it whole or not at all."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symbolic_models.base.errors import InputError
from symbolic_models.base.files import PathLike, replacing, writable
from symbolic_models.base.wording import listed
from symbolic_models.views.graph_style import EDGE, FAINT_INK, INK

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#f0e442", "#000000")

# For each format, the metadata that would make two runs differ.
_UNDATED: dict[str, dict[str, Any]] = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a `$` in a column's name is a dollar sign
    "text.usetex": False,
    "text.color": INK,
    "font.size": 10,
    "axes.edgecolor": EDGE,
    "axes.labelcolor": INK,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.use_mathtext": False,
    "axes.formatter.useoffset": False,
    "xtick.color": FAINT_INK,
    "ytick.color": FAINT_INK,
    "legend.frameon": False,
    "savefig.dpi": 144,
    "svg.fonttype": "none",  # text stays text, so the viewer's fonts supply any script
    "svg.hashsalt": "symbolic-models",
}
_STYLING = threading.RLock()  # matplotlib's settings are shared by all threads


def check_plot_path(path: PathLike) -> None:
    """Refuse a name that `save_figure` would refuse, before the work is done."""
    if Path(path).suffix.lower() not in _UNDATED:
        raise InputError(f"cannot tell a picture format from {path}", hint=f"end it in {listed(list(_UNDATED), 'or')}")
    writable(path)


@contextmanager
def _styled() -> Iterator[None]:
    import matplotlib
    from matplotlib.rcsetup import cycler

    style: dict[Any, Any] = {**_STYLE, "axes.prop_cycle": cycler(color=COLOURS)}
    with _STYLING, matplotlib.rc_context(style):
        yield


@contextmanager
def new_figure(width: float, height: float) -> Iterator[Figure]:
    """A figure of this many inches. Draw within the block, and pass users' text through `graph_style.wrapped`."""
    from matplotlib.figure import Figure

    with _styled():
        yield Figure(figsize=(width, height), layout="constrained")


def use_log_scale(axes: Any, which: str) -> None:
    """Make the "x" or "y" axis logarithmic. matplotlib's own labels for one are mathtext, which is off."""
    from matplotlib.ticker import NullFormatter, StrMethodFormatter

    axes.set(**{f"{which}scale": "log"})
    axis = getattr(axes, f"{which}axis")
    axis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axis.set_minor_formatter(NullFormatter())


def save_figure(figure: Figure, path: PathLike) -> None:
    check_plot_path(path)
    suffix = Path(path).suffix.lower()
    with _styled(), warnings.catch_warnings(), replacing(path) as scratch:
        if suffix == ".svg":
            warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(scratch, format=suffix[1:], metadata=_UNDATED[suffix])
