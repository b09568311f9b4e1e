"""A gloss as a claim about a subject, with the negation that a person would write."""

import re

from symbolic_models.knowledge.english.clauses import Claim, Clause, Level, Phrase, being
from symbolic_models.knowledge.english.words import ends_in_s, quoted, with_article, with_s, without_s

CONNECTIVE = re.compile(r"[,;:](?!\d)| (?:and|or(?! (?:more|less|fewer|later|earlier)\b)|nor|but|and/or) ")
DENIAL = "it is not true that "

_AUXILIARIES = ("is", "was", "has", "does", "can", "cannot", "will", "may", "must", "had", "did", "could", "should")
_INNER_VERB = re.compile(r" (?:is|are|was|were|has|have|equals|exceeds|can|cannot|does|do) ")
_SUBORDINATE = re.compile(r"\b(?:if|unless|when|whenever|where|while|because|such that)\b")
# Under "not", these words change their meaning or leave its reach in doubt.
_SCOPED = re.compile(r"\b(?:not|no|never|neither|none|nothing|only|always|some|\w+n't|either|both|also|just)\b")
_ADVERB = re.compile(r"(?:never|always|only|often|also|just|still|sometimes|\w+ly) ")
_ADJECTIVE = re.compile(r"(?:an?|the|not|in|on|at|above|below|over|under|\w+(?:ed|ible|able)|\w+er than) |[\w-]+$")
_PREPOSITION = re.compile(r"(.*\b(?:of|by|to|in|on|with|from|under|over|for|into)) (.+)")
_QUANTITY = re.compile(
    r"\d|\b(?:the|one|two|three|four|five|six|exactly|at|more|less|fewer|all|every|its|than|above|below|number of)\b"
)
_PAST_PARTICIPLE = re.compile(r"been\b|\w+ed(?: (?:an?|the|to|in|\d)\b|$)")
_DENIALS_OF_PAIRS = (
    (re.compile(r"is ((?:an? )?\w+) or ((?:an? )?\w+)(?<!s)"), r"is neither \1 nor \2"),
    (re.compile(r"is ((?:an? )?\w+) and ((?:an? )?\w+)(?<!s)"), r"is not both \1 and \2"),
    (re.compile(r"has an? ((?:\w+ ){1,2}or )(?:an? )?(\w+)"), r"has no \1\2"),
)


def tidied(gloss: str, subject: str) -> str:
    """A gloss without its full stop, a leading "it", the capital of its verb, or contractions."""
    text = " ".join(gloss.split()).removesuffix(".")
    text = re.sub(rf"^(?:[Ii]t|[Tt]hat|[Ww]hich|{re.escape(subject)}) (?=\w+s\b|can)", "", text, flags=re.IGNORECASE)
    first = text.partition(" ")[0]
    if first.istitle() and (first.lower() in (*_AUXILIARIES, "a", "an", "the") or ends_in_s(first.lower())):
        text = text[0].lower() + text[1:]
    return re.sub(r"^(is|does|was)n['’]t\b", r"\1 not", re.sub(r"^can['’]t\b", "cannot", text))


def with_verb(gloss: str) -> str:
    """A gloss such as `even` or `a square` gets its `is`."""
    first = gloss.partition(" ")[0]
    has_verb = first in _AUXILIARIES or ends_in_s(first) or is_sentence(gloss)
    return f"is {gloss}" if _ADJECTIVE.match(gloss) and not has_verb else gloss


def is_sentence(gloss: str) -> bool:
    """Whether the gloss brings its own subject, as "the petals are long" does."""
    if re.match(r"(?:its|their|this|these|there|every|each|all|some|no) \w+ \w", gloss):
        return True
    verb = _INNER_VERB.search(f"{gloss} ")
    if verb is None or gloss.partition(" ")[0] in _AUXILIARIES:
        return False
    before = gloss[: verb.start()]
    has_own_verb = re.search(r"\b(?:that|which|who|whose|it|than)\b|^\w+s (?:an?|the|its) ", before)
    return not (has_own_verb or CONNECTIVE.search(f"{before} ") or _SUBORDINATE.search(before))


