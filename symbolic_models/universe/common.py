"""The part of a universe that is the same on both engines."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from symbolic_models.base.wording import counted
from symbolic_models.universe.protocol import Dataset, Element
from symbolic_models.universe.spaces import Space

_SHOWN = 5


class Engine(ABC):
    def __init__(self, space: Space) -> None:
        self.space = space
        self.size, self.noun, self.features = space.size, space.noun, space.features
        self.grid, self.table, self.family = space.grid, space.table, space.family

    def __repr__(self) -> str:
        return f"<Universe of {counted(self.size, self.noun)}>"

    def shown(self, dataset: Dataset) -> str:
        members = [*map(repr, dataset.members(_SHOWN)), *(["…"] if dataset.count > _SHOWN else [])]
        return f"<Dataset {{{', '.join(members)}}}, {dataset.count:,} of {counted(self.size, self.noun)}>"

    @abstractmethod
    def _at_positions(self, positions: Sequence[int]) -> Any: ...

    def listing(self, elements: Iterable[Element]) -> tuple[Any, list[Element]]:
        positions, outside = [], []
        for element in elements:
            position = self.space.position(element)
            if position is None:
                outside.append(element)
            else:
                positions.append(position)
        return self._at_positions(positions), outside
