"""The view of `solve`."""

from collections.abc import Iterator

from symbolic_models.base.wording import counted, listed
from symbolic_models.formula.fold import substitute
from symbolic_models.knowledge.english.sentence import to_english
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.solve.answer import Answer, Bound, Request, Solution
from symbolic_models.reasoning.solve.equation import System
from symbolic_models.reasoning.solve.pairings import explained_by, inherited_features, values_of
from symbolic_models.universe.protocol import Dataset, Element
from symbolic_models.views.blocks import Block, Code, Paragraph, Table, cell_text, shortened
from symbolic_models.views.text import PAGE_WIDTH, to_text, width
from symbolic_models.views.words import Show, score_text

_WIDEST_TABLE = 120
_MEMBERS_WIDTH = 50
_WRITTEN_OUT = 40  # the greatest power of two that is
_UNFINISHED = {
    "limit": "There are more; --limit sets how many are listed.",
    "work": "The search was not exhaustive, so there may be others.",
    "thresholds": "Only some of the thresholds were tried, so there may be others.",
    "deadline": "The time ran out, so the list may not be whole; raise --time-limit, or narrow the choice with --use.",
}
_UNDECIDED = {
    "work": "the equation is too large to finish; narrow the choice with --use",
    "thresholds": "only some of the thresholds were tried; choose fewer columns with --use",
    "deadline": "the equation was too large to finish in time; raise --time-limit, or narrow the choice with --use",
}


def solution_blocks(kb: KnowledgeBase, system: System, request: Request, answer: Answer, show: Show) -> Iterator[Block]:
    yield Code(*(shortened(show(each), 4 * PAGE_WIDTH) for each in system.statements))
    if answer.lower is not None and answer.upper is not None:
        yield from _bounds(kb, show(system.sought[0]), answer, answer.lower, answer.upper, show)
    if not answer.solutions:
        yield Paragraph(*_why_none(kb, system, request, answer, show))
        return
    if answer.lower is None:
        yield Paragraph(_headline(system, request, answer))
    if len(answer.solutions) == 1 or (answer.lower is not None and inherited_features(kb, answer.solutions[0])):
        yield from _in_full(kb, answer.solutions[0], show)
    if len(answer.solutions) > 1:
        if answer.lower is not None:
            yield Paragraph("The shortest formulas between the bounds, one for each set:")
        table = _table(kb, answer, show)
        fits = not request.redescribes and max(map(width, to_text([table]).splitlines())) <= _WIDEST_TABLE
        yield from [table] if fits else _one_by_one(kb, system, answer, show)
    remarks = ["No shorter formula was found, but that is not proved."] if answer.minimal is False else []
    if len(answer.solutions) > 1 and any(each.trivial for each in answer.solutions):
        remarks.append("* repeats a name from the equation, or gives two unknowns one value.")
    yield Paragraph(*remarks, *([] if answer.stopped == "finished" else [_UNFINISHED[answer.stopped]]))


def _bounds(kb: KnowledgeBase, name: str, answer: Answer, lower: Bound, upper: Bound, show: Show) -> Iterator[Block]:
    free = answer.free
    if free == 0:
        yield Paragraph(f"One set fits {name}" + ("." if answer.solutions else f", of {_elements(kb, lower.dataset)}"))
        return
    if free is not None:
        number = f"{2**free:,}" if free <= _WRITTEN_OUT else f"2^{free:,}"
        yield Paragraph(f"{name} may be any of the {number} sets between these bounds:")
    rows = [
        [label, shortened(show(each.formula), PAGE_WIDTH), _elements(kb, each.dataset)]
        for label, each in (("at least", lower), ("at most", upper))
    ]
    yield Table([], rows)


