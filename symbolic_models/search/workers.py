"""Runs many tasks over one large input, on threads or on any executor, and gives their results in order."""

from __future__ import annotations

import contextvars
import os
import uuid
from collections import OrderedDict, deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from typing import Any, Generic, TypeVar

from symbolic_models.base.deadline import current_deadline
from symbolic_models.search.problem import Effort

Data = TypeVar("Data")
Task = TypeVar("Task")
Result = TypeVar("Result")

_POLL = 0.02  # seconds between looks at the deadline
_KEPT = 2  # inputs that a worker process holds on to
_AHEAD = 256  # tasks handed out before the one whose result is awaited


def thread_count(effort: Effort) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return effort.threads or cores or 1


class Workers(Generic[Data]):
    """An executor's workers get the input once. One with a `share` method sends it; any other is sent it on demand."""

    def __init__(self, data: Data, effort: Effort) -> None:
        self._data = data
        self._executor = effort.executor
        self._threads = thread_count(effort)
        self._token = uuid.uuid4().hex
        self._shared: Any = None
        self._ahead = 1

    def results(
        self, function: Callable[[Data, Task], Result], tasks: Iterable[Task], halt: Callable[[Task], None]
    ) -> Generator[Result, None, None]:
        """Ends early at the deadline. Tasks that are no longer wanted are cancelled or halted."""
        pool = self._executor or ThreadPoolExecutor(self._threads)
        waiting, running = iter(tasks), deque[tuple[Task, Future[Any]]]()
        try:
            while True:
                while len(running) < (self._ahead if self._executor else _AHEAD) and (task := next(waiting, None)):
                    running.append((task, self._submit(pool, function, task)))
                if not running or current_deadline().expired:
                    return
                task, future = running[0]
                if wait([future], _POLL).done:
                    result = future.result()
                    if isinstance(result, _Missing):
                        running[0] = task, pool.submit(_call_kept, function, self._token, task, self._data)
                        continue
                    running.popleft()
                    self._ahead = _AHEAD if self._shared is not None else min(_AHEAD, self._ahead + 1)
                    yield result
        finally:
            for task, future in reversed(running):
                future.cancel()
                halt(task)
            if pool is not self._executor:
                pool.shutdown()

    def _submit(self, pool: Executor, function: Callable[[Data, Task], Result], task: Task) -> Future[Any]:
        if self._executor is None:
            return pool.submit(contextvars.copy_context().run, function, self._data, task)
        if not hasattr(pool, "share"):
            return pool.submit(_call_kept, function, self._token, task)
        if self._shared is None:
            self._shared, self._ahead = pool.share(self._data), _AHEAD
        return pool.submit(function, self._shared, task)


class _Missing:
    """The answer of a worker that has not been sent the input yet."""


_kept: OrderedDict[str, Any] = OrderedDict()


def _call_kept(function: Callable[[Any, Task], Result], token: str, task: Task, data: Any = None) -> Result | _Missing:
    if data is None:
        data = _kept.get(token)
    else:
        _kept[token] = data
        while len(_kept) > _KEPT:
            _kept.popitem(last=False)
    return _Missing() if data is None else function(data, task)
