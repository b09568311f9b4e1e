"""The universe of formulas that compare names with constants and have no source.

Such a name is a real number, or a text, and is never missing. Its constants cut its values into regions in which
every comparison with those constants keeps its truth. So one value from each region stands for all the values.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from symbolic_models.base.columns import Value
from symbolic_models.base.errors import InputError
from symbolic_models.formula.fold import leaves
from symbolic_models.formula.folding import against_constant
from symbolic_models.formula.nodes import Name, Node
from symbolic_models.knowledge.ground import product_ground
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.knowledge.meaning import Meaning
from symbolic_models.reasoning.simplify.normal import conditions_in

_LISTED = 1 << 16
_HINT = "give a source: a table, or a rule file with a line such as `universe age in 0..120`"


def of_comparisons(formulas: Sequence[Node], engine: str | None = None) -> KnowledgeBase:
    """Each leaf must be a Boolean name, or a name that is compared with a constant."""
    constants: dict[str, list[Value]] = {}
    for condition in (part for formula in formulas for leaf in leaves(formula) for part in conditions_in(leaf)):
        name, operator, constant = against_constant(condition) or (condition, "==", None)
        value = True if constant is None else constant.value
        if not isinstance(name, Name) or (operator != "==" and isinstance(value, bool | str)):
            message = "without a source a name can only be compared with a number, or tested for being some text"
            raise InputError(message, condition.span, _HINT)
        own = constants.setdefault(name.name, [])
        if own and _sort(own[0]) != _sort(value):
            raise InputError(f"`{name.name}` is used both as {_sort(own[0])} and as {_sort(value)}", name.span)
        own.append(value)
    dimensions = {name: _samples(name, values) for name, values in constants.items()}
    engine = engine or ("bdd" if math.prod(map(len, dimensions.values())) > _LISTED else None)
    return KnowledgeBase(Meaning(replace(product_ground(dimensions, engine), free=True), ()))


def has_samples(kb: KnowledgeBase) -> bool:
    """Whether its elements only stand for regions, so that their number means nothing."""
    return kb.ground.free and any(values != (False, True) for values in (kb.ground.dimensions or {}).values())


def _sort(value: Value) -> str:
    return "a condition" if isinstance(value, bool) else "text" if isinstance(value, str) else "a number"


def _samples(name: str, constants: list[Value]) -> tuple[Value, ...]:
    if isinstance(constants[0], bool):
        return False, True
    if isinstance(constants[0], str):
        return *dict.fromkeys(constants), max(map(str, constants), key=len) + "…"
    cuts = sorted({value for value in constants if isinstance(value, int | float)})
    if max(map(abs, cuts)) < 1e300:
        middles = [(low + high) / 2 for low, high in pairwise(cuts)]
        samples = sorted(map(float, [cuts[0] - abs(cuts[0]) - 1, *cuts, *middles, cuts[-1] + abs(cuts[-1]) + 1]))
        if len(set(samples)) == len(samples) and samples[1::2] == cuts:
            return tuple(samples)
    raise InputError(f"the numbers that `{name}` is compared with are too large or too close to tell apart", hint=_HINT)
