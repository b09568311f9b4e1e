"""What the three kinds of `discover` answer with: new models, which classify new rows and can be saved."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Unpack

import polars as pl

from symbolic_models.api.formula import Formula
from symbolic_models.api.knowledge_base import KnowledgeBase
from symbolic_models.api.new_rows import new_rows
from symbolic_models.api.options import Source, SourceOptions
from symbolic_models.api.question import Question
from symbolic_models.api.record import Record
from symbolic_models.api.result import Result
from symbolic_models.api.sources import pandas_behind
from symbolic_models.base.columns import Value
from symbolic_models.base.files import PathLike
from symbolic_models.formula.nodes import Name, Node
from symbolic_models.knowledge import knowledge_base
from symbolic_models.numeric.concepts import Concept
from symbolic_models.views.blocks import Block
from symbolic_models.views.discover import prediction_table
from symbolic_models.views.frames import frame_of_records, like_source

Prediction = dict[str, Any]


class Model(Record):
    """`model` is the new model itself. `formula` is a short one over the source, and `score` their Jaccard index."""

    _model: Formula
    name: str
    count: int
    formula: Formula | None
    text: str | None
    size: int | None
    score: float | None
    features: list[str]
    label: Value | None  # the commonest among its rows
    purity: float | None  # the share of that label

    @property
    def model(self) -> Formula:
        return self._model


def common_keys(question: Question, concept: Concept) -> dict[str, Any]:
    """The fields of a `Model` that every kind works out alike. The question's knowledge base has the new models."""
    formula = None if concept.formula is None else question.formula(concept.formula)
    model = Formula(replace(question.kb, condition=None), Name(concept.name))  # as a saved file has it
    return {
        "_model": model,
        "name": concept.name,
        "count": concept.dataset.count,
        "formula": formula,
        "text": None if formula is None else formula.text,
        "size": None if formula is None else formula.size,
        "score": concept.score,
    }


class Discovery(Result):
    """`complete` is False if the time limit cut the work short. `predictions` is for the `rows` that were given."""

    _limit: int | None
    kind: str
    models: list[Any]
    elements: int
    label: str | None
    left_out: dict[str, str]
    complete: bool
    predictions: list[Prediction] | None

    def to_knowledge(self) -> KnowledgeBase:
        """The source with the new models, for any other function to use."""
        return KnowledgeBase._of(replace(self._question.kb, path=None), pandas_behind(self._question.source))

    def save(self, path: PathLike) -> None:
        """Write the source and the new models as a `.rules` file, with their reference rows beside it."""
        self.to_knowledge().save(path)

    def classify(self, rows: Source, **options: Unpack[SourceOptions]) -> Any:
        """A frame with a line for each row of another table, as `predictions` has."""
        return like_source(frame_of_records(self._predictions(new_rows(self._question, rows, options))), rows)

    def _predictions(self, rows: knowledge_base.KnowledgeBase) -> list[Prediction]:
        raise NotImplementedError

    def _own_blocks(self, limit: int) -> Iterator[Block]:
        raise NotImplementedError

    def _blocks(self) -> Iterator[Block]:
        yield from self._own_blocks(len(self.models) if self._limit is None else self._limit)
        if self.predictions:
            yield prediction_table(self.predictions)

    def _formulas(self) -> Mapping[str, Node]:
        return {each.name: each.formula._node for each in self.models if each.formula is not None}

    def _exports(self) -> list[str]:
        """The short formulas, each under a comment that says how near it is to its model."""
        titles = [self._comment(f"{m.name}, score {m.score:.4g}") for m in self.models if m.formula is not None]
        return [line for pair in zip(titles, super()._exports(), strict=False) for line in pair]

    def _frame(self) -> pl.DataFrame:
        return frame_of_records(each.to_dict() for each in self.models)


def numbered(rows: knowledge_base.KnowledgeBase, columns: Mapping[str, list[Any]]) -> list[Prediction]:
    """A record for each row, which starts with its key or its number."""
    keyed = {"row": rows.universe.everything.members(), **columns}
    return [dict(zip(keyed, cells, strict=True)) for cells in zip(*keyed.values(), strict=True)]
