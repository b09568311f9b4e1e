"""`report`: all that a source says, as one HTML page."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

import polars as pl

from symbolic_models.api import report_measures as parts
from symbolic_models.api.bounds import Limit, limit_of
from symbolic_models.api.hierarchy import Hierarchy, hierarchy
from symbolic_models.api.options import Options, Source
from symbolic_models.api.question import Question, ask, refuse_format
from symbolic_models.api.record import Record, frame_of
from symbolic_models.api.result import Result
from symbolic_models.api.run import Unanswered, steps_of
from symbolic_models.api.theorems import Theorems, theorems
from symbolic_models.api.verb import verb
from symbolic_models.base.deadline import Deadline, check_deadline, overtime, time_share, under
from symbolic_models.base.errors import InputError, LimitError, Undecided
from symbolic_models.base.files import PathLike, write_text
from symbolic_models.base.progress import progress
from symbolic_models.base.wording import counted
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.conditions.choice import Names
from symbolic_models.language.declarations import Theorem
from symbolic_models.reasoning.hierarchy import choose_with_datasets
from symbolic_models.reasoning.measures import malleability
from symbolic_models.views.blocks import Block
from symbolic_models.views.report import report_blocks, report_page
from symbolic_models.views.report_pictures import network_graph

if TYPE_CHECKING:
    import networkx as nx

_T = TypeVar("_T")
_LISTED = 100
_OUT_OF_TIME = "its share of the time ran out; raise --time-limit, or narrow it with --use or --ignore"


class Answer(Record):
    """What `run` says of one declared theorem or query."""

    title: str
    answer: Any


class Report(Result):
    """A part that could not be worked out is None. `notes` says why, and how each part that was cut can be narrowed."""

    elements: int
    conditions: int
    models: list[parts.Measured]
    hierarchy: Hierarchy | None
    declared: list[Answer]
    theorems: Theorems | None
    queries: list[Answer]
    network: parts.Network | None
    satisfied: list[parts.Satisfied] | None
    malleability: dict[str, float | None]
    notes: dict[str, str]
    output: str | None

    @cached_property
    def html(self) -> str:
        """The whole page."""
        with under(Deadline(1)):  # which leaves each picture the least time that a layout gets
            return report_page(self._question.kb, self)

    def _blocks(self) -> Iterable[Block]:
        return report_blocks(self._question.kb, self)

    def _graph(self) -> nx.DiGraph:
        if self.network is None:
            raise Undecided(self.notes["network"])
        return network_graph(self._question.kb, self.network)

    def _frame(self) -> pl.DataFrame:
        return frame_of(parts.Measured, self.models)


@verb
def report(
    source: Source,
    *,
    output: PathLike | None = None,
    limit: Limit = _LISTED,
    use: Names = None,
    ignore: Names = None,
    **options: Unpack[Options],
) -> Report:
    """Gather the models, their hierarchy, the theorems, the answers to the queries and the framework's measures.

    output: the .html file to write. Without it, the page is `result.html`.
    limit: the most models to list; with "all" or None, all. The measures cover those that are not listed too.
    use, ignore: the only columns and models to use, and those to leave out.
    """
    most = limit_of(limit, _LISTED, least=1)
    if output is not None and Path(output).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"a report is an HTML page, and {output} is not named as one", hint="end it in .html")
    refuse_format(options, "a report")
    question = ask(source, options, output=output)
    kb = question.kb
    if kb.scope.is_empty:
        raise InputError(f"there is no {kb.universe.noun} to report on")
    with overtime():  # the names are listed however little time is left
        choice = choose_with_datasets(kb, use, ignore)
    notes: dict[str, str] = {}

    def part(name: str, share: float, work: Callable[[], _T]) -> _T | None:
        progress(f"reporting: {name}")
        try:
            with time_share(share) as own:
                check_deadline()
                return work()
        except (Undecided, LimitError) as error:
            cause = _OUT_OF_TIME if own.expired else f"{error.message}; {error.hint or 'narrow it with --use'}"
            notes[name] = f"This part was not worked out, as {cause}."
            return None

    countable = part("models", 0.3, partial(parts.reported, kb, choice))
    nodes = choice.models if countable is None else countable
    with time_share(0.5):
        extensions = parts.extensions_of(kb, countable or ())
    shown = parts.fair_share(nodes, extensions, most)
    hard = [to_text(node) for node in nodes if node not in extensions]
    if cuts := list(_model_notes(len(nodes), len(shown), len(hard))):
        notes["models"] = " ".join(filter(None, [notes.get("models"), *cuts]))

    narrowed: dict[str, Any] = {name: options.get(name) for name in ("sets", "listener")}
    named = hard if not choice.features else []  # a condition on a column is no name, and is never hard
    narrowed |= {"use": use, "ignore": [*([ignore] if isinstance(ignore, str) else ignore or ()), *named]}
    order = part("hierarchy", 0.25, partial(hierarchy, kb, **narrowed))
    assert order is None or isinstance(order, Hierarchy)
    satisfied = part("satisfied", 0.25, partial(parts.satisfied_of, kb, extensions))
    network, unlinked = part("network", 0.3, partial(parts.network_of, question, extensions)) or (None, 0)
    if unlinked:
        notes["network"] = (
            f"The network has no room for {counted(unlinked, 'model')}; narrow it with --use or --ignore."
        )
    declared = _answers(question, kb.theorems, 1 + len(kb.queries))
    discovered = part("theorems", 0.5 if kb.queries else 1, partial(theorems, kb, **narrowed))
    queries = _answers(question, kb.queries, 0)

    with overtime():
        result = Report(
            question,
            elements=kb.scope.count,
            conditions=len(nodes),
            models=[parts.measured(question, node, extensions.get(node)) for node in shown],
            hierarchy=order,
            declared=declared,
            theorems=discovered,
            queries=queries,
            network=network,
            satisfied=satisfied,
            malleability={
                "network": None if network is None else network.malleability,
                "hierarchy": None if order is None else malleability(order.edges),
            },
            notes=notes,
            output=None if output is None else str(output),
        )
    if output is not None:
        write_text(output, result.html)
    return result


def _model_notes(total: int, shown: int, hard: int) -> Iterator[str]:
    if shown < total:
        yield f"{shown:,} of {total:,} are listed; --limit sets how many, and --use and --ignore choose them."
    if hard:
        yield (
            f"{counted(hard, 'model')} could not be counted within the limits, and no measure includes "
            f"{'it' if hard == 1 else 'them'}; raise --time-limit."
        )


def _answers(question: Question, asked: Sequence[Any], later: int) -> list[Answer]:
    """Each may take half of the time that is left, and the last job all of it. `later` jobs come after these."""
    answers = []
    for done, each in enumerate(asked, 1):
        try:
            with time_share(0.5 if later or done < len(asked) else 1):
                answers += [Answer(step.title, step.result) for step in steps_of(question, each)]
        except LimitError as error:
            formulas = [each.statement] if isinstance(each, Theorem) else each.formulas
            answers.append(Answer("; ".join(map(to_text, formulas)), Unanswered(question, "undecided", error.message)))
    return answers
