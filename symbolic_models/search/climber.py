"""Runs the climb over ever wider archives, in stretches short enough to heed the deadline."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from symbolic_models.base.bits import Words
from symbolic_models.base.deadline import current_deadline
from symbolic_models.search.archive import members, new_archive
from symbolic_models.search.climbing import climb, new_climbing
from symbolic_models.search.layout import Layout
from symbolic_models.search.programs import Program, size_of
from symbolic_models.search.walks import STRETCH

WIDEST = 2048
_GROWTH = 3


class Climber:
    def __init__(
        self, layout: Layout, longest: int, xor: bool, avoided: Words | None = None, most_overlap: float = 1.0
    ) -> None:
        self.rows = layout.rows
        self.longest = longest
        self.width = 0
        self.settled = True
        self._avoided = np.empty((0, self.rows.words), np.uint64) if avoided is None else avoided
        self._most_overlap = most_overlap
        self._room = new_climbing(self.rows, longest, xor)
        self._archive = new_archive(self.rows, longest, 1, self._avoided, most_overlap)

    @property
    def work(self) -> float:
        return float(self._room.work[0])

    @property
    def exhausted(self) -> bool:
        return self.settled and self.width >= WIDEST

    def best(self, most: int = 1) -> list[Program]:
        return members(self._archive, most)

    def settle(self, seeds: Iterable[Program], work: float = np.inf) -> None:
        """Climb from these formulas too, at the present width."""
        self.width = max(1, self.width)
        self._climb([seed for seed in seeds if 0 < size_of(seed) <= self.longest], self.work + work)

    def widen(self, work: float) -> None:
        """Climb until the work in all has reached this."""
        while self.work < work and not self.exhausted and not current_deadline().expired:
            seeds = None
            if self.settled:
                seeds, self.width = self.best(), min(WIDEST, self.width * _GROWTH)
                self._archive = new_archive(self.rows, self.longest, self.width, self._avoided, self._most_overlap)
            self._climb(seeds, work)

    def _climb(self, seeds: list[Program] | None, work: float) -> None:
        table = np.zeros((len(seeds or ()), 2 * self.longest), np.int64)
        for line, seed in zip(table, seeds or (), strict=True):
            line[: len(seed) + 1] = size_of(seed), *seed
        starting = seeds is not None
        while True:
            self.settled = climb(self.rows, self._archive, self._room, table, starting, min(work, self.work + STRETCH))
            if self.settled or self.work > work or current_deadline().expired:
                return
            starting = False
