"""The features that may tell a target from the rest, and those that its own model inherits."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

import numpy as np

from symbolic_models.base.columns import Column, Kind
from symbolic_models.base.deadline import check_deadline, time_share
from symbolic_models.base.errors import InputError, Undecided
from symbolic_models.formula.fold import leaves, size, substitute
from symbolic_models.formula.nodes import FALSE, TRUE, Compare, Index, Literal, Name, Node
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.conditions.categories import names_rows
from symbolic_models.knowledge.conditions.choice import IN_TARGET, Names, choose
from symbolic_models.knowledge.conditions.gather import NAMES_ROWS
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.simplify.simplifying import simplify
from symbolic_models.universe.protocol import Dataset

_UNDEFINED = "cannot be worked out for every element"
_TIME_TO_SIMPLIFY = 0.25
_FEW_ROWS = 20  # among so few, whole numbers may all differ and still be measurements


@dataclass(frozen=True)
class Candidates:
    nodes: list[Node]
    left_out: dict[str, str]


def name_of(feature: Node) -> str:
    return feature.name if isinstance(feature, Name) else to_text(feature)


def coordinates(kb: KnowledgeBase) -> list[Node]:
    """The cells of a grid or the dimensions of a product, in the universe's order."""
    if kb.universe.grid is None:
        return [Name(name) for name in kb.ground.dimensions or ()]
    name, rows, columns = kb.universe.grid
    return [Index(Name(name), (Literal(r + 1), Literal(c + 1))) for r in range(rows) for c in range(columns)]


def candidates(kb: KnowledgeBase, target: Node | None, use: Names, ignore: Names) -> Candidates:
    """Every feature, or whatever `use` names, models included. The name of a grid stands for its cells."""
    (used, uses_grid), (ignored, ignores_grid) = _without_grid(kb, use), _without_grid(kb, ignore)
    named = bool(used or uses_grid)
    cells = coordinates(kb) if kb.universe.grid and (uses_grid or not named) and not ignores_grid else []
    wanted = used if named else list(kb.features)
    if not wanted:
        return Candidates(cells, {})
    choice = choose(kb, wanted if named or not kb.universe.table else None, ignored, target)
    models = choice.models if named or kb.ground.family else ()
    left_out = {name: why for name, why in choice.left_out.items() if named or name in kb.features}
    # Every model of a product reads its coordinates, so naming one in the target gives nothing away.
    spared = {name for name in kb.ground.dimensions or () if left_out.get(name) == IN_TARGET}
    left_out = {name: why for name, why in left_out.items() if name not in spared}
    if kb.universe.table:
        columns = kb.universe.table.columns
        unasked = (name for name in choice.features if name in columns and name not in choice.insisted)
        left_out |= {name: NAMES_ROWS for name in unasked if _names_rows(columns[name])}
    left_out |= {name: _UNDEFINED for name in choice.features if name in kb.definitions and _fails(kb, Name(name))}
    kept = {*choice.features, *spared} - left_out.keys()
    return Candidates([*cells, *(Name(name) for name in kb.features if name in kept), *models], left_out)


def _without_grid(kb: KnowledgeBase, names: Names) -> tuple[list[str], bool]:
    """The other names, and whether the grid was among them."""
    given = [] if names is None else [names] if isinstance(names, str) or not isinstance(names, Iterable) else names
    if kb.universe.grid is None:
        return list(given), False
    items = [[item.strip() for item in str(each).split(",")] for each in given]
    grid = kb.universe.grid[0]
    others = (",".join(item for item in each if item != grid) for each in items)
    return [each for each in others if each], any(grid in each for each in items)


def _fails(kb: KnowledgeBase, feature: Node) -> bool:
    """Whether it divides by zero, say, for some element. Models can guard against that, and a comparison cannot."""
    try:
        kb.extension(Compare("==", feature, feature))
    except InputError:
        return True
    return False


def _names_rows(column: Column) -> bool:
    """An id tells any dataset from the rest, whether it is text or a number."""
    if column.kind in (Kind.BOOLEAN, Kind.REAL):
        return False
    cells = column.values if column.missing is None else column.values[~column.missing]
    values = len(np.unique(cells))
    return names_rows(column, values) if column.kind is Kind.TEXT else values == len(cells) > _FEW_ROWS


def inherited(kb: KnowledgeBase, formula: Node) -> Sequence[str] | None:
    """What the formula reads once it and its models' definitions are simplified. None if it rests on a listing."""
    if kb.meaning.listings(formula):
        return None
    dataset, shortest = kb.extension(formula), formula
    with suppress(Undecided), time_share(_TIME_TO_SIMPLIFY):
        if size(formula) > 1 and not kb.meaning.listings(found := simplify(kb, formula).formula):
            shortest = found
        while bodies := {leaf: body for leaf in leaves(shortest) if (body := _body(kb, leaf)) is not None}:
            shortest = substitute(shortest, bodies)
        # A name is as short as can be, so `simplify` never looks for the idle parts of its definition.
        while (shorter := _without_idle_leaves(kb, shortest, dataset)) != shortest:
            shortest = shorter
    return kb.features_of(shortest)


def _body(kb: KnowledgeBase, leaf: Node) -> Node | None:
    return None if getattr(leaf, "name", None) in kb.features else kb.definition(leaf)


def _without_idle_leaves(kb: KnowledgeBase, formula: Node, dataset: Dataset) -> Node:
    for leaf, constant in product(reversed(leaves(formula)), (TRUE, FALSE)):
        check_deadline()
        with suppress(InputError):  # the leaf was the guard of a division
            if kb.extension(shorter := substitute(formula, {leaf: constant})) == dataset:
                formula = shorter
    return formula
