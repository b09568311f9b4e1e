"""Targets, masks and weights as Python users give them, in the terms that the engine takes."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

from symbolic_models.api.dataset import Dataset
from symbolic_models.api.formula import Formula
from symbolic_models.base.errors import InputError
from symbolic_models.base.progress import note
from symbolic_models.knowledge.knowledge_base import KnowledgeBase


def prepared(value: Any, kb: KnowledgeBase, index: Any) -> Any:
    """`index` is that of a pandas source, or None. pandas aligns by label, and the engine by position."""
    if isinstance(value, Formula):
        return str(value)
    if isinstance(value, Dataset):
        return set(value)
    if isinstance(value, Mapping):
        return {title: prepared(each, kb, index) for title, each in value.items()}
    if isinstance(value, list | tuple) and value and not isinstance(value[0], int | float):
        return [prepared(each, kb, index) for each in value]
    if index is None:
        return value
    if hasattr(value, "get_indexer"):  # an Index
        return set(value) if kb.ground.key else _labelled(value, index)
    if hasattr(value, "reindex"):
        return _aligned(value, index)
    if not kb.ground.key and _could_be_labels(value, index):
        note("the numbers are read as rows from 1; for labels of the frame's index, give them as a pandas Index")
    return value


def _labelled(labels: Any, index: Any) -> Any:
    if len(unknown := labels[~labels.isin(index)]):
        raise InputError(f"the frame's index has no label {unknown.tolist()[0]!r}")
    mask = index.isin(labels)
    if not index.is_unique and mask.sum() != len(labels):
        raise InputError("the labels repeat, so they do not say which rows are meant", hint="give a Boolean mask")
    return mask


def _aligned(value: Any, index: Any) -> Any:
    theirs = value.index
    if len(theirs) != len(index) or theirs.equals(index):
        return value
    if index.is_unique and theirs.is_unique and theirs.isin(index).all():
        return value.reindex(index)
    note(f"the index of the {type(value).__name__} does not match the frame's, so its values are taken in order")
    return value


def _could_be_labels(value: Any, index: Any) -> bool:
    """Whether these are numbers of rows that the index would take for other rows."""
    if not isinstance(value, set | frozenset | list) or not value or len(value) == len(index):
        return False
    if not all(isinstance(each, Integral) for each in value) or not index.is_unique:
        return False
    places = index.get_indexer(numbers := list(value))
    return bool((places >= 0).all()) and (places + 1).tolist() != numbers
