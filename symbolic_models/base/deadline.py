"""One deadline over a whole command, which any layer can consult."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from symbolic_models.base.errors import InputError, Undecided

DEFAULT_TIME_LIMIT = 60.0


class Deadline:
    def __init__(self, seconds: float = math.inf) -> None:
        self.seconds = seconds
        self.interrupted = False
        self._end = time.monotonic() + seconds

    @property
    def remaining(self) -> float:
        return 0.0 if self.interrupted else max(0.0, self._end - time.monotonic())

    @property
    def expired(self) -> bool:
        return self.remaining == 0

    def extend(self, seconds: float) -> None:
        self._end += seconds

    def interrupt(self) -> None:
        """End the time now, as Ctrl-C does."""
        self.interrupted = True


_current: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


def current_deadline() -> Deadline:
    return _current.get() or Deadline()


def check_deadline() -> None:
    """For work that has no partial answer to give."""
    deadline = _current.get()
    if deadline is not None and deadline.expired:
        if deadline.interrupted:
            raise Undecided("interrupted")
        raise Undecided(f"the time limit of {deadline.seconds:g} s ran out", hint="raise --time-limit")


@contextmanager
def under(deadline: Deadline) -> Iterator[Deadline]:
    token = _current.set(deadline)
    try:
        yield deadline
    finally:
        _current.reset(token)


@contextmanager
def time_limit(seconds: float | None) -> Iterator[Deadline]:
    """Run under a limit. `None` keeps the limit in force, or sets the default where there is none."""
    if seconds is not None and not seconds > 0:
        raise InputError(f"the time limit must be above 0 seconds, not {seconds}")
    outer = _current.get()
    if outer is not None and (seconds is None or outer.remaining <= seconds):
        yield outer
    else:
        with under(Deadline(seconds or DEFAULT_TIME_LIMIT)) as deadline:
            yield deadline
