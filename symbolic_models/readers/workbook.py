"""A sheet of an Excel or OpenDocument workbook, as a grid of text cells."""

import datetime as dt

import fastexcel
import numpy as np
import polars as pl

from symbolic_models.base.errors import InputError, did_you_mean
from symbolic_models.base.wording import listed
from symbolic_models.readers.cells import Cells
from symbolic_models.readers.grid import Grid
from symbolic_models.readers.layout import find_table
from symbolic_models.readers.options import ReadOptions

_LATER_DATE = r"^(?:19(?:0[1-9]|[1-9]\d)|2\d{3})-\d\d-"


def read_workbook(data: bytes, name: str, options: ReadOptions) -> Cells:
    try:
        book = fastexcel.read_excel(data)
        sheet = _sheet(book, name, options.sheet)
        grid = _grid(book, sheet, name if len(book.sheet_names) == 1 else f"{name}, sheet {sheet}")
    except fastexcel.FastExcelError:
        raise InputError(
            f"{name} cannot be opened as a workbook", hint="it may be damaged, have a password, or be a zip archive"
        ) from None
    return find_table(grid, options)


def _sheet(book: fastexcel.ExcelReader, name: str, wanted: str | int | None) -> str:
    names = book.sheet_names
    if wanted is not None:
        by_spelling = {str(position): sheet for position, sheet in enumerate(names, 1)}
        if isinstance(wanted, str) or str(wanted) not in by_spelling:
            by_spelling |= {sheet.casefold().strip(): sheet for sheet in names}
        if chosen := by_spelling.get(str(wanted).casefold().strip()):
            return chosen
        hint = did_you_mean(str(wanted), names) or f"its sheets are {_shown(names)}"
        raise InputError(f"{name} has no sheet `{wanted}`", hint=hint)
    if len(names) == 1:
        return names[0]
    sheets = [book.load_sheet(sheet, header_row=None, dtypes="string") for sheet in names]
    filled = [sheet for sheet in sheets if sheet.visible == "visible" and sheet.height]
    # A cover or a page of notes is a few lines in one column.
    tables = [sheet for sheet in filled if sheet.height > 1 and (sheet.width > 1 or sheet.height > 20)]
    choices = [sheet.name for sheet in tables or filled or sheets[:1]]
    if len(choices) != 1:
        raise InputError(f"{name} has tables on the sheets {_shown(choices)}", hint="choose one with --sheet")
    return choices[0]


def _shown(names: list[str]) -> str:
    return listed([f"`{name}`" for name in names], most=8)


def _grid(book: fastexcel.ExcelReader, sheet: str, name: str) -> Grid:
    # As text, a number is rounded to nine decimals. As a Boolean, only a cell that is stored as a number
    # or a Boolean has a value, which tells it from a text of digits.
    texts, numbers, truths = (
        book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes=dtype).to_polars()
        for dtype in ("string", "float", "boolean")
    )
    if texts.is_empty():
        raise InputError(f"{name} is empty")
    columns, points = [], set()
    for text, number, truth in zip(texts, numbers, truths, strict=True):
        stored = truth.is_not_null() & ~text.is_in(["true", "false"]).fill_null(False)
        spelled = number.cast(pl.String).str.strip_suffix(".0")
        if (stored & spelled.str.contains(".", literal=True)).any():
            points.add(text.name)
        if text.str.contains("^1900-0").any() and not text.str.contains(_LATER_DATE).any():
            text = _as_hours(text)
        plain = text.str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$|^1899-12-3[01] (\d\d:\d\d:\d\d)$", "${1}${2}")
        columns.append(spelled.zip_with(stored, plain).alias(text.name))
    return Grid(pl.DataFrame(columns), name, np.full(texts.height, texts.width), point_columns=frozenset(points))


def _as_hours(text: pl.Series) -> pl.Series:
    """A duration of a day or more comes as a time in the calendar's first days. It becomes 36:00:00, as it is shown."""
    stamps = text.str.to_datetime("%Y-%m-%d %H:%M:%S", strict=False)
    if (stamps.dt.year() < 1899).any() or (stamps.drop_nulls() == dt.datetime(1900, 1, 1)).all():
        return text  # old dates, or the one that stands for "unknown"
    leap = (stamps >= dt.datetime(1900, 3, 1)).cast(pl.Int64)  # that calendar has a 29 February 1900
    hours = (stamps - dt.datetime(1899, 12, 31)).dt.total_hours() + 24 * leap
    return (hours.cast(pl.String).str.zfill(2) + stamps.dt.strftime(":%M:%S")).fill_null(text).alias(text.name)
