"""Rule files as each release wrote them must open whole in every later one.

`saved/VERSION/` is frozen: never write those files again. Where a release writes something new, add a folder for it.
Their data is made up.
"""

from pathlib import Path

import pytest

import symbolic_models as sm

SAVED = Path(__file__).with_name("saved")

# For each file: its elements, the count of each set, model and dataset in order, and its theorems and queries.
KNOWN = {
    "0.1.0/appended.rules": (30, [10, 10, 27, 3], 0),  # explain --save, then law --save
    "0.1.0/archetypes.rules": (30, [3, *[2] * 10, *[1] * 7, 6, 6, 5, 4, 4, 3, 1, 1, 10, 10, 9, 1, 10, 10, 10], 0),
    "0.1.0/categories.rules": (30, [10] * 9, 0),
    "0.1.0/described_sets.rules": (4, [2, 3, 1], 0),
    "0.1.0/explain.rules": (30, [8], 0),
    "0.1.0/frame.rules": (4, [3, 2, 1, 2, 1, 2], 1),
    "0.1.0/generate.rules": (12, [6, 4, 2, 2, 4], 0),
    "0.1.0/grid.rules": (16, [7, 2], 3),
    "0.1.0/law.rules": (30, [27, 3], 0),
    "0.1.0/product.rules": (16, [2], 0),
    "0.1.0/sets.rules": (5, [3, 2, 1], 0),
    "0.1.0/solve.rules": (12, [6, 4, 6, 4], 0),
    "0.1.0/taxonomy.rules": (30, [10, 9, 8, 2, 1], 0),
    "0.1.0/theorems.rules": (30, [], 4),
}


def figures(path):
    kb = sm.load(path)
    answers = sm.run(kb)
    assert all(each.exit_status == 0 for each in answers)
    counts = [kb.extension(name).count for name in (*kb.instances(), *kb.datasets)]
    return kb.extension("true").count, counts, len(answers)


@pytest.mark.parametrize("name", sorted(path.relative_to(SAVED).as_posix() for path in SAVED.glob("*/*.rules")))
def test_it_opens_and_saves_again_with_its_counts(name, tmp_path):
    sm.load(SAVED / name).save(tmp_path / "again.rules")
    assert figures(SAVED / name) == figures(tmp_path / "again.rules") == KNOWN[name]


def test_none_is_lost():
    assert all((SAVED / name).is_file() for name in KNOWN)


def test_keys_glosses_and_spellings_survive():
    people = sm.load(SAVED / "0.1.0/frame.rules")
    assert people.models["descended"].gloss == 'descends from "ann"'
    assert list(people.extension("descended")) == ["bo", "cy", "dée"]
    assert list(people.extension('town == "NA"')) == ["ann"]
    assert people.features == {"name": "text", "age": "integer", "born": "date", "town": "text", "children": "integer"}
    plants = sm.load(SAVED / "0.1.0/explain.rules")
    assert list(plants.extension("potted is missing")) == ["p04", "p14", "p24"]
    assert list(sm.load(SAVED / "0.1.0/sets.rules").extension("neither")) == [5]
