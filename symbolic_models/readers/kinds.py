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
from symbolic_models.readers.numbers import number_column
from symbolic_models.readers.options import ReadOptions
from symbolic_models.readers.plain import plain_columns, plain_numbers
from symbolic_models.readers.reading import Doubt, Reading
from symbolic_models.readers.spelled import Spelled
from symbolic_models.readers.spellings import spellings_of


def typed(cells: Cells, options: ReadOptions, like: Table | None = None) -> Table:
    reading = Reading(cells, options, list(cells.notes))
    earlier = {name: column for name, column in (like.columns if like else {}).items() if _has_kind(column)}
    named = dict(zip(cells.names, cells.frame, strict=True))
    sure, doubtful = plain_numbers(reading, earlier) if cells.all_text else ({}, set())
    others = {name: series for name, series in named.items() if name not in sure and name not in doubtful}
    found = _found(others, earlier, reading)
    # The other columns have now shown whether "1.234" is a decimal, and then it needs no closer look.
    usual = None if cells.separator == ";" else "."
    sure |= {name: "." for name in doubtful if reading.likely("decimal", usual, earlier.get(name)) == {"."}}
    found |= plain_columns(named, sure, reading, earlier)
    found |= _found({name: named[name] for name in named if name in doubtful and name not in sure}, earlier, reading)
    columns = {}
    for name in filter(found.__contains__, cells.names):
        each = found[name]
        column = each.settle(reading, earlier.get(name)) if isinstance(each, Doubt) else each
        convention = reading.convention(column.kind)
        columns[name] = column if convention is None else replace(column, convention=convention)
        if name in earlier and (column.kind is Kind.DATE) != (earlier[name].kind is Kind.DATE):
            raise InputError(
                f"column `{name}` is {column.kind} here, and was {earlier[name].kind} in the earlier table"
            )
    return Table(columns, cells.frame.height, cells.name, tuple(reading.notes))


def _found(
    named: Mapping[str, pl.Series], earlier: Mapping[str, Column], reading: Reading
) -> dict[str, Column | Doubt]:
    frame = by_position(_simplified(name, series, earlier.get(name), reading) for name, series in named.items())
    columns = dict(zip(named, coded(frame.lazy()).collect(), strict=True))
    texts = [(series, _trims(reading, earlier.get(name))) for name, series in columns.items() if is_coded(series.dtype)]
    spellings = spellings_of(texts, reading)
    found: dict[str, Column | Doubt] = {}
    for name, series in columns.items():
        check_deadline()
        before = earlier.get(name)
        if is_coded(series.dtype):
            found[name] = Spelled(name, next(spellings), reading, before).column()
        elif series.dtype.is_nested() or series.dtype in (pl.Binary, pl.Object):
            reading.notes.append(f"column `{name}` was left out: it holds lists, records or raw bytes")
        else:
            found[name] = _stored(name, series, reading.options, before.kind if before else None)
    return found


def _trims(reading: Reading, like: Column | None) -> bool:
    """The text of a frame is exact, and stays so unless it has to match what was read from a file."""
    return reading.cells.all_text or (like is not None and all(label == label.strip() for label in like.labels))


def _has_kind(column: Column) -> bool:
    return column.missing is None or not column.missing.all()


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
