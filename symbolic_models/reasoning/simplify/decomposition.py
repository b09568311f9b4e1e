"""Splits a function into an `and`, `or` or `xor` of functions that share no variable."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from symbolic_models.formula.nodes import And, Junction, Node, Or, Xor
from symbolic_models.reasoning.simplify.diagram import Bdd, Diagram
from symbolic_models.reasoning.simplify.normal import variables_of


class Decomposition(NamedTuple):
    """A block's part is the function with the variables of all the other blocks at their `neutral` values."""

    connective: type[Junction]
    blocks: list[list[int]]
    neutral: Mapping[int, bool]


def decomposition(diagram: Diagram, function: Bdd, variables: Sequence[int], xor: bool) -> Decomposition | None:
    """The finest split, or None where there is none. The function depends on each of `variables`."""
    ways: list[tuple[type[Junction], Bdd]] = [(And, function), (Or, ~function), (Xor, ~function)]
    for connective, whole in ways[: 2 + xor]:
        neutral = diagram.example(whole)
        blocks = _blocks(diagram, function if connective is Xor else whole, variables, neutral, connective is Xor)
        if len(blocks) > 1:
            return Decomposition(connective, blocks, neutral)
    return None


def _blocks(
    diagram: Diagram, function: Bdd, variables: Sequence[int], neutral: Mapping[int, bool], parity: bool
) -> list[list[int]]:
    """Free the variables one at a time. Each joins the blocks that no longer split off once it is free."""
    stages = [function]
    for index in reversed(variables[1:]):
        stages.append(diagram.given(stages[-1], {index: neutral[index]}))
    parts: list[tuple[list[int], Bdd]] = []
    for place, index in enumerate(variables):
        stage, merged, kept = stages.pop(), [index], []
        for block, part in parts:
            rest = diagram.given(stage, {each: neutral[each] for each in block})
            if stage == (part ^ rest if parity else part & rest):
                kept.append((block, part))
            else:
                merged += block
        others = {each: neutral[each] for each in variables[:place] if each not in merged}
        parts = [*kept, (merged, diagram.given(stage, others))]
    return [block for block, _ in parts]


def unrelated_groups(parts: Sequence[Node]) -> list[list[Node]]:
    """The operands of a junction, in groups that share no variable as they are written."""
    leader = list(range(len(parts)))

    def find(place: int) -> int:
        while leader[place] != place:
            leader[place] = place = leader[leader[place]]
        return place

    first_use: dict[int, int] = {}
    for place, part in enumerate(parts):
        for index in variables_of(part):
            leader[find(place)] = find(first_use.setdefault(index, place))
    groups: dict[int, list[Node]] = {}
    for place, part in enumerate(parts):
        groups.setdefault(find(place), []).append(part)
    return list(groups.values())
