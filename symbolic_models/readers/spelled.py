"""The kind of a column of text, found from its distinct spellings."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask
from symbolic_models.base.columns import Column, Kind
from symbolic_models.base.errors import InputError
from symbolic_models.base.wording import listed
from symbolic_models.readers.cells import MARKERS, PADDING, UNKNOWN_WORDS, WEAK_MARKERS, Cells, quoted
from symbolic_models.readers.dates import DATE_LIKE, date_column, parse_dates
from symbolic_models.readers.numbers import Parsed, number_column, parse_numbers, some
from symbolic_models.readers.options import ReadOptions

_PAIRS = (
    *(("false", "true"), ("no", "yes"), ("n", "y"), ("f", "t"), ("0", "1")),
    *(("falsch", "wahr"), ("faux", "vrai"), ("falso", "verdadero")),  # as Excel saves them
)
_TRUTH = {word: truth for pair in _PAIRS for truth, word in enumerate(pair)}
_NUMBER_LIKE = r"^(?:[^\p{L}]|[A-Z]{1,3}[ $]){0,4}(?:\d|∞|(?i:inf|infinity)$)"
_FEW_VALUES = 25  # up to here, whole numbers beside words ("3", "4", "5 or more") may well be categories
_CHOICES = {".": "point", ",": "comma"}
_STRETCH = 1 << 16  # rows


@dataclass
class Reading:
    """What the columns of one table share while they are typed."""

    cells: Cells
    options: ReadOptions
    notes: list[str] = field(default_factory=list)
    # For "decimal" and "dates", the conventions that some column could only have been written in.
    shown: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    @property
    def markers(self) -> list[str]:
        return ["", *(MARKERS if self.options.missing is None else self.options.missing)]

    def convention(self, kind: Kind) -> str | None:
        """How the table writes its numbers or its dates, where that was given or shown."""
        if kind not in (Kind.INTEGER, Kind.REAL, Kind.DATE):
            return None
        option = "dates" if kind is Kind.DATE else "decimal"
        shown = self.shown[option]
        return getattr(self.options, option) or (min(shown) if len(shown) == 1 else None)


@dataclass(frozen=True, eq=False)
class Doubt:
    """A column with two readings, between which the rest of the table may decide."""

    option: str
    build: Callable[[str], Column]
    usual: str | None
    error: InputError

    def settle(self, reading: Reading, like: Column | None) -> Column:
        """By the other columns; or else by custom and by the earlier table, unless those two disagree."""
        earlier = like.convention if like else None
        if earlier == "." and reading.cells.separator == ";":
            earlier = None  # the program that put in the semicolons may have changed the decimal mark too
        shown = reading.shown[self.option] or {each for each in (self.usual, earlier) if each}
        if len(shown) != 1:
            raise self.error
        return self.build(*shown)


def _looked_up(table: NDArray[Any], places: pl.Series) -> NDArray[Any]:
    """A stretch at a time, since numpy first widens all the places to 64 bits."""
    found = np.empty(len(places), table.dtype)
    for start in range(0, len(places), _STRETCH):
        table.take(places.slice(start, _STRETCH).to_numpy(), out=found[start : start + _STRETCH], mode="clip")
    return found


class Spelled:
    """One column, as its distinct spellings in order and each row's position among them."""

    def __init__(self, name: str, series: pl.Series, reading: Reading, like: Column | None) -> None:
        self.name, self.reading, self.like = name, reading, like.kind if like else None
        found = series.dtype.categories.to_series().extend_constant("", 1)  # type: ignore[attr-defined]
        self.bare = found.str.strip_chars(PADDING).str.replace_all("[\u00a0\u202f]", " ")
        if reading.cells.all_text:  # an export writes ="007" so that a spreadsheet keeps the zeros
            self.bare = self.bare.str.replace(r'^="([^"]*)"$', "${1}")
        # The text of a frame is exact, and stays so unless it has to match what was read from a file.
        trim = reading.cells.all_text or (like and all(label == label.strip() for label in like.labels))
        tidy = (self.bare if trim else found).str.normalize("NFC")
        if not series.has_nulls():
            tidy = tidy.head(-1)
        rank = tidy.rank("dense").to_numpy() - 1
        self.raw, self.raw_codes = found.head(len(rank)), rank
        one_of_each = np.zeros(int(rank.max()) + 1 if len(rank) else 0, np.intp)
        one_of_each[rank] = np.arange(len(rank))
        self.labels, self.bare = tidy.gather(one_of_each), self.bare.gather(one_of_each)
        narrow = next(dtype for dtype in (np.int8, np.int16, np.int32) if len(one_of_each) <= np.iinfo(dtype).max)
        self.codes = _looked_up(rank.astype(narrow), series.to_physical().fill_null(len(found) - 1))
        self.marked = self.bare.is_in(reading.markers).to_numpy()
        weak = reading.options.missing is None
        self.absent = self.marked | self.bare.is_in(WEAK_MARKERS).to_numpy() if weak else self.marked

    def column(self) -> Column | Doubt:
        if self.like is Kind.TEXT or (self.absent.all() and not self.like):
            return self._text()
        found = self._boolean() if self.like in (None, Kind.BOOLEAN) else None
        measured = self._measured() if found is None else found
        return self._text() if measured is None else measured

    def _measured(self) -> Column | Doubt | None:
        unknown = self.bare.str.to_lowercase().is_in(UNKNOWN_WORDS).to_numpy() & ~self.absent
        unknown &= self.reading.options.missing is None
        self.absent = self.absent | unknown
        if self.absent.all() and not self.like:
            return None
        found = None if self.like is Kind.DATE else self._numbers()
        if found is None and self.like in (None, Kind.DATE):
            found = self._dates()
        if found is not None and unknown.any():
            self._say(f"has {listed(list(map(quoted, self.bare.filter(unknown))), most=3)}, read as missing")
        return found

    def _rows(self, spellings: Mask) -> Mask | None:
        return some(spellings[self.codes]) if spellings.any() else None

    def _say(self, text: str) -> None:
        self.reading.notes.append(f"column `{self.name}` {text}")

    def _text(self) -> Column:
        labels = tuple(self.labels.to_list())
        if len(labels) <= 1000 and not self.like:
            first: dict[str, str] = {}
            for label in labels:
                twin = first.setdefault(unicodedata.normalize("NFKC", label).casefold().strip().rstrip("."), label)
                if twin != label and len(twin) > 2:
                    self._say(f"has both {quoted(twin)} and {quoted(label)}, which count as different values")
                    break
        return Column(self.name, Kind.TEXT, self.codes, self._rows(self.marked), labels)

    def _boolean(self) -> Column | None:
        if (~self.absent).sum() > 20:
            return None
        words = [word for word, absent in zip(self.bare.to_list(), self.absent, strict=True) if not absent]
        truths = [_TRUTH.get(word.lower()) for word in words]
        # A lone "F" or "N" is a sex or a compass point, and zeros and ones alone are numbers first.
        alone = len(set(truths)) == 1 and len(words[0]) == 1
        if None in truths or all(map(str.isdigit, words)) or (alone and not self.like):
            return None
        values = np.zeros(len(self.bare), np.bool_)
        values[~self.absent] = truths
        counts = np.bincount(self.codes, minlength=len(values))[~self.absent] if len(words) > 2 else [0, 0]
        commonest = {truths[at]: words[at] for at in sorted(range(len(words)), key=lambda at: counts[at])}
        pair = next(pair for pair in _PAIRS if words[0].lower() in pair)
        styled = str.upper if words[0].isupper() else str.title if words[0].istitle() else str.lower
        labels = tuple(commonest.get(truth, styled(pair[truth])) for truth in (0, 1))
        raw = zip(self.raw, self.raw_codes, strict=True)
        spellings = sorted((word, bool(values[at])) for word, at in raw if not self.absent[at] and word not in labels)
        return Column(self.name, Kind.BOOLEAN, values[self.codes], self._rows(self.absent), labels, tuple(spellings))

    def _mostly(self, spellings: Mask) -> bool:
        """Whether these spellings fill at least half of the cells that are not missing."""
        if (spellings | self.absent).all() or not spellings.any():
            return bool((spellings | self.absent).all())
        counts = np.bincount(self.codes, minlength=len(spellings))[~self.absent]
        return bool(2 * counts[spellings[~self.absent]].sum() >= counts.sum())

    def _numbers(self) -> Column | Doubt | None:
        if not self.like and not self._mostly(self.bare.str.contains(_NUMBER_LIKE).to_numpy()):
            return None
        cells, options = self.reading.cells, self.reading.options
        amounts = parse_numbers(self.bare.set(pl.Series(self.absent), None))
        given = "." if self.name in cells.point_columns else options.decimal
        fitting = self._fitting(amounts.by_mark, given, "a number", amounts.are_codes or len(amounts.units) > 2)
        if not fitting:
            return None
        units = [unit for unit in amounts.units if unit]
        if len(units) > 1 or amounts.units == ["", "%"]:
            if len(units) < 4 or not any(unit.isalpha() for unit in units):
                self._say(f"mixes units ({listed([unit or 'none' for unit in amounts.units], most=4)}), so it is text")
            return None
        if not self.like:
            some_reading = next(iter(fitting.values())).values
            if amounts.are_codes:
                return None
            if units and units[0].isalpha() and some_reading.dtype.kind == "i" and len(some_reading) <= 10:
                return None  # "36 months" and "60 months" are categories
            digits_only = self.bare.str.contains("^[0-9]*$").all()
            if digits_only and not cells.all_text and some_reading.max() > 1:
                self._say("holds digits that are stored as text, so it is text; convert it if they are numbers")
                return None
        if units:
            self._say(f"was read as numbers, without the {units[0]}")

        def build(mark: str) -> Column:
            if mark == "," and cells.separator == "," and not given and ("." not in fitting or differ.any()):
                self._say("was read with a decimal comma; --decimal point keeps it as text")
            values = fitting[mark].values[self.codes]
            return number_column(self.name, values, self._rows(self.absent), options.missing, self.like)

        differ = self._differences(fitting)
        commas = self.bare.filter(differ).str.contains(",", literal=True).any()
        return self._choose("decimal", fitting, given, build, None if commas or cells.separator == ";" else ".")

    def _dates(self) -> Column | Doubt | None:
        if not self.like and not self._mostly(self.bare.str.contains(DATE_LIKE).to_numpy()):
            return None
        by_order, zoned = parse_dates(self.bare)
        given = self.reading.options.dates
        fitting = self._fitting(by_order, given, "a date")
        if not fitting:
            return None
        if zoned:
            self._say("has times with an offset, which were converted to UTC")

        def build(order: str) -> Column:
            return date_column(self.name, fitting[order].values[self.codes], self._rows(self.absent))

        dotted = self.bare.filter(~self.absent).str.contains(r"^[0-9]+\.").all()  # no country writes 12.31.2020
        return self._choose("dates", fitting, given, build, "day-first" if dotted else None)

    def _fitting(
        self, readings: dict[str, Parsed], given: str | None, noun: str, codes: bool = False
    ) -> dict[str, Parsed]:
        """The readings that fit every cell. Where one nearly does, the cells that spoil it are named."""
        allowed = {given: readings[given]} if given else readings
        fitting = {choice: parsed for choice, parsed in allowed.items() if (parsed.fits | self.absent).all()}
        if fitting:
            return fitting
        nearest = max(allowed.values(), key=lambda parsed: parsed.fits.sum())
        strays = ~nearest.fits & ~self.absent
        if not self.like and (codes or not self._mostly(nearest.fits)):
            if given and any((parsed.fits | self.absent).all() for parsed in readings.values()):
                self._say(f"is text, since its cells are not written as `{_CHOICES.get(given, given)}` says")
            return {}
        rows = np.flatnonzero(strays[self.codes])
        cell = self.bare[int(self.codes[rows[0]])]
        more = f" (nor are {len(rows) - 1:,} more)" if len(rows) > 1 else ""
        others = "the column was in the earlier table" if self.like else "most of the column is"
        noun = "true or false" if self.like is Kind.BOOLEAN else noun
        place = self.reading.cells.place(rows[0])
        message = f"{place}: {quoted(cell)} in `{self.name}` is not {noun}{more}, though {others}"
        markers = self.bare.filter((self.absent | strays) & (self.bare != "").to_numpy()).head(8).to_list()
        listable = strays.sum() <= 5 and not any("," in marker or not marker.isprintable() for marker in markers)
        hint = "correct it" + (f", or give --missing '{','.join(markers)}'" if listable else "")
        if rows.tolist() == [0] and (file_rows := self.reading.cells.file_rows) is not None:
            hint += f", or --header-row {file_rows[0]} if the names are in that row"
        measured = nearest.values.dtype.kind != "i" or nearest.fits.sum() > _FEW_VALUES
        # Cells that fit the other convention make a column that is half misread, whichever is chosen.
        torn = noun == "a date" and (np.logical_or.reduce([p.fits for p in readings.values()]) | self.absent).all()
        if self.like or torn or (measured and strays.sum() <= 5 and len(rows) <= max(1, len(self.codes) // 10)):
            raise InputError(message, hint="write all of its dates in one order" if torn and not given else hint)
        self.reading.notes.append(f"{message}, so the column is text; otherwise {hint}")
        return {}

    def _differences(self, fitting: dict[str, Parsed]) -> Mask:
        values: list[NDArray[Any]] = [parsed.values for parsed in fitting.values()]
        return (values[0] != values[-1]) & ~self.absent

    def _choose(
        self,
        option: str,
        fitting: dict[str, Parsed],
        given: str | None,
        build: Callable[[str], Column],
        usual: str | None,
    ) -> Column | Doubt:
        if len(fitting) == 1 and not given:
            self.reading.shown[option].update(fitting)
        differ = self._differences(fitting)
        if not differ.any():
            return build(next(iter(fitting)))
        row = int(differ[self.codes].argmax())
        at, place = int(self.codes[row]), self.reading.cells.place(row)
        meanings = [str(parsed.values[at]).removesuffix("T00:00:00.000000") for parsed in fitting.values()]
        error = InputError(
            f"{place}: {quoted(self.bare[at])} in `{self.name}` could be {' or '.join(meanings)}",
            hint="give " + " or ".join(f"--{option} {_CHOICES.get(choice, choice)}" for choice in fitting),
        )
        return Doubt(option, build, usual, error)
