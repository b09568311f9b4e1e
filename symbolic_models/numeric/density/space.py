"""From a table and its conditions to datasets of distinct points in feature space."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base import limits
from symbolic_models.base.bits import Mask, unpack
from symbolic_models.base.columns import Kind, Table
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import InputError, LimitError
from symbolic_models.base.hooks import Evidence, Settings
from symbolic_models.base.wording import counted, listed
from symbolic_models.numeric.columns import deviations, gaps, is_serial
from symbolic_models.numeric.density.regions import Members
from symbolic_models.universe.neighbours import Floats

_NUMBERS = (Kind.INTEGER, Kind.REAL)
_WIDEST = 1e6  # bandwidths from the middle, past which squared distances lose their digits


@dataclass(frozen=True, eq=False)
class Space:
    """A feature's own value is `middle + unit * point`."""

    features: list[str]
    points: Floats  # distinct, and in bandwidths
    middle: Floats
    unit: Floats
    bandwidth: float
    names: list[str]  # of the known datasets
    known: list[Members]
    sizes: list[int]  # of the known datasets, in rows
    target: Members
    target_rows: NDArray[np.intp]  # in the source, or in the second table
    target_points: Members  # of each of those
    lines: list[str]  # what was left out


def space_of(evidence: Evidence, table: Table, settings: Settings) -> Space:
    serial = [name for name, column in table.columns.items() if is_serial(column) and not settings.get("features")]
    measured = {name: column for name, column in table.columns.items() if name not in serial}
    features = _features(replace(table, columns=measured), evidence.new_rows, settings)
    conditions = _known(evidence, table)
    values, complete = _values(table, features)
    known = {evidence.conditions[place]: unpack(evidence.bits[place], evidence.rows) for place in conditions}
    target, offset = unpack(evidence.target, evidence.rows), 0
    if evidence.new_rows is not None:
        new, new_complete = _values(evidence.new_rows, features)
        values, complete, offset = np.vstack([values, new]), np.append(complete, new_complete), evidence.rows
        known = {name: np.append(mask, np.zeros(len(new), bool)) for name, mask in known.items()}
        target = np.append(target, np.ones(len(new), bool))

    used = np.logical_or.reduce([target, *known.values()])
    lines = [f"Left out: {listed(serial, most=5)} (row numbers; --features brings them in)."] if serial else []
    if incomplete := int(np.count_nonzero(used & ~complete)):
        lines.append(f"Left out: {counted(incomplete, 'row')} with a missing feature.")
    used &= complete
    known = {name: mask[used] for name, mask in known.items() if mask[used].any()}
    if not (target & used).any() or not known:
        what = "the target has no row" if known else "no known dataset has a row"
        raise InputError(f"{what} with all of {listed(features, most=5)}", hint="--features chooses them")

    values = values[used]
    _check_finite(values, features)
    varies = values.max(axis=0) > values.min(axis=0)
    if not varies.any():
        raise InputError(f"no feature varies, so there are no regions: {listed(features, most=5)}")
    if constant := [name for name, kept in zip(features, varies, strict=True) if not kept]:
        lines.append(f"Left out: {listed(constant, most=5)} (constant).")
    points, point_of = _distinct(values[:, varies])
    datasets = [np.flatnonzero(np.bincount(point_of[mask])) for mask in (*known.values(), target[used])]

    check_deadline()
    centres = min(len(points), sum(min(len(each), limits.DENSITY_CENTRES) for each in datasets))
    bandwidth = number(settings, "bandwidth", centres ** (-1 / (points.shape[1] + 4)), math.inf)
    middle = points.mean(axis=0)
    unit = bandwidth * (np.ones(len(middle)) if settings.get("unscaled") else deviations(points))
    if (np.ptp(points, axis=0) / unit).max() > _WIDEST:
        raise InputError(f"a bandwidth of {bandwidth:g} is too narrow for these features", hint="raise --bandwidth")
    return Space(
        [name for name in features if name not in constant],
        (points - middle) / unit,
        middle,
        unit,
        bandwidth,
        list(known),
        datasets[:-1],
        [int(np.count_nonzero(mask)) for mask in known.values()],
        datasets[-1],
        np.flatnonzero(target & used) - offset,
        point_of[target[used]],
        lines,
    )


def number(settings: Settings, name: str, default: float, below: float) -> float:
    value = settings.get(name, default)
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < below:
        limit = "" if below == math.inf else f" and below {below:g}"
        raise InputError(f"{name} must be a number above 0{limit}, not {value!r}")
    return float(value)


def _features(table: Table, new_rows: Table | None, settings: Settings) -> list[str]:
    if settings.get("features"):
        for column in table.columns.values():
            if column.kind not in _NUMBERS and column.kind is not Kind.BOOLEAN:
                raise InputError(f"a density needs numbers, but `{column.name}` holds {column.kind} values")
        return list(table.columns)
    names = [name for name, column in table.columns.items() if column.kind in _NUMBERS and not gaps(column).all()]
    if not names:
        raise InputError("a density needs numeric features, and there is none to use", hint="--features names them")
    shared = [name for name in names if new_rows is None or name in new_rows.columns]
    if not shared:
        hint = "a second table needs a header; to list elements, use a .txt file"
        raise InputError(f"the new rows have none of the features {listed(names, most=5)}", hint=hint)
    return shared


def _known(evidence: Evidence, table: Table) -> list[int]:
    """The models or the label's values; failing those, the values of the text and Boolean columns."""
    places = [place for place, column in enumerate(evidence.columns) if column is None]
    if not places:
        sorting = {name for name, column in table.columns.items() if column.kind in (Kind.TEXT, Kind.BOOLEAN)}
        places = [place for place, column in enumerate(evidence.columns) if column in sorting]
    if not places:
        raise InputError("there is no known dataset to compare with", hint="name a column of classes with --label")
    if len(places) > limits.DENSITY_DATASETS:
        message = f"{len(places):,} known datasets are past the limit of {limits.DENSITY_DATASETS} for densities"
        raise LimitError(message, hint="choose some with --use, or a column with --label")
    return places


def _values(table: Table, features: Sequence[str]) -> tuple[Floats, Mask]:
    """The features side by side, and the rows that have them all."""
    columns, complete = [table.columns[name] for name in features], np.ones(table.rows, bool)
    for column in columns:
        if column.kind in (Kind.TEXT, Kind.DATE):
            raise InputError(f"a density needs numbers, but `{column.name}` holds {column.kind} values in the new rows")
        complete &= ~gaps(column)
    return np.column_stack([column.values.astype(np.float64) for column in columns]), complete


def _check_finite(values: Floats, features: Sequence[str]) -> None:
    if not (finite := np.isfinite(values).all(axis=0)).all():
        name = features[int(finite.argmin())]
        raise InputError(f"`{name}` has an infinite value", hint="leave out its row with --where, or it with --ignore")


def _distinct(values: Floats) -> tuple[Floats, Members]:
    """The distinct rows in order, and the place of each row among them."""
    places = np.zeros(len(values), np.intp)
    for feature in values.T:  # measurements nearly always differ in the first few
        check_deadline()
        places = np.unique(places * len(values) + np.unique(feature, return_inverse=True)[1], return_inverse=True)[1]
        if places.max() == len(values) - 1:
            break
    points = np.empty((places.max() + 1, values.shape[1]))
    points[places] = values
    return points, places
