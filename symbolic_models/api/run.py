"""`run`: every theorem and query of a rule file."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple, Unpack

import symbolic_models
from symbolic_models.api.options import Options, Source
from symbolic_models.api.question import Question, ask
from symbolic_models.api.result import Result, Results
from symbolic_models.api.sources import holds_rules
from symbolic_models.api.verb import verb
from symbolic_models.base.errors import InputError, LimitError, Undecided
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.pairing import Pairing
from symbolic_models.language.declarations import Query, Theorem
from symbolic_models.views.blocks import Block, Paragraph
from symbolic_models.views.run import summary_blocks

_PASSED_ON = ("sets", "format", "dialect", "listener")


class Unanswered(Result):
    """A query that reached the limits. The answers before it still stand."""

    verdict: Literal["undecided"]
    reason: str

    @property
    def exit_status(self) -> int:
        return 3

    def _blocks(self) -> Iterator[Block]:
        yield Paragraph(f"Undecided: {self.reason}.")


class Step(NamedTuple):
    asked: Theorem | Query
    title: str
    result: Any


class Run(Results[Any]):
    """The answers in the file's order. In JSON each has also its `verb`, its `title` and a theorem's `name`."""

    def __init__(self, question: Question, steps: Sequence[Step], pairings: Sequence[Pairing] | None) -> None:
        super().__init__(question, ((step.title, step.result) for step in steps))
        self._steps, self._pairings = steps, pairings
        self._verdicts = [step.result.verdict for step in steps if isinstance(step.asked, Theorem)]

    @property
    def pairings(self) -> list[tuple[str, ...]]:
        """Each group of models and datasets that have one extension."""
        return [each.names for each in self._pairings or () if len(each.nodes) > 1]

    @property
    def unexplained(self) -> list[str]:
        """The listed datasets that no model has as its extension."""
        return [name for each in self._pairings or () if each.unexplained for name in each.names]

    @property
    def exit_status(self) -> int:
        """Only a theorem is a claim, so a query that is refuted or has no solution is no failure."""
        if "refuted" in self._verdicts:
            return 1
        return 3 if any(result.exit_status == 3 for result in self) else 0

    def to_dict(self) -> list[dict[str, Any]]:
        return [
            ({"verb": "prove", "name": asked.name} if isinstance(asked, Theorem) else {"verb": asked.verb})
            | {"title": title}
            | result.to_dict()
            for asked, title, result in self._steps
        ]

    def _graph(self) -> Any:
        from symbolic_models.api.explanation import qualified  # it loads the search

        return qualified(super()._graph(), self)

    def _blocks(self) -> Iterator[Block]:
        yield from super()._blocks()
        yield from summary_blocks(self._pairings, self._verdicts, self._question.kb.universe.noun)


@verb
def run(source: Source, **options: Unpack[Options]) -> Run:
    """Check each theorem of a rule file and answer each of its queries, under one deadline."""
    if not holds_rules(source):
        raise InputError(
            "only a rule file has theorems and queries to run", hint="give a file whose name ends in .rules"
        )
    question = ask(source, options)
    asked = [each for each in question.kb.declarations if isinstance(each, Theorem | Query)]
    steps = [step for each in asked for step in steps_of(question, each)]
    try:
        return Run(question, steps, question.kb.pairings())
    except Undecided:
        return Run(question, steps, None)


def steps_of(question: Question, asked: Theorem | Query) -> list[Step]:
    if isinstance(asked, Theorem):
        name, text = "prove", to_text(asked.statement)
        title = f"theorem {asked.name or text}" + (f": {asked.gloss}" if asked.gloss else "")
    else:
        name, text = asked.verb, "; ".join(map(to_text, asked.formulas))
        title = f"{name} {text}"
    options = {option: value for option, value in question.options.items() if option in _PASSED_ON}
    try:
        result = getattr(symbolic_models, name)(text, question.kb, **options)
    except Undecided as stopped:
        result = Unanswered(question, "undecided", str(stopped))
    except InputError as error:
        if error.span is not None and error.span.source.name:
            raise
        kind = LimitError if isinstance(error, LimitError) else InputError
        raise kind(error.message, asked.span, error.hint) from None
    if isinstance(result, Results):
        return [Step(asked, f"{title}: {part}", each) for part, each in zip(result.titles, result, strict=True)]
    return [Step(asked, title, result)]
