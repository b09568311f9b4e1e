"""Columns of plain numbers, found and converted all at once, which spares finding their distinct values."""

from collections.abc import Mapping

import polars as pl

from symbolic_models.base.columns import Column, Kind
from symbolic_models.readers.cells import by_position
from symbolic_models.readers.codes import PADDED, VERSION, is_code_name
from symbolic_models.readers.dates import is_date_name
from symbolic_models.readers.numbers import SURE_POINT
from symbolic_models.readers.reading import Reading

# A number that a float holds as written, and that is no code with leading zeros.
_PLAIN = r"^-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?$"
_GLANCE = 200  # rows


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
    cell = pl.when(~pl.all().is_in(reading.markers)).then(pl.all())
    sure: dict[str, str] = {}
    doubtful: set[str] = set()
    # A decimal comma among separating commas gets a note, so it takes the long way.
    for mark in "." if cells.separator == "," else ".,":
        pattern = _PLAIN.replace(r"\.", f"[{mark}]")
        plain = _where(_at_first(texts, cell, pattern), cell.str.contains(pattern).all() & cell.is_not_null().any())
        marked = _where(plain, pl.all().str.contains(mark, literal=True).any())
        clear = _where(marked, pl.all().str.contains(SURE_POINT.replace(r"\.", f"[{mark}]")).any())
        codes = _maybe_codes(marked, cell)
        for name in plain:
            del texts[name]
            stated = "." if name in cells.point_columns else given
            if name in codes:
                continue
            if name not in marked or stated == mark:
                sure[name] = mark
            elif stated is None and name in clear:
                sure[name] = mark
                reading.shown["decimal"].add(mark)
            elif stated is None and mark == ".":
                doubtful.add(name)
    return sure, doubtful


def as_floats(columns: Mapping[str, pl.Series], marks: Mapping[str, str]) -> dict[str, pl.Series]:
    """The columns that `marks` names. A marker that is a number, such as -999, is made missing later."""
    floats: dict[str, pl.Series] = {}
    for mark, cell in ((".", pl.all()), (",", pl.all().str.replace(",", ".", literal=True))):
        names = [name for name in marks if marks[name] == mark]
        frame = by_position(columns[name] for name in names).select(cell.cast(pl.Float64, strict=False))
        floats.update(zip(names, frame, strict=True))
    return floats


def _maybe_codes(columns: dict[str, pl.Series], cell: pl.Expr) -> dict[str, pl.Series]:
    named = {name: series for name, series in columns.items() if is_code_name(name)}
    uneven = pl.all().str.contains(PADDED).any() & pl.all().str.contains(r"\.[0-9]$").any()
    return named | _where(_at_first(columns, cell, VERSION), uneven)


def _at_first(columns: dict[str, pl.Series], cell: pl.Expr, pattern: str) -> dict[str, pl.Series]:
    """Those whose first cells match. The others need not be read to their end."""
    heads = {name: series.head(_GLANCE) for name, series in columns.items()}
    return {name: columns[name] for name in _where(heads, cell.str.contains(pattern).all())}


def _where(columns: dict[str, pl.Series], check: pl.Expr) -> dict[str, pl.Series]:
    holds = by_position(columns.values()).select(check).row(0) if columns else ()
    return {name: series for (name, series), kept in zip(columns.items(), holds, strict=True) if kept}
