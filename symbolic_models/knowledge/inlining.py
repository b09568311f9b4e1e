"""From a checked formula to a core formula: definitions put in once each and shared, and no variable captured."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from symbolic_models.base import limits
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import InputError, LimitError
from symbolic_models.base.trampoline import Steps, each, unwind
from symbolic_models.formula import nodes
from symbolic_models.formula.nodes import FALSE, TRUE, And, At, Call, Every, Listing, Literal, Name, Node, Range, join
from symbolic_models.knowledge.ground import Ground
from symbolic_models.language.check.vocabulary import Vocabulary, constant
from symbolic_models.language.declarations import Definition, RelationDefinition, TableRelation
from symbolic_models.language.scopes import free_names, fresh_name
from symbolic_models.universe.vector_arithmetic import exactly

UNIVERSE = Every("universe")
_DOMAINS: dict[str, Node] = {"universe": UNIVERSE, "cells": Every("cells"), "bool": Listing((FALSE, TRUE))}
_ITSELF = frozenset({"self"})  # a reserved word, so no variable's name


class Core(NamedTuple):
    node: Node
    reads: frozenset[str] = frozenset()  # its free variables, and "self" if it depends on the element
    domain: Node | None = None  # where its value is known to lie


SELF = Core(nodes.Self(), _ITSELF, UNIVERSE)


def as_condition(node: Node) -> Node:
    """A statement as the condition that every element must meet for it to hold."""
    if not isinstance(node, nodes.Statement):
        return node
    if node.relation == "≈":
        raise InputError("`~=` stands only in an equation", node.span, "write `===` or `subset of`")
    return (nodes.Iff if node.relation == "≡" else nodes.Implies)(node.left, node.right, span=node.span)


@dataclass(frozen=True)
class Inliner:
    vocabulary: Vocabulary
    ground: Ground
    known: dict[tuple[str, tuple[Core, ...], Core], Core] = field(default_factory=dict)

    def core(self, node: Node) -> Node:
        return unwind(self._scope({}).core(as_condition(node))).node

    def varies(self, node: Node) -> bool:
        """Whether a value depends on the element."""
        return bool(unwind(self._scope({}).core(node)).reads)

    def domain(self, node: Node, values: Mapping[str, Node]) -> tuple[Node, Node]:
        """A core domain, and the condition on the element that narrows it. Parameters have these constant values."""
        scope = self._scope({name: Core(value) for name, value in values.items()})
        domain = unwind(scope.domain(node)).node
        return domain, unwind(scope.member(SELF, node)).node if domain == UNIVERSE else TRUE

    def _scope(self, values: Mapping[str, Core]) -> _Scope:
        return _Scope(self, values, SELF, len(self.known) + limits.EXPANSIONS)


@dataclass(frozen=True)
class _Scope:
    inliner: Inliner
    values: Mapping[str, Core]  # of the parameters and bound variables
    subject: Core  # the element whose features a bare name reads
    most_known: int
    done: dict[int, Core] = field(default_factory=dict)

    def within(self, values: Mapping[str, Core], subject: Core) -> _Scope:
        return _Scope(self.inliner, values, subject, self.most_known)

    def core(self, node: Node) -> Steps[Core]:
        if id(node) not in self.done:
            self.done[id(node)] = Core(node) if isinstance(node, Literal) else (yield from self._core(node))
        return self.done[id(node)]

    def cores(self, parts: Sequence[Node]) -> Steps[list[Core]]:
        return each([self.core(part) for part in parts])

    def _core(self, node: Node) -> Steps[Core]:
        vocabulary = self.inliner.vocabulary
        match node:
            case Name(name) if name in self.values:
                return self.values[name]
            case Name(name):
                return (yield self.use(name, (), self.subject, node))
            case Call(name, arguments) if name not in nodes.FUNCTIONS:
                return (yield self.use(name, (yield self.cores(arguments)), self.subject, node))
            case nodes.Self():
                return self.subject
            case nodes.Attribute(base, name) if name not in vocabulary.cell_parts:
                return (yield self.use(name, (), (yield self.core(base)), node))
            case nodes.Index(base, indices) if vocabulary.grid:
                pattern, *places = yield self.cores([base, *indices])
                return _built(node, [Core(Name(vocabulary.grid[0]), _ITSELF) if pattern == SELF else pattern, *places])
            case nodes.Member(item, collection):
                return (yield self.member((yield self.core(item)), collection))
            case Listing(items) if all(constant(item) is not None for item in items):
                return _at(self.subject, Core(self.inliner.ground.own_elements(node), _ITSELF), node)
            case Listing() | Range():
                return (yield self.member(self.subject, node))
            case nodes.Nearest():
                if self.subject != SELF:
                    return _at(self.subject, (yield self.within({}, SELF).core(node)), node)
                bound = replace(node, references=self.inliner.ground.references(node))
                return _built(bound, (yield self.cores(node.children)))
            case nodes.Quantifier():
                return (yield self.quantifier(node))
            case nodes.Reachable():
                return (yield self.reachable(node))
        return _built(node, (yield self.cores(node.children)))

    def use(self, name: str, arguments: Sequence[Core], subject: Core, node: Node) -> Steps[Core]:
        """What a named thing gives for the element `subject`."""
        vocabulary, known = self.inliner.vocabulary, self.inliner.known
        definition = vocabulary.definitions.get(name)
        if definition is None:
            if name in vocabulary.features:
                return _at(subject, Core(Name(name, span=node.span), _ITSELF), node)
            if vocabulary.is_grid(name):
                return subject
            return _at(subject, Core(Literal(True, span=node.span)), node)  # only the name `universe` is left
        if isinstance(definition, TableRelation):
            return _built(nodes.Related(self.inliner.ground.pairs(name), TRUE, TRUE, span=node.span), arguments)
        if subject != SELF and not any(argument.reads for argument in arguments):
            return _at(subject, (yield self.use(name, arguments, SELF, node)), node)
        key = (name, tuple(arguments), subject)
        if key not in known:
            check_deadline()
            if len(known) > self.most_known:
                message = f"written out, this uses definitions in over {limits.EXPANSIONS:,} different ways"
                raise LimitError(message, node.span)
            known[key] = yield self.body(definition, arguments, subject)
        return known[key]

    def body(self, definition: Definition, arguments: Sequence[Core], subject: Core) -> Steps[Core]:
        values: dict[str, Core] = {}
        guards = []
        for parameter, argument in zip(definition.parameters, arguments, strict=True):
            if isinstance(definition, RelationDefinition) and parameter.domain is not None:
                guards.append((yield self.within(values, subject).member(argument, parameter.domain)))
            values = {**values, parameter.name: argument}
        return _all([*guards, (yield self.within(values, subject).core(definition.body))])

    def is_set(self, collection: Node) -> bool:
        """Whether a collection is a condition on elements, as opposed to a domain of values."""
        name = self.inliner.vocabulary.domain_name(collection)
        return not isinstance(collection, Range | Listing) and (name is None or name in self.values)

    def domain(self, node: Node) -> Steps[Core]:
        if self.is_set(node):
            return Core(UNIVERSE)
        return Core(_DOMAINS[node.name]) if isinstance(node, Name) else _built(node, (yield self.cores(node.children)))

    def member(self, item: Core, collection: Node) -> Steps[Core]:
        if not self.is_set(collection):
            domain = yield self.domain(collection)
            if item.domain == domain.node:
                return Core(TRUE)
            return _built(nodes.Member(TRUE, TRUE, span=collection.span), [item, domain])
        if isinstance(collection, Call):  # in `m in multiple_of(n)`, n is still this element's
            arguments = yield self.cores(collection.arguments)
            holds = yield self.use(collection.name, arguments, item, collection)
        elif any(self.values[name].reads for name in free_names(collection) if name in self.values):
            holds = yield self.holds_for(item, collection)
        else:
            holds = _at(item, (yield self.within(self.values, SELF).core(collection)), collection)
        if item.domain == UNIVERSE or (isinstance(holds.node, At) and holds.node.element is item.node):
            return holds
        return _all([_at(item, Core(TRUE), collection), holds])

    def holds_for(self, item: Core, condition: Node) -> Steps[Core]:
        """A condition with free variables cannot go inside `At`, so each feature in it is read at `item` instead."""
        if isinstance(condition, nodes.CONNECTIVES):
            return _built(condition, (yield each([self.holds_for(item, part) for part in condition.children])))
        if isinstance(condition, Name) and condition.name in self.values:  # a set that was given as an argument
            return _at(item, self.values[condition.name], condition)
        return (yield self.within(self.values, item).core(condition))

    def variable(self, name: str, domain: Core, *beside: Core) -> Core:
        """A new variable, which hides none that could be used beneath it."""
        name = fresh_name(name, _ITSELF.union(*(each.reads for each in (self.subject, *self.values.values(), *beside))))
        return Core(nodes.Variable(name), frozenset({name}), domain.node)

    def quantifier(self, node: nodes.Quantifier) -> Steps[Core]:
        domain = yield self.domain(node.domain)
        variable = self.variable(node.variable, domain)
        inner = self.within({**self.values, node.variable: variable}, self.subject)
        condition, body = yield inner.cores([node.condition, node.body])
        if self.is_set(node.domain):
            condition = _all([(yield self.member(variable, node.domain)), condition])
        if node.kind == "count" and body is variable and domain.node != _DOMAINS["bool"]:
            body = Core(TRUE)
        (name,) = variable.reads
        built = nodes.Quantifier(node.kind, name, domain.node, condition.node, body.node, span=node.span)
        return Core(built, domain.reads | ((condition.reads | body.reads) - variable.reads))

    def reachable(self, node: nodes.Reachable) -> Steps[Core]:
        assert isinstance(node.via, Name)
        relation = self.inliner.vocabulary.definitions[node.via.name]
        outer = self.within({}, self.subject)
        parameters = relation.parameters if isinstance(relation, Definition) else ()
        given = [parameter.domain for parameter in parameters if parameter.domain is not None]
        written = given or [Name("cells" if self.inliner.vocabulary.grid else "universe")]
        is_dependent = bool(parameters) and parameters[0].name in free_names(written[-1])
        domain = yield outer.domain(written[0])
        if is_dependent or (yield outer.domain(written[-1])) != domain:
            message = f"the two parameters of `{relation.name}` have different domains, so its steps cannot be chained"
            raise InputError(message, node.via.span, "write `for a, b in …`")
        source = outer.variable("a", domain)
        target = outer.variable("b", domain, source)
        body = yield self.use(relation.name, (source, target), self.subject, node.via)
        step = nodes.Step(min(source.reads), min(target.reads), domain.node, body.node, span=node.via.span)
        via = Core(step, domain.reads | (body.reads - source.reads - target.reads))
        return _built(node, [*(yield self.cores([node.start, node.end])), via])


def _built(node: Node, parts: Sequence[Core]) -> Core:
    """`node` over these children, worked out at once where it is arithmetic on whole numbers."""
    built = node.with_children([part.node for part in parts])
    if isinstance(built, nodes.Arithmetic | nodes.Negative):
        operands = [child.value if isinstance(child, Literal) else child for child in built.children]
        sign = built.operator if isinstance(built, nodes.Arithmetic) else "-"
        if (value := exactly(sign, [0, *operands][-2:])) is not None:
            return Core(Literal(value, span=node.span))
    return Core(built, frozenset().union(*(part.reads for part in parts)))


def _all(parts: Sequence[Core]) -> Core:
    needed = [part for part in parts if part.node != TRUE]
    if len(needed) == 1:
        return needed[0]
    return Core(join(And, [part.node for part in needed]), frozenset().union(*(part.reads for part in needed)))


def _at(element: Core, body: Core, written: Node) -> Core:
    if element == SELF:
        return body
    if body.reads - _ITSELF:
        raise InputError("this depends on a bound variable, so it cannot be read for another element", written.span)
    return Core(At(element.node, body.node, span=written.span), element.reads)
