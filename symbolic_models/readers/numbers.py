"""Numbers as people write them, and the narrowest kind of column that holds them."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask
from symbolic_models.base.columns import Column, Kind

# Any point but that of "1.234", which may separate thousands.
SURE_POINT = r"^-?0\.|[0-9]{4}\.|\.(?:[0-9]{1,2}$|[0-9]{4}|[0-9]+[eE])"
_EXACT_FLOATS = 2**53
_CURRENCY = r"(?:US|[ACR])?\p{Sc}|USD|EUR|GBP|CHF|JPY"
_UNIT = r"[km]g|[kcm]m|m[lLs]|lbs?|oz|°[CF]?"  # that need no space before them; the "k" of "5k" is no unit
_AMOUNT = (
    rf"^(?<open>\()?(?<sign>[-+])? ?(?<before>{_CURRENCY})? ?(?<inner>[-(])?"
    r"(?<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?(?:[eE][-+]?[0-9]{1,3})?|(?i:inf|infinity))"
    rf"(?<after> ?(?:%|{_CURRENCY})|{_UNIT}| [\p{{L}}°][\p{{L}}/²³]{{0,7}})?(?<close>[-)])?$"
)
_ACCOUNTANTS_ZERO = r"^(\p{Sc}) *-$|^- +(\p{Sc})$"
_LOOKALIKES = dict(zip("０１２３４５６７８９．，－−–’\u2009", "0123456789.,---' ", strict=True)) | {"∞": "inf"}


def _grammar(mark: str, thousands: str) -> str:
    groups = "|".join(f"(?:[{gap}][0-9]{{3}})+" for gap in (thousands, " ", "'"))
    lakhs = "|(?:,[0-9]{2})+,[0-9]{3}" if thousands == "," else ""
    return rf"^(?:(?:[0-9]*|[1-9][0-9]{{0,2}}(?:{groups}{lakhs}))(?:[{mark}][0-9]*)?(?:[eE].+)?|[iI].*)$"


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}


@dataclass(frozen=True, eq=False)
class Parsed:
    """What some spellings mean under one convention. Where one does not `fit`, its value means nothing."""

    values: NDArray[Any]
    fits: Mask


@dataclass(frozen=True, eq=False)
class Amounts:
    by_mark: dict[str, Parsed]
    units: list[str]  # with "" where some number other than zero has none
    are_codes: bool  # whole numbers that no integer gives back: "007", a telephone number, or too many digits


def parse_numbers(spellings: pl.Series) -> Amounts:
    """Read each spelling with a decimal point, and with a decimal comma."""
    spellings = spellings.str.replace_many(_LOOKALIKES).str.replace(_ACCOUNTANTS_ZERO, "${1}0${2}")
    parts = spellings.str.extract_groups(_AMOUNT).struct.unnest().fill_null("")
    digits, close = pl.col("digits"), pl.col("close")
    signs = pl.concat_str("open", "sign", "inner", "close")
    sign = pl.when(signs.is_in(["", "+"])).then(pl.lit("")).when(signs.is_in(["-", "()"])).then(pl.lit("-"))
    unit = pl.concat_str("before", pl.col("after").str.strip_chars())
    # "65-" and "3-" are ranges and grades; an accountant's trailing minus follows an amount.
    sound = (digits != "") & ((close != "-") | digits.str.contains("[.,]").any())
    plain = parts.select(
        (sign + digits.str.replace_all(f"[{thousands}' ]", "").str.replace(",", ".", literal=True))
        .pipe(pl.when(sound & digits.str.contains(_GRAMMARS[mark])).then)
        .alias(mark)
        for mark, thousands in (".,", ",.")
    )
    units = parts.select(unit.filter(digits.str.contains("[1-9]")).unique().sort()).to_series().to_list()
    coded = digits.str.contains(r"^0[0-9]+$") | ((signs == "+") & digits.str.contains(r"^[0-9]{10,}$"))
    codes = parts.select(coded.any() & ~digits.str.contains("[.,]").any()).item()
    by_mark = {series.name: _parsed(series) for series in plain}
    too_long = by_mark["."].values.dtype.kind == "f" and plain["."].str.contains(r"^-?[0-9]+$").all()
    return Amounts(by_mark, units, codes or too_long)


def _parsed(plain: pl.Series) -> Parsed:
    numbers = plain.str.replace(r"\.0*$", "").cast(pl.Int64, strict=False)
    if numbers.null_count() > plain.null_count():
        numbers = plain.cast(pl.Float64, strict=False)
    return Parsed(numbers.fill_null(0).to_numpy(), numbers.is_not_null().to_numpy())


def number_column(
    name: str, values: NDArray[Any], missing: Mask | None, markers: Sequence[str] | None, like: Kind | None = None
) -> Column:
    """Whole floats are integers, and integers that are all 0 or 1 are Boolean. NaN is missing."""
    absent = [] if missing is None else [missing]
    if values.dtype.kind == "f":
        absent.append(np.isnan(values))
        if values.dtype != np.float64:
            # By way of its shortest decimal, so that a float32 0.1 still equals 0.1.
            values = pl.Series(values.astype(np.float32)).cast(pl.String).cast(pl.Float64).to_numpy()
    for marker in markers or ():
        with contextlib.suppress(ValueError):
            absent.append(values == float(marker))
    missing = some(np.logical_or.reduce(absent)) if absent else None
    if missing is not None:
        values = np.where(missing, 0, values)
    low, high = values.min(initial=0).item(), values.max(initial=0).item()
    if values.dtype.kind == "f":
        if like is Kind.REAL or max(-low, high) > _EXACT_FLOATS or not _whole(values[:64]) or not _whole(values):
            return Column(name, Kind.REAL, values, missing)
        values = values.astype(np.int64)
    if like is Kind.REAL and max(-low, high) <= _EXACT_FLOATS:
        return Column(name, Kind.REAL, values.astype(np.float64), missing)
    if low >= 0 and high <= 1 and like in (None, Kind.BOOLEAN) and (like or missing is None or not missing.all()):
        return Column(name, Kind.BOOLEAN, values.astype(np.bool_), missing, ("0", "1"))
    return Column(name, Kind.INTEGER, values.view(np.int64) if values.dtype == np.uint64 else values, missing)


def _whole(values: NDArray[np.float64]) -> bool:
    return bool((values == np.rint(values)).all())


def some(mask: Mask) -> Mask | None:
    return mask if mask.any() else None
