"""Where the table lies in a grid of cells: its header, and the rows around and in it that are not data."""

import math
import re
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from symbolic_models.base.errors import InputError
from symbolic_models.base.wording import counted
from symbolic_models.readers.cells import MARKERS, PADDING, WEAK_MARKERS, Cells, distinct_names, quoted
from symbolic_models.readers.options import ReadOptions

Rows = NDArray[np.intp]
_SAMPLE_ROWS = 60
_FIGURE = re.compile(r"[-+−(]?[$€£¥]?\.?\d[\d.,:/' \u00a0\u202f-]*([eE][-+]?\d+)?\s?[%$€£¥)]?")
_TOTAL = re.compile(
    r"(grand |overall )?(totals?|sum|summe|gesamt|insgesamt|totale|totaal|合计|合計|итого)\b.{0,12}", re.I
)
_REMARK = re.compile(r"[#*†©]|\(?\d+ rows?\b|(sources?|notes?|quelle|generated|exported|copyright)\b.*[ :]", re.I)
_NOTHING = frozenset(("", *MARKERS, *WEAK_MARKERS))


@dataclass(frozen=True, eq=False)
class Grid:
    """Every row of a file or a sheet, as text."""

    frame: pl.DataFrame
    name: str
    widths: Rows  # how many cells each row of the file has, with the empty ones
    separator: str | None = None
    point_columns: frozenset[str] = field(default_factory=frozenset)

    def texts(self, rows: Rows) -> list[list[str]]:
        return [[(cell or "").strip(PADDING) for cell in row] for row in self.frame[rows].iter_rows()]


def find_table(grid: Grid, options: ReadOptions) -> Cells:
    filled = grid.frame.select(pl.all().str.strip_chars(PADDING).ne("").fill_null(False)).to_numpy()
    counts = filled.sum(axis=1)
    used = np.flatnonzero(counts)
    if not len(used):
        raise InputError(f"{grid.name} is empty")
    notes: list[str] = []
    header = _header(grid, used, options.header_row, notes)
    body = used[used > header]
    if header < 0:
        names = [""] * grid.frame.width
    else:
        names = [" ".join(name.split()) for name in grid.texts(np.array([header]))[0]]
    if filled[max(header, 0) :].any(axis=0).sum() > 1:
        body = _data_rows(grid, header, body, counts, notes)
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
    names, renamed = distinct_names(names[at] if header >= 0 else f"x{nth}" for nth, at in enumerate(kept))
    whole = len(body) and body[-1] - body[0] == len(body) - 1
    rows = grid.frame.slice(int(body[0]), len(body)) if whole else grid.frame[body]
    series = rows.get_columns()
    frame = pl.DataFrame([series[at].alias(name) for at, name in zip(kept, names, strict=True)])
    points = frozenset(name for at, name in zip(kept, names, strict=True) if series[at].name in grid.point_columns)
    return Cells(frame, grid.name, (*notes, *renamed), True, grid.separator, body + 1, points)


def _header(grid: Grid, used: Rows, given: int | None, notes: list[str]) -> int:
    """The position of the header, or -1 for none."""
    if given is not None:
        if given and given - 1 not in used:
            raise InputError(f"row {given} of {grid.name} is empty, so it cannot be the header")
        return given - 1
    sample = grid.texts(used[:_SAMPLE_ROWS])
    at = _rows_above_header(sample, used, grid.widths)
    if _looks_like_data(sample[at], sample[at + 1 :]):
        row = used[at] + 1
        raise InputError(
            f"{grid.name}, row {row}: this looks like data, where the names of the columns should be",
            hint=f"give --header-row 0 if there is no header, or --header-row {row} if these are the names",
        )
    if at:
        notes.append(f"the header is row {used[at] + 1}, and what is above it was left out; --header-row changes that")
    return int(used[at])


def _rows_above_header(sample: list[list[str]], used: Rows, widths: Rows) -> int:
    """Count the titles and remarks. They are narrower than the table, and something else must give them away too."""
    counts = [sum(map(bool, row)) for row in sample]
    remarks = next((at for at, row in enumerate(sample) if not row[0].startswith("#")), 0)
    if remarks and counts[remarks - 1] == max(counts[remarks:]) > 1 and any(map(_is_figure, sample[remarks])):
        return remarks - 1  # a header that is itself written as a comment
    if remarks and not sample[0][0].strip("#") and counts[0] > 1:
        return 0  # a column called "#"
    widest = max(counts[remarks:])
    for at in range(remarks, len(sample) - 1):
        row = sample[at]
        words = [cell for cell in row if cell and not _is_year(cell)]
        full = counts[at] == widest
        if at > remarks and (full or counts[at] > max(counts[remarks:at])) and not any(map(_is_figure, words)):
            set_apart = used[at] - used[at - 1] > 1 and at > 1 - (counts[0] == 1)
            over_figures = any(row[column] not in _NOTHING for column in _figure_columns(sample[at + 1 :]))
            titles = max(counts[remarks:at]) == 1 and widest > 2 and len(set(widths[used[at : len(sample)]])) == 1
            if counts[at] >= widest - 1 and counts[at] > 1 and (set_apart or over_figures or (full and titles)):
                return at
        if full:
            break
    # "#id,name" over rows of words is a header too.
    return (
        remarks - 1 if remarks and counts[remarks - 1] == widest > 1 and sample[remarks - 1][0][1:2] != " " else remarks
    )


def _is_figure(cell: str) -> bool:
    return _FIGURE.fullmatch(cell) is not None


def _is_year(cell: str) -> bool:
    return re.fullmatch(r"(19|20)\d\d", cell) is not None


