"""Set families from named collections or a sparse matrix, and within a background."""

import numbers
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.columns import SetFamily, Value
from symbolic_models.base.errors import InputError
from symbolic_models.base.wording import counted, listed
from symbolic_models.readers.cells import Cells, distinct_names, quoted
from symbolic_models.readers.frames import named_cells

_PLAINLY_ROWS = 8


def family_of(named: Iterable[tuple[Any, Any]], name: str = "", descriptions: Sequence[str] = ()) -> SetFamily:
    """The elements are those of all the sets, in order. Where some are not numbers, all are text."""
    met: dict[Any, int] = defaultdict(count().__next__)  # each member, numbered in the order of meeting
    pairs = [(str(key), _numbered(members, met, str(key), name)) for key, members in named]
    if not pairs:
        raise InputError(f"{name or 'the family'} has no sets")
    value = {number: _element(member) for member, number in met.items() if _is_there(member)}
    if len({isinstance(element, str) for element in value.values()}) > 1:
        value = {number: str(element) for number, element in value.items()}
    elements = sorted(set(value.values()))
    place = {element: at for at, element in enumerate(elements)}
    positions = np.full(len(met), -1, np.int32)
    positions[list(value)] = [place[element] for element in value.values()]
    names, notes = distinct_names((key for key, _ in pairs), "set")
    sets = {key: _ascending(positions[members]) for key, (_, members) in zip(names, pairs, strict=True)}
    described = {key: text for key, text in zip(names, descriptions, strict=False) if text}
    return SetFamily(tuple(elements), sets, described, name, notes)


def _numbered(members: Any, met: Mapping[Any, int], key: str, source: str) -> NDArray[np.intp]:
    if isinstance(members, str | bytes | Mapping) or not isinstance(members, Iterable):
        fault = f"must be a list of elements, and is of type {type(members).__name__}"
    else:
        with suppress(TypeError):
            listed = members.tolist() if isinstance(members, np.ndarray) else members
            return np.fromiter(map(met.__getitem__, listed), np.intp)
        fault = "has a list or a dict among its elements, which must be text or numbers"
    raise InputError(f"{f'{source}: ' if source else ''}the set {quoted(key)} {fault}")


def _ascending(positions: NDArray[np.int32]) -> NDArray[np.int32]:
    """Each once, and without the -1 of a missing member."""
    positions.sort()
    return positions[positions != np.append(-1, positions[:-1])]


def _is_there(member: Any) -> bool:
    return member is not None and str(member) != "<NA>" and member == member


def _element(member: Any) -> Any:
    if isinstance(member, numbers.Integral) or (isinstance(member, float) and member.is_integer()):
        return int(member)
    return float(member) if isinstance(member, float | np.floating) else str(member)


def read_mapping(lists: Iterable[tuple[Any, Any]], name: str = "") -> SetFamily | Cells:
    """Named lists are sets, unless they are of one length and repeat values as only columns do."""
    pairs = list(lists)
    family = family_of(pairs, name)
    lengths = {len(members) if isinstance(members, list | tuple | np.ndarray) else 0 for _, members in pairs}
    length, fewest = min(lengths), min(map(len, family.sets.values()))
    if len(lengths) > 1 or fewest >= length:
        return family
    flags = any(all(isinstance(each, bool | np.bool_) for each in members) for _, members in pairs)
    if flags or (length >= _PLAINLY_ROWS and 0 < fewest <= length // 2):
        return named_cells(pairs, name)
    remark = "each list was read as a set, though they repeat values as columns do; for a table, give a data frame"
    return replace(family, notes=(*family.notes, remark))


def sparse_family(matrix: Any) -> SetFamily:
    """Column j is the set `xj` of the rows, counted from 1, where it is not zero."""
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise InputError(f"a sparse matrix must have rows and columns, and this has the shape {matrix.shape}")
    columns = matrix.tocsc()
    if not columns.has_canonical_format or not columns.data.all():
        columns = columns.copy() if columns is matrix else columns
        columns.sum_duplicates()
        columns.eliminate_zeros()
    if columns.dtype.kind == "f" and np.isnan(columns.data).any():
        raise InputError("the sparse matrix holds NaN, which is neither in a set nor out of it")
    binary = columns.dtype == np.bool_ or (columns.data == 1).all()
    notes = () if binary else ("the sparse matrix was read as sets: each column holds the rows where it is not zero",)
    sets = {f"x{at}": rows for at, rows in enumerate(np.split(columns.indices[: columns.nnz], columns.indptr[1:-1]))}
    return SetFamily(range(1, matrix.shape[0] + 1), sets, notes=notes)


def with_background(family: SetFamily, elements: Iterable[Value]) -> SetFamily:
    """The same sets within these elements. A listing is text, so "7" and 7 are one element."""
    known = {str(element): at for at, element in enumerate(family.elements)}
    background = {str(element): element for element in map(_element, elements)}
    if not background:
        raise InputError("the background has no elements")
    if known and known.keys().isdisjoint(background):
        ours, theirs = (listed([quoted(text) for text in list(texts)[:3]]) for texts in (known, background))
        raise InputError(f"the background has elements such as {theirs}, and none of those in the sets, such as {ours}")
    numeric = bool(known) and not isinstance(family.elements[0], str)
    members = [family.elements[known[text]] if text in known else _new(text, numeric) for text in background]
    if any(isinstance(member, str) for member in members):
        members = list(background)
    moved = np.full(len(family.elements), -1, np.int32)
    for at, text in enumerate(background):
        if text in known:
            moved[known[text]] = at
    sets = {name: np.sort(inside[inside >= 0]) for name, old in family.sets.items() for inside in [moved[old]]}
    outside = int((moved < 0).sum())
    notes = (f"left out {counted(outside, 'element')} of the sets that the background lacks",) if outside else ()
    return replace(family, elements=tuple(members), sets=sets, notes=(*family.notes, *notes))


def _new(text: str, numeric: bool) -> Value:
    return int(text) if numeric and re.fullmatch(r"0|-?[1-9][0-9]{0,30}", text) else text
