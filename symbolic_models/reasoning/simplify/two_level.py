"""The DNF or CNF with the fewest terms, and then the fewest literals."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import islice
from operator import and_, or_

from symbolic_models.base import limits
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import LimitError, Undecided
from symbolic_models.base.progress import progress
from symbolic_models.formula.nodes import And, Node, Or, join
from symbolic_models.reasoning.simplify.covers import Term, by_espresso, cost, irredundant_cover, prime_implicants
from symbolic_models.reasoning.simplify.diagram import Bdd, Diagram, is_false
from symbolic_models.reasoning.simplify.normal import literal
from symbolic_models.reasoning.simplify.set_cover import minimum_cover

_PRIMES = 30_000
_POINTS = 4_096  # that one round adds to the covering problem
_ROUNDS = 8


def two_level(diagram: Diagram, function: Bdd, care: Bdd, form: str) -> tuple[Node, bool]:
    """The form, and whether it is proved minimal. A CNF is the negation of a DNF of the negation."""
    dual = form == "cnf"
    function = ~function if dual else function
    lower, upper = function & care, function | ~care
    terms = irredundant_cover(diagram, lower, upper, limits.FORM_TERMS)
    if terms is None:
        parts, other = ("clauses", "dnf") if dual else ("terms", "cnf")
        message = f"no {form.upper()} was found within the limit of {limits.FORM_TERMS:,} {parts}"
        raise LimitError(message, hint=f"leave out --form, or try --form {other}")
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
    outer, inner = (And, Or) if dual else (Or, And)
    literals = {code: literal(code) for index in diagram.order for code in (2 * index, 2 * index + 1)}
    ordered = sorted(sorted(code ^ dual for code in term) for term in terms)
    return join(outer, [join(inner, map(literals.__getitem__, term)) for term in ordered]), proved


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
