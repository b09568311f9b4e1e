"""`describe`: a formula in English."""

from collections.abc import Iterator, Mapping
from typing import Unpack

from symbolic_models.api.formula import Formula
from symbolic_models.api.options import Options, Source
from symbolic_models.api.question import ask
from symbolic_models.api.result import Result
from symbolic_models.api.verb import verb
from symbolic_models.formula.nodes import Node
from symbolic_models.knowledge.english.sentence import describe_model
from symbolic_models.views.blocks import Block, Paragraph


class Description(Result):
    """For the name of a model, a dataset or a feature, `definition` says its body in English too."""

    _node: Node
    formula: Formula
    text: str
    definition: str | None

    def _blocks(self) -> Iterator[Block]:
        yield Paragraph(self.text, *([f"By definition: {self.definition}"] if self.definition else []))

    def _formulas(self) -> Mapping[str, Node]:
        return {"described": self._node}


@verb
def describe(formula: str | Formula, source: Source = None, **options: Unpack[Options]) -> Description:
    """Say a formula in English, in the words of the source's glosses."""
    question = ask(source, options, formula)
    node = question.parse(formula)
    handle, meaning = question.formula(node), describe_model(question.kb, node)
    return Description(question, node, handle, text=handle.text, definition=None if meaning == handle.text else meaning)
