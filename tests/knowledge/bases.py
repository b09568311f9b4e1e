"""Small helpers that the tests of knowledge bases share."""

from functools import cache
from pathlib import Path

import pytest

from symbolic_models.base.errors import InputError, Mistakes
from symbolic_models.knowledge.loading import from_rules, load
from symbolic_models.reasoning.prove import prove

RULES = Path(__file__).resolve().parents[2] / "rules"


@cache
def shipped(name):
    return load(RULES / f"{name}.rules")


def members(kb, text):
    return kb.extension(kb.parse(text)).members()


def count(kb, text):
    return kb.extension(kb.parse(text)).count


def mistakes(text, folder="."):
    with pytest.raises(InputError) as caught:
        from_rules(text, folder, "test.rules")
    return list(caught.value.errors) if isinstance(caught.value, Mistakes) else [caught.value]


def check_theorems(kb):
    return [prove(kb, each.statement) for each in kb.theorems]
