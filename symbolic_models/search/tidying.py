"""Takes needless negations out of a formula whose ties no proof has sorted."""

import numpy as np

from symbolic_models.base.bits import Words
from symbolic_models.search.layout import Layout
from symbolic_models.search.programs import run
from symbolic_models.search.record import Entry, entry_of
from symbolic_models.search.tallies import add_tally, by_literal, new_tally, new_tallying

_LONGEST = 60  # the work grows with the square of the size


def tidied(layout: Layout, entry: Entry) -> Entry:
    """Each negated leaf gives way to the first plain condition that does as well in its place."""
    if not entry.order[0] or entry.size > _LONGEST:
        return entry
    rows, tallying = layout.rows, new_tallying(layout.rows)
    plain = np.flatnonzero(layout.ranks[:, 0] == 0)
    plain = plain[np.argsort(layout.ranks[plain, 1], kind="stable")]
    false = 2 * rows.columns  # a literal past the last, and true after it

    def holds(literal: int) -> Words:
        return layout.holds(literal) if literal < false else rows.present * np.uint64(literal - false)

    for place, literal in enumerate(entry.program):
        if literal < 0 or not layout.ranks[literal, 0]:
            continue
        before, after = entry.program[:place], entry.program[place + 1 :]
        if_false, if_true = (run((*before, constant, *after), holds) for constant in (false, false + 1))
        change = new_tally(rows)
        add_tally(rows, tallying, if_true & ~if_false, 1.0, change)
        add_tally(rows, tallying, if_false & ~if_true, -1.0, change)
        changes = by_literal(rows, change)
        alike = plain[(changes[:, plain] == changes[:, [literal]]).all(axis=0)]
        if len(alike) and (other := entry_of(layout, (*before, int(alike[0]), *after))).score >= entry.score:
            entry = other
    return entry
