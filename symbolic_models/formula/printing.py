"""Prints a formula as text that parses back to an equal node."""

import datetime as dt
import functools
import math
import re
from collections.abc import Iterable, Mapping
from enum import IntEnum
from itertools import pairwise
from typing import ClassVar, NamedTuple

from symbolic_models.base.columns import Value
from symbolic_models.base.errors import InputError
from symbolic_models.formula import nodes as n
from symbolic_models.formula.fold import fold
from symbolic_models.formula.words import NAME_PATTERN, NULL_WORDS, OPERATOR_WORDS, RESERVED, TRUTH_WORDS

_NAME = re.compile(NAME_PATTERN)
_NEEDS_BACKTICKS = RESERVED | NULL_WORDS | TRUTH_WORDS.keys()
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_OPPOSITES = {"==": "!=", "in": "not in", "is missing": "is not missing"}


def to_text(node: n.Node, sets: bool = False) -> str:
    """The formula in the rule language; with `sets`, in ∩ ∪ ᶜ. The nodes of core formulas print only to be read."""
    return Notation(sets).write(node)


def atom_text(node: n.Node) -> str:
    """The text as one unit, in parentheses if need be, to name a variable of another library."""
    return Notation().write(node, Level.NUMBER)


@functools.lru_cache(maxsize=4096)
def quote_name(name: str) -> str:
    """Any string as a name: bare where it can be, and otherwise in backticks."""
    bare = _NAME.fullmatch(name) and name not in _NEEDS_BACKTICKS and name.lower() not in OPERATOR_WORDS
    return name if bare else _quoted(name, "`")


