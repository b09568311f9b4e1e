"""Columns and constants in SQL. A term is NULL exactly where its value is missing."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from symbolic_models.base.columns import Column, Kind, Value
from symbolic_models.formula.printing import Level
from symbolic_models.formula.sql.dialects import Dialect
from symbolic_models.formula.sql.logic import Test, atom

TRUTH_SPELLINGS = (("false", "f", "no", "n", "0"), ("true", "t", "yes", "y", "1"))


@dataclass(frozen=True)
class Term:
    """A Boolean is 1 or 0 in `text`. `kind` is None for a column that nothing is known of."""

    text: str
    kind: Kind | None
    level: Level = Level.ATOM
    nullable: bool = True
    wide: bool = False  # surely a 64-bit integer or a double
    value: Value | None = None  # of a constant
    stored: str = ""  # a text column as it is stored, markers and all
    markers: tuple[str, ...] = ()
    truths: tuple[Test, ...] = ()  # that it is false, that it is true
    spellings: tuple[str, ...] = ()  # of false and true

    def at_least(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"

    @property
    def is_whole(self) -> bool:
        return self.kind in (Kind.INTEGER, Kind.BOOLEAN)


def constant(dialect: Dialect, value: Value) -> Term:
    if isinstance(value, str | dt.date):
        kind = Kind.TEXT if isinstance(value, str) else Kind.DATE
        return Term(dialect.quote_string(str(value)), kind, nullable=False, value=value)
    kind = Kind.REAL if isinstance(value, float) else Kind.INTEGER
    return Term(dialect.number(value), kind, Level.SIGN if value < 0 else Level.ATOM, nullable=False, value=value)


def as_date(dialect: Dialect, term: Term) -> str:
    """A term that stands beside a date, where a string is a date too."""
    return dialect.dated.format(term.text) if term.value is None else dialect.date(str(term.value))


def column_term(dialect: Dialect, name: str, column: Column | None) -> Term:
    stored = dialect.quote_name(name)
    if column is None:
        return Term(stored, None, truths=_truths(dialect, stored))
    if column.kind is Kind.BOOLEAN:
        false, true = _truths(dialect, stored, column.labels, column.spellings)
        text = f"CASE WHEN {true.holds.text} THEN 1 WHEN {false.holds.text} THEN 0 END"
        return Term(text, Kind.BOOLEAN, truths=(false, true), spellings=column.labels)
    if column.kind is not Kind.TEXT:
        return Term(stored, column.kind)
    markers = _markers(column)
    text = dialect.exact_text.format(stored)
    for marker in markers:
        text = f"NULLIF({text}, {dialect.quote_string(marker)})"
    return Term(text, Kind.TEXT, stored=stored, markers=markers)


def _markers(column: Column) -> tuple[str, ...]:
    """The spellings of a missing cell in this column. Empty text is one in new rows too, unless it is a value here."""
    markers = set()
    if column.missing is not None:
        markers = {column.labels[code] for code in np.unique(column.values[column.missing])}
    return tuple(sorted(markers if "" in column.labels else markers | {""}))


def _truths(
    dialect: Dialect, stored: str, labels: tuple[str, ...] = (), spellings: Sequence[tuple[str, bool]] = ()
) -> tuple[Test, ...]:
    unknown = f"{stored} IS NULL"
    if not labels:
        false, true = (template.format(stored) for template in dialect.truths)
        return atom(false, true, unknown), atom(true, false, unknown)
    if labels == ("0", "1") and not spellings:
        return tuple(atom(f"{stored} = {digit}", f"{stored} <> {digit}", unknown) for digit in labels)
    # A column may mix `Yes` with `y`, and a loader may keep such words, or make Booleans of them, or 1 and 0.
    word = f"LOWER({dialect.as_text.format(stored)})"
    lists = []
    for truth, (label, usual) in enumerate(zip(labels, TRUTH_SPELLINGS, strict=True)):
        words = [label, *usual, *(spelling for spelling, meaning in spellings if meaning == truth)]
        lists.append(", ".join(map(dialect.quote_string, dict.fromkeys(map(str.lower, words)))))
    return tuple(atom(f"{word} IN ({each})", f"{word} NOT IN ({each})", unknown) for each in lists)
