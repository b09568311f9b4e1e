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
_DEFUSED = r"^'('*(?:\s*[=+\-@]|\t))"  # an apostrophe that only keeps a spreadsheet from running the cell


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
    lines = text[:_SAMPLE_CHARACTERS].lstrip("\n").split("\n")
    lines = lines[: min(_SAMPLE_LINES, len(lines) - 1) or 1]
    quote = _quote(lines)
    separator = separator or _separator(lines, quote, suffix)
    if separator == " ":
        text = _with_header_uncommented(text.replace("\t", " "))
    frame, widths = _even_rows(text, separator, quote) or _uneven_rows(text, separator, quote, name)
    if "'" in text and re.search(r"'\s*[-=+@\t]", text):
        frame = frame.select(pl.all().str.replace(_DEFUSED, "${1}"))
    labelled = separator in "\t " or all(line.startswith(quote) for line in lines)
    return find_table(Grid(frame, name, widths, separator, may_label_rows=labelled), options)


def _quote(lines: list[str]) -> str:
    """The apostrophe, where each cell that opens with one closes with one, and that is more than a title's style."""
    sample = "\n".join(lines)
    start = r"(?:^|(?<=[,;\t|])) *"
    if re.search(start + '"', sample, re.MULTILINE):
        return '"'
    found = re.findall(start + r"'(?:((?:[^'\\\n]|''|\\.)*+)' *(?=[,;\t|]|$)|(.?))", sample, re.MULTILINE)
    if not found or any(unclosed for _, unclosed in found):
        return '"'
    if any(mark in cell for cell, _ in found for mark in _SEPARATORS) and len(found) < len(lines) - 1:
        # In `'90s,rockin'` the apostrophes are those of two words, and every row has as many separators as it is.
        return "'" if len({sum(map(line.count, _SEPARATORS)) for line in lines if line}) > 1 else '"'
    usual = 2 * len(found) >= len(lines) or lines[0].startswith("'") or all(" " in cell for cell, _ in found)
    return "'" if usual else '"'


def _with_header_uncommented(text: str) -> str:
    """numpy writes the names as a comment above the numbers. Any other comment has another number of words."""
    found = re.match(r"(?:#.*\n)*(# )(.*)\n( *[-.\d].*)", text)
    if found and len(found[2].split()) == len(re.findall(r'"[^"]*"|\S+', found[3])):
        return text[: found.start(1)] + text[found.end(1) :]
    return text


def _without_row_quotes(text: str) -> str:
    """A spreadsheet that has read each row into one cell saves each row in one pair of quotes."""
    lines = text.rstrip("\n").split("\n")
    if not all(line.startswith('"') and line.endswith('"') and ("," in line or ";" in line) for line in lines):
        return text
    inner = [line[1:-1] for line in lines]
    return text if any('"' in line.replace('""', "") for line in inner) else "\n".join(inner).replace('""', '"')


def _separator(lines: list[str], quote: str, suffix: str) -> str:
    sample = "\n".join(lines)
    unquoted = re.sub(f"{quote}[^{quote}]*{quote}", "x", sample)
    candidates = [mark for mark in _SEPARATORS if mark in unquoted]
    if suffix in (".tsv", ".tab") and candidates[:1] in ([], ["\t"]):
        return "\t"
    if not candidates:
        spaced = _lined_up(unquoted, lines[0].startswith(quote)) and (suffix != ".csv" or '" "' in sample)
        return " " if spaced else ","
    if len(candidates) == 1:
        return candidates[0]
    # Where every row has as many tabs or semicolons, its commas are decimal marks or prose, however regular.
    rows = [line for line in unquoted.split("\n") if any(mark in line for mark in candidates)]
    if candidates[0] != "," and len({row.count(candidates[0]) for row in rows}) == 1:
        return candidates[0]
    import clevercsv  # slow to import, and most files leave it nothing to choose

    dialect = clevercsv.Detector().detect(sample, delimiters=candidates)
    return (dialect and dialect.delimiter) or max(candidates, key=lines[0].count)


def _lined_up(sample: str, quoted_names: bool) -> bool:
    """Whether each line has as many words, and several. R and pandas write none over the labels of the rows."""
    rows = [line.split() for line in sample.split("\n") if line.strip() and not line.startswith("#")]
    widths = [len(row) for row in rows]
    if rows and (quoted_names or (widths[0] > 1 and all(row[0].isdigit() for row in rows[1:]))):
        widths[0] += widths[0] + 1 == widths[-1]
    return len(set(widths)) == 1 and widths[0] > 1


def _even_rows(text: str, separator: str, quote: str) -> tuple[pl.DataFrame, NDArray[np.intp]] | None:
    """Split with polars, which is many times faster but takes only rows of one length, strictly quoted."""
    has_quotes = '"' in text
    if separator == " " or quote != '"' or text.startswith("\n") or (has_quotes and f'{separator} "' in text):
        return None
    if has_quotes and re.search(rf'\\"[^{re.escape(separator)}\n]', text):  # polars drops a quote after a backslash
        return None
    text = text if text.endswith("\n") and not text.endswith("\n\n") else text.rstrip("\n") + "\n"  # spares a copy
    try:
        frame = pl.read_csv(text.encode(), has_header=False, separator=separator, infer_schema=False)
    except pl.exceptions.PolarsError:
        return None
    # polars pads a short row without a word, so we count the separators.
    between = text.count(separator)
    if has_quotes:
        between -= sum(frame.select(pl.all().str.count_matches(separator, literal=True).sum()).row(0))
    return (frame, np.full(frame.height, frame.width)) if between == frame.height * (frame.width - 1) else None


def _uneven_rows(text: str, separator: str, quote: str, name: str) -> tuple[pl.DataFrame, NDArray[np.intp]]:
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    if separator != " ":
        text = re.sub(f"{quote} +(?={re.escape(separator)}|$)", quote, text, flags=re.MULTILINE)
    try:
        rows = _split(text, separator, name, quote)
    except InputError:
        if "\\" + quote in text:  # as MySQL and Spark write a quote inside a cell
            rows = _split(text.replace("\\" + quote, 2 * quote), separator, name, quote)
        elif separator == "\t":  # many programs write tabs with no quoting at all
            rows = _split(text, separator, name, None)
        elif quote == "'":  # further down, it turns out to be an apostrophe
            rows = _split(text, separator, name, '"')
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
