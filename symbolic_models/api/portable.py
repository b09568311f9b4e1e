"""Knowledge bases as plain data that pickles: whole, or just what one formula needs, which is safe to share."""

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
    shape: Table | SetFamily | Dimensions | GridUniverse
    key: str | None
    engine: str | None
    definitions: tuple[Declaration, ...]
    links: Mapping[str, Table]  # a relation that is read from a table is a definition too
    condition: Node | None
    declaration: Declaration | None = None
    free: bool = False

    def knowledge_base(self) -> KnowledgeBase:
        ground = replace(self._ground(), links=self.links, declaration=self.declaration, free=self.free)
        return KnowledgeBase(Meaning(ground, self.definitions), condition=self.condition)

    def _ground(self) -> Ground:
        match self.shape:
            case Table():
                return table_ground(self.shape.take(np.arange(self.shape.rows)), self.key)
            case SetFamily():
                return family_ground(self.shape)
            case GridUniverse():
                return declared_ground(self.shape, self.engine)
        return product_ground(self.shape, self.engine)


def outline(kb: KnowledgeBase, node: Node, columns: Mapping[str, Column]) -> Outline:
    """A table keeps the kinds and spellings of the columns that are read, and a set family the names of its sets."""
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
    """All but the caches, locks and BDDs, which do not pickle."""
    g = kb.ground
    shape = kb.universe.table or g.family or _space(kb)
    return Outline(shape, g.key, g.engine, kb.declarations, g.links, kb.condition, g.declaration, g.free)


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
