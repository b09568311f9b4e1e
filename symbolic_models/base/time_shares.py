"""Dividing the time that is left among several jobs, so that a slow one does not starve the rest."""

from contextlib import AbstractContextManager

from symbolic_models.base.deadline import Deadline, current_deadline, under


class _Share(Deadline):
    """It ends with the whole, so Ctrl-C reaches it too."""

    def __init__(self, whole: Deadline, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = whole.seconds  # messages quote the limit that the user knows
        self._whole = whole

    @property
    def remaining(self) -> float:
        return min(super().remaining, self._whole.remaining)

    def extend(self, seconds: float) -> None:
        super().extend(seconds)
        self._whole.extend(seconds)


def time_share(share: float) -> AbstractContextManager[Deadline]:
    """Run under this fraction of the time that is left."""
    whole = current_deadline()
    return under(_Share(whole, whole.remaining * share))
