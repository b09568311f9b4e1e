"""New models from the known ones: one formula for each new extension, found size by size."""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, product

from symbolic_models.base import limits
from symbolic_models.base.deadline import check_deadline, current_deadline, time_share
from symbolic_models.base.errors import InputError, Undecided
from symbolic_models.base.progress import note, progress
from symbolic_models.formula.nodes import And, Call, Junction, Name, Node, Or, Xor, join, negate
from symbolic_models.knowledge.algebra import OPERATIONS
from symbolic_models.knowledge.conditions.thresholds import Condition
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.universe.protocol import Dataset

_MOST_TRIED, _FEWEST_TRIED = 30_000, 150  # formulas of the last size, from which the page is chosen
_TRIED_ELEMENTS = 500_000_000  # those formulas, times the elements of the universe
_VARIED = 60  # models of one size that are compared with each other; the rest follow by their own appeal
_COMPARED = 50  # known models from which those should differ
_FEW_NEGATIONS = 10  # bare ones, which are listed however short the page


@dataclass(frozen=True, eq=False)
class Model:
    """A condition or its negation, or else two shorter models under a connective."""

    dataset: Dataset
    size: int
    negations: int
    subjects: tuple[str, ...]  # the column, set or family of each leaf
    leaf: Node | None = None
    connective: type[Junction] = And
    parts: tuple[Model, ...] = ()

    @cached_property
    def formula(self) -> Node:
        # The depth is below the size, and memory ends the enumeration at a few dozen leaves.
        return join(self.connective, [part.formula for part in self.parts]) if self.leaf is None else self.leaf


@dataclass(frozen=True)
class Generated:
    models: list[Model]  # by size
    complete: bool  # whether there are no others within the sizes and the support asked for
    stopped: str | None = None  # "time" or "memory", where the page could not be filled
    passed_over: int = 0  # bare negations, where no smallest size was asked for and they would crowd the page


