"""What the layers above know of a universe, whichever engine is behind it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol, Self

from symbolic_models.base.bits import Mask, WholeNumbers, Words
from symbolic_models.base.columns import Column, Kind, SetFamily, Table, Value
from symbolic_models.formula.nodes import Node

Element = Value | tuple[Value, ...]
"""A number of a range, a tuple of a product, a grid as "100/110/011", a row's key or number, a set's member."""


class Dataset(Protocol):
    """An immutable, hashable subset of one universe. `a - b` is the difference and `~a` is taken in all of it."""

    def __and__(self, other: Self) -> Self: ...

    def __or__(self, other: Self) -> Self: ...

    def __xor__(self, other: Self) -> Self: ...

    def __sub__(self, other: Self) -> Self: ...

    def __invert__(self) -> Self: ...

    def __le__(self, other: Self) -> bool: ...

    @property
    def count(self) -> int: ...

    @property
    def is_empty(self) -> bool: ...

    def members(self, limit: int | None = None) -> list[Element]:
        """The first elements in the universe's order, which is the same on both engines."""

    def smallest(self) -> Element:
        """The member that makes the simplest example: the grid with the fewest points, or else the first."""


class Rows(Protocol):
    """Some datasets as a bit matrix. A row is one element, or all those that none of the datasets tells apart."""

    @property
    def bits(self) -> Words:
        """`bits[i]` holds the rows of dataset i."""

    @property
    def count(self) -> int: ...

    @property
    def weights(self) -> WholeNumbers | None:
        """How many elements each row stands for, or None where each is one element."""

    def dataset(self, rows: Mask) -> Dataset:
        """The elements that these rows stand for."""


class Universe(Protocol):
    """Safe to query from several threads."""

    @property
    def size(self) -> int: ...

    @property
    def noun(self) -> str:
        """What one element is called: row, number, pattern, combination or element."""

    @property
    def features(self) -> Mapping[str, Kind]:
        """The names that a core formula may read. A set of a family is a Boolean one; a grid is not among them."""

    @property
    def grid(self) -> tuple[str, int, int] | None:
        """The name, rows and columns of a universe of grids."""

    @property
    def table(self) -> Table | None:
        """The columns of a universe of rows."""

    @property
    def family(self) -> SetFamily | None:
        """The sets of a universe that is the union of a family."""

    @property
    def listed(self) -> bool:
        """Whether this is a `ListedUniverse`."""

    @property
    def everything(self) -> Dataset: ...

    def extension(self, formula: Node) -> Dataset:
        """The elements that satisfy a core formula."""

    def listing(self, elements: Iterable[Element]) -> tuple[Dataset, list[Element]]:
        """The dataset of these elements, and those of them that lie outside the universe.

        Text is read as the universe's own kind of element, so "8" finds 8, and 8 finds the id "8".
        """

    def rows(self, datasets: Sequence[Dataset], within: Dataset) -> Rows:
        """The elements of `within` as the rows of a bit matrix, in the universe's order."""


class ListedUniverse(Universe, Protocol):
    """A universe whose elements have positions."""

    def values(self, term: Node, needed: Dataset | None = None) -> Column:
        """The value of a core term for each element. One that has none is missing, unless it is `needed`."""

    def element(self, position: int) -> Element: ...

    def positions(self, elements: Column) -> Column:
        """Where each of these elements is, as an integer column that is missing for those outside."""

    def mask(self, dataset: Dataset) -> Mask: ...

    def dataset(self, mask: Mask) -> Dataset: ...
