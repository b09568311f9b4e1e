"""Dividing the time that is left among several jobs, so that a slow one does not starve the rest."""

from contextlib import AbstractContextManager

from symbolic_models.base.deadline import Deadline, current_deadline, under


def time_share(share: float) -> AbstractContextManager[Deadline]:
    """Run under this fraction of the time that is left."""
    whole = current_deadline()
    return under(whole.part(whole.remaining * share))
