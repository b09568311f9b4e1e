"""Makes the universe that a declaration or some data describes."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from symbolic_models.base.columns import SetFamily, Table, Value
from symbolic_models.base.errors import InputError, raise_any
from symbolic_models.knowledge.families import fixed_values
from symbolic_models.knowledge.ground import Dimensions, Ground, family_ground, product_ground, table_ground
from symbolic_models.knowledge.meaning import Meaning
from symbolic_models.knowledge.rule_files import read_options
from symbolic_models.language import declarations as d
from symbolic_models.readers.families import with_background
from symbolic_models.readers.listing import read_listing
from symbolic_models.readers.source import read_source, read_table
from symbolic_models.universe.choose import grid_universe

UNIVERSES = (d.ProductUniverse, d.GridUniverse, d.TableUniverse, d.SetsUniverse)


def declared_ground(declaration: d.Declaration, engine: str | None) -> Ground:
    if isinstance(declaration, d.GridUniverse):
        ground = Ground(grid_universe(declaration.name, declaration.rows, declaration.columns, engine), engine=engine)
    elif isinstance(declaration, d.ProductUniverse):
        ground = product_ground(_dimensions(declaration), engine)
    else:
        assert isinstance(declaration, d.TableUniverse | d.SetsUniverse)
        file, is_table = declaration.file, isinstance(declaration, d.TableUniverse)
        data = (read_table if is_table else read_source)(file.path, read_options(file))
        if not is_table and isinstance(data, Table):
            raise InputError(f"{data.name} is a table, not a set family", hint="write `universe table(…)`")
        key, background = (dict(file.options).get(name) for name in ("key", "background"))
        ground = ground_of(data, None if key is None else str(key), read_background(background), engine)
    return replace(ground, declaration=declaration)


def ground_of(
    data: Table | SetFamily, key: str | None, background: Iterable[Value] | None, engine: str | None
) -> Ground:
    if engine == "bdd":
        raise InputError("the elements of a table or a set family are listed, so they need no BDDs")
    if isinstance(data, Table):
        if background is not None:
            raise InputError("only a set family has a background", hint="narrow a table with --where")
        return table_ground(data, key)
    if key is not None:
        raise InputError("only a table has a key column")
    return family_ground(data if background is None else with_background(data, background))


def read_background(background: Any) -> Iterable[Value] | None:
    return read_listing(background) if isinstance(background, str | os.PathLike) else background


def _dimensions(declaration: d.ProductUniverse) -> Dimensions:
    """Bounds may be arithmetic, such as `0..2**16 - 1`, which the empty universe is enough to work out."""
    meaning = Meaning(product_ground({}, None), ())
    dimensions = {}
    for each in declaration.dimensions:
        assert each.domain is not None
        raise_any(meaning.checker.domain(each.domain).errors)
        dimensions[each.name] = values = fixed_values(meaning.inliner.domain(each.domain, {})[0], each.domain)
        if not values:
            raise InputError(f"`{each.name}` has no values", each.domain.span, "a range runs from low to high")
        if isinstance(values[0], tuple):
            raise InputError("the values of a dimension cannot be tuples", each.domain.span, "name each part")
    return dimensions
