"""`load`: a source, read once for many questions."""

from typing import Unpack

from symbolic_models.api.knowledge_base import KnowledgeBase
from symbolic_models.api.options import LoadOptions, Options, Source
from symbolic_models.api.question import ask
from symbolic_models.api.sources import pandas_behind
from symbolic_models.api.verb import verb


@verb
def load(source: Source, **options: Unpack[LoadOptions]) -> KnowledgeBase:
    """The knowledge base of a file, a frame, an array, a dict of sets or the text of a rule file.

    Every function takes it as its source.
    """
    kb, frame = ask(source, Options(**options)).kb, pandas_behind(source)
    return KnowledgeBase._of(kb, None if frame is None else frame.iloc[:, :0].copy())
