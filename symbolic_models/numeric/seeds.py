"""scikit-learn's `random_state` as a seed."""

import numpy as np

Seed = int | np.random.RandomState | None


def seed_of(state: Seed) -> int:
    """None is 0, so that a fit repeats unless it is given a generator."""
    return int(state.randint(2**31 - 1)) if isinstance(state, np.random.RandomState) else state or 0
