"""Results go to standard output; notes, errors and the progress bar go to standard error."""

from __future__ import annotations

import codecs
import io
import sys
import time
from typing import TYPE_CHECKING, Self

from symbolic_models.views.blocks import printable

if TYPE_CHECKING:
    from rich.progress import Progress

_BAR_DELAY = 1.5  # seconds of work before a bar is worth its flicker
_IN_ASCII = {
    "×": "x",
    "…": "...",
    "≡": "===",
    "⊆": "subset of",
    "≈": "~=",
    "∩": "&",
    "∪": "|",
    "≤": "<=",
    "≥": ">=",
    "→": ">",
}


def prepare_streams() -> None:
    """Let a terminal that lacks a character show it another way."""
    codecs.register_error("spell_out", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell_out")


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    return _IN_ASCII.get(character, ascii(character)[1:-1]), error.start + 1


def _harmless(text: str) -> str:
    return "\n".join(map(printable, text.split("\n"))) + "\n"


def print_result(text: str, verbatim: bool = False) -> None:
    """`verbatim` text is code for another program, so a pipe gets its every character, in UTF-8."""
    if verbatim and not sys.stdout.isatty():
        sys.stdout.buffer.write(f"{text}\n".encode(errors="surrogateescape"))
    else:
        sys.stdout.write(_harmless(text) if verbatim else text + "\n")
    sys.stdout.flush()


def print_aside(label: str, text: str) -> None:
    sys.stderr.write(_harmless(f"{label}: {text}"))
    sys.stderr.flush()


class Terminal:
    """The listener of a command. It shows a bar only on long work, and only on a terminal."""

    def __init__(self) -> None:
        self._bar_due = time.monotonic() + _BAR_DELAY if sys.stderr.isatty() else float("inf")
        self._bar: Progress | None = None
        self._said: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.stop()

    def note(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            print_aside("note", text)

    def progress(self, label: str, share: float | None) -> None:
        if time.monotonic() < self._bar_due:
            return
        if self._bar is None:
            self._bar = _start_bar()
        task = self._bar.tasks[0]
        task.total = None if share is None else 1  # `update` cannot take a total away
        self._bar.update(task.id, description=printable(label), completed=min(share or 0, 0.999))


def _start_bar() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task("")
    bar.start()
    return bar
