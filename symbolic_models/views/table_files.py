"""Writing rows to a CSV, TSV, xlsx or Parquet file, in which text stays text."""

from pathlib import Path

import polars as pl

from symbolic_models.base.errors import InputError
from symbolic_models.base.files import PathLike, replacing

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".txt": "\t"}
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_575, 16_384, 32_767
_FORMULA_START = r"^\s*[=+\-@]|^[\t\r]"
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
        elif suffix == ".xlsx":
            _write_workbook(_flat(frame), scratch)
        else:
            _write_delimited(_flat(frame), scratch, _SEPARATORS[suffix])


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    """Only numbers, Booleans, dates and strings, which are all that a spreadsheet holds."""

    def flat(series: pl.Series) -> pl.Series:
        if series.dtype.is_nested() or series.dtype in (pl.Duration, pl.Binary, pl.Object):
            return pl.Series(series.name, [None if cell is None else str(cell) for cell in series.to_list()], pl.String)
        return series.cast(pl.String) if series.dtype in (pl.Categorical, pl.Enum) else series

    return pl.DataFrame([flat(series) for series in frame])


def _write_delimited(frame: pl.DataFrame, path: Path, separator: str) -> None:
    header = pl.DataFrame([[name] for name in frame.columns], orient="col")
    with path.open("wb") as file:
        for part in (header, frame):
            part.with_columns(_defused(pl.col(pl.String))).write_csv(file, include_header=False, separator=separator)


def _defused(text: pl.Expr) -> pl.Expr:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    runs = text.str.contains(_FORMULA_START) & ~text.str.contains(_SIGNED_NUMBER)
    return pl.when(runs).then("'" + text).otherwise(text).name.keep()


def _write_workbook(frame: pl.DataFrame, path: Path) -> None:
    import xlsxwriter

    if frame.height > _SHEET_ROWS or frame.width > _SHEET_COLUMNS:
        raise InputError(
            f"a sheet holds {_SHEET_ROWS:,} rows and {_SHEET_COLUMNS:,} columns, not {frame.height:,} and {frame.width:,}",
            hint="write .csv or .parquet",
        )
    columns = [_for_sheet(series) for series in frame]
    try:
        with xlsxwriter.Workbook(path, {"remove_timezone": True}) as book:
            sheet = book.add_worksheet()
            # The library's own `write` takes "=1" and "{=1}" for formulas, and addresses for links.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.write_row(0, 0, frame.columns, book.add_format({"bold": True}))
            sheet.freeze_panes(1, 0)
            shapes = {pl.Date: "yyyy-mm-dd", pl.Datetime: "yyyy-mm-dd hh:mm:ss", pl.Time: "hh:mm:ss"}
            formats = {dtype: book.add_format({"num_format": shape}) for dtype, shape in shapes.items()}
            for at, series in enumerate(columns):
                sheet.set_column(at, at, max(len(series.name) + 2, 20 if series.dtype == pl.Datetime else 11))
                cells = series.to_list()
                if series.dtype.is_float():
                    cells = [str(cell) if cell is not None and abs(cell) == float("inf") else cell for cell in cells]
                sheet.write_column(1, at, cells, formats.get(series.dtype.base_type()))  # type: ignore[arg-type]
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None


def _for_sheet(series: pl.Series) -> pl.Series:
    """Text becomes numbers only where a sheet would show every cell of the column with the same digits."""
    if series.dtype == pl.String:
        if (series.str.len_chars() > _CELL_CHARACTERS).any():
            raise InputError(
                f"column `{series.name}` has a text of over {_CELL_CHARACTERS:,} characters, which no sheet holds",
                hint="write .csv or .parquet",
            )
        plain = series.str.contains(r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?$") & (series.str.count_matches("[0-9]") <= 15)
        return series.cast(pl.Float64) if plain.all() else series
    if series.dtype.is_integer() and (series.cast(pl.Float64).abs() >= 1e15).any():
        return series.cast(pl.String)
    return series.fill_nan(None) if series.dtype.is_float() else series
