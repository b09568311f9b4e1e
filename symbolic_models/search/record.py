"""The best formula found at each size. Whatever the kernels propose is counted again here, in whole numbers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from symbolic_models.base.bits import Words
from symbolic_models.search.layout import Layout
from symbolic_models.search.problem import Scored
from symbolic_models.search.programs import XOR, Program, run, size_of, tangle
from symbolic_models.search.spelling import to_formula


@dataclass(frozen=True)
class Entry:
    program: Program  # empty for the constant
    tp: int
    fp: int
    score: Fraction
    order: tuple[int, ...]  # among ties: negations, conditions in ascending order, `tangle`, uses of `xor`

    @property
    def size(self) -> int:
        return size_of(self.program)


def extension(layout: Layout, program: Program) -> Words:
    return run(program, layout.holds) if program else layout.rows.present


def entry_of(layout: Layout, program: Program) -> Entry:
    if not program:
        tp, fp = layout.positives, layout.negatives if layout.positives else 0
    elif layout.rounded:
        first_spellings = (layout.spellings[literal >> 1][0] for literal in program if literal >= 0)
        columns = {condition: layout.distinct.holds(condition) for condition, _ in first_spellings}
        holds = run(program, lambda literal: columns[layout.spellings[literal >> 1][0][0]] ^ bool(literal & 1))
        tp, fp = int(layout.inside[holds].sum()), int(layout.outside[holds].sum())
    else:
        weights = np.bitwise_count(extension(layout, program)) * layout.rows.weight
        tp, fp = int(weights[: layout.rows.inside].sum()), int(weights[layout.rows.inside :].sum())
    ranks = layout.ranks[[literal for literal in program if literal >= 0]]
    score = Fraction(tp, layout.positives + fp) if layout.positives + fp else Fraction(1)
    return Entry(
        program,
        tp,
        fp,
        score,
        (int(ranks[:, 0].sum()), *sorted(ranks[:, 1].tolist()), tangle(program), program.count(XOR)),
    )


def scored(layout: Layout, entry: Entry, spellings: Sequence[tuple[int, bool]] | None = None) -> Scored:
    formula = to_formula(layout, entry.program, spellings)
    return Scored(formula, entry.size, entry.tp, entry.fp, layout.positives - entry.tp)


class Record:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self._best = {0: entry_of(layout, ())}
        self._steps = [self._best[0]]
        self._met: set[Program] = set()

    def add(self, programs: Iterable[Program]) -> None:
        for program in programs:
            if program not in self._met:
                self._met.add(program)
                entry = entry_of(self.layout, program)
                rival = self._best.get(entry.size)
                if rival is None or (-entry.score, entry.order) < (-rival.score, rival.order):
                    self._best[entry.size] = entry
                    self._steps = []

    def steps(self) -> list[Entry]:
        """The constant, and each formula that beats all the smaller ones."""
        if not self._steps:
            for size in sorted(self._best):
                if not size or self._best[size].score > self._steps[-1].score:
                    self._steps.append(self._best[size])
        return self._steps

    def within(self, size: float) -> Entry:
        return [entry for entry in self.steps() if entry.size <= size][-1]
