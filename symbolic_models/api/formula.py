"""A formula as Python users hold it: its text, which can also be evaluated, combined and exported."""

from __future__ import annotations

import html
from functools import cached_property
from typing import Any, NoReturn, Unpack

from symbolic_models.api.options import Source, SourceOptions
from symbolic_models.api.sources import holds_rules, open_source, reading
from symbolic_models.base.bits import Mask
from symbolic_models.base.errors import InputError
from symbolic_models.formula.fold import size
from symbolic_models.formula.nodes import TRUE, And, Junction, Node, Or, Xor, join, negate
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.ground import listed_universe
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

    def evaluate(self, source: Source, **options: Unpack[SourceOptions]) -> Mask:
        """Whether it holds, for each row of a table or each element of another source, in order."""
        own = self._kb
        if own.universe.table is not None and not holds_rules(source):
            return _mask(own.over(read_table(source, reading(options), like=own.universe.table)), self._node)
        other = open_source(source, options)
        if other.universe.table is not None:
            moved = own.over(other.universe.table)
        else:
            moved = KnowledgeBase(Meaning(other.ground, own.declarations), condition=own.condition)
        return _mask(moved, self._node) & _mask(other, TRUE)

    def to_sql(self, dialect: str = "sqlite") -> str:
        """A condition for a WHERE clause, which selects the same rows, missing cells included."""
        from symbolic_models.formula.sql import to_sql

        table = self._kb.universe.table
        return to_sql(self._kb.exportable(self._node), dialect, table.columns if table else {})

    def to_latex(self) -> str:
        from symbolic_models.formula.latex import to_latex

        return to_latex(self._kb.exportable(self._node))

    def to_sympy(self) -> Any:
        from symbolic_models.formula.sympy_form import to_sympy

        return to_sympy(self._kb.exportable(self._node))

    def to_pyeda(self) -> Any:
        from symbolic_models.formula.pyeda_form import to_pyeda

        return to_pyeda(self._kb.exportable(self._node))

    def _joined(self, connective: type[Junction], other: Formula | str, reflected: bool = False) -> Formula:
        node = self._kb.parse(text_of(other))
        from_elsewhere = isinstance(other, Formula) and other._kb is not self._kb
        if from_elsewhere and other._kb.exportable(other._node) != self._kb.exportable(node):  # type: ignore[union-attr]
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


def _mask(kb: KnowledgeBase, node: Node) -> Mask:
    return listed_universe(kb.universe, "a Boolean array").mask(kb.extension(node))


def text_of(formula: object) -> str:
    """The text of what a user gave as a formula."""
    if not isinstance(formula, str | Formula):
        raise InputError(
            f"a formula is written as text, and this is a {type(formula).__name__}", hint="the source comes second"
        )
    return str(formula)
