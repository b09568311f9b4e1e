"""Typing a table: every column gets its kind from all of its cells."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from symbolic_models.base.bits import Mask
from symbolic_models.base.columns import Column, Kind, Table
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import InputError
from symbolic_models.readers.cells import Cells, by_position, coded, is_coded
from symbolic_models.readers.dates import date_column
from symbolic_models.readers.numbers import SURE_POINT, number_column
from symbolic_models.readers.options import ReadOptions
from symbolic_models.readers.spelled import Doubt, Reading, Spelled

# A number that a float holds as written, and that is no code with leading zeros.
_PLAIN = r"^-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?$"


def typed(cells: Cells, options: ReadOptions, like: Table | None = None) -> Table:
    reading = Reading(cells, options, list(cells.notes))
    earlier = {name: column for name, column in (like.columns if like else {}).items() if _has_kind(column)}
    frame = _with_plain_numbers(reading, earlier) if cells.all_text else cells.frame
    named = zip(cells.names, frame, strict=True)
    frame = by_position(_simplified(name, series, earlier.get(name), reading) for name, series in named)
    found: dict[str, Column | Doubt] = {}
    for name, series in zip(cells.names, coded(frame.lazy()).collect(), strict=True):
        check_deadline()
        before = earlier.get(name)
        if is_coded(series.dtype):
            found[name] = Spelled(name, series, reading, before).column()
        elif series.dtype.is_nested() or series.dtype in (pl.Binary, pl.Object):
            reading.notes.append(f"column `{name}` was left out: it holds lists, records or raw bytes")
        else:
            found[name] = _stored(name, series, options, before.kind if before else None)
    columns = {}
    for name, each in found.items():
        column = each.settle(reading, earlier.get(name)) if isinstance(each, Doubt) else each
        convention = reading.convention(column.kind)
        columns[name] = column if convention is None else replace(column, convention=convention)
        if name in earlier and (column.kind is Kind.DATE) != (earlier[name].kind is Kind.DATE):
            raise InputError(
                f"column `{name}` is {column.kind} here, and was {earlier[name].kind} in the earlier table"
            )
    return Table(columns, cells.frame.height, cells.name, tuple(reading.notes))


def _has_kind(column: Column) -> bool:
    return column.missing is None or not column.missing.all()


def _with_plain_numbers(reading: Reading, earlier: Mapping[str, Column]) -> pl.DataFrame:
    """Convert the columns of plain numbers all at once, which spares finding their distinct values."""
    frame, options = reading.cells.frame, reading.options
    texts = frame.select(pl.col(pl.String))
    if texts.is_empty():
        return frame
    cell = pl.when(~pl.all().is_in(reading.markers)).then(pl.all())
    checks = (
        cell.str.contains(_PLAIN).all() & cell.is_not_null().any(),
        pl.all().str.contains(".", literal=True).any(),
        pl.all().str.contains(SURE_POINT).any(),
    )
    plain, pointed, sure = (texts.select(check).row(0) for check in checks)
    numbers = []
    for at, key in enumerate(texts.columns):
        name = reading.cells.names[int(key)]
        if not plain[at] or (name in earlier and earlier[name].kind in (Kind.TEXT, Kind.DATE)):
            continue
        if not pointed[at] or name in reading.cells.point_columns or options.decimal == ".":
            numbers.append(key)
        elif sure[at] and options.decimal is None:
            numbers.append(key)
            reading.shown["decimal"].add(".")
    return frame.cast(dict.fromkeys(numbers, pl.Float64), strict=False)


def _simplified(name: str, series: pl.Series, like: Column | None, reading: Reading) -> pl.Series:
    """In a type that a column can hold, or as text."""
    dtype = series.dtype
    if isinstance(dtype, pl.Decimal):
        series = series.cast(pl.Int128) if dtype.scale == 0 else series.cast(pl.String).cast(pl.Float64)
    elif isinstance(dtype, pl.Duration):
        reading.notes.append(f"column `{name}` holds durations, which were read as seconds")
        series = series.dt.total_microseconds() / 1e6
    elif isinstance(dtype, pl.Datetime) and dtype.time_zone:
        if dtype.time_zone != "UTC":
            reading.notes.append(f"column `{name}` has times in {dtype.time_zone}, which were converted to UTC")
        series = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    if series.dtype in (pl.UInt64, pl.Int128, pl.UInt128):
        narrow = series.cast(pl.Int64, strict=False)
        series = narrow if narrow.null_count() == series.null_count() else series.cast(pl.String)
    if like is not None and like.kind is Kind.TEXT:
        if series.dtype.is_float():
            return series.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
        if series.dtype.is_integer() or series.dtype in (pl.Boolean, pl.Date, pl.Datetime):
            return series.cast(pl.String)
    all_missing = series.null_count() == len(series) or (series.dtype.is_float() and series.is_nan().all())
    return pl.Series([""]).new_from_index(0, len(series)) if all_missing else series


def _stored(name: str, series: pl.Series, options: ReadOptions, like: Kind | None) -> Column:
    missing: Mask | None = series.is_null().to_numpy() if series.has_nulls() else None
    if series.dtype in (pl.Date, pl.Datetime):
        return date_column(name, series.to_numpy(), missing)
    series = series if missing is None else series.fill_null(strategy="zero")
    # Fewer bits take less memory, and make every later pass quicker.
    values = (series.shrink_dtype() if series.dtype.is_signed_integer() else series).to_numpy()
    if series.dtype != pl.Boolean:
        return number_column(name, values, missing, options.missing, like)
    if like in (Kind.INTEGER, Kind.REAL):
        return number_column(name, values.view(np.int8), missing, None, like)
    return Column(name, Kind.BOOLEAN, values, missing)
