"""The example plug-in is found by the entry points of its own pyproject, and does what the manual says."""

import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest

from symbolic_models import InputError, explain
from symbolic_models.base import hooks

EXAMPLE = Path(__file__).parents[2] / "examples" / "plugin"
TABLE = np.random.default_rng(0).random((400, 6)) < 0.5
TARGET = (TABLE[:, 0] & TABLE[:, 1] & TABLE[:, 2]) ^ (np.random.default_rng(1).random(400) < 0.02)


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    """Lay the package out as an installer does, which needs no network."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    info = tmp_path / "symbolic_models_costs-0.1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    groups = project["entry-points"].items()
    lines = [line for group, points in groups for line in (f"[{group}]", *map(" = ".join, points.items()))]
    (info / "entry_points.txt").write_text("\n".join(lines))
    shutil.copy(EXAMPLE / "symbolic_models_costs.py", tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    hooks._registered.cache_clear()
    yield
    hooks._registered.cache_clear()


def test_the_match_hook_weighs_the_rows():
    answer = explain(TARGET, TABLE, match="balanced", max_size=2)
    weighted = explain(TARGET, TABLE, weights=np.where(TARGET, (~TARGET).sum(), TARGET.sum()), max_size=2)
    assert (answer.formula, answer.score) == (weighted.formula, weighted.score)
    assert answer.miss_cost == (~TARGET).sum() / TARGET.sum()
    with pytest.raises(InputError, match="inside and outside"):
        explain(set(), TABLE, match="balanced")


def test_the_headline_hook_goes_first_and_may_pass():
    assert explain(TARGET, TABLE, settings={"price": 0.9}).size == 0
    usual = explain(TARGET, TABLE)
    assert (usual.size, usual.verdict) == (3, "combination")


def test_settings_come_from_the_command(scratch, cli):
    status, out, _ = cli(
        "explain", "{8, 10, 12, 14}", "rules/numbers.rules", "--use", "prime,square", "--settings", "price=0.9"
    )
    assert status == 0
    assert "At 0.9 a leaf" in out
    assert cli("explain", "{8}", "rules/numbers.rules", "--settings", "price")[0] == 2
