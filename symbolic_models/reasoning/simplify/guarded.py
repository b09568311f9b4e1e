"""Shortening a formula in which one condition guards another, as `n != 0` guards `6 % n == 0`.

Its conditions have no extensions of their own, so each proposal is evaluated whole, and one that fails is dropped.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import InputError, Undecided
from symbolic_models.formula.fold import operands, size, substitute, walk
from symbolic_models.formula.nodes import FALSE, TRUE, Junction, Node, join, negate
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.simplify.by_logic import Shortened, shortest_by_logic
from symbolic_models.reasoning.simplify.normal import in_order, normal, over_slots, renamed

_PROPOSALS = 500  # each takes one evaluation


def shortest_guarded(kb: KnowledgeBase, formula: Node, singles: Iterable[Node], xor: bool) -> Shortened:
    """`singles` are the conditions that may stand for the whole. The answer is over conditions, not slots."""
    target, allowance = kb.extension(formula), iter(range(_PROPOSALS))

    def first_equal(proposals: Iterable[Node]) -> Node | None:
        for proposal, _ in zip(proposals, allowance, strict=False):
            check_deadline()
            with suppress(InputError):
                if kb.extension(proposal) == target:
                    return proposal
        return None

    best, least = formula, 0
    with suppress(Undecided):
        if (constant := first_equal([FALSE, TRUE])) is not None:
            return Shortened(constant, 0)
        least = 1
        while (shorter := first_equal(_shorter(best, xor))) is not None:
            best = shorter
        if size(best) > 1:
            plain = list(singles)
            if (single := first_equal(chain(plain, map(negate, plain)))) is not None:
                return Shortened(single, 1)
            least = 1 if next(allowance, None) is None else 2
    return Shortened(best, min(least, size(best)))


def _shorter(formula: Node, xor: bool) -> Iterator[Node]:
    """What logic alone gives, in the order of the text so that guards stay in front; then each operand left out."""
    slotted, conditions = over_slots(formula)
    by_logic = renamed(in_order(shortest_by_logic(normal(slotted), xor, search=False).formula), conditions.__getitem__)
    if size(by_logic) < size(formula):
        yield by_logic
    for node in reversed(list(walk(formula, operands))):
        if isinstance(node, Junction):
            for at in reversed(range(len(node.operands))):
                rest = join(type(node), [*node.operands[:at], *node.operands[at + 1 :]])
                yield substitute(formula, {node: rest})
