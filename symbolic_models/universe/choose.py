"""Makes universes, each on the engine that suits it."""

from collections.abc import Mapping

from symbolic_models.base import limits
from symbolic_models.base.columns import SetFamily, Table, Value
from symbolic_models.base.errors import InputError, LimitError
from symbolic_models.universe.bitsets import BitsetUniverse
from symbolic_models.universe.faults import INT64_MAX
from symbolic_models.universe.keyed import FamilyMembers, TableRows
from symbolic_models.universe.products import Grids, Product
from symbolic_models.universe.protocol import ListedUniverse, Universe

ENGINES = ("bitsets", "bdd")
_LISTED_GRIDS = 1 << 16  # beyond 4 × 4, BDDs are faster than a list


def product_universe(dimensions: Mapping[str, range | tuple[Value, ...]], engine: str | None = None) -> Universe:
    """All combinations of these values. With one dimension, the elements are its values."""
    return _on_engine(Product(dimensions), engine, limits.LISTED_ELEMENTS)


def grid_universe(name: str, rows: int, columns: int, engine: str | None = None) -> Universe:
    if rows < 1 or columns < 1:
        raise InputError(f"a grid needs at least one row and one column, not {rows} × {columns}")
    if rows * columns > limits.BDD_VARIABLES:
        raise LimitError(f"a grid of {rows:,} × {columns:,} has more than {limits.BDD_VARIABLES:,} cells")
    return _on_engine(Grids(name, rows, columns), engine, _LISTED_GRIDS)


def table_universe(table: Table, key: str | None = None) -> ListedUniverse:
    """The rows of a table, known by a column whose values all differ, or else by their numbers from 1."""
    return BitsetUniverse(TableRows(table, key))


def family_universe(family: SetFamily) -> ListedUniverse:
    return BitsetUniverse(FamilyMembers(family))


def _on_engine(space: Product, engine: str | None, most_listed: int) -> Universe:
    if engine is not None and engine not in ENGINES:
        raise InputError(f"there is no engine `{engine}`", hint=f"choose {' or '.join(ENGINES)}")
    fits = space.size <= limits.LISTED_ELEMENTS and space.largest_integer < INT64_MAX
    if engine == "bitsets" and not fits:
        message = f"bitsets hold at most {limits.LISTED_ELEMENTS:,} elements, with integers of 64 bits"
        raise LimitError(message, hint="use the bdd engine")
    if engine == "bitsets" or (engine is None and fits and space.size <= most_listed):
        return BitsetUniverse(space)
    from symbolic_models.universe.bdds import BddUniverse

    return BddUniverse(space)
