"""A universe with the data that it was made from, and the tables of its relations."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.columns import SetFamily, Table, Value
from symbolic_models.base.errors import InputError, did_you_mean
from symbolic_models.base.wording import counted, listed
from symbolic_models.formula.nodes import Listing, Member, Nearest, Node, Pairs, References, Self
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.references import references_of
from symbolic_models.language.check.vocabulary import constant, spelled
from symbolic_models.language.declarations import Declaration
from symbolic_models.universe.choose import family_universe, product_universe, table_universe
from symbolic_models.universe.protocol import Element, ListedUniverse, Universe

Dimensions = Mapping[str, range | tuple[Value, ...]]
HINT_CANDIDATES = 20_000  # elements that are searched for a near miss


@dataclass(frozen=True, eq=False)
class Ground:
    universe: Universe
    declaration: Declaration | None = None  # what makes it again, with absolute paths; None where no file holds it
    key: str | None = None
    dimensions: Dimensions | None = None  # of a product
    engine: str | None = None
    free: bool = False  # nothing declared a universe, so it is all the values of some Boolean variables
    links: Mapping[str, Table] = field(default_factory=dict)  # the table of each relation or feature that reads one
    transferred: bool = False  # the definitions were written for other rows
    _pairs: dict[str, Pairs] = field(default_factory=dict, init=False)
    _references: dict[Nearest, References] = field(default_factory=dict, init=False)

    @property
    def family(self) -> SetFamily | None:
        return self.universe.family

    @property
    def sets(self) -> Mapping[str, NDArray[np.integer]]:
        """Those of a set family; any other universe has none."""
        return self.family.sets if self.family else {}

    @property
    def noun(self) -> str:
        """What one element is called, where it may also be some values of free variables."""
        return "assignment" if self.free else self.universe.noun

    @property
    def notes(self) -> tuple[str, ...]:
        sources = [self.family or self.universe.table, *self.links.values()]
        return tuple(note for source in sources if source is not None for note in source.notes)

    @cached_property
    def example(self) -> Element | None:
        return next(iter(self.universe.everything.members(1)), None)

    def refusal(self, elements: Sequence[Element]) -> InputError | None:
        """Why these cannot be listed. A set family, and rows that definitions were moved to, drop strangers."""
        if self.transferred:
            return None if self.key else _needs_key("a listing of row numbers")
        _, outside = self.universe.listing(elements)
        if not outside or (self.family is not None and len(set(outside)) < len(set(elements))):
            return None
        are = "is not an element" if len(outside) == 1 else "are not elements"
        return InputError(f"{elements_text(outside)} {are} of the universe", hint=self._hint_for(outside[0]))

    def _hint_for(self, stranger: object) -> str | None:
        if self.universe.table is not None and self.key is None:
            return f"its rows are numbered from 1 to {self.universe.size:,}, unless a key column is named"
        if isinstance(stranger, str) and self.universe.grid is None:
            near = did_you_mean(stranger, map(str, self.universe.everything.members(HINT_CANDIDATES)))
            if near:
                return near
        if self.example == ():  # the one way to give no variables values
            return None
        return f"its elements are {elements_text(self.universe.everything.members(4), self.universe.size)}"

    def own_elements(self, listing: Listing) -> Node:
        """The core formula of a listed dataset, less the strangers that `refusal` lets pass."""
        dataset, _ = self.universe.listing([constant(item) for item in listing.items])
        elements = Listing(tuple(map(spelled, dataset.members())), span=listing.span)
        return Member(Self(), elements, span=listing.span)

    def references(self, node: Nearest) -> References:
        if node not in self._references:
            self._references.setdefault(node, references_of(node, self.links[node.feature]))
        return self._references[node]

    def pairs(self, name: str) -> Pairs:
        if name not in self._pairs:
            self._pairs.setdefault(name, self._find_pairs(name, self.links[name]))
        return self._pairs[name]

    def _find_pairs(self, name: str, table: Table) -> Pairs:
        universe = listed_universe(self.universe, "a relation that is read from a table")
        if len(table.columns) != 2:
            raise InputError(f"the table of `{name}` has {counted(len(table.columns), 'column')}; it needs two of keys")
        if self.transferred and self.key is None:
            raise _needs_key(f"the relation `{name}`")
        whole = np.ones(table.rows, bool)  # a row with an empty cell relates nothing
        sides = []
        for column in table.columns.values():
            sides.append(positions := universe.positions(column))
            if positions.missing is not None:
                whole &= ~positions.missing
                strangers = positions.missing if column.missing is None else positions.missing & ~column.missing
                if strangers.any() and not self.transferred:
                    cell = column.cell(int(strangers.argmax()))
                    message = f"the table of `{name}` has {elements_text([cell])}, which is not in the universe"
                    raise InputError(message, hint=self._hint_for(cell))
        left, right = (side.values[whole].astype(np.intp) for side in sides)
        left, right = np.divmod(np.unique(left * universe.size + right), max(universe.size, 1))
        return Pairs(name, left, right)

    def over(self, table: Table) -> Ground:
        """Other rows. They keep the key if they have it, and it tells them apart."""
        try:
            ground = table_ground(table, self.key if self.key in table.columns else None)
        except InputError:
            ground = table_ground(table, None)
        return replace(ground, links=self.links, transferred=True)


def table_ground(table: Table, key: str | None) -> Ground:
    return Ground(table_universe(table, key), key=key)


def family_ground(family: SetFamily) -> Ground:
    return Ground(family_universe(family))


def product_ground(dimensions: Dimensions, engine: str | None) -> Ground:
    return Ground(product_universe(dimensions, engine), dimensions=dimensions, engine=engine)


def listed_universe(universe: Universe, purpose: str = "this") -> ListedUniverse:
    if not universe.listed:
        raise InputError(f"the elements of this universe are not listed, as they must be for {purpose}")
    return cast("ListedUniverse", universe)


def elements_text(elements: Sequence[object], total: int = 0) -> str:
    texts = [to_text(spelled(element)) for element in elements[:5]]
    more = max(total, len(elements)) - len(texts)
    return listed([*texts, f"{more:,} more"] if more else texts)


def _needs_key(what: str) -> InputError:
    return InputError(f"{what} says nothing about other rows", hint="give both tables a key column")
