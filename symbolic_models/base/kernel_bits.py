"""The steps that kernels take on single words, and on sets of numbers that are held as words."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from symbolic_models.base.bits import Words
from symbolic_models.base.kernels import inlined, instruction

Reals = NDArray[np.float64]
Integers = NDArray[np.int64]
NO_BITS, ONE, ALL_BITS = np.uint64(0), np.uint64(1), np.uint64(2**64 - 1)
MIXER = np.uint64(0x9E37_79B9_7F4A_7C15)  # an odd number with no pattern, for digests


@instruction
def popcount(_: Any, word: Any) -> Any:
    """The number of ones in a 64-bit word. LLVM vectorises this, as it does no loop of shifts."""
    return numba.int64(word), lambda _, builder, __, arguments: builder.ctpop(arguments[0])


@instruction
def lowest_bit(_: Any, word: Any) -> Any:
    """The position of the lowest one in a 64-bit word that is not zero."""
    defined_for_zero = ir.Constant(ir.IntType(1), 0)
    return numba.int64(word), lambda _, builder, __, arguments: builder.cttz(arguments[0], defined_for_zero)


@inlined
def at(index: int) -> Any:
    """An index that numba need not test for being negative."""
    return np.uint64(index)


@inlined
def bit(member: int) -> np.uint64:
    """A member's bit within its word."""
    return ONE << np.uint64(member & 63)


@inlined
def holds(line: Words, member: int) -> bool:
    return line[at(member >> 6)] & bit(member) != NO_BITS


@inlined
def list_members(line: Words, members: Integers) -> int:
    """Write them down in ascending order, and give their number."""
    count = 0
    for part in range(len(line)):
        word = line[part]
        while word:
            members[count] = 64 * part + lowest_bit(word)
            count += 1
            word &= word - ONE
    return count


@inlined
def first_lacking(wanted: Words, line: Words) -> int:
    """The lowest member of `wanted` that is not in `line`, or -1."""
    for part in range(len(line)):
        if wanted[part] & ~line[part]:
            return 64 * part + lowest_bit(wanted[part] & ~line[part])
    return -1
