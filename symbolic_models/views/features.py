"""The view of `features`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from symbolic_models.base.wording import counted, listed
from symbolic_models.formula.fold import walk
from symbolic_models.formula.nodes import Name, Node
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.explain.giveaways import ROWS_A_CELL
from symbolic_models.reasoning.features.candidates import name_of
from symbolic_models.reasoning.features.needs import Needs
from symbolic_models.universe.protocol import Element
from symbolic_models.views.blocks import Block, Code, Grids, Paragraph, Table, cell_text
from symbolic_models.views.elements import element_blocks
from symbolic_models.views.words import left_out_lines

if TYPE_CHECKING:
    import networkx as nx

_MOST_NAMES = 12


def needs_blocks(kb: KnowledgeBase, needs: Needs, under_title: bool = False) -> Iterator[Block]:
    goal, noun = needs.goal, kb.universe.noun
    share = f"{goal.dataset.count:,} of {counted(goal.within.count, noun)}"
    lines = [share if under_title else f"{goal.title}: {share}"]
    spelt = set() if goal.formula is None else {each.name for each in walk(goal.formula) if isinstance(each, Name)}
    if needs.inherited is not None and set(needs.inherited) != spelt:  # or it would only repeat the target
        lines.append(f"Its definition reads {listed(needs.inherited, most=_MOST_NAMES) or 'no feature'}.")
    yield Paragraph(*lines)
    if needs.twins is not None:
        yield from _twins(kb, needs, *needs.twins)
    elif not needs.sets[0]:
        yield Paragraph(f"It needs no feature, as it holds {'no' if goal.dataset.is_empty else 'every'} {noun}.")
    else:
        yield from _sets(needs, noun)
    if needs.left_out:
        yield Paragraph(*left_out_lines(needs.left_out))


def _names(features: Sequence[Node]) -> list[str]:
    return list(map(name_of, features))


def _in_a_list(feature: Node) -> str:
    return to_text(feature) if "," in name_of(feature) else name_of(feature)


def _sets(needs: Needs, noun: str) -> Iterator[Block]:
    size, sets = len(needs.sets[0]), [", ".join(map(_in_a_list, each)) for each in needs.sets]
    enough = f"To tell it from the rest takes {size:,} of {counted(len(needs.features), 'feature')}"
    if not needs.minimal:
        least = f"{needs.at_least:,}"
        yield Paragraph(
            f"The smallest set found has {counted(size, 'feature')}. It is proved only that it takes {least}."
        )
    elif needs.complete:
        which = "Just one set of that size does" if len(sets) == 1 else f"Just {len(sets):,} sets of that size do"
        yield Paragraph(f"{enough}; it is proved that no fewer do. {which}:")
    else:
        yield Paragraph(f"{enough}; it is proved that no fewer do. For example:")
    if needs.combinations is None:
        yield Code(*sets)
    else:
        yield Table(
            ["combinations", "features"], [(f"{n:,}", s) for n, s in zip(needs.combinations, sets, strict=True)]
        )

    if needs.necessary is None:
        lines = ["The time ran out before it was known which features every set must include."]
    elif needs.necessary:
        lines = [f"A set of any size must include {listed(_names(needs.necessary), most=_MOST_NAMES)}."]
    else:
        lines = ["Any one feature can be done without, though the set may then have to be larger."]
    if needs.combinations and ROWS_A_CELL * needs.combinations[0] > needs.goal.within.count:
        lines.append(f"Few {noun}s share a combination of values, so these features may suffice by chance.")
    if not needs.minimal:
        lines.append("--time-limit lets the search go on for longer.")
    elif not needs.complete:
        lines.append("Other sets of this size may do too; --limit lists more, and --time-limit seeks them for longer.")
    yield Paragraph(*lines)


def _twins(kb: KnowledgeBase, needs: Needs, inside: Element, outside: Element) -> Iterator[Block]:
    noun, offered = kb.universe.noun, len(needs.features)
    agree = f"they agree on {listed(_names(needs.features))}" if offered <= 3 else f"they agree on all {offered:,}"
    yield Paragraph(
        "No set of features tells it from the rest: a feature is missing.",
        f"{noun.capitalize()} {cell_text(inside)} is inside and {noun} {cell_text(outside)} is outside, "
        f"yet {agree if offered else 'there is no feature to compare'}.",
    )
    if kb.universe.grid:
        yield Grids([str(inside), str(outside)])
    elif kb.universe.table:
        yield from element_blocks(kb, kb.universe.listing([inside, outside])[0], 2)
    yield Paragraph(f"In all, {counted(needs.confused, noun)} have such a twin.")


def needs_graph(kb: KnowledgeBase, answers: Sequence[Needs]) -> nx.DiGraph:
    """Each target above its sets, and these above their features."""
    import networkx as nx

    graph = nx.DiGraph(noun=kb.universe.noun, narrow="ask for fewer sets with --limit")
    for needs in answers:
        root = f"answer: {needs.goal.title}"
        graph.add_node(root, kind="answer", label=needs.goal.title, count=needs.goal.dataset.count)
        if needs.twins is not None:
            graph.nodes[root]["detail"] = "no set of features tells it from the rest"
        for names in map(_names, needs.sets):
            graph.add_node(whole := f"set: {names}", kind="formula", label=", ".join(names) or "no feature")
            graph.add_edge(root, whole, kind="part")
            for name in names:
                graph.add_node(f"feature: {name}", kind="feature", label=name)
                graph.add_edge(whole, f"feature: {name}", kind="reads")
    return graph
