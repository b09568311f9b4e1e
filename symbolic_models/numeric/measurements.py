"""The numeric columns of a knowledge base as rows of numbers, with an account of all that was left out."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from symbolic_models.base.columns import Kind
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import InputError
from symbolic_models.formula.nodes import Name
from symbolic_models.knowledge.conditions.choice import IN_TARGET, Choice, Names, choose
from symbolic_models.knowledge.conditions.gather import NAMES_ROWS
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.numeric.columns import (
    GAPPY,
    NUMBERS,
    complete_rows,
    floats,
    gaps,
    is_serial,
    left_out_hint,
    new_numbers,
    require_rows,
)
from symbolic_models.numeric.labels import Labels
from symbolic_models.universe.neighbours import Floats, Indices
from symbolic_models.universe.protocol import Element

_LARGEST = 1e100
_KEPT_OF_A_CLASS = 50  # in a sample, so that a rare class is not lost


@dataclass(frozen=True, eq=False)
class Measurements:
    features: tuple[str, ...]
    values: Floats  # a line for each element that has every value
    positions: Indices  # of those in the universe
    training: Indices  # the lines to learn from: all of them, or a sample
    incomplete: int  # elements of the scope that lack a value
    left_out: Mapping[str, str]  # why each feature is not used


@dataclass(frozen=True)
class Need:
    """What a method asks of its rows."""

    purpose: str
    fewest: int
    most: int
    seed: int
    classes: Indices | None = None  # for each element of the universe; one with -1 is left out


def chosen(
    kb: KnowledgeBase, use: Names, ignore: Names, labels: Labels | None, reserved: Collection[str] = ()
) -> Choice:
    """The features and models that may be used, of which none gives the label away."""
    choice = choose(kb, use, ignore, labels.term if labels else None, dict.fromkeys(reserved, IN_TARGET))
    left_out = {name: why.replace("target", "label") for name, why in choice.left_out.items() if why != IN_TARGET}
    columns = kb.universe.table.columns if kb.universe.table else {}
    unasked = (name for name in choice.features if name in columns and name not in choice.insisted)
    left_out |= {name: NAMES_ROWS for name in unasked if is_serial(columns[name])}
    features = tuple(name for name in choice.features if name not in left_out)
    return Choice(choice.models, features, choice.insisted, left_out)


def measure(kb: KnowledgeBase, choice: Choice, need: Need) -> Measurements:
    eligible = listed_universe(kb.universe, need.purpose).mask(kb.scope)
    positions = np.flatnonzero(eligible if need.classes is None else eligible & (need.classes >= 0))
    require_rows(len(positions), need.fewest, need.purpose, "" if need.classes is None else "with a label")
    left_out = {name: why for name, why in choice.left_out.items() if name in kb.features}
    columns: dict[str, Floats] = {}
    for name in choice.features:
        check_deadline()
        column = kb.values(Name(name))
        if column.kind not in NUMBERS:
            left_out[name] = GAPPY if gaps(column).all() else "text" if column.kind is Kind.TEXT else "a date"
        else:
            columns[name] = floats(column)[positions]
    present = {name: np.isfinite(column) for name, column in columns.items()}
    insisted = choice.insisted if kb.universe.table else frozenset()
    complete, gappy = complete_rows(present, len(positions), insisted, need.fewest)
    require_rows(int(complete.sum()), need.fewest, need.purpose, "without a missing or infinite value")
    positions = positions[complete]
    training = _sample(np.zeros_like(positions) if need.classes is None else need.classes[positions], need)
    learnt = np.flatnonzero(complete)[training]
    for name, numbers in columns.items():
        check_deadline()
        if why := GAPPY if name in gappy else _flaw(numbers[learnt]):
            left_out[name] = why
    features = tuple(name for name in columns if name not in left_out)
    if not features:
        message = f"{need.purpose} needs a numeric column that varies, and there is none"
        raise InputError(message, hint=left_out_hint(left_out))
    values = np.column_stack([columns[name][complete] for name in features])
    return Measurements(features, values, positions, training, kb.scope.count - len(positions), left_out)


def _flaw(values: Floats) -> str | None:
    if abs(values).max() >= _LARGEST:
        return "values too large for distances"
    return None if np.ptp(values) > 1 / _LARGEST else "constant"


def _sample(classes: Indices, need: Need) -> Indices:
    """About `most` lines, in which each class keeps its share."""
    if len(classes) <= need.most:
        return np.arange(len(classes))
    sizes = np.bincount(classes)
    floor = min(_KEPT_OF_A_CLASS, need.most // len(sizes))
    quotas = np.maximum(np.round(sizes * need.most / len(classes)), max(1, floor))
    order = np.lexsort((np.random.default_rng(need.seed).random(len(classes)), classes))
    ranks = np.arange(len(classes)) - (np.cumsum(sizes) - sizes)[classes[order]]
    return np.sort(order[ranks < quotas[classes[order]]])


def new_values(kb: KnowledgeBase, features: Sequence[str], needed: Collection[int]) -> Floats:
    """The `needed` features of every element of another knowledge base; NaN for the rest, and where one is missing."""
    values = np.full((kb.universe.size, len(features)), np.nan)
    for place in needed:
        values[:, place] = new_numbers(kb, features[place])
    return values


def element_at(kb: KnowledgeBase, position: int) -> Element:
    return listed_universe(kb.universe, "measurements").element(position)
