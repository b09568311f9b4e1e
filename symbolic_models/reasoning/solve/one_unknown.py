"""One unknown set: its two bounds, by Boole's expansion, and the shortest formulas between them."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from symbolic_models.base.deadline import current_deadline, overtime
from symbolic_models.base.errors import LimitError, Undecided
from symbolic_models.formula.fold import fold, leaves, operands, size, substitute, walk
from symbolic_models.formula.nodes import FALSE, TRUE, And, Iff, Node, Xor, join, negate
from symbolic_models.knowledge.conditions.choice import Choice, affordable_models, choose
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.explain.searching import Found, Study, exact
from symbolic_models.reasoning.solve.answer import Answer, Bound, Request, Solution, Stop
from symbolic_models.reasoning.solve.domains import formula_values, lie_between, narrowed
from symbolic_models.reasoning.solve.equation import System, as_models, plain
from symbolic_models.reasoning.solve.unlisted import singles_between
from symbolic_models.reasoning.solve.vocabulary import Vocabulary, vocabulary_of
from symbolic_models.search.alternatives import tied_formulas
from symbolic_models.search.problem import DEFAULT_WORK, Effort
from symbolic_models.universe.protocol import Dataset

_FORMULAS = 1_000_000
_FEW_KINDS = 1 << 12  # of element, in a search that only shortens an answer
_TIES = 200  # that are sought where all formulas of their size are too many to make


def solve_for_one(kb: KnowledgeBase, system: System, request: Request) -> Answer:
    """An element is in the lower bound where leaving it out fails, and in the upper where taking it in holds."""
    (unknown,), condition = system.sought, as_models(kb, join(And, system.statements))
    without, within = (plain(substitute(condition, {unknown: value})) for value in (FALSE, TRUE))
    lower, upper = (Bound(_with_differences(kb, each), kb.extension(each)) for each in (negate(without), within))
    if not lower.dataset <= upper.dataset:
        return Answer((), lower=lower, upper=upper, witness=(lower.dataset - upper.dataset).smallest())

    xor = request.xor or any(isinstance(part, Xor | Iff) for part in walk(condition))
    between = _Between(kb, replace(request, xor=xor), lower, upper)
    try:
        formulas, answer = between.shortest()
    except (Undecided, LimitError):
        if not between.derived:
            raise
        formulas, answer = between.derived[:1], Answer((), "work", minimal=False)
    if current_deadline().expired and not answer.minimal and answer.clash is None:
        answer = replace(answer, stopped="deadline")

    most = len(formulas) if request.limit is None else request.limit + 1
    solutions: dict[Dataset, Solution] = {}
    with overtime():
        for formula in formulas:
            dataset = kb.extension(formula)
            assert lower.dataset <= dataset <= upper.dataset
            derived = [each.formula for each in (lower, upper) if each.dataset == dataset and between.is_model(each)]
            solutions.setdefault(dataset, Solution({unknown: formula}, {unknown: derived[0]} if derived else {}))
            if len(solutions) == most:
                break
    listed = tuple(solutions.values())[: request.limit]
    stopped = "limit" if len(listed) < len(solutions) else answer.stopped
    return replace(answer, solutions=listed, stopped=stopped, lower=lower, upper=upper)


def _with_differences(kb: KnowledgeBase, formula: Node) -> Node:
    """Equating two sides brings in `xor`. Where one side holds the other, their difference reads better."""

    def rewrite(node: Node, below: list[Node]) -> Node:
        if isinstance(node, Xor) and len(below) == 2:
            for part, whole in (below, below[::-1]):
                if kb.extension(part) <= kb.extension(whole):
                    return join(And, [whole, negate(part)])
        return node.with_children(below) if below else node

    return fold(formula, rewrite, operands)


class _Between:
    def __init__(self, kb: KnowledgeBase, request: Request, lower: Bound, upper: Bound) -> None:
        self.kb, self.request, self.lower, self.upper = kb, request, lower, upper
        self.pinned = lower.dataset == upper.dataset
        self.own_terms = not (request.use or request.ignore)  # whether the equation's own conditions may serve
        usable = [each.formula for each in (lower, upper) if self.own_terms and self.is_model(each)]
        usable = [each for each in usable if request.xor or not any(isinstance(part, Xor) for part in walk(each))]
        self.derived = sorted((each for each in usable if self._is_short(size(each))), key=size)

    def is_model(self, bound: Bound) -> bool:
        return not self.kb.meaning.listings(bound.formula)

    def _is_short(self, leaf_count: int) -> bool:
        return self.request.max_size is None or leaf_count <= self.request.max_size

    def _own_conditions(self) -> list[Node]:
        own = (leaf for each in (self.lower, self.upper) for leaf in leaves(each.formula) if self.own_terms)
        return [leaf for leaf in own if size(leaf) == 1 and not self.kb.meaning.listings(leaf)]

    def shortest(self) -> tuple[list[Node], Answer]:
        """Where a constant is the shortest, the single conditions follow it, as they say more."""
        kb, lower, upper, own = self.kb, self.lower.dataset, self.upper.dataset, self._own_conditions()
        choice = choose(kb, self.request.use, self.request.ignore)
        choice = replace(choice, models=tuple(dict.fromkeys([*choice.models, *own])))
        vocabulary = cache(lambda: vocabulary_of(kb, choice, [lower, upper], 1))
        if kb.universe.listed or choice.features:
            singles, thinned = self._all_up_to(vocabulary(), 1), bool(vocabulary().conditions.thinned)
        else:
            singles, thinned = singles_between(kb, choice.models, lower, upper), False
        if singles:
            return singles, Answer((), "thresholds" if thinned and not self.pinned else "finished", minimal=True)
        if self.pinned and self.derived and size(self.derived[0]) == 2 and not thinned:
            return self.derived[:1], Answer((), minimal=True)

        cared_for = lower | (kb.scope - upper)
        if not kb.universe.listed and self.derived:  # there is an answer, so shortening it is worth only so much
            models = list(dict.fromkeys([*own, *choice.models]))
            if (count := affordable_models(kb, models, _FEW_KINDS)) < len(models):
                return self._searched(replace(choice, models=tuple(models[:count])), cared_for, None)
        return self._searched(choice, cared_for, vocabulary)

    def _searched(
        self, choice: Choice, cared_for: Dataset, vocabulary: Callable[[], Vocabulary] | None
    ) -> tuple[list[Node], Answer]:
        """There is no `vocabulary` where the choice is only a part of what might be used."""
        most = self.request.max_size
        effort = Effort(max_size=Effort.max_size if most is None else most, xor=self.request.xor, work=DEFAULT_WORK)
        found = next(exact(Study(self.kb, choice, [self.lower.dataset], cared_for, None), effort, most))
        best, proved_up_to = found.frontier.steps[-1], found.frontier.proved_up_to
        all_cuts = not found.conditions.thinned
        if found.clash is not None and not self.derived:
            return [], Answer((), clash=found.twins)
        if self.derived and (not best.exact or size(self.derived[0]) < best.size):
            return self.derived[:1], Answer((), "finished" if self.pinned else "work", minimal=False)
        if not best.exact:
            settled: Stop = "finished" if all_cuts else "thresholds"
            return [], Answer((), settled if proved_up_to >= (most or 0) else "work")

        first = found.conditions.written(best.formula)
        minimal = vocabulary is not None and proved_up_to >= best.size - 1 and (all_cuts or best.size == 1)
        if self.pinned:
            return [first], Answer((), minimal=minimal)
        others, stopped = self._ties(vocabulary if minimal else None, found, effort)
        return [first, *others], Answer((), stopped, minimal=minimal)

    def _all_up_to(self, vocabulary: Vocabulary, leaf_count: int) -> list[Node]:
        bounds = vocabulary.lines[0], vocabulary.lines[1]
        values = formula_values(vocabulary.named, leaf_count, self.request.xor, [bounds])
        return list(narrowed(values, lie_between(values.lines, bounds)).formulas)

    def _ties(
        self, vocabulary: Callable[[], Vocabulary] | None, found: Found, effort: Effort
    ) -> tuple[list[Node], Stop]:
        """All of them where the formulas of their size are few enough to make, and otherwise what the search finds."""
        best = found.frontier.steps[-1]
        try:
            are_few = (2 * len(found.conditions)) ** (best.size - 1) < _FORMULAS
            if vocabulary is not None and are_few and not vocabulary().conditions.thinned:
                return self._all_up_to(vocabulary(), best.size), "finished"
            effort = replace(effort, max_size=best.size)
            ties = tied_formulas(found.conditions.matrix, found.target, best, effort, _TIES)
        except (Undecided, LimitError):
            ties = []
        return [found.conditions.written(each.formula) for each in ties], "work"
