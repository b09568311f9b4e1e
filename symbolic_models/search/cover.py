"""An exact formula of any length: cover one side of the target with terms that hold on none of the other."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from symbolic_models.base.bits import Words
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.kernel_bits import Reals
from symbolic_models.search.factoring import Term
from symbolic_models.search.layout import Layout
from symbolic_models.search.tallies import add_tally, by_literal, new_tally, new_tallying

_OVERHEAD = 60_000  # the work that Python adds to a tally


class _Partial(NamedTuple):
    literals: Term
    rows: Words


class Cover:
    """No two rows on opposite sides may be alike."""

    def __init__(self, layout: Layout, outside: bool) -> None:
        self.work = 0.0
        self._layout, self._side = layout, int(outside)
        self._tallying = new_tallying(layout.rows)
        self._wanted = (np.arange(layout.rows.words) >= layout.rows.inside) == outside

    def terms(self, width: int, most_literals: float = math.inf) -> list[Term] | None:
        """Terms found by a beam of this width, none of them needless; or nothing, if they take too many literals."""
        rest, terms, literals = self._layout.rows.present.copy(), [], 0
        while rest[self._wanted].any():
            check_deadline()
            terms.append(self._widened(self._best_term(rest, width)))
            rest &= ~self._rows_of(terms[-1])
            literals += len(terms[-1])
            if literals > most_literals:
                return None
        return self._without_needless(terms)

    def _rows_of(self, term: Term) -> Words:
        rows = self._layout.rows.present.copy()
        for literal in term:
            rows &= self._layout.holds(literal)
        return rows

    def _tally(self, rows: Words) -> tuple[Reals, Reals, float]:
        """The wanted and the unwanted rows that each literal keeps, and the share of wanted ones now."""
        tally = new_tally(self._layout.rows)
        self.work += _OVERHEAD + add_tally(self._layout.rows, self._tallying, rows, 1.0, tally)
        kept, totals = by_literal(self._layout.rows, tally), tally[:, -1]
        return kept[self._side], kept[1 - self._side], totals[self._side] / totals.sum()

    def _best_term(self, rest: Words, width: int) -> Term:
        """The pure term with the most new rows for each literal. Terms grow by the gain of Quinlan's FOIL."""
        beam, best, best_merit, length = [_Partial(frozenset(), rest)], frozenset[int](), 0.0, 0
        while beam:
            length, offers = length + 1, []
            for partial in beam:
                good, bad, purity = self._tally(partial.rows)
                pure = int(np.argmax(good * (bad == 0)))
                if not bad[pure] and good[pure] / length > best_merit:
                    best, best_merit = partial.literals | {pure}, good[pure] / length
                narrows = bad < bad[0] + bad[1]
                hopeful = np.flatnonzero(narrows & (bad > 0) & (good > best_merit * (length + 1)))
                gains = good[hopeful] * np.log(good[hopeful] / (good[hopeful] + bad[hopeful]) / purity)
                ranked = np.argsort(-gains, kind="stable")[:width]
                offers += [(-gains[place], int(hopeful[place]), partial) for place in ranked]
            grown: dict[Term, _Partial] = {}
            for _, literal, partial in sorted(offers, key=lambda offer: offer[:2]):
                literals = partial.literals | {literal}
                if len(grown) < width and literals not in grown:
                    grown[literals] = _Partial(literals, partial.rows & self._layout.holds(literal))
            beam = list(grown.values())
        return best

    def _widened(self, term: Term) -> Term:
        for literal in sorted(term, reverse=True):
            if not self._rows_of(term - {literal})[~self._wanted].any():
                term -= {literal}
        return term

    def _without_needless(self, terms: list[Term]) -> list[Term]:
        """Drop each term that the others cover, the longest first. Covers are counted in binary, a row to a bit."""
        digits = np.zeros((len(terms).bit_length() + 1, self._layout.rows.words), np.uint64)

        def count(rows: Words, down: bool) -> None:
            for digit in digits:
                digit ^= rows
                rows = rows & (digit if down else ~digit)

        for term in terms:
            count(self._rows_of(term), down=False)
        kept = []
        for term in sorted(terms, key=len, reverse=True):
            rows = self._rows_of(term)
            if (rows & ~np.bitwise_or.reduce(digits[1:])).any():
                kept.append(term)
            else:
                count(rows, down=True)
        return kept
