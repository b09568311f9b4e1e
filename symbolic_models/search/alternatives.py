"""Other answers than the best one: those that tie with it, and good ones that cover other rows."""

from __future__ import annotations

from functools import partial
from itertools import islice, product

import numpy as np

from symbolic_models.base.bits import Words
from symbolic_models.formula.fold import leaves
from symbolic_models.formula.nodes import Slot
from symbolic_models.search.bars import bar_to_beat
from symbolic_models.search.climber import Climber
from symbolic_models.search.layout import Layout, Signed, lay_out
from symbolic_models.search.problem import NEAR_ENOUGH, Effort, Matrix, Scored, Target
from symbolic_models.search.programs import Program, size_of
from symbolic_models.search.proof import Question
from symbolic_models.search.pursuit import Pursuit, deepest_proof
from symbolic_models.search.record import Entry, entry_of, extension, scored
from symbolic_models.search.spelling import to_programs
from symbolic_models.search.walks import STRETCH

_MOST_TIES = 5_000  # that are looked at


def tied_formulas(matrix: Matrix, target: Target, best: Scored, effort: Effort, limit: int) -> list[Scored]:
    """`best`, then the formulas of its size and score that use other conditions or cover other rows."""
    layout = lay_out(matrix, target)
    programs = to_programs(layout, [best.formula])
    if not programs or size_of(programs[0]) != best.size or best.size > deepest_proof(effort.xor):
        return [best]
    pursuit, tied = Pursuit(layout, effort, best.size, programs), dict[Program, Entry]()
    if (leader := pursuit.record.within(best.size)).size != best.size or leader.score != best.score:
        return [best]

    def take(found: list[Program]) -> bool:
        entries = (entry_of(layout, program) for program in found if program not in tied)
        tied.update((entry.program, entry) for entry in entries if entry.score == best.score)
        return False

    enough = max(_MOST_TIES, 20 * limit)
    question = Question(
        best.size, partial(bar_to_beat, pursuit.record, best.size, True), take, lambda: len(tied) > enough
    )
    pursuit.settle(question)

    spelled = sorted(
        (_order(layout, ways), entry.order[-2:], entry.program, ways)
        for entry in sorted(tied.values(), key=lambda entry: (entry.order, entry.program))[: 40 * limit]
        for ways in islice(product(*(layout.spellings_of(code) for code in entry.program if code >= 0)), limit)
    )
    own = frozenset(leaf.index for leaf in leaves(best.formula) if isinstance(leaf, Slot))
    found = {(own, extension(layout, programs[0]).tobytes()): best}
    for _, _, program, ways in spelled:
        if len(found) >= limit:
            break
        kind = frozenset(condition for condition, _ in ways), extension(layout, program).tobytes()
        if kind not in found:
            found[kind] = scored(layout, tied[program], ways)
    return list(found.values())


def _order(layout: Layout, ways: tuple[Signed, ...]) -> tuple[int, ...]:
    negations = sum(negate and not layout.plain_negation[condition] for condition, negate in ways)
    return negations, *sorted(condition for condition, _ in ways)


def diverse_formulas(
    matrix: Matrix, target: Target, first: Scored, effort: Effort, count: int, max_overlap: float
) -> list[Scored]:
    """`first`, then good formulas that each overlap the earlier ones by at most this Jaccard index. None is proved.

    Each is the shortest within 0.01 of the best that was found, and beats the constant's precision.
    """
    layout, found = lay_out(matrix, target), [first]
    if not layout.rows.columns or not layout.positives:
        return found
    avoided = [extension(layout, program) for program in to_programs(layout, [first.formula])]
    longest = max(1, first.size if effort.work is not None else effort.max_size)
    while len(found) < count:
        climber = Climber(
            layout, longest, effort.xor, np.array(avoided, np.uint64).reshape(-1, layout.rows.words), max_overlap
        )
        climber.settle([])
        climber.widen(STRETCH)
        entries = [entry_of(layout, program) for program in climber.best(8)]
        entries = [entry for entry in entries if _is_new(layout, entry, avoided) and _is_enriched(layout, entry)]
        if not entries:
            break
        good_enough = max(entry.score for entry in entries) - NEAR_ENOUGH
        chosen = min((e for e in entries if e.score >= good_enough), key=lambda e: (e.size, -e.score, e.order))
        found.append(scored(layout, chosen))
        avoided.append(extension(layout, chosen.program))
    return found


def _is_new(layout: Layout, entry: Entry, avoided: list[Words]) -> bool:
    return not any(np.array_equal(extension(layout, entry.program), other) for other in avoided)


def _is_enriched(layout: Layout, entry: Entry) -> bool:
    return entry.tp * layout.negatives > entry.fp * layout.positives
