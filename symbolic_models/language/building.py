"""Builds the declaration for each such rule of the grammar, as the parser finishes it."""

from typing import Any

from symbolic_models.base.columns import Value
from symbolic_models.base.errors import InputError, did_you_mean
from symbolic_models.formula import nodes as n
from symbolic_models.language import declarations as d
from symbolic_models.language.expressions import ExpressionBuilder, Parts, bindings_among, named_argument
from symbolic_models.language.nearest import EXAMPLE, names_a_table, nearest_of
from symbolic_models.language.tokens import Token


class Builder(ExpressionBuilder):
    def dimensions(self, parts: Parts) -> d.Declaration:
        bindings = bindings_among(parts)
        _refuse_repeats([binding.variable for binding in bindings])
        for variable, domain, _ in bindings:
            if isinstance(domain, n.Call) and domain.name == "grid":
                if len(bindings) > 1:
                    raise InputError("a grid is a whole universe, and has no other dimensions", domain.span)
                return _grid(variable, domain)
        dimensions = tuple(d.Parameter(binding.variable.value, binding.domain) for binding in bindings)
        return d.ProductUniverse(dimensions, span=parts[0].span)

    def file_universe(self, parts: Parts) -> d.Declaration:
        keyword, call = parts
        match call:
            case n.Call("table"):
                return d.TableUniverse(_file(call), span=keyword.span)
            case n.Call("sets"):
                return d.SetsUniverse(_file(call), span=keyword.span)
            case n.Call("grid"):
                raise InputError("a grid needs a name", call.span, "write `universe g in grid(3, 3)`")
        hint = did_you_mean(call.name, ["table", "sets"])
        raise InputError("this is no kind of universe", call.span, hint or 'write `universe table("file.csv")`')

    def include(self, parts: Parts) -> d.Declaration:
        return d.Include(parts[1].value, span=parts[0].span)

    def parameters(self, parts: Parts) -> tuple[Token, ...]:
        return tuple(part for part in parts if part.kind == "NAME")

    def definition(self, parts: Parts) -> d.Declaration:
        keyword, name, variables, *_, body = parts
        gloss = _value_of("GLOSS", parts)
        if keyword.value == "relation" and isinstance(body, n.Call) and body.name == "table":
            if variables:
                raise InputError("a relation that is read from a table takes no parameters", variables[0].span)
            return d.TableRelation(name.value, _file(body), gloss, span=name.span)
        if names_a_table(body):
            if keyword.value != "feature" or variables:
                raise InputError("`nearest` is the whole body of a feature without parameters", body.span, EXAMPLE)
            table, nearest = nearest_of(name.value, body)
            return d.NearestFeature(
                name.value, nearest, _parameters(name, (), parts), gloss, _file(table), span=name.span
            )
        if keyword.value == "model" and isinstance(body, n.Literal) and isinstance(body.value, str):
            raise InputError(f"`{name.value}` has a gloss but no condition", body.span, "write it on the next line")
        parameters = _parameters(name, variables, parts)
        return d.DEFINITIONS[keyword.value](name.value, body, parameters, gloss, span=name.span)

    def theorem(self, parts: Parts) -> d.Declaration:
        name = _value_of("NAME", parts)
        return d.Theorem(name, parts[-1], _value_of("GLOSS", parts), span=parts[0 if name is None else 1].span)

    def query(self, parts: Parts) -> d.Declaration:
        verb, asked = parts
        return d.Query(verb.value, asked if isinstance(asked, tuple) else (asked,), span=verb.span)


def _value_of(kind: str, parts: Parts) -> Any:
    return next((part.value for part in parts if isinstance(part, Token) and part.kind == kind), None)


def _refuse_repeats(variables: list[Token]) -> None:
    seen = set()
    for variable in variables:
        if variable.value in seen:
            raise InputError(f"`{variable.value}` is named twice", variable.span)
        seen.add(variable.value)


def _parameters(name: Token, variables: tuple[Token, ...], parts: Parts) -> tuple[d.Parameter, ...]:
    bindings = bindings_among(parts)
    _refuse_repeats(list(variables))
    _refuse_repeats([binding.variable for binding in bindings])
    domains: dict[str, n.Node | None] = dict.fromkeys(variable.value for variable in variables)
    for variable, domain, _ in bindings:
        if variable.value not in domains:
            hint = f"write `{name.value}({', '.join([*domains, variable.value])})`"
            raise InputError(f"`{variable.value}` is not a parameter of `{name.value}`", variable.span, hint)
        domains[variable.value] = domain
    return tuple(d.Parameter(*entry) for entry in domains.items())


def _grid(variable: Token, call: n.Call) -> d.Declaration:
    match call.arguments:
        case n.Literal(int(rows)), n.Literal(int(columns)) if type(rows) is type(columns) is int:
            if rows > 0 and columns > 0:
                return d.GridUniverse(variable.value, rows, columns, span=variable.span)
    raise InputError("a grid takes its numbers of rows and columns, each 1 or more", call.span, "write `grid(3, 3)`")


def _file(call: n.Call) -> d.FileReference:
    match call.arguments:
        case n.Literal(str(path)), *rest:
            options: dict[str, Value | tuple[Value, ...]] = {}
            for argument in rest:
                option = named_argument(argument)
                if option is None:
                    raise InputError("an option needs a name", argument.span, 'write it as in `key="id"`')
                if option[0] in options:
                    raise InputError(f"`{option[0]}` is given twice", argument.span)
                value = option[1]
                several = isinstance(value, n.Listing | n.Tuple)
                options[option[0]] = tuple(map(_constant, value.children)) if several else _constant(value)
            return d.FileReference(path, tuple(options.items()))
    raise InputError(f"`{call.name}` takes a path first", call.span, "put the path in quotes")


def _constant(node: n.Node) -> Value:
    if isinstance(node, n.Literal):
        return node.value
    hint = f"put {node.name} in quotes" if isinstance(node, n.Name) else None
    raise InputError("an option is a text, a number or a listing of these", node.span, hint)
