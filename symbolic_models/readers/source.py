"""Any source, as a table or a set family."""

import functools
import os
import re
import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import polars as pl

from symbolic_models.base.bits import Mask
from symbolic_models.base.columns import Column, Kind, SetFamily, Table
from symbolic_models.base.errors import InputError
from symbolic_models.base.files import PathLike
from symbolic_models.base.progress import note
from symbolic_models.readers.cells import Cells, by_position, is_coded
from symbolic_models.readers.dates import DATE_LIKE, SERIAL, is_date_name
from symbolic_models.readers.delimited import read_delimited
from symbolic_models.readers.families import read_mapping, sparse_family
from symbolic_models.readers.family_files import read_context, read_gmt, read_json, read_json_lines
from symbolic_models.readers.frames import boolean_table, frame_cells, parquet_parts, read_parquet
from symbolic_models.readers.kinds import typed
from symbolic_models.readers.numbers import SURE_POINT
from symbolic_models.readers.options import NO_OPTIONS, ReadOptions
from symbolic_models.readers.text import decode, display_name, existing, read_bytes, suffix_of

_TEXT_READERS: dict[str, Callable[[str, str], Cells | SetFamily]] = {
    ".gmt": read_gmt,
    ".cxt": read_context,
    ".json": read_json,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
}
_OTHER_FORMATS = {
    **{".dta": "a Stata file", ".sav": "an SPSS file", ".sas7bdat": "a SAS file", ".arff": "a Weka file"},
    **dict.fromkeys((".rds", ".rda", ".rdata"), "an R file"),
    **dict.fromkeys((".feather", ".arrow"), "an Arrow file"),
    **dict.fromkeys((".db", ".sqlite", ".duckdb"), "a database"),
    **dict.fromkeys((".pkl", ".pickle", ".npy", ".npz"), "a file of Python objects"),
}
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_MARKUP_START = re.compile(r"\s*<(\?xml|!doctype|html|table|meta)\b", re.IGNORECASE)
_NO_DATE = np.datetime64("NaT")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_source(source: Any, options: ReadOptions = NO_OPTIONS) -> Table | SetFamily:
    """A file's name, `-`, a data frame, an array, a sparse matrix, a list of rows or a dict of sets."""
    if isinstance(source, Table | SetFamily):
        return source
    if type(source) is np.ndarray and source.dtype == np.bool_ and source.size:
        return boolean_table(source)
    found = _open(source, options)
    if isinstance(found, SetFamily):
        return found
    if found.frame.is_empty():
        lack = "has a header but no rows" if found.frame.width else "is empty"
        raise InputError(f"{found.name or 'the table'} {lack}")
    return typed(found, options)


def read_table(source: Any, options: ReadOptions = NO_OPTIONS, like: Table | None = None) -> Table:
    """With `like`, a column that the earlier table has too is typed as it was there, and there may be no rows."""
    found = read_source(source, options) if like is None or isinstance(source, Table) else _open(source, options)
    if isinstance(found, SetFamily):
        raise _not_a_table(found)
    return found if isinstance(found, Table) else typed(found, options, like)


def read_links(path: PathLike, options: ReadOptions) -> Table:
    """The table of a relation, where a header with no rows is sound: nothing is related."""
    return read_table(path, options, like=Table({}, 0))


def original_rows(source: Any, options: ReadOptions, mask: Mask) -> pl.DataFrame:
    """The rows of a table under a mask, with their cells as the source has them."""
    cells = _open(source, options)
    if isinstance(cells, SetFamily):
        raise _not_a_table(cells)
    if cells.frame.height != len(mask):
        raise InputError(
            f"{cells.name or 'the table'} has changed: it had {len(mask):,} rows, and has {cells.frame.height:,}"
        )
    frame = cells.frame
    if cells.all_text:
        read = functools.cache(lambda: typed(cells, options).columns)
        frame = by_position(_for_writing(name, series, read) for name, series in zip(cells.names, frame, strict=True))
    rows = (series.cast(pl.String) if is_coded(series.dtype) else series for series in frame.filter(pl.Series(mask)))
    return pl.DataFrame([series.alias(name) for name, series in zip(cells.names, rows, strict=True)])


def _for_writing(name: str, series: pl.Series, read: Callable[[], Mapping[str, Column]]) -> pl.Series:
    """In a type that gives the same values wherever it is written. The table is typed only where that matters."""
    if series.dtype != pl.String:
        return series
    dated = is_date_name(name) or series.head(100).str.contains(DATE_LIKE).any()
    if dated and series.str.contains(SERIAL).any() and (dates := read()[name]).kind is Kind.DATE:
        return pl.Series(dates.values if dates.missing is None else np.where(dates.missing, _NO_DATE, dates.values))
    # "1.234" is that float only in a table where it was not read as a thousand and more.
    return series if _may_be_thousands(series) and read()[name].kind is not Kind.REAL else _without_loss(series)


def _may_be_thousands(series: pl.Series) -> bool:
    return bool(series.str.contains(r"^-?[0-9]+\.[0-9]+$").any() and not series.str.contains(SURE_POINT).any())


def _without_loss(series: pl.Series) -> pl.Series:
    """Text as numbers or dates, if these are written out again with the very same characters."""
    if series.null_count() == len(series):
        return series
    attempts = (
        lambda texts: texts.cast(pl.Int64, strict=False),
        lambda texts: texts.cast(pl.Float64, strict=False).fill_nan(None),
        lambda texts: texts.str.to_date("%Y-%m-%d", strict=False),
    )
    for convert in attempts:
        if all((converted := convert(part)).cast(pl.String).equals(part) for part in (series.head(16), series)):
            return converted
    return series


def _not_a_table(family: SetFamily) -> InputError:
    hint = None if family.name else "for columns, give a data frame"
    return InputError(f"{family.name or 'this'} is a family of sets, and a table is needed here", hint=hint)


def _open(source: Any, options: ReadOptions) -> Cells | SetFamily:
    if isinstance(source, str | os.PathLike):
        return _open_file(source, options)
    if isinstance(source, Mapping):
        return read_mapping(source.items())
    sparse = sys.modules.get("scipy.sparse")
    return sparse_family(source) if sparse and sparse.issparse(source) else frame_cells(source)


def _open_file(path: PathLike, options: ReadOptions) -> Cells | SetFamily:
    name, suffix = display_name(path), suffix_of(path)
    if options.sheet is not None and suffix not in (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ""):
        note(f"{name} is no workbook, so --sheet has no effect")
    if suffix in _OTHER_FORMATS:
        raise _other_format(name, _OTHER_FORMATS[suffix])
    if name.lower().rstrip("/").endswith((".parquet", ".pq")) or parquet_parts(path):
        return read_parquet(parquet_parts(path) or existing(path), name)
    data = read_bytes(path)
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        return read_parquet(data, name)
    if data.startswith(_WORKBOOK_STARTS):
        from symbolic_models.readers.workbook import read_workbook

        return read_workbook(data, name, options)
    text = decode(data, name, options.encoding)
    del data
    if suffix in _TEXT_READERS:
        return _TEXT_READERS[suffix](text, name)
    if _JSON_START.match(text):
        return read_json(text, name)
    if _MARKUP_START.match(text):  # as many a web page's "Export to Excel" writes, under the name .xls
        raise _other_format(name, "HTML or XML")
    return read_delimited(text, name, suffix, options)


def _other_format(name: str, what: str) -> InputError:
    return InputError(
        f"{name} is {what}", hint="save its table as CSV, xlsx or Parquet, or in Python give a data frame"
    )
