"""The data files that are written beside a saved rule file.

Each is named after its content, so that it never replaces other data, and an older rule file keeps its own.
"""

import hashlib
import io
import json
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import polars as pl

from symbolic_models.base.columns import Column, Kind, SetFamily, Table
from symbolic_models.base.errors import InputError
from symbolic_models.base.files import replacing
from symbolic_models.knowledge.rule_files import reference
from symbolic_models.language.declarations import FileReference
from symbolic_models.readers.options import NO_OPTIONS, ReadOptions
from symbolic_models.readers.source import read_table


def write_rows(table: Table, rules: Path, key: str | None = None) -> FileReference:
    """As Parquet, which keeps every number exact. Nothing is written unless it reads back as the same table."""
    frame = pl.DataFrame([_series(column) for column in table.columns.values()])
    for options in (NO_OPTIONS, ReadOptions(missing=_markers(table))):
        changed = _changed(table.columns, read_table(frame, options).columns)
        if changed is None:
            frame.write_parquet(data := io.BytesIO())
            return reference(_write(data.getvalue(), rules, ".parquet"), options, key=key)
    raise InputError(f"cannot save the column `{changed}`, as it would be read back as another kind of value")


def write_family(family: SetFamily, rules: Path) -> FileReference:
    """The background keeps the order of the elements, and those that are in no set."""
    sets = {name: [family.elements[at] for at in members.tolist()] for name, members in family.sets.items()}
    if family.descriptions:  # only GMT has a place for them
        lines = ("\t".join([name, family.descriptions.get(name, ""), *map(str, sets[name])]) for name in sets)
        path = _write("".join(f"{line}\n" for line in lines).encode(), rules, ".gmt")
    else:
        path = _write(json.dumps(sets, ensure_ascii=False, indent=1, default=str).encode(), rules, ".json")
    background = _write("".join(f"{_listed(str(element))}\n" for element in family.elements).encode(), rules, ".txt")
    return reference(path, NO_OPTIONS, background=str(background))


def _listed(element: str) -> str:
    """In quotes, where a listing might take some of it for a comment, a bullet or punctuation."""
    return element if re.fullmatch(r"[\w.-]+", element) else '"' + element.replace('"', '""') + '"'


def _write(data: bytes, rules: Path, suffix: str) -> Path:
    path = rules.with_name(f"{rules.stem}-{hashlib.sha256(data).hexdigest()[:10]}{suffix}")
    with replacing(path) as scratch:
        scratch.write_bytes(data)
    return path


def _series(column: Column) -> pl.Series:
    """A column with its own spellings of true, false and missing."""
    series = pl.Series(column.name, column.values)
    if column.labels:
        series = pl.Series(column.name, column.labels, pl.String).gather(series.cast(pl.UInt32))
    if column.missing is not None and column.kind is not Kind.TEXT:
        series = series.clone().scatter(np.flatnonzero(column.missing), None)
    return series


def _markers(table: Table) -> list[str]:
    texts = (column for column in table.columns.values() if column.kind is Kind.TEXT and column.missing is not None)
    return ["", *(column.labels[code] for column in texts for code in np.unique(column.values[column.missing]))]


def _changed(columns: Mapping[str, Column], read: Mapping[str, Column]) -> str | None:
    """The name of a column that was not read back as it is."""
    for name, column in columns.items():
        other = read.get(name)
        if other is None or not np.array_equal(column.missing, other.missing):  # type: ignore[arg-type]
            return name
        is_empty = column.missing is not None and column.missing.all()
        if not is_empty and {column.kind, other.kind} - {Kind.INTEGER, Kind.REAL} and column.kind is not other.kind:
            return name
    return None