def _figure_columns(rows: list[list[str]]) -> list[int]:
    """The columns that hold only numbers or dates."""
    columns = (set(column) - _NOTHING for column in zip(*rows, strict=True))
    return [at for at, cells in enumerate(columns) if cells and all(map(_is_figure, cells))]


def _looks_like_data(first: list[str], below: list[list[str]]) -> bool:
    below = [row for row in below if row != first]
    figures = [first[at] for at in _figure_columns(below) if first[at] not in _NOTHING]
    if not figures:
        return len(first) > 1 and all(any(row[at] == cell for row in below) for at, cell in enumerate(first))
    if not all(map(_is_figure, figures)):
        return False
    # Columns may be called by years, by their positions, or by dates or wavelengths in order.
    keys = [(len(cell.partition(".")[0]), cell) for cell in figures]
    ascending = len(keys) > 1 and keys == sorted(set(keys))
    positions = figures in ([str(n + start) for n in range(len(figures))] for start in (0, 1))
    return not (ascending and (len(keys) > 5 or all(map(_is_year, figures)) or (positions and len(keys) > 2)))


def _data_rows(grid: Grid, header: int, body: Rows, counts: Rows, notes: list[str]) -> Rows:
    """Leave out units, repeated headers, comments, footnotes and totals, with a note on each kind."""

    def without(rows: Rows, what: str) -> Rows:
        if not len(rows):
            return body
        more = f" (and {len(rows) - 1:,} more)" if len(rows) > 1 else ""
        notes.append(f"row {rows[0] + 1}{more} was left out as {what}")
        return body[~np.isin(body, rows)]

    if header >= 0:
        body = without(_repeats(grid, header), "a repeat of the header")
    sample = grid.texts(body[:_SAMPLE_ROWS])
    if header >= 0 and len(sample) > 2 and _is_units(sample[0], sample[1:]):
        body = without(body[:1], "the units of the columns")
    lone = body[(counts[body] == 1) & (grid.widths[body] == 1)]
    if len(lone):
        body = without(lone[[row[0].startswith("#") for row in grid.texts(lone)]], "a comment")
    body = without(_footnotes(grid, body, counts, _figure_columns(sample[:-1])), "a footnote")
    if len(body) > 2:
        last = grid.texts(body[-1:])[0]
        label = next((cell for cell in last if _TOTAL.fullmatch(cell)), None)
        if label and _adds_up(grid, body):
            body = without(body[-1:], "the totals of the rows above it")
        elif label and not any(label in row for row in sample[: len(body) - 1]):
            notes.append(f"row {body[-1] + 1} says {quoted(label)} but is not the sum of the others, so it was kept")
    return body


def _repeats(grid: Grid, header: int) -> Rows:
    names = grid.frame.row(header)
    rows = np.flatnonzero(grid.frame.to_series(0).eq_missing(names[0]).to_numpy())
    rows = rows[rows > header]
    if not len(rows) or any(_is_figure(name) and not _is_year(name) for name in names if name):
        return rows[:0]
    same = pl.all_horizontal(pl.nth(at).eq_missing(name) for at, name in enumerate(names))
    return rows[grid.frame[rows].select(same).to_series().to_numpy()]


def _is_units(row: list[str], below: list[list[str]]) -> bool:
    figures = set(_figure_columns(below))
    words = {at: cell for at, cell in enumerate(row) if cell}
    unit = re.compile(r"[^\d]{1,12}[23]?[)\]]?")
    return (
        words.keys() <= figures
        and all(
            unit.fullmatch(cell) and cell.lstrip("+-").lower() not in ("inf", "infinity") for cell in words.values()
        )
        and any(cell not in _NOTHING for cell in words.values())
    )


def _footnotes(grid: Grid, body: Rows, counts: Rows, figure_columns: list[int]) -> Rows:
    """The last rows, from the first that has one cell and cannot be a row of the table with the others missing."""
    several = np.flatnonzero(counts[body] > 1)
    if not len(several):
        return body[:0]
    start = several[-1] + 1
    for at, row in enumerate(grid.texts(body[start : start + _SAMPLE_ROWS]), start):
        column, cell = next((column, cell) for column, cell in enumerate(row) if cell)
        set_apart = body[at] - body[at - 1] > 1 or grid.widths[body[at]] == 1 or column in figure_columns
        words = len(cell.split())
        if (words > 1 and _REMARK.match(cell)) or (words > 2 and set_apart and not _is_figure(cell)):
            return body[at:]
    return body[:0]


def _adds_up(grid: Grid, body: Rows) -> bool:
    """Whether the last cell of some column is the sum of the others, with a decimal point or a decimal comma."""
    rows = grid.frame[body]
    for other_marks in (r"[^0-9.eE-]", r"[^0-9,eE-]"):
        digits = pl.all().str.replace_all(other_marks, "").str.replace(",", ".", literal=True)
        numbers = rows.select(digits.cast(pl.Float64, strict=False))
        for total, added in zip(numbers.row(-1), numbers.head(-1).sum().row(0), strict=True):
            if total and math.isclose(total, added, rel_tol=0.005):
                return True
    return False


def _fitted(
    grid: Grid, header: int, names: list[str], body: Rows, filled: NDArray[np.bool_], notes: list[str]
) -> list[str]:
    """The names, once it is sure that each cell of each row stands under the right one."""
    width = int(grid.widths[header])
    long = body[filled[body, width:].any(axis=1)]
    if len(long):
        labels_rows = grid.separator in ("\t", " ") and (grid.widths[body] == width + 1).all()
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
