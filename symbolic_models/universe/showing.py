"""How a dataset or universe of either engine shows itself."""

from symbolic_models.base.wording import counted
from symbolic_models.universe.protocol import Dataset, Universe

_SHOWN = 5


def universe_repr(universe: Universe) -> str:
    return f"<Universe of {counted(universe.size, universe.noun)}>"


def dataset_repr(dataset: Dataset, universe: Universe) -> str:
    members = [*map(repr, dataset.members(_SHOWN)), *(["…"] if dataset.count > _SHOWN else [])]
    return f"<Dataset {{{', '.join(members)}}}, {dataset.count:,} of {counted(universe.size, universe.noun)}>"
