"""A shortest formula for every function of four variables, made size by size as far as it is asked for.

A function is its 16 values as the bits of a number. Permuting or negating variables, or negating the result, keeps
the size. So one operand need only range over one function of each of the 222 classes that these moves make.
"""

import threading
from collections.abc import Sequence
from functools import cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from symbolic_models.formula.nodes import And, Junction, Literal, Node, Not, Or, Xor, join
from symbolic_models.knowledge.algebra import OPERATIONS

VARIABLES = 4
ALWAYS = 0xFFFF
COLUMNS = (0xAAAA, 0xCCCC, 0xF0F0, 0xFF00)  # the function of each variable

_Functions = NDArray[np.intp]
_CONNECTIVES: tuple[type[Junction], ...] = (And, Or, Xor)
_OPERATIONS = [OPERATIONS[each] for each in _CONNECTIVES]
_AND, _OR, _XOR = range(3)
_UNKNOWN = -1
_GROWING = threading.Lock()


class Table:
    def __init__(self, xor: bool) -> None:
        self._codes = (_AND, _OR, _XOR) if xor else (_AND, _OR)
        self._sizes = np.full(ALWAYS + 1, _UNKNOWN, np.int8)
        self._negations = np.zeros(ALWAYS + 1, np.int8)
        self._recipes = np.zeros((ALWAYS + 1, 3), np.intp)  # a connective and its two operands
        plain = np.array(COLUMNS)
        self._levels = [np.array([0, ALWAYS]), np.concatenate([plain, plain ^ ALWAYS])]
        self._classes = [[0], [COLUMNS[0]]]
        self._sizes[self._levels[0]], self._sizes[self._levels[1]] = 0, 1
        self._negations[plain ^ ALWAYS] = 1

    def level(self, size: int) -> _Functions:
        """All the functions whose shortest formula has this many leaves."""
        with _GROWING:
            while len(self._levels) <= size:
                self._grow()
        return self._levels[size]

    def shortest(self, function: int, variables: Sequence[Node], care: int = ALWAYS) -> Node:
        """A shortest formula that has the function's values on the rows in `care`."""
        # A function of fewer variables is written without the others.
        size, fitting = 0, np.empty(0, np.intp)
        while not len(fitting):
            fitting = self.level(size)
            fitting = fitting[(fitting ^ function) & care == 0]
            for place in range(len(variables), VARIABLES):
                fitting = fitting[(fitting ^ fitting << (1 << place)) & COLUMNS[place] == 0]
            size += 1
        return self._formula(int(fitting[self._negations[fitting].argmin()]), variables)

    def _formula(self, function: int, variables: Sequence[Node]) -> Node:
        if self._sizes[function] > 1:
            code, *parts = self._recipes[function].tolist()
            return join(_CONNECTIVES[code], [self._formula(part, variables) for part in parts])
        if function in (0, ALWAYS):
            return Literal(function == ALWAYS)
        if function in COLUMNS:
            return variables[COLUMNS.index(function)]
        return Not(variables[COLUMNS.index(function ^ ALWAYS)])

    def _grow(self) -> None:
        size, classes = len(self._levels), []
        for code in self._codes:
            for small in range(1, size // 2 + 1):
                others = self._levels[small]
                for first in self._classes[size - small]:
                    made = _OPERATIONS[code](first, others)
                    for place in np.flatnonzero(self._sizes[made] == _UNKNOWN):
                        if self._sizes[made[place]] == _UNKNOWN:
                            classes.append(int(made[place]))
                            self._add_class(size, code, _images(first), _images(others[place]))
        self._classes.append(classes)
        self._levels.append(np.flatnonzero(self._sizes == size))

    def _add_class(self, size: int, code: int, left: _Functions, right: _Functions) -> None:
        """Of the recipes that the moves give a function, keep the one with the fewest negations."""
        if code == _XOR:
            ways = [(code, left ^ one, right ^ other) for one in (0, ALWAYS) for other in (0, ALWAYS)]
        else:
            ways = [(code, left, right), (_AND + _OR - code, left ^ ALWAYS, right ^ ALWAYS)]
        made = np.concatenate([_OPERATIONS[each](first, second) for each, first, second in ways])
        recipes = np.concatenate([np.stack(np.broadcast_arrays(*way), axis=1) for way in ways])
        negations = self._negations[recipes[:, 1:]].sum(axis=1)
        order = np.argsort(negations, kind="stable")
        functions, firsts = np.unique(made[order], return_index=True)
        best = order[firsts]
        self._sizes[functions], self._negations[functions] = size, negations[best]
        self._recipes[functions] = recipes[best]


@cache
def table(xor: bool) -> Table:
    return Table(xor)


@cache
def _moves() -> _Functions:
    """For each way to permute and negate the variables, the bit that each row goes to."""
    rows = np.arange(1 << VARIABLES)
    values = rows[:, None] >> np.arange(VARIABLES) & 1
    permuted = [values @ (1 << np.array(order)) for order in permutations(range(VARIABLES))]
    return 1 << np.array([each ^ flips for each in permuted for flips in rows])


def _images(function: int) -> _Functions:
    return _moves() @ (function >> np.arange(1 << VARIABLES) & 1)
