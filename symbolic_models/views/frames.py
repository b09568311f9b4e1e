"""Answers as data frames."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from symbolic_models.base.columns import Column, Kind


def frame_of_records(records: Iterable[Mapping[str, Any]]) -> pl.DataFrame:
    """A row for each record of plain values. A key that a record lacks is null."""
    rows = list(records)
    names = dict.fromkeys(name for row in rows for name in row)
    return pl.DataFrame([series_of(name, [row.get(name) for row in rows]) for name in names])


def series_of(name: str, cells: Sequence[Any]) -> pl.Series:
    """Cells that no one type of column holds exactly, such as integers of over 128 bits, become JSON text."""
    kinds = {type(cell) for cell in cells} - {type(None)}
    try:
        return pl.Series(name, cells, pl.Float64 if kinds == {int, float} else None)
    except (TypeError, OverflowError, pl.exceptions.PolarsError):
        return pl.Series(name, [cell if cell is None or isinstance(cell, str) else json.dumps(cell) for cell in cells])


def column_series(column: Column) -> pl.Series:
    """Missing cells are null."""
    narrow = column.values.dtype.kind in "iu" and column.values.itemsize < 8  # a user's sums would overflow
    present = pl.Series(column.values.astype(np.int64) if narrow else column.values)
    if column.missing is not None:
        present = present.scatter(np.flatnonzero(column.missing), None)
    series = pl.Series(column.labels, dtype=pl.String).gather(present) if column.kind is Kind.TEXT else present
    return series.alias(column.name)


def is_pandas(source: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(source, pandas.DataFrame)


def like_source(frame: pl.DataFrame, source: object) -> Any:
    """A user who gave pandas gets pandas. This needs no pyarrow, as `to_pandas` would."""
    if not is_pandas(source):
        return frame
    columns = {series.name: series.to_list() if series.dtype.is_nested() else series.to_numpy() for series in frame}
    return sys.modules["pandas"].DataFrame(columns)
