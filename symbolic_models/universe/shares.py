"""Shares the rows of a long table among the cores. A comparison waits on memory, and numpy does so unlocked."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache

from symbolic_models.base.bits import word_count
from symbolic_models.base.threads import LONG, MOST_THREADS, cores
from symbolic_models.formula import nodes as n
from symbolic_models.formula.fold import walk

_LOOKS_ELSEWHERE = (n.Quantifier, n.Reachable, n.At, n.Related, n.Nearest)


def in_shares(work: Callable[[range], None], rows: int, formula: n.Node) -> None:
    """Call `work` on runs of whole words that cover the rows. Of several errors, the earliest run's is raised."""
    count = min(rows // LONG, MOST_THREADS, cores())
    if count < 2 or any(isinstance(node, _LOOKS_ELSEWHERE) for node in walk(formula)):
        work(range(rows))
        return
    length = 64 * -(-word_count(rows) // count)
    first, *others = (range(start, min(start + length, rows)) for start in range(0, rows, length))
    started = [_helpers(os.getpid()).submit(copy_context().run, work, share) for share in others]
    work(first)
    for each in started:
        each.result()


@cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """One pool a process, since a fork has none of its parent's threads."""
    return ThreadPoolExecutor(MOST_THREADS - 1, f"symbolic-models-{process}")
