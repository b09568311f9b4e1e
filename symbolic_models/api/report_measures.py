"""The models of a report and the measures of them, as the keys of its result."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress

from symbolic_models.api.formula import Formula
from symbolic_models.api.question import Question
from symbolic_models.api.record import Record
from symbolic_models.base import limits
from symbolic_models.base.deadline import current_deadline, time_share
from symbolic_models.base.errors import LimitError, Undecided
from symbolic_models.formula.nodes import Call, Name, Node
from symbolic_models.knowledge.conditions.choice import Choice
from symbolic_models.knowledge.conditions.vocabulary import allocate
from symbolic_models.knowledge.english.sentence import describe_model
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning import measures
from symbolic_models.reasoning.concepts.context import context_of
from symbolic_models.universe.protocol import Dataset, Element

Extensions = Mapping[Node, Dataset]


class Measured(Record):
    """A model, a dataset or a condition on a column. Its numbers are None where they were out of reach."""

    formula: Formula
    kind: str
    text: str
    definition: str | None
    count: int | None
    generality: float | None  # the share of all elements that it holds


class Link(Record):
    first: str
    second: str
    shared: int
    score: float


class Network(Record):
    """`nodes` has the count of each different extension, under its first name. `strongest` are links by score."""

    nodes: dict[str, int]
    links: int
    strongest: list[Link]
    malleability: float | None


class Satisfied(Record):
    """So many `elements`, among them the `example`, satisfy exactly so many `models`."""

    models: int
    elements: int
    example: Element


def reported(kb: KnowledgeBase, choice: Choice) -> Sequence[Node]:
    """The same models and conditions as in the hierarchy."""
    if kb.universe.listed:
        allocate(len(choice.models), kb.universe.size)  # refuses before any is evaluated
    if not choice.features:
        return choice.models
    context = context_of(kb, choice)
    return [node for _, node in sorted(zip(context.rank, context.attributes, strict=True))]


def extensions_of(kb: KnowledgeBase, nodes: Sequence[Node]) -> Extensions:
    """Those that are within reach. One hard model may take only half of the time, and ends its family's turn."""
    found, hard = {}, set()
    for node in nodes:
        if not current_deadline().expired and _family(node) not in hard:
            with suppress(Undecided, LimitError), time_share(0.5):
                found[node] = kb.extension(node)
            if node not in found:
                hard.add(_family(node))
    return found


def _family(node: Node) -> object:
    """The name of a model, or the column of a condition."""
    return node.name if isinstance(node, Name | Call) else node.children[0]


def fair_share(nodes: Sequence[Node], extensions: Extensions, most: int | None) -> list[Node]:
    """So many of the nodes, in order. Families and columns take turns, so that a large one crowds out no other."""
    turns: Counter[object] = Counter()
    ranks = {}
    for node in nodes:
        turns[_family(node)] += 1
        ranks[node] = turns[_family(node)], -extensions[node].count if node in extensions else 0
    kept = set(sorted(nodes, key=ranks.__getitem__)[:most])
    return [node for node in nodes if node in kept]


def kind_of(kb: KnowledgeBase, node: Node) -> str:
    name = node.name if isinstance(node, Name | Call) else None
    return "dataset" if name in kb.datasets else "model" if name in kb.models or kb.ground.family else "condition"


def measured(question: Question, node: Node, extension: Dataset | None) -> Measured:
    kb, formula = question.kb, question.formula(node)
    kind, count = kind_of(kb, node), None if extension is None else extension.count
    meaning = describe_model(kb, node)
    share = None if count is None else count / kb.scope.count
    return Measured(formula, kind, formula.text, None if meaning == formula.text else meaning, count, share)


def network_of(question: Question, extensions: Extensions) -> tuple[Network, int]:
    """The network, and the number of different extensions that it had no room for."""
    first_names: dict[Dataset, Node] = {}
    for node, dataset in extensions.items():
        first_names.setdefault(dataset, node)
    nodes = fair_share(list(first_names.values()), extensions, limits.NETWORK_MODELS)
    found = measures.network(question.kb, [extensions[node] for node in nodes])
    names = list(map(question.show, nodes))
    strongest = zip(
        *(each[: limits.PICTURE_EDGES].tolist() for each in (found.pairs, found.shared, found.scores)), strict=True
    )
    links = [Link(names[first], names[second], shared, score) for (first, second), shared, score in strongest]
    counts = {name: extensions[node].count for name, node in zip(names, nodes, strict=True)}
    return Network(counts, len(found.pairs), links, measures.malleability(found.pairs)), len(first_names) - len(nodes)


def satisfied_of(kb: KnowledgeBase, extensions: Extensions) -> list[Satisfied]:
    models = [dataset for node, dataset in extensions.items() if kind_of(kb, node) != "dataset"]
    groups = measures.by_models_satisfied(kb.scope, models)
    return [Satisfied(number, group.count, group.members(1)[0]) for number, group in groups.items()]
