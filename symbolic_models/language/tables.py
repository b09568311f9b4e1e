"""Loads the LALR tables of the grammar, which are built once and then kept in the user's own cache folder."""

import functools
import sys
import zlib
from importlib import resources
from typing import NamedTuple

import lark
import platformdirs

from symbolic_models.language.building import Builder


class Tables(NamedTuple):
    parser: lark.Lark
    terminals: dict[str, str]  # lark's name for each kind of token that the grammar spells out


@functools.cache
def load_tables() -> Tables:
    grammar = resources.files("symbolic_models.language").joinpath("grammar.lark").read_text(encoding="utf-8")
    parser = lark.Lark(
        grammar,
        parser="lalr",
        lexer="basic",
        start=["formula", "system", "declaration"],
        transformer=Builder(),
        keep_all_tokens=True,
        cache=_cache_file(grammar),
    )
    return Tables(parser, {terminal.pattern.value: terminal.name for terminal in parser.terminals})


def _cache_file(grammar: str) -> str | bool:
    """The cache is a pickle, so it never goes in a folder that others may write to, as lark's default would.

    lark itself carries on where the file is damaged or cannot be written.
    """
    folder = platformdirs.user_cache_path("symbolic-models", appauthor=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return False
    version = f"{zlib.crc32(grammar.encode()):08x}-{lark.__version__}-{sys.implementation.cache_tag}"
    return str(folder / f"grammar-{version}.pickle")
