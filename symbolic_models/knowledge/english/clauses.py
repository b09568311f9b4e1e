"""The pieces that sentences are made of: clauses that can still be merged, and phrases that are finished."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum


class Level(IntEnum):
    """The weightiest joint in a phrase. Phrases are joined one level above the highest of them."""

    CLAUSE = 0
    WORD = 1  # a and b
    COMMA = 2  # a and b, or c
    SEMICOLON = 3  # a and b, or c; and d


class Role(IntEnum):
    """What a clause says, in the order in which clauses on one subject are told."""

    VALUE = 0  # first, because "above 9 or 7" would mislead
    LOWER_BOUND = 1
    UPPER_BOUND = 2
    QUALITY = 3
    MISSING = 4


@dataclass(frozen=True)
class Phrase:
    text: str
    level: int = Level.CLAUSE
    subject: str | None = None  # set where the text starts with it, and is about nothing else
    open: bool = False  # its last part would take in whatever came next, as after "such that"

    def bracketed(self) -> Phrase:
        return Phrase(f"({self.text})")

    def within(self, level: int) -> Phrase:
        """This phrase, fit to stand where more follows and nothing weightier than `level` may."""
        return self.bracketed() if self.open or self.level > level else self


@dataclass(frozen=True)
class Clause:
    """`n` `is` `a multiple of` `3`. Only "is" is ever `denied`; other verbs hold their negation in their words."""

    subject: str
    verb: str
    tail: str
    stem: str = ""  # ends in a preposition
    denied: bool = False
    role: Role = Role.QUALITY

    @property
    def complement(self) -> str:
        return f"{self.stem} {self.tail}".strip()

    @property
    def predicate(self) -> str:
        return f"{self.verb}{' not' * self.denied} {self.complement}".rstrip()


@dataclass(frozen=True)
class Group:
    """Parts under "and" or "or" that an enclosing group of the same word may still take in."""

    word: str
    parts: tuple[Clause | Phrase, ...]


Part = Clause | Phrase | Group


@dataclass(frozen=True)
class Claim:
    """A condition said both ways, so that a negation never has to be wrapped around a sentence."""

    yes: Part
    no: Part

    def opposite(self) -> Claim:
        return Claim(self.no, self.yes)


def being(subject: str, tail: str, stem: str = "", role: Role = Role.QUALITY) -> Claim:
    """`subject is …` and `subject is not …`."""
    clause = Clause(subject, "is", tail, stem, role=role)
    return Claim(clause, replace(clause, denied=True))
