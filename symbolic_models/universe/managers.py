"""The one way to set up an OxiDD manager, so that it fits in the memory that the process may have."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from symbolic_models.base.errors import Undecided

_NODE_BYTES = 64  # with its share of the hash tables, and room to spare
_MANAGER_BYTES = 256 << 20  # the threads and the cache
_FEWEST_NODES = 1 << 20
_CONTAINER_CAP = Path("/sys/fs/cgroup/memory.max")


def new_manager(nodes: int, cache: int, complement_edges: bool = False) -> tuple[Any, int]:
    """A manager with no variables yet, and the nodes that it holds: fewer than asked for where memory is short.

    An operation that needs more raises `MemoryError`.
    """
    import oxidd

    capacity = _affordable(nodes)
    os.environ.setdefault("OXIDD_STACK_SIZE", str(64 << 20))  # or else each manager reserves 1 GiB
    kind = oxidd.bcdd.BCDDManager if complement_edges else oxidd.bdd.BDDManager
    return kind(capacity, cache, 1), capacity


def _affordable(nodes: int) -> int:
    """OxiDD aborts if it is refused memory, so the nodes must fit under any cap on it."""
    if sys.platform != "linux":
        return nodes
    import resource

    page = resource.getpagesize()
    room = os.sysconf("SC_PHYS_PAGES") * page
    with suppress(OSError, ValueError):  # outside a container there is no such file, or it says "max"
        room = min(room, int(_CONTAINER_CAP.read_text()))
    mapped, *_, data, _ = map(int, Path("/proc/self/statm").read_text().split())
    for kind, used in ((resource.RLIMIT_AS, mapped), (resource.RLIMIT_DATA, data)):
        if (cap := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            room = min(room, cap - used * page)
    if (fitting := (room - _MANAGER_BYTES) // _NODE_BYTES) < _FEWEST_NODES:
        raise Undecided("too little memory is left for a decision diagram", hint="raise the cap on memory")
    return min(nodes, fitting)
