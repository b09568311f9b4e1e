"""The parser's tables are built once, and parsing works whatever the state of the cache."""

import sys

import platformdirs
import pytest

from symbolic_models.formula.nodes import Name, Not
from symbolic_models.language.parser import parse_formula
from symbolic_models.language.tables import load_tables


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    yield tmp_path / "cache"
    load_tables.cache_clear()


def parses_afresh():
    load_tables.cache_clear()
    return parse_formula("not p") == Not(Name("p"))


def test_a_damaged_cache_is_replaced_and_then_used(folder, monkeypatch):
    assert parses_afresh()
    (file,) = folder.iterdir()
    file.write_bytes(file.read_bytes()[:500])
    assert parses_afresh()
    monkeypatch.setitem(sys.modules, "lark", None)  # importing it would now fail
    assert parses_afresh()


def test_no_cache_is_needed(folder):
    folder.write_text("a file where the folder should be")
    assert parses_afresh()
