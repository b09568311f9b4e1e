"""Columns of plain numbers, found and converted all at once, which spares finding their distinct values."""

from collections.abc import Mapping

import polars as pl

from symbolic_models.base.columns import Column, Kind
from symbolic_models.readers.cells import cell_by_cell
from symbolic_models.readers.codes import PADDED, VERSION, is_code_name
from symbolic_models.readers.dates import is_date_name
from symbolic_models.readers.numbers import SURE_POINT, number_column
from symbolic_models.readers.reading import Reading

# A number that a float holds as written, and that is no code with leading zeros.
_PLAIN = r"^-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?$"
_GLANCE = 20  # rows


_Columns = dict[str, pl.Series]


def plain_numbers(reading: Reading, earlier: Mapping[str, Column]) -> tuple[dict[str, str], set[str]]:
    """The decimal mark of each plain column, and the names of those that wait only for the meaning of their point."""
    cells, given = reading.cells, reading.options.decimal
    texts = {
        name: series
        for name, series in zip(cells.names, cells.frame, strict=True)
        if series.dtype == pl.String
        and not is_date_name(name)
        and not (name in earlier and earlier[name].kind in (Kind.TEXT, Kind.DATE))
    }
    cell = pl.first()
    absent = cell.is_null() | cell.is_in(reading.markers)
    sure: dict[str, str] = {}
    doubtful: set[str] = set()
    # A decimal comma among separating commas gets a note, so it takes the long way.
    for mark in "." if cells.separator == "," else ".,":
        plain = _with_some(_with_only(texts, absent | cell.str.contains(_PLAIN.replace(r"\.", f"[{mark}]"))), ~absent)
        marked = _with_some(plain, cell.str.contains(mark, literal=True))
        clear = _with_some(marked, cell.str.contains(SURE_POINT.replace(r"\.", f"[{mark}]")))
        versions = _with_some(_with_only(marked, absent | cell.str.contains(VERSION)), cell.str.contains(PADDED))
        versions = _with_some(versions, cell.str.contains(r"\.[0-9]$"))
        for name in plain:
            del texts[name]
            stated = "." if name in cells.point_columns else given
            if name in versions or (name in marked and is_code_name(name)):
                continue
            if name not in marked or stated == mark:
                sure[name] = mark
            elif stated is None and name in clear:
                sure[name] = mark
                reading.shown["decimal"].add(mark)
            elif stated is None and mark == ".":
                doubtful.add(name)
    return sure, doubtful


def plain_columns(
    columns: Mapping[str, pl.Series], marks: Mapping[str, str], reading: Reading, earlier: Mapping[str, Column]
) -> dict[str, Column]:
    """The columns that `marks` names."""
    found = {}
    for mark, cell in ((".", pl.first()), (",", pl.first().str.replace(",", ".", literal=True))):
        names = [name for name in marks if marks[name] == mark]
        floats = cell_by_cell([columns[name] for name in names], cell.cast(pl.Float64, strict=False))
        for name, values in zip(names, floats, strict=True):
            like = earlier[name].kind if name in earlier else None
            found[name] = number_column(name, values, None, reading.options.missing, like)
    return found


def _with_some(columns: _Columns, holds: pl.Expr) -> _Columns:
    """Those in which it holds for some cell. Most show that at a glance, and need not be read to their end."""
    rest = columns
    for rows in (_GLANCE, None):
        cells = [series.slice(0, rows) for series in rest.values()]
        found = cell_by_cell(cells, holds.fill_null(False))
        rest = {name: series for (name, series), mask in zip(rest.items(), found, strict=True) if not mask.any()}
    return {name: series for name, series in columns.items() if name not in rest}


def _with_only(columns: _Columns, holds: pl.Expr) -> _Columns:
    spoilt = _with_some(columns, ~holds)
    return {name: series for name, series in columns.items() if name not in spoilt}
