"""Other formulas for a function that does not split: factored covers, expansions, and what the search finds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from symbolic_models.base.bits import all_rows, truth_columns
from symbolic_models.base.deadline import check_deadline
from symbolic_models.formula.fold import fold, size
from symbolic_models.formula.nodes import And, Junction, Node, Not, Or, Slot, Xor
from symbolic_models.knowledge.algebra import evaluate
from symbolic_models.reasoning.simplify.covers import Term, by_espresso, irredundant_cover
from symbolic_models.reasoning.simplify.diagram import Bdd, Diagram
from symbolic_models.reasoning.simplify.normal import DUAL, junction, literal, negated, normal, renamed, variables_of
from symbolic_models.reasoning.simplify.table import ALWAYS, COLUMNS, VARIABLES, table
from symbolic_models.search.exact import shortest_exact
from symbolic_models.search.factoring import factored
from symbolic_models.search.problem import Effort, Frontier, Matrix, Target
from symbolic_models.search.programs import AND, OR, run

_FACTORED_TERMS = 1_000
_FACTORED_LENGTH = 300  # of one term, which bounds the depth of the factoring's recursion
_EXPANDED_VARIABLES = 8
_SEARCHED_VARIABLES = 12


def proposals(diagram: Diagram, function: Bdd, formula: Node, xor: bool) -> Iterator[Node]:
    """Formulas equal to `formula`, whose function this is."""
    yield regrouped(formula)
    most = min(_FACTORED_TERMS, 4 * size(formula))
    for whole, finish in (function, normal), (~function, negated):
        terms = irredundant_cover(diagram, whole, whole, most)
        if terms is not None and max(map(len, terms)) <= _FACTORED_LENGTH:
            yield finish(_factored(terms))
            if (improved := by_espresso(terms)) is not terms:
                yield finish(_factored(improved))
    if len(variables := variables_of(formula)) <= _EXPANDED_VARIABLES:
        yield _Expansion(diagram, xor).formula(function, variables)


def _factored(terms: Sequence[Term], parts: Sequence[Node] | None = None, outer: type[Junction] = Or) -> Node:
    """`parts` are what the codes stand for, where they are not literals."""
    joins = {OR: partial(_pair, outer), AND: partial(_pair, DUAL[outer])}
    return run(factored(terms), literal if parts is None else parts.__getitem__, joins)


def _pair(connective: type[Junction], left: Node, right: Node) -> Node:
    return junction(connective, [left, right])


def regrouped(formula: Node) -> Node:
    """Take out the factors that operands share as they are written, at every level. This needs no BDD."""

    def combine(node: Node, below: list[Node]) -> Node:
        if not isinstance(node, Junction):
            return node
        check_deadline()
        node = junction(type(node), below)
        if not isinstance(node, And | Or) or len(node.operands) > _FACTORED_TERMS:
            return node
        rows = [each.children if type(each) is DUAL[type(node)] else (each,) for each in node.operands]
        uses = Counter(part for row in rows for part in row)
        if max(uses.values()) == 1 or max(map(len, rows)) > _FACTORED_LENGTH:
            return node
        codes = {part: code for code, part in enumerate(uses)}
        terms = {frozenset(codes[part] for part in row) for row in rows}
        return _factored([term for term in terms if not any(other < term for other in terms)], list(uses), type(node))

    return fold(formula, combine)


class _Expansion:
    """Shannon's expansion, and with `xor` Davio's, on the best variable at each step, down to the table."""

    def __init__(self, diagram: Diagram, xor: bool) -> None:
        self._diagram, self._xor = diagram, xor
        self._known: dict[Bdd, tuple[int, Node]] = {}

    def formula(self, function: Bdd, variables: Sequence[int]) -> Node:
        return normal(self._best(function, variables)[1])

    def _best(self, function: Bdd, variables: Sequence[int]) -> tuple[int, Node]:
        if function not in self._known:
            check_deadline()
            variables = [index for index in variables if self._diagram.depends(function, index)]
            if len(variables) <= VARIABLES:
                values = self._values(function, variables)
                found = table(self._xor).shortest(values, [Slot(index) for index in variables])
                self._known[function] = size(found), found
            else:
                ways = (
                    way
                    for index in self._promising(function, variables)
                    for way in self._ways(function, index, variables)
                )
                self._known[function] = min(ways, key=lambda way: way[0])
        return self._known[function]

    def _halves(self, function: Bdd, index: int) -> list[Bdd]:
        return [self._diagram.given(function, {index: value}) for value in (False, True)]

    def _promising(self, function: Bdd, variables: Sequence[int]) -> Sequence[int]:
        """Every variable near the table, and above that the two that leave the smallest diagrams."""
        if len(variables) == VARIABLES + 1:
            return variables
        return sorted(variables, key=lambda index: sum(half.node_count() for half in self._halves(function, index)))[:2]

    def _values(self, function: Bdd, variables: Sequence[int]) -> int:
        if not variables:
            return ALWAYS if function.valid() else 0
        off, on = (self._values(half, variables[:-1]) for half in self._halves(function, variables[-1]))
        column = COLUMNS[len(variables) - 1]
        return on & column | off & ~column

    def _ways(self, function: Bdd, index: int, variables: Sequence[int]) -> Iterator[tuple[int, Node]]:
        halves = self._halves(function, index)
        sides = [self._best(half, variables) for half in halves]
        tests = [Not(Slot(index)), Slot(index)]
        yield 2 + sides[0][0] + sides[1][0], Or(tuple(And((tests[at], sides[at][1])) for at in (0, 1)))
        for one, other in (0, 1), (1, 0):
            if halves[other].imp(halves[one]).valid():
                yield 1 + sides[0][0] + sides[1][0], Or((And((tests[one], sides[one][1])), sides[other][1]))
            if self._xor:
                leaves, change = self._best(halves[0] ^ halves[1], variables)
                yield 1 + leaves + sides[other][0], Xor((And((tests[one], change)), sides[other][1]))


def searched(matrix: Matrix, target: Target, seed: Node, xor: bool) -> tuple[Node, int]:
    """The search's shortest exact formula, and the fewest leaves that any exact one can have."""
    found = shortest_exact(matrix, target, Effort(xor=xor), [seed])
    assert isinstance(found, Frontier), "the seed is exact, so no two rows clash"
    best = found.steps[-1]
    return normal(best.formula), min(best.size, found.proved_up_to + 1)


def searched_by_logic(formula: Node, xor: bool) -> tuple[Node, int]:
    """The same over the formula's whole truth table, where that is small enough."""
    variables = variables_of(formula)
    if len(variables) > _SEARCHED_VARIABLES:
        return formula, 0
    rows = 1 << len(variables)
    columns = truth_columns(len(variables))
    seed = renamed(formula, lambda index: Slot(variables.index(index)))
    everything = all_rows(rows)
    inside = evaluate(seed, {Slot(place): column for place, column in enumerate(columns)}, everything) & everything
    found, least = searched(Matrix(columns, rows), Target(inside, inside ^ everything), seed, xor)
    return renamed(found, lambda place: Slot(variables[place])), least
