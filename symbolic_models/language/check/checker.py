"""The sort of an expression, and all the independent mistakes in its names and sorts.

A part with a mistake has the sort `ANY`, which fits everywhere, so that no mistake causes another.
"""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import InputError, did_you_mean
from symbolic_models.base.trampoline import Steps, each, unwind
from symbolic_models.formula import nodes
from symbolic_models.formula.nodes import Call, Listing, Literal, Name, Node, Range
from symbolic_models.language.check import hints
from symbolic_models.language.check.hints import shown
from symbolic_models.language.check.vocabulary import (
    NUMBERS,
    SORT_OF_KIND,
    Findings,
    Sort,
    Vocabulary,
    constant,
    fit,
    is_outside,
    sort_of,
)
from symbolic_models.language.declarations import Definition, FeatureDefinition, RelationDefinition, TableRelation
from symbolic_models.language.foreign import instead_of
from symbolic_models.language.nearest import EXAMPLE, names_a_table


@dataclass(frozen=True)
class Checker:
    """Checks each definition once for each list of sorts that it is given. No definition may be in a cycle."""

    vocabulary: Vocabulary
    known: dict[tuple[str, tuple[Sort, ...] | None], Findings] = field(default_factory=dict)

    def expression(self, node: Node, condition: bool = False, unknowns: bool = False) -> Findings:
        scope = _Scope(self, Findings(), {}, unknowns)
        if isinstance(node, nodes.Statement):
            unwind(each([scope.condition(side, node) for side in node.children]))
            scope.findings.sort = Sort.BOOLEAN
        else:
            scope.findings.sort = unwind(scope.condition(node) if condition else scope.sort(node))
        return scope.findings

    def domain(self, node: Node) -> Findings:
        scope = _Scope(self, Findings(), {})
        scope.findings.sort = unwind(scope.domain(node))
        return scope.findings

    def definition(self, definition: Definition, arguments: tuple[Sort, ...] | None = None) -> Steps[Findings]:
        """Without `arguments`, each parameter has the sort of its domain."""
        if (definition.name, arguments) in self.known:
            return self.known[definition.name, arguments]
        check_deadline()
        scope = _Scope(self, findings := Findings(), {})
        for place, parameter in enumerate(definition.parameters):
            sort = Sort.ANY if parameter.domain is None else (yield scope.domain(parameter.domain))
            findings.parameters.append(sort if arguments is None else arguments[place])
            scope = scope.binding(parameter.name, findings.parameters[-1])
        is_term = isinstance(definition, FeatureDefinition)
        findings.sort = yield (scope.sort if is_term else scope.condition)(definition.body)
        self.known[definition.name, arguments] = findings
        return findings


