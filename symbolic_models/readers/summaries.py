"""Rows that sum up other rows. A label alone never drops one: its numbers must agree with it."""

import math
import re

import numpy as np
import polars as pl

from symbolic_models.readers.cells import quoted
from symbolic_models.readers.grid import Grid, Rows

_TOTAL = re.compile(
    r"(grand |overall )?(totals?|sum|summe|gesamt|insgesamt|totale|totaal|合计|合計|итого)\b.{0,12}", re.I
)
_MEAN = re.compile(r"(overall )?(mean|average|avg|mittelwert|durchschnitt|moyenne|promedio)\b.{0,12}", re.I)
_SUBTOTAL = r"(?i)^\s*(sub-?total|zwischensumme|sous-total)\b|\S total\s*$"
_MOST_CLOSING, _SUBTOTALS_CHECKED = 3, 10


def subtotals(grid: Grid, body: Rows) -> Rows:
    """The rows called "Subtotal" or "East Total", if at least half of the first few are the sums of their groups."""
    first = grid.frame.to_series(0)
    named = first.str.contains(_SUBTOTAL) & ~first.str.contains(f"(?i)^(?:{_TOTAL.pattern})$")
    places = np.flatnonzero(named.fill_null(False).to_numpy()[body])
    groups = np.split(body, places[:_SUBTOTALS_CHECKED] + 1)[:-1]
    add_up = sum(_agreeing(grid, group) > 0 for group in groups)
    return body[places] if 2 * add_up >= len(groups) else body[:0]


def closing_summaries(grid: Grid, body: Rows, counts: Rows, notes: list[str]) -> Rows:
    """The last rows, where they are the totals or the means of the others."""
    if len(body) <= 2:
        return body[:0]
    labels: list[str] = []
    for row in grid.texts(body[2:][::-1][:_MOST_CLOSING]):
        label = next((cell for cell in row if _TOTAL.fullmatch(cell) or _MEAN.fullmatch(cell)), None)
        if label is None:
            break
        labels.insert(0, label)
    data = body[: len(body) - max(len(labels), 1)]
    above = grid.texts(data[: grid.sample])
    if not labels:
        # Without a label, the row must be the only one that has no name, and each of its cells must be a sum.
        nameless = len(body) > 3 and not grid.texts(body[-1:])[0][0] and all(row[0] for row in above)
        return body[-1:] if nameless and _agreeing(grid, body) == counts[body[-1]] else body[:0]
    found = []
    for row, label in zip(body[len(data) :], labels, strict=True):
        is_mean, is_value = bool(_MEAN.fullmatch(label)), any(label in each for each in above)
        # "Average" is also a grade, and a mean lies among the other values, so it may agree by chance.
        if is_mean and (is_value or grid.texts(np.array([row]))[0][0] != label):
            continue
        needed = max(1, counts[row] // 2) if is_mean else 1
        if _agreeing(grid, np.append(data, row), is_mean) >= needed:
            found.append(row)
        elif not is_value:
            what = "mean" if is_mean else "sum"
            notes.append(f"row {row + 1} says {quoted(label)} but is not the {what} of the others, so it was kept")
    return np.array(found, np.intp)


def _agreeing(grid: Grid, rows: Rows, mean: bool = False) -> int:
    """In how many columns the last cell is the sum, or the mean, of several others, with either decimal mark."""
    cells, found = grid.frame[rows], set()
    for other_marks in (r"[^0-9.eE-]", r"[^0-9,eE-]"):
        digits = pl.all().str.replace_all(other_marks, "").str.replace(",", ".", literal=True)
        for column in cells.select(digits.cast(pl.Float64, strict=False)):
            terms = column.head(-1).drop_nulls()
            if (terms != 0).sum() > 1:
                expected = terms.sum() / (len(terms) if mean else 1)
                if math.isclose(column[-1] or 0, expected, rel_tol=0.002):
                    found.add(column.name)
    return len(found)
