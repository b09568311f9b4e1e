"""Tables of numbers as Python users give them, and new rows for what was learnt from one."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from symbolic_models.api.options import Source, SourceOptions
from symbolic_models.api.question import Question
from symbolic_models.api.sources import reading
from symbolic_models.base.errors import InputError
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.readers.source import read_table


def as_table(source: Source) -> Source:
    """Elsewhere a dict is a family of sets, which has no numbers; here lists of one length are columns."""
    if not isinstance(source, Mapping) or not all(isinstance(x, list | tuple | np.ndarray) for x in source.values()):
        return source
    if len({len(cells) for cells in source.values()}) > 1:
        raise InputError("the columns differ in length")
    return pl.DataFrame({str(name): cells for name, cells in source.items()}, strict=False)


def new_rows(question: Question, rows: Source, options: SourceOptions) -> KnowledgeBase:
    """How cells are spelt carries over from the source; how its file is laid out does not."""
    spelling = {name: value for name, value in question.options.items() if name in ("missing", "decimal", "dates")}
    return question.kb.over(read_table(as_table(rows), reading({**spelling, **options}), question.kb.universe.table))
