"""The parts that hierarchies of archetypes are built from. They work on arrays, and each can be a stage of another."""

from symbolic_models.numeric.archetypes.association import Associative, Recall, associative
from symbolic_models.numeric.archetypes.primitive import UNKNOWN, Primitive, Reduction, primitive
from symbolic_models.numeric.archetypes.structures import Column, Pyramid, column, pyramid

__all__ = [
    "UNKNOWN",
    "Associative",
    "Column",
    "Primitive",
    "Pyramid",
    "Recall",
    "Reduction",
    "associative",
    "column",
    "primitive",
    "pyramid",
]
