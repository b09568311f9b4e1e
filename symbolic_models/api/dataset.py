"""A set of elements as Python users hold it."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic_models.api.bounds import limit_of
from symbolic_models.base.errors import InputError
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.select import list_members
from symbolic_models.universe import protocol
from symbolic_models.universe.protocol import Element


class Dataset:
    """It combines as a `frozenset` does, and `~` is taken within the scope. It may be far too large to list."""

    def __init__(self, kb: KnowledgeBase, held: protocol.Dataset) -> None:
        self._kb, self._held = kb, held

    @property
    def count(self) -> int:
        """Exact at any size, where `len` ends at 2**63."""
        return self._held.count

    def members(self, limit: int | None = None) -> list[Element]:
        """The first elements, or all, in the universe's order."""
        return list_members(self._held, limit_of(limit, None))

    def __len__(self) -> int:
        return self.count

    def __bool__(self) -> bool:
        return not self._held.is_empty

    def __iter__(self) -> Iterator[Element]:
        return iter(self.members())

    def __contains__(self, element: Element) -> bool:
        return not (self._kb.universe.listing([element])[0] & self._held).is_empty

    def _other(self, other: Dataset) -> protocol.Dataset:
        if not isinstance(other, Dataset) or other._kb.universe is not self._kb.universe:
            hint = "take both from one knowledge base, or compare their set(…)"
            raise InputError("a dataset combines only with another of its own universe", hint=hint)
        return other._held

    def __and__(self, other: Dataset) -> Dataset:
        return Dataset(self._kb, self._held & self._other(other))

    def __or__(self, other: Dataset) -> Dataset:
        return Dataset(self._kb, self._held | self._other(other))

    def __xor__(self, other: Dataset) -> Dataset:
        return Dataset(self._kb, self._held ^ self._other(other))

    def __sub__(self, other: Dataset) -> Dataset:
        return Dataset(self._kb, self._held - self._other(other))

    def __invert__(self) -> Dataset:
        return Dataset(self._kb, self._kb.scope - self._held)

    def __le__(self, other: Dataset) -> bool:
        return self._held <= self._other(other)

    def __lt__(self, other: Dataset) -> bool:
        return self <= other and self != other

    def __eq__(self, other: object) -> bool:
        return self._held == other._held if isinstance(other, Dataset) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._held)

    def __repr__(self) -> str:
        return repr(self._held)
