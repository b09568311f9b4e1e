"""What the functions return: results that show, export and draw themselves."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from symbolic_models.api.kept import Kept, KeptList, Looks
from symbolic_models.api.question import Question
from symbolic_models.api.record import Record, plain
from symbolic_models.api.shown import Shown
from symbolic_models.base.files import PathLike
from symbolic_models.base.progress import note
from symbolic_models.formula.nodes import Node
from symbolic_models.views.blocks import Block, Heading, printable
from symbolic_models.views.frames import frame_of_records

if TYPE_CHECKING:
    import networkx as nx
    import polars as pl


class _Answer(Shown):
    """What one result and a list of them share."""

    _question: Question

    def _formulas(self) -> Mapping[str, Node]:
        """The formulas that are the answer, by title: `format` prints them, and they are the roots of the graph."""
        return {}

    def _graph(self) -> nx.DiGraph:
        from symbolic_models.reasoning.formula_graph import formula_graph

        return formula_graph(self._question.kb, self._formulas(), self._question.sets)

    def _frame(self) -> pl.DataFrame:
        raise NotImplementedError

    @cached_property
    def graph(self) -> nx.DiGraph:
        """The hierarchy of the answer: its sub-formulas, the named models, and the features that they read."""
        return self._graph()

    def save_graph(self, path: PathLike) -> None:
        """Write the graph as .svg, .png, .dot, .graphml or .mmd."""
        from symbolic_models.views.graph_files import write_graph

        if cut := write_graph(self.graph, path):
            note(cut)

    def to_frame(self) -> Any:
        """The answer as a data frame: of pandas if the source was one, and otherwise of polars."""
        return self._question.frame(self._frame())

    def to_dict(self) -> Any:
        raise NotImplementedError

    def to_json(self) -> str:
        """What `--json` prints."""
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)

    def _exports(self) -> list[str]:
        """The formulas in the `format` asked for, if one was."""
        options = self._question.options
        formulas = map(self._question.formula, self._formulas().values() if options.get("format") else ())
        if options.get("format") == "sql":
            return [formula.to_sql(options.get("dialect") or "sqlite") for formula in formulas]
        return [formula.to_latex() for formula in formulas]

    def _comment(self, title: str) -> str:
        """One line, which stays a comment in the `format` asked for."""
        return f"{'--' if self._question.options.get('format') == 'sql' else '%'} {printable(title)}"

    def __str__(self) -> str:
        return "\n".join(self._exports()) or repr(self)

    @property
    def exit_status(self) -> int:
        """0 answered; 1 refuted, no solution, or no exact formula possible; 3 undecided."""
        return 0

    def _looks(self) -> Looks:
        return Looks(self.to_json(), tuple(self._blocks()), self._exports(), self.exit_status)


class Result(_Answer, Record):
    """The keys of the command's `--json` are its attributes.

    A verb's subclass declares them as fields, and gives `_blocks`. It may give `_formulas` or `_graph`, `_frame`
    and `exit_status`.
    """

    _question: Question

    def __dir__(self) -> list[str]:
        return list({*super().__dir__(), *self.keys()})

    def to_dict(self) -> dict[str, Any]:
        exports = self._exports()
        exported = {str(self._question.options["format"]): "\n".join(exports)} if exports else {}
        return Record.to_dict(self) | exported

    def _frame(self) -> pl.DataFrame:
        """One row of the keys. An answer that holds a list gives a row for each item instead."""
        return frame_of_records([self.to_dict()])

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Kept, (self._looks(), dict(self))

    def __deepcopy__(self, memo: object = None) -> Self:
        return self  # it is frozen, and a copy by way of pickle would lose the source

    __copy__ = __deepcopy__


_R = TypeVar("_R", bound=Result)


class Results(_Answer, list[_R], Generic[_R]):
    """A list of results, each shown under its title."""

    def __init__(self, question: Question, titled: Iterable[tuple[str, _R]]) -> None:
        self._question, self._titled = question, list(titled)
        super().__init__(result for _, result in self._titled)

    @property
    def titles(self) -> list[str]:
        """A title stays with its result when the list is sorted."""
        by_identity = {id(result): title for title, result in self._titled}
        return [by_identity.get(id(result), "") for result in self]

    @property
    def exit_status(self) -> int:
        """A definite failure outweighs a doubt."""
        statuses = {result.exit_status for result in self}
        return 1 if 1 in statuses else max(statuses, default=0)

    def to_dict(self) -> list[dict[str, Any]]:
        """What `--json` prints, as plain Python values."""
        return plain(self)

    def _blocks(self) -> Iterator[Block]:
        for title, result in zip(self.titles, self, strict=True):
            yield Heading(title)
            yield from result._blocks()

    def _formulas(self) -> Mapping[str, Node]:
        roots: dict[str, Node] = {}
        for title, result in zip(self.titles, self, strict=True):
            own = result._formulas()
            roots |= {title if len(own) == 1 else f"{title}: {part}": node for part, node in own.items()}
        return roots

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return KeptList, (self._looks(), list(self))

    if not TYPE_CHECKING:

        def __getattr__(self, key: str) -> Any:
            if not key.startswith("_") and any(key in each for each in self):
                raise AttributeError(f"this is a list of results, and each has its own `{key}`, as in result[0].{key}")
            return self.__getattribute__(key)

    def _exports(self) -> list[str]:
        exports = [(title, result._exports()) for title, result in zip(self.titles, self, strict=True)]
        return [line for title, lines in exports if lines for line in (self._comment(title), *lines)]

    def _frame(self) -> pl.DataFrame:
        return frame_of_records(
            [{"title": title} | each for title, each in zip(self.titles, self.to_dict(), strict=True)]
        )
