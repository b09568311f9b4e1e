"""The view of `theorems`, and the network of their conditions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from symbolic_models.base.wording import counted, listed
from symbolic_models.formula.nodes import Iff
from symbolic_models.knowledge.english.sentence import to_english
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.concepts.context import Context
from symbolic_models.reasoning.theorems.basis import Basis, Implication
from symbolic_models.views.blocks import Block, Paragraph, Table
from symbolic_models.views.words import Show, left_out_lines

if TYPE_CHECKING:
    import networkx as nx


SHOWN_OF_A_KIND = 10  # unless the user sets a bound
KIND_TITLES = {
    "fact": "Always true",
    "equivalence": "Equivalences",
    "implication": "Implications",
    "exclusion": "Exclusions",
}
_STOPS = {
    "limit": "Raise --limit for more, or narrow the question with --use, --ignore or --max-premise.",
    "work": "To search on, give --min-support or --limit; to narrow it, --use, --ignore or --max-premise.",
    "time": "The time ran out: raise --time-limit, or narrow it with --min-support, --max-premise, --use or --ignore.",
    "room": "The rest are too many to hold: narrow it with --min-support, --max-premise, --use or --ignore.",
}


def theorem_sentence(kb: KnowledgeBase, context: Context, theorem: Implication) -> str:
    """An equivalence is said in its own direction, since its converse may be another theorem of the basis."""
    if theorem.kind == "exclusion":
        if not theorem.premise:
            return f"there is no {kb.universe.noun}"
        return f"it is never true that {to_english(kb, context.conjunction(theorem.premise))}"
    sentence = to_english(kb, theorem.statement(context))
    return f"it is always true that {sentence}" if theorem.kind == "fact" else sentence


def _shown_sentence(kb: KnowledgeBase, context: Context, theorem: Implication) -> str:
    if theorem.kind == "equivalence":
        return _worded(context, theorem, lambda formula: to_english(kb, formula))
    return theorem_sentence(kb, context, theorem)


def _worded(context: Context, theorem: Implication, say: Show) -> str:
    """An equivalence is put at its shortest, with what else follows after it."""
    if theorem.kind != "equivalence":
        return say(theorem.statement(context))
    text = say(Iff(context.conjunction(theorem.premise), context.conjunction(theorem.equal)))
    rest = theorem.conclusion & ~theorem.equal & ~context.implied(theorem.equal)
    return f"{text}; and then {say(context.conjunction(rest))}" if rest else text


def by_kind(theorems: Sequence[Implication]) -> dict[str, list[Implication]]:
    """The kinds come in the order of their best-supported theorems."""
    kinds: dict[str, list[Implication]] = {}
    for each in theorems:
        kinds.setdefault(each.kind, []).append(each)
    return kinds


def _once_each(theorems: Sequence[Implication]) -> list[Implication]:
    """Two theorems that are each other's converse read as one equivalence."""
    first: dict[tuple[frozenset[int], int], Implication] = {}
    for each in theorems:
        first.setdefault((frozenset((each.premise, each.equal)), each.conclusion & ~each.equal), each)
    return list(first.values())


def theorem_blocks(
    kb: KnowledgeBase, context: Context, basis: Basis, max_premise: int | None, most: int | None, show: Show
) -> Iterator[Block]:
    theorems, noun = basis.implications, kb.universe.noun
    conditions = counted(len(context.attributes), "condition")
    headline = f"{counted(len(theorems), 'theorem')} about {conditions} over {counted(kb.scope.count, noun)}."
    yield Paragraph(headline, *_scope_lines(context, basis, max_premise, noun), *left_out_lines(context.left_out))

    hidden = 0
    for kind, all_of_kind in by_kind(theorems).items():
        different = _once_each(all_of_kind) if kind == "equivalence" else all_of_kind
        if not (shown := different[:most]):
            continue
        hidden += len(different) - len(shown)
        twice = len(all_of_kind) - len(different)
        title = KIND_TITLES[kind] + (
            f", the first {len(shown)} of {len(different):,}" if len(different) > len(shown) else ""
        )
        yield Paragraph(title + (f" ({twice:,} with a theorem for each direction):" if twice else ":"))
        rows: list[tuple[str, str]] = []
        for each in shown:
            rows += (
                (f"{each.support:,}", _worded(context, each, show)),
                ("", f"  {_shown_sentence(kb, context, each)}"),
            )
        yield Table((f"{noun}s", "theorem"), rows) if kind != "exclusion" else Table((), [row[1:] for row in rows])
    if hidden:
        yield Paragraph(f"and {hidden:,} more; --limit sets how many are listed, and --json and --output have them all")


def _scope_lines(context: Context, basis: Basis, max_premise: int | None, noun: str) -> Iterator[str]:
    bounds = [] if max_premise is None else [f"at most {counted(max_premise, 'condition')} in its premise"]
    bounds += [f"a support of at least {counted(basis.down_to, noun)}"] if basis.down_to else []
    which = f"Every implication with {listed(bounds)}" if bounds else "Every implication that holds"
    start = "The list is cut. " if basis.stopped_by else ""
    if basis.implications:
        minimal = "" if basis.stopped_by else ", and no fewer would do"
        yield f"{start}{which} follows from these{minimal}."
    else:
        yield f"{start}No implication{f' with {listed(bounds)}' if bounds else ''} holds."
    if basis.stopped_by:
        yield _STOPS[basis.stopped_by]
    if any(each.any() for each in context.background):
        yield "What is true by construction, such as that a column has one value, is taken as known."
    elif not bounds and _only_all_together_fail(context, basis):
        yield f"No {noun} satisfies all the conditions at once, which no implication among them can say."


def _only_all_together_fail(context: Context, basis: Basis) -> bool:
    everything = (1 << len(context.attributes)) - 1
    supported = all(each.support for each in basis.implications)
    return bool(everything) and supported and not context.incidence.extent(everything).any()


def theorem_graph(kb: KnowledgeBase, context: Context, theorems: Sequence[Implication], show: Show) -> nx.DiGraph:
    """An arrow leads from each premise to each condition of its conclusion; a dashed one, from a part to a premise."""
    import networkx as nx

    graph = nx.DiGraph(title="Theorems", noun=kb.universe.noun, direction="right", narrow="lower --limit")
    graph.graph["note"] = "An arrow reads “implies”. A dashed line leads from a condition to a premise that has it."
    counts = dict(zip(context.attributes, context.incidence.supports(context.incidence.columns), strict=True))

    def conditions(attributes: int) -> list[str]:
        texts = {part: show(part) for part in context.conditions(attributes)}
        for part, text in texts.items():
            graph.add_node(text, kind="model", formula=text, count=counts[part])
        return list(texts.values())

    for theorem in theorems:
        parts, source = conditions(theorem.premise), show(context.conjunction(theorem.premise))
        if len(parts) != 1:
            graph.add_node(source, label=source if parts else "always", formula=source, count=theorem.support)
            graph.add_edges_from(((part, source) for part in parts), kind="reads")
        if theorem.kind == "exclusion":
            graph.add_node("false", kind="condition", label="never", formula="false")
            graph.add_edge(source, "false")
        else:
            graph.add_edges_from((source, part) for part in conditions(theorem.conclusion))
    return graph
