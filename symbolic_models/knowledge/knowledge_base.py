"""A universe with its features, models and datasets: the one object that every question is put to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from symbolic_models.base.columns import Column, Kind, Table
from symbolic_models.base.errors import InputError, raise_any
from symbolic_models.formula.fold import leaves
from symbolic_models.formula.nodes import And, Call, Name, Node, join
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge import families, growing, pairing, unseen
from symbolic_models.knowledge.algebra import evaluate
from symbolic_models.knowledge.ground import Ground, listed_universe
from symbolic_models.knowledge.inlining import as_condition
from symbolic_models.knowledge.meaning import Meaning
from symbolic_models.language.declarations import (
    DatasetDefinition,
    Declaration,
    Definition,
    FeatureDefinition,
    ModelDefinition,
    NearestFeature,
    Query,
    RelationDefinition,
    TableRelation,
    Theorem,
)
from symbolic_models.language.scopes import put_in
from symbolic_models.universe.protocol import Dataset, Universe

_D = TypeVar("_D")


@dataclass(frozen=True, eq=False, repr=False)
class KnowledgeBase:
    """Immutable, and safe to query from several threads. `knowledge.loading` makes one.

    Every method that takes a node checks it first, and raises `InputError` for a mistake in it.
    """

    meaning: Meaning
    name: str = ""  # of the source, for messages and titles
    path: Path | None = None  # the file that it was loaded from
    condition: Node | None = None  # the formula that narrows the scope
    _before: KnowledgeBase | None = None  # what `changes` compares with
    _extensions: dict[Node, Dataset] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return f"<KnowledgeBase {self.name!r}: {self.scope.count:,} elements, {len(self.models):,} models>"

    # What it holds

    @property
    def ground(self) -> Ground:
        """The universe with the data that it was made from: `ground.key`, `ground.family`, and so on."""
        return self.meaning.ground

    @property
    def universe(self) -> Universe:
        return self.ground.universe

    @cached_property
    def scope(self) -> Dataset:
        """The elements that `where` leaves. Counts, complements, proofs and pairings are taken within it."""
        if self.condition is None:
            return self.universe.everything
        return self.universe.extension(self.meaning.condition(self.condition))

    @property
    def scope_words(self) -> str:
        """What follows a count of elements in a sentence: ` where …`, or nothing."""
        return "" if self.condition is None else f" where {to_text(self.condition)}"

    @property
    def notes(self) -> tuple[str, ...]:
        """What was decided in reading the source that the user should know."""
        return self.ground.notes

    @property
    def declarations(self) -> tuple[Declaration, ...]:
        """All but the universe, in order, with each included file in place of its `include`."""
        return self.meaning.declarations

    @property
    def definitions(self) -> Mapping[str, Definition | TableRelation]:
        """Every declared feature, model, dataset and relation, with its parameters and gloss."""
        return self.meaning.definitions

    @cached_property
    def features(self) -> Mapping[str, Kind]:
        """The kind of each of the universe's own features, then of each defined one that has no parameters."""
        defined = (Name(name) for name, each in self._defined_features.items() if not each.parameters)
        return {**self.universe.features, **{n.name: self.kind(n) for n in defined if self.meaning.is_sound(n.name)}}

    @cached_property
    def models(self) -> Mapping[str, ModelDefinition]:
        """The declared models, a family once. `instances` adds the sets of a set family."""
        return self._declared(ModelDefinition)

    @cached_property
    def datasets(self) -> Mapping[str, DatasetDefinition]:
        return self._declared(DatasetDefinition)

    @cached_property
    def relations(self) -> Mapping[str, RelationDefinition | TableRelation]:
        return {n: each for n, each in self.definitions.items() if isinstance(each, RelationDefinition | TableRelation)}

    @property
    def theorems(self) -> tuple[Theorem, ...]:
        return tuple(each for each in self.declarations if isinstance(each, Theorem))

    @property
    def queries(self) -> tuple[Query, ...]:
        return tuple(each for each in self.declarations if isinstance(each, Query))

    def _declared(self, kind: type[_D]) -> dict[str, _D]:
        return {name: each for name, each in self.definitions.items() if isinstance(each, kind)}

    # Formulas

    def parse(self, text: str, unknowns: bool = False) -> Node:
        """The checked condition, term or statement that a text spells. `?x` is a mistake without `unknowns`."""
        return self.meaning.parse(text, unknowns)

    def check(self, node: Node, unknowns: bool = False) -> Node:
        """Raise all the mistakes of a condition, term or statement together, or give it back."""
        self.meaning.sort(node, unknowns)
        return node

    def kind(self, term: Node) -> Kind:
        """The kind of a term's values. That of a condition is Boolean."""
        return self.meaning.kind(term)

    def inline(self, node: Node) -> Node:
        """The core formula or term, which a universe evaluates. `≡` becomes `iff`, and `⊆` becomes `implies`."""
        return self.meaning.core(node)

    def exportable(self, node: Node) -> Node:
        """The core formula with the scope's condition joined on, so that it stands without this knowledge base."""
        parts = [node] if self.condition is None else [self.condition, node]
        return join(And, map(self.meaning.condition, parts))

    def scoped(self, formula: Node) -> Node:
        """A formula with the scope's condition joined on, which keeps its extension in a rule file with no scope."""
        return formula if self.condition is None else join(And, [self.condition, formula])

    def extension(self, node: Node) -> Dataset:
        """The elements of the scope that satisfy a condition, or for which a statement holds."""
        if node in self._extensions:
            return self._extensions[node]
        self.meaning.sort(node, condition=True)
        found = self._from_known_parts(node)
        if found is None:
            found = self._evaluated(node)
        if isinstance(node, Name | Call):
            self._extensions[node] = found
        return found

    def _from_known_parts(self, node: Node) -> Dataset | None:
        """A model that is built on others costs its own connectives, and not theirs again."""
        body = (
            self.definition(node)
            if isinstance(node, Name | Call) and self.meaning.vocabulary.is_set(node.name)
            else None
        )
        parts = [] if body is None else leaves(body)
        known = {part: self._extensions[part] for part in parts if part in self._extensions}
        # On BDDs one condition alone may be far larger than it is among the others.
        if body is None or not known or (len(known) < len(parts) and not self.universe.listed):
            return None
        try:
            rest = {part: self._evaluated(part) for part in parts if part not in known}
        except InputError:  # another part may guard this one
            return None
        return evaluate(body, known | rest, self.scope) & self.scope

    def _evaluated(self, node: Node) -> Dataset:
        core = self.meaning.condition(node)
        try:
            return self.universe.extension(core) & self.scope
        except InputError:
            if self.condition is None:
                raise
            return self.universe.extension(self.exportable(node))  # a division by zero outside the scope is no fault

    def values(self, term: Node, strict: bool = True) -> Column:
        """A term's value at each position of the whole universe, which must be listed.

        A division by zero or the like gives a missing cell outside the scope, and anywhere unless `strict`.
        """
        table = self.universe.table
        if table and isinstance(term, Name) and term.name in table.columns and term.name not in self.definitions:
            return table.columns[term.name]
        needed = self.scope if strict else self.scope - self.scope
        return listed_universe(self.universe, "the values of a feature").values(self.inline(term), needed)

    def where(self, formula: Node | str) -> KnowledgeBase:
        """The same knowledge in a narrower scope. Models keep the meaning that they have in the whole universe."""
        node = self.parse(formula) if isinstance(formula, str) else formula
        self.meaning.condition(node)
        return replace(self, condition=self.scoped(as_condition(node)), _before=None)

    def unseen_values(self, node: Node) -> list[str]:
        """A note for each text that a formula looks for and no element has, with the nearest that one has."""
        notes = unseen.unseen_values(self.inline(node), self.ground)
        return [*notes, *unseen.dropped_elements(self.meaning.listings(node), self.ground)]

    # Names

    def instances(self) -> tuple[Node, ...]:
        """Each set of a set family and each model, with families expanded, as a `Name` or `Call`, in order."""
        return self._instances

    @cached_property
    def _instances(self) -> tuple[Node, ...]:
        models = (each for name in self.models if self.meaning.is_sound(name) for each in self.members(name))
        return (*map(Name, self.ground.sets), *models)

    def members(self, name: str) -> list[Node]:
        """The instances of one model. One with a parameter that has no domain has none."""
        return families.members(self.models[name], self.meaning.inliner, self.universe)

    def pairings(self) -> tuple[pairing.Pairing, ...]:
        """The models and datasets, grouped by their extension in the scope, in order of their first name."""
        return self._pairings

    @cached_property
    def _pairings(self) -> tuple[pairing.Pairing, ...]:
        return pairing.pairings(self)

    def definition(self, node: Node) -> Node | None:
        """The body of a named thing with its arguments put in, or None where `node` has no body."""
        found = self.definitions.get(node.name) if isinstance(node, Name | Call) else None
        if not isinstance(found, Definition) or len(found.parameters) != len(node.children):
            return None
        return put_in(found.body, {p.name: value for p, value in zip(found.parameters, node.children, strict=True)})

    def names_in(self, node: Node) -> tuple[str, ...]:
        """Every feature, model, dataset and relation that a node uses, directly or through definitions."""
        return tuple(self.meaning.names_in(node))

    def features_of(self, node: Node, measured: bool = False) -> tuple[str, ...]:
        """The features that a node reads through its models, in declaration order; a grid counts as one.

        A defined feature stands for itself, or with `measured` for the universe's own features that it reads.
        One that looks up reference rows always stands for its coordinates, which are what must be measured.
        """
        defined = {} if measured else self._computed_features
        read = self.meaning.names_in(node, stop_at=defined)
        features = (name for name in read if name in defined or name not in self.definitions)
        return tuple(sorted(features, key=lambda name: self._feature_order.get(name, -1)))

    @cached_property
    def _defined_features(self) -> Mapping[str, FeatureDefinition]:
        return self._declared(FeatureDefinition)

    @cached_property
    def _computed_features(self) -> Mapping[str, FeatureDefinition]:
        return {name: each for name, each in self._defined_features.items() if not isinstance(each, NearestFeature)}

    @cached_property
    def _feature_order(self) -> Mapping[str, int]:
        return {name: place for place, name in enumerate((*self.universe.features, *self._defined_features))}

    # Growing. Formulas are nodes or text; `parameters` maps each name to its domain ("2..20", a range, a list, or
    # None), or is a sequence of names or of `Parameter`s.

    def with_model(
        self, name: str, formula: Node | str, gloss: str | None = None, parameters: growing.Parameters = ()
    ) -> KnowledgeBase:
        return self.with_declarations([growing.define(self.meaning, ModelDefinition, name, formula, gloss, parameters)])

    def with_feature(
        self, name: str, term: Node | str, gloss: str | None = None, parameters: growing.Parameters = ()
    ) -> KnowledgeBase:
        return self.with_declarations([growing.define(self.meaning, FeatureDefinition, name, term, gloss, parameters)])

    def with_dataset(self, name: str, members: Any, gloss: str | None = None) -> KnowledgeBase:
        """`members` is a formula, a collection of elements or a Boolean mask."""
        body = growing.dataset_body(members, self.universe)
        return self.with_declarations([growing.define(self.meaning, DatasetDefinition, name, body, gloss, ())])

    def with_relation(
        self, name: str, formula: Any, gloss: str | None = None, parameters: growing.Parameters = ("a", "b")
    ) -> KnowledgeBase:
        """`formula` is a condition on the parameters, or else pairs of elements: a list of them, or a table."""
        if isinstance(formula, Node | str):
            defined = growing.define(self.meaning, RelationDefinition, name, formula, gloss, parameters)
            return self.with_declarations([defined])
        declaration, ground = growing.table_relation(self.ground, name, formula, gloss)
        return self._grown(ground, [declaration])

    def with_theorem(self, name: str | None, statement: Node | str, gloss: str | None = None) -> KnowledgeBase:
        """The theorem need not hold: `changes` says whether it does."""
        growing.check_words("unnamed" if name is None else name, gloss)
        node = self.parse(statement) if isinstance(statement, str) else statement
        return self.with_declarations([Theorem(name, node, gloss)])

    def with_declarations(
        self, declarations: Sequence[Declaration], tables: Mapping[str, Table] | None = None
    ) -> KnowledgeBase:
        """Add many definitions, theorems and queries in one step. `tables` has those that they read, by their names."""
        ground = replace(self.ground, links={**tables, **self.ground.links}) if tables else self.ground
        return self._grown(ground, declarations)

    def with_elements(self, rows: Any) -> KnowledgeBase:
        """Add rows to a table (a frame, a file or a list of dicts), values to a range, or members to named sets."""
        return self._grown(growing.with_elements(self.ground, rows), ())

    def _grown(self, ground: Ground, added: Sequence[Declaration]) -> KnowledgeBase:
        meaning = Meaning(ground, (*self.declarations, *added), self.meaning if ground is self.ground else None)
        raise_any(meaning.mistakes(added if ground is self.ground else meaning.declarations))
        return replace(self, meaning=meaning, _before=replace(self, _before=None))

    @cached_property
    def changes(self) -> pairing.Changes:
        """The pairings and theorems that broke or formed in the `with_…` step that made this knowledge base."""
        return pairing.Changes() if self._before is None else pairing.changes(self._before, self)

    def over(self, table: Table) -> KnowledgeBase:
        """The same definitions and condition over other rows. A column is missed only by a formula that reads it."""
        meaning = Meaning(self.ground.over(table), self.declarations)
        return replace(self, meaning=meaning, name=table.name, path=None, _before=None)
