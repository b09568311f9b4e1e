"""A formula as Python users hold it: its text, which can also be evaluated, combined and exported."""

from __future__ import annotations

import html
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NoReturn, Unpack

from symbolic_models.api.keywords import refuse_unknown
from symbolic_models.api.options import Source, SourceOptions
from symbolic_models.api.portable import Outline, outline
from symbolic_models.api.sources import holds_rules, mask_of, open_source, reading
from symbolic_models.base.bits import Mask
from symbolic_models.base.columns import Column, Table
from symbolic_models.base.errors import InputError
from symbolic_models.formula.fold import size
from symbolic_models.formula.nodes import And, Junction, Node, Or, Xor, join, negate
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.knowledge.meaning import Meaning
from symbolic_models.readers.source import read_table


class Formula:
    """It prints as its text, equals that string, and is accepted wherever text is.

    `evaluate` and the exports inline the definitions, and include the `where` of the question.
    """

    def __init__(self, kb: KnowledgeBase, node: Node, sets: bool = False) -> None:
        self._kb, self._node, self._sets = kb, node, sets

    @property
    def size(self) -> int:
        """The number of leaves."""
        return size(self._node)

    @cached_property
    def text(self) -> str:
        """The formula in English."""
        from symbolic_models.knowledge.english.sentence import to_english

        return to_english(self._kb, self._node)

    @property
    def features(self) -> list[str]:
        """The features that it reads, directly or through its models."""
        return list(self._kb.features_of(self._node))

    @cached_property
    def _core(self) -> Node:
        return self._kb.exportable(self._node)

    @cached_property
    def _columns(self) -> Mapping[str, Column]:
        table = self._kb.universe.table
        return table.columns if table else {}

    def evaluate(self, source: Source, **options: Unpack[SourceOptions]) -> Mask:
        """Whether it holds, for each row of a table or each element of another source, in order."""
        refuse_unknown("evaluate", options, SourceOptions.__annotations__)
        own = self._kb
        if own.universe.table is not None and not holds_rules(source):
            moved = own.over(read_table(source, reading(options), like=Table(self._columns, 0)))
            return mask_of(moved, moved.extension(self._node))
        other = open_source(source, options)
        if other.universe.table is not None:
            moved = own.over(other.universe.table)
        else:
            moved = KnowledgeBase(Meaning(other.ground, own.declarations), condition=own.condition)
        return mask_of(moved, moved.extension(self._node)) & mask_of(other, other.scope)

    def to_sql(self, dialect: str = "sqlite") -> str:
        """A condition for a WHERE clause, which selects the same rows, missing cells included."""
        from symbolic_models.formula.sql.writing import to_sql

        return to_sql(self._core, dialect, self._columns)

    def to_latex(self) -> str:
        """Mathematics, without `$` round it."""
        from symbolic_models.formula.latex import to_latex

        return to_latex(self._core, self._sets)

    def to_sympy(self) -> Any:
        """A Boolean expression over a symbol for each feature."""
        from symbolic_models.formula.sympy_form import to_sympy

        return to_sympy(self._core, [name for name, column in self._columns.items() if column.missing is not None])

    def to_pyeda(self) -> Any:
        """A Boolean expression over a variable for each condition."""
        from symbolic_models.formula.pyeda_form import to_pyeda

        return to_pyeda(self._core)

    def _joined(self, connective: type[Junction], other: Formula | str, reflected: bool = False) -> Formula:
        node = self._kb.parse(text_of(other))
        if isinstance(other, Formula) and other._kb is not self._kb and other._core != self._kb.exportable(node):
            raise InputError("the two formulas differ in their `where` or their definitions", hint="join their texts")
        joined = join(connective, [node, self._node] if reflected else [self._node, node])
        return Formula(self._kb, self._kb.check(joined), self._sets)

    def __and__(self, other: Formula | str) -> Formula:
        return self._joined(And, other)

    def __or__(self, other: Formula | str) -> Formula:
        return self._joined(Or, other)

    def __xor__(self, other: Formula | str) -> Formula:
        return self._joined(Xor, other)

    def __rand__(self, other: str) -> Formula:
        return self._joined(And, other, reflected=True)

    def __ror__(self, other: str) -> Formula:
        return self._joined(Or, other, reflected=True)

    def __rxor__(self, other: str) -> Formula:
        return self._joined(Xor, other, reflected=True)

    def __invert__(self) -> Formula:
        return Formula(self._kb, negate(self._node), self._sets)

    def __bool__(self) -> NoReturn:
        raise TypeError("a formula has no truth value of its own; join formulas with &, | and ~")

    @cached_property
    def _written(self) -> str:
        return to_text(self._node, self._sets)

    def __repr__(self) -> str:
        return self._written

    def __format__(self, spec: str) -> str:
        return format(self._written, spec)

    def _repr_html_(self) -> str:
        return f"<code>{html.escape(self._written)}</code>"

    def __contains__(self, text: str) -> bool:
        return text in self._written

    def __eq__(self, other: object) -> bool:
        return self._written == str(other) if isinstance(other, Formula | str) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._written)

    def __getstate__(self) -> dict[str, Any]:
        # The sentence and the core formula may depend on the data, so they are worked out while it is here.
        kept = {name: getattr(self, name) for name in ("_node", "_sets", "_core", "text")}
        return kept | {"outline": outline(self._kb, self._node, self._columns)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        sketch: Outline = state.pop("outline")
        columns = sketch.shape.columns if isinstance(sketch.shape, Table) else {}
        self.__dict__.update(state, _kb=sketch.knowledge_base(), _columns=columns)


def text_of(formula: object) -> str:
    """The text of what a user gave as a formula."""
    if not isinstance(formula, str | Formula):
        hint = "the source comes second" if hasattr(formula, "columns") else "write it as in 'x > 3'"
        raise InputError(f"a formula is written as text, and this is of type {type(formula).__name__}", hint=hint)
    return str(formula)
