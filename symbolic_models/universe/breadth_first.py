"""The kernel of reachability. It has a file to itself so that numba loads only when a path is asked for."""

from typing import Any

from symbolic_models.base.kernels import kernel


@kernel
def search(
    starts: Any, degrees: Any, targets: Any, origins: Any, seen: Any, reached: Any, counts: Any, work: int
) -> int:
    """List what distinct origins reach in one step or more, until `work` is spent, and say how many were done.

    `reached` is both the result and the queue. `seen[v]` is the last origin that reached v.
    """
    filled = 0
    for number, origin in enumerate(origins):
        first = head = filled
        vertex = origin
        while True:
            for target in targets[starts[vertex] : starts[vertex] + degrees[vertex]]:
                if seen[target] != origin:
                    seen[target] = origin
                    reached[filled] = target
                    filled += 1
            work -= degrees[vertex]
            if head == filled:
                break
            vertex = reached[head]
            head += 1
        counts[number] = filled - first
        if work <= 0:
            return number + 1
    return len(origins)
