"""The shortest formula over free variables, with a lower bound on its size.

Fix the variables of all but one of some parts that share none, and what is left of any formula for the whole is a
formula for that part. So the shortest sizes of such parts add up, and so do their lower bounds.
"""

from contextlib import suppress
from functools import cached_property
from random import Random
from typing import NamedTuple

from symbolic_models.base.deadline import check_deadline, current_deadline
from symbolic_models.base.errors import Undecided
from symbolic_models.base.progress import progress
from symbolic_models.base.trampoline import Steps, each, unwind
from symbolic_models.formula.fold import size, walk
from symbolic_models.formula.nodes import FALSE, TRUE, Junction, Literal, Node, Not, Slot, join
from symbolic_models.knowledge.algebra import evaluate
from symbolic_models.reasoning.simplify.decomposition import Decomposition, decomposition, unrelated_groups
from symbolic_models.reasoning.simplify.diagram import Bdd, Diagram, is_false
from symbolic_models.reasoning.simplify.normal import junction, normal, shortest_of, variables_of
from symbolic_models.reasoning.simplify.pruning import Pruner, pruned_by_solver
from symbolic_models.reasoning.simplify.table import ALWAYS, COLUMNS, VARIABLES, table

_SEARCHED_SIZE = 40  # the search does not climb from a longer formula
_FEW_VARIABLES = 10
_SAMPLED_FROM = 5_000  # nodes of a BDD
_SAMPLED_POINTS = 1 << 16
_DIAGRAM_WORK = 50_000_000  # the nodes of a BDD times the operations on it, in one step


class Shortened(NamedTuple):
    formula: Node
    least: int  # no equal formula has fewer leaves


def shortest_by_logic(formula: Node, xor: bool, search: bool = True) -> Shortened:
    """`formula` is in normal form. At the deadline, the parts that were not reached stay as they are."""
    return unwind(_Shortener(formula, xor, search).shortest(formula))


def _joined(connective: type[Junction], parts: list[Shortened]) -> Shortened:
    whole = junction(connective, [part.formula for part in parts])
    # A part with no bound may be a constant in disguise, which would make the others needless.
    sure = all(part.least or isinstance(part.formula, Literal) for part in parts) and not isinstance(whole, Literal)
    return Shortened(whole, sum(part.least for part in parts) if sure else 0)


def _effects(formula: Node, variables: list[int]) -> dict[int, int]:
    """In how many of the two directions each variable moves the formula at some random points. That needs no BDD."""
    random = Random(0)
    points: dict[Node, int] = {Slot(index): random.getrandbits(_SAMPLED_POINTS) for index in variables}
    seen = {}
    for index in variables:
        off, on = (evaluate(formula, points | {Slot(index): value}, -1) for value in (0, -1))
        seen[index] = sum(bool(moved % (1 << _SAMPLED_POINTS)) for moved in (on & ~off, off & ~on))
    return seen


