"""The hierarchy graph of some answers: their sub-formulas, the named models in those, and the features they read."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from symbolic_models.base.errors import InputError
from symbolic_models.formula.fold import fold, operands
from symbolic_models.formula.folding import fold_conditions
from symbolic_models.formula.nodes import Call, Listing, Name, Node, Not
from symbolic_models.formula.printing import is_chain, to_text
from symbolic_models.knowledge.algebra import connected
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.comparisons import has_samples
from symbolic_models.universe.protocol import Dataset

if TYPE_CHECKING:
    import networkx as nx

_Part = Node | str  # a formula, or the name of a feature


def formula_graph(kb: KnowledgeBase, answers: Mapping[str, Node], sets: bool = False) -> nx.DiGraph:
    """One root for each answer, under its key as a title. Edges lead from a whole to its parts.

    Nodes come breadth first, so that a picture that is cut keeps the top. With `sets`, labels use ∩ ∪ ᶜ.
    """
    import networkx as nx

    roots = {title: fold_conditions(formula) for title, formula in answers.items()}
    parts = _parts_of_all(kb, list(roots.values()))
    uses = Counter([*roots.values(), *(part for below in parts.values() for part in below)])
    counts: dict[Node, int | None] = {}
    are_counted = not has_samples(kb)

    def attributes(part: _Part) -> dict[str, Any]:
        if isinstance(part, str):
            return _feature_attributes(kb, part)
        if part not in counts:
            _count(kb, part, counts)
        text = to_text(part, sets=sets)
        count = counts[part] if are_counted else None
        found = {"kind": _kind(kb, part), "label": text, "formula": text, "count": count}
        if (definition := kb.definition(part)) is not None and found["kind"] != "condition":
            found["detail"] = to_text(definition, sets=sets)
        return {key: value for key, value in found.items() if value is not None}

    graph = nx.DiGraph(noun=kb.universe.noun, narrow="ask for fewer or shorter answers with --limit or --max-size")
    wholes: list[tuple[str, Sequence[_Part]]] = []
    for title, root in roots.items():
        _count(kb, root, counts)
        if counts[root] is None:
            kb.extension(root)  # raises the cause, which only a part may be excused
        graph.add_node(f"answer: {title}", **attributes(root) | {"kind": "answer", "title": title})
        graph.nodes[f"answer: {title}"].pop("detail", None)
        # An answer is its own formula's node, unless that has a name or is also a part of something else.
        if uses[root] == 1 and not _is_named(kb, root):
            wholes.append((f"answer: {title}", parts.pop(root)))
        else:
            wholes.append((f"answer: {title}", [root]))
    names = {}
    for part in parts:
        data = attributes(part)
        names[part] = f"feature: {part}" if isinstance(part, str) else data["formula"]
        graph.add_node(names[part], **data)
    for whole, below in (*wholes, *((names[part], below) for part, below in parts.items())):
        graph.add_edges_from((whole, names[p], {"kind": "reads" if isinstance(p, str) else "part"}) for p in below)
    return graph


def _parts_of_all(kb: KnowledgeBase, roots: Sequence[Node]) -> dict[_Part, Sequence[_Part]]:
    # What a leaf uses is followed through families and relations, as far as the things that get a node.
    stops = {*kb.features, *kb.datasets, *(name for name, model in kb.models.items() if not model.parameters)}
    grid = kb.universe.grid[:1] if kb.universe.grid else ()

    def used_by(leaf: Node) -> list[_Part]:
        names = kb.meaning.names_in(leaf, stop_at=stops)
        is_feature = {name: name in grid or (name in kb.features and not _is_named(kb, Name(name))) for name in names}
        return [name if is_feature[name] else Name(name) for name in names if name in stops or name in grid]

    def parts_of(part: _Part) -> Sequence[_Part]:
        if isinstance(part, str) or _is_named(kb, part):
            body = kb.definition(Name(part) if isinstance(part, str) else part)
            if body is None:
                return ()
            if isinstance(part, str):
                return used_by(body)
            part = fold_conditions(body)
            if _is_named(kb, part):
                return [part]
        return used_by(part) if _is_condition(kb, part) else list(dict.fromkeys(operands(part)))

    found: dict[_Part, Sequence[_Part]] = {}
    pending: deque[_Part] = deque(roots)
    while pending:
        if (part := pending.popleft()) not in found:
            found[part] = parts_of(part)
            pending += found[part]
    return found


def _is_named(kb: KnowledgeBase, node: Node) -> bool:
    if not isinstance(node, Name | Call):
        return False
    return node.name in kb.ground.sets or node.name in kb.models or node.name in kb.datasets


def _is_condition(kb: KnowledgeBase, node: Node) -> bool:
    """Whether the node reads as one test of features, as `x not in {1, 2}` and `2 < x <= 5` do."""
    inner = node.operand if isinstance(node, Not) else node
    return is_chain(inner) or not (operands(inner) or _is_named(kb, inner))


def _kind(kb: KnowledgeBase, node: Node) -> str:
    if isinstance(node, Listing) or (isinstance(node, Name) and node.name in kb.datasets):
        return "dataset"
    return "model" if _is_named(kb, node) else "condition" if _is_condition(kb, node) else "formula"


def _feature_attributes(kb: KnowledgeBase, name: str) -> dict[str, Any]:
    definition = kb.definition(Name(name))
    detail = {} if definition is None else {"detail": to_text(definition)}
    return {"kind": "feature", "label": name, "formula": to_text(Name(name)), **detail}


def _count(kb: KnowledgeBase, formula: Node, counts: dict[Node, int | None]) -> None:
    """Enter the count of each sub-formula, evaluating each leaf once."""

    def dataset(node: Node, below: list[Dataset | None]) -> Dataset | None:
        known = [each for each in below if each is not None]
        found = connected(node, known) & kb.scope if below and len(known) == len(below) else _evaluated(kb, node)
        counts[node] = None if found is None else found.count
        return found

    fold(formula, dataset, operands)


def _evaluated(kb: KnowledgeBase, node: Node) -> Dataset | None:
    try:
        return kb.extension(node)
    except InputError:
        return None  # `n / d > 1` has no dataset of its own where only `d != 0` beside it guards the division
