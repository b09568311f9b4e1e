"""What every public function does around its own work: checks, the deadline, Ctrl-C, notes and the graph."""

import functools
import inspect
import logging
import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from numbers import Real
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from symbolic_models.api.options import LoadOptions, Options
from symbolic_models.base.deadline import Deadline, time_limit
from symbolic_models.base.errors import InputError, Undecided, did_you_mean
from symbolic_models.base.files import PathLike
from symbolic_models.base.progress import listening
from symbolic_models.views.blocks import printable

_P = ParamSpec("_P")
_R = TypeVar("_R")

OUTPUTS = ("graph", "output", "plot")  # the keywords that name a file to write
INPUTS = ("source", "background", "rows")  # and those that may name one to read


def verb(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Make a public function of one that ends in `**options: Unpack[Options]`."""
    signature = inspect.signature(function)
    common = LoadOptions if function.__name__ == "load" else Options
    keywords = {*signature.parameters, *common.__annotations__} - {"options"}

    @functools.wraps(function)
    def public(*positional: _P.args, **named: _P.kwargs) -> _R:
        given: dict[str, Any] = signature.bind(*positional, **named).arguments
        given |= given.pop("options", {})
        if unknown := min(given.keys() - keywords, default=None):
            hint = did_you_mean(unknown, sorted(keywords))
            raise TypeError(f"{function.__name__}() has no keyword `{unknown}`" + (f"; {hint}" if hint else ""))
        _check_options(given)
        with listening(given.get("listener") or _Log()):
            with time_limit(given.get("time_limit")) as deadline, _interruptible(deadline):
                result = function(*positional, **named)
            # A search may have used all the time, and its best is still worth drawing.
            if given.get("graph") is not None:
                result.save_graph(given["graph"])  # type: ignore[attr-defined]
        return result

    return public


def check_count(name: str, value: object, least: int = 0) -> None:
    """Refuse an option such as `limit` that is not a whole number from `least` up."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or value.__index__() < least:
        raise InputError(f"{name} must be a whole number from {least} up, not {value!r}")


def _check_options(given: Mapping[str, Any]) -> None:
    """Refuse now what could otherwise be refused only after the work."""
    if not isinstance(given.get("time_limit"), Real | None):
        raise InputError(f"the time limit is a number of seconds, not {given['time_limit']!r}")
    if given.get("format") not in (None, "sql", "latex"):
        raise InputError(f"the format must be sql or latex, not {given['format']!r}")
    if given.get("dialect") is not None:
        from symbolic_models.formula.sql_dialects import find_dialect

        if given.get("format") != "sql":
            raise InputError("a dialect is only for SQL", hint="add --format sql")
        find_dialect(given["dialect"])
    if given.get("graph") is not None:
        from symbolic_models.views.graph_files import check_graph_path

        check_graph_path(given["graph"])
    for name in OUTPUTS:
        if given.get(name) is not None:
            _check_writable(given[name])
            refuse_to_overwrite(given[name], *(value for other, value in given.items() if other in INPUTS))


def _check_writable(path: PathLike) -> None:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"the name of a file to write is needed, not {path!r}")
    try:
        target = Path(path).resolve()
        if target.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if not target.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {Path(path).parent}")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise InputError(f"cannot write {path}: permission denied")


def refuse_to_overwrite(output: PathLike, *inputs: object) -> None:
    for each in inputs:
        with suppress(OSError):  # one of the two is not there, so they are not the same file
            if isinstance(each, str | os.PathLike) and Path(output).samefile(each):
                raise InputError(f"{output} is an input, and would be overwritten", hint="write to another file")


@contextmanager
def _interruptible(deadline: Deadline) -> Iterator[None]:
    """The first Ctrl-C ends the time, so that a search gives its best; the second stops at once."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if deadline.interrupted or not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        deadline.interrupt()

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except Undecided:
        if deadline.interrupted:
            raise KeyboardInterrupt from None
        raise
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


class _Log:
    """With no handler set up, `logging` writes a warning to standard error."""

    def note(self, text: str) -> None:
        logging.getLogger("symbolic_models").warning(printable(text))

    def progress(self, label: str, share: float | None) -> None:
        pass
