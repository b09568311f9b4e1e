"""The comments of a rule file, which stay with their declarations so that saving keeps them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from symbolic_models.language.declarations import Declaration
from symbolic_models.language.tokens import Token


def with_comments(declaration: Declaration, tokens: Sequence[Token], before: Token | None, last: bool) -> Declaration:
    """`before` is the token that ends the declaration above. Comments on its own lines join those above it."""
    text = tokens[0].span.source.text
    start, end = _line_end(text, before.span.end) if before else 0, _line_end(text, tokens[-1].span.end)
    gaps = [text[one.span.end : other.span.start] for one, other in pairwise(tokens)]
    inside = re.findall("#.*", "\n".join([*gaps, text[tokens[-1].span.end : end]]))
    above = text[start : tokens[0].span.start].rpartition("\n")[0]
    comments = _tidied("\n".join([above, *inside]))
    return replace(declaration, comments=comments, afterword=_tidied(text[end:]).rstrip() if last else "")


def _line_end(text: str, place: int) -> int:
    found = text.find("\n", place)
    return len(text) if found < 0 else found


def _tidied(lines: str) -> str:
    """Whole lines from the first comment on, with no indentation and at most one blank line in a row."""
    comments = ("".join(line.partition("#")[1:]).rstrip() for line in lines.split("\n"))
    return re.sub("\n{3,}", "\n\n", "".join(f"{line}\n" for line in comments).lstrip())
