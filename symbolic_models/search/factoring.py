"""Factors an `or` of terms by algebraic division, after the quick factoring of Brayton and others (1987)."""

from collections import Counter
from collections.abc import Iterable

from symbolic_models.search.programs import AND, OR, Program, joined

Term = frozenset[int]  # literals that must all hold


def factored(terms: Iterable[Term]) -> Program:
    """An equal formula with no more leaves. There is at least one term, and none contains another."""
    rest, parts = sorted(set(terms), key=sorted), list[Program]()
    uses = Counter(literal for term in rest for literal in sorted(term))
    while rest:
        literal, count = max(uses.items(), key=lambda item: item[1])
        if count == 1:
            parts += map(_conjunction, rest)
            break
        having = [term for term in rest if literal in term]
        shared = frozenset.intersection(*having)
        quotient, present = [term - shared for term in having], set(rest)
        # Other factors than `shared` may go with the same quotient: (a or b) and (c or d).
        factors = [term - quotient[0] for term in rest if quotient[0] < term]
        factors = [factor for factor in factors if all(not factor & q and factor | q in present for q in quotient)]
        parts.append(joined(AND, [factored(factors), factored(quotient)]))
        used = {factor | q for factor in factors for q in quotient}
        uses.subtract(literal for term in used for literal in term)
        rest = [term for term in rest if term not in used]
    return joined(OR, parts)


def _conjunction(term: Term) -> Program:
    return joined(AND, [(literal,) for literal in sorted(term)])
