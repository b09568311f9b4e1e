"""What the elements of a universe are: their order, their names and their features, apart from any engine."""

from __future__ import annotations

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from symbolic_models.base.columns import Kind, SetFamily, Table, Value
from symbolic_models.universe.protocol import Element
from symbolic_models.universe.vectors import Labels, Positions, Vector, comparable, either, kind_of

TRUTHS = {"true": True, "false": False, "1": True, "0": False}


class Space(ABC):
    """An element has a position, and is told from the others by the features in `parts`."""

    size: int
    noun: str
    features: Mapping[str, Kind]
    parts: Mapping[str, Kind]
    grid: tuple[str, int, int] | None = None
    table: Table | None = None
    family: SetFamily | None = None

    def __init__(self) -> None:
        self._vectors: dict[str, Vector] = {}

    @abstractmethod
    def element(self, position: int) -> Element: ...

    def elements(self, positions: Positions) -> list[Element]:
        return list(map(self.element, positions.tolist()))

    @abstractmethod
    def position(self, element: Element) -> int | None:
        """Where an element is, however it is spelled."""

    @abstractmethod
    def describe(self, position: int) -> str:
        """An element as a message names it."""

    @abstractmethod
    def locate(self, parts: Sequence[Vector]) -> Vector:
        """The positions of the elements with these parts, missing where there is none."""

    @abstractmethod
    def _load(self, name: str) -> Vector: ...

    def read(self, name: str, rows: slice = slice(None)) -> Vector:
        if name not in self._vectors:
            self._vectors[name] = self._load(name)
        return self._vectors[name].take(rows)


class Lookup:
    """Finds values among distinct ones: a range, or a vector."""

    def __init__(self, among: range | Vector) -> None:
        self._among = among
        self._sorted: dict[Labels | None, tuple[Any, Any]] = {}

    def find(self, wanted: Vector) -> Vector:
        among = self._among
        places: Any
        if isinstance(among, range):
            inside = np.asarray((wanted.values >= among.start) & (wanted.values < among.stop))
            if wanted.kind is Kind.REAL:
                inside &= wanted.values == np.floor(wanted.values)
            places = np.where(inside, wanted.values, np.int64(among.start)).astype(np.int64) - among.start
            size = len(among)
        elif size := len(among.values):
            keys, values = comparable(among, wanted)
            found = self._sorted.get(wanted.labels)
            if found is None:
                order = np.argsort(keys)
                found = order, keys[order]
                self._sorted = {wanted.labels: found}
            places = found[0][np.minimum(np.searchsorted(found[1], values), size - 1)]
            inside = np.asarray(keys[places] == values)
        else:
            places, inside = np.intp(0), np.asarray(False)
        return Vector(Kind.INTEGER, places, either(~inside, wanted.missing), wanted.faults, 0, size - 1)


def moment(value: dt.date) -> dt.datetime:
    """A date or a time as a time in UTC with no zone, so that any two compare."""
    if not isinstance(value, dt.datetime):
        return dt.datetime.combine(value, dt.time())
    return value.astimezone(dt.UTC).replace(tzinfo=None) if value.tzinfo else value


def read_as(kind: Kind, value: Any) -> Value | None:
    """A listed value as one of this kind, or None where it cannot be one."""
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or isinstance(value, tuple | list):
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if kind is Kind.TEXT:
        return str(value)
    if kind is Kind.BOOLEAN:
        return TRUTHS.get(str(value).strip().lower())
    try:
        if kind is Kind.DATE:
            return moment(value if isinstance(value, dt.date) else dt.datetime.fromisoformat(str(value).strip()))
        if isinstance(value, str):
            return int(value) if value.strip().lstrip("+-").isdigit() else read_as(kind, float(value))
    except ValueError:
        return None
    return value if kind_of(value) in (kind, Kind.INTEGER) else None


def shown(value: Element) -> str:
    return f'"{value}"' if isinstance(value, str) else str(value).lower() if isinstance(value, bool) else str(value)
