"""Declarations bound to a universe: the checker and the inliner, set up once, with what they have learnt."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence

from symbolic_models.base import limits
from symbolic_models.base.columns import Kind
from symbolic_models.base.errors import InputError, LimitError, raise_any
from symbolic_models.base.positions import SourceText, Span
from symbolic_models.base.trampoline import unwind
from symbolic_models.formula.fold import leaves
from symbolic_models.formula.nodes import Listing, Name, Nearest, Node
from symbolic_models.knowledge import families
from symbolic_models.knowledge.ground import Ground
from symbolic_models.knowledge.inlining import Inliner
from symbolic_models.language.check.checker import Checker
from symbolic_models.language.check.definitions import body_mistakes, cycle_mistake, cycles, naming_mistakes
from symbolic_models.language.check.hints import shown, with_backtick_hints
from symbolic_models.language.check.vocabulary import CELL_PARTS, Sort, Vocabulary, sort_of
from symbolic_models.language.declarations import (
    Broken,
    DatasetDefinition,
    Declaration,
    Definition,
    ModelDefinition,
    NearestFeature,
    TableRelation,
)
from symbolic_models.language.parser import parse_formula
from symbolic_models.language.scopes import free_names, names_used_by, reached_names


class Meaning:
    """`earlier` has the same ground and the first of these declarations, so what it has worked out still holds."""

    def __init__(self, ground: Ground, declarations: Sequence[Declaration], earlier: Meaning | None = None) -> None:
        self.ground = ground
        self.declarations = tuple(declarations)
        universe = ground.universe
        self._cell_parts = CELL_PARTS if universe.grid else ()
        self._uses: dict[str, list[str]] = dict(earlier._uses) if earlier else {}
        self.definitions: dict[str, Definition | TableRelation] = {}
        for each in declarations:
            # Rows that definitions were moved to may have a column of the same name, such as an earlier result.
            if isinstance(each, Definition | TableRelation) and (
                ground.transferred or each.name not in universe.features
            ):
                self.definitions.setdefault(each.name, each)
        new = [name for name in self.definitions if name not in self._uses]
        self._cycles = {cycle[0]: cycle for cycle in cycles(new, self.uses)}
        broken = {each.name for each in declarations if isinstance(each, Broken)}.union(*self._cycles.values())
        self.vocabulary = Vocabulary(
            features=universe.features,
            definitions=self.definitions,
            element=Sort.ANY if ground.example is None else sort_of(ground.example),
            refusal=ground.refusal,
            grid=universe.grid,
            feature_noun=_feature_noun(ground),
            broken=frozenset(broken),
            looked_up=dict(_looked_up(ground, declarations)),
        )
        sound = (
            {key: found for key, found in earlier.checker.known.copy().items() if not found.faults} if earlier else {}
        )
        self.checker: Checker = Checker(self.vocabulary, sound)
        self.inliner: Inliner = Inliner(self.vocabulary, ground, earlier.inliner.known.copy() if earlier else {})

    def uses(self, name: str) -> Sequence[str]:
        """The names in the definition of `name`."""
        definition = self.definitions.get(name)
        if isinstance(definition, Definition) and name not in self._uses:
            self._uses[name] = names_used_by(definition, self._cell_parts)
        return self._uses.get(name, ())

    def names_in(self, node: Node, stop_at: Container[str] = ()) -> list[str]:
        reached = reached_names(free_names(node, not_attributes=self._cell_parts), self.uses, stop_at)
        return [name for name in reached if self.vocabulary.knows(name)]

    def mistakes(self, declarations: Sequence[Declaration]) -> list[InputError]:
        """All the independent mistakes of these declarations, which are among its own."""
        errors = list(naming_mistakes(self.declarations, self.vocabulary))
        errors += [cycle_mistake(cycle, self.definitions[name]) for name, cycle in self._cycles.items()]
        for each in declarations:
            if len(errors) >= limits.MISTAKES:
                errors.append(LimitError(f"checking stopped here, after {len(errors):,} mistakes", each.span))
                break
            errors += body_mistakes(each, self.checker) or self._data_mistakes(each)
        return with_backtick_hints(errors, self.vocabulary.names())

    def _data_mistakes(self, declaration: Declaration) -> Iterator[InputError]:
        try:
            if isinstance(declaration, TableRelation):
                self.ground.pairs(declaration.name)
            elif isinstance(declaration, NearestFeature) and isinstance(declaration.body, Nearest):
                self.ground.references(declaration.body)
            elif isinstance(declaration, ModelDefinition) and self._can_expand(declaration):
                families.choices(declaration, self.inliner, self.ground.universe)
        except InputError as error:
            yield type(error)(error.message, error.span or declaration.span, error.hint)

    def _can_expand(self, model: ModelDefinition) -> bool:
        if not model.parameters or self.definitions.get(model.name) is not model or not self.is_sound(model.name):
            return False
        return not self.vocabulary.broken or self.vocabulary.broken.isdisjoint(reached_names([model.name], self.uses))

    def is_sound(self, name: str) -> bool:
        """False only for a definition that was moved to rows that lack what it reads."""
        definition = self.definitions[name]
        return not isinstance(definition, Definition) or not unwind(self.checker.definition(definition)).faults

    def listings(self, node: Node) -> list[Listing]:
        """The listed datasets that a set is built from, directly or through its models and datasets."""
        used = (self.definitions.get(name) for name in self.names_in(node))
        sets = [node, *(each.body for each in used if isinstance(each, ModelDefinition | DatasetDefinition))]
        return [leaf for each in sets for leaf in leaves(each) if isinstance(leaf, Listing)]

    def parse(self, text: str, unknowns: bool) -> Node:
        try:
            node = parse_formula(text)
        except InputError as error:
            errors = [error]
        else:
            errors = self.checker.expression(node, unknowns=unknowns).faults
        if errors and self.vocabulary.knows(text.strip()) and not text.strip().isidentifier():
            node = Name(text.strip(), span=Span(SourceText(text), 0, len(text)))  # alone, it needs no backticks
            errors = self.checker.expression(node).faults
        self._raise(errors)
        return node

    def sort(self, node: Node, unknowns: bool = False, condition: bool = False) -> Sort:
        findings = self.checker.expression(node, condition, unknowns)
        self._raise(findings.faults)
        return findings.sort

    def kind(self, term: Node) -> Kind:
        sort = self.sort(term)
        if sort.name not in Kind.__members__:
            raise InputError(f"{shown(term)} is not a number, a text, a date or a condition", term.span)
        return Kind[sort.name]

    def core(self, node: Node) -> Node:
        self.sort(node)
        return self.inliner.core(node)

    def condition(self, node: Node) -> Node:
        """The core formula of something that must be a condition or a statement."""
        self.sort(node, condition=True)
        return self.inliner.core(node)

    def _raise(self, errors: Sequence[InputError]) -> None:
        if errors:
            raise_any(with_backtick_hints(errors, self.vocabulary.names()))


def _looked_up(ground: Ground, declarations: Sequence[Declaration]) -> Iterator[tuple[str, Kind]]:
    for each in declarations:
        if isinstance(each, NearestFeature) and isinstance(each.body, Nearest) and each.name in ground.links:
            column = ground.links[each.name].columns.get(each.body.column)
            yield from () if column is None else [(each.name, column.kind)]


def _feature_noun(ground: Ground) -> str:
    if ground.universe.table is not None:
        return "column"
    return "set" if ground.family else "variable" if ground.free else "feature"
