"""Short cuts to a quick start, which suit only a process that is ours alone."""

import gc
import sys
from importlib import import_module

_BLAS = "scipy.linalg.cython_blas"


def collect_garbage_rarely() -> None:
    """Imports make many objects and no garbage, so collecting at the usual rate only slows them."""
    gc.set_threshold(200_000, 20, 100)


def skip_blas_probe() -> None:
    """Before its first kernel, numba imports all of scipy.linalg, to choose a `np.convolve` that no kernel uses."""
    if "numba" in sys.modules and _BLAS not in sys.modules:
        sys.modules[_BLAS] = None  # type: ignore[assignment]
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules[_BLAS]
