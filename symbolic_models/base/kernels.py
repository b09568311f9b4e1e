"""How numba kernels are declared: serial, free of the interpreter lock, and compiled once per machine."""

import subprocess
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import intrinsic

from symbolic_models.base.deadline import current_deadline
from symbolic_models.base.processes import python_running
from symbolic_models.base.progress import note
from symbolic_models.base.threads import cores

_F = TypeVar("_F", bound=Callable[..., Any])
_LEAN: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_STEP: dict[str, Any] = {**_LEAN, "no_cpython_wrapper": True}
_cacheable: list[Any] = []


def kernel(function: _F) -> _F:
    """A kernel that may allocate arrays."""
    return _kept_on_disk(numba.njit(nogil=True, error_model="numpy")(function))


def lean_kernel(function: _F) -> _F:
    """A kernel that only works in the arrays it is given, so that its steps count no references."""
    return _kept_on_disk(numba.njit(nogil=True, **_LEAN)(function))


def step(function: _F) -> _F:
    """A part of a kernel. It allocates nothing, and Python cannot call it."""
    return _compiled_once(numba.njit(**_STEP)(function))


def inlined(function: _F) -> _F:
    """A step that is too small or too hot to be worth a call."""
    return _compiled_once(numba.njit(forceinline=True, **_STEP)(function))


def spliced(function: _F) -> _F:
    """A large step with one caller. Its source is put in there, which spares compiling it twice."""
    return cast("_F", numba.njit(inline="always", **_STEP)(function))


def instruction(function: Callable[..., Any]) -> Callable[..., Any]:
    """An operation that numba lacks. Given its arguments' types, it returns a signature and what emits its LLVM."""
    return intrinsic(function)


def _compiled_once(compiled: Any) -> Any:
    """numba would compile a function again for each constant that another passes to it."""
    typed = compiled.get_call_template
    compiled.get_call_template = lambda kinds, named: typed(tuple(map(numba.types.unliteral, kinds)), named)
    return compiled


def _kept_on_disk(compiled: Any) -> Any:
    with suppress(RuntimeError):  # no folder is writable, so each process compiles for itself
        compiled.enable_caching()
        _cacheable.append(compiled)
        # numba watches the kernel's own file alone, but its steps come from the files beside it and beside this one.
        compiled._cache._cache_file._source_stamp = _folder_stamp(Path(compiled.py_func.__code__.co_filename).parent)
    return _compiled_once(compiled)


@cache
def _folder_stamp(folder: Path) -> int:
    sources = (path.read_bytes() for each in (Path(__file__).parent, folder) for path in sorted(each.glob("*.py")))
    return zlib.crc32(b"".join(text for text in sources if b"base.kernels import" in text))


class _Compiling(event.Listener):
    """Says once that kernels are being compiled, and keeps that time out of the user's time limit."""

    def __init__(self) -> None:
        self._told = False
        self._starts: list[float] = []  # numba compiles under one lock, and steps within their kernel

    def on_start(self, started: event.Event) -> None:
        self._starts.append(time.monotonic())
        if not self._told and started.data["dispatcher"].py_func.__module__.startswith("symbolic_models"):
            self._told = True
            kept = "this happens only once" if _cacheable else "set NUMBA_CACHE_DIR to a writable folder to do so once"
            note(f"compiling for this machine; {kept}")

    def on_end(self, _: event.Event) -> None:
        start = self._starts.pop()
        if not self._starts:
            current_deadline().extend(time.monotonic() - start)


class CompiledBeside(event.Listener):
    """Once `early` has to be compiled, another process calls `function`, and so compiles a later kernel meanwhile."""

    def __init__(self, early: Any, function: Callable[[], None]) -> None:
        self._early, self._code = early, f"from {function.__module__} import {function.__name__} as run; run()"
        self._process: subprocess.Popen[Any] | None = None
        event.register("numba:compile", self)

    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"] is self._early and _cacheable and cores() > 1 and self._process is None:
            with suppress(OSError):
                quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
                self._process = subprocess.Popen(**python_running(self._code) | quiet)

    def on_end(self, _: event.Event) -> None:
        pass

    def wait(self) -> None:
        """Until the kernel is on disk. If the other process failed, this one compiles it as usual."""
        if self._process is not None and self._process.returncode is None:
            start = time.monotonic()
            self._process.wait()
            current_deadline().extend(time.monotonic() - start)


event.register("numba:compile", _Compiling())
