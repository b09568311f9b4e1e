"""Cuts the tokens of a rule file into declarations, by keywords and indentation."""

from collections.abc import Iterator, Sequence

from symbolic_models.formula.words import OPERATOR_WORDS
from symbolic_models.language.declarations import DEFINITIONS
from symbolic_models.language.tokens import BRACKETS, OPERAND_ENDS, OPERAND_STARTS, Token

KEYWORDS = (
    {keyword: keyword for keyword in ("universe", "include", "theorem", "solve")}
    | dict.fromkeys(DEFINITIONS, "DEFINE")
    | dict.fromkeys(("explain", "select", "prove", "simplify", "describe"), "ASK")
)
_AFTER_KEYWORD = OPERAND_STARTS - {"not", "(", "["} | {":"}


def split_declarations(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """The tokens of each declaration. An open bracket or a dangling operator never swallows the next one."""
    start = depth = 0
    for place, token in enumerate(tokens):
        if place and token.indent is not None and _begins_declaration(tokens, start, place, depth):
            yield tokens[start:place]
            start, depth = place, 0
        depth += (token.kind in BRACKETS) - (token.kind in BRACKETS.values())
    if tokens:
        yield tokens[start:]


def _begins_declaration(tokens: Sequence[Token], start: int, place: int, depth: int) -> bool:
    """Whether the line at `place` is no part of the declaration at `start`, which has `depth` brackets open."""
    previous, token = tokens[place - 1], tokens[place]
    following = tokens[place + 1] if place + 1 < len(tokens) and tokens[place + 1].indent is None else None
    indented = (token.indent or 0) > (tokens[start].indent or 0)
    is_keyword = token.span.text in KEYWORDS
    # No formula has two operands in a row, so this is a keyword, perhaps misspelt, and not a column of that name.
    leads = is_keyword or (not indented and token.kind == "NAME" and token.value.lower() not in OPERATOR_WORDS)
    if leads and following and following.kind in _AFTER_KEYWORD and not _is_operator(following):
        return True
    if token.kind == "//" and not indented:  # a comment of another language, which must not divide the line above
        return True
    if is_keyword:
        return not indented and depth <= 0 and (previous.kind in OPERAND_ENDS or not _is_operator(following))
    if indented or depth > 0 or _is_operator(token):
        return False
    after_gloss = previous.kind == "STRING" and tokens[place - 2].kind == ":"
    return previous.kind in OPERAND_ENDS | {"BAD"} and not after_gloss


def _is_operator(token: Token | None) -> bool:
    """Whether this can only stand between two operands."""
    if token is None:
        return False
    return token.kind not in OPERAND_STARTS | {"BAD", "-", ":"} or token.span.text.lower() in OPERATOR_WORDS - {"not"}
