"""The numbers of a knowledge base that a law is fitted to, with an account of all that was left out."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

import numpy as np

from symbolic_models.base import limits
from symbolic_models.base.columns import Column, Kind
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import InputError, LimitError
from symbolic_models.formula.nodes import Compare, Literal, Name, Node
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.conditions.choice import IN_TARGET, Names, choose
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.numeric.columns import (
    GAPPY,
    NUMBERS,
    complete_rows,
    floats,
    gaps,
    left_out_hint,
    new_numbers,
    require_rows,
)
from symbolic_models.numeric.laws.discovery import fit_law
from symbolic_models.numeric.laws.equation import Equation, Floats, Indices
from symbolic_models.numeric.laws.settings import FEWEST_ROWS, Settings

_AFFORDABLE_LOSS = 0.05  # of the rows


@dataclass(frozen=True)
class Input:
    """A numeric feature, or with a `value`, whether a text feature has that value (1 or 0)."""

    feature: str
    value: str | None = None

    @property
    def node(self) -> Node:
        return Name(self.feature) if self.value is None else Compare("==", Name(self.feature), Literal(self.value))

    @property
    def label(self) -> str:
        return self.feature if self.value is None else to_text(self.node)

    @property
    def text(self) -> str:
        """As an operand in the rule language."""
        return to_text(self.node) if self.value is None else f"({self.label})"


@dataclass(frozen=True, eq=False)
class Sample:
    target: Node
    inputs: tuple[Input, ...]
    values: Floats  # one row for each input
    wanted: Floats
    positions: Indices  # in the universe
    incomplete: int  # elements of the scope that lack a finite value
    left_out: Mapping[str, str]  # why each feature is no input
    with_gaps: Set[str]  # the features that cost rows

    @property
    def labels(self) -> list[str]:
        return [each.label for each in self.inputs]

    @property
    def texts(self) -> dict[int | Equation, str]:
        """The inputs as the rule language spells them."""
        return {column: each.text for column, each in enumerate(self.inputs)}

    @property
    def target_label(self) -> str:
        return self.target.name if isinstance(self.target, Name) else to_text(self.target)


def sample_of(kb: KnowledgeBase, target: Node, use: Names, ignore: Names, settings: Settings) -> Sample:
    """The elements of the scope where the target and every input are finite.

    Where gaps cost many rows, a first search shows which of the columns with gaps are needed, and the rest go.
    """
    sample = _sample(kb, target, use, ignore, set())
    if sample.incomplete <= _AFFORDABLE_LOSS * kb.scope.count or not sample.with_gaps:
        return sample
    read = {sample.inputs[c].feature for c in fit_law(sample.values, sample.wanted, settings).predictor.columns}
    idle = sample.with_gaps - read
    if not idle or all(each.feature in idle for each in sample.inputs):
        return sample
    return _sample(kb, target, use, ignore, idle | {name for name, why in sample.left_out.items() if why == GAPPY})


def _sample(kb: KnowledgeBase, target: Node, use: Names, ignore: Names, idle: Set[str]) -> Sample:
    if (kind := kb.kind(target)) not in (Kind.INTEGER, Kind.REAL):
        hint = "a law is for a number" if kind is Kind.DATE else "use `explain` for a category"
        raise InputError(f"the target {to_text(target)} is {'a date' if kind is Kind.DATE else kind}", hint=hint)
    wanted = floats(kb.values(target))
    positions = np.flatnonzero(listed_universe(kb.universe, "a law").mask(kb.scope) & np.isfinite(wanted))
    require_rows(len(positions), FEWEST_ROWS, "a law", f"with a value of {to_text(target)}")
    choice = choose(kb, use or (None if kb.universe.table else list(kb.features)), ignore, target)
    left_out = {name: why for name, why in choice.left_out.items() if name in kb.features and why != IN_TARGET}
    if isinstance(target, Name) and target.name in kb.definitions:
        left_out |= {name: "the target is defined by it" for name, why in choice.left_out.items() if why == IN_TARGET}
        left_out.pop(target.name, None)
    insisted = choice.insisted if use else frozenset()

    values: dict[Input, Floats] = {}
    for name in choice.features:
        check_deadline()
        if name in idle:
            left_out[name] = GAPPY
            continue
        column = kb.values(Name(name))
        inputs = _inputs(name, column if len(positions) == len(wanted) else column.take(positions), name in insisted)
        if isinstance(inputs, str):
            left_out[name] = inputs
        else:
            values |= inputs
    present = {each.feature: np.isfinite(row) for each, row in values.items()}
    complete, gappy = complete_rows(present, len(positions), insisted, FEWEST_ROWS)
    left_out |= dict.fromkeys(gappy, GAPPY)
    values = {each: row if complete.all() else row[complete] for each, row in values.items()}
    require_rows(int(complete.sum()), FEWEST_ROWS, "a law", "without a missing or infinite value")
    usable = {each: row for each, row in values.items() if each.feature not in gappy and np.ptp(row)}
    accounted = {each.feature for each in usable} | gappy
    left_out |= {each.feature: "constant" for each in values if each.feature not in accounted}
    if not usable:
        message = f"there is no other numeric column that varies, to write {to_text(target)} in"
        raise InputError(message, hint=left_out_hint(left_out))
    positions = positions[complete]
    table = np.array(list(usable.values()))
    with_gaps = {name for name, finite in present.items() if name not in gappy and not finite.all()}
    incomplete = kb.scope.count - len(positions)
    return Sample(target, tuple(usable), table, wanted[positions], positions, incomplete, left_out, with_gaps)


def input_values(kb: KnowledgeBase, inputs: Sequence[Input], needed: Sequence[int]) -> Floats:
    """The `needed` inputs for every element of another knowledge base; NaN for the rest, and where one is missing."""
    values = np.full((len(inputs), kb.universe.size), np.nan)
    for place in needed:
        each = inputs[place]
        if each.value is None:
            values[place] = new_numbers(kb, each.feature)
        else:
            values[place] = np.where(gaps(kb.values(Name(each.feature))), np.nan, floats(kb.values(each.node)))
    return values


def _inputs(name: str, column: Column, insisted: bool) -> dict[Input, Floats] | str:
    """The inputs that a feature gives, or why it gives none."""
    if column.kind in NUMBERS:
        return {Input(name): floats(column)}
    if not insisted:
        return "text" if column.kind is Kind.TEXT else "a date"
    if column.kind is Kind.DATE:
        raise InputError(f"--use: {to_text(Name(name))} is a date", hint="give it as a number, such as a year")
    codes = np.unique(column.values[~gaps(column)])
    if len(codes) > limits.LAW_CATEGORIES:
        message = f"--use: {to_text(Name(name))} is text with {len(codes):,} different values"
        raise LimitError(message, hint=f"a law takes a category of at most {limits.LAW_CATEGORIES}")
    indicators = {Input(name, column.labels[c]): np.where(gaps(column), np.nan, column.values == c) for c in codes}
    return indicators or GAPPY
