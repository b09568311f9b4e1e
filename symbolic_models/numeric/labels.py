"""The classes that a label sorts the elements of a knowledge base into."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from symbolic_models.base import limits
from symbolic_models.base.columns import Column, Kind, Value
from symbolic_models.base.errors import InputError, LimitError, did_you_mean
from symbolic_models.base.wording import listed
from symbolic_models.formula.nodes import Compare, Literal, Name, Node, Or, join, negate
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.numeric.columns import gaps
from symbolic_models.reasoning.explain.arrays import cells_of, check_length
from symbolic_models.universe.neighbours import Indices
from symbolic_models.universe.protocol import Dataset


@dataclass(frozen=True, eq=False)
class Labels:
    """Only the classes that occur in the scope, in order. An element whose label is missing is in none."""

    title: str
    term: Node | None  # None where the labels were given as an array
    classes: list[Value]
    datasets: list[Dataset]
    formulas: list[Node]

    def codes(self, kb: KnowledgeBase) -> Indices:
        """The place in `classes` of each element of the universe, or -1."""
        universe = listed_universe(kb.universe, "measurements")
        codes = np.full(universe.size, -1, np.intp)
        for code, dataset in enumerate(self.datasets):
            codes[universe.mask(dataset)] = code
        return codes


def labels_of(kb: KnowledgeBase, label: Any) -> Labels:
    """`label` is a column, a model or any term, or an array with a class for each element."""
    term = None
    if isinstance(label, str):
        term = Name(label) if label in kb.features else kb.parse(label)
    title = str(getattr(label, "name", None) or "label") if term is None else label
    found: list[tuple[Any, Dataset, Node | None]]
    if term is not None and not kb.universe.listed and kb.kind(term) is Kind.BOOLEAN:
        sides = ((False, negate(term)), (True, term))
        found = [(value, dataset, side) for value, side in sides if not (dataset := kb.extension(side)).is_empty]
    else:
        found = _classes(kb, label, term, title)
    if len(found) < 2:
        has = f"one class only, {found[0][0]}" if found else "no value here"
        raise InputError(f"the label `{title}` has {has}", hint="at least 2 classes are needed")
    classes, datasets, formulas = zip(*found, strict=True)
    return Labels(title, term, list(classes), list(datasets), [each for each in formulas if each is not None])


def _classes(kb: KnowledgeBase, label: Any, term: Node | None, title: str) -> list[tuple[Any, Dataset, Node | None]]:
    universe = listed_universe(kb.universe, "a label that is no condition")
    if term is None:
        if np.ndim(label) != 1:
            raise InputError("a label is the name of a column, or one class for each row")
        cells, missing = cells_of(label, "the label")
        check_length(kb, cells, "the label")
    else:
        column = kb.values(term)
        cells, missing = column.values, gaps(column)
    known = universe.mask(kb.scope) if missing is None else universe.mask(kb.scope) & ~missing
    stored, first = np.unique(cells[known], return_index=True)
    if len(stored) > limits.CATEGORY_CLASSES:
        message = (
            f"the label `{title}` has {len(stored):,} different values, and the limit is {limits.CATEGORY_CLASSES}"
        )
        raise LimitError(message, hint="for a measurement, give a condition on it, such as a comparison")
    datasets = [universe.dataset(known & (cells == each)) for each in stored]
    if term is None:
        return [(value, dataset, None) for value, dataset in zip(stored.tolist(), datasets, strict=True)]
    values = [_value(column, row) for row in np.flatnonzero(known)[first].tolist()]
    found = [(value, each, Compare("==", term, Literal(value))) for value, each in zip(values, datasets, strict=True)]
    return sorted(found, key=lambda each: each[0])


def _value(column: Column, row: int) -> Any:
    """As the source spells it."""
    cell: Any = column.cell(row)
    if column.kind is Kind.BOOLEAN and column.labels:
        return int(cell) if column.labels[cell].isdigit() else column.labels[cell]
    return cell.isoformat() if column.kind is Kind.DATE else cell


def among(labels: Labels, classes: Any) -> Node:
    """The condition that keeps only these classes, given as a collection or with commas between them."""
    if labels.term is None:
        raise InputError("classes can be chosen only where the label is a column", hint="select the rows first")
    known = {
        to_text(Literal(v)) if isinstance(v, bool) else str(v): f
        for v, f in zip(labels.classes, labels.formulas, strict=True)
    }
    names = []
    for each in [classes] if np.ndim(classes) == 0 and not isinstance(classes, set | frozenset) else classes:
        text = to_text(Literal(each)) if isinstance(each, bool) else str(each)
        names += [text] if text in known else [part.strip() for part in text.split(",")]
    for name in names:
        if name not in known:
            hint = did_you_mean(name, known) or f"its classes are {listed(list(known), most=10)}"
            raise InputError(f"the label `{labels.title}` has no class `{name}`", hint=hint)
    return join(Or, [formula for name, formula in known.items() if name in names])


def commonest(labels: Labels | None, dataset: Dataset) -> tuple[Value | None, float | None]:
    """The class that most of a dataset's labelled elements have, and their share."""
    if labels is None:
        return None, None
    counts = [(dataset & each).count for each in labels.datasets]
    return (labels.classes[counts.index(max(counts))], max(counts) / sum(counts)) if any(counts) else (None, None)
