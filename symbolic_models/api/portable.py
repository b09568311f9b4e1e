"""What a formula needs of its knowledge base, without the data: small enough to pickle, and safe to share."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from symbolic_models.base.columns import Column, Kind, SetFamily, Table
from symbolic_models.formula.nodes import Node
from symbolic_models.knowledge.declared import declared_ground
from symbolic_models.knowledge.ground import Dimensions, Ground, family_ground, product_ground, table_ground
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.knowledge.meaning import Meaning
from symbolic_models.language.declarations import Declaration, GridUniverse


@dataclass(frozen=True)
class Outline:
    """A table keeps the kinds and spellings of the columns that are read, and a set family the names of its sets."""

    shape: Table | SetFamily | Dimensions | GridUniverse
    key: str | None
    engine: str | None
    definitions: tuple[Declaration, ...]
    links: Mapping[str, Table]  # a relation that is read from a table is a definition too
    condition: Node | None

    def knowledge_base(self) -> KnowledgeBase:
        """A table or a set family comes back with no elements."""
        ground = replace(self._ground(), links=self.links)
        return KnowledgeBase(Meaning(ground, self.definitions), condition=self.condition)

    def _ground(self) -> Ground:
        match self.shape:
            case Table():
                return table_ground(self.shape.take(np.arange(0)), self.key)
            case SetFamily():
                return family_ground(self.shape)
            case GridUniverse():
                return declared_ground(self.shape, self.engine)
        return product_ground(self.shape, self.engine)


def outline(kb: KnowledgeBase, node: Node, columns: Mapping[str, Column]) -> Outline:
    ground = kb.ground
    used = {*kb.names_in(node), *(() if kb.condition is None else kb.names_in(kb.condition)), ground.key}
    shape: Table | SetFamily | Dimensions | GridUniverse
    if kb.universe.table is not None:
        shape = Table({name: _without_cells(column) for name, column in columns.items() if name in used}, 0)
    elif ground.family is not None:
        shape = SetFamily((), {name: np.arange(0) for name in ground.family.sets if name in used})
    else:
        shape = _space(kb)
    definitions = tuple(replace(each, span=None) for name, each in kb.definitions.items() if name in used)
    links = {name: table for name, table in ground.links.items() if name in used}
    return Outline(shape, ground.key, ground.engine, definitions, links, kb.condition)


def whole_outline(kb: KnowledgeBase) -> Outline:
    """All of a knowledge base whose universe is not listed, and so has no data."""
    ground = kb.ground
    return Outline(_space(kb), None, ground.engine, kb.declarations, ground.links, kb.condition)


def _space(kb: KnowledgeBase) -> Dimensions | GridUniverse:
    return GridUniverse(*kb.universe.grid) if kb.universe.grid else kb.ground.dimensions or {}


def _without_cells(column: Column) -> Column:
    """One missing cell for each spelling of one, then a made-up cell that stands for all the others."""
    gaps = column.values[:0] if column.missing is None else column.values[column.missing]
    if column.kind is Kind.TEXT:
        markers = [column.labels[code] for code in np.unique(gaps)]
        labels = (*markers, "" if "" in column.labels and "" not in markers else "\0")
        values = np.arange(len(labels))
    else:
        labels, values = column.labels, np.zeros(2 if len(gaps) else 1, column.values.dtype)
    missing = np.append(np.ones(len(values) - 1, bool), len(gaps) == len(column)) if len(gaps) else None
    return replace(column, values=values, missing=missing, labels=labels)
