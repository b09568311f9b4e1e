"""A source, opened for one question, with the way that the user wants the answer written."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from symbolic_models.api.formula import Formula, text_of
from symbolic_models.api.keywords import refuse_to_overwrite
from symbolic_models.api.options import Options, Source
from symbolic_models.api.sources import input_files, mask_of, open_source, pandas_behind
from symbolic_models.base.errors import InputError
from symbolic_models.base.files import PathLike
from symbolic_models.base.progress import note
from symbolic_models.formula.nodes import Node
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.universe.protocol import Dataset
from symbolic_models.views.elements import element_frame
from symbolic_models.views.frames import is_pandas, like_source


@dataclass(frozen=True, eq=False)
class Question:
    kb: KnowledgeBase
    source: Source
    options: Options

    @property
    def sets(self) -> bool:
        return bool(self.options.get("sets"))

    def parse(self, text: str | Formula, unknowns: bool = False) -> Node:
        """The checked node of the user's text. A value that no element has gets a note, as it may be misspelt."""
        node = self.kb.parse(text_of(text), unknowns)
        if not unknowns:
            for warning in self.kb.unseen_values(node):
                note(warning)
        return node

    def formula(self, node: Node) -> Formula:
        """The handle that a result gives out."""
        return Formula(self.kb, node, self.sets)

    def show(self, node: Node) -> str:
        """A formula's text in the notation asked for. Views take this function."""
        return str(self.formula(node))

    def rows(self, dataset: Dataset) -> Any:
        """All these elements as a frame. A pandas or polars source gives its own rows, with their index and types."""
        if is_pandas(self.source):
            return self.source[mask_of(self.kb, dataset)]
        if isinstance(self.source, pl.DataFrame):
            return self.source.filter(mask_of(self.kb, dataset))
        rows = self.frame(element_frame(self.kb, dataset))
        return rows if self.index is None else rows.set_axis(self.index[mask_of(self.kb, dataset)])

    def frame(self, frame: pl.DataFrame) -> Any:
        """A user who gave pandas gets pandas."""
        return like_source(frame, pandas_behind(self.source))

    @property
    def index(self) -> Any:
        """That of a pandas source, or None."""
        return getattr(pandas_behind(self.source), "index", None)


def ask(
    source: Source, options: Options, text: str | Formula | None = None, output: PathLike | None = None
) -> Question:
    """Open the source and narrow it by `where`.

    Given a `text`, no source means that its names are free variables. `output` is a file that the verb will write,
    and is refused if the source reads it.
    """
    where = options.get("where")
    if not isinstance(where, str | Formula | None):
        hint = "to narrow by a mask, give the frame's own rows as the source"
        raise InputError(f"`where` is a formula written as text, not of type {type(where).__name__}", hint=hint)
    texts = [] if text is None else [text_of(each) for each in (text, where) if each is not None]
    question = Question(open_source(source, options, texts), source, options)
    if output is not None:
        refuse_to_overwrite(output, *input_files(question.kb))
    if where is None:
        return question
    return Question(question.kb.where(question.parse(where)), source, options)


def refuse_format(options: Options, answer: str) -> None:
    if options.get("format"):
        raise InputError(f"{answer} is no formula, so it has no format", hint="use to_json(), to_frame() or graph=")