class _Shortener:
    def __init__(self, whole: Node, xor: bool, search: bool) -> None:
        self._whole, self._xor, self._search = whole, xor, search

    @cached_property
    def _diagram(self) -> Diagram:
        return Diagram(self._whole)

    def shortest(self, formula: Node) -> Steps[Shortened]:
        variables = variables_of(formula)
        if size(formula) == len(variables):  # each is used once, so each matters
            return Shortened(formula, len(variables))
        assert isinstance(formula, Junction)
        if current_deadline().expired:
            return Shortened(formula, 0)
        if len(variables) > VARIABLES and len(groups := unrelated_groups(formula.operands)) > 1:
            parts = yield each([self.shortest(join(type(formula), group)) for group in groups])
            return _joined(type(formula), parts)
        try:
            if len(variables) <= VARIABLES:
                return self._from_table(formula, variables)
            return (yield from self._by_diagram(formula, variables))
        except Undecided:
            return Shortened(formula, 0)
        except MemoryError:
            pass
        return (yield from self._piece_by_piece(formula))

    def _from_table(self, formula: Node, variables: list[int]) -> Shortened:
        slots: list[Node] = [Slot(index) for index in variables]
        function = evaluate(formula, dict(zip(slots, COLUMNS, strict=False)), -1) & ALWAYS
        best = shortest_of(formula, normal(table(self._xor).shortest(function, slots)))
        return Shortened(best, size(best))

    def _by_diagram(self, formula: Node, variables: list[int]) -> Steps[Shortened]:
        diagram = self._diagram
        function = diagram.of(formula)
        if function.valid() or is_false(function):
            return Shortened(TRUE if function.valid() else FALSE, 0)
        nodes = function.node_count()
        seen = _effects(formula, variables) if nodes > _SAMPLED_FROM else dict.fromkeys(variables, 0)
        idle: dict[Node, Node] = {}
        for index in variables:
            check_deadline()
            if not seen[index] and not diagram.depends(function, index):
                idle[Slot(index)] = FALSE
        if idle:
            return (yield self.shortest(normal(formula, idle)))
        least = len(variables)
        if nodes * len(variables) ** 2 <= _DIAGRAM_WORK:
            if split := decomposition(diagram, function, variables, self._xor):
                return (yield from self._by_parts(formula, split))
            least += 1  # a formula that used each variable once would split
        if not self._xor:  # a variable that acts both ways needs a leaf of each sign
            signs = set(walk(formula, lambda node: node.children if isinstance(node, Junction) else ()))
            mixed = [index for index in variables if Slot(index) in signs and Not(Slot(index)) in signs]
            binate = sum(seen[index] == 2 or diagram.is_binate(function, index) for index in mixed)
            least = max(least, len(variables) + binate)
        if size(formula) > least and len(variables) > _FEW_VARIABLES:
            formula = yield self._with_small_parts_shortened(formula)
        return self._improved(formula, function, least)

    def _with_small_parts_shortened(self, formula: Node) -> Steps[Node]:
        """A part with few variables gets the methods that are out of reach for the whole."""
        if len(variables_of(formula)) > _FEW_VARIABLES:
            assert isinstance(formula, Junction)
            parts = yield each([self._with_small_parts_shortened(part) for part in formula.operands])
            return junction(type(formula), parts)
        search, self._search = self._search, False
        found = yield self.shortest(formula)
        self._search = search
        return shortest_of(formula, found.formula)

    def _by_parts(self, formula: Node, split: Decomposition) -> Steps[Shortened]:
        fixed: dict[Node, Node] = {Slot(index): Literal(value) for index, value in split.neutral.items()}
        seeds = []
        for block in split.blocks:
            own = set(map(Slot, block))
            seeds.append(normal(formula, {slot: value for slot, value in fixed.items() if slot not in own}))
        parts = yield each([self.shortest(seed) for seed in seeds])
        return _joined(split.connective, parts)

    def _improved(self, formula: Node, function: Bdd, least: int) -> Shortened:
        best = formula
        with suppress(Undecided, MemoryError):
            progress("simplifying")
            if size(best) > least:
                best = self._pruned(best, function)
            if size(best) > least:
                from symbolic_models.reasoning.simplify.proposals import proposals, searched_by_logic

                for proposal in proposals(self._diagram, function, best, self._xor):
                    if size(best) > least and size(proposal) <= 3 * size(best):
                        best = shortest_of(best, self._pruned(proposal, function))
                if self._search and least < size(best) <= _SEARCHED_SIZE:
                    found, proved = searched_by_logic(best, self._xor)
                    best, least = shortest_of(best, found), max(least, proved)
        return Shortened(best, least)

    def _pruned(self, formula: Node, function: Bdd) -> Node:
        if function.node_count() * size(formula) > _DIAGRAM_WORK // 100:
            return pruned_by_solver(formula, self._xor)
        return normal(Pruner(self._diagram.leaves, is_false, self._xor).pruned(formula, self._diagram.true))

    def _piece_by_piece(self, formula: Junction) -> Steps[Shortened]:
        """For a formula whose BDD is too large."""
        from symbolic_models.reasoning.simplify.proposals import regrouped

        self._diagram.manager.gc()
        parts = yield each([self.shortest(operand) for operand in formula.operands])
        best = junction(type(formula), [part.formula for part in parts])
        with suppress(Undecided):
            best = pruned_by_solver(best, self._xor)
            best = regrouped(best)
        return Shortened(best, 0)
