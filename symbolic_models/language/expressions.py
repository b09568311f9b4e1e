"""Builds the node for each expression rule of the grammar, as the parser finishes it."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from symbolic_models.base.errors import InputError
from symbolic_models.base.positions import Span
from symbolic_models.formula import nodes as n
from symbolic_models.formula.words import NULL_WORDS
from symbolic_models.language.mistakes import mistake
from symbolic_models.language.tokens import Token

QUANTIFIERS = ("all", "any", "count", "sum")

Parts = list[Any]  # the tokens and the finished values under one rule


class Binding(NamedTuple):
    """One variable of a `for`, with the conditions of the `if`s that follow it."""

    variable: Token
    domain: n.Node
    filters: list[n.Node]


def covering(parts: Sequence[Any]) -> Span:
    """From the start of the first part to the end of the last."""
    first, last = parts[0], parts[-1]
    first = first if type(first) is Token else first.span
    last = last if type(last) is Token else last.span
    return Span(first.source, first.start, last.end)


def nodes_among(parts: Parts) -> tuple[n.Node, ...]:
    return tuple(part for part in parts if isinstance(part, n.Node))


def bindings_among(parts: Parts) -> list[Binding]:
    return [binding for part in parts if isinstance(part, list) for binding in part]


def named_argument(argument: n.Node) -> tuple[str, n.Node] | None:
    """`key="name"`, which the grammar reads as a comparison."""
    match argument:
        case n.Compare("==", n.Name(name), value):
            return name, value
    return None


class ExpressionBuilder:
    """It holds no state, so threads may share it."""

    def formula(self, parts: Parts) -> n.Node:
        return parts[0]

    def system(self, parts: Parts) -> tuple[n.Node, ...]:
        return nodes_among(parts)

    def statement(self, parts: Parts) -> n.Node:
        return n.Statement(parts[1].kind, parts[0], parts[2], span=covering(parts))

    def expression(self, parts: Parts) -> n.Node:
        if len(parts) > 3:
            raise mistake("`iff` does not chain", parts[3].span)
        return n.Iff(parts[0], parts[2], span=covering(parts))

    def implication(self, parts: Parts) -> n.Node:
        return n.Implies(parts[0], parts[2], span=covering(parts))

    def alternatives(self, parts: Parts) -> n.Node:
        operands, operators = parts[::2], parts[1::2]
        word = operators[0].kind
        for left, operator, right in zip(operands, operators, operands[1:], strict=False):
            if operator.kind == "xor" and operator.span.text == "^" and _looks_like_power(left, operator, right):
                raise mistake("`^` means `xor`", operator.span)
            if operator.kind != word:
                raise mistake(f"mixing `{word}` and `{operator.kind}` needs parentheses", operator.span)
        if word == "except":
            return n.And((operands[0], *(n.Not(each, span=each.span) for each in operands[1:])), span=covering(parts))
        return (n.Or if word == "or" else n.Xor)(tuple(operands), span=covering(parts))

    def conjunction(self, parts: Parts) -> n.Node:
        return n.And(tuple(parts[::2]), span=covering(parts))

    def negation(self, parts: Parts) -> n.Node:
        return n.Not(parts[1], span=covering(parts))

    def complement(self, parts: Parts) -> n.Node:
        return n.Not(parts[0], span=covering(parts))

    def comparison(self, parts: Parts) -> n.Node:
        links = [_compare(*parts[place : place + 3]) for place in range(0, len(parts) - 1, 2)]
        return links[0] if len(links) == 1 else n.And(tuple(links), span=covering(parts))

    def member(self, parts: Parts) -> n.Node:
        node = n.Member(parts[0], _collection(parts[-2], parts[-1]), span=covering(parts))
        if isinstance(node.collection, n.Listing):
            _refuse_hyphenated_name(node.item, node.collection.items)
        return n.Not(node, span=node.span) if len(parts) == 4 else node

    def missing(self, parts: Parts) -> n.Node:
        node = n.Missing(parts[0], span=covering(parts))
        return n.Not(node, span=node.span) if len(parts) == 4 else node

    def range(self, parts: Parts) -> n.Node:
        return n.Range(parts[0], parts[2], span=covering(parts))

    def arithmetic(self, parts: Parts) -> n.Node:
        return n.Arithmetic(parts[1].kind, parts[0], parts[2], span=covering(parts))

    def signed(self, parts: Parts) -> n.Node:
        sign, operand = parts
        if sign.kind == "+":
            return operand
        if _is_number(operand) and operand.span.text[0] in "0123456789.":
            return n.Literal(-operand.value, span=covering(parts))
        return n.Negative(operand, span=covering(parts))

    def literal(self, parts: Parts) -> n.Node:
        return n.Literal(parts[0].value, span=parts[0].span)

    def name(self, parts: Parts) -> n.Node:
        return n.Name(parts[0].value, span=parts[0].span)

    def unknown(self, parts: Parts) -> n.Node:
        return n.Unknown(parts[0].value, span=parts[0].span)

    def element(self, parts: Parts) -> n.Node:
        return n.Self(span=parts[0].span)

    def group(self, parts: Parts) -> n.Node:
        if len(parts) == 3:
            return parts[1].written_at(covering(parts))
        return n.Tuple(nodes_among(parts), span=covering(parts))

    def listing(self, parts: Parts) -> n.Node:
        return n.Listing(nodes_among(parts), span=covering(parts))

    def index(self, parts: Parts) -> n.Node:
        return n.Index(parts[0], nodes_among(parts[1:]), span=covering(parts))

    def attribute(self, parts: Parts) -> n.Node:
        return n.Attribute(parts[0], parts[2].value, span=covering(parts))

    def call(self, parts: Parts) -> n.Node:
        name, arguments = parts[0].value, nodes_among(parts)
        option = named_argument(arguments[-1]) if name == "reachable" and arguments else None
        if option is None:
            return n.Call(name, arguments, span=covering(parts))
        if len(arguments) != 3 or option[0] != "via":
            raise mistake("`reachable` takes a start, an end and a relation", covering(parts))
        return n.Reachable(arguments[0], arguments[1], option[1], span=covering(parts))

    def binding(self, parts: Parts) -> list[Binding]:
        domain = _collection(parts[-2], parts[-1])
        return [Binding(variable, domain, []) for variable in parts[:-2:2]]

    def clause(self, parts: Parts) -> list[Binding]:
        return bindings_among(parts)

    def filter(self, parts: Parts) -> n.Node:
        return parts[1]

    def generator(self, parts: Parts) -> n.Node:
        kind = parts[0].value
        if kind not in QUANTIFIERS:
            hint = "the quantifiers are all, any, count and sum"
            if kind in ("max", "min"):
                sign = "<=" if kind == "max" else ">="
                hint = f"say that none is beyond it, as in `all(p.x {sign} x for p in universe)`"
            raise InputError(f"`{kind}` takes no `for`", parts[0].span, hint)
        bindings: list[Binding] = []
        for part in parts[3:-1]:
            if isinstance(part, list):
                bindings += part
            else:
                bindings[-1].filters.append(part)
        return _quantify(kind, bindings, parts[2], covering(parts))

    def quantified(self, parts: Parts) -> n.Node:
        return _quantify("all" if parts[0].kind == "∀" else "any", bindings_among(parts), parts[-1], covering(parts))


def _quantify(kind: str, bindings: list[Binding], body: n.Node, span: Span) -> n.Node:
    for variable, domain, filters in reversed(bindings):
        condition = n.And(tuple(filters), span=covering(filters)) if len(filters) > 1 else (*filters, n.TRUE)[0]
        body = n.Quantifier(kind, variable.value, domain, condition, body, span=span)
        kind = "sum" if kind == "count" else kind
    return body


def _compare(left: Any, operator: Token, right: Any) -> n.Node:
    span = covering([left, right])
    if operator.kind not in ("==", "=", "!="):
        return n.Compare(operator.kind, left, right, span=span)
    if isinstance(right, n.Name) and right.span and right.span.text in NULL_WORDS:
        raise mistake(f"`{right.name}` is not a value", right.span)
    _refuse_hyphenated_name(left, [right])
    equality = n.Compare("==", left, right, span=span)
    return n.Not(equality, span=span) if operator.kind == "!=" else equality


def _collection(operator: Token, node: Any) -> n.Node:
    """After `in`, a list or a tuple is a listing, as in pandas and SQL. After ∈ it could be an interval."""
    opening = node.span.source.text[node.span.start]
    if opening == "(" and isinstance(node, n.Literal):
        return n.Listing((node,), span=node.span)
    if opening == "{" or not isinstance(node, n.Tuple | n.Listing):
        return node
    if operator.span.text in "∈∉" and len(node.items) == 2 and all(map(_is_number, node.items)):
        raise mistake("this could be an interval or two values", covering([node]))
    return n.Listing(node.items, span=node.span)


def _is_number(node: n.Node) -> bool:
    return isinstance(node, n.Literal) and type(node.value) in (int, float)


def _looks_like_power(left: Any, caret: Token, right: Any) -> bool:
    """`x ^ 2`, `2 ^ n > 9` and `x^2 < y` do; `flag ^ 2 < y` is a sound `xor`."""
    if any(_is_number(side) or isinstance(side, n.Arithmetic) for side in (left, right)):
        return True
    if not isinstance(right, n.Compare) or not _is_number(right.left):
        return False
    return _is_number(right.right) or left.span.end == caret.span.start


def _refuse_hyphenated_name(term: Any, values: Sequence[n.Node]) -> None:
    """A difference can equal a date but no other text, so `cap-shape == "bell"` means a name."""
    words = any(isinstance(v, n.Literal) and isinstance(v.value, str) and not v.value[:1].isdigit() for v in values)
    if words and isinstance(term, n.Arithmetic) and term.span and re.fullmatch(r"\w+(-\w+)+", term.span.text):
        raise mistake(f"`{term.span.text}` reads as a subtraction", term.span)
