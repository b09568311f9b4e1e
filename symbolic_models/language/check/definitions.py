"""Mistakes among the declarations of a file taken together: names used twice, and definitions in a cycle."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from symbolic_models.base.errors import InputError
from symbolic_models.base.trampoline import unwind
from symbolic_models.formula.nodes import FUNCTIONS, Statement
from symbolic_models.language.check.checker import Checker
from symbolic_models.language.check.vocabulary import Vocabulary
from symbolic_models.language.declarations import Declaration, Definition, Query, TableRelation, Theorem


def naming_mistakes(declarations: Sequence[Declaration], vocabulary: Vocabulary) -> Iterator[InputError]:
    first: dict[tuple[bool, str], Declaration] = {}
    for each in declarations:
        if not isinstance(each, Definition | TableRelation | Theorem) or each.name is None:
            continue
        earlier = first.setdefault((isinstance(each, Theorem), each.name), each)
        if earlier is not each:
            place = earlier.span and (earlier.span.place() or f"line {earlier.span.line}")
            hint = f"the first is at {place}" if place else "choose another name"
            yield InputError(f"the name `{each.name}` is already in use", each.span, hint)
        elif not isinstance(each, Theorem) and (problem := _name_problem(each, vocabulary)):
            yield InputError(problem, each.span, "choose another name")


def _name_problem(definition: Definition | TableRelation, vocabulary: Vocabulary) -> str | None:
    name = definition.name
    parameters = [each.name for each in definition.parameters] if isinstance(definition, Definition) else ["a", "b"]
    if name in vocabulary.features or vocabulary.is_grid(name):
        return f"the name `{name}` is already in use for a {vocabulary.feature_noun} of the universe"
    if name in vocabulary.domains or (parameters and name in FUNCTIONS):
        return f"the name `{name}` is built in"
    twice = [each for each in parameters if parameters.count(each) > 1]
    return f"`{name}` has two parameters called `{twice[0]}`" if twice else None


def cycles(names: Iterable[str], uses: Callable[[str], Sequence[str]]) -> Iterator[list[str]]:
    """Some cycles, each in the order of use, such that every other cycle has a name in one of them."""
    finished: set[str] = set()
    reported: set[str] = set()
    for root in names:
        path = {} if root in finished else {root: iter(uses(root))}  # a stack, in which look-up is quick
        while path:
            used = next(path[next(reversed(path))], None)
            if used is None:
                finished.add(path.popitem()[0])
            elif used in path:
                if used not in reported:
                    cycle = list(path)[list(path).index(used) :]
                    reported.update(cycle)
                    yield cycle
            elif used not in finished:
                path[used] = iter(uses(used))


def cycle_mistake(cycle: Sequence[str], first: Declaration) -> InputError:
    message = f"`{cycle[0]}` is defined through itself, in a cycle: {' -> '.join([*cycle, cycle[0]])}"
    is_relation = isinstance(first, Definition) and len(first.parameters) == 2
    return InputError(message, first.span, "for a chain of any length, use `reachable`" if is_relation else None)


def body_mistakes(declaration: Declaration, checker: Checker) -> list[InputError]:
    """The mistakes in the formulas of one declaration, less those of the definitions that it uses."""
    if isinstance(declaration, Definition):
        is_the_one = checker.vocabulary.definitions.get(declaration.name) is declaration
        # One that lost its name to another must not leave its findings under that name.
        return unwind((checker if is_the_one else Checker(checker.vocabulary)).definition(declaration)).errors
    if isinstance(declaration, Theorem):
        claim = declaration.statement
        if isinstance(claim, Statement) and claim.relation == "≈":
            return [InputError("a theorem cannot be approximate", claim.span, "write `===` or `subset of`")]
        return checker.expression(claim, condition=True).errors
    if isinstance(declaration, Query):
        condition, unknowns = declaration.verb not in ("explain", "describe"), declaration.verb == "solve"
        return [
            error for each in declaration.formulas for error in checker.expression(each, condition, unknowns).errors
        ]
    return []
