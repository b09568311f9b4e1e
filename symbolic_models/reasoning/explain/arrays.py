"""The user's own arrays, with one cell for each element: masks, classes and weights."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask, WholeNumbers
from symbolic_models.base.columns import Kind
from symbolic_models.base.errors import InputError
from symbolic_models.base.wording import counted
from symbolic_models.formula.nodes import Name
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.universe.protocol import Dataset

_EXACT_IN_FLOATS = 2**53
_SAFE_TOTAL = 2**62


def cells_of(array: Any, what: str) -> tuple[NDArray[Any], Mask | None]:
    """A list, array or series as plain cells, and which of them are missing."""
    try:
        cells = np.asarray(array)
    except ValueError:
        cells = np.empty((0, 0))
    if cells.ndim != 1:
        raise InputError(f"{what} must have one value for each element")
    missing = np.isnan(cells) if cells.dtype.kind in "fM" else None
    if cells.dtype == object:
        gaps = array.isna() if hasattr(array, "isna") else [cell is None or cell != cell for cell in cells]
        missing = np.asarray(gaps, bool)
        known = np.array(cells[~missing].tolist())
        if known.dtype == object:
            known = known.astype(str)
        cells = np.zeros(len(cells), known.dtype)
        cells[~missing] = known
    if np.ma.is_masked(array):
        missing = array.mask
    return cells, missing if missing is not None and missing.any() else None


def check_length(kb: KnowledgeBase, cells: NDArray[Any], what: str) -> None:
    if not kb.universe.listed:
        raise InputError(f"this universe is too large to list, so {what} cannot be laid over it")
    if len(cells) != kb.universe.size:
        has = counted(kb.universe.size, kb.universe.noun)
        raise InputError(f"{what} has {counted(len(cells), 'value')}, but the source has {has}")


@dataclass(frozen=True, eq=False)
class Weights:
    """Each element of the universe weighs exactly `whole * unit`."""

    whole: WholeNumbers
    unit: Fraction
    counting: Dataset  # the elements of the scope that weigh anything
    columns: tuple[str, ...]  # that hold them


def weights_of(kb: KnowledgeBase, given: Any) -> Weights:
    """`given` is a column's name, a term, or one number for each element."""
    columns: tuple[str, ...] = ()
    if isinstance(given, str):
        term = Name(given) if given in kb.features else kb.parse(given)
        column = kb.values(term)
        if column.kind in (Kind.TEXT, Kind.DATE):
            raise InputError(f"weights must be numbers, but `{given}` holds {column.kind} values")
        cells, missing, columns = column.values, column.missing, (term.name,) if isinstance(term, Name) else ()
    else:
        cells, missing = cells_of(given, "the weights")
        if cells.dtype.kind not in "biuf":
            raise InputError("weights must be numbers")
        check_length(kb, cells, "the array of weights")

    universe = listed_universe(kb.universe)
    scope = universe.mask(kb.scope)
    for fault, rows in (("missing", missing), ("negative", cells < 0), ("infinite", cells == np.inf)):
        if rows is not None and (rows & scope).any():
            element = universe.element(int((rows & scope).argmax()))
            raise InputError(f"the weight of {universe.noun} {element} is {fault}", hint="--where can leave it out")
    cells = np.where(scope, cells, 0)
    if not cells.any():
        raise InputError("every weight is zero, so there is nothing to explain")
    whole, unit = _whole(cells.astype(np.float64)) if cells.dtype.kind == "f" else (cells, Fraction(1))
    fits = int(whole.max()) * len(whole) < _SAFE_TOTAL
    return Weights(whole.astype(np.int64 if fits else object), unit, universe.dataset(cells != 0), columns)


def _whole(weights: NDArray[np.float64]) -> tuple[NDArray[Any], Fraction]:
    """Short decimals are scaled as the decimals that they were written as, and others as the floats that they are."""
    for digits in range(16):
        if weights.max() >= _EXACT_IN_FLOATS / 10**digits:
            break
        scaled = np.rint(weights * 10**digits)
        if (scaled / 10**digits == weights).all():
            return scaled.astype(np.int64), Fraction(1, 10**digits)
    fractions, exponents = np.frexp(weights)
    least = int(exponents[weights > 0].min())
    mantissas = (fractions * _EXACT_IN_FLOATS).astype(np.int64).astype(object)
    return mantissas << np.maximum(exponents - least, 0).astype(object), Fraction(2) ** (least - 53)
