"""How numba kernels are declared: serial, free of the interpreter lock, and compiled once per machine."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import event
from numba.extending import intrinsic

from symbolic_models.base.progress import note

_F = TypeVar("_F", bound=Callable[..., Any])


def kernel(function: _F) -> _F:
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    try:
        compiled.enable_caching()
    except RuntimeError:  # no folder is writable, so each process compiles for itself
        pass
    return cast("_F", compiled)


def inlined(function: _F) -> _F:
    """A step of a kernel that is too small to be worth a call."""
    return cast("_F", numba.njit(inline="always", error_model="numpy")(function))


@intrinsic
def popcount(_: Any, word: Any) -> Any:
    """The number of ones in a 64-bit word. LLVM vectorises this, as it does no loop of shifts."""
    return numba.int64(word), lambda _, builder, __, arguments: builder.ctpop(arguments[0])


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The position of the lowest one in a 64-bit word that is not zero."""
    defined_for_zero = ir.Constant(ir.IntType(1), 0)
    return numba.int64(word), lambda _, builder, __, arguments: builder.cttz(arguments[0], defined_for_zero)


class _CompileNotice(event.Listener):
    told = False

    def on_start(self, started: event.Event) -> None:
        if not self.told and started.data["dispatcher"].py_func.__module__.startswith("symbolic_models"):
            self.told = True
            note("compiling for this machine; this happens only once")

    def on_end(self, _: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())
