"""`generate`: new models from the known ones, in English."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Unpack

import polars as pl

from symbolic_models.api.bounds import Limit, check_count, limit_of, support_of
from symbolic_models.api.formula import Formula
from symbolic_models.api.options import Options, Source
from symbolic_models.api.question import ask
from symbolic_models.api.record import Record, frame_of
from symbolic_models.api.result import Result
from symbolic_models.api.rule_output import check_rule_file, save_findings
from symbolic_models.api.verb import verb
from symbolic_models.base.deadline import current_deadline, overtime
from symbolic_models.base.errors import InputError
from symbolic_models.base.files import PathLike
from symbolic_models.formula.nodes import Node
from symbolic_models.knowledge.conditions.choice import Names
from symbolic_models.reasoning.generate.generating import generate_models
from symbolic_models.reasoning.generate.words import definition_of, model_names, plain_conditions
from symbolic_models.universe.protocol import Element
from symbolic_models.views.blocks import Block
from symbolic_models.views.generate import generated_blocks, negations_block

_LISTED = 20
_EXAMPLES = 3
_AFTER_THE_DEADLINE = 1_000  # models that are still put into words once the time has run out


class NewModel(Record):
    """`size` counts the leaves of the formula, and `count` the elements that satisfy it."""

    _node: Node
    name: str
    formula: Formula
    text: str
    size: int
    count: int
    examples: list[Element]


class NewModels(Result):
    """`complete` says that there are no others within the sizes and the support asked for."""

    models: list[NewModel]
    complete: bool
    stopped: str | None  # "time" or "memory", where that ended the list
    passed_over: int  # bare negations that would have crowded the page
    conditions: int
    elements: int

    @property
    def exit_status(self) -> int:
        return 3 if self.stopped and not self.models else 0

    def _blocks(self) -> Iterable[Block]:
        noun = self._question.kb.universe.noun
        yield from generated_blocks(self.models, self.conditions, self.elements, noun, self.complete, self.stopped)
        if self.passed_over:
            yield negations_block(self.passed_over)

    def _formulas(self) -> Mapping[str, Node]:
        return {model.name: model._node for model in self.models}

    def _frame(self) -> pl.DataFrame:
        return frame_of(NewModel, self.models)


@verb
def generate(
    source: Source,
    *,
    limit: Limit = _LISTED,
    min_size: int | None = None,
    max_size: int | None = None,
    xor: bool = False,
    min_support: float | str | None = None,
    use: Names = None,
    ignore: Names = None,
    output: PathLike | None = None,
    **options: Unpack[Options],
) -> NewModels:
    """Combine the known models into new ones, shortest first, one for each extension that has no name yet.

    limit: how many, which also bounds the work; with "all" or None, all of them.
    min_size, max_size: the fewest and the most leaves. By default the list starts at 1, or at 2 where
    more than ten bare negations would take over half of it.
    xor: allow `xor` beside `and`, `or` and `not`.
    min_support: the fewest elements that a model must have, or a share such as 0.05 or "5%".
    use, ignore: the only columns and models to use, and those to leave out.
    output: a .rules file for the source with the new models, named and glossed.
    """
    most = limit_of(limit, _LISTED, least=1)
    for name, value in (("min-size", min_size), ("max-size", max_size)):
        if value is not None:
            check_count(name, value, 1)
    if min_size is not None and max_size is not None and max_size < min_size:
        raise InputError(f"--min-size {min_size} is above --max-size {max_size}")
    check_rule_file(output)
    question = ask(source, options, output=output)
    kb = question.kb
    if kb.scope.is_empty:
        raise InputError(f"there is no {kb.universe.noun} to make models of")
    support = support_of(min_support, kb.scope.count)
    if support >= kb.scope.count:  # nothing new is so large, which a search would show only by trying everything
        max_size = 1
    conditions = plain_conditions(kb, use, ignore)
    found = generate_models(kb, conditions, most, max_size, bool(xor), support, min_size)
    deadline = current_deadline()
    with overtime():
        models: list[NewModel] = []
        for name, each in zip(model_names(kb, (each.formula for each in found.models)), found.models, strict=True):
            if len(models) >= _AFTER_THE_DEADLINE and deadline.expired:
                found = replace(found, complete=False, stopped="time")
                break
            formula, dataset = question.formula(each.formula), each.dataset
            examples = dataset.members(_EXAMPLES)
            models.append(NewModel(each.formula, name, formula, formula.text, each.size, dataset.count, examples))
        if output is not None:
            save_findings(kb, [definition_of(kb, each.name, each._node) for each in models], "new model", output)
    return NewModels(
        question, models, found.complete, found.stopped, found.passed_over, len(conditions), kb.scope.count
    )
