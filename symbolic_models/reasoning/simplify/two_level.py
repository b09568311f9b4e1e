"""The DNF or CNF with the fewest terms, and then the fewest literals."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, reduce
from itertools import chain, islice, product
from operator import and_, or_

from symbolic_models.base import limits
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import LimitError, Undecided
from symbolic_models.base.progress import progress
from symbolic_models.formula.fold import fold
from symbolic_models.formula.nodes import And, Literal, Node, Not, Or, Slot, Xor, join
from symbolic_models.reasoning.simplify.covers import Term, by_espresso, cost, irredundant_cover, prime_implicants
from symbolic_models.reasoning.simplify.diagram import Bdd, Diagram, is_false
from symbolic_models.reasoning.simplify.normal import literal, negated, normal
from symbolic_models.reasoning.simplify.pruning import pruned_by_solver
from symbolic_models.reasoning.simplify.set_cover import minimum_cover

_PRIMES = 30_000
_POINTS = 4_096  # that one round adds to the covering problem
_ROUNDS = 8


def two_level(formula: Node, diagram: Diagram, care: Bdd, form: str) -> tuple[Node, bool]:
    """A form that equals the formula throughout `care`, and whether it is proved minimal.

    A CNF is the negation of a DNF of the negation.
    """
    dual = form == "cnf"
    try:
        function = ~diagram.of(formula) if dual else diagram.of(formula)
        terms, proved = _by_diagram(diagram, function & care, function | ~care)
    except (MemoryError, Undecided):
        terms, proved = None, False
    if not proved and (plain := _multiplied_out(negated(formula) if dual else normal(formula))) is not None:
        plain = _multiplied_out(pruned_by_solver(_written(plain), xor=False, rewrite=False))
        terms = min((each for each in (terms, plain) if each is not None), key=cost, default=None)
    if terms is None:
        check_deadline()
        parts, other = ("clauses", "dnf") if dual else ("terms", "cnf")
        message = f"no {form.upper()} was found within the limit of {limits.FORM_TERMS:,} {parts}"
        raise LimitError(message, hint=f"leave out --form, or try --form {other}")
    return _written(terms, dual), proved


def _written(terms: Sequence[Term], dual: bool = False) -> Node:
    outer, inner = (And, Or) if dual else (Or, And)
    ordered, leaf = sorted(sorted(code ^ dual for code in term) for term in terms), cache(literal)
    return join(outer, [join(inner, map(leaf, term)) for term in ordered])


def _multiplied_out(formula: Node) -> list[Term] | None:
    """The terms that the distributive law gives, or None where it has a `xor` or they are too many."""

    def combine(node: Node, below: list[list[Term] | None]) -> list[Term] | None:
        match node:
            case Slot(index):
                return [frozenset([2 * index])]
            case Not(Slot(index)):
                return [frozenset([2 * index + 1])]
            case Literal(value):
                return [frozenset()] if value else []
        parts = [part for part in below if part is not None]
        count = (sum if isinstance(node, Or) else math.prod)(map(len, parts))
        if isinstance(node, Xor) or len(parts) < len(below) or count > limits.FORM_TERMS:
            return None
        terms = chain(*parts) if isinstance(node, Or) else (frozenset[int]().union(*each) for each in product(*parts))
        return [term for term in dict.fromkeys(terms) if not any(code ^ 1 in term for code in term)]

    return fold(formula, combine)


def _by_diagram(diagram: Diagram, lower: Bdd, upper: Bdd) -> tuple[list[Term] | None, bool]:
    terms = irredundant_cover(diagram, lower, upper, limits.FORM_TERMS)
    if terms is None:
        return None, False
    codes = frozenset[int]().union(*terms)
    # Where no variable has both signs, every prime implicant is essential.
    proved = not terms or (lower == upper and not any(code ^ 1 in codes for code in codes))
    with suppress(Undecided, MemoryError):
        if not proved:
            progress("looking for the fewest terms")
            found, proved = _minimum(diagram, lower, upper)
            terms = terms if found is None else min(found, terms, key=cost)
        if not proved:
            check_deadline()
            terms = by_espresso(terms)
    return terms, proved


def _minimum(diagram: Diagram, lower: Bdd, upper: Bdd) -> tuple[list[Term] | None, bool]:
    """Cover some of the points, and add those that were missed. A best cover of some that covers all is a best one."""
    primes = prime_implicants(diagram, upper, _PRIMES)
    if primes is None:
        return None, False
    essential: list[Term] = []
    if lower.sat_count(len(diagram.order)) > _POINTS:
        essential = _essential(diagram, primes, lower)
        lower &= ~_union(diagram, essential)
    points: list[Term] = []
    chosen: list[Term] = []
    missed, proved = lower, True
    for _ in range(_ROUNDS):
        if is_false(missed) or not proved:
            break
        points += _some_points(diagram, missed)
        places, proved = minimum_cover(_points_held(primes, points), [len(prime) for prime in primes])
        chosen = [primes[place] for place in places]
        missed = lower & ~_union(diagram, chosen)
    rest = irredundant_cover(diagram, missed, upper, limits.FORM_TERMS)
    return None if rest is None else essential + chosen + rest, proved and is_false(missed)


def _union(diagram: Diagram, terms: Iterable[Term]) -> Bdd:
    return reduce(or_, map(diagram.term, terms), diagram.false)


def _essential(diagram: Diagram, primes: Sequence[Term], lower: Bdd) -> list[Term]:
    """The primes that alone hold some point."""
    functions = [diagram.term(prime) for prime in primes]
    once = twice = diagram.false
    for function in functions:
        check_deadline()
        once, twice = once | function, twice | once & function
    alone = lower & ~twice
    return [prime for prime, function in zip(primes, functions, strict=True) if not is_false(function & alone)]


def _some_points(diagram: Diagram, function: Bdd) -> list[Term]:
    """All of its points if they are few. Otherwise the two far corners of its first paths, which lie well apart."""
    few = function.sat_count(len(diagram.order)) <= _POINTS
    points: list[Term] = []
    for path in islice(_paths(diagram, function), _POINTS if few else _POINTS // 2):
        free = [2 * index for index in diagram.order if 2 * index not in path and 2 * index + 1 not in path]
        if few:
            corners = [path]
            for code in free:
                corners = [corner | {code + sign} for corner in corners for sign in (0, 1)]
            points += corners
        else:
            points += [path.union(code + sign for code in free) for sign in (0, 1)]
    return points


def _paths(diagram: Diagram, function: Bdd) -> Iterator[Term]:
    pending = [(function, frozenset[int]())]
    while pending:
        rest, path = pending.pop()
        if rest.valid():
            yield path
        elif not is_false(rest):
            index, ((off, on),) = diagram.split(rest)
            pending += (off, path | {2 * index + 1}), (on, path | {2 * index})


def _points_held(terms: Sequence[Term], points: Sequence[Term]) -> list[int]:
    having: dict[int, int] = {}
    for row, point in enumerate(points):
        for code in point:
            having[code] = having.get(code, 0) | 1 << row
    return [reduce(and_, (having.get(code, 0) for code in term), (1 << len(points)) - 1) for term in terms]
