"""The Hasse diagram of a partial order."""

from collections.abc import Sequence


def cover_edges(above: Sequence[int]) -> list[tuple[int, int]]:
    """Each pair (lower, upper) with nothing between.

    `above[i]` has a bit for each node strictly above node i, and these all come before it.
    """
    edges = []
    for lower, rest in enumerate(above):
        while rest:
            upper = rest.bit_length() - 1  # the last is above none of the others
            edges.append((lower, upper))
            rest &= ~(above[upper] | 1 << upper)
    return edges
