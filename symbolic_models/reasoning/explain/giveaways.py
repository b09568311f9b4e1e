"""Finding the one or two columns from which a mask or listing was probably made."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask
from symbolic_models.base.columns import Column, Kind

_MOST_VALUES = 100  # of a column that is tried
_MOST_PAIRED = 100  # columns
_FIRST_LOOK = 2_000  # rows, which rule out nearly every pair
ROWS_A_CELL = 3  # with fewer, nearly any target is determined by chance


def determining_columns(columns: dict[str, Column], inside: Mask) -> tuple[str, ...]:
    """One column, or else two, such that rows alike in them are alike in the target. Empty where there are none."""
    if inside.all() or not inside.any():
        return ()
    look = np.arange(0, len(inside), max(1, len(inside) // _FIRST_LOOK))
    glimpses = {name: column.take(look).codes() for name, column in columns.items() if column.kind is not Kind.REAL}
    few = [name for name, codes in glimpses.items() if len(np.unique(codes)) <= _MOST_VALUES]
    for names in (*combinations(few, 1), *combinations(few[:_MOST_PAIRED], 2)):
        if not _splits([glimpses[name] for name in names], inside[look]):
            continue
        cells = _splits([columns[name].codes() for name in names], inside)
        if cells and cells * ROWS_A_CELL <= len(inside):
            return names
    return ()


def _splits(codes: list[NDArray[Any]], inside: Mask) -> int:
    """The number of cells into which the codes split the rows, or 0 if some cell has rows of both sides."""
    cells = codes[0] if len(codes) == 1 else codes[0].astype(np.intp) * (int(codes[1].max()) + 1) + codes[1]
    ours, theirs = np.unique(cells[inside]), np.unique(cells[~inside])
    return 0 if np.intersect1d(ours, theirs, assume_unique=True).size else len(ours) + len(theirs)