def sentence_claim(text: str) -> Claim:
    """Words with a subject of their own, which are negated at their verb where that is safe."""
    simple = not (CONNECTIVE.search(text) or _SUBORDINATE.search(text) or _SCOPED.search(text))
    if simple and not re.match(r"(?:an?|all|every|each|any|there|at|exactly|most|\d+) ", text):
        if plural := re.search(r" (?:are|were) ", text):
            return Claim(Phrase(text), Phrase(f"{text[: plural.end()]}not {text[plural.end() :]}"))
        if verb := re.search(r" (?:is|has|can|does|equals|exceeds) ", text):
            return predicate_claim(text[: verb.start()], text[verb.start() + 1 :])
    return _whole(None, text)


def predicate_claim(subject: str, gloss: str) -> Claim:
    verb, _, rest = gloss.partition(" ")
    if verb not in _AUXILIARIES and not ends_in_s(verb):
        if _ADVERB.match(gloss) and ends_in_s(rest.partition(" ")[0]):
            return _whole(subject, f"{subject} {gloss}")
        return satisfying(subject, f"the description {quoted(gloss)}")
    if not (CONNECTIVE.search(gloss) or _SUBORDINATE.search(gloss)):
        positive = _affirmed(verb, rest)
        if not _SCOPED.search((positive or (verb, rest))[1]) and verb not in ("may", "must", "should", "could"):
            if positive is None:
                return _affirmative(subject, verb, rest)
            return _affirmative(subject, *positive, denial=_clause(subject, verb, rest)).opposite()
    whole = _whole(subject, f"{subject} {gloss}")
    for pattern, denial in _DENIALS_OF_PAIRS:
        if (pair := pattern.fullmatch(gloss)) and not _SCOPED.search(gloss):
            return Claim(whole.yes, Phrase(f"{subject} {pair.expand(denial)}", Level.WORD, subject))
    return whole


def satisfying(subject: str, what: str) -> Claim:
    return Claim(Clause(subject, "satisfies", what), Clause(subject, "does not satisfy", what))


def _affirmed(verb: str, rest: str) -> tuple[str, str] | None:
    """The verb and the rest of the opposite of a negative predicate; None for one that is not negative."""
    first, _, after = rest.partition(" ")
    if verb == "cannot":
        return "can", rest
    if (verb, first) == ("does", "not"):
        action, _, after = after.partition(" ")
        return with_s(action), after
    if first == "not" and verb in ("is", "was", "can", "will"):
        return verb, after
    if first == "no" and verb != "is" and not re.match(r"(?:more|less|fewer)\b", after):
        head = re.split(r" (?:of|in|on|with|to|at|that|which) ", after)[0].rpartition(" ")[2]
        return verb, after if ends_in_s(head) else with_article(after)
    return None


def _affirmative(subject: str, verb: str, rest: str, denial: Clause | None = None) -> Claim:
    clause = _clause(subject, verb, rest)
    if verb == "is":
        return being(subject, clause.tail, clause.stem)
    thing = re.sub(r"^(?:an?|at least one) ", "", rest)
    if denial is not None:
        return Claim(clause, denial)
    if verb == "has" and _PAST_PARTICIPLE.match(rest):
        return Claim(Clause(subject, "has", rest), Clause(subject, "has not", rest))
    if verb == "has" and rest and not _QUANTITY.search(thing) and (thing != rest or rest.count(" ") < 2):
        return Claim(clause, _clause(subject, "has", f"no {thing}"))
    helpers = {"can": "cannot", "was": "was not", "will": "will not", "had": "did not have", "did": "did not do"}
    return Claim(clause, Clause(subject, helpers.get(verb, f"does not {without_s(verb)}"), rest))


def _clause(subject: str, verb: str, rest: str) -> Clause:
    """A clause whose words up to the last preposition can be shared with others in a list."""
    parts = _PREPOSITION.fullmatch(rest)
    if (
        parts is None
        or " or " in rest
        or '"' in parts[1]
        or "(" in parts[1]
        or verb == "cannot"
        or _SCOPED.search(rest)
    ):
        return Clause(subject, verb, rest)
    return Clause(subject, verb, parts[2], parts[1])


def _whole(subject: str | None, text: str) -> Claim:
    """Words that are neither merged nor reworded. Any connective among them sets their level."""
    level = Level.CLAUSE
    for joint, pattern in ((Level.WORD, CONNECTIVE), (Level.COMMA, ", (?:and|or|but) "), (Level.SEMICOLON, "[;:]")):
        level = joint if re.search(pattern, text) else level
    yes = Phrase(text, level, subject, open=bool(_SUBORDINATE.search(text)))
    return Claim(yes, Phrase(DENIAL + text, max(level, Level.WORD), open=True))
