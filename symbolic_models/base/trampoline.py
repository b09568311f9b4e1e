"""Recursion without the call stack, for walks that hand something down as well as up, which a fold cannot."""

from collections.abc import Generator
from typing import Any, TypeVar

T = TypeVar("T")
Steps = Generator[Any, Any, T]
"""A function that writes `result = yield other(...)` where it would have called `other`."""


def unwind(steps: Steps[T]) -> T:
    """Run it to its result. An exception ends the whole run: no step above can catch it."""
    stack: list[Steps[Any]] = [steps]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as finished:
            stack.pop()
            result = finished.value
    return result


def each(calls: list[Steps[T]]) -> Steps[list[T]]:
    """The results of several calls, in order."""
    results = []
    for call in calls:
        results.append((yield call))
    return results
