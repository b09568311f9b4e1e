"""Runs many tasks over one large input, on threads or on any executor, and gives their results in order."""

from __future__ import annotations

import contextvars
import os
import platform
import uuid
from collections import OrderedDict, deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from symbolic_models.base.deadline import current_deadline
from symbolic_models.base.threads import cores
from symbolic_models.search.problem import Effort

Data = TypeVar("Data")
Task = TypeVar("Task")
Result = TypeVar("Result")

_POLL = 0.02  # seconds between looks at the deadline
_KEPT = 2  # inputs that a worker process holds on to
_MOST_BOUNCES = 8
_AHEAD = 256  # tasks handed out before the one whose result is awaited


def thread_count(effort: Effort) -> int:
    return effort.threads or cores()


class _Reply(NamedTuple):
    """From a worker that is sent the input on demand. Without the input it has no result."""

    worker: str
    result: Any


@dataclass
class _Running:
    task: Any
    future: Future[Any]
    bounces: int = 0


class Workers(Generic[Data]):
    """An executor with a `share` method sends its workers the input once.

    Any other cannot address a worker. Its tasks go out bare, and the input follows, one copy at a time, for as
    long as some worker answers that it has none.
    """

    def __init__(self, data: Data, effort: Effort) -> None:
        self._data = data
        self._executor = effort.executor
        self._threads = thread_count(effort)
        self._shared: Any = None
        self._token = uuid.uuid4().hex
        self._supplied: set[str] = set()
        self._delivery: Future[Any] | None = None

    def results(
        self, function: Callable[[Data, Task], Result], tasks: Iterable[Task], halt: Callable[[Task], None]
    ) -> Generator[Result, None, None]:
        """Ends early at the deadline. Tasks that are no longer wanted are cancelled or halted."""
        pool = self._executor or ThreadPoolExecutor(self._threads)
        on_demand = self._executor is not None and not hasattr(pool, "share")
        waiting, running = iter(tasks), deque[_Running]()
        try:
            while not current_deadline().expired:
                while len(running) < _AHEAD and (task := next(waiting, None)):
                    running.append(_Running(task, self._submit(pool, function, task)))
                if not running:
                    return
                if running[0].future.done():
                    result = running[0].future.result()
                    result = result.result if on_demand else result
                    if result is not None:
                        running.popleft()
                        yield result
                        continue
                if on_demand:
                    self._send_again(pool, function, running)
                awaited = [each.future for each in running if not each.future.done()] if on_demand else []
                wait(awaited or [running[0].future], _POLL, FIRST_COMPLETED)
        finally:
            for each in reversed(running):
                each.future.cancel()
                halt(each.task)
            if pool is not self._executor:
                pool.shutdown()

    def _submit(self, pool: Executor, function: Callable[[Data, Task], Result], task: Task) -> Future[Any]:
        if self._executor is None:
            return pool.submit(contextvars.copy_context().run, function, self._data, task)
        if not hasattr(pool, "share"):
            return pool.submit(_call_kept, function, self._token, task)
        if self._shared is None:
            self._shared = pool.share(self._data)
        return pool.submit(function, self._shared, task)

    def _send_again(
        self, pool: Executor, function: Callable[[Data, Task], Result], running: Iterable[_Running]
    ) -> None:
        if self._delivery and self._delivery.done():
            if not self._delivery.cancelled():
                self._supplied.add(self._delivery.result().worker)
            self._delivery = None
        for each in running:
            if not each.future.done() or (reply := each.future.result()).result is not None:
                continue
            if reply.worker in self._supplied and each.bounces < _MOST_BOUNCES:  # or else it has let the input go
                each.future, each.bounces = self._submit(pool, function, each.task), each.bounces + 1
            elif self._delivery is None:
                each.future = self._delivery = pool.submit(_call_kept, function, self._token, each.task, self._data)


_kept: OrderedDict[str, Any] = OrderedDict()


def _call_kept(function: Callable[[Any, Any], Any], token: str, task: Any, data: Any = None) -> _Reply:
    if data is None:
        data = _kept.get(token)
    else:
        _kept[token] = data
        while len(_kept) > _KEPT:
            _kept.popitem(last=False)
    return _Reply(f"{platform.node()}:{os.getpid()}", None if data is None else function(data, task))
