"""How the elements of a product are written in BDD variables."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate
from operator import and_
from typing import Any

from oxidd.bcdd import BCDDFunction as Bdd
from oxidd.util import BooleanOperator

from symbolic_models.base import limits
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import LimitError
from symbolic_models.universe import integers
from symbolic_models.universe.conjoining import all_of
from symbolic_models.universe.integers import Integer
from symbolic_models.universe.managers import new_manager
from symbolic_models.universe.products import Product

COPIES = 6
"""Each bit has a variable for the element under test (copy 0) and, next to it, one for each of five others."""

_NARROW = 4  # bits of a dimension that is better kept together than interleaved with the others
_MOST_INTERLEAVED = 14  # dimensions. Each may double a diagram, even that of the codes which stand for an element.


def _interleaved(widths: Sequence[int]) -> dict[int, int]:
    """For each dimension whose bits alternate with those of others, the number of its group.

    Sums and comparisons of wide numbers stay small only if bits of equal weight are neighbours. But interleaving k
    numbers costs about 2**k nodes, where keeping one of w bits together costs 2**w, so the many and narrow stay whole.
    """
    too_narrow = max(_NARROW, sum(width > _NARROW for width in widths) - 5)
    wide = [place for place, width in enumerate(widths) if width > too_narrow]
    return {place: rank // _MOST_INTERLEAVED for rank, place in enumerate(wide)}


class Encoding:
    """An element's *code* is the bits of its digits, in the order of significance for the universe's order."""

    def __init__(self, space: Product) -> None:
        self.space = space
        self.widths = [(dimension.size - 1).bit_length() for dimension in space.dimensions.values()]
        self.length = sum(self.widths)
        if self.length > limits.BDD_VARIABLES:
            raise LimitError(f"one {space.noun} takes {self.length:,} bits, and the limit is {limits.BDD_VARIABLES:,}")
        bits = [(place, weight) for place, width in enumerate(self.widths) for weight in reversed(range(width))]
        groups = _interleaved(self.widths)
        order = sorted(bits, key=lambda bit: (groups[bit[0]], -bit[1]) if bit[0] in groups else (-1, 0))
        levels = {bit: COPIES * level for level, bit in enumerate(order)}
        self.numbers = [levels[bit] for bit in bits]

        nodes = limits.BDD_NODES if self.length > 32 else min(limits.BDD_NODES, 1 << min(max(self.length + 4, 20), 24))
        cache = 1 << max(14, min(self.length + 2, 21))
        self.manager, self.capacity = new_manager(nodes, cache, complement_edges=True)
        self.manager.add_vars(COPIES * self.length)
        self.true, self.false = self.manager.true(), self.manager.false()
        self._codes = [[self.manager.var(number + copy) for number in self.numbers] for copy in range(COPIES)]
        self._starts = list(accumulate(self.widths, initial=0))
        self._bounds: dict[int, list[Bdd]] = {}
        self._valid: dict[int, Bdd] = {}

    def code(self, copy: int) -> list[Bdd]:
        return self._codes[copy]

    def digit(self, dimension: int, copy: int = 0) -> Integer:
        start, width = self._starts[dimension], self.widths[dimension]
        return Integer((*reversed(self.code(copy)[start : start + width]), self.false), 0, (1 << width) - 1)

    def bounds(self, copy: int) -> list[Bdd]:
        """For each dimension that has spare codes: its digit is none of them."""
        if copy not in self._bounds:
            sizes = enumerate(dimension.size for dimension in self.space.dimensions.values())
            self._bounds[copy] = [
                integers.less(self.digit(place, copy), integers.constant(size, self.true))
                for place, size in sizes
                if size & (size - 1)
            ]
        return self._bounds[copy]

    def valid(self, copy: int) -> Bdd:
        """The codes that stand for an element."""
        if copy not in self._valid:
            self._valid[copy] = all_of(self.bounds(copy), self.true)
        return self._valid[copy]

    def exists(self, copy: int, function: Bdd, other: Bdd | None = None) -> Bdd:
        """Some element, written in this copy, satisfies the function, and the other if there is one."""
        variables = reduce(and_, reversed(self.code(copy)), self.true)
        return function.apply_exists(BooleanOperator.AND, self.valid(copy) & (other or self.true), variables)

    def substitution(self, codes: dict[int, Sequence[Bdd]]) -> Any:
        """Puts other codes in the place of these copies."""
        pairs = [(v + copy, bit) for copy, code in codes.items() for v, bit in zip(self.numbers, code, strict=True)]
        return Bdd.make_substitution(pairs)

    def count(self, function: Bdd) -> int:
        return function.sat_count(COPIES * self.length) >> (COPIES - 1) * self.length

    def bits(self, position: int) -> list[bool]:
        digits = zip(self.space.digits(position), self.widths, strict=True)
        return [bool(digit >> weight & 1) for digit, width in digits for weight in reversed(range(width))]

    def at_positions(self, positions: Sequence[int]) -> Bdd:
        function = self.false
        for position in positions:
            check_deadline()
            literals = sorted(zip(self.numbers, self.code(0), self.bits(position), strict=True), reverse=True)
            function |= reduce(and_, (variable if bit else ~variable for _, variable, bit in literals), self.true)
        return function

    def positions(self, function: Bdd) -> Iterator[int]:
        """The elements that satisfy a function of valid codes, in the universe's order."""
        pending = [(function, 0, 0)] if function.satisfiable() else []
        while pending:
            function, depth, code = pending.pop()
            if depth == self.length:
                check_deadline()
                yield self._position(code)
                continue
            for bit, half in zip((1, 0), self.halves(function, self.numbers[depth]), strict=True):
                if half.satisfiable():
                    pending.append((half, depth + 1, 2 * code + bit))

    def halves(self, function: Bdd, number: int) -> tuple[Bdd, Bdd]:
        """The function where a variable is true, and where it is false."""
        top = function.node_var()
        if top is None or top > number:
            return function, function
        if top == number:
            return function.cofactors() or (function, function)
        variable = self.manager.var(number)
        high, low = (function.apply_exists(BooleanOperator.AND, side, variable) for side in (variable, ~variable))
        return high, low

    def _position(self, code: int) -> int:
        if self.space.size == 1 << self.length:
            return code
        position, rest = 0, self.length
        for dimension, width in zip(self.space.dimensions.values(), self.widths, strict=True):
            rest -= width
            position = position * dimension.size + (code >> rest & (1 << width) - 1)
        return position
