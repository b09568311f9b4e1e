"""What every public function does around its own work: checks, the deadline, Ctrl-C, notes and the graph."""

import functools
import inspect
import logging
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from symbolic_models.api.interrupts import interruptible
from symbolic_models.api.options import LoadOptions, Options
from symbolic_models.base.deadline import Deadline, time_limit, under
from symbolic_models.base.errors import InputError, Undecided, did_you_mean
from symbolic_models.base.files import PathLike
from symbolic_models.base.progress import listening, note
from symbolic_models.views.blocks import printable

_P = ParamSpec("_P")
_R = TypeVar("_R")

_OUTPUTS = ("graph", "output", "plot")  # the keywords that name a file to write
_INPUTS = ("source", "background", "rows")  # and those that may name one to read
_LEAST_TIME_TO_DRAW = 3.0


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
            with time_limit(given.get("time_limit")) as deadline, interruptible(deadline):
                result = function(*positional, **named)
            if given.get("graph") is not None:
                _draw(result, given["graph"], deadline.remaining)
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
    for name in _OUTPUTS:
        if given.get(name) is not None:
            _check_writable(given[name])
            refuse_to_overwrite(given[name], *(value for other, value in given.items() if other in _INPUTS))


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


def _draw(result: Any, path: PathLike, seconds: float) -> None:
    """A search may have used all the time, and its best is still worth drawing. The answer outlives a failure."""
    try:
        with under(Deadline(max(seconds, _LEAST_TIME_TO_DRAW))):
            result.save_graph(path)
    except Undecided:
        note(f"{path} was not written, as the graph's counts could not be worked out within the limits")


class _Log:
    """With no handler set up, `logging` writes a warning to standard error."""

    def note(self, text: str) -> None:
        logging.getLogger("symbolic_models").warning(printable(text))

    def progress(self, label: str, share: float | None) -> None:
        pass