def generate_models(
    kb: KnowledgeBase,
    conditions: Sequence[Condition],
    limit: int | None = None,
    max_size: int | None = None,
    xor: bool = False,
    min_support: int = 1,
    min_size: int | None = None,
) -> Generated:
    """A size is begun only once all smaller ones are whole, so each formula is the shortest for its extension."""
    if not conditions:
        hint = "declare a model, or name a feature with --use"
        raise InputError("there are no models or conditions to build from", hint=hint)
    builder = _Builder(kb, conditions, xor, min_support)
    room = math.inf if limit is None else limit
    negations = builder.new(1)
    crowding = min_size is None and len(negations) > max(_FEW_NEGATIONS, room / 2)
    min_size = min_size or 1 + crowding
    by_size: list[list[Model]] = []
    whole = True
    for size in count(1):
        # A formula splits into two, of which the longer has at least half of its leaves.
        if size > (max_size or math.inf) or not any(builder.levels[(size + 1) // 2 :]):
            break
        if size > 1:
            whole = builder.grow(size, room if size >= min_size else math.inf)
        if size >= min_size:
            by_size.append(builder.new(size))
            room -= len(by_size[-1])
        if room < 0 or not whole:
            break

    if crowding and room > 0:  # the longer models cannot fill the page after all
        by_size, crowding = [negations, *by_size], False
    total = sum(map(len, by_size))
    wanted = total if limit is None else min(limit, total)
    chooser = _Chooser(kb, builder.levels[1])
    page: list[Model] = []
    for level in by_size:
        page += chooser.pick(level, wanted - len(page))
    stopped = builder.stopped or ("time" if len(page) < wanted else None)
    return Generated(page, whole and len(page) == total and not crowding, stopped, crowding * len(negations))


class _Builder:
    """Every extension that has been reached, with its shortest formula. Each size is closed under complement."""

    def __init__(self, kb: KnowledgeBase, conditions: Sequence[Condition], xor: bool, min_support: int) -> None:
        self._connectives = (And, Or, Xor) if xor else (And, Or)
        self._min_support = min_support
        self._enough = max(_FEWEST_TRIED, min(_MOST_TRIED, _TRIED_ELEMENTS // kb.universe.size))
        held = limits.MATRIX_BYTES * 2 // kb.universe.size if kb.universe.listed else limits.GENERATED
        self._capacity = min(limits.GENERATED, held)
        self.stopped: str | None = None

        plain = [_leaf(kb, each) for each in conditions]
        opposite = [_opposite(kb, each, model) for each, model in zip(conditions, plain, strict=True)]
        self._known = {model.dataset for model in (*plain, *opposite) if not model.negations}
        self._known |= _named_extensions(kb)
        self._seen = {kb.scope, kb.scope - kb.scope}
        first: dict[Dataset, Model] = {}
        for model in sorted((*plain, *opposite), key=lambda model: model.negations):
            if model.dataset not in self._seen:
                first.setdefault(model.dataset, model)
        self._seen |= first.keys()
        self.levels: list[list[Model]] = [[], list(first.values())]

    def new(self, size: int) -> list[Model]:
        return list(filter(self._is_wanted, self.levels[size]))

    def _is_wanted(self, model: Model) -> bool:
        return model.dataset not in self._known and model.dataset.count >= self._min_support

    def grow(self, size: int, room: float) -> bool:
        """Add the models of the next size, or stop with more than `room` to choose from. Says whether it is whole."""
        found: dict[Dataset, Model] = {}
        wanted, whole, deadline = 0, True, current_deadline()
        for tried, (left, right, connective) in enumerate(self._formulas(size)):
            if deadline.expired or len(self._seen) + len(found) > self._capacity:
                self.stopped = None if wanted > room else "time" if deadline.expired else "memory"
            if self.stopped or (wanted > room and (tried >= self._enough or deadline.expired)):
                whole = False
                break
            if not tried % 4096:
                progress(f"building models of {size} leaves")
            dataset = OPERATIONS[connective](left.dataset, right.dataset)
            if dataset in self._seen:
                continue
            negations, rival = left.negations + right.negations, found.get(dataset)
            if rival is None or negations < rival.negations:
                parts = (right, left) if right.negations < left.negations else (left, right)
                found[dataset] = Model(
                    dataset, size, negations, left.subjects + right.subjects, None, connective, parts
                )
                wanted += rival is None and self._is_wanted(found[dataset])
        self._seen |= found.keys()
        self.levels.append(list(found.values()))
        return whole

    def _formulas(self, size: int) -> Iterator[tuple[Model, Model, type[Junction]]]:
        """Each pair once, in scattered order, so that any first part of them is a fair sample."""
        for small in range(1, size // 2 + 1):
            lefts, rights = self.levels[small], self.levels[size - small]
            pairs = len(lefts) * len(rights)
            stride = next(step for step in count(int(pairs * 0.618) + 1) if math.gcd(step, pairs) == 1 or not pairs)
            for place in range(pairs):
                left, right = divmod(place * stride % pairs, len(rights))
                if lefts is not rights or left < right:
                    yield from product([lefts[left]], [rights[right]], self._connectives)


def _named_extensions(kb: KnowledgeBase) -> set[Dataset]:
    """A model that is not built from is known all the same, unless it was left out for being too hard."""
    try:
        with time_share(0.5):
            return {pairing.extension for pairing in kb.pairings()}
    except Undecided:
        note("the models that are not in use were too hard to work out, so a new model may equal one of them")
        return set()


def _leaf(kb: KnowledgeBase, condition: Condition) -> Model:
    check_deadline()
    formula = condition.formula
    subject = formula.name if isinstance(formula, Name | Call) else str(condition.column)
    return Model(kb.extension(formula), 1, 0, (subject,), formula)


def _opposite(kb: KnowledgeBase, condition: Condition, plain: Model) -> Model:
    formula = negate(condition.formula) if condition.opposite is None else condition.opposite
    return Model(kb.scope - plain.dataset, 1, int(condition.opposite is None), plain.subjects, formula)


class _Chooser:
    """Picks in turn the model most worth reading after those before it. The weights are a matter of taste."""

    def __init__(self, kb: KnowledgeBase, known: Sequence[Model]) -> None:
        self._elements = kb.scope.count
        self._named = kb.models
        self._shown = [model.dataset for model in known if not model.negations][:_COMPARED]
        self._uses: Counter[object] = Counter()

    def pick(self, models: Sequence[Model], wanted: int) -> list[Model]:
        models = models[:_MOST_TRIED] if current_deadline().expired else models
        appeal = list(map(self._appeal, models))
        likeness, compared = [0.0] * len(models), [0] * len(models)
        # A score only falls as the page grows, so a stale one is an upper bound, and few need to be renewed.
        heap = sorted((-score, place) for place, score in enumerate(appeal))
        picked: list[Model] = []
        while heap and len(picked) < min(wanted, _VARIED) and not current_deadline().expired:
            bound, place = heapq.heappop(heap)
            model = models[place]
            score = appeal[place] * self._freshness(model) * (1 - likeness[place])
            if score < -bound:
                heapq.heappush(heap, (-score, place))
            elif compared[place] < len(self._shown):
                likeness[place] = max(likeness[place], _jaccard(model.dataset, self._shown[compared[place]]))
                compared[place] += 1
                heapq.heappush(heap, (bound, place))
            else:
                picked.append(model)
                self._shown.append(model.dataset)
                self._uses.update([*model.subjects, frozenset(model.subjects), (model.connective, model.negations)])
        return picked + [models[place] for _, place in heapq.nsmallest(wanted - len(picked), heap)]

    def _freshness(self, model: Model) -> float:
        repeats = sum(self._uses[subject] for subject in model.subjects)
        alike = self._uses[frozenset(model.subjects)] + self._uses[model.connective, model.negations]
        return 0.8**alike / (1 + repeats)

    def _appeal(self, model: Model) -> float:
        """High for a fair share of the elements, few negations, and parts that are related yet each matter."""
        own, whole = model.dataset.count, self._elements
        minority = min(own, whole - own)
        score = (minority / whole) ** 0.3 * 0.5**model.negations * (0.5 if 2 * own > whole else 1)
        score *= 0.2 if minority == 1 else 1  # a roundabout name for one element
        score *= 2 ** sum(subject in self._named for subject in model.subjects)
        if not model.parts:
            return score
        a, b = (part.dataset.count for part in model.parts)
        both = {And: own, Or: a + b - own, Xor: (a + b - own) // 2}[model.connective]
        correlation = math.sqrt((both * whole - a * b) ** 2 / (a * b * (whole - a) * (whole - b)))
        change = min(1 - min(own, part) / max(own, part) for part in (a, b))
        repeated = len(model.subjects) - len(set(model.subjects))
        return score * (0.15 + correlation) * (0.01 + change) * 0.3**repeated * (1 if model.connective is And else 0.6)


def _jaccard(first: Dataset, second: Dataset) -> float:
    both = (first & second).count
    return both / (first.count + second.count - both)
