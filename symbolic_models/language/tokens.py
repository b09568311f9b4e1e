"""Cuts text into tokens, and brings every spelling of an operator to the one that the grammar uses."""

import functools
import re
import sys
from dataclasses import dataclass
from typing import Any

from symbolic_models.base.positions import SourceText, Span
from symbolic_models.formula.words import NAME_PATTERN, RESERVED, TRUTH_WORDS

SPELLINGS = {
    "-": "- − –",
    "*": "* ×",
    "/": "/ ÷",
    "!=": "!= ≠ <>",
    "<=": "<= ≤",
    ">=": ">= ≥",
    "in": "∈",
    "not": "~ ¬ !",
    "and": "& && ∧ ∩",
    "or": "| || ∨ ∪",
    "xor": "^ ⊕",
    "except": "∖",
    "implies": "-> →",
    "iff": "<-> ↔",
    "≡": "≡ ===",
    "⊆": "⊆",
    "≈": "≈ ~=",
} | {symbol: symbol for symbol in ("**", "//", "==", "..", *"%+=<>ᶜ∀∃()[]{},;:.")}
BRACKETS = {"(": ")", "[": "]", "{": "}"}
OPERAND_STARTS = frozenset({"NAME", "UNKNOWN", "LITERAL", "STRING", "self", "not", "∀", "∃", *BRACKETS})
OPERAND_ENDS = frozenset({"NAME", "UNKNOWN", "LITERAL", "STRING", "self", "ᶜ", *BRACKETS.values()})

_SYMBOLS = {spelling: kind for kind, spellings in SPELLINGS.items() for spelling in spellings.split()}
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060"  # spaces of no width, and marks of direction
_DIGITS = r"[0-9]+(?:_[0-9]+)*"


def _between(opening: str, closing: str) -> str:
    return rf"[{opening}](?:[^{closing}\\\n]|\\.)*[{closing}]"


_BACKTICKS = _between("`", "`")
_PATTERNS = {
    "newline": r"\n",
    "subset": r"subset\s+of\b",
    "word": NAME_PATTERN,
    "date": r"[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}\b|[0-9]{1,2}/[0-9]{1,2}/[0-9]{4}\b",
    "number": rf"(?:{_DIGITS}(?:\.{_DIGITS})?|(?<!\.)\.{_DIGITS})(?:[eE][-+−]?[0-9]+)?",
    # A word processor may curl either quote of a pair the wrong way, or only the first.
    "string": "|".join([_between('"', '"'), _between("'", "'"), _between("“”„", '“”"'), _between("‘’", "‘’'")]),
    "backticks": _BACKTICKS,
    "unknown": rf"\?(?:{NAME_PATTERN}|{_BACKTICKS})",
    "unclosed": "[\"'“”„‘’`].*",
    "foreign": r"<=>|==?>|=<|!==|\.\.\.",
    "symbol": "|".join(map(re.escape, sorted(_SYMBOLS, key=len, reverse=True))),
    "not_in": "∉",
    "stray": ".",
}
_NAMED = "|".join(f"(?P<{name}>{pattern})" for name, pattern in _PATTERNS.items())
_TOKEN = re.compile(rf"[^\S\n]*(?:[{_INVISIBLE}]|\#.*|\Z|{_NAMED})")  # what is in no group is skipped
_LONE_RETURN = re.compile(r"\r(?!\n)")
_ESCAPE = re.compile(r"""\\(u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|[\\nrt"'`])""")


@dataclass(slots=True)
class Token:
    """`kind` is an operator's spelling in the grammar, or a class such as NAME. The value of a BAD one says why."""

    kind: str
    value: Any
    source: SourceText
    start: int
    end: int
    indent: int | None = None  # where the token is the first of its line

    @property
    def span(self) -> Span:
        return Span(self.source, self.start, self.end)


def tokenize(text: str, name: str = "") -> list[Token]:
    """The tokens of any text. What is no token comes as a BAD one, so that the rest can still be read."""
    text = _LONE_RETURN.sub("\n", text.removeprefix("\ufeff"))
    source = SourceText(text, name)
    tokens: list[Token] = []
    line_start: int | None = 0
    for match in _TOKEN.finditer(text):
        group = match.lastgroup
        if group == "newline":
            line_start = match.end()
        elif group is not None:
            start, end = match.span(group)
            indent = None if line_start is None else len(text[line_start:start].expandtabs())
            line_start = None
            if group == "not_in":
                tokens += Token("not", None, source, start, end, indent), Token("in", None, source, start, end)
            else:
                kind, value = _read(group, text[start:end])
                tokens.append(Token(kind, value, source, start, end, indent))
    return tokens


@functools.lru_cache(maxsize=4096)
def _read(group: str, text: str) -> tuple[str, Any]:
    match group:
        case "word" if text in TRUTH_WORDS:
            return "LITERAL", TRUTH_WORDS[text]
        case "word":
            return text if text in RESERVED else "NAME", text
        case "symbol":
            return _SYMBOLS[text], None
        case "subset":
            return "⊆", None
        case "number":
            return _number(text)
        case "string":
            return "STRING", _unquote(text)
        case "backticks":
            return "NAME", _unquote(text)
        case "unknown":
            return "UNKNOWN", _unquote(text[1:]) if text[1] == "`" else text[1:]
        case "unclosed":
            return "BAD", f"this {'backtick' if text[0] == '`' else 'quote'} is never closed"
        case "date":
            return "BAD", f"{text} looks like a date"
    return "BAD", f"unexpected `{text}`" if text.isprintable() else f"unexpected character U+{ord(text):04X}"


def _number(text: str) -> tuple[str, Any]:
    if re.match(r"0[0-9_]", text):
        return "BAD", "a number cannot begin with 0"
    if not text.replace("_", "").isdigit():
        return "LITERAL", float(text.replace("−", "-"))
    try:
        return "LITERAL", int(text)
    except ValueError:
        return "BAD", f"a number has at most {sys.get_int_max_str_digits():,} digits"


def _unquote(text: str) -> str:
    """Any other backslash stands for itself, as in a Windows path."""

    def character(match: re.Match[str]) -> str:
        code = match[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else {"n": "\n", "r": "\r", "t": "\t"}.get(code, code)

    return _ESCAPE.sub(character, text[1:-1])
