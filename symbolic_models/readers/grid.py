"""Every row of a file or a sheet as text, and a first look at what its cells hold."""

import re
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from symbolic_models.readers.cells import MARKERS, PADDING, WEAK_MARKERS

Rows = NDArray[np.intp]
SAMPLE_ROWS, _FEWEST_ROWS, _SAMPLE_CELLS = 60, 8, 20_000
NOTHING = frozenset(("", *MARKERS, *WEAK_MARKERS))
_RULED = re.compile(r":?-{2,}:?|:-:?|-:|[-+=]{3,}")
_FIGURE = re.compile(r"[-+−(]?[$€£¥]?\.?\d[\d.,:/' \u00a0\u202f-]*([eE][-+]?\d+)?\s?[%$€£¥)]?")


@dataclass(frozen=True, eq=False)
class Grid:
    """Every row of a file or a sheet, as text."""

    frame: pl.DataFrame
    name: str
    widths: Rows  # how many cells each row of the file has, with the empty ones
    separator: str | None = None
    point_columns: frozenset[str] = field(default_factory=frozenset)
    may_label_rows: bool = False  # as R does, with no cell in the header for the labels

    @property
    def sample(self) -> int:
        """How many rows are looked at to tell a header, units or footnotes from data."""
        return min(SAMPLE_ROWS, max(_FEWEST_ROWS, _SAMPLE_CELLS // self.frame.width))

    def texts(self, rows: Rows) -> list[list[str]]:
        return [[(cell or "").strip(PADDING) for cell in row] for row in self.frame[rows].iter_rows()]


def is_figure(cell: str) -> bool:
    return _FIGURE.fullmatch(cell) is not None


def is_ruled(row: list[str]) -> bool:
    return all(_RULED.fullmatch(cell) for cell in row if cell)


def is_year(cell: str) -> bool:
    return re.fullmatch(r"(19|20)\d\d", cell) is not None


def figure_columns(rows: list[list[str]]) -> list[int]:
    """The columns that hold only numbers or dates."""
    columns = (set(column) - NOTHING for column in zip(*rows, strict=True))
    return [at for at, cells in enumerate(columns) if cells and all(map(is_figure, cells))]
