"""Any source as a table or a set family."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from symbolic_models.base.bits import Mask
from symbolic_models.base.columns import Column, Kind, SetFamily, Table
from symbolic_models.base.errors import InputError
from symbolic_models.readers.families import family_of
from symbolic_models.readers.options import NO_OPTIONS, ReadOptions
from symbolic_models.readers.text import read_text, suffix_of


def read_source(source: Any, options: ReadOptions = NO_OPTIONS) -> Table | SetFamily:
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
    if isinstance(source, Mapping):
        return family_of(source)
    if suffix_of(name) == ".gmt":
        lines = [line.split("\t") for line in read_text(source).splitlines()]
        return family_of({line[0]: line[2:] for line in lines}, name)
    frame = _frame(source, options)
    return Table({series.name: _column(series) for series in frame}, frame.height, name)


def read_table(source: Any, options: ReadOptions = NO_OPTIONS, like: Table | None = None) -> Table:
    table = read_source(source, options)
    if not isinstance(table, Table):
        raise InputError("this is a set family, and a table is needed")
    return table


def original_rows(source: Any, options: ReadOptions, mask: Mask) -> pl.DataFrame:
    return _frame(source, options).filter(mask)


def _frame(source: Any, options: ReadOptions) -> pl.DataFrame:
    if isinstance(source, str | os.PathLike):
        data = read_text(source).encode()
        return pl.read_csv(data, separator=options.separator or ",", null_values=["NA"], infer_schema_length=None)
    if isinstance(source, np.ndarray):
        return pl.DataFrame({f"x{at}": column for at, column in enumerate(source.T)})
    return pl.DataFrame(source)


def _column(series: pl.Series) -> Column:
    missing = series.is_null().to_numpy() if series.has_nulls() else None
    if series.dtype.is_numeric() or series.dtype == pl.Boolean:
        values = series.fill_null(strategy="zero").to_numpy()
        if series.dtype.is_integer() and values.min() == 0 and values.max() == 1:
            return Column(series.name, Kind.BOOLEAN, values == 1, missing, ("0", "1"))
        return Column(
            series.name, {"b": Kind.BOOLEAN, "f": Kind.REAL}.get(values.dtype.kind, Kind.INTEGER), values, missing
        )
    labels, codes = np.unique(series.cast(pl.String).fill_null("").to_numpy(), return_inverse=True)
    return Column(series.name, Kind.TEXT, codes, missing, tuple(labels))
