"""Array work on long columns, shared among the cores. numpy does it without the interpreter lock."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

LONG = 1 << 18  # rows that are worth waking a thread for
MOST_THREADS = 4  # more would queue for the interpreter between numpy's calls


def cores() -> int:
    return (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1


def each_of(function: Callable[[_Item], _Result], items: Iterable[_Item], rows: int) -> Iterator[_Result]:
    """`map`, on several threads where each call passes over many rows."""
    if rows < LONG or cores() == 1:
        yield from map(function, items)
        return
    context = copy_context()
    with ThreadPoolExecutor(min(cores(), MOST_THREADS)) as pool:
        yield from pool.map(lambda item: context.copy().run(function, item), items)
