"""Sets of rows as 64-bit words. Row i is bit i % 64 of word i // 64, and spare bits are zero."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]
Mask = NDArray[np.bool_]
WholeNumbers = NDArray[Any]  # int64, or Python's integers where a sum could overflow


def word_count(rows: int) -> int:
    return (rows + 63) // 64


def pack(mask: Mask) -> Words:
    """Pack the last axis."""
    packed = np.packbits(mask, axis=-1, bitorder="little")
    words = np.zeros((*mask.shape[:-1], word_count(mask.shape[-1])), np.uint64)
    words.view(np.uint8)[..., : packed.shape[-1]] = packed
    return words


def unpack(words: Words, rows: int) -> Mask:
    """Unpack the last axis."""
    octets = np.ascontiguousarray(words).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=rows, bitorder="little").view(np.bool_)


def all_rows(rows: int) -> Words:
    words = np.full(word_count(rows), np.iinfo(np.uint64).max, np.uint64)
    if rows % 64:
        words[-1] = (1 << rows % 64) - 1
    return words


def truth_columns(variables: int) -> Words:
    """The rows of a truth table in which each variable is true."""
    rows = np.arange(1 << variables, dtype=np.int32)
    return np.array([pack(rows >> place & 1 == 1) for place in range(variables)])


def count(words: Words) -> int:
    return int(np.bitwise_count(words).sum(dtype=np.int64))


def as_integers(lines: Words) -> list[int]:
    return [int.from_bytes(line.tobytes(), "little") for line in lines]


def members(bits: int) -> Iterator[int]:
    """The places of the ones in a set that is held as a number, ascending."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
