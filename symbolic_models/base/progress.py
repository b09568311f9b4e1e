"""How long work tells whoever is listening how far it has come. By default nobody listens."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol


class Listener(Protocol):
    def note(self, text: str) -> None: ...

    def progress(self, label: str, share: float | None) -> None: ...


_current: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    token = _current.set(listener)
    try:
        yield
    finally:
        _current.reset(token)


def note(text: str) -> None:
    """Say something in passing that is no part of the answer."""
    if listener := _current.get():
        listener.note(text)


def progress(label: str, share: float | None = None) -> None:
    """Say what is being done, and what share of it (0 to 1) is behind us if that is known."""
    if listener := _current.get():
        listener.progress(label, share)
