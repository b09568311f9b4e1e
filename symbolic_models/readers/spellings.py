"""The distinct spellings of columns of text, tidied and given a first look, for many columns at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask
from symbolic_models.readers.cells import PADDING, UNKNOWN_WORDS, WEAK_MARKERS
from symbolic_models.readers.dates import DATE_LIKE
from symbolic_models.readers.reading import Reading

_NUMBER_LIKE = r"^(?:[^\p{L}]|[A-Z]{1,3}[ $]){0,4}(?:\d|∞|(?i:inf|infinity)$)"
_STRETCH = 1 << 16  # rows, or spellings


@dataclass(frozen=True, eq=False)
class Spellings:
    """One column. All but `codes` and the last two have an entry for each label."""

    labels: pl.Series  # in order
    codes: NDArray[np.integer]  # each row's position among the labels
    bare: pl.Series  # with no padding
    marked: Mask  # missing in any column
    weak: Mask  # missing among numbers, dates or Booleans
    unknown: Mask  # missing among numbers or dates
    number_like: Mask
    date_like: Mask
    raw: pl.Series  # as the source has them
    raw_codes: NDArray[np.intp]


def spellings_of(columns: Sequence[tuple[pl.Series, bool]], reading: Reading) -> Iterator[Spellings]:
    """Each column is coded, and comes with whether to trim its labels. One query serves many small columns."""
    empty = pl.Series([""])
    batch: list[tuple[pl.Series, pl.Series, bool]] = []
    size = 0
    for at, (series, trim) in enumerate(columns, 1):
        found = series.dtype.categories.to_series()  # type: ignore[attr-defined]
        batch.append((series, found.append(empty) if series.has_nulls() else found, trim))
        size += len(found)
        if size > _STRETCH or at == len(columns):
            yield from _batch(batch, reading)
            batch, size = [], 0


def _batch(batch: list[tuple[pl.Series, pl.Series, bool]], reading: Reading) -> Iterator[Spellings]:
    sizes = [len(found) for _, found, _ in batch]
    raw = pl.concat([found for _, found, _ in batch], rechunk=True)
    trims = np.repeat([trim for _, _, trim in batch], sizes)
    plain = pl.col("raw").str.strip_chars(PADDING).str.replace_all("[\u00a0\u202f]", " ")
    if reading.cells.all_text:  # an export writes ="007" so that a spreadsheet keeps the zeros
        plain = plain.str.replace(r'^="([^"]*)"$', "${1}")
    cell, usual = pl.col("bare"), reading.options.missing is None
    query = pl.LazyFrame({"raw": raw, "trim": trims}).with_columns(bare=plain)
    bare, tidy, *looked = query.select(
        cell,
        tidy=pl.when("trim").then(cell).otherwise("raw").str.normalize("NFC"),
        marked=cell.is_in(reading.markers),
        weak=cell.is_in(WEAK_MARKERS) & usual,
        unknown=cell.str.to_lowercase().is_in(UNKNOWN_WORDS) & usual,
        number_like=cell.str.contains(_NUMBER_LIKE),
        date_like=cell.str.contains(DATE_LIKE),
    ).collect(engine="streaming")
    looks, ranks = [each.to_numpy() for each in looked], tidy.rank("dense").to_numpy()
    start = 0
    for (series, found, _), size in zip(batch, sizes, strict=True):
        _, first, rank = np.unique(ranks[start : start + size], return_index=True, return_inverse=True)
        first += start
        start += size
        narrow = next(dtype for dtype in (np.int8, np.int16, np.int32) if len(first) <= np.iinfo(dtype).max)
        places = series.to_physical().fill_null(size - 1) if series.has_nulls() else series.to_physical()
        codes = _looked_up(rank.astype(narrow), places)
        marked, weak, unknown, number_like, date_like = (look[first] for look in looks)
        yield Spellings(tidy[first], codes, bare[first], marked, weak, unknown, number_like, date_like, found, rank)


def _looked_up(table: NDArray[Any], places: pl.Series) -> NDArray[Any]:
    """A stretch at a time, since numpy first widens all the places to 64 bits."""
    found = np.empty(len(places), table.dtype)
    for start in range(0, len(places), _STRETCH):
        table.take(places.slice(start, _STRETCH).to_numpy(), out=found[start : start + _STRETCH], mode="clip")
    return found
