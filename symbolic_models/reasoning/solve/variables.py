"""The sought leaves of a system as variables of the search: their values, and which of those are trivial."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cache

import numpy as np

from symbolic_models.base.bits import Mask, Words, word_count
from symbolic_models.base.errors import InputError
from symbolic_models.formula.fold import leaves
from symbolic_models.formula.nodes import Call, Literal, Name, Node, Unknown
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.language.check.vocabulary import constant
from symbolic_models.reasoning.solve.domains import Domain
from symbolic_models.reasoning.solve.equation import System, as_models, unknowns_in
from symbolic_models.reasoning.solve.propagation import Variable


def family_members(kb: KnowledgeBase, leaf: Call) -> list[Node]:
    """The members of a family that fit the arguments that are given, and those that are given twice."""
    wanted = [each if isinstance(each, Unknown) else constant(kb.inline(each)) for each in leaf.arguments]
    for argument, value in zip(leaf.arguments, wanted, strict=True):
        if value is None:
            raise InputError("beside an unknown parameter, the other arguments must be constants", argument.span)

    def fits(member: Node) -> bool:
        bound: dict[Node, object] = {}
        pairs = zip(wanted, map(constant, member.children), strict=True)
        return all((bound.setdefault(w, value) if isinstance(w, Unknown) else w) == value for w, value in pairs)

    return list(filter(fits, kb.members(leaf.name)))


def variables_of(
    kb: KnowledgeBase,
    system: System,
    sets: Domain,
    families: Mapping[Call, Sequence[Node]],
    line_of: Mapping[Node, Words],
) -> list[Variable]:
    """`line_of` has the rows of each known part, and of each member of the families."""
    named = {leaf for part in system.known for each in (part, as_models(kb, part)) for leaf in leaves(each)}
    codes: dict[object, int] = {}
    domains: dict[tuple[Node, ...], Domain] = {}

    def of_family(leaf: Call) -> Variable:
        members = tuple(families[leaf])
        lines = np.array([line_of[each] for each in members], np.uint64).reshape(len(members), word_count(sets.rows))
        parameters = {
            argument: np.array([codes.setdefault(constant(each.children[at]), len(codes)) for each in members], np.intp)
            for at, argument in enumerate(leaf.arguments)
            if unknowns_in(argument)
        }
        domain = domains.setdefault(members, Domain(members, lines, sets.rows))
        return Variable(domain, np.array([each in named for each in members], bool), parameters)

    repeats = _repeating(kb, sets.formulas, named)
    for part in system.known:  # a pairing has several names, so one may be repeated as another
        if isinstance(part, Name | Call) and not kb.meaning.listings(part):
            for at in np.flatnonzero((sets.lines == line_of[part]).all(axis=1)).tolist():
                repeats[at] |= isinstance(sets.formulas[at], Name | Call)
    return [of_family(leaf) if isinstance(leaf, Call) else Variable(sets, repeats, {}) for leaf in system.sought]


def _repeating(kb: KnowledgeBase, formulas: Sequence[Node], named: set[Node]) -> Mask:
    """The constants, and the formulas that use one of these names or, on a table, one of their columns."""
    columns = {name for each in named for name in kb.features_of(each, measured=True)} if kb.universe.table else set()

    @cache
    def is_repeated(leaf: Node) -> bool:
        return leaf in named or (bool(columns) and not columns.isdisjoint(kb.features_of(leaf, measured=True)))

    def repeats(formula: Node) -> bool:
        if isinstance(formula, Name | Call) and not columns:
            return formula in named
        return isinstance(formula, Literal) or any(map(is_repeated, leaves(formula)))

    return np.array(list(map(repeats, formulas)), bool)


def kinds_of(system: System, variables: Sequence[Variable]) -> list[Hashable]:
    """Variables may trade values where they have one domain, and share no parameter with another."""
    uses: list[Node] = [each for leaf in system.sought for each in unknowns_in(leaf)]
    return [
        at if any(uses.count(each) > 1 for each in variable.parameters) else variable.domain
        for at, variable in enumerate(variables)
    ]
