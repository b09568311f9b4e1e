"""Which rows below the header are data."""

import re

import numpy as np
import polars as pl

from symbolic_models.base.errors import InputError
from symbolic_models.readers.cells import UNKNOWN_WORDS
from symbolic_models.readers.grid import NOTHING, Grid, Rows, figure_columns, is_figure, is_ruled, is_year
from symbolic_models.readers.summaries import closing_summaries, subtotals

_REMARK = re.compile(r"[#*†©]|\(?\d+ rows?\b|(sources?|notes?|quelle|generated|exported|copyright)\b.*[ :]", re.I)


def data_rows(grid: Grid, header: int, body: Rows, counts: Rows, notes: list[str]) -> Rows:
    """Leave out ruled lines, units, repeated headers, comments, footnotes and totals, with a note on each kind."""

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
        body = without(_ruled_lines(grid, body), "a ruled line")
        if len(body) > 1 and grid.texts(body[1:2])[0][0].startswith('{"ImportId"'):
            body = without(body[:2], "Qualtrics' description of the columns")
    sample = grid.texts(body[: grid.sample])
    if header >= 0 and len(sample) > 2 and _is_units(sample[0], sample[1:]):
        body = without(body[:1], "the units of the columns")
    lone = body[(counts[body] == 1) & (grid.widths[body] == 1)]
    if len(lone):
        body = without(lone[[row[0].startswith("#") for row in grid.texts(lone)]], "a comment")
    body = without(_footnotes(grid, body, counts, figure_columns(sample[:-1])), "a footnote")
    _refuse_second_table(grid, body)
    body = without(subtotals(grid, body), "a subtotal")
    return without(closing_summaries(grid, body, counts, notes), "a summary of the rows above it")


def _refuse_second_table(grid: Grid, body: Rows) -> None:
    """After a blank row, a row of names over the numbers, and then more rows."""
    for at in (np.flatnonzero(np.diff(body[:-1]) > 1) + 1)[:3]:
        row, above = grid.texts(body[at : at + 1])[0], grid.texts(body[:at][-grid.sample :])
        figures = figure_columns(above) if len(above) > 1 else []
        named = all(row[column] not in NOTHING and row[column].lower() not in UNKNOWN_WORDS for column in figures)
        if figures and named and not any(letter.isdigit() for column in figures for letter in row[column][:2]):
            raise InputError(
                f"{grid.name}, row {body[at] + 1}: another table seems to start here",
                hint=f"give --header-row {body[at] + 1} to read that one, or keep each table in a file of its own",
            )


def _ruled_lines(grid: Grid, body: Rows) -> Rows:
    """The line that Markdown and database shells draw under the header, and the one that closes their box."""
    ends = body[[0, -1]] if len(body) > 1 else body[:0]
    ruled = [is_ruled(row) for row in grid.texts(ends)]
    return ends[ruled] if ruled and ruled[0] else body[:0]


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
    for at, row in enumerate(grid.texts(body[start : start + grid.sample]), start):
        column, cell = next((column, cell) for column, cell in enumerate(row) if cell)
        set_apart = body[at] - body[at - 1] > 1 or grid.widths[body[at]] == 1 or column in figures
        words = len(cell.split())
        if (words > 1 and _REMARK.match(cell)) or (words > 2 and set_apart and not is_figure(cell)):
            return body[at:]
    return body[:0]
