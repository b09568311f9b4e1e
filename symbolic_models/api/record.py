"""Frozen data whose public fields are the keys of its JSON."""

import datetime as dt
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any, dataclass_transform

import numpy as np
import polars as pl

from symbolic_models.api.formula import Formula
from symbolic_models.views.frames import frame_of_records


@dataclass_transform(frozen_default=True)
class Record:
    """Every subclass is a frozen dataclass. A field whose name starts with `_` is no key.

    A key is read as `record.size` or as `record["size"]`.
    """

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, repr=False, eq=False)(cls)

    def keys(self) -> list[str]:
        return _keys(self)

    def __getitem__(self, key: str) -> Any:
        if key not in self.keys():
            raise KeyError(key)
        return getattr(self, key)

    __iter__ = None  # or Python would iterate by asking for the keys 0, 1, 2

    def __contains__(self, key: str) -> bool:
        return key in self.keys()

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints, as plain Python values."""
        return {key: plain(value) for key, value in dict(self).items()}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in dict(self).items())})"


def frame_of(kind: type[Record], records: Sequence[Record]) -> pl.DataFrame:
    """A row for each record. With none, it has the columns all the same."""
    if records:
        return frame_of_records(each.to_dict() for each in records)
    return pl.DataFrame(schema=_keys(kind))


def _keys(kind: Any) -> list[str]:
    return [field.name for field in fields(kind) if not field.name.startswith("_")]


def plain(value: Any) -> Any:
    """The value in the types of strict JSON: a date is ISO 8601 text, and a number that is not finite is None."""
    match value:
        case None | bool() | int():
            return value
        case str() | Formula():
            return str(value)
        case float() | Fraction():
            return float(value) if math.isfinite(value) else None
        case Record():
            return value.to_dict()
        case Mapping():
            return {str(key): plain(item) for key, item in value.items()}
        case list() | tuple():
            return [plain(item) for item in value]
        case dt.date():
            return value.isoformat()
        case np.generic() | np.ndarray():
            return plain(value.tolist())
    raise TypeError(f"a {type(value).__name__} has no place in JSON")
