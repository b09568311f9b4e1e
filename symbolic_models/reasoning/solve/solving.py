"""Which method an equation calls for."""

from symbolic_models.base.errors import InputError
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.solve.answer import Answer, Request
from symbolic_models.reasoning.solve.equation import System


def solve_system(kb: KnowledgeBase, system: System, request: Request) -> Answer:
    """The methods are imported late, as only some of them need the compiled search."""
    if kb.scope.is_empty:
        raise InputError(f"there is no {kb.universe.noun} to solve over, so any value would fit", hint="see --where")
    if request.redescribes:
        from symbolic_models.reasoning.solve.redescriptions import redescribe

        return redescribe(kb, system, request)
    if system.has_one_set and not system.approximate:
        from symbolic_models.reasoning.solve.one_unknown import solve_for_one

        return solve_for_one(kb, system, request)
    from symbolic_models.reasoning.solve.several_unknowns import solve_for_several

    return solve_for_several(kb, system, request)
