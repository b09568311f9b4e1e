"""Versions and codes that look like decimals, and that reading them as numbers would confuse: 1.1 and 1.10."""

import re

import polars as pl

from symbolic_models.readers.cells import name_words

VERSION = r"^[0-9]+(?:\.[1-9]?[0-9])?$"  # a minor number counts, so it has no leading zero
PADDED = r"\.[0-9]+0$"
_CODE_WORDS = {
    *("version", "ver", "release", "build", "revision", "rev", "firmware"),
    *("section", "chapter", "clause", "paragraph", "question", "item", "code", "id", "sku", "icd", "wbs"),
}


def is_code_name(name: str) -> bool:
    words = [word for word in name_words(name) if word not in ("no", "nr", "number")]
    return bool(words) and words[-1] in _CODE_WORDS


def are_named_codes(name: str, spellings: pl.Series) -> bool:
    """Whether the name says so, and some cell has a zero that is not there to give all the same length."""
    if not is_code_name(name) or not spellings.str.contains(r"^[0-9]+(?:\.[0-9]+)?$").all():
        return False
    uneven = spellings.str.extract(r"\.(.*)").str.len_bytes().drop_nulls().n_unique() > 1
    return (uneven and spellings.str.contains(PADDED).any()) or spellings.str.contains(r"^0[0-9]").any()


def are_versions(spellings: pl.Series) -> bool:
    """Whether the digits after the point count on to 10, as in 1.1, 1.2, 1.10 or in 3.9, 3.10, 3.11.

    Measurements with two decimals spread over the same range as those with one. Minor numbers of two digits
    crowd at its low end.
    """
    if not spellings.str.contains(VERSION).all():
        return False
    minors: dict[str, set[int]] = {}
    for major, minor in re.findall(r"(\d+)\.(\d+)", " ".join(spellings)):
        minors.setdefault(major, set()).add(int(minor))
    low = all(max(each) < 50 for each in minors.values())
    return any(_unbroken(each) or (low and _crowded(each)) for each in minors.values())


def _unbroken(minors: set[int]) -> bool:
    return 10 <= max(minors) < 90 and minors >= set(range(1, max(minors)))


def _crowded(minors: set[int]) -> bool:
    """With a 10 or a 20 that only its neighbour, or the 1 or 2 beside it, explains."""
    short = max((minor for minor in minors if minor < 10), default=0)
    padded = minors & {10, 20, 30, 40}
    return 10 * short >= 2 * max(minors) and any(minors & {minor // 10, minor - 1, minor + 1} for minor in padded)


def may_be_codes(name: str, spellings: pl.Series) -> bool:
    """Whether these cells may be a few from a column of codes, and would lose a zero as numbers."""
    versions = spellings.str.contains(VERSION).all() and not spellings.str.contains(r"\.[5-9][0-9]").any()
    return (versions or is_code_name(name)) and spellings.str.contains(PADDED).any()