def _elements(kb: KnowledgeBase, dataset: Dataset) -> str:
    shown: list[str] = []
    for member in map(cell_text, dataset.members(_MEMBERS_WIDTH // 3)):
        if len(", ".join([*shown, member])) > _MEMBERS_WIDTH:
            break
        shown.append(member)
    members = ", ".join(shown if len(shown) == dataset.count else [*shown, "…"])
    return counted(dataset.count, kb.universe.noun) + (f": {{{members}}}" if shown else "")


def _why_none(kb: KnowledgeBase, system: System, request: Request, answer: Answer, show: Show) -> Iterator[str]:
    def named(element: Element) -> str:
        return f"{kb.universe.noun} {cell_text(element)}"

    unknown = show(system.sought[0])
    values = (
        "formula" if request.max_size is None else f"formula of up to {counted(request.max_size, 'leaf', 'leaves')}"
    )
    if answer.witness is not None and answer.lower is not None:
        yield f"No solution: the bounds cross. The equation fails at {named(answer.witness)}, in {unknown} or not."
    elif answer.witness is not None:
        yield f"No solution: the equation fails at {named(answer.witness)}, whatever the unknowns are."
    elif answer.clash is not None:
        inside, outside = map(named, answer.clash)
        yield f"No formula fits: {unknown} must hold {inside} and not {outside}, and no model tells them apart."
        yield "A feature is missing."
    elif request.redescribes and answer.stopped != "deadline":
        yield "No redescription: no pair that was tried agrees more than chance would have it."
        yield "The search is not exhaustive; other columns, or a higher --max-size, may give one."
    elif answer.stopped != "finished":
        yield f"Undecided: no solution was found, but {_UNDECIDED[answer.stopped]}."
    elif answer.lower is not None:
        yield f"No {values} lies between the bounds."
    elif answer.candidates is None:
        yield "No solution: no values of the parameters fit."
    elif request.max_size is None:
        yield f"No solution among the {counted(answer.candidates, 'named pairing')}; --max-size tries formulas too."
    else:
        yield f"No solution in which each unknown is a {values}."


def _headline(system: System, request: Request, answer: Answer) -> str:
    count = len(answer.solutions)
    if request.redescribes:
        return f"{counted(count, 'redescription')}, the closest first:"
    order = ", the closest first" if system.approximate and count > 1 else ""
    over = ""
    if answer.candidates is not None and request.max_size is None:
        over = f" among {counted(answer.candidates, 'named pairing')}"
    return f"{counted(count, 'solution')}{over}{order}:"


def _in_full(kb: KnowledgeBase, solution: Solution, show: Show) -> Iterator[Block]:
    for leaf, model in solution.models.items():
        dataset, derived = kb.extension(model), solution.derived.get(leaf, model)
        facts = {
            show(leaf): show(model),
            "derived as": "" if derived == model else show(derived),
            "in English": to_english(kb, model),
            "dataset": _elements(kb, dataset),
            "features": ", ".join(kb.features_of(model)),
            "explains": listed(explained_by(kb, dataset)),
        }
        yield Table([], [fact for fact in facts.items() if fact[1]])
    if solution.score is not None:
        yield Paragraph(f"The score is {score_text(solution.score)}.")


def _table(kb: KnowledgeBase, answer: Answer, show: Show) -> Table:
    rows = []
    for solution in answer.solutions:
        datasets = [kb.extension(model) for model in solution.models.values()]
        row = {} if solution.score is None else {"score": score_text(solution.score)}
        row |= {show(unknown): show(value) for unknown, value in values_of(solution).items()}
        row[f"{kb.universe.noun}s"] = " / ".join(f"{each.count:,}" for each in datasets)
        row["features"] = "" if kb.ground.family else ", ".join(inherited_features(kb, solution))
        row["explains"] = ", ".join(dict.fromkeys(name for each in datasets for name in explained_by(kb, each)))
        rows.append(row | {"": "*" if solution.trivial else ""})
    header = [key for key in rows[0] if any(row[key] for row in rows)]
    return Table(header, [[row[key] for key in header] for row in rows])


def _one_by_one(kb: KnowledgeBase, system: System, answer: Answer, show: Show) -> Iterator[Block]:
    """For formulas that are too long to stand side by side."""
    for number, solution in enumerate(answer.solutions, 1):
        title = f"{number}{'*' if solution.trivial else '.'}"
        if solution.score is not None:
            title += f" Score {score_text(solution.score)}"
        if len(system.approximate) == 1:
            left, right = (kb.extension(substitute(side, solution.models)) for side in system.approximate[0].children)
            shared = counted((left & right).count, kb.universe.noun)
            title += f": {shared} in both sides, {(left ^ right).count:,} in one only"
        yield Paragraph(title, *(f"  {show(unknown)}  {show(value)}" for unknown, value in values_of(solution).items()))
