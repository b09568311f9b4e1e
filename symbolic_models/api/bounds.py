"""The options that bound a list: `limit` and `min_support`, in each way that they may be written."""

import math
import re
from fractions import Fraction
from typing import Literal

from symbolic_models.api.verb import check_count
from symbolic_models.base.errors import InputError

Limit = int | Literal["auto", "all"] | None

_DECIMAL = re.compile(r"(?P<number>\d*\.?\d+(e[-+]?\d{1,3})?) ?(?P<percent>%)?")


def limit_of(limit: Limit, default: int | None) -> int | None:
    """The number that a `limit` stands for, or None for all."""
    if limit is None or isinstance(limit, str):
        if limit in (None, "all", "auto"):
            return default if limit == "auto" else None
        if str(limit).isdecimal():
            return int(str(limit))
    check_count("limit", limit)
    return int(limit)


def support_of(given: float | str | None, total: int) -> int:
    """The least number of elements that a `min_support` stands for."""
    text = "0" if given is None else str(given).strip()
    if text.isdecimal():
        return int(text)
    if written := _DECIMAL.fullmatch(text):
        number = Fraction(written["number"]) / (100 if written["percent"] else 1)
        if number <= 1:
            return math.ceil(number * total)
        if number.denominator == 1 and not written["percent"]:
            return int(number)
    raise InputError(f"min_support must be a number of elements, or a share such as 0.05 or 5%, not {given!r}")
