"""The members of a family of models: one for each choice of values for its parameters."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from symbolic_models.base import limits
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import InputError, LimitError
from symbolic_models.formula.nodes import Call, Every, Name, Node, Range
from symbolic_models.knowledge.inlining import UNIVERSE, Inliner
from symbolic_models.language.check.vocabulary import constant, spelled
from symbolic_models.language.declarations import Definition
from symbolic_models.language.scopes import free_names
from symbolic_models.universe.protocol import Universe


def members(model: Definition, inliner: Inliner, universe: Universe) -> list[Node]:
    if not model.parameters:
        return [Name(model.name)]
    return [Call(model.name, tuple(map(spelled, choice))) for choice in choices(model, inliner, universe)]


def choices(model: Definition, inliner: Inliner, universe: Universe) -> list[tuple[Any, ...]]:
    """The values of the parameters, the last changing fastest. A domain may use the parameters before it."""
    domains = {each.name: each.domain for each in model.parameters if each.domain is not None}
    if len(domains) < len(model.parameters):
        return []
    found: list[tuple[Any, ...]] = [()]
    for domain in domains.values():
        is_fixed = domains.keys().isdisjoint(free_names(domain))
        longer: list[tuple[Any, ...]] = []
        values: Sequence[Any] | None = None
        for start in found:
            check_deadline()
            if values is None or not is_fixed:
                values = _values(domain, dict(zip(domains, map(spelled, start), strict=False)), inliner, universe)
            if len(longer) + len(values) > limits.FAMILY_MEMBERS:
                message = f"the family `{model.name}` has over {limits.FAMILY_MEMBERS:,} members"
                raise LimitError(message, model.span, "narrow its domains, or drop the `for` and give arguments")
            longer += [(*start, value) for value in values]
        found = longer
    return found


def _values(written: Node, earlier: Mapping[str, Node], inliner: Inliner, universe: Universe) -> Sequence[Any]:
    """The members of a domain, up to one more than a family may have."""
    domain, condition = inliner.domain(written, earlier)
    most = limits.FAMILY_MEMBERS + 1
    if domain == UNIVERSE:
        return universe.extension(condition).members(most)
    if isinstance(domain, Every) and universe.grid:
        return list(product(*(range(1, last + 1) for last in universe.grid[1:])))
    return fixed_values(domain, written)[:most]


def fixed_values(domain: Node, written: Node) -> range | tuple[Any, ...]:
    """The members of a core range or listing that is the same for every element."""
    values = [constant(part) for part in domain.children]
    if isinstance(domain, Range) and all(isinstance(value, int | float) and value % 1 == 0 for value in values):
        return range(int(values[0]), int(values[1]) + 1)
    if isinstance(domain, Range) or None in values or domain == UNIVERSE:
        hint = "write a range such as 1..9 or a listing such as {1, 2, 5}"
        raise InputError("this domain must be made of constants, and a range of whole ones", written.span, hint)
    return tuple(dict.fromkeys(values))
