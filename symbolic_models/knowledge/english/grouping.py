"""Claims joined by connectives, so that the grouping cannot be misread.

Bare words bind tightest, then commas, then semicolons; deeper than that come brackets. A phrase that is open to the
right ("there is … such that …", "if …, then …") either comes last or is bracketed.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from symbolic_models.base.wording import listed
from symbolic_models.knowledge.english.clauses import Claim, Clause, Group, Level, Part, Phrase, Role
from symbolic_models.knowledge.english.lists import merged

_JOINTS = {Level.WORD: " ", Level.COMMA: ", ", Level.SEMICOLON: "; "}
_ALWAYS_BRACKETED = Level.SEMICOLON + 1


def conjunction(claims: Sequence[Claim]) -> Claim:
    return Claim(group("and", [claim.yes for claim in claims]), group("or", [claim.no for claim in claims]))


def disjunction(claims: Sequence[Claim]) -> Claim:
    return conjunction([claim.opposite() for claim in claims]).opposite()


def implication(premise: Claim, conclusion: Claim) -> Claim:
    condition, result = phrase(premise.yes), phrase(conclusion.yes)
    text = f"if {condition.within(Level.SEMICOLON).text}, then {_last(result).text}"
    return Claim(Phrase(text, max(Level.WORD, result.level), open=True), group("and", [premise.yes, conclusion.no]))


def equivalence(left: Claim, right: Claim) -> Claim:
    sides = [phrase(left.yes), phrase(right.yes)]
    is_brief = all(side.level == Level.CLAUSE or side.subject is not None for side in sides)
    joint = " if and only if " if is_brief else ", if and only if "
    text = f"{sides[0].within(Level.WORD).text}{joint}{_last(sides[1], Level.WORD).text}"
    if all(isinstance(side.yes, Clause) and not side.yes.denied for side in (left, right)) and left != right:
        one = Phrase(f"{phrase(group('or', [left.yes, right.yes])).text}, but not both", _ALWAYS_BRACKETED)
    else:
        one = _enumerated("exactly one of these holds", sides)
    return Claim(Phrase(text, _ALWAYS_BRACKETED), one)


def parity(claims: Sequence[Claim]) -> Claim:
    """An exclusive or of any number of claims."""
    if len(claims) == 2:
        return equivalence(*claims).opposite()
    items = [phrase(claim.yes) for claim in claims]
    return Claim(_enumerated("an odd number of these hold", items), _enumerated("an even number of these hold", items))


def group(word: str, parts: Sequence[Part]) -> Part:
    if word == "and":
        parts = _without_needless_missing(parts)
    flat: dict[Clause | Phrase, None] = {}
    for part in parts:
        if not isinstance(part, Group):
            flat[part] = None
        elif part.word == word:
            flat.update(dict.fromkeys(part.parts))
        else:
            flat[_joined(part, nested=True)] = None
    return Group(word, tuple(flat)) if len(flat) > 1 else next(iter(flat))


def phrase(part: Part) -> Phrase:
    """The finished words."""
    if isinstance(part, Clause):
        return Phrase(f"{part.subject} {part.predicate}", subject=part.subject)
    return _joined(part, nested=False) if isinstance(part, Group) else part


def _joined(whole: Group, nested: bool) -> Phrase:
    items = sorted(merged(whole.word, whole.parts), key=lambda item: item.open)
    if len(items) == 1:
        return items[0]
    items = [*(item.within(Level.COMMA) for item in items[:-1]), _last(items[-1], Level.COMMA)]
    level = Level(max(item.level for item in items) + 1)
    subject = items[0].subject if len({item.subject for item in items}) == 1 else None
    texts = [items[0].text, *(item.text.removeprefix(f"{subject} " if subject else "") for item in items[1:])]
    if level == Level.WORD and not nested:
        text = listed(texts, whole.word)
    else:
        text = f"{_JOINTS[level]}{whole.word} ".join(texts)
    if nested and whole.word == "or" and subject is None:
        text = f"either {text}"
    return Phrase(text, level, subject, items[-1].open)


def _last(item: Phrase, level: int = Level.SEMICOLON) -> Phrase:
    """With nothing after it, a phrase may stay open."""
    return item.bracketed() if item.level > level else item


def _enumerated(lead: str, items: Iterable[Phrase]) -> Phrase:
    numbered = [f"({number}) {_last(item, Level.COMMA).text}" for number, item in enumerate(items, 1)]
    return Phrase(f"{lead}: {'; '.join(numbered)}", _ALWAYS_BRACKETED)


def _without_needless_missing(parts: Sequence[Part]) -> list[Part]:
    """Beside "x is above 2", "x is at most 5 or missing" can do without its last two words."""
    bounds = (Role.LOWER_BOUND, Role.UPPER_BOUND)
    present = {part.subject for part in parts if isinstance(part, Clause) and part.role in bounds and not part.denied}

    def is_needless(part: Clause | Phrase) -> bool:
        return isinstance(part, Clause) and part.role is Role.MISSING and not part.denied and part.subject in present

    def trimmed(part: Part) -> Part:
        if not isinstance(part, Group) or part.word != "or":
            return part
        kept = tuple(each for each in part.parts if not is_needless(each)) or part.parts
        return kept[0] if len(kept) == 1 else replace(part, parts=kept)

    return [trimmed(part) for part in parts]
