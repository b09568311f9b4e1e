"""`all`, `any`, `count` and `sum` in words."""

from __future__ import annotations

import re
from dataclasses import dataclass

from symbolic_models.knowledge.english.clauses import Claim, Clause, Level, Part, Phrase
from symbolic_models.knowledge.english.grouping import conjunction, implication, phrase
from symbolic_models.knowledge.english.terms import Gaps, Term
from symbolic_models.knowledge.english.words import NEGATIVE, with_article

_AMOUNTS = {
    "==": ("exactly", None),
    ">": ("more than", "at most"),
    ">=": ("at least", "fewer than"),
    "<": ("fewer than", "at least"),
    "<=": ("at most", "more than"),
}


@dataclass(frozen=True)
class Binding:
    """`integer` `d` `from 1 to n`."""

    noun: str
    variable: str
    extent: str = ""

    @property
    def one(self) -> str:
        return f"{self.noun} {self.variable} {self.extent}".rstrip()

    @property
    def many(self) -> str:
        return f"{self.noun}s {self.variable} {self.extent}".rstrip()

    def predicate(self, body: Part | None) -> str | None:
        """What a lone clause says of the variable, where the variable can be left out: "every cell is filled"."""
        if self.extent or not isinstance(body, Clause):
            return None
        named_again = re.search(rf"(?<!\w){re.escape(self.variable)}(?!\w)", body.predicate)
        is_about_it = body.subject in (self.variable, f"{self.noun} {self.variable}")
        return body.predicate if is_about_it and not named_again else None


@dataclass(frozen=True, kw_only=True)
class Count(Term):
    binding: Binding
    body: Part | None


def existence(binding: Binding, conditions: list[Claim]) -> Claim:
    body = conjunction(conditions) if conditions else None
    if body is not None and (predicate := binding.predicate(body.yes)):
        is_negative = NEGATIVE.search(predicate) and binding.predicate(body.no)
        none = f"every {binding.noun} {binding.predicate(body.no)}" if is_negative else f"no {binding.noun} {predicate}"
        return Claim(Phrase(f"some {binding.noun} {predicate}"), Phrase(none))
    yes = body.yes if body else None
    return Claim(
        _such_that(f"there is {with_article(binding.one)}", yes), _such_that(f"there is no {binding.one}", yes)
    )


def universality(binding: Binding, condition: Claim | None, body: Claim) -> Claim:
    exception = existence(binding, [*filter(None, [condition]), body.opposite()])
    if condition is None and (predicate := binding.predicate(body.yes)):
        every = Claim(Phrase(f"every {binding.noun} {predicate}"), exception.yes)
        return exception.opposite() if NEGATIVE.search(predicate) else every
    if condition is None and isinstance(body.yes, Clause) and not body.yes.denied:
        return Claim(Phrase(f"{phrase(body.yes).text} for every {binding.one}", Level.WORD), exception.yes)
    said = phrase((body if condition is None else implication(condition, body)).yes)
    return Claim(Phrase(f"for every {binding.one}, {said.text}", max(said.level, Level.WORD), open=True), exception.yes)


def count(binding: Binding, conditions: list[Claim]) -> Count:
    body = conjunction(conditions).yes if conditions else None
    if (predicate := _plural_predicate(binding, body)) is not None:
        return Count(f"the number of {binding.noun}s that {predicate}", operator="count", binding=binding, body=body)
    return Count(f"({_such_that(f'the number of {binding.many}', body).text})", binding=binding, body=body)


def total(binding: Binding, condition: Claim | None, term: Term) -> Term:
    lead = f"the sum of {term.inner} over all {binding.many}"
    gaps = Gaps.NONE if term.gaps is Gaps.NONE else Gaps.UNKNOWN
    return Term(f"({_such_that(lead, condition.yes if condition else None).text})", gaps)


def counted_claim(operator: str, counting: Count, number: int, literally: Claim) -> Claim:
    """A count compared with a number: "exactly 3 cells are filled". No amount says "not 3", so that stays literal."""
    binding, body = counting.binding, counting.body

    def amount(words: str) -> Phrase:
        if (plural := _plural_predicate(binding, body)) is not None:
            said = f"{binding.noun} {binding.predicate(body)}" if number == 1 else f"{binding.noun}s {plural}"
            return Phrase(f"{words} {number} {said}")
        lead = f"there is {words} 1 {binding.one}" if number == 1 else f"there are {words} {number} {binding.many}"
        return _such_that(lead, body)

    yes, no = _AMOUNTS[operator]
    return Claim(amount(yes), literally.no if no is None else amount(no))


def _plural_predicate(binding: Binding, body: Part | None) -> str | None:
    predicate = binding.predicate(body) or ""
    return f"are {predicate[3:]}" if re.match(r"is (?!(?:not )?an? )", predicate) else None


def _such_that(lead: str, body: Part | None) -> Phrase:
    if body is None:
        return Phrase(lead)
    said = phrase(body)
    return Phrase(f"{lead} such that {said.text}", max(said.level, Level.WORD), open=True)
