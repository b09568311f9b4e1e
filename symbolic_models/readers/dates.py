"""Dates and times as people write them."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask
from symbolic_models.base.columns import Column, Kind
from symbolic_models.readers.cells import name_words
from symbolic_models.readers.numbers import Parsed

_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
)
_MONTHS = {
    name[:size]: str(at)
    for names in _MONTH_NAMES
    for at, name in enumerate(names.split(), 1)
    for size in (3, 4, 10)
    if name[:size] != "jui"  # June or July
} | {"mrz": "3"}
_MONTH = "|".join(_MONTHS)
_DAY = r"([0-9]{1,2})(?:st|nd|rd|th)?"
_YEAR = r"([0-9]{4}|[0-9]{2})\b"
_AS_YEAR_FIRST = (
    (r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ", ""),
    (rf"^{_DAY}\.?[ /-]?({_MONTH})\.?,?[ /-]?{_YEAR}", "${3}-${2}-${1}"),
    (rf"^({_MONTH})\.?[ /-]{_DAY},?[ /-]{_YEAR}", "${3}-${1}-${2}"),
    (r"^([0-9]{4})年([0-9]{1,2})月([0-9]{1,2})日", "${1}-${2}-${3}"),
)
_STAMP = (
    rf"^(?<first>[0-9]{{4}}|[0-9]{{1,2}})(?<gap>[-/.]) ?(?<middle>[0-9]{{1,2}}|{_MONTH})"
    r"[-/.] ?(?<last>[0-9]{4}|[0-9]{1,2})"
    r"(?:(?:t|:|,? +)(?<hour>[0-9]{1,2}):(?<minute>[0-5][0-9])(?::(?<second>[0-5][0-9](?:[.,][0-9]+)?))?"
    r" ?(?<half>[ap]m)? ?(?<zone>z|utc|gmt)?(?:(?<east>[-+])(?<zone_hour>[0-9]{1,2}):?(?<zone_minute>[0-9]{2})?)?)?$"
)
DATE_LIKE = rf"(?i)[0-9][-/.年] ?[0-9]{{1,2}}[-/.月] ?[0-9]|(?:{_MONTH}).*[0-9]{{2}}"
# A spreadsheet's count of days, from 1927 to 2050. Today's dates in R and Stata are counts below 30,000.
SERIAL = r"^(?:[1-4][0-9]|5[0-4])[0-9]{3}(?:[.,][0-9]+)?$"
_RECENT_SERIAL = r"^[3-5][0-9]{4}\b"
_DATE_WORDS = {"date", "datum", "fecha", "datetime", "timestamp", "dob", "birthdate", "birthday", "deadline"}


def is_date_name(name: str) -> bool:
    """`date`, `Order Date`, `date_of_birth` or `created_at`, but not `sales_to_date`, `date_id` or `days`."""
    words = name_words(name)
    if not words or {"to", "per", "by", "id", "key", "count", "days", "julian"}.intersection(words):
        return False
    stamped = words[0].endswith("ed") and words[-1] in ("at", "on")
    return stamped or words in (["day"], ["when"]) or bool(_DATE_WORDS & {words[0], words[-1]}) or "datum" in words[-1]


def are_serials(spellings: pl.Series) -> bool:
    """Whether some are a spreadsheet's numbers for recent dates, and none is another number."""
    serial, written = spellings.str.contains(SERIAL), spellings.str.contains(DATE_LIKE)
    return (serial | written).all() and (serial & spellings.str.contains(_RECENT_SERIAL)).any()


def parse_dates(spellings: pl.Series, serials: bool) -> tuple[dict[str, Parsed], bool]:
    """Read each spelling with the day first, and with the month first. Also says whether any names a time zone."""
    text = spellings.str.to_lowercase()
    if serials:
        days = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
        stamps = (((days - 25_569) * 86_400).round().cast(pl.Int64, strict=False) * 1000).cast(pl.Datetime("ms"))
        text = stamps.cast(pl.String).zip_with(text.str.contains(SERIAL), text)
    for pattern, replacement in _AS_YEAR_FIRST:
        text = text.str.replace(pattern, replacement)
    parts = text.str.extract_groups(_STAMP).struct.unnest()

    def number(name: str) -> NDArray[np.int64]:
        digits = parts[name].replace(_MONTHS) if name == "middle" else parts[name]
        return digits.cast(pl.Int64).fill_null(0).to_numpy()

    def holds(condition: pl.Expr) -> Mask:
        return parts.select(condition.fill_null(False)).to_series().to_numpy()

    first, middle, last, hour = map(number, ("first", "middle", "last", "hour"))
    size = {name: pl.col(name).str.len_bytes() for name in ("first", "middle", "last")}
    year_first = holds((size["first"] == 4) | (size["middle"] > 2))
    # "1.2.10" is a version, and "1-2-10" a code.
    short_year = (size["last"] == 2) & ((pl.col("gap") == "/") | ((size["first"] == 2) & (size["middle"] == 2)))
    fits = (year_first | holds((size["last"] == 4) | short_year)) & (hour < 24)
    year = np.where(year_first, first, last)
    year = np.where(holds((size["first"] < 4) & (size["last"] < 4)), year + np.where(year < 69, 2000, 1900), year)

    hour = np.where(holds(pl.col("half").is_not_null()), hour % 12 + 12 * holds(pl.col("half") == "pm"), hour)
    offset = (number("zone_hour") * 60 + number("zone_minute")) * np.where(holds(pl.col("east") == "-"), -1, 1)
    seconds = parts["second"].str.replace(",", ".", literal=True).cast(pl.Float64).fill_null(0).to_numpy()
    time = ((hour * 60 + number("minute") - offset) * 60_000_000 + np.rint(seconds * 1e6).astype(np.int64)).view(
        "m8[us]"
    )

    def parsed(month: NDArray[np.int64], day: NDArray[np.int64]) -> Parsed:
        month, day = np.where(year_first, middle, month), np.where(year_first, last, day)
        start = ((year - 1970) * 12 + month - 1).astype("M8[M]")
        date = start.astype("M8[D]") + (day - 1)
        return Parsed(date + time, fits & (year > 0) & (month >= 1) & (month <= 12) & (date.astype("M8[M]") == start))

    by_order = {"day-first": parsed(middle, first), "month-first": parsed(first, middle)}
    return by_order, bool(holds(pl.col("east").is_not_null()).any())


def date_column(name: str, stamps: NDArray[Any], missing: Mask | None) -> Column:
    """Days, unless some cell has a time of day."""
    if missing is not None:
        stamps = np.where(missing, np.datetime64(0, "D"), stamps)
    days = stamps.astype("M8[D]", copy=False)
    return Column(name, Kind.DATE, days if (days == stamps).all() else stamps.astype("M8[us]", copy=False), missing)
