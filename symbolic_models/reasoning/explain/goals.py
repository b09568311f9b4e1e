"""Every way of giving a target, as the datasets to explain."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base import limits
from symbolic_models.base.columns import Kind, Table
from symbolic_models.base.errors import InputError, LimitError
from symbolic_models.base.progress import note
from symbolic_models.base.wording import counted, listed
from symbolic_models.formula.fold import walk
from symbolic_models.formula.nodes import Compare, Listing, Literal, Missing, Name, Node, Not, Statement
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.language.check.vocabulary import constant
from symbolic_models.readers.listing import read_listing
from symbolic_models.reasoning.explain.arrays import cells_of, check_length
from symbolic_models.universe.protocol import Dataset, Element

UNNAMED = ("the mask", "the set", "the list", "the listing", "the table")  # the titles of targets that have no name
_MANY_CLASSES = 20


@dataclass(frozen=True, eq=False)
class Goal:
    """One dataset to explain, among the elements of `within`."""

    title: str
    dataset: Dataset
    within: Dataset
    formula: Node | None = None  # what defines it; a listing or a mask has none
    unmatched: tuple[Element, ...] = ()  # listed, but not in a set family's universe
    unlabelled: int = 0  # elements left out, since their class is missing
    new_rows: Table | None = None  # a second table as the target, which only a match hook can compare


def goals_of(kb: KnowledgeBase, target: Any) -> Goal | list[Goal]:
    """A list where the target stands for several datasets, even if there happens to be just one."""
    if kb.scope.is_empty:
        cause = "the source has no" if kb.condition is None else "--where leaves no"
        raise InputError(f"{cause} {kb.universe.noun}, so there is nothing to explain")
    parts = _parts(kb, target)
    if parts is None:
        return _single(kb, target)
    if not parts:
        raise InputError("there is no target in the list", hint="the empty dataset is set()")
    _check_count(len(parts))
    goals = []
    for place, (title, part) in enumerate(parts):
        found = _single(kb, part)
        if isinstance(found, Goal):
            found = [replace(found, title=title or (found.title if isinstance(part, str) else f"target {place}"))]
        goals += found
    return goals


def _parts(kb: KnowledgeBase, target: Any) -> list[tuple[str, Any]] | None:
    """The targets of a dict, a matrix, a frame or a list, each with its title if it has one."""
    if isinstance(target, Mapping):
        return [(str(title), part) for title, part in target.items()]
    if len(getattr(target, "shape", ())) == 2:
        if hasattr(target, "columns"):
            return [(str(name), target[name]) for name in target.columns]
        if hasattr(target, "tocsc"):
            columns = target.tocsc()
            return [("", columns[:, [place]]) for place in range(target.shape[1])]
        by_row = target.shape[0] != kb.universe.size == target.shape[1]
        return [("", part) for part in (target if by_row else target.T)]
    if isinstance(target, list | tuple) and _holds_targets(kb, target):
        return [("", part) for part in target]
    return None


def _holds_targets(kb: KnowledgeBase, items: list[Any] | tuple[Any, ...]) -> bool:
    """A list may also hold the cells of one mask, a class for each row, or the members of one dataset."""
    if not all(isinstance(item, str | Node) for item in items):
        return all(isinstance(item, Node | Iterable) and not isinstance(item, tuple) for item in items)
    if all(isinstance(item, Node) or item in kb.features or item in kb.definitions for item in items):
        return True
    if len(items) == kb.universe.size > len(set(items)):
        return False
    return kb.universe.listing(item for item in items if isinstance(item, str))[0].is_empty


def _single(kb: KnowledgeBase, target: Any) -> Goal | list[Goal]:
    if isinstance(target, str) and target.startswith("@"):
        return _listing(kb, read_listing(target[1:]), target[1:])
    if isinstance(target, str | Node):
        if isinstance(target, str) and target in kb.features:
            target = Name(target)  # a bare column needs no backticks
        return _expression(kb, kb.parse(target) if isinstance(target, str) else target)
    if isinstance(target, set | frozenset | range):
        return _listing(kb, sorted(target, key=repr), "the set")
    if isinstance(target, list | tuple) and all(isinstance(item, tuple) for item in target):
        return _listing(kb, target, "the list")
    if hasattr(target, "toarray"):  # a column of a sparse matrix
        return _array(kb, target.toarray().ravel() != 0)
    if isinstance(target, list | tuple) or len(getattr(target, "shape", ())) == 1:
        return _array(kb, target)
    hint = "give a formula, a mask, a set of elements or a list of those"
    raise InputError(f"a target cannot be of type {type(target).__name__}", hint=hint)


def _expression(kb: KnowledgeBase, node: Node) -> Goal | list[Goal]:
    if isinstance(node, Statement):
        raise InputError("a statement is no dataset", node.span, hint="`prove` and `solve` take statements")
    if isinstance(node, Listing):
        items = list(map(constant, node.items))
        if None not in items:
            return _listing(kb, items, "the listing")
        return Goal("the listing", kb.extension(node), kb.scope)
    if kb.kind(node) is not Kind.BOOLEAN:
        return each_value(kb, node)
    for warning in kb.unseen_values(node):
        note(warning)
    goal = Goal(to_text(node), kb.extension(node), kb.scope, node)
    _note_missing_cells(kb, goal, node)
    return goal


def _note_missing_cells(kb: KnowledgeBase, goal: Goal, node: Node) -> None:
    """Logic has two values, so a row with a missing cell is on one side or the other, which may surprise."""
    table = kb.universe.table
    if table is None or any(isinstance(part, Missing) for part in walk(node)):
        return
    for name in kb.features_of(node, measured=True):
        if table.columns[name].missing is not None and not (gaps := kb.extension(Missing(Name(name)))).is_empty:
            inside = (gaps & goal.dataset).count
            side = "outside" if not inside else "inside" if inside == gaps.count else "partly inside"
            where = f"--where '{to_text(Not(Missing(Name(name))))}'"
            note(f"{name} is missing in {counted(gaps.count, 'row')}, counted {side} the target; {where} drops them")


def each_value(kb: KnowledgeBase, term: Node) -> list[Goal]:
    column, text = kb.values(term), to_text(term)
    known = listed_universe(kb.universe).mask(kb.scope)
    known = known if column.missing is None else known & ~column.missing
    stored, first = np.unique(column.values[known], return_index=True)
    _check_classes(text, stored, int(known.sum()))
    within = listed_universe(kb.universe).dataset(known)
    goals = []
    for value, row in zip(stored, np.flatnonzero(known)[first].tolist(), strict=True):
        cell: Any = column.cell(row)
        formula = Compare("==", term, Literal(cell.isoformat() if column.kind is Kind.DATE else cell))
        dataset = listed_universe(kb.universe).dataset(known & (column.values == value))
        goals.append(Goal(to_text(formula), dataset, within, formula, unlabelled=kb.scope.count - within.count))
    return goals


def _array(kb: KnowledgeBase, array: Any) -> Goal | list[Goal]:
    """A mask, a class for each element, or the elements themselves."""
    cells, missing = cells_of(array, "the target")
    known = cells if missing is None else cells[~missing]
    title = str(getattr(array, "name", None) or "")
    if cells.dtype == bool or (cells.dtype.kind in "iuf" and bool(((known == 0) | (known == 1)).all())):
        check_length(kb, cells, "the mask")
        if missing is not None:
            note(f"the mask has {counted(int(missing.sum()), 'missing value')}, counted outside the target")
        mask = cells.astype(bool, copy=False) if missing is None else (cells == 1) & ~missing
        return Goal("the mask", listed_universe(kb.universe).dataset(mask) & kb.scope, kb.scope)

    classes = np.unique(known)
    if len(classes) == len(known) and (len(cells) != kb.universe.size or isinstance(array, list | tuple)):
        if cells.dtype.kind in "iuf" and kb.universe.table and not kb.ground.key and hasattr(array, "shape"):
            hint = "give a Boolean mask, or a set of row numbers from 1"
            raise InputError(f"an array of {counted(len(cells), 'number')} is no mask of these rows", hint=hint)
        return _listing(kb, known.tolist(), "the list")
    check_length(kb, cells, "the target")
    _check_classes(title or "the target", classes, len(known))
    within = kb.scope if missing is None else kb.scope & listed_universe(kb.universe).dataset(~missing)
    datasets = [(each, listed_universe(kb.universe).dataset(cells == each) & within) for each in classes.tolist()]
    return [
        Goal(f"{title or 'class'} {each}", dataset, within, unlabelled=kb.scope.count - within.count)
        for each, dataset in datasets
    ]


def _listing(kb: KnowledgeBase, given: Iterable[Any], title: str) -> Goal:
    elements = [each.item() if isinstance(each, np.generic) else each for each in given]
    dataset, outside = kb.universe.listing(elements)
    if outside:
        if refusal := kb.ground.refusal(elements):
            raise refusal
        examples = listed(list(map(str, outside)), most=3)
        note(f"left out {counted(len(outside), 'listed element')} that the universe lacks: {examples}")
    if excluded := (dataset - kb.scope).count:
        note(f"left out {counted(excluded, 'listed element')} that --where excludes")
    return Goal(title, dataset & kb.scope, kb.scope, unmatched=tuple(outside))


def _check_classes(name: str, classes: NDArray[Any], cells: int) -> None:
    if not len(classes):
        raise InputError(f"{name} is missing everywhere, so there is nothing to explain")
    if len(classes) > _MANY_CLASSES and (classes.dtype.kind == "f" or cells < 5 * len(classes)):
        hint = "explain a condition on it, such as a comparison with one value"
        raise InputError(f"{name} has {len(classes):,} different values, so they are no classes", hint=hint)
    _check_count(len(classes))


def _check_count(targets: int) -> None:
    if targets > limits.TARGETS:
        raise LimitError(f"{targets:,} targets are past the limit of {limits.TARGETS:,}", hint="give them in batches")