class _Scope:
    def __init__(self, checker: Checker, findings: Findings, variables: Mapping[str, Sort], unknowns: bool = False):
        self.checker, self.findings, self.variables, self.unknowns = checker, findings, variables, unknowns
        self.vocabulary = checker.vocabulary
        self.done: dict[int, Sort] = {}

    def binding(self, name: str, sort: Sort) -> _Scope:
        return _Scope(self.checker, self.findings, {**self.variables, name: sort}, self.unknowns)

    def report(self, error: InputError) -> Sort:
        self.findings.errors.append(error)
        return Sort.ANY

    def fail(self, node: Node, message: str, hint: str | None = None) -> Sort:
        return self.report(InputError(message, node.span, hint))

    def sort(self, node: Node) -> Steps[Sort]:
        if id(node) not in self.done:
            self.done[id(node)] = sort_of(node.value) if isinstance(node, Literal) else (yield from self._sort(node))
        return self.done[id(node)]

    def _sort(self, node: Node) -> Steps[Sort]:
        match node:
            case Name(name) if name in self.variables:
                return self.variables[name]
            case Call(name) if name in nodes.FUNCTIONS:
                return (yield self.function(node))
            case Call() if names_a_table(node):
                return self.fail(node, "`nearest` is the whole body of a feature, in a rule file", EXAMPLE)
            case Name(name) | Call(name):
                return (yield self.use(node, name, node.children))
            case nodes.Self():
                return self.vocabulary.element
            case nodes.Unknown():
                return Sort.ANY if self.unknowns else self.fail(node, f"{shown(node)} is an unknown", "use `solve`")
            case nodes.Attribute():
                return (yield self.attribute(node))
            case nodes.Tuple(items):
                yield each([self.sort(item) for item in items])
                return Sort.TUPLE
            case nodes.Negative() | nodes.Arithmetic():
                sort = yield self.numbers(node.children)
                return Sort.REAL if isinstance(node, nodes.Arithmetic) and node.operator == "/" else sort
            case nodes.Nearest(feature):
                yield self.numbers(node.children)
                kind = self.vocabulary.looked_up.get(feature)
                return Sort.ANY if kind is None else SORT_OF_KIND[kind]
            case nodes.Quantifier():
                return (yield self.quantifier(node))
        yield self.test(node)
        return Sort.BOOLEAN

    def test(self, node: Node) -> Steps[None]:
        """Check a node that can only be a condition."""
        if (quoted := hints.quoted_name(node, self.vocabulary)) is not None:
            self.report(quoted)
            return
        match node:
            case nodes.Not() | nodes.Junction() | nodes.Implies() | nodes.Iff():
                yield each([self.condition(operand, node) for operand in node.children])
            case nodes.Compare(operator, left, right):
                if any(isinstance(side, Listing) for side in node.children) or all(map(self.is_set, node.children)):
                    self.report(hints.sets_compared(node, operator))
                else:
                    yield self.compare(left, [right])
            case nodes.Member(item, Listing(values)):
                yield self.compare(item, values)
            case nodes.Member(item, collection):
                yield self.argument(item, (yield self.domain(collection)), collection)
            case nodes.Missing(operand):
                yield self.sort(operand)
            case Listing(items):
                yield self.elements(items)
            case Range():
                if (yield self.domain(node)) is not self.vocabulary.element:
                    self.fail(node, "a range is no set of this universe's elements", f"write `x in {shown(node)[1:]}")
            case nodes.Index():
                yield self.index(node)
            case nodes.Reachable():
                yield self.reachable(node)
            case _:
                self.fail(node, "`===`, `subset of` and `~=` stand only at the top", "use `iff` or `implies` here")

    def condition(self, node: Node, parent: Node | None = None) -> Steps[Sort]:
        sort = yield from self.sort(node)
        if sort not in (Sort.BOOLEAN, Sort.ANY):
            self.report(hints.not_a_condition(node, sort, parent))
        return Sort.BOOLEAN

    def numbers(self, operands: Sequence[Node]) -> Steps[Sort]:
        sorts = yield each([self.sort(operand) for operand in operands])
        for operand, sort in zip(operands, sorts, strict=True):
            if sort not in NUMBERS:
                return self.report(hints.not_a_number(operand, sort))
        return next((sort for sort in (Sort.ANY, Sort.REAL) if sort in sorts), Sort.INTEGER)

    def is_set(self, node: Node) -> bool:
        named = isinstance(node, Name | Call) and node.name not in self.variables and self.vocabulary.is_set(node.name)
        return named or isinstance(node, (nodes.Unknown, *nodes.CONNECTIVES))

    def is_unknown_name(self, node: Node) -> bool:
        return isinstance(node, Name) and node.name not in self.variables and not self.vocabulary.knows(node.name)

    def could_be_value(self, node: Node) -> bool:
        return isinstance(node, Literal) or self.is_unknown_name(node)

    def value(self, node: Node, beside: Sort) -> Steps[Sort]:
        """The sort of something that stands where a value of the sort `beside` is expected."""
        is_text = beside is Sort.TEXT or (beside is Sort.BOOLEAN and self.vocabulary.feature_noun == "column")
        if isinstance(node, Name) and is_text and self.is_unknown_name(node):
            return self.report(hints.unknown_name(node.name, node.span, self.vocabulary, self.variables, True))
        if isinstance(node, Literal) and isinstance(node.value, str) and beside is Sort.DATE:
            try:
                dt.datetime.fromisoformat(node.value)
            except ValueError:
                return self.fail(node, f'"{node.value}" is not a date', 'write the year first, as in "2020-01-31"')
            return Sort.DATE
        return (yield from self.sort(node))

    def compare(self, left: Node, others: Sequence[Node]) -> Steps[None]:
        if len(others) == 1 and self.could_be_value(left) and not self.could_be_value(others[0]):
            left, others = others[0], [left]
        left_sort = yield self.sort(left)
        for right in others:
            right_sort = yield from self.value(right, left_sort)
            if left_sort is Sort.BOOLEAN and isinstance(right, Literal):
                # A Boolean column compares with its own spellings, but a model only with true and false.
                fits = right_sort is Sort.BOOLEAN or not self.is_set(left)
            else:
                fits = fit(left_sort, right_sort)
            if not fits:
                self.report(hints.misfit(left, left_sort, right, right_sort))

    def argument(self, node: Node, wanted: Sort, domain: Node | None) -> Steps[Sort]:
        """Check something that should be a member of `domain`, whose members have the sort `wanted`."""
        sort = yield self.value(node, wanted)
        if not fit(sort, wanted):
            hint = f"a member of {shown(domain)} is {wanted}" if domain is not None else None
            return self.fail(node, f"{shown(node)} is {sort}, and {wanted} is wanted here", hint)
        if sort is Sort.TEXT and domain == Name("universe"):  # a misspelt key would quietly match nothing
            yield self.elements([node] if isinstance(node, Literal) else [])
        return sort

    def elements(self, items: Sequence[Node]) -> Steps[None]:
        values = [constant(item) for item in items]
        yield self.compare(nodes.Self(), [item for item, value in zip(items, values, strict=True) if value is None])
        spelled = [(item, value) for item, value in zip(items, values, strict=True) if value is not None]
        if spelled and (refusal := self.vocabulary.refusal([value for _, value in spelled])):
            first = next(item for item, value in spelled if self.vocabulary.refusal([value]))
            self.fail(first, refusal.message, refusal.hint)

    def domain(self, node: Node) -> Steps[Sort]:
        """The sort of the members of something after `in`."""
        if (name := self.vocabulary.domain_name(node)) and name not in self.variables:
            return {"bool": Sort.BOOLEAN, "cells": Sort.TUPLE}.get(name, self.vocabulary.element)
        if isinstance(node, Range):
            faults = len(self.findings.errors)
            yield self.numbers(node.children)
            if len(self.findings.errors) > faults:
                return Sort.ANY
            if any(isinstance(end, float) and end % 1 for end in map(constant, node.children)):
                self.fail(node, "a range holds whole numbers only", "for the reals between, write `a <= x <= b`")
            return Sort.INTEGER
        if isinstance(node, Listing):
            if not node.items:
                return Sort.ANY
            yield self.compare(node.items[0], node.items[1:])
            sorts = yield each([self.sort(item) for item in node.items])
            return Sort.REAL if Sort.REAL in sorts else sorts[0]
        if (sort := (yield self.sort(node))) not in (Sort.BOOLEAN, Sort.ANY):
            hint = "after `in` comes a listing in braces, a range such as 1..9, a model or `universe`"
            return self.fail(node, f"{shown(node)} is {sort}, and has no members", hint)
        return self.vocabulary.element if sort is Sort.BOOLEAN else Sort.ANY

    def quantifier(self, node: nodes.Quantifier) -> Steps[Sort]:
        inner = self.binding(node.variable, (yield self.domain(node.domain)))
        yield inner.condition(node.condition)
        if node.kind == "sum":
            return (yield inner.numbers([node.body]))
        if node.kind != "count" or node.body != Name(node.variable):  # `count(x for x in … if …)` counts the members
            yield inner.condition(node.body)
        return Sort.INTEGER if node.kind == "count" else Sort.BOOLEAN

    def function(self, call: Call) -> Steps[Sort]:
        several = call.name in ("min", "max")
        if len(call.arguments) < 2 if several else len(call.arguments) != 1:
            takes = "2 arguments or more" if several else "1 argument"
            hint = instead_of(call.name)
            return self.fail(call, f"`{call.name}` takes {takes}, not {len(call.arguments)}", hint)
        if several and Sort.DATE in (yield each([self.sort(argument) for argument in call.arguments])):
            yield each([self.argument(argument, Sort.DATE, None) for argument in call.arguments])
            return Sort.DATE
        sort = yield self.numbers(call.arguments)
        return sort if several or call.name == "abs" else Sort.REAL

    def use(self, node: Node, name: str, arguments: Sequence[Node]) -> Steps[Sort]:
        """Check a use of a feature, model, dataset or relation."""
        vocabulary, definition = self.vocabulary, self.vocabulary.definitions.get(name)
        if not vocabulary.knows(name) or name in vocabulary.broken:
            # What a bare word or a listing means depends on the callee, which is not known.
            yield each([self.sort(a) for a in arguments if not (self.is_unknown_name(a) or isinstance(a, Listing))])
            if name in vocabulary.broken:
                return Sort.ANY
            if isinstance(node, Call):
                return self.report(hints.unknown_function(node, vocabulary))
            if node == Name("universe"):
                return Sort.BOOLEAN
            return self.report(hints.unknown_name(name, node.span, vocabulary, self.variables))
        if len(arguments) != len(hints.parameter_names(definition)):
            return self.report(hints.wrong_arity(node, name, arguments, vocabulary))
        if definition is None:
            return vocabulary.element if vocabulary.is_grid(name) else SORT_OF_KIND[vocabulary.features[name]]
        if isinstance(definition, TableRelation):
            yield each([self.argument(argument, vocabulary.element, Name("universe")) for argument in arguments])
            return Sort.BOOLEAN
        return (yield self.call(node, definition, arguments))

    def call(self, node: Node, definition: Definition, arguments: Sequence[Node]) -> Steps[Sort]:
        general = yield self.checker.definition(definition)
        sorts = []
        for argument, wanted, parameter in zip(arguments, general.parameters, definition.parameters, strict=True):
            sorts.append((yield self.argument(argument, wanted, parameter.domain)))
            is_relation = isinstance(definition, RelationDefinition)  # which is just false outside its domains
            if not is_relation and parameter.domain is not None and is_outside(argument, parameter.domain):
                domain = f"{parameter.name} in {shown(parameter.domain)[1:-1]}"
                self.fail(
                    argument, f"`{definition.name}` is defined for {domain}, which has no {shown(argument)[1:-1]}"
                )
        if general.faults:
            self.findings.inherited = self.findings.inherited or general.faults
            return Sort.ANY
        found = general if sorts == general.parameters else (yield self.checker.definition(definition, tuple(sorts)))
        if found.errors:
            return self.fail(node, found.errors[0].message, f"these arguments do not fit `{definition.name}`")
        return found.sort

    def attribute(self, node: nodes.Attribute) -> Steps[Sort]:
        if node.name in self.vocabulary.cell_parts:
            yield self.argument(node.base, Sort.TUPLE, Name("cells"))
            return Sort.INTEGER
        if isinstance(node.base, Name) and self.is_unknown_name(node.base):
            return self.report(hints.unknown_owner(node, node.base, self.vocabulary, self.variables))
        yield self.argument(node.base, self.vocabulary.element, Name("universe"))
        return (yield self.use(node, node.name, ()))

    def index(self, node: nodes.Index) -> Steps[None]:
        if (grid := self.vocabulary.grid) is None:
            self.report(hints.no_grid(node, self.vocabulary))
            return
        yield self.argument(node.base, self.vocabulary.element, Name("universe"))
        cell = node.indices[0] if len(node.indices) == 1 else nodes.Tuple(node.indices, span=node.span)
        if not isinstance(cell, nodes.Tuple):
            yield self.argument(cell, Sort.TUPLE, Name("cells"))
        elif (yield self.numbers(cell.items)) is Sort.REAL or len(cell.items) != 2:
            self.fail(node, "a cell is two whole numbers", f"write `{grid[0]}[row, column]`")
        else:
            self.cell(cell)

    def cell(self, node: Node) -> None:
        if (grid := self.vocabulary.grid) and isinstance(node, nodes.Tuple):
            bounds = [Range(Literal(1), Literal(last)) for last in grid[1:]]
            if len(node.items) != 2 or any(map(is_outside, node.items, bounds)):
                self.fail(node, f"there is no cell {shown(node)[1:-1]}", f"cells run from (1, 1) to {grid[1:]}")

    def reachable(self, node: nodes.Reachable) -> Steps[None]:
        name = node.via.name if isinstance(node.via, Name) else ""
        relations = {
            key: each for key, each in self.vocabulary.definitions.items() if len(hints.parameter_names(each)) == 2
        }
        if name in self.vocabulary.broken:
            return
        if name not in relations or isinstance(relations[name], FeatureDefinition):
            self.fail(node.via, f"{shown(node.via)} is not a relation of two parameters", did_you_mean(name, relations))
            return
        yield self.use(node, name, (node.start, node.end))
        self.cell(node.start)
        self.cell(node.end)
