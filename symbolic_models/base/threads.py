"""Work on other threads: to use the cores, and to stop waiting for a library call that cannot be interrupted.

numpy and OxiDD both work without the interpreter lock.
"""

import os
import threading
import traceback
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import cache, partial
from typing import TypeVar

from symbolic_models.base.deadline import check_deadline, current_deadline, under

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

LONG = 1 << 18  # rows that are worth waking a thread for
_MOST_THREADS = 4  # more would queue for the interpreter between numpy's calls
_PATIENCE = 0.25  # seconds between two looks at the deadline


def cores() -> int:
    return (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1


def threads_for(rows: int) -> int:
    """Among how many threads one pass over these rows is worth dividing."""
    return max(1, min(rows // LONG, cores(), _MOST_THREADS))


def each_of(function: Callable[[_Item], _Result], items: Iterable[_Item], rows: int) -> list[_Result]:
    """`map`, on several threads where each call passes over many rows. Of several errors, the first is raised."""
    calls = [partial(function, item) for item in items]
    if rows < LONG or len(calls) < 2 or cores() == 1:
        return [call() for call in calls]
    futures = [_helpers(os.getpid()).submit(copy_context().run, call) for call in calls[1:]]
    try:
        first = calls[0]()
        for place, call in enumerate(calls[1:]):
            if futures[place].cancel():  # this thread takes what no helper has begun, so nested calls cannot deadlock
                futures[place] = _settled(Future(), call)
        return [first, *(future.result() for future in futures)]
    finally:
        for future in futures:
            future.cancel()


def in_time(work: Callable[[], _Result]) -> _Result:
    """Do work whose steps may be long, but wait for it no longer than the deadline or Ctrl-C allows.

    Work that is left behind ends at its next `check_deadline`. Brief work is finished however late it is.
    """
    future = Future[_Result]()
    with under(current_deadline().part()) as own:
        context = copy_context()
    # Python crashes if a daemon thread comes back from OxiDD while the interpreter is being shut down.
    threading.Thread(target=context.run, args=(_settled, future, work), daemon=False).start()
    try:
        while not wait([future], _PATIENCE).done:
            check_deadline()
        return future.result()
    finally:
        own.interrupt()


def _settled(future: Future[_Result], work: Callable[[], _Result]) -> Future[_Result]:
    try:
        future.set_result(work())
    except BaseException as error:
        traceback.clear_frames(error.__traceback__)  # or a cycle through `future` would keep their arrays and nodes
        future.set_exception(error)
    return future


@cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """One pool a process, since a fork has none of its parent's threads."""
    return ThreadPoolExecutor(min(cores(), _MOST_THREADS) - 1, f"symbolic-models-{process}")
