"""`solve`: values for the unknowns of an equation."""

from collections.abc import Mapping
from typing import Unpack

from symbolic_models.api.bounds import Limit, check_max_size, limit_of
from symbolic_models.api.formula import text_of
from symbolic_models.api.options import Options, Source
from symbolic_models.api.question import ask
from symbolic_models.api.rule_output import check_rule_file, save_findings
from symbolic_models.api.solutions import Solved, result_of
from symbolic_models.api.verb import verb
from symbolic_models.base.deadline import overtime
from symbolic_models.base.errors import InputError
from symbolic_models.base.files import PathLike
from symbolic_models.base.progress import note
from symbolic_models.formula.nodes import Node
from symbolic_models.knowledge.conditions.choice import Names
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.language.declarations import ModelDefinition
from symbolic_models.reasoning.solve.answer import Answer, Request
from symbolic_models.reasoning.solve.equation import read_system, unknowns_in
from symbolic_models.reasoning.solve.solving import solve_system

_LISTED = 20


@verb
def solve(
    equation: str,
    source: Source,
    *,
    limit: Limit = _LISTED,
    max_size: int | None = None,
    xor: bool = False,
    use: Names = None,
    ignore: Names = None,
    left: Names = None,
    right: Names = None,
    output: PathLike | None = None,
    **options: Unpack[Options],
) -> Solved:
    """Find values for the unknowns (`?x`) of an equation, or of several with `;` between them.

    One unknown set gets its two bounds and the shortest formulas between them. Several range over the named
    pairings, and an unknown parameter over its domain. With `~=`, the solutions are ranked by score.

    limit: the most solutions to list, or "all".
    max_size: let each unknown be a formula of up to so many leaves.
    xor: allow `xor` in those formulas.
    use, ignore: the only columns and models to use, and those to leave out.
    left, right: for `?a ~= ?b`, the columns and models of each side.
    output: a rule file to write, which has the solutions as models.
    """
    most = limit_of(limit, _LISTED, least=1)
    check_max_size(max_size, 1)
    check_rule_file(output)
    question = ask(source, options, output=output)
    system = read_system(question.kb, text_of(equation))
    for warning in dict.fromkeys(each for part in system.known for each in question.kb.unseen_values(part)):
        note(warning)
    request = Request(most, max_size, bool(xor), use, ignore, left, right)
    if xor and max_size is None and not request.redescribes and (system.approximate or not system.has_one_set):
        raise InputError("--xor is for formulas, and these unknowns range over named sets", hint="add --max-size")
    answer = solve_system(question.kb, system, request)
    with overtime():
        if output is not None:
            _save(question.kb, answer, output)
        return result_of(question, system, request, answer)


def _save(kb: KnowledgeBase, answer: Answer, path: PathLike) -> None:
    """`?a` of the second solution becomes the model `a_2`."""
    if not answer.solutions:
        note(f"{path} was not written, as there is no solution to save")
        return
    models: dict[str, Node] = {}
    for number, solution in enumerate(answer.solutions, 1):
        for leaf, formula in solution.models.items():
            name = _unused("_".join([*(each.name for each in unknowns_in(leaf)), str(number)]), kb, models)
            models[name] = kb.scoped(formula)
    found = [ModelDefinition(name, formula, (), None) for name, formula in models.items()]
    save_findings(kb, found, "model", path)


def _unused(name: str, kb: KnowledgeBase, taken: Mapping[str, Node]) -> str:
    while name in taken or kb.meaning.vocabulary.knows(name):
        name += "_"
    return name
