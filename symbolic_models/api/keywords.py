"""The checks that keywords of one name get in every function, before any work is done."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import Any

from symbolic_models.base.errors import InputError, did_you_mean
from symbolic_models.base.files import PathLike, writable

_OUTPUTS = ("graph", "output", "plot")  # the keywords that name a file to write
_INPUTS = ("source", "background", "rows")  # and those that may name one to read
_NAMES = ("use", "ignore", "left", "right", "features")
_FLAGS = ("sets", "xor", "table", "steps", "concepts", "negations", "unscaled", "volume")
_TEXTS = ("key", "dialect", "cluster")
_CHOICES = {"format": ("sql", "latex"), "engine": ("bitsets", "bdd")}


def refuse_unknown(function: str, given: Iterable[str], keywords: Iterable[str]) -> None:
    if unknown := min(set(given) - set(keywords), default=None):
        hint = did_you_mean(unknown, sorted(keywords))
        raise TypeError(f"{function}() has no keyword `{unknown}`" + (f"; {hint}" if hint else ""))


def checked(given: Mapping[str, Any]) -> dict[str, Any]:
    """The same keywords, with each collection of names as a list, which can be read more than once."""
    stated = {name: value for name, value in given.items() if value is not None}
    for name, value in stated.items():
        _check_type(name, value)
    if "dialect" in stated:
        from symbolic_models.formula.sql.dialects import find_dialect

        if stated.get("format") != "sql":
            raise InputError("a dialect is only for SQL", hint="add --format sql")
        find_dialect(stated["dialect"])
    stated |= {name: _names(name, stated[name]) for name in _NAMES if name in stated}
    stated |= {name: _from_home(stated[name]) for name in _OUTPUTS if name in stated}
    _check_outputs(stated)
    return {**given, **stated}


def _check_type(name: str, value: Any) -> None:
    if name in _FLAGS and not (isinstance(value, int) or type(value).__name__ in ("bool", "bool_")):  # numpy's
        raise InputError(f"{name} must be True or False, not {value!r}")
    if name in _TEXTS and not isinstance(value, str):
        raise InputError(f"{name} must be one name, as text, not {value!r}")
    if name in _CHOICES and not (isinstance(value, str) and value in _CHOICES[name]):
        raise InputError(f"the {name} must be {' or '.join(_CHOICES[name])}, not {value!r}")
    if name == "time_limit" and (isinstance(value, bool) or not isinstance(value, Real)):
        raise InputError(f"the time limit is a number of seconds, not {value!r}")
    if name == "listener" and not (hasattr(value, "note") and hasattr(value, "progress")):
        raise InputError("a listener needs the methods note(text) and progress(label, share)")


def _names(option: str, given: Any) -> Any:
    """An empty `use` is the mark of an unset variable or of a filter that matched nothing, and must not mean all."""
    several = isinstance(given, Iterable) and not isinstance(given, str)
    names = list(given) if several else [given]
    if option != "ignore" and not any(str(each).strip(", ") for each in names):
        raise InputError(f"--{option} names nothing", hint="give some names, or leave it out")
    return names if several else given


def _from_home(path: Any) -> str:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise InputError(f"the name of a file to write is needed, not {path!r}")
    return os.path.expanduser(path)  # noqa: PTH111 (Path's own raises on an unknown user)


def _check_outputs(given: Mapping[str, Any]) -> None:
    written: dict[Path, str] = {}
    for name in (name for name in _OUTPUTS if name in given):
        if (other := written.setdefault(writable(given[name]), name)) != name:
            raise InputError(f"--{other} and --{name} both name {given[name]}", hint="give each its own file")
        refuse_to_overwrite(given[name], *(value for other, value in given.items() if other in _INPUTS))
    if "graph" in given:
        from symbolic_models.views.graph_files import check_graph_path

        check_graph_path(given["graph"])


def refuse_to_overwrite(output: PathLike, *inputs: object) -> None:
    for each in inputs:
        with suppress(OSError):  # one of the two is not there, so they are not the same file
            if isinstance(each, str | os.PathLike) and Path(output).samefile(each):
                raise InputError(f"{output} is an input, and would be overwritten", hint="write to another file")
