"""Which models and datasets have one extension, and how that differs between two knowledge bases."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import TYPE_CHECKING, cast

from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.wording import listed
from symbolic_models.formula.fold import leaves
from symbolic_models.formula.nodes import Listing, Name, Node
from symbolic_models.formula.printing import to_text
from symbolic_models.language.declarations import Theorem
from symbolic_models.universe.protocol import Dataset

if TYPE_CHECKING:
    from symbolic_models.knowledge.knowledge_base import KnowledgeBase


@dataclass(frozen=True)
class Pairing:
    """One extension with all its names. It is `unexplained` where each of them rests on a listing of elements."""

    extension: Dataset
    models: tuple[Node, ...]
    datasets: tuple[Node, ...]
    unexplained: bool

    @property
    def nodes(self) -> tuple[Node, ...]:
        return (*self.models, *self.datasets)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(map(to_text, self.nodes))


@dataclass(frozen=True)
class Changes:
    """Pairings are given by their names, and theorems by their name or else their text."""

    broken_pairings: tuple[tuple[str, ...], ...] = ()  # names that had one extension, and no longer do
    formed_pairings: tuple[tuple[str, ...], ...] = ()  # names that have one extension, and did not
    broken_theorems: tuple[str, ...] = ()  # those that fail, and held or were not there
    formed_theorems: tuple[str, ...] = ()  # those that hold, and failed or were not there

    def __bool__(self) -> bool:
        return any((self.broken_pairings, self.formed_pairings, self.broken_theorems, self.formed_theorems))

    def __repr__(self) -> str:
        lines = [f"{listed(names)} no longer have one extension" for names in self.broken_pairings]
        lines += [f"{listed(names)} now have one extension" for names in self.formed_pairings]
        lines += [f"theorem {name} now fails" for name in self.broken_theorems]
        lines += [f"theorem {name} now holds" for name in self.formed_theorems]
        return "\n".join(lines) or "no pairing or theorem changed"


def named_datasets(kb: KnowledgeBase) -> list[Name]:
    """Those that stand by their name alone, and have no mistake."""
    return [Name(name) for name, each in kb.datasets.items() if not each.parameters and kb.meaning.is_sound(name)]


def pairings(kb: KnowledgeBase) -> tuple[Pairing, ...]:
    datasets = named_datasets(kb)
    order = _dependency_order(kb)
    for node in sorted((*kb.instances(), *datasets), key=lambda node: order.get(cast("Name", node).name, -1)):
        check_deadline()
        kb.extension(node)  # each is then made from those before it
    listing: set[str] = set()  # the names that rest on a listing of elements
    for name in order:
        own = kb.models.get(name) or kb.datasets.get(name)
        lists = own is not None and any(isinstance(leaf, Listing) for leaf in leaves(own.body))
        if lists or not listing.isdisjoint(kb.meaning.uses(name)):
            listing.add(name)

    groups: dict[Dataset, tuple[list[Node], list[Name]]] = {}
    for model in kb.instances():
        groups.setdefault(kb.extension(model), ([], []))[0].append(model)
    for dataset in datasets:
        groups.setdefault(kb.extension(dataset), ([], []))[1].append(dataset)
    return tuple(
        Pairing(extension, tuple(models), tuple(named), not models and all(each.name in listing for each in named))
        for extension, (models, named) in groups.items()
    )


def _dependency_order(kb: KnowledgeBase) -> dict[str, int]:
    """The place of each definition, after all those that it uses."""
    uses = {name: [used for used in kb.meaning.uses(name) if used in kb.definitions] for name in kb.definitions}
    return {name: place for place, name in enumerate(TopologicalSorter(uses).static_order())}


def theorem_title(theorem: Theorem) -> str:
    return theorem.name or to_text(theorem.statement)


def changes(before: KnowledgeBase, after: KnowledgeBase) -> Changes:
    held, holds = _verdicts(before), _verdicts(after)
    changed = [theorem for theorem in holds if held.get(theorem) != holds[theorem]]
    return Changes(
        broken_pairings=tuple(_apart(before.pairings(), after.pairings())),
        formed_pairings=tuple(_apart(after.pairings(), before.pairings())),
        broken_theorems=tuple(theorem_title(theorem) for theorem in changed if not holds[theorem]),
        formed_theorems=tuple(theorem_title(theorem) for theorem in changed if holds[theorem]),
    )


def _verdicts(kb: KnowledgeBase) -> dict[Theorem, bool]:
    return {theorem: kb.scope <= kb.extension(theorem.statement) for theorem in kb.theorems}


def _apart(together: Sequence[Pairing], others: Sequence[Pairing]) -> Iterator[tuple[str, ...]]:
    """The pairings of `together` whose names are not all in one of `others`."""
    place = {node: index for index, other in enumerate(others) for node in other.nodes}
    return (each.names for each in together if len({place.get(node) for node in each.nodes}) > 1)
