"""The form `nearest(table("FILE").column, x / scale, …, within=radius)`, which is the whole body of a feature."""

import math

from symbolic_models.base.errors import InputError
from symbolic_models.formula import nodes as n
from symbolic_models.language.expressions import named_argument

EXAMPLE = 'write `feature kind = nearest(table("known.csv").kind, height / 2.5, width, within=3)`'


def names_a_table(body: n.Node) -> bool:
    """Whether this is the built-in. With any other first argument, `nearest` is a name like the rest."""
    match body:
        case n.Call("nearest", (n.Attribute(n.Call("table")) | n.Call("table"), *_)):
            return True
    return False


def nearest_of(feature: str, call: n.Node) -> tuple[n.Call, n.Nearest]:
    """The call of `table`, and the rest as a node."""
    source, *coordinates = call.children
    if not isinstance(source, n.Attribute) or not isinstance(source.base, n.Call):
        raise InputError("`nearest` needs the column whose value it gives", source.span, EXAMPLE)
    within = None
    if coordinates and (option := named_argument(coordinates[-1])):
        last = coordinates.pop()
        if option[0] != "within" or (within := _size(option[1])) is None:
            raise InputError("the one option of `nearest` is `within`, a number from 0 up", last.span, EXAMPLE)
    if not coordinates:
        raise InputError("`nearest` needs a feature to measure the distance in", call.span, EXAMPLE)
    for coordinate in coordinates:
        name_and_scale(coordinate)
    return source.base, n.Nearest(feature, source.name, tuple(coordinates), within, span=call.span)


def name_and_scale(coordinate: n.Node) -> tuple[str, float]:
    match coordinate:
        case n.Name(name):
            return name, 1.0
        case n.Arithmetic("/", n.Name(name), divisor) if scale := _size(divisor):
            return name, scale
    message = "a coordinate of `nearest` is a feature, alone or divided by a number above 0"
    raise InputError(message, coordinate.span, "name any other term with `feature` first")


def _size(node: n.Node) -> float | None:
    match node:
        case n.Literal(int(value) | float(value)) if not isinstance(value, bool) and 0 <= value < 1e308:
            return math.fabs(value)
    return None
