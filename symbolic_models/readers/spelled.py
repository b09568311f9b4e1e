"""The kind of a column of text, found from its distinct spellings."""

import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask
from symbolic_models.base.columns import Column, Kind
from symbolic_models.base.errors import InputError
from symbolic_models.base.wording import listed
from symbolic_models.readers.cells import quoted
from symbolic_models.readers.codes import are_named_codes, are_versions
from symbolic_models.readers.dates import SERIAL, are_serials, date_column, is_date_name, parse_dates
from symbolic_models.readers.numbers import Parsed, number_column, parse_numbers, some
from symbolic_models.readers.reading import Doubt, Reading
from symbolic_models.readers.spellings import Spellings

_PAIRS = (
    *(("false", "true"), ("no", "yes"), ("n", "y"), ("f", "t"), ("0", "1")),
    *(("falsch", "wahr"), ("faux", "vrai"), ("falso", "verdadero")),  # as Excel saves them
    *(("nein", "ja"), ("non", "oui")),
)
_TRUTH = {word: truth for pair in _PAIRS for truth, word in enumerate(pair)}
_FEW_VALUES = 25  # up to here, whole numbers beside words ("3", "4", "5 or more") may well be categories
_CHOICES = {".": "point", ",": "comma"}


class Spelled:
    """One column, on its way to a kind."""

    def __init__(self, name: str, spellings: Spellings, reading: Reading, like: Column | None) -> None:
        self.name, self.spellings, self.reading, self.like = name, spellings, reading, like.kind if like else None
        self.bare, self.codes = spellings.bare, spellings.codes
        self.absent = spellings.marked | spellings.weak

    def column(self) -> Column | Doubt:
        if self.like is Kind.TEXT or (self.absent.all() and not self.like):
            return self._text()
        found = self._boolean() if self.like in (None, Kind.BOOLEAN) else None
        measured = self._measured() if found is None else found
        return self._text() if measured is None else measured

    def _measured(self) -> Column | Doubt | None:
        unknown = self.spellings.unknown & ~self.absent
        self.absent = self.absent | unknown
        if self.absent.all() and not self.like:
            return None
        named = self.reading.from_sheet and is_date_name(self.name)
        dated = self.like is Kind.DATE or (not self.like and (named or self._mostly(self.spellings.date_like)))
        serials = dated and are_serials(self.bare.filter(~self.absent))
        found = None if self.like is Kind.DATE or serials else self._numbers()
        if found is None and self.like in (None, Kind.DATE):
            found = self._dates(serials)
        if found is not None and unknown.any():
            self._say(f"has {listed(list(map(quoted, self.bare.filter(unknown))), most=3)}, read as missing")
        return found

    def _rows(self, spellings: Mask) -> Mask | None:
        return some(spellings[self.codes]) if spellings.any() else None

    def _say(self, text: str) -> None:
        self.reading.notes.append(f"column `{self.name}` {text}")

    def _text(self) -> Column:
        labels = tuple(self.spellings.labels.to_list())
        if len(labels) <= 1000 and not self.like:
            first: dict[str, str] = {}
            for label in labels:
                twin = first.setdefault(unicodedata.normalize("NFKC", label).casefold().strip().rstrip("."), label)
                if twin != label and len(twin) > 2:
                    self._say(f"has both {quoted(twin)} and {quoted(label)}, which count as different values")
                    break
        return Column(self.name, Kind.TEXT, self.codes, self._rows(self.spellings.marked), labels)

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
        raw = zip(self.spellings.raw, self.spellings.raw_codes, strict=True)
        spellings = sorted((word, bool(values[at])) for word, at in raw if not self.absent[at] and word not in labels)
        return Column(self.name, Kind.BOOLEAN, values[self.codes], self._rows(self.absent), labels, tuple(spellings))

    def _mostly(self, spellings: Mask) -> bool:
        """Whether these spellings fill at least half of the cells that are not missing."""
        if (spellings | self.absent).all() or not spellings.any():
            return bool((spellings | self.absent).all())
        counts = np.bincount(self.codes, minlength=len(spellings))[~self.absent]
        return bool(2 * counts[spellings[~self.absent]].sum() >= counts.sum())

    def _numbers(self) -> Column | Doubt | None:
        if not self.like and not self._mostly(self.spellings.number_like):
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
            if amounts.are_codes or self._dotted_codes():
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

    def _dotted_codes(self) -> bool:
        present = self.bare.filter(~self.absent)
        if are_named_codes(self.name, present):
            return True
        versions = self.reading.options.decimal != "." and are_versions(present)
        if versions:
            self._say("is text, since it counts as versions do (1.9, 1.10); --decimal point reads it as numbers")
        return versions

    def _dates(self, serials: bool) -> Column | Doubt | None:
        if not self.like and not serials and not self._mostly(self.spellings.date_like):
            return None
        by_order, zoned = parse_dates(self.bare, serials)
        given = self.reading.options.dates
        fitting = self._fitting(by_order, given, "a date")
        if not fitting:
            return None
        if serials:
            self._say("has a spreadsheet's numbers for dates, such as 45322 for 2024-01-31, which were read as dates")
        if zoned:
            self._say("has times with an offset, which were converted to UTC")

        def build(order: str) -> Column:
            return date_column(self.name, fitting[order].values[self.codes], self._rows(self.absent))

        dotted = (
            self.bare.filter(~self.absent).str.contains(rf"^[0-9]+\.|{SERIAL}").all()
        )  # no country writes 12.31.2020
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
