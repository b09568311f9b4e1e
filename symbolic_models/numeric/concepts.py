"""What the three kinds of discovery share: naming new models, their reference rows, and a short formula for each."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import polars as pl

from symbolic_models.base.columns import Table
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import Undecided
from symbolic_models.base.progress import progress
from symbolic_models.formula.nodes import Arithmetic, Compare, Literal, Name, Nearest, Node
from symbolic_models.knowledge.conditions.choice import Choice
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.language.declarations import NearestFeature
from symbolic_models.readers.source import read_table
from symbolic_models.reasoning.explain.searching import Study, nearest
from symbolic_models.search.problem import NEAR_ENOUGH, Effort, Scored
from symbolic_models.universe.neighbours import Floats, Indices
from symbolic_models.universe.protocol import Dataset

EFFORT = Effort(max_size=4, prove=False)
_SEARCHED_ROWS = 5_000
_TOGETHER = 200  # models that share their conditions, to which each adds a cut


@dataclass(frozen=True, eq=False)
class Concept:
    """A new model, and the short formula that comes nearest to it. It has none if the time ran out first."""

    name: str
    dataset: Dataset
    formula: Node | None = None
    score: float | None = None  # the Jaccard index of the two, over the whole scope


class Namer:
    """Gives names that need no backticks, and that nothing else in the knowledge base has."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._taken = {*kb.universe.features, *kb.definitions}
        self._numbers: dict[str, Iterator[int]] = {}

    def numbered(self, stem: str) -> str:
        stem = re.sub(r"[\W_ᶜ]+", "_", stem).strip("_") or "class"
        names = (f"{stem}_{number}" for number in self._numbers.setdefault(stem, count(1)))
        self._taken.add(name := next(name for name in names if name not in self._taken))
        return name


def nearest_feature(name: str, scales: Mapping[str, float], within: float | None = None) -> NearestFeature:
    """It reads the column `name` of the reference rows."""
    coordinates = (Name(f) if s == 1 else Arithmetic("/", Name(f), Literal(float(s))) for f, s in scales.items())
    return NearestFeature(name, Nearest(name, name, tuple(coordinates), within))


def names_itself(feature: str, model: str) -> Node:
    return Compare("==", Name(feature), Literal(model))


def reference_table(features: Sequence[str], values: Floats, names: Mapping[str, Sequence[str]]) -> Table:
    """The rows as they will be read back from their file."""
    numbers = [pl.Series(feature, column) for feature, column in zip(features, values.T, strict=True)]
    return read_table(pl.DataFrame([*numbers, *(pl.Series(name, cells, pl.String) for name, cells in names.items())]))


def explained(
    kb: KnowledgeBase, choice: Choice, concepts: Sequence[Concept], seed: int, rows: Indices | None = None
) -> dict[str, Concept]:
    """Each concept by its name, with its formula over the choice. `kb` is the source, without them.

    The search sees only these `rows`, or a sample of them, and the score is over the whole scope.
    """

    def formulas() -> Iterator[Node]:
        within = _searched(kb, rows, seed)
        for start in range(0, len(concepts), _TOGETHER):
            targets = [concept.dataset & within for concept in concepts[start : start + _TOGETHER]]
            for result in nearest(Study(kb, choice, targets, within, None, thorough=False), EFFORT, None):
                yield result.conditions.written(short_enough(result.frontier.steps).formula)

    return {each.name: each for each in with_formulas(kb, concepts, formulas())}


def short_enough(steps: Sequence[Scored]) -> Scored:
    least = 1 if steps[-1].exact else steps[-1].score - NEAR_ENOUGH
    return next(step for step in steps if step.score >= least)


def with_formulas(kb: KnowledgeBase, concepts: Sequence[Concept], formulas: Iterator[Node]) -> list[Concept]:
    """Each concept with the next formula and its score, for as long as there is time."""
    found = list(concepts)
    with suppress(Undecided):
        for place, concept in enumerate(concepts):
            check_deadline()
            progress("explaining the new models", place / len(found))
            covered = kb.extension(formula := next(formulas))
            union = (covered | concept.dataset).count
            score = (covered & concept.dataset).count / union if union else 1.0
            found[place] = replace(concept, formula=formula, score=score)
    return found


def _searched(kb: KnowledgeBase, rows: Indices | None, seed: int) -> Dataset:
    if not kb.universe.listed:
        return kb.scope
    universe = listed_universe(kb.universe, "a sample")
    rows = np.flatnonzero(universe.mask(kb.scope)) if rows is None else rows
    kept = np.zeros(universe.size, bool)
    kept[np.random.default_rng(seed).permutation(rows)[:_SEARCHED_ROWS]] = True
    return universe.dataset(kept)
