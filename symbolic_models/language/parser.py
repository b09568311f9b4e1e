"""Parses formulas, systems of equations and rule files. Any text gives a result or a located error."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import is_dataclass
from typing import Any

from symbolic_models.base import limits
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import InputError, LimitError, did_you_mean
from symbolic_models.base.positions import SourceText, Span
from symbolic_models.base.wording import listed
from symbolic_models.formula.nodes import Node
from symbolic_models.formula.words import OPERATOR_WORDS
from symbolic_models.language.comments import with_comments
from symbolic_models.language.declarations import DEFINITIONS, Broken, Declaration
from symbolic_models.language.layout import KEYWORDS, split_declarations
from symbolic_models.language.mistakes import mistake
from symbolic_models.language.tables import load_tables
from symbolic_models.language.tokens import BRACKETS, OPERAND_STARTS, Token, tokenize

_CLOSING = frozenset(BRACKETS.values())
_CLASSES = {"NAME": "a name", "STRING": "text in quotes"}


def parse_formula(text: str) -> Node:
    """One formula or term. A `Statement` may stand at the top."""
    return _parse_text(text, "formula")


def parse_system(text: str) -> tuple[Node, ...]:
    """Formulas with `;` between them."""
    return _parse_text(text, "system")


def parse_rules(text: str, name: str = "") -> tuple[list[Declaration], list[InputError]]:
    """The declarations of the rule file called `name`, and the first mistake in each one that has any."""
    declarations: list[Declaration] = []
    errors: list[InputError] = []
    before, whole = None, tokenize(text, name)
    for tokens in split_declarations(whole):
        if len(errors) == limits.MISTAKES:
            errors.append(LimitError(f"after {limits.MISTAKES} mistakes, the rest is not read", tokens[0].span))
            declarations.append(Broken("", span=tokens[0].span))
            break
        try:
            declarations.append(with_comments(_parse_declaration(tokens), tokens, before, tokens[-1] is whole[-1]))
        except InputError as error:
            errors.append(error)
            declarations += _stand_in(tokens)
        before = tokens[-1]
    return declarations, errors


def _parse_text(text: str, start: str) -> Any:
    tokens = tokenize(text)
    if not tokens:
        hint = "`#` begins a comment; a name that has one goes in backticks" if "#" in text else None
        raise InputError("the formula is empty", Span(SourceText(text), 0, 0), hint)
    return _parse(tokens, start)


def _parse_declaration(tokens: Sequence[Token]) -> Declaration:
    first = tokens[0]
    if first.span.text in KEYWORDS:
        first.kind = KEYWORDS[first.span.text]
        return _parse(tokens, "declaration")
    message = f"expected a declaration, not {_shown(first)}"
    if near := _near_keyword(first):
        raise InputError(message, first.span, near)
    hint = "begin with a word such as `model` or `feature`, or indent the line to continue the one above"
    raise InputError(message, first.span, hint) if first.kind in OPERAND_STARTS else mistake(message, first.span, hint)


def _near_keyword(token: Token) -> str | None:
    return did_you_mean(token.value, KEYWORDS) if token.kind == "NAME" else None


def _stand_in(tokens: Sequence[Token]) -> Iterator[Broken]:
    """What a declaration that failed would have defined."""
    keyword = tokens[0].span.text
    meant = _near_keyword(tokens[0]) or f"`{keyword}`"
    if "`universe`" in meant or "`include`" in meant:
        yield Broken("", span=tokens[0].span)
    elif any(f"`{word}`" in meant for word in DEFINITIONS) and len(tokens) > 1 and tokens[1].kind == "NAME":
        yield Broken(tokens[1].value, span=tokens[1].span)


def _parse(tokens: Sequence[Token], start: str) -> Any:
    """Shifts and reduces. Written out in one loop, since it is most of the work of reading a long formula."""
    tables = load_tables()
    actions, rules, landings = tables.actions, tables.rules, tables.landings
    state, accepting = tables.ends[start]
    states = [state]
    values: list[Any] = []
    opened: list[Token] = []
    last = tokens[-1]
    for place, token in enumerate([*tokens, Token("$END", None, last.source, last.end, last.end)]):
        if place % 4096 == 4095:
            check_deadline()
        kind = token.kind
        if kind in ("NAME", "STRING"):
            kind = token.kind = _kind_in_context(tokens, place, actions[state])
        elif kind == "BAD":
            raise mistake(token.value, token.span)
        while (action := actions[state].get(kind)) is not None and action < 0:
            symbol, size, build, passes, spliced = rules[~action]
            first = len(values) - size
            if not passes:
                parts = _flattened(values[first:], spliced) if spliced else values[first:]
                values[first:] = (build(parts) if build else parts,)
            state = landings.get((states[first], symbol, kind)) or tables.land(states[first], symbol, kind)
            states[first + 1 :] = (state,)
        if action is None:
            if state == accepting:
                break
            raise _unexpected(token, set(actions[state]), opened)
        state = action
        states.append(state)
        values.append(token)
        if kind in BRACKETS:
            opened.append(token)
        elif kind in _CLOSING:
            opened.pop()
        # No level takes 32 places on the stack, so this only cuts short what `_check_depth` would refuse.
        if len(opened) > limits.NESTING or len(values) > 32 * limits.NESTING:
            raise _too_deep(token.span)
    if len(tokens) > limits.NESTING:
        _check_depth(values[0])
    return values[0]


def _flattened(parts: list[Any], spliced: list[int]) -> list[Any]:
    for place in spliced:
        if place == 0:  # a run grows in place, or a long one would be copied at every step
            parts[0] += parts[1:]
            return parts[0]
        parts[place : place + 1] = parts[place]
    return parts


def _kind_in_context(tokens: Sequence[Token], place: int, acceptable: Collection[str]) -> str:
    """A gloss, or a word that is an operator only where a name cannot be: `OR > 1.5 OR p < 0.05`."""
    token = tokens[place]
    word = token.source.text[token.start : token.end].lower()
    if token.kind == "NAME" and "NAME" not in acceptable:
        return word if word in OPERATOR_WORDS or (word == "missing" and word in acceptable) else "NAME"
    if (token.kind == "NAME" and word != "not") or place + 1 == len(tokens):
        return token.kind
    following = tokens[place + 1]
    if token.kind == "STRING":
        return "GLOSS" if "GLOSS" in acceptable and following.indent is not None else "STRING"
    return word if word in acceptable and following.kind in OPERAND_STARTS else "NAME"


def _check_depth(parsed: Node | Declaration | tuple[Any, ...]) -> None:
    pending: list[Any] = [parsed]
    while pending:
        part = pending.pop()
        if isinstance(part, Node):
            if part.depth == limits.NESTING + 1:
                raise _too_deep(part.span)
            pending += [child for child in reversed(part.children) if child.depth > limits.NESTING]
        elif isinstance(part, tuple):
            pending += part
        elif is_dataclass(part) and not isinstance(part, Span):
            pending += vars(part).values()


def _too_deep(span: Span | None) -> LimitError:
    message = f"the formula nests more than {limits.NESTING:,} levels deep"
    return LimitError(message, span, "give its parts names, or group a long sum with parentheses")


def _unexpected(token: Token, expected: set[str], opened: list[Token]) -> InputError:
    wants_operand = "LITERAL" in expected
    if opened and not wants_operand and (token.kind == "$END" or token.kind in _CLOSING):
        bracket = opened[-1]
        if token.kind != BRACKETS[bracket.kind]:
            return InputError(f"this `{bracket.kind}` is never closed", bracket.span, f"add `{BRACKETS[bracket.kind]}`")
    if token.kind in _CLOSING and not opened:
        return InputError(f"this `{token.kind}` closes nothing", token.span)
    if wants_operand:
        wanted = "a name, a value or a condition"
    elif expected & {"and", "+", "or", "iff", "$END"}:
        wanted = "an operator"
    else:
        wanted = listed(sorted(_CLASSES.get(kind, f"`{kind}`") for kind in expected), "or")
    message = "the text ends too soon" if token.kind == "$END" else f"unexpected {_shown(token)}"
    return mistake(message, token.span, f"expected {wanted}")


def _shown(token: Token) -> str:
    text = " ".join(token.span.text.split())
    text = text if len(text) <= 40 else text[:40] + "…"
    return text if token.kind == "STRING" or text.startswith("`") else f"`{text}`"
