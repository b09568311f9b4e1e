"""The table that lies in a grid: its rows, its columns and their names."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from symbolic_models.base.errors import InputError
from symbolic_models.base.wording import counted
from symbolic_models.readers.cells import PADDING, Cells, cell_by_cell, distinct_names
from symbolic_models.readers.data_rows import data_rows
from symbolic_models.readers.grid import Grid, Rows
from symbolic_models.readers.header import find_header
from symbolic_models.readers.options import ReadOptions


def find_table(grid: Grid, options: ReadOptions) -> Cells:
    series = grid.frame.get_columns()
    filled = np.array(list(cell_by_cell(series, pl.first().str.strip_chars(PADDING).ne("").fill_null(False)))).T
    counts = filled.sum(axis=1)
    used = np.flatnonzero(counts)
    if not len(used):
        raise InputError(f"{grid.name} is empty")
    notes: list[str] = []
    header, names = find_header(grid, used, options.header_row, notes)
    names = [" ".join(name.split()) for name in names]
    body = used[used > header]
    if filled[max(header, 0) :].any(axis=0).sum() > 1:
        body = data_rows(grid, header, body, counts, notes)
        if header >= 0 and len(body):
            names = _fitted(grid, header, names, body, filled, notes)
    else:
        # With one column, an empty line and an empty cell look the same. The last may be written as "".
        last = np.flatnonzero(grid.frame.to_series(int(filled[used[-1]].argmax())).eq("").fill_null(False).to_numpy())
        every = np.arange(header + 1 if header >= 0 else used[0], max(used[-1], *last[-1:], 0) + 1)
        if len(every) > len(body):
            notes.append(f"the table has one column, so {counted(len(every) - len(body), 'empty row')} read as missing")
        body = every
    kept = np.flatnonzero(filled[body].any(axis=0) | np.array([bool(name) for name in names]))
    if header >= 0 and len(kept) > 1 and _numbers_rows(names[kept[0]], grid.frame.to_series(int(kept[0])), body):
        notes.append("the first column was left out as the numbers that R or pandas gave the rows; name it to keep it")
        kept = kept[1:]
    names, renamed = distinct_names(names[at] if header >= 0 else f"x{nth}" for nth, at in enumerate(kept))
    whole = len(body) and body[-1] - body[0] == len(body) - 1
    rows = grid.frame.slice(int(body[0]), len(body)) if whole else grid.frame[body]
    frame = rows if len(kept) == rows.width else rows[:, kept.tolist()]
    points = frozenset(name for at, name in zip(kept, names, strict=True) if series[at].name in grid.point_columns)
    return Cells(frame, tuple(names), grid.name, (*notes, *renamed), True, grid.separator, body + 1, points)


def _numbers_rows(name: str, column: pl.Series, body: Rows) -> bool:
    """Different whole numbers under no name, which start as low as a count does, even if some rows were dropped."""
    if name not in ("", "Unnamed: 0") or not len(body):
        return False
    numbers = column.gather(body).str.strip_chars(PADDING).cast(pl.UInt32, strict=False)
    return not numbers.has_nulls() and numbers.is_unique().all() and bool((numbers <= len(body)).any())


def _fitted(
    grid: Grid, header: int, names: list[str], body: Rows, filled: NDArray[np.bool_], notes: list[str]
) -> list[str]:
    """The names, once it is sure that each cell of each row stands under the right one."""
    width = int(grid.widths[header])
    long = body[filled[body, width:].any(axis=1)]
    if len(long):
        labels_rows = grid.may_label_rows and (grid.widths[body] == width + 1).all()
        if labels_rows and grid.frame.to_series(0).gather(body).is_unique().all():
            return ["", *names[:-1]]  # R writes no name over the names of the rows
        other = ";" if grid.separator == "," else "tab"
        raise InputError(
            f"{grid.name}, row {long[0] + 1}: it has {grid.widths[long[0]]} cells, and the header has {width}",
            hint=f"if this is one column, give --separator '{other}'; if the header is lower down, give --header-row"
            if width == 1
            else "put quotes around a cell that holds the separator, or give --separator or --header-row",
        )
    named = max(at for at, name in enumerate(names) if name) + 1
    short = body[grid.widths[body] < named]
    if len(short):
        more = f" (and {len(short) - 1:,} more)" if len(short) > 1 else ""
        notes.append(f"row {short[0] + 1}{more} has fewer cells than the header; its last columns were read as missing")
    return names
