"""Universes of given elements, each known by a key: the rows of a table, the members of a family's sets."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from symbolic_models.base.columns import Column, Kind, SetFamily, Table, Value
from symbolic_models.base.errors import InputError, did_you_mean
from symbolic_models.universe.protocol import Element
from symbolic_models.universe.spaces import Lookup, Space, read_as, shown
from symbolic_models.universe.vectors import Vector, column_of, from_column, truth

_KEY = "\0key"  # the name under which the key is read; no column has it


class Keyed(Space):
    def __init__(self, keys: range | Column, noun: str) -> None:
        super().__init__()
        self._keys = keys
        self._kind = Kind.INTEGER if isinstance(keys, range) else keys.kind
        self.size, self.noun, self.parts = len(keys), noun, {_KEY: self._kind}

    def element(self, position: int) -> Element:
        key = self._keys[position] if isinstance(self._keys, range) else self._keys.cell(position)
        # A key that reads like a marker, such as the country code NA, is a key all the same.
        return key if key is not None else self._keys.labels[self._keys.values[position]]  # type: ignore[union-attr]

    def position(self, element: Element) -> int | None:
        key = read_as(self._kind, element)
        if isinstance(self._keys, range):
            return self._keys.index(key) if isinstance(key, int) and key in self._keys else None
        return self._positions.get(key)

    def describe(self, position: int) -> str:
        return f"{self.noun} {shown(self.element(position))}"

    def locate(self, parts: Sequence[Vector]) -> Vector:
        return self._lookup.find(parts[0])

    @cached_property
    def _positions(self) -> dict[Value | None, int]:
        assert isinstance(self._keys, Column)
        keys = self._keys.values.astype("datetime64[us]") if self._kind is Kind.DATE else self._keys.values
        values = map(self._keys.labels.__getitem__, keys.tolist()) if self._kind is Kind.TEXT else keys.tolist()
        return dict(zip(values, range(self.size), strict=True))

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self._keys if isinstance(self._keys, range) else self.read(_KEY))

    def _load(self, name: str) -> Vector:
        keys = self._keys
        if isinstance(keys, range):
            return from_column(Column(name, Kind.INTEGER, np.arange(keys.start, keys.stop)))
        return from_column(Column(name, keys.kind, keys.values, None, keys.labels))


class TableRows(Keyed):
    table: Table

    def __init__(self, table: Table, key: str | None) -> None:
        super().__init__(range(1, table.rows + 1) if key is None else _key_column(table, key), "row")
        self.table = table
        self.features = {name: column.kind for name, column in table.columns.items()}

    def _load(self, name: str) -> Vector:
        return super()._load(name) if name == _KEY else from_column(self.table.columns[name])


def _key_column(table: Table, key: str) -> Column:
    if key not in table.columns:
        raise InputError(f"the key `{key}` is no column of the table", hint=did_you_mean(key, table.columns))
    column = table.columns[key]
    blank = column.missing
    if blank is not None and column.kind is Kind.TEXT:
        blank = blank & np.array([not label for label in column.labels])[column.values]
    if blank is not None and blank.any():
        raise InputError(f"the key `{key}` is missing in row {blank.argmax() + 1}", hint="every row needs a key")
    order = np.argsort(column.values, kind="stable")
    repeats = np.flatnonzero(column.values[order[1:]] == column.values[order[:-1]])
    if len(repeats):
        repeat = repeats[order[repeats + 1].argmin()]
        first, second = order[repeat], order[repeat + 1]
        value = shown(Keyed(column, "row").element(first))
        raise InputError(
            f"the key `{key}` is {value} in both row {first + 1} and row {second + 1}",
            hint="choose a column whose values all differ",
        )
    return column


class FamilyMembers(Keyed):
    """Sets stay lists of positions, and become masks only over the rows that are asked for."""

    family: SetFamily

    def __init__(self, family: SetFamily) -> None:
        elements = family.elements
        consecutive = isinstance(elements, range) and elements.step == 1
        super().__init__(elements if consecutive else column_of(_KEY, elements), "element")  # type: ignore[arg-type]
        self.family = family
        self.features = dict.fromkeys(family.sets, Kind.BOOLEAN)

    def element(self, position: int) -> Element:
        return self.family.elements[position]

    def read(self, name: str, rows: slice = slice(None)) -> Vector:
        if name == _KEY:
            return super().read(name, rows)
        members = self.family.sets[name]
        start, stop, _ = rows.indices(self.size)
        first, last = np.searchsorted(members, (start, stop))
        mask = np.zeros(stop - start, bool)
        mask[members[first:last].astype(np.intp) - start] = True
        return truth(mask)
