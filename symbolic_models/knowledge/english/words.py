"""Single words: how users' names and values stand in a sentence, and the little inflection that English needs."""

import json
import re
from collections import Counter
from collections.abc import Iterable

from symbolic_models.base.columns import Value

# The words that sentences are built from. A name or value that holds one is quoted, so that it cannot pass for grammar.
_GRAMMAR = re.compile(
    r"(?:^|[ (])(?:and|or|not|nor|neither|either|both|but|if|then|is|are|equals|satisfies|true|false|missing|above"
    r"|below|between|least|most|divisible|plus|minus|times|divided|modulo|squared|cubed|such)(?:$|[ )])"
    r"|^(?:the|there|for|in|all|every|some|no|exactly|among) "
)
# As grammar these always follow a verb or a connective, so inside a name they are safe: "stalk surface below ring".
_INNER_PREPOSITION = re.compile(r"(?<=[a-z]) (?:above|below|between) (?=[a-z])")
NEGATIVE = re.compile(r"\b(?:not|no|neither|cannot)\b")
_WORD = r"\w(?:[\w\-/%+'&.]*[\w%+])?"
_PLAIN = re.compile(rf"{_WORD}(?: {_WORD})*(?: \({_WORD}(?: {_WORD})*\))?")
_NUMERAL = re.compile(r"[\d.]+(?:e[-+]?\d+)?|\d{4}-\d\d-\d\d.*|inf|nan")


def is_plain(text: str) -> bool:
    """Whether the text can stand in a sentence without quotes."""
    return bool(_PLAIN.fullmatch(text)) and not _GRAMMAR.search(text) and not _NUMERAL.fullmatch(text)


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())


def value_words(value: Value) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        return value if is_plain(value) else quoted(value)
    # No thousands separators: in a sentence, a comma ends an item of a list.
    return str(value).removesuffix(".0")


def name_words(name: str) -> str:
    """A name as it is spelt. Backticks keep an odd one apart from a quoted value."""
    return name if is_plain(name) else "`" + quoted(name)[1:-1].replace("`", "\\`") + "`"


def readings(names: Iterable[str]) -> dict[str, str]:
    """Each name with spaces for its underscores and hyphens, unless that would make it odd, or the same as another."""
    spaced = {name: re.sub("_|(?<=[a-z])-(?=[a-z])", " ", name).removesuffix("?") for name in names}
    uses = Counter(spaced.values())
    fit = {words for words, count in uses.items() if count == 1 and is_plain(_INNER_PREPOSITION.sub(" ", words))}
    return {name: words if words in fit else name_words(name) for name, words in spaced.items()}


def with_article(noun: str) -> str:
    sounds_like_vowel = r"(?!uni|us[eu]|eu|one\b)[aeiou]|hour|honest|8|1[18](?:\d{3})*(?!\d)"
    return f"{'an' if re.match(sounds_like_vowel, noun, re.IGNORECASE) else 'a'} {noun}"


def ends_in_s(word: str) -> bool:
    """Whether this looks like a plural noun or a verb in the third person, as `rows` does and `famous` does not."""
    return bool(re.fullmatch(r"[a-z-]{2,}s", word)) and not word.endswith(("ss", "us", "is")) and word != "its"


def without_s(word: str) -> str:
    """`touches` to `touch`, `carries` to `carry`, `lies` to `lie`."""
    if word == "has":
        return "have"
    if re.search(r"..ies$", word) and not word.endswith("erlies"):
        return word[:-3] + "y"
    return word[:-2] if re.search(r"(?:ss|sh|ch|x|zz|[gd]o)es$", word) else word.removesuffix("s")


def with_s(verb: str) -> str:
    if verb == "have":
        return "has"
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search(r"(?:s|sh|ch|x|z|o)$", verb) else "s")
