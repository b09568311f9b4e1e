"""The knowledge base as Python users hold it: text and `Formula`s go in and come out, and never a node."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from symbolic_models.api.dataset import Dataset
from symbolic_models.api.formula import Formula, text_of
from symbolic_models.api.keywords import checked
from symbolic_models.api.portable import Outline, whole_outline
from symbolic_models.api.record import Record
from symbolic_models.api.shown import Shown
from symbolic_models.api.sources import Loaded, mask_of
from symbolic_models.api.targets import prepared
from symbolic_models.base.files import PathLike
from symbolic_models.formula.nodes import Name, Node
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge import knowledge_base as inner
from symbolic_models.knowledge.growing import Parameters
from symbolic_models.knowledge.pairing import Changes
from symbolic_models.language.declarations import Definition, TableRelation
from symbolic_models.views.blocks import Block, Paragraph
from symbolic_models.views.frames import column_series, like_source
from symbolic_models.views.knowledge_base import knowledge_blocks


class Declared(Record):
    """As it is written. `parameters` maps each to its domain, or to None; pairs from a table have no `formula`."""

    name: str | None
    parameters: dict[str, str | None]
    formula: str | None
    gloss: str | None


@dataclass(frozen=True)
class Pairing:
    """One extension with all its names. It is `unexplained` where each of them rests on a listing of elements."""

    names: tuple[str, ...]  # the models, then the datasets
    extension: Dataset
    unexplained: bool

    def __repr__(self) -> str:
        return f"<Pairing {' = '.join(self.names)}{', unexplained' * self.unexplained}: {self.extension!r}>"


class KnowledgeBase(Shown, Loaded):
    """A source that has been read. `load` makes one, and every function takes it.

    It is immutable. Each `with_…` gives a new one, whose `changes` are the pairings and theorems that broke or formed.
    """

    @classmethod
    def _of(cls, kb: inner.KnowledgeBase, pandas: Any = None) -> KnowledgeBase:
        made = cls()
        made._kb, made._pandas = kb, pandas
        return made

    def _next(self, kb: inner.KnowledgeBase) -> KnowledgeBase:
        """Another over the same elements."""
        return self._of(kb, self._pandas)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (whole_outline(self._kb), self.name, self.path, self._pandas)

    def _blocks(self) -> Iterator[Block]:
        yield from knowledge_blocks(self._kb)
        if self.changes:
            yield Paragraph("Changed by the last step:", *str(self.changes).split("\n"))

    # What it holds

    @property
    def name(self) -> str:
        """That of its source, or "" for data from Python."""
        return self._kb.name

    @property
    def path(self) -> Path | None:
        """The file that it was loaded from."""
        return self._kb.path

    @cached_property
    def features(self) -> Mapping[str, str]:
        """The kind of each feature: Boolean, integer, real, date or text. A set of a set family is a Boolean one."""
        return {name: str(kind) for name, kind in self._kb.features.items()}

    @cached_property
    def models(self) -> Mapping[str, Declared]:
        """The declared models, a family once."""
        return _declared(self._kb.models)

    @cached_property
    def datasets(self) -> Mapping[str, Declared]:
        return _declared(self._kb.datasets)

    @cached_property
    def relations(self) -> Mapping[str, Declared]:
        return _declared(self._kb.relations)

    @property
    def theorems(self) -> list[Declared]:
        """The declared ones, whether or not they hold."""
        return [Declared(each.name, {}, to_text(each.statement), each.gloss) for each in self._kb.theorems]

    def instances(self) -> list[Formula]:
        """Each set of a set family and each model, with families expanded."""
        return [Formula(self._kb, node) for node in self._kb.instances()]

    def pairings(self) -> list[Pairing]:
        """The models and datasets, grouped by their extension, in order of their first name."""
        return [
            Pairing(each.names, Dataset(self._kb, each.extension), each.unexplained) for each in self._kb.pairings()
        ]

    # Formulas

    def _node(self, formula: str | Formula) -> Node:
        text = text_of(formula)
        known = text in self._kb.features or text in self._kb.definitions  # a bare name needs no backticks
        return self._kb.check(Name(text)) if known else self._kb.parse(text)

    def formula(self, text: str | Formula) -> Formula:
        """The checked formula, to combine, evaluate or export."""
        return Formula(self._kb, self._node(text))

    def extension(self, formula: str | Formula) -> Dataset:
        """The elements that satisfy a condition."""
        return Dataset(self._kb, self._kb.extension(self._node(formula)))

    def values(self, term: str | Formula) -> Any:
        """A series with the value of a feature, an expression or a condition for each element, in order."""
        kb, node = self._kb, self._node(term)
        column, rows = kb.values(node), np.flatnonzero(mask_of(kb, kb.scope))
        series = column_series(column.take(rows)).alias(text_of(term))
        if self._pandas is None:
            return series
        return like_source(series.to_frame(), self._pandas)[series.name].set_axis(self._pandas.index[rows])

    def kind(self, term: str | Formula) -> str:
        """The kind of a term's values. That of a condition is Boolean."""
        return str(self._kb.kind(self._node(term)))

    def definition(self, name: str | Formula) -> Formula | None:
        """The body of a defined name, with any arguments put in, as for "multiple_of(3)". A column has none."""
        body = self._kb.definition(self._node(name))
        return None if body is None else Formula(self._kb, body)

    def features_of(self, formula: str | Formula, measured: bool = False) -> tuple[str, ...]:
        """The features that it reads through its models; with `measured`, those that defined features read in turn."""
        return self._kb.features_of(self._node(formula), measured)

    # Growing

    def where(self, formula: str | Formula) -> KnowledgeBase:
        """The same knowledge about fewer elements."""
        return self._next(self._kb.where(text_of(formula)))

    def with_model(
        self, name: str, formula: str | Formula, gloss: str | None = None, parameters: Parameters = ()
    ) -> KnowledgeBase:
        """`parameters` makes a family, as in `with_model("above", "n > k", parameters={"k": "1..9"})`."""
        return self._next(self._kb.with_model(name, _plain(formula), gloss, parameters))

    def with_feature(
        self, name: str, term: str | Formula, gloss: str | None = None, parameters: Parameters = ()
    ) -> KnowledgeBase:
        return self._next(self._kb.with_feature(name, _plain(term), gloss, parameters))

    def with_dataset(self, name: str, members: Any, gloss: str | None = None) -> KnowledgeBase:
        """`members` is a formula, a collection of elements or a Boolean mask."""
        members = prepared(members, self._kb, getattr(self._pandas, "index", None))
        return self._next(self._kb.with_dataset(name, members, gloss))

    def with_relation(
        self, name: str, formula: Any, gloss: str | None = None, parameters: Parameters = ("a", "b")
    ) -> KnowledgeBase:
        """`formula` is a condition on the parameters, or else pairs of elements: a list of them, or a table."""
        return self._next(self._kb.with_relation(name, _plain(formula), gloss, parameters))

    def with_theorem(self, name: str | None, statement: str | Formula, gloss: str | None = None) -> KnowledgeBase:
        """The theorem need not hold: `changes` says whether it does."""
        return self._next(self._kb.with_theorem(name, text_of(statement), gloss))

    def with_elements(self, rows: Any) -> KnowledgeBase:
        """Add rows to a table (a frame, a file or a list of dicts), values to a range, or members to named sets."""
        return self._of(self._kb.with_elements(rows))

    @property
    def changes(self) -> Changes:
        """The pairings and theorems that broke or formed in the `with_…` step that made this knowledge base."""
        return self._kb.changes

    def save(self, path: PathLike) -> None:
        """Write a `.rules` file that loads to the same knowledge. A write that fails leaves the old file whole."""
        from symbolic_models.knowledge.saving import save

        save(self._kb, checked({"output": path or ""})["output"])


def _rebuilt(sketch: Outline, name: str, path: Path | None, pandas: Any) -> KnowledgeBase:
    return KnowledgeBase._of(replace(sketch.knowledge_base(), name=name, path=path), pandas)


def _declared(definitions: Mapping[str, Definition | TableRelation]) -> dict[str, Declared]:
    def entry(each: Definition | TableRelation) -> Declared:
        if isinstance(each, TableRelation):
            return Declared(each.name, {}, None, each.gloss)
        parameters = {one.name: None if one.domain is None else to_text(one.domain) for one in each.parameters}
        return Declared(each.name, parameters, to_text(each.body), each.gloss)

    return {name: entry(each) for name, each in definitions.items()}


def _plain(formula: Any) -> Any:
    return str(formula) if isinstance(formula, Formula) else formula
