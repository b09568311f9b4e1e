"""Typed columns, tables and set families: what the readers give and the universes take."""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

Value = bool | int | float | str | dt.date | dt.datetime


class Kind(StrEnum):
    BOOLEAN = "Boolean"
    INTEGER = "integer"
    REAL = "real"
    DATE = "date"
    TEXT = "text"


@dataclass(frozen=True, eq=False)
class Column:
    """One feature of every row.

    `values` holds bools, integers of any width, float64, datetime64 (`D`, or `us` where some cell has a time
    of day) or, for text, positions in `labels`. Where a cell is `missing` its value means nothing, except in
    text: there a marker keeps its spelling as a label, and an empty cell has the label "".

    The `labels` of a Boolean column are its own spellings of false and true as the source stores them, such
    as ("no", "yes") or ("0", "1"); there are none where the source stores real Booleans. Where
    it spells them in several ways, `spellings` has each of the others, padding and all, with its meaning.

    The `convention` of numbers or dates is the decimal mark or the order of day and month that their source showed.
    """

    name: str
    kind: Kind
    values: NDArray[Any]
    missing: NDArray[np.bool_] | None = None  # None where no cell is
    labels: tuple[str, ...] = ()
    spellings: tuple[tuple[str, bool], ...] = ()
    convention: str | None = None

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: NDArray[Any]) -> Column:
        """The cells at these positions, or under this mask."""
        missing = None if self.missing is None else self.missing[rows]
        return replace(
            self, values=self.values[rows], missing=missing if missing is not None and missing.any() else None
        )

    def codes(self) -> NDArray[Any]:
        """Equal cells get equal small numbers. All missing cells are alike."""
        codes = (
            self.values.astype(np.intp)
            if self.kind in (Kind.BOOLEAN, Kind.TEXT)
            else np.unique(self.values, return_inverse=True)[1]
        )
        codes = codes if self.missing is None else np.where(self.missing, 0, codes + 1)
        return codes.astype(np.min_scalar_type(codes.max(initial=0)))

    def cell(self, row: int) -> Value | None:
        if self.missing is not None and self.missing[row]:
            return None
        value = self.values[row].item()
        return self.labels[value] if self.kind is Kind.TEXT else value


@dataclass(frozen=True, eq=False)
class Table:
    columns: Mapping[str, Column]
    rows: int
    name: str = ""  # of the file, for messages
    notes: tuple[str, ...] = ()  # what the reader decided that the user should know

    def take(self, rows: NDArray[np.intp]) -> Table:
        """The rows at these positions."""
        return replace(self, columns={name: c.take(rows) for name, c in self.columns.items()}, rows=len(rows))


@dataclass(frozen=True, eq=False)
class SetFamily:
    """Named sets, each as the ascending positions of its members in `elements`."""

    elements: tuple[Value, ...] | range
    sets: Mapping[str, NDArray[np.integer]]
    descriptions: Mapping[str, str] = field(default_factory=dict)
    name: str = ""
    notes: tuple[str, ...] = ()
