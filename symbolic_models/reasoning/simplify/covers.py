"""Covers of a function by terms. A function with don't-cares is a `lower` and an `upper` bound."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.trampoline import Steps, unwind
from symbolic_models.reasoning.simplify.diagram import Bdd, Diagram, is_false

Term = frozenset[int]  # `2 * i` is slot i, and `2 * i + 1` its negation

# Espresso cannot be interrupted, and takes a complement that grows with the variables.
_ESPRESSO_TERMS = 600
_ESPRESSO_VARIABLES = 20
_ESPRESSO = threading.Lock()  # its state belongs to the whole process


class _TooMany(Exception):
    pass


class _Cover(NamedTuple):
    """Terms that are counted before they are listed: each of `parts` is some literals to add to a smaller cover."""

    function: Bdd
    terms: int
    parts: Sequence[tuple[Term, "_Cover"]] = ()


def irredundant_cover(diagram: Diagram, lower: Bdd, upper: Bdd, most: int) -> list[Term] | None:
    """Prime terms of which none is needless (Minato and Morreale), or None where they are more than `most`."""
    known: dict[tuple[Bdd, Bdd], _Cover] = {}

    def cover(low: Bdd, high: Bdd) -> Steps[_Cover]:
        if is_false(low):
            return _Cover(low, 0)
        if high.valid():
            return _Cover(high, 1)
        if (low, high) not in known:
            check_deadline()
            index, ((low0, low1), (high0, high1)) = diagram.split(low, high)
            off = yield cover(low0 & ~high1, high0)
            on = yield cover(low1 & ~high0, high1)
            both = yield cover(low0 & ~off.function | low1 & ~on.function, high0 & high1)
            if (count := off.terms + on.terms + both.terms) > most:
                raise _TooMany
            function = diagram.variables[index].ite(on.function, off.function) | both.function
            parts = (frozenset([2 * index + 1]), off), (frozenset([2 * index]), on), (frozenset[int](), both)
            known[low, high] = _Cover(function, count, parts)
        return known[low, high]

    try:
        pending = [(frozenset[int](), unwind(cover(lower, upper)))]
    except _TooMany:
        return None
    terms = []
    while pending:
        start, rest = pending.pop()
        pending += [(start | more, part) for more, part in rest.parts if part.terms]
        if rest.terms and not rest.parts:
            terms.append(start)
    return terms


def prime_implicants(diagram: Diagram, function: Bdd, most: int) -> list[Term] | None:
    """All of them, or None where they are more than `most` or take work out of proportion to that."""
    known: dict[Bdd, set[Term]] = {diagram.false: set(), diagram.true: {frozenset()}}
    held = 0

    def primes(whole: Bdd) -> Steps[set[Term]]:
        nonlocal held
        if whole not in known:
            check_deadline()
            index, ((off, on),) = diagram.split(whole)
            shared = yield primes(off & on)
            found = set(shared)
            for code, half in (2 * index + 1, off), (2 * index, on):
                own = yield primes(half)
                found.update(term | {code} for term in own - shared)
            held += len(found) + 4
            if len(found) > most or held > 20 * most:
                raise _TooMany
            known[whole] = found
        return known[whole]

    try:
        return sorted(unwind(primes(function)), key=lambda term: (len(term), sorted(term)))
    except _TooMany:
        return None


def cost(terms: Sequence[Term]) -> tuple[int, int]:
    return len(terms), sum(map(len, terms))


def by_espresso(terms: list[Term]) -> list[Term]:
    """An equal cover that is no longer. Only the terms go in, so no row can be both on and off."""
    variables = sorted({code >> 1 for term in terms for code in term})
    if not 2 < len(terms) <= _ESPRESSO_TERMS or len(variables) > _ESPRESSO_VARIABLES:
        return terms
    from pyeda.boolalg import espresso

    negative, positive, absent = 1, 2, 3
    cubes = [
        (tuple(positive if 2 * i in term else negative if 2 * i + 1 in term else absent for i in variables), (1,))
        for term in terms
    ]
    with _ESPRESSO:
        espresso.set_config(remove_essential=True, force_irredundant=True, unwrap_onset=True)
        found = espresso.espresso(len(variables), 1, cubes, intype=espresso.FTYPE)
    improved = [
        frozenset(2 * i + (sign == negative) for i, sign in zip(variables, cube, strict=True) if sign != absent)
        for cube, _ in sorted(found)
    ]
    return min(terms, improved, key=cost)
