"""Which rows of a grid hold the names of the columns."""

import itertools
from collections import Counter
from collections.abc import Iterator

from symbolic_models.base.errors import InputError
from symbolic_models.readers.grid import NOTHING, SAMPLE_ROWS, Grid, Rows, figure_columns, is_figure, is_ruled, is_year


def find_header(grid: Grid, used: Rows, given: int | None, notes: list[str]) -> tuple[int, list[str]]:
    """The position of the header's last row, or -1 for none, and the names."""
    if given == 0:
        return -1, [""] * grid.frame.width
    if given is not None:
        if given - 1 not in used:
            raise InputError(f"row {given} of {grid.name} is empty, so it cannot be the header")
        return given - 1, grid.texts(used[used == given - 1])[0]
    has_title = 2 * sum(map(bool, grid.texts(used[:1])[0])) < grid.frame.width
    sample = grid.texts(used[: SAMPLE_ROWS if has_title else grid.sample])
    at = _rows_above_header(sample, used, grid.widths)
    if _looks_like_data(sample[at], sample[at + 1 :]):
        row = used[at] + 1
        raise InputError(
            f"{grid.name}, row {row}: this looks like data, where the names of the columns should be",
            hint=f"give --header-row 0 if there is no header, or --header-row {row} if these are the names",
        )
    for top in (at - 1, at):
        if 0 <= top < len(sample) - 2 and used[top + 1] == used[top] + 1 and (found := _stacked(sample[top:])):
            height, names = found
            first, last = used[top] + 1, used[top + height - 1] + 1
            notes.append(f"the header is rows {first} to {last}, whose names were joined; --header-row changes that")
            return int(last - 1), names
    if at:
        notes.append(f"the header is row {used[at] + 1}, and what is above it was left out; --header-row changes that")
    return int(used[at]), sample[at]


def _stacked(rows: list[list[str]]) -> tuple[int, list[str]] | None:
    """The height and the names of a header with groups over its names, where neither row names the columns alone."""
    upper, lower, third = rows[:3]
    # pandas fills the upper row, and gives the name of its index a third one.
    indexed = len(rows) > 3 and all(upper[1:]) and all(lower[1:]) and not any(third[1:])
    if upper[0].startswith("#") or is_ruled(lower) or _has_number(upper):
        return None
    if indexed and len(set(upper[1:])) < len(upper) - 1 and not (upper[0] and any(map(is_figure, lower))):
        return 3, [third[0], *map("_".join, zip(upper[1:], lower[1:], strict=True))]
    if not any(upper[1:]) or _has_number(lower) or _over_figures(lower, rows[2:]) < 2:
        return None
    named = [pair for pair in zip(upper, lower, strict=True) if any(pair)]
    if any(all(row) and len(set(row)) == len(row) for row in zip(*named, strict=True)):
        return None
    # A merged cell has its text in its first column.
    groups: Iterator[str] = itertools.accumulate(upper, lambda before, cell: cell or before)
    copies = Counter(lower)
    return 2, [
        f"{group}_{name}" if name and group and (copies[name] > 1 or not lower[0]) else name or above
        for group, above, name in zip(groups, upper, lower, strict=True)
    ]


def _over_figures(row: list[str], below: list[list[str]]) -> int:
    """How many of its cells stand over numbers or dates, and are neither missing nor a year above years."""
    columns = (at for at in figure_columns(below) if row[at] not in NOTHING)
    return sum(not (is_year(row[at]) and all(is_year(other[at]) for other in below if other[at])) for at in columns)


def _has_number(cells: list[str]) -> bool:
    """A year may well be a name."""
    return any(is_figure(cell) and not is_year(cell) for cell in cells)


def _rows_above_header(sample: list[list[str]], used: Rows, widths: Rows) -> int:
    """Count the titles and remarks. They are narrower than the table, and something else must give them away too."""
    counts = [sum(map(bool, row)) for row in sample]
    remarks = next((at for at, row in enumerate(sample) if not row[0].startswith("#")), 0)
    if remarks and counts[remarks - 1] == max(counts[remarks:]) > 1 and any(map(is_figure, sample[remarks])):
        return remarks - 1  # a header that is itself written as a comment
    if remarks and not sample[0][0].strip("#") and 1 < counts[0] <= widths[used[remarks]]:
        return 0  # a column called "#"
    widest = max(counts[remarks:])
    if widest == 1 and len(sample) > remarks + 2 and used[remarks + 1] - used[remarks] > 1:
        word = max(sample[remarks + 1])
        return remarks + (word not in NOTHING and not is_figure(word) and bool(figure_columns(sample[remarks + 2 :])))
    for at in range(remarks, len(sample) - 1):
        row = sample[at]
        full = counts[at] == widest
        if is_ruled(row) and at > remarks:
            break
        if at > remarks and (full or counts[at] > max(counts[remarks:at])) and not _has_number(row):
            set_apart = used[at] - used[at - 1] > 1 and at > 1 - (counts[0] == 1)
            over_figures = bool(_over_figures(row, sample[at + 1 :]))
            titles = max(counts[remarks:at]) == 1 and widest > 2 and len(set(widths[used[at : len(sample)]])) == 1
            if counts[at] >= widest - 1 and counts[at] > 1 and (set_apart or over_figures or (full and titles)):
                return at
        if full:
            break
    # "#id,name" over rows of words is a header too.
    return (
        remarks - 1 if remarks and counts[remarks - 1] == widest > 1 and sample[remarks - 1][0][1:2] != " " else remarks
    )


def _looks_like_data(first: list[str], below: list[list[str]]) -> bool:
    below = [row for row in below if row != first]
    figures = [first[at] for at in figure_columns(below) if first[at] not in NOTHING]
    if not figures:
        # A name is seldom one of the values under it.
        again = [any(row[at] == cell for row in below) for at, cell in enumerate(first) if cell]
        return len(again) > 1 and 2 * sum(again) > len(again)
    if not all(map(is_figure, figures)):
        return False
    named = set(figures)
    years_below = any(is_year(cell) for row in below for cell, name in zip(row, first, strict=True) if name in named)
    if all(map(is_year, figures)) and not years_below:
        return False
    # Columns may also be called by their positions, or by dates or wavelengths in order.
    keys = [(len(cell.partition(".")[0]), cell) for cell in figures]
    ascending = len(keys) > 1 and keys == sorted(set(keys))
    positions = figures in ([str(n + start) for n in range(len(figures))] for start in (0, 1))
    return not (ascending and (len(keys) > 5 or (positions and len(keys) > 2 - (not first[0]))))
