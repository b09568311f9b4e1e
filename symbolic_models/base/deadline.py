"""One deadline over a whole command, which any layer can consult."""

import math
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from symbolic_models.base.errors import InputError, Undecided

DEFAULT_TIME_LIMIT = 60.0


class Deadline:
    """One with a parent ends no later than that does, so Ctrl-C reaches it too."""

    def __init__(self, seconds: float = math.inf, parent: "Deadline | None" = None) -> None:
        self.seconds = seconds  # the limit that messages quote
        self.heeded = False  # whether any work has seen that it was interrupted
        self._parent = parent
        self._interrupted = False
        self._end = time.monotonic() + seconds

    @property
    def interrupted(self) -> bool:
        return self._interrupted or (self._parent is not None and self._parent.interrupted)

    @property
    def remaining(self) -> float:
        if self._interrupted:
            self.heeded = True
            return 0.0
        own = max(0.0, self._end - time.monotonic())
        return own if self._parent is None else min(own, self._parent.remaining)

    @property
    def expired(self) -> bool:
        return self.remaining == 0

    def extend(self, seconds: float) -> None:
        self._end += seconds
        if self._parent is not None:
            self._parent.extend(seconds)

    def interrupt(self) -> None:
        """End the time now, as Ctrl-C does."""
        self._interrupted = True

    def part(self, seconds: float = math.inf) -> "Deadline":
        """Some of this time. Messages still quote the limit that the user knows."""
        part = Deadline(seconds, self)
        part.seconds = self.seconds
        return part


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
        with under(Deadline(seconds or DEFAULT_TIME_LIMIT, outer)) as deadline:
            yield deadline


def time_share(share: float) -> AbstractContextManager[Deadline]:
    """Run under this fraction of the time that is left, so that a slow job does not starve the rest."""
    whole = current_deadline()
    return under(whole.part(whole.remaining * share))


def overtime(seconds: float = math.inf) -> AbstractContextManager[Deadline]:
    """Run for at least this long. What a search found by the deadline must still be checked, worded and saved."""
    deadline = current_deadline()
    return under(deadline if deadline.remaining >= seconds else Deadline(seconds))