def literal_text(value: Value) -> str:
    """A value as the rule language writes it. A date is a string in ISO 8601."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        return _quoted(value, '"')
    if isinstance(value, dt.date):
        return f'"{value}"'
    if isinstance(value, float):
        if math.isnan(value):
            raise InputError("NaN cannot be written in a formula", hint="test for it with `is missing`")
        digits, _, exponent = repr(float(value)).replace("inf", "1e999").partition("e")
        return f"{digits}e{int(exponent)}" if exponent else digits
    return str(value)


def _quoted(text: str, quote: str) -> str:
    def escaped(character: str) -> str:
        if character == quote:
            return "\\" + quote
        if character.isprintable() or character in _ESCAPES:
            return _ESCAPES.get(character, character)
        return f"\\u{ord(character):04x}" if ord(character) <= 0xFFFF else f"\\U{ord(character):08x}"

    is_plain = text.isprintable() and quote not in text and "\\" not in text
    return quote + (text if is_plain else "".join(map(escaped, text))) + quote


def is_chain(node: n.Node) -> bool:
    """Whether this is an `and` that reads as `a < x <= b`."""
    if not isinstance(node, n.And) or not isinstance(node.operands[0], n.Compare):
        return False
    return all(
        isinstance(first, n.Compare)
        and isinstance(second, n.Compare)
        and first.operator[0] == second.operator[0] != "="
        and not isinstance(first.right, n.Literal)
        and first.right == second.left
        for first, second in pairwise(node.operands)
    )


class Level(IntEnum):
    """How tightly a piece of text holds together."""

    STATEMENT = 0
    IMPLICATION = 1
    JUNCTION = 2
    NEGATION = 3
    COMPARISON = 4
    RANGE = 5
    SUM = 6
    PRODUCT = 7
    SIGN = 8
    POWER = 9
    NUMBER = 10
    ATOM = 11


class Printed(NamedTuple):
    text: str
    level: Level = Level.ATOM
    sides: tuple[str, ...] = ()  # of a comparison, which a `not` or a chain above it prints again


class Notation:
    """Where the operators and parentheses go. A subclass gives other symbols for the same layout."""

    symbols: ClassVar[Mapping[str, str]] = {"not": "not "}
    set_symbols: ClassVar[Mapping[str, str]] = {"and": "∩", "or": "∪", "xor": "⊕"}

    def __init__(self, sets: bool = False) -> None:
        self.sets = sets

    def write(self, node: n.Node, level: Level = Level.STATEMENT) -> str:
        """The text, in parentheses if it holds together less tightly than `level`."""
        return self.at_least(level, fold(node, self.piece))

    def symbol(self, word: str) -> str:
        return self.set_symbols[word] if self.sets and word in self.set_symbols else self.symbols.get(word, word)

    def name(self, name: str) -> str:
        return quote_name(name)

    def literal(self, value: Value) -> str:
        return literal_text(value)

    def enclose(self, parts: Iterable[Printed], brackets: str = "()") -> str:
        return self.symbol(brackets[0]) + ", ".join([part.text for part in parts]) + self.symbol(brackets[1])

    def at_least(self, level: int, part: Printed) -> str:
        return part.text if part.level >= level else self.enclose([part])

    def infix(self, word: str, parts: Iterable[Printed], tightness: int) -> str:
        texts = [part.text if part.level >= tightness else self.enclose([part]) for part in parts]
        return f" {self.symbol(word)} ".join(texts)

    def piece(self, node: n.Node, below: list[Printed]) -> Printed:
        """The text of one node, given the texts of its children."""
        if not below:
            return self._term(node, below)
        match node:
            case n.Not():
                return self._negation(node.operand, below[0])
            case n.And() if is_chain(node):
                links = [
                    f"{self.symbol(_comparison_word(link))} {part.sides[1]}"
                    for link, part in zip(node.operands, below, strict=True)
                ]
                return Printed(" ".join([below[0].sides[0], *links]), Level.COMPARISON)
            case n.Junction():
                if self.sets:  # to a mathematician, ∩ and ∪ bind more tightly than a comparison does
                    below = [Printed(self.enclose([p])) if p.level == Level.COMPARISON else p for p in below]
                return Printed(self.infix(node.word, below, Level.NEGATION), Level.JUNCTION)
            case n.Compare() | n.Member() | n.Missing():
                return self._comparison(_comparison_word(node), [self.at_least(Level.RANGE, part) for part in below])
            case n.Implies() | n.Iff():
                word = "iff" if isinstance(node, n.Iff) else "implies"
                return Printed(self.infix(word, below, Level.JUNCTION), Level.IMPLICATION)
            case n.Statement():
                return Printed(self.infix(node.relation, below, Level.IMPLICATION), Level.STATEMENT)
            case n.Quantifier():
                domain, condition, body = below
                filtered = "" if node.condition == n.TRUE else f" if {condition.text}"
                clause = f"for {self.name(node.variable)} in {self.at_least(Level.RANGE, domain)}{filtered}"
                return Printed(f"{node.kind}({body.text} {clause})")
            case n.Reachable():
                via = Printed(self.symbol("via=") + self.at_least(Level.ATOM, below[2]))
                return self._call("reachable", [*below[:2], via])
        return self._term(node, below)

    def _comparison(self, word: str, sides: list[str]) -> Printed:
        return Printed(" ".join([sides[0], self.symbol(word), *sides[1:]]), Level.COMPARISON, tuple(sides))

    def _negation(self, operand: n.Node, part: Printed) -> Printed:
        if part.sides and (opposite := _OPPOSITES.get(_comparison_word(operand))):
            return self._comparison(opposite, list(part.sides))
        if self.sets:
            return Printed(self.at_least(Level.ATOM, part) + self.symbol("ᶜ"), Level.NEGATION)
        text = part.text if part.level == Level.NEGATION else self.at_least(Level.NUMBER, part)
        return Printed(self.symbol("not") + text, Level.NEGATION)

    def _call(self, name: str, arguments: list[Printed]) -> Printed:
        return Printed(self.name(name) + self.enclose(arguments))

    def _term(self, node: n.Node, below: list[Printed]) -> Printed:
        match node:
            case n.Name() | n.Variable():
                return Printed(self.name(node.name))
            case n.Literal(value):
                text = self.literal(value)
                if isinstance(value, bool) or not isinstance(value, int | float):
                    return Printed(text)
                return Printed(text, Level.SIGN if text.startswith("-") else Level.NUMBER)
            case n.Every(name):
                return Printed(self.name(name))
            case n.Unknown(name):
                return Printed("?" + self.name(name))
            case n.Self():
                return Printed(self.symbol("self"))
            case n.Slot(index):
                return Printed(self.name(f"condition {index}"))
            case n.Call(name) | n.Related(n.Pairs(name)):
                return self._call(name, below)
            case n.Nearest(_, column, _, within):
                radius = [] if within is None else [Printed(f"{self.name('within')}={self.literal(within)}")]
                return self._call("nearest", [Printed(self.name(column)), *below, *radius])
            case n.Index():
                return Printed(self.at_least(Level.ATOM, below[0]) + self.enclose(below[1:], "[]"))
            case n.Attribute(_, name):
                return Printed(f"{self.at_least(Level.ATOM, below[0])}.{self.name(name)}")
            case n.At():
                return Printed(".".join(self.at_least(Level.ATOM, part) for part in below))
            case n.Step(source, target):
                return self._call("step", [Printed(self.name(source)), Printed(self.name(target)), *below])
            case n.Tuple():
                return Printed(self.enclose([Printed(below[0].text + ",")] if len(below) == 1 else below))
            case n.Listing():
                return Printed(self.enclose(below, "{}"))
            case n.Range():
                return Printed(self.symbol("..").join(self.at_least(Level.SUM, part) for part in below), Level.RANGE)
            case n.Negative():
                # A bare `-3` is a literal, so the negative of a literal keeps its parentheses.
                text = self.enclose(below) if below[0].level == Level.NUMBER else self.at_least(Level.POWER, below[0])
                return Printed("-" + text, Level.SIGN)
            case n.Arithmetic("**"):
                base, exponent = self.at_least(Level.NUMBER, below[0]), self.at_least(Level.SIGN, below[1])
                return Printed(f"{base} ** {exponent}", Level.POWER)
            case n.Arithmetic(operator):
                level = Level.SUM if operator in "+-" else Level.PRODUCT
                left, right = self.at_least(level, below[0]), self.at_least(level + 1, below[1])
                return Printed(f"{left} {self.symbol(operator)} {right}", level)
        raise TypeError(f"{type(node).__name__} has no printed form")


def _comparison_word(node: n.Node) -> str:
    if isinstance(node, n.Compare):
        return node.operator
    return "in" if isinstance(node, n.Member) else "is missing" if isinstance(node, n.Missing) else ""
