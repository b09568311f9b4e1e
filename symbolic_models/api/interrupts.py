"""Ctrl-C: the first ends the time, so that a search gives its best; the second stops at once."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from symbolic_models.base.deadline import Deadline, under
from symbolic_models.base.errors import Undecided


class _Watched(Deadline):
    """The same deadline, which remembers whether any work has seen that it was interrupted."""

    def __init__(self, deadline: Deadline) -> None:
        super().__init__(deadline.seconds)
        self._deadline, self.heeded = deadline, False

    @property
    def remaining(self) -> float:
        self.heeded |= self.interrupted
        return 0.0 if self.interrupted else self._deadline.remaining

    def extend(self, seconds: float) -> None:
        self._deadline.extend(seconds)


@contextmanager
def interruptible(deadline: Deadline) -> Iterator[None]:
    """Work that has no best so far to give ends in `KeyboardInterrupt`, as any Python code does."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if deadline.interrupted or not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return

    watched = _Watched(deadline)

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        watched.interrupt()

    signal.signal(signal.SIGINT, interrupt)
    try:
        with under(watched):
            yield
    except Undecided:
        if watched.interrupted:
            raise KeyboardInterrupt from None
        raise
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if watched.interrupted and not watched.heeded:
        raise KeyboardInterrupt
