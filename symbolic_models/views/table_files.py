"""Writing rows to a CSV, TSV, xlsx or Parquet file, in which text stays text."""

import math
from pathlib import Path
from typing import Any

import polars as pl

from symbolic_models.base.errors import InputError
from symbolic_models.base.files import PathLike, replacing
from symbolic_models.readers.codes import may_be_codes
from symbolic_models.readers.numbers import SURE_POINT

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".txt": "\t"}
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_575, 16_384, 32_767
_SHAPES: dict[Any, str] = {pl.Date: "yyyy-mm-dd", pl.Datetime: "yyyy-mm-dd hh:mm:ss", pl.Time: "hh:mm:ss"}
_FORMULA_START = r"^'*(?:\s*[=+\-@]|[\t\r])"  # the reader takes one apostrophe off again
_SIGNED_NUMBER = r"^\s*[+-]([$€£¥]?[0-9.,' \u00a0\u202f]*([eE][+-]?[0-9]+)?\s?[%$€£¥]?|-*|(?i:inf|infinity))$"


def check_table_path(path: PathLike) -> None:
    """Refuse a name that `write_table` would refuse, before the work is done."""
    if Path(path).suffix.lower() not in (*_SEPARATORS, ".xlsx", ".parquet"):
        raise InputError(f"cannot write a table to {path}", hint="end its name in .csv, .tsv, .xlsx or .parquet")


def write_table(frame: pl.DataFrame, path: PathLike) -> None:
    """The name's suffix chooses the format. A write that fails leaves the old file as it was."""
    check_table_path(path)
    suffix = Path(path).suffix.lower()
    with replacing(path) as scratch:
        if suffix == ".parquet":
            frame.write_parquet(scratch)
            return
        # By position, since polars would take a name such as "*" for a pattern.
        flat = pl.DataFrame([_flat(series.alias(str(at))) for at, series in enumerate(frame)])
        if suffix == ".xlsx":
            _write_workbook(frame.columns, flat, scratch)
        else:
            _write_delimited(frame.columns, flat, scratch, _SEPARATORS[suffix])


def _flat(series: pl.Series) -> pl.Series:
    """Only numbers, Booleans, dates and strings, which are all that a spreadsheet holds."""
    if series.dtype.is_nested() or series.dtype in (pl.Duration, pl.Binary, pl.Object):
        return pl.Series(series.name, [None if cell is None else str(cell) for cell in series.to_list()], pl.String)
    return series.cast(pl.String) if series.dtype in (pl.Categorical, pl.Enum) else series


def _write_delimited(names: list[str], frame: pl.DataFrame, path: Path, separator: str) -> None:
    header = pl.DataFrame([[name] for name in names], orient="col")
    with path.open("wb") as file:
        for part in (header, frame):
            part.with_columns(_defused(pl.col(pl.String))).write_csv(file, include_header=False, separator=separator)


def _defused(text: pl.Expr) -> pl.Expr:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    runs = text.str.contains(_FORMULA_START) & ~text.str.contains(_SIGNED_NUMBER)
    return pl.when(runs).then("'" + text).otherwise(text).name.keep()


def _write_workbook(names: list[str], frame: pl.DataFrame, path: Path) -> None:
    import xlsxwriter

    if frame.height > _SHEET_ROWS or frame.width > _SHEET_COLUMNS:
        raise InputError(
            f"a sheet holds {_SHEET_ROWS:,} rows of {_SHEET_COLUMNS:,} cells, not {frame.height:,} of {frame.width:,}",
            hint="write .csv or .parquet",
        )
    for name, series in zip(names, frame, strict=True):
        if series.dtype == pl.String and (series.str.len_chars() > _CELL_CHARACTERS).any():
            raise InputError(
                f"column `{name}` has a text of over {_CELL_CHARACTERS:,} characters, which no sheet holds",
                hint="write .csv or .parquet",
            )
    try:
        with xlsxwriter.Workbook(path, {"remove_timezone": True}) as book:
            sheet = book.add_worksheet()
            # The library's own `write` takes "=1" and "{=1}" for formulas, and addresses for links.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.write_row(0, 0, names, book.add_format({"bold": True}))
            sheet.freeze_panes(1, 0)
            formats = {dtype: book.add_format({"num_format": shape}) for dtype, shape in _SHAPES.items()}
            for at, series in enumerate(frame):
                sheet.set_column(at, at, max(len(names[at]) + 2, 20 if series.dtype == pl.Datetime else 11))
                sheet.write_column(1, at, _sheet_cells(names[at], series), formats.get(series.dtype.base_type()))
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None


def _sheet_cells(name: str, series: pl.Series) -> list[Any]:
    """Numbers and dates as such, unless a sheet would change some of them."""
    if series.dtype == pl.String:
        plain = series.str.contains(r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?$")
        long_ids = series.str.contains(r"^-?[0-9]{16,}$").any()
        # "1.234" may be a thousand and more, unless another cell shows that the point is a decimal one.
        doubtful = series.str.contains(".", literal=True).any() and not series.str.contains(SURE_POINT).any()
        codes = may_be_codes(name, series.filter(plain))
        if not long_ids and not doubtful and not codes and (plain | ~series.str.contains("[1-9]")).all():
            return [float(cell) if number else cell for cell, number in zip(series, plain, strict=True)]
    elif series.dtype.is_float():
        return [str(cell) if cell in (math.inf, -math.inf) else cell for cell in series.fill_nan(None)]
    elif (series.dtype.is_integer() and (series.cast(pl.Float64).abs() >= 1e15).any()) or (
        series.dtype in (pl.Date, pl.Datetime) and (series.dt.year() <= 1900).any()
    ):
        return series.cast(pl.String).to_list()
    return series.to_list()
