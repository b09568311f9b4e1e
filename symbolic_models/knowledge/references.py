"""The reference rows that a `nearest` feature reads from its table."""

import numpy as np

from symbolic_models.base.columns import Kind, Table
from symbolic_models.base.errors import InputError, did_you_mean
from symbolic_models.formula.nodes import Nearest, References
from symbolic_models.language.nearest import name_and_scale


def references_of(node: Nearest, table: Table) -> References:
    """Each coordinate is the table's column of that name, divided as the element's own value is."""
    axes = list(map(name_and_scale, node.coordinates))
    where = f"the table of `{node.feature}`"
    for name in (node.column, *(name for name, _ in axes)):
        if name not in table.columns:
            raise InputError(f"{where} has no column `{name}`", node.span, did_you_mean(name, table.columns))
    if not table.rows:
        raise InputError(f"{where} has no rows", node.span)
    points = np.empty((table.rows, len(axes)))
    for place, (name, scale) in enumerate(axes):
        column = table.columns[name]
        if column.kind in (Kind.TEXT, Kind.DATE) or column.missing is not None:
            raise InputError(f"in {where}, `{name}` must be a number in every row", node.span)
        with np.errstate(over="ignore"):
            points[:, place] = column.values.astype(np.float64) / scale
        if not (abs(points[:, place]) < 1e100).all():
            raise InputError(f"in {where}, `{name}` has a value too large to measure distances from", node.span)
    return References(points, table.columns[node.column])
