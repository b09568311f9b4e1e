"""Clauses merged into lists: "odor is not almond, anise or none", "milk and eggs are both true"."""

from collections import Counter
from collections.abc import Hashable, Sequence

from symbolic_models.base.wording import listed
from symbolic_models.knowledge.english.clauses import Clause, Level, Phrase, Role

_SHARED = (Role.VALUE, Role.MISSING)  # what several subjects may have in common
_INCLUSIVE = (("at least ", "at most "), ("on or after ", "on or before "))


def merged(word: str, parts: Sequence[Clause | Phrase]) -> list[Phrase]:
    """The parts of an "and" or an "or" as fewer phrases, with those on one subject side by side."""
    mentions = Counter(part.subject for part in parts)
    topics: dict[Hashable, list[Clause | Phrase]] = {}
    for part in parts:
        if isinstance(part, Clause) and part.role in _SHARED and not part.denied and mentions[part.subject] == 1:
            topics.setdefault((part.role, part.tail), []).append(part)
        else:
            topics.setdefault(part.subject or part, []).append(part)

    phrases = []
    for topic in topics.values():
        if len({part.subject for part in topic}) > 1:
            phrases.append(_sharing_a_value(word, [part for part in topic if isinstance(part, Clause)]))
        else:
            phrases += _sharing_a_subject(word, topic)
    return phrases


def _sharing_a_value(word: str, clauses: Sequence[Clause]) -> Phrase:
    verb = "is" if word == "or" else "are both" if len(clauses) == 2 else "are all"
    return Phrase(f"{listed([clause.subject for clause in clauses], word)} {verb} {clauses[0].tail}", Level.WORD)


def _sharing_a_subject(word: str, parts: Sequence[Clause | Phrase]) -> list[Phrase]:
    runs: dict[Hashable, list[Clause]] = {}
    clauses = [part for part in parts if isinstance(part, Clause)]
    many_denials = sum(clause.denied for clause in clauses) > 2
    for clause in clauses:
        shares_verb = clause.stem or (clause.verb in ("is", "has") and clause.tail)
        # Denied values make a list of their own: "not a, b or above 3" would leave the reach of "not" in doubt.
        key = (clause.verb, clause.denied, clause.stem, many_denials and clause.denied and clause.role is Role.VALUE)
        runs.setdefault(key if shares_verb else clause, []).append(clause)
    phrases = [phrase for run in runs.values() for phrase in _run(word, run)]
    return phrases + [part for part in parts if isinstance(part, Phrase)]


def _run(word: str, clauses: Sequence[Clause]) -> list[Phrase]:
    """Clauses that differ only in their tails."""
    # From low to high, both inside a range and outside it: "above 2 and below 5", "below 2 or above 5".
    outside = {Role.UPPER_BOUND: Role.LOWER_BOUND, Role.LOWER_BOUND: Role.UPPER_BOUND} if word == "or" else {}
    clauses = sorted(clauses, key=lambda clause: outside.get(clause.role, clause.role))
    first, tails = clauses[0], [clause.tail for clause in clauses]
    if len(clauses) > 1 and (predicate := _denials(word, first, tails) if first.denied else _list(word, first, tails)):
        return [Phrase(f"{first.subject} {predicate}", Level.WORD, first.subject)]
    return [Phrase(f"{clause.subject} {clause.predicate}", subject=clause.subject) for clause in clauses]


def _list(word: str, first: Clause, tails: Sequence[str]) -> str | None:
    if word == "or" and first.verb == "has" and any(tail.startswith("no ") for tail in tails):
        return None  # "has no row or a column" sounds like a denial of both
    if first.verb == "has":
        tails = sorted(tails, key=lambda tail: tail.startswith("no "))
    if word == "and" and len(tails) == 2 and first.role is Role.LOWER_BOUND:
        for lower, upper in _INCLUSIVE:
            if tails[0].startswith(lower) and tails[1].startswith(upper):
                return f"is between {tails[0].removeprefix(lower)} and {tails[1].removeprefix(upper)} inclusive"
    return f"{first.verb} {_after_stem(first.stem, tails, word)}"


def _denials(word: str, first: Clause, tails: Sequence[str]) -> str | None:
    stem = f"{first.stem} " if first.stem else ""
    if word == "or":
        return f"is not {stem}both {tails[0]} and {tails[1]}" if len(tails) == 2 else None
    if len(tails) == 2:
        return f"is {stem}neither {tails[0]} nor {tails[1]}"
    return f"is not {_after_stem(first.stem, tails, 'or')}"


def _after_stem(stem: str, tails: Sequence[str], word: str) -> str:
    """`a multiple of 2 and of 7`: the repeated preposition shows what each item belongs to."""
    if not stem:
        return listed(tails, word)
    preposition = stem.rpartition(" ")[2]
    return listed([f"{stem} {tails[0]}", *(f"{preposition} {tail}" for tail in tails[1:])], word)
