"""CSV and its relatives, split into a grid of text cells."""

import csv
import io
import itertools
import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

from symbolic_models.base.errors import InputError
from symbolic_models.readers.cells import Cells
from symbolic_models.readers.grid import Grid
from symbolic_models.readers.layout import find_table
from symbolic_models.readers.options import ReadOptions

_SEPARATORS = "\t;,|"
_SAMPLE_CHARACTERS, _SAMPLE_LINES = 1 << 16, 60
_HINT_LINE = re.compile(r'"?sep=([\t -~])"?[,;\t ]*(?=\n)', re.IGNORECASE)
_QUOTED_ROW = re.compile(r'"(?:[^"\n,;]|"")+[,;](?! )(?:[^"\n]|"")*+"$', re.MULTILINE)
_CODE_FENCE = re.compile(r"\s*```\w*(\n.*\n)```\s*", re.DOTALL)


def read_delimited(text: str, name: str, suffix: str, options: ReadOptions) -> Cells:
    separator = options.separator
    # Both of these leave their line empty, so that rows keep their numbers.
    if fenced := _CODE_FENCE.fullmatch(text):
        text = fenced[1]
    if hint := _HINT_LINE.match(text):
        text, separator = text[hint.end() :], separator or hint[1]
    if not text or text.isspace():
        raise InputError(f"{name} is empty")
    if separator is None and _QUOTED_ROW.match(text):
        text = _without_row_quotes(text)
    separator = separator or _separator(text, suffix)
    frame, widths = _even_rows(text, separator) or _uneven_rows(text, separator, name)
    return find_table(Grid(frame, name, widths, separator), options)


def _without_row_quotes(text: str) -> str:
    """A spreadsheet that has read each row into one cell saves each row in one pair of quotes."""
    lines = text.rstrip("\n").split("\n")
    if not all(line.startswith('"') and line.endswith('"') and ("," in line or ";" in line) for line in lines):
        return text
    inner = [line[1:-1] for line in lines]
    return text if any('"' in line.replace('""', "") for line in inner) else "\n".join(inner).replace('""', '"')


def _separator(text: str, suffix: str) -> str:
    lines = text[:_SAMPLE_CHARACTERS].lstrip("\n").split("\n")
    sample = "\n".join(lines[: min(_SAMPLE_LINES, len(lines) - 1) or 1])
    unquoted = re.sub(r'"[^"]*"', "", sample)
    candidates = [mark for mark in _SEPARATORS if mark in unquoted]
    if suffix in (".tsv", ".tab") and candidates[:1] in ([], ["\t"]):
        return "\t"
    if not candidates:
        words = {len(line.split()) for line in re.sub(r'"[^"]*"', "x", sample).split("\n")} - {0}
        return " " if suffix != ".csv" and len(words) == 1 and words != {1} else ","
    if len(candidates) == 1:
        return candidates[0]
    # Where every row has as many tabs or semicolons, its commas are decimal marks or prose, however regular.
    rows = [line for line in unquoted.split("\n") if any(mark in line for mark in candidates)]
    if candidates[0] != "," and len({row.count(candidates[0]) for row in rows}) == 1:
        return candidates[0]
    import clevercsv  # slow to import, and most files leave it nothing to choose

    dialect = clevercsv.Detector().detect(sample, delimiters=candidates)
    return (dialect and dialect.delimiter) or max(candidates, key=lines[0].count)


def _even_rows(text: str, separator: str) -> tuple[pl.DataFrame, NDArray[np.intp]] | None:
    """Split with polars, which is many times faster but takes only rows of one length, strictly quoted."""
    has_quotes = '"' in text
    if separator == " " or text.startswith("\n") or (has_quotes and f'{separator} "' in text):
        return None
    if has_quotes and re.search(rf'\\"[^{re.escape(separator)}\n]', text):  # polars drops a quote after a backslash
        return None
    try:
        frame = pl.read_csv(
            text.rstrip("\n").encode() + b"\n", has_header=False, separator=separator, infer_schema=False
        )
    except pl.exceptions.PolarsError:
        return None
    # polars pads a short row without a word, so we count the separators.
    between = text.count(separator)
    if has_quotes:
        between -= sum(frame.select(pl.all().str.count_matches(separator, literal=True).sum()).row(0))
    return (frame, np.full(frame.height, frame.width)) if between == frame.height * (frame.width - 1) else None


def _uneven_rows(text: str, separator: str, name: str) -> tuple[pl.DataFrame, NDArray[np.intp]]:
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    if separator != " ":
        text = re.sub(f'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    try:
        rows = _split(text, separator, name, '"')
    except InputError:
        if '\\"' in text:  # as MySQL and Spark write a quote inside a cell
            rows = _split(text.replace('\\"', '""'), separator, name, '"')
        elif separator == "\t":  # many programs write tabs with no quoting at all
            rows = _split(text, separator, name, None)
        else:
            raise
    widths = np.fromiter(map(len, rows), np.intp, len(rows))
    if widths.max() * len(rows) > 100 * len(text) + 1_000_000:
        raise InputError(f"{name} is no table: row {widths.argmax() + 1} has {widths.max():,} cells, and most have few")
    columns = {str(at): pl.Series(cells, dtype=pl.String) for at, cells in enumerate(itertools.zip_longest(*rows))}
    return pl.DataFrame(columns).with_columns(pl.all().replace("", None)), widths


def _split(text: str, separator: str, name: str, quote: str | None) -> list[tuple[str, ...]]:
    lines = io.StringIO(text.rstrip("\n"))
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True)
    rows: list[tuple[str, ...]] = []
    try:
        rows.extend(map(tuple, reader))
    except csv.Error:
        raise InputError(
            f"{name}, row {len(rows) + 1}: a cell opens with a quote and does not end with one",
            hint='put the whole cell in quotes, and write each quote inside it as ""',
        ) from None
    return rows
