"""The LALR tables of the grammar, which lark builds once. They are then read from the user's own cache folder."""

import functools
import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import resources
from typing import Any, NamedTuple

import platformdirs

from symbolic_models.base.errors import InputError
from symbolic_models.base.files import write_text
from symbolic_models.language.building import Builder
from symbolic_models.language.expressions import Parts

_STARTS = ("formula", "system", "declaration")
_LAYOUT = 1  # of the cached file


class Rule(NamedTuple):
    symbol: str
    size: int
    build: Callable[[Parts], Any] | None  # None where the value is the list of parts, or the one part that `passes`
    passes: bool
    spliced: list[int]  # the parts that are such lists, last first


@dataclass(frozen=True)
class Tables:
    """An action, found by state and kind of token, is a state to shift to, or `~k` to reduce by rule k."""

    actions: list[dict[str, int]]
    gotos: list[dict[str, int]]
    ends: dict[str, list[int]]  # the first and the last state for each start
    rules: list[Rule]
    landings: dict[tuple[int, str, str], int] = field(default_factory=dict)

    def land(self, below: int, symbol: str, kind: str) -> int:
        """The state after a reduction, and after all those that would only pass its value up a level."""
        state = self.gotos[below][symbol]
        while (action := self.actions[state].get(kind, 0)) < 0 and self.rules[~action].passes:
            state = self.gotos[below][self.rules[~action].symbol]
        self.landings[below, symbol, kind] = state
        return state


@functools.cache
def load_tables() -> Tables:
    grammar = resources.files("symbolic_models.language").joinpath("grammar.lark").read_text(encoding="utf-8")
    folder = platformdirs.user_cache_path("symbolic-models", appauthor=False)
    file = folder / f"grammar-{zlib.crc32(grammar.encode()):08x}-{_LAYOUT}.json"
    try:
        stored = json.loads(file.read_bytes())
    except (OSError, ValueError):
        stored = _built(grammar)
        with suppress(OSError, InputError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_text(file, json.dumps(stored))
    builder = Builder()
    rules = [
        Rule(symbol, size, name and getattr(builder, name), *rest) for symbol, size, name, *rest in stored["rules"]
    ]
    return Tables(stored["actions"], stored["gotos"], stored["ends"], rules)


def _built(grammar: str) -> dict[str, Any]:
    import lark

    parser = lark.Lark(grammar, parser="lalr", lexer="basic", start=list(_STARTS))
    table = parser.parse_interactive(start=_STARTS[0]).parser_state.parse_conf.parse_table
    kinds = {terminal.name: terminal.pattern.value for terminal in parser.terminals}
    numbers = {rule: number for number, rule in enumerate(parser.rules)}
    actions: list[dict[str, int]] = [{} for _ in table.states]
    gotos: list[dict[str, int]] = [{} for _ in table.states]
    for state, moves in table.states.items():
        for name, (_, target) in moves.items():
            row = actions[state] if name in kinds or name.isupper() else gotos[state]
            row[kinds.get(name, name)] = target if isinstance(target, int) else ~numbers[target]
    ends = {start: [table.start_states[start], table.end_states[start]] for start in _STARTS}
    return {"actions": actions, "gotos": gotos, "ends": ends, "rules": list(map(_stored_rule, parser.rules))}


def _stored_rule(rule: Any) -> tuple[str, int, str | None, bool, list[int]]:
    """As in lark, a `_rule` dissolves into its parent, and a `?rule` with one part is that part."""
    symbol, parts = str(rule.origin.name), rule.expansion
    spliced = [place for place, part in enumerate(parts) if not part.is_term and part.name.startswith("_")]
    passes = rule.options.expand1 and not rule.alias and len(parts) == 1
    name = None if passes or symbol.startswith("_") else str(rule.alias or symbol)
    return symbol, len(parts), name, passes, spliced[::-1]
