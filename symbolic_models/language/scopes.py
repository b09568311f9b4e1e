"""Which names a formula uses and does not bind, and how to replace them without capture."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import replace

from symbolic_models.base.trampoline import Steps, each, unwind
from symbolic_models.formula.fold import fold
from symbolic_models.formula.nodes import FUNCTIONS, Attribute, Call, Name, Node, Quantifier
from symbolic_models.language.declarations import Definition

_Uses = dict[tuple[str, bool], None]  # a name, and whether a variable could hide it; a dict keeps the order


def free_names(node: Node, bound: Container[str] = (), not_attributes: Container[str] = ()) -> list[str]:
    """The names that are read, called or follow a dot, left to right."""
    return list(dict.fromkeys(name for name, hides in _uses(node, not_attributes) if not (hides and name in bound)))


def variable_names(node: Node) -> list[str]:
    """The free names that stand alone, less those of the built-in domains."""
    return [name for name, stands_alone in _uses(node, ()) if stands_alone and name not in ("universe", "bool")]


def _uses(node: Node, not_attributes: Container[str]) -> _Uses:
    def uses(part: Node, below: list[_Uses]) -> _Uses:
        if isinstance(part, Name):
            return {(part.name, True): None}
        found: _Uses = {(part.name, False): None} if isinstance(part, Call) and part.name not in FUNCTIONS else {}
        for inner in below:
            found |= inner
        if isinstance(part, Attribute) and part.name not in not_attributes:
            found[part.name, False] = None
        if isinstance(part, Quantifier) and (part.variable, True) not in below[0]:  # its domain is outside its scope
            found.pop((part.variable, True), None)
        return found

    return fold(node, uses)


def names_used_by(definition: Definition, not_attributes: Container[str] = ()) -> list[str]:
    """The free names of a definition's domains and body."""
    bound: list[str] = []
    found: list[str] = []
    for parameter in definition.parameters:
        if parameter.domain is not None:
            found += free_names(parameter.domain, bound, not_attributes)
        bound.append(parameter.name)
    return list(dict.fromkeys([*found, *free_names(definition.body, bound, not_attributes)]))


def reached_names(
    start: Iterable[str], uses: Callable[[str], Sequence[str]], stop_at: Container[str] = ()
) -> list[str]:
    """These names, then those that their definitions use, nearest first."""
    found = list(start)
    seen = set(found)
    for name in found:  # grows as it is read
        if name not in stop_at:
            new = [used for used in uses(name) if used not in seen]
            seen.update(new)
            found += new
    return found


def fresh_name(name: str, taken: Container[str]) -> str:
    number, candidate = 1, name
    while candidate in taken:
        number += 1
        candidate = f"{name}{number}"
    return candidate


def put_in(body: Node, values: Mapping[str, Node]) -> Node:
    """Replace free names. A bound variable that would capture a name in a value is renamed."""
    return unwind(_put_in(body, values, {})) if values else body


def _put_in(node: Node, values: Mapping[str, Node], done: dict[int, Node]) -> Steps[Node]:
    if isinstance(node, Name):
        return values.get(node.name, node)
    if id(node) in done:
        return done[id(node)]
    if isinstance(node, Quantifier):
        inner = {name: value for name, value in values.items() if name != node.variable}
        incoming = {name for value in inner.values() for name in free_names(value)}
        variable = node.variable
        if variable in incoming:
            variable = fresh_name(variable, incoming.union(free_names(node), inner))
            inner[node.variable] = Name(variable)
        domain = yield _put_in(node.domain, values, done)
        condition, body = yield each([_put_in(part, inner, {}) for part in (node.condition, node.body)])
        done[id(node)] = replace(node, variable=variable, domain=domain, condition=condition, body=body)
    else:
        done[id(node)] = node.with_children((yield each([_put_in(child, values, done) for child in node.children])))
    return done[id(node)]
