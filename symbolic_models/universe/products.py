"""Universes of all combinations: a range, a product of finite domains, all binary grids."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from symbolic_models.base.columns import Kind, Value
from symbolic_models.base.errors import InputError
from symbolic_models.universe.faults import merged
from symbolic_models.universe.protocol import Element
from symbolic_models.universe.spaces import Lookup, Space, read_as, shown
from symbolic_models.universe.vectors import Positions, Vector, column_of, either, from_column, integer_type, kind_of


class Dimension:
    """The values of one feature, in order. An element has one *digit* for it: the place of its value."""

    def __init__(self, name: str, values: range | tuple[Value, ...]) -> None:
        if not values:
            raise InputError(f"`{name}` has no values, so the universe would be empty")
        self.values: range | tuple[Value, ...]
        if isinstance(values, range) and values.step == 1:
            self.values, self.kind, self.size = values, Kind.INTEGER, values.stop - values.start
            return
        kinds = {kind_of(value) for value in values}
        if len(kinds) > 1 and kinds != {Kind.INTEGER, Kind.REAL}:
            raise InputError(f"the values of `{name}` mix {' and '.join(sorted(kinds))}", hint="give it one kind")
        self.values = tuple(dict.fromkeys(values))
        self.kind, self.size = Kind.REAL if len(kinds) > 1 else kinds.pop(), len(self.values)

    @cached_property
    def vector(self) -> Vector:
        if not isinstance(self.values, range):
            return from_column(column_of("", self.values))
        low, high = self.values[0], self.values[-1]
        return Vector(Kind.INTEGER, np.arange(low, high + 1, dtype=integer_type(low, high)), low=low, high=high)

    @cached_property
    def lookup(self) -> Lookup:
        return Lookup(self.values if isinstance(self.values, range) else self.vector)

    @cached_property
    def _digits(self) -> dict[Value | None, int]:
        return {read_as(self.kind, value): digit for digit, value in enumerate(self.values)}

    def digit(self, spelling: object) -> int | None:
        value = read_as(self.kind, spelling)
        if not isinstance(self.values, range):
            return self._digits.get(value)
        return value - self.values.start if isinstance(value, int) and value in self.values else None


class Product(Space):
    """Elements come in dictionary order: the last dimension changes fastest."""

    def __init__(self, dimensions: Mapping[str, range | tuple[Value, ...]]) -> None:
        super().__init__()
        self.dimensions = {name: Dimension(name, values) for name, values in dimensions.items()}
        self.places = {name: place for place, name in enumerate(dimensions)}
        self.size = math.prod(dimension.size for dimension in self.dimensions.values())
        self.features = self.parts = {name: dimension.kind for name, dimension in self.dimensions.items()}
        kinds = list(self.parts.values())
        self.noun = "combination" if len(kinds) != 1 else "number" if kinds == [Kind.INTEGER] else "element"

    @cached_property
    def largest_integer(self) -> int:
        """The greatest magnitude among the values of the integer dimensions."""
        integers = (d.values for d in self.dimensions.values() if d.kind is Kind.INTEGER)
        ends = (end for each in integers for end in ((each[0], each[-1]) if isinstance(each, range) else each))
        return max((abs(end) for end in ends if isinstance(end, int)), default=0)

    def digits(self, position: int) -> list[int]:
        found = []
        for dimension in reversed(self.dimensions.values()):
            position, digit = divmod(position, dimension.size)
            found.append(digit)
        return found[::-1]

    def element(self, position: int) -> Element:
        values = tuple(d.values[i] for d, i in zip(self.dimensions.values(), self.digits(position), strict=True))
        return values[0] if len(values) == 1 else values

    def elements(self, positions: Positions) -> list[Element]:
        if self.grid or not self.dimensions:
            return super().elements(positions)
        columns = []
        for dimension in reversed(self.dimensions.values()):
            positions, digits = np.divmod(positions, dimension.size)
            columns.append(map(dimension.values.__getitem__, digits.tolist()))
        return list(columns[0] if len(columns) == 1 else zip(*columns[::-1], strict=True))

    def position(self, element: Element) -> int | None:
        parts: Sequence[object] = element if isinstance(element, tuple | list) else (element,)
        if isinstance(element, str) and len(self.dimensions) > 1:
            parts = [part.strip().strip("\"'") for part in element.strip().strip("()").split(",")]
        if len(parts) != len(self.dimensions):
            return None
        position = 0
        for dimension, part in zip(self.dimensions.values(), parts, strict=True):
            if (digit := dimension.digit(part)) is None:
                return None
            position = position * dimension.size + digit
        return position

    def describe(self, position: int) -> str:
        pairs = zip(self.dimensions.items(), self.digits(position), strict=True)
        return ", ".join(f"{name} = {shown(dimension.values[digit])}" for (name, dimension), digit in pairs)

    def locate(self, parts: Sequence[Vector]) -> Vector:
        digits = [d.lookup.find(part) for d, part in zip(self.dimensions.values(), parts, strict=True)]
        positions = np.intp(0)
        for dimension, digit in zip(self.dimensions.values(), digits, strict=True):
            positions = positions * dimension.size + digit.values
        missing = either(*(digit.missing for digit in digits))
        return Vector(Kind.INTEGER, positions, missing, merged(part.faults for part in parts), 0, self.size - 1)

    def _load(self, name: str) -> Vector:
        dimension = self.dimensions[name]
        before = math.prod(other.size for other in list(self.dimensions.values())[: self.places[name]])
        shape = before, dimension.size, self.size // before // dimension.size
        return replace(dimension.vector, values=np.broadcast_to(dimension.vector.values[:, None], shape).ravel())


class Grids(Product):
    """One Boolean dimension a cell, row by row, so that a grid's position is its text read as a binary number."""

    grid: tuple[str, int, int]

    def __init__(self, name: str, rows: int, columns: int) -> None:
        self.cells = {(r, c): f"{name}[{r}, {c}]" for r in range(1, rows + 1) for c in range(1, columns + 1)}
        super().__init__(dict.fromkeys(self.cells.values(), (False, True)))
        self.grid, self.noun, self.features = (name, rows, columns), "pattern", {}

    def element(self, position: int) -> str:
        _, rows, columns = self.grid
        text = f"{position:0{rows * columns}b}"
        return "/".join(text[start : start + columns] for start in range(0, len(text), columns))

    def position(self, element: Element) -> int | None:
        _, rows, columns = self.grid
        lines = re.split(r"[/\s]+", str(element).strip())
        if len(lines) != rows or any(len(line) != columns or line.strip("01") for line in lines):
            return None
        return int("".join(lines), 2)

    def describe(self, position: int) -> str:
        return f"{self.grid[0]} = {shown(self.element(position))}"
