"""Which rows below the header are data."""

import math
import re

import numpy as np
import polars as pl

from symbolic_models.readers.cells import quoted
from symbolic_models.readers.grid import NOTHING, SAMPLE_ROWS, Grid, Rows, figure_columns, is_figure, is_year

_TOTAL = re.compile(
    r"(grand |overall )?(totals?|sum|summe|gesamt|insgesamt|totale|totaal|合计|合計|итого)\b.{0,12}", re.I
)
_REMARK = re.compile(r"[#*†©]|\(?\d+ rows?\b|(sources?|notes?|quelle|generated|exported|copyright)\b.*[ :]", re.I)


def data_rows(grid: Grid, header: int, body: Rows, counts: Rows, notes: list[str]) -> Rows:
    """Leave out units, repeated headers, comments, footnotes and totals, with a note on each kind."""

    def without(rows: Rows, what: str) -> Rows:
        if not len(rows):
            return body
        more = f" (and {len(rows) - 1:,} more)" if len(rows) > 1 else ""
        notes.append(f"row {rows[0] + 1}{more} was left out as {what}")
        return body[~np.isin(body, rows)]

    inner = np.arange(body[0], body[-1]) if len(body) else body
    # To pandas such a row is one of missing cells, and the later rows would have other numbers.
    body = without(inner[(counts[inner] == 0) & (grid.widths[inner] > 1)], "empty")
    if header >= 0:
        body = without(_repeats(grid, header), "a repeat of the header")
    sample = grid.texts(body[:SAMPLE_ROWS])
    if header >= 0 and len(sample) > 2 and _is_units(sample[0], sample[1:]):
        body = without(body[:1], "the units of the columns")
    lone = body[(counts[body] == 1) & (grid.widths[body] == 1)]
    if len(lone):
        body = without(lone[[row[0].startswith("#") for row in grid.texts(lone)]], "a comment")
    body = without(_footnotes(grid, body, counts, figure_columns(sample[:-1])), "a footnote")
    if len(body) > 2:
        last = grid.texts(body[-1:])[0]
        label = next((cell for cell in last if _TOTAL.fullmatch(cell)), None)
        above = sample[: len(body) - 1]
        # Without a label, the row must be the only one that has no name, and each of its cells must be a sum.
        nameless = len(body) > 3 and not last[0] and all(row[0] for row in above)
        sums = _sums(grid, body) if label or nameless else 0
        if sums and (label or sums == counts[body[-1]]):
            body = without(body[-1:], "the totals of the rows above it")
        elif label and not any(label in row for row in above):
            notes.append(f"row {body[-1] + 1} says {quoted(label)} but is not the sum of the others, so it was kept")
    return body


def _repeats(grid: Grid, header: int) -> Rows:
    names = grid.frame.row(header)
    rows = np.flatnonzero(grid.frame.to_series(0).eq_missing(names[0]).to_numpy())
    rows = rows[rows > header]
    if not len(rows) or any(is_figure(name) and not is_year(name) for name in names if name):
        return rows[:0]
    same = pl.all_horizontal(pl.nth(at).eq_missing(name) for at, name in enumerate(names))
    # Where the first name is a value in other rows too, so may the whole header be.
    return rows if grid.frame[rows].select(same.all()).item() else rows[:0]


def _is_units(row: list[str], below: list[list[str]]) -> bool:
    figures = set(figure_columns(below))
    words = {at: cell for at, cell in enumerate(row) if cell}
    unit = re.compile(r"[^\d]{1,12}[23]?[)\]]?")
    return (
        words.keys() <= figures
        and all(
            unit.fullmatch(cell) and cell.lstrip("+-").lower() not in ("inf", "infinity") for cell in words.values()
        )
        and (set(row) == {"", "-"} or any(cell not in NOTHING for cell in words.values()))
    )


def _footnotes(grid: Grid, body: Rows, counts: Rows, figures: list[int]) -> Rows:
    """The last rows, from the first that has one cell and cannot be a row of the table with the others missing."""
    several = np.flatnonzero(counts[body] > 1)
    if not len(several):
        return body[:0]
    start = several[-1] + 1
    for at, row in enumerate(grid.texts(body[start : start + SAMPLE_ROWS]), start):
        column, cell = next((column, cell) for column, cell in enumerate(row) if cell)
        set_apart = body[at] - body[at - 1] > 1 or grid.widths[body[at]] == 1 or column in figures
        words = len(cell.split())
        if (words > 1 and _REMARK.match(cell)) or (words > 2 and set_apart and not is_figure(cell)):
            return body[at:]
    return body[:0]


def _sums(grid: Grid, body: Rows) -> int:
    """In how many columns the last cell is the sum of several others, with a decimal point or a decimal comma."""
    rows, found = grid.frame[body], set()
    for other_marks in (r"[^0-9.eE-]", r"[^0-9,eE-]"):
        digits = pl.all().str.replace_all(other_marks, "").str.replace(",", ".", literal=True)
        for column in rows.select(digits.cast(pl.Float64, strict=False).fill_null(0)):
            terms = column.head(-1)
            if (terms != 0).sum() > 1 and math.isclose(column[-1], terms.sum(), rel_tol=0.002):
                found.add(column.name)
    return len(found)
