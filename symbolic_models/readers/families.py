"""Set families from named collections of elements."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from symbolic_models.base.columns import SetFamily, Value


def family_of(sets: Mapping[str, Iterable[Any]], name: str = "") -> SetFamily:
    elements = sorted({member for members in sets.values() for member in members}, key=str)
    position = {element: at for at, element in enumerate(elements)}
    return SetFamily(
        tuple(elements),
        {str(key): np.unique(np.array([position[m] for m in members], np.int32)) for key, members in sets.items()},
        name=name,
    )


def with_background(family: SetFamily, elements: Iterable[Value]) -> SetFamily:
    background = tuple(dict.fromkeys(elements))
    position = {str(element): at for at, element in enumerate(background)}
    moved = np.array([position.get(str(element), -1) for element in family.elements], np.int32)
    sets = {name: np.sort(moved[members][moved[members] >= 0]) for name, members in family.sets.items()}
    return replace(family, elements=background, sets=sets)
