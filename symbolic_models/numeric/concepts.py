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
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.conditions.choice import Choice
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.language.declarations import NearestFeature
from symbolic_models.readers.source import read_table
from symbolic_models.reasoning.explain.searching import Study, nearest
from symbolic_models.search.problem import NEAR_ENOUGH, Effort
from symbolic_models.universe.neighbours import Floats, Indices
from symbolic_models.universe.protocol import Dataset

_EFFORT = Effort(max_size=4, prove=False)
_SEARCHED_ROWS = 5_000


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
    kb: KnowledgeBase, groups: Sequence[tuple[Choice, Sequence[Concept]]], seed: int, rows: Indices | None = None
) -> dict[str, Concept]:
    """Each concept by its name, with its formula over the choice of its group. `kb` is the source, without them.

    The search sees only these `rows`, or a sample of them, and the score is over the whole scope.
    """
    found = {concept.name: concept for _, concepts in groups for concept in concepts}
    within, done = _searched(kb, rows, seed), 0
    with suppress(Undecided):
        for choice, concepts in groups:
            check_deadline()
            progress("explaining the new models", done / len(found))
            study = Study(kb, choice, [concept.dataset & within for concept in concepts], within, None, thorough=False)
            for concept, result in zip(concepts, nearest(study, _EFFORT, None), strict=True):
                steps = result.frontier.steps
                least = 1 if steps[-1].exact else steps[-1].score - NEAR_ENOUGH
                best = next(step for step in steps if step.score >= least)
                found[concept.name] = with_formula(kb, concept, result.conditions.written(best.formula))
            done += len(concepts)
    return found


def with_formula(kb: KnowledgeBase, concept: Concept, formula: Node) -> Concept:
    """The score is that of the printed text, evaluated apart from the search."""
    covered = kb.extension(kb.parse(to_text(formula)))
    union = (covered | concept.dataset).count
    return replace(concept, formula=formula, score=(covered & concept.dataset).count / union if union else 1.0)


def _searched(kb: KnowledgeBase, rows: Indices | None, seed: int) -> Dataset:
    if not kb.universe.listed:
        return kb.scope
    universe = listed_universe(kb.universe, "a sample")
    rows = np.flatnonzero(universe.mask(kb.scope)) if rows is None else rows
    kept = np.zeros(universe.size, bool)
    kept[np.random.default_rng(seed).permutation(rows)[:_SEARCHED_ROWS]] = True
    return universe.dataset(kept)
