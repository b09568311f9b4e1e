"""What every public function does around its own work: checks, the deadline, Ctrl-C, notes and the graph."""

import functools
import inspect
import logging
import os
from collections.abc import Callable, Mapping
from typing import Any, ParamSpec, TypeVar

from symbolic_models.api.interrupts import interruptible
from symbolic_models.api.keywords import checked, refuse_unknown
from symbolic_models.api.options import LoadOptions, Options
from symbolic_models.api.sources import Loaded, holds_rules
from symbolic_models.base.deadline import Deadline, time_limit, under
from symbolic_models.base.errors import InputError, Undecided
from symbolic_models.base.files import PathLike
from symbolic_models.base.progress import listening, note
from symbolic_models.views.blocks import printable

_P = ParamSpec("_P")
_R = TypeVar("_R")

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
        refuse_unknown(function.__name__, given, keywords)
        _check_order(given)
        given = checked(given)
        with listening(given.get("listener") or _Log()):
            with time_limit(given.get("time_limit")) as deadline, interruptible(deadline):
                result = function(**given)  # type: ignore[call-arg]
            if given.get("graph") is not None:
                _draw(result, given["graph"], deadline.remaining)
        return result

    return public


def _check_order(given: Mapping[str, Any]) -> None:
    """pandas users write the frame first."""
    name, first = next(iter(given.items()))
    source = given.get("source")
    is_data = hasattr(first, "columns") or isinstance(first, Loaded)
    if name != "source" and is_data and isinstance(source, str) and not (holds_rules(source) or os.path.exists(source)):  # noqa: PTH110
        raise InputError(f"there is no file {source}", hint=f"the {name} comes first, and the source second")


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
