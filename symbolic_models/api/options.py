"""The keywords that all functions share. `cli.options` has their twins."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from symbolic_models.base.files import PathLike
from symbolic_models.base.progress import Listener

if TYPE_CHECKING:
    from symbolic_models.api.formula import Formula

Source = Any
"""A path, a data frame, a 2-D array, a dict of sets, the text of a rule file, or a knowledge base from `load`."""


class SourceOptions(TypedDict, total=False):
    """How a source is read. A knowledge base has been read already, so it takes none of these."""

    key: str | None
    background: Any
    engine: Literal["bitsets", "bdd"] | None
    missing: str | Sequence[str] | None
    sheet: str | int | None
    separator: str | None
    decimal: str | None
    dates: str | None
    header_row: int | None
    encoding: str | None


class LoadOptions(SourceOptions, total=False):
    where: "str | Formula | None"
    time_limit: float | None
    listener: Listener | None  # hears the notes and the progress, in place of `logging`


class Options(LoadOptions, total=False):
    graph: PathLike | None
    sets: bool
    format: Literal["sql", "latex"] | None
    dialect: str | None
