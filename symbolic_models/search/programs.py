"""Formulas as the kernels hold them: in postfix order, with literals from 0 up and connectives below 0."""

import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from symbolic_models.base.bits import Words
from symbolic_models.base.kernel_bits import ALL_BITS, NO_BITS, Integers
from symbolic_models.base.kernels import step
from symbolic_models.search.lanes import WIDTH
from symbolic_models.search.regions import Rows, column_start

AND, OR, XOR = -1, -2, -3

Program = tuple[int, ...]
T = TypeVar("T")
_BITWISE: dict[int, Callable[[Any, Any], Any]] = {AND: operator.and_, OR: operator.or_, XOR: operator.xor}


def size_of(program: Program) -> int:
    return (len(program) + 1) // 2


def run(program: Program, leaf: Callable[[int], T], connectives: Mapping[int, Callable[[T, T], T]] = _BITWISE) -> T:
    stack: list[T] = []
    for code in program:
        if code >= 0:
            stack.append(leaf(code))
        else:
            right = stack.pop()
            stack[-1] = connectives[code](stack[-1], right)
    return stack[0]


def joined(connective: int, parts: Iterable[Program]) -> Program:
    first, *rest = parts
    return (*first, *(code for part in rest for code in (*part, connective)))


def tangle(program: Program) -> int:
    """Lower for the easier to read: fewer junctions once they are flat, and then more leaves side by side."""
    tops: list[tuple[int, int]] = []  # each operand's connective, and the leaves directly under that
    junctions = widest = 0
    for code in program:
        leaves = 1
        if code < 0:
            operands = tops.pop(), tops.pop()
            junctions += 1 - sum(top == code for top, _ in operands)
            leaves = sum(count for top, count in operands if top == code or top >= 0)
            widest = max(widest, leaves)
        tops.append((code, leaves))
    return junctions * len(program) - widest


def negated(program: Program) -> Program:
    """By De Morgan's laws. A `xor` is negated through one of its operands."""
    dual = {AND: OR, OR: AND, XOR: XOR}
    flips, backwards = [True], []
    for code in reversed(program):
        flip = flips.pop()
        backwards.append(code if not flip else code ^ 1 if code >= 0 else dual[code])
        if code < 0:
            flips += flip and code != XOR, flip
    return tuple(reversed(backwards))


@step
def evaluate(rows: Rows, program: Integers, length: int, values: Words, first: Integers) -> None:
    """Put the rows where each node holds in `values`, and where its sub-formula starts in `first`.

    So a connective's right operand is the node before it, and its left one ends where the right one starts.
    """
    for node in range(length):
        code, value = program[node], values[node]
        if code >= 0:
            first[node] = node
            base = column_start(rows, code >> 1)
            flip = ALL_BITS if code & 1 else NO_BITS
            for word in range(rows.words):
                value[word] = (rows.bits[base + word * WIDTH] ^ flip) & rows.present[word]
            continue
        left, right = values[first[node - 1] - 1], values[node - 1]
        first[node] = first[first[node - 1] - 1]
        for word in range(rows.words):
            a, b = left[word], right[word]
            value[word] = a & b if code == AND else a | b if code == OR else a ^ b
