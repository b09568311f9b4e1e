"""Elements as their owner knows them: rows of the table, drawn grids, tuples under their names, or a plain list."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np
import polars as pl

from symbolic_models.base.columns import Column
from symbolic_models.base.wording import counted
from symbolic_models.formula.nodes import Name
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.select import list_members
from symbolic_models.universe.protocol import Dataset, ListedUniverse
from symbolic_models.views.blocks import Block, Code, Grids, Paragraph, Table, cell_text, shortened
from symbolic_models.views.frames import column_series, series_of
from symbolic_models.views.text import PAGE_WIDTH, width

_LONGEST_CELL = 40


def element_blocks(kb: KnowledgeBase, dataset: Dataset, limit: int, features: Sequence[str] = ()) -> Iterator[Block]:
    """The first `limit` members. Of a table, `features` are always shown, and other columns as far as they fit."""
    universe = kb.universe
    if dataset.is_empty or not limit or (kb.ground.free and not kb.ground.dimensions):
        return
    if universe.table is not None:
        yield from _rows(kb, dataset, limit, features)
        return
    members = dataset.members(limit)
    if universe.grid is not None:
        yield Grids([str(member) for member in members])
    elif names := dimension_names(kb):
        yield Table(names, [member if isinstance(member, tuple) else [member] for member in members])
    else:
        yield Code(*textwrap.wrap(", ".join(map(cell_text, members)), PAGE_WIDTH, break_on_hyphens=False))


def dimension_names(kb: KnowledgeBase) -> list[str]:
    """The names of the parts of an element, where it is a combination of values."""
    names = list(kb.ground.dimensions or ())
    return names if len(names) > 1 or kb.ground.free else []


def element_frame(kb: KnowledgeBase, dataset: Dataset) -> pl.DataFrame:
    """Every member as a row: of the table, of a product's values, or of one column."""
    universe = kb.universe
    if universe.table is not None:
        rows = np.flatnonzero(cast("ListedUniverse", universe).mask(dataset))
        return pl.DataFrame([column_series(column.take(rows)) for column in universe.table.columns.values()])
    members = list_members(dataset)
    names = list(kb.ground.dimensions or [universe.noun])
    columns = [members] if len(names) == 1 else list(zip(*members, strict=True)) or [() for _ in names]
    return pl.DataFrame([series_of(name, cells) for name, cells in zip(names, columns, strict=True)])


def _rows(kb: KnowledgeBase, dataset: Dataset, limit: int, features: Sequence[str]) -> Iterator[Block]:
    universe = cast("ListedUniverse", kb.universe)
    assert universe.table is not None
    positions = np.flatnonzero(universe.mask(dataset))[:limit].tolist()
    columns, key = universe.table.columns, kb.ground.key
    label = [key or "row", *(universe.element(position) for position in positions)]

    shown: dict[str, list[object]] = {}
    room = PAGE_WIDTH - _width(label)
    for name in dict.fromkeys(name for name in (*features, *columns) if name != key):
        column = columns[name] if name in columns else kb.values(Name(name), strict=False)
        cells = [name, *(_cell(column, position) for position in positions)]
        room -= _width(cells)
        if room < 0 and name not in features:
            break
        shown[name] = cells

    in_order = [shown[name] for name in dict.fromkeys((*columns, *shown)) if name in shown]
    header, *rows = zip(label, *in_order, strict=True)
    yield Table([str(name) for name in header], rows)
    if hidden := len(columns.keys() - shown.keys() - {key}):
        yield Paragraph(f"({counted(hidden, 'more column')} not shown)")


def _cell(column: Column, position: int) -> object:
    value = column.cell(position)
    if isinstance(value, bool) and column.labels:
        return column.labels[value]
    return shortened(value, _LONGEST_CELL) if isinstance(value, str) else value


def _width(cells: Sequence[object]) -> int:
    return 2 + max(width(cell_text(cell)) for cell in cells)
