"""Two-valued logic in three-valued SQL.

A condition is kept as two clauses: one that is TRUE exactly where it holds, and one that is TRUE exactly where it
fails. Elsewhere each may be FALSE or NULL. AND and OR preserve this, and `not` swaps the two, so no NULL is negated.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

_RUN = 100  # SQLite counts each AND or OR in a row as a level, and allows 1,000


class Clause(NamedTuple):
    """`parts` joined by `word`. With no parts, it is the word's neutral constant."""

    parts: tuple[str, ...]
    word: str = "AND"

    @property
    def text(self) -> str:
        return chained(self.word, self.parts) or ("1 = 1" if self.word == "AND" else "1 = 0")


class Test(NamedTuple):
    holds: Clause
    fails: Clause

    def negated(self) -> Test:
        return Test(self.fails, self.holds)

    def case(self, value: str = "1") -> str:
        return value if self.holds == Clause(()) else f"CASE WHEN {self.holds.text} THEN {value} ELSE 0 END"


def chained(operator: str, parts: Sequence[str]) -> str:
    """The parts with an associative operator between them, in runs that no database finds too deep."""
    between = f" {operator} "
    while len(parts) > _RUN:
        parts = [f"({between.join(parts[start : start + _RUN])})" for start in range(0, len(parts), _RUN)]
    return between.join(parts)


def atom(holds: str, *fails: str) -> Test:
    """A plain condition, and the alternative ways in which it fails."""
    return Test(Clause((holds,)), Clause(fails, "OR"))


def all_of(tests: Sequence[Test]) -> Test:
    return Test(_join("AND", [test.holds for test in tests]), _join("OR", [test.fails for test in tests]))


def any_of(tests: Sequence[Test]) -> Test:
    return all_of([test.negated() for test in tests]).negated()


def _join(word: str, clauses: Iterable[Clause]) -> Clause:
    needed = [clause for clause in clauses if clause.parts or clause.word != word]
    for clause in needed:
        if not clause.parts or len(needed) == 1:
            return clause
    parts = (
        part
        for clause in needed
        for part in (clause.parts if clause.word == word or len(clause.parts) == 1 else [f"({clause.text})"])
    )
    return Clause(tuple(dict.fromkeys(parts)), word)
