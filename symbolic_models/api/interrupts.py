"""Ctrl-C: the first ends the time, so that a search gives its best; the second stops at once."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from symbolic_models.base.deadline import Deadline, under
from symbolic_models.base.errors import Undecided
from symbolic_models.base.progress import note


@contextmanager
def interruptible(deadline: Deadline) -> Iterator[None]:
    """Work that has no best so far to give ends in `KeyboardInterrupt`, as any Python code does."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if deadline.interrupted or not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return

    watched = deadline.part()  # the caller's own deadline outlives this Ctrl-C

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
    if watched.interrupted:
        note("Ctrl-C ended the time, so the answer is what had been found by then")
