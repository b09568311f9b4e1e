"""From whatever a user gives as a source to a knowledge base, and back to the source's own rows."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import polars as pl

from symbolic_models.api.options import Source, SourceOptions
from symbolic_models.base.bits import Mask
from symbolic_models.base.errors import InputError
from symbolic_models.base.progress import note
from symbolic_models.knowledge import loading
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.knowledge.rule_files import read_options
from symbolic_models.language.declarations import ReadsTable, SetsUniverse, TableUniverse
from symbolic_models.readers.options import ReadOptions
from symbolic_models.readers.source import original_rows
from symbolic_models.readers.text import suffix_of
from symbolic_models.universe.protocol import Dataset
from symbolic_models.views.frames import is_pandas

_RULES_TEXT = re.compile(r"\n|^\s*universe\s+\w+(\s+in\s|\()")


class Loaded:
    """A source that has been read: the public knowledge base, which holds the engine's own."""

    _kb: KnowledgeBase
    _pandas: Any = None  # where it was read from pandas, that frame's index, as a frame with no columns


def pandas_behind(source: Source) -> Any:
    """The pandas frame whose index labels the rows, or None."""
    return source._pandas if isinstance(source, Loaded) else source if is_pandas(source) else None


def reading(options: Mapping[str, Any]) -> ReadOptions:
    return ReadOptions(**{field.name: options.get(field.name) for field in fields(ReadOptions)})


def holds_rules(source: Source) -> bool:
    """Whether this is a knowledge base, a rule file or a rule file's text, and so more than data."""
    is_rule_file = isinstance(source, str | os.PathLike) and suffix_of(source) == ".rules"
    return is_rule_file or isinstance(source, Loaded | KnowledgeBase) or _is_rules_text(source)


def _is_rules_text(source: Source) -> bool:
    return isinstance(source, str) and _RULES_TEXT.search(source) is not None


def open_source(source: Source, options: Mapping[str, Any], texts: Sequence[str] = ()) -> KnowledgeBase:
    """With no source, the names in `texts` are free Boolean variables."""
    engine = options.get("engine")
    if isinstance(source, Loaded | KnowledgeBase):
        _refuse(options, "a knowledge base has been read already", "give it to load()")
        return source._kb if isinstance(source, Loaded) else source
    if source is None:
        if not texts:
            raise InputError("a source is needed: a table, a set family or a rule file")
        _refuse({**options, "engine": None}, "there is no source")
        return loading.of_variables(texts, engine)
    if _is_rules_text(source):
        _refuse({**options, "engine": None}, "rules say for themselves how their data is read")
        kb = loading.from_rules(source, engine=engine)
    else:
        kb = loading.load(source, reading(options), options.get("key"), options.get("background"), engine)
    for text in kb.notes:
        note(text)
    return kb


def _refuse(options: Mapping[str, Any], reason: str, hint: str | None = None) -> None:
    for name in SourceOptions.__annotations__:
        if options.get(name) is not None:
            raise InputError(f"`{name}` does not apply, as {reason}", hint=hint)


def input_files(kb: KnowledgeBase) -> list[str | Path]:
    """Each file that a knowledge base was read from: the rules, what they include, and their data."""
    files: list[str | Path] = [kb.path] if kb.path else []
    for each in (kb.ground.declaration, *kb.declarations):
        if isinstance(each, TableUniverse | SetsUniverse | ReadsTable):
            files += [each.file.path, *(str(value) for name, value in each.file.options if name == "background")]
        if each is not None and each.span is not None:
            files.append(each.span.source.name)
    return list(dict.fromkeys(files))


def mask_of(kb: KnowledgeBase, dataset: Dataset) -> Mask:
    return listed_universe(kb.universe, "a Boolean array").mask(dataset)


def rows_as_given(
    kb: KnowledgeBase, source: Source, options: Mapping[str, Any], dataset: Dataset
) -> pl.DataFrame | None:
    """A table's rows with their cells spelt as in the source, or None where there is no such source."""
    if kb.universe.table is not None and not holds_rules(source):
        return original_rows(source, reading(options), mask_of(kb, dataset))
    if isinstance(declared := kb.ground.declaration, TableUniverse):
        return original_rows(declared.file.path, read_options(declared.file), mask_of(kb, dataset))
    return None
