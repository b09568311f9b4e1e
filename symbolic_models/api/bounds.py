"""The options that are counts, such as `limit` and `min_support`, in each way that they may be written."""

import math
import sys
from typing import Literal

from symbolic_models.api.shares import Share, amount_of
from symbolic_models.base import limits
from symbolic_models.base.errors import InputError, LimitError

Limit = int | Literal["auto", "all"] | None


def check_count(name: str, value: object, least: int = 0) -> None:
    """Refuse an option such as `limit` that is not a whole number from `least` up."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or value.__index__() < least:
        raise InputError(f"--{name.replace('_', '-')} must be a whole number from {least} up, not {value!r}")


def check_max_size(max_size: int | None, least: int) -> None:
    if max_size is not None:
        check_count("max-size", max_size, least)
        if max_size > limits.MAX_SIZE:
            hint = "explain --match exact takes any length"
            raise LimitError(f"--max-size {max_size} is past the limit of {limits.MAX_SIZE}", hint=hint)


def limit_of(limit: Limit, default: int | None, least: int = 0) -> int | None:
    """The number that a `limit` stands for, or None for all."""
    text = "all" if limit is None else str(limit)
    if text in ("all", "auto"):
        return default if text == "auto" else None
    if not text.isdecimal() or int(text) < least:
        raise InputError(f"--limit must be a whole number from {least} up, or all, not {limit!r}")
    return min(int(text), sys.maxsize)


def support_of(given: Share | None, total: int) -> int:
    """The least number of elements that a `min_support` stands for."""
    text = "0" if given is None else str(given).strip()
    if text.isdecimal():
        return int(text)
    if amount := amount_of(text):
        if amount.number == 1 and not amount.percent:
            raise InputError(f"a --min-support of {text} could be one element or all", hint="write 1 or 100%")
        if amount.share <= 1:
            return math.ceil(amount.share * total)
        if amount.number.denominator == 1 and not amount.percent:
            return int(amount.number)
    raise InputError(f"--min-support must be a number of elements, or a share such as 0.05 or 5%, not {given!r}")
