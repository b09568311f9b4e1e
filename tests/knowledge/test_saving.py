"""What is saved loads again as it was."""

import datetime as dt
import shutil

import polars as pl
import pytest

from symbolic_models.base.errors import InputError
from symbolic_models.knowledge.loading import from_rules, load, of_variables
from symbolic_models.knowledge.saving import append_model, save
from symbolic_models.readers.options import ReadOptions
from tests.knowledge.bases import RULES, check_theorems, members, shipped
from tests.knowledge.test_knowledge_base import SEEDLING


def contents(kb):
    table = kb.universe.table
    cells = table and {name: [c.cell(row) for row in range(table.rows)] for name, c in table.columns.items()}
    pairings = [(pairing.names, pairing.extension.members()) for pairing in kb.pairings()]
    return kb.scope.members(), dict(kb.features), cells, pairings, kb.theorems, kb.queries, kb.models


def reloaded(kb, folder):
    save(kb, folder / "saved.rules")
    return load(folder / "saved.rules")


FRAME = pl.DataFrame(
    {
        "code": ["007", "NA", "=1+1"],
        "ok": ["yes", None, "no"],
        "x y": [0.1 + 0.2, None, 1e-9],
        "day": [dt.date(2020, 1, 2), None, dt.date(2021, 3, 4)],
    }
)
BASES = {
    "numbers": lambda: shipped("numbers"),
    "lattice": lambda: shipped("lattice"),
    "family": lambda: shipped("family"),
    "more rows": lambda: shipped("plants").with_elements([SEEDLING]),
    "more numbers": lambda: shipped("numbers").with_elements([21, 40]),
    "frame": lambda: load(FRAME).with_model("m", 'code == "NA" or ok == "yes"', gloss='says "so"'),
    "own markers": lambda: load(pl.DataFrame({"c": ["NA", "-", "x"]}), ReadOptions(missing=["-"])),
    "pairs": lambda: load(FRAME).with_relation("r", [(1, 2)]).with_model("m", "r(1, self)"),
    "sets": lambda: load({"a": ["y", "x"], "b c": ["x"]}, background=["z", "y", "x"]),
    "sets of numbers": lambda: load({"a": [10, 2], "b": [2, 3]}),
    "variables": lambda: of_variables(["p or q"]).with_model("m", "p"),
}


@pytest.mark.parametrize("name", BASES)
def test_a_saved_knowledge_base_loads_again(name, tmp_path):
    kb = BASES[name]()
    assert contents(reloaded(kb, tmp_path)) == contents(kb)


def test_paths_and_options_stay_right_when_the_folders_move_together(tmp_path, monkeypatch):
    (tmp_path / "old/out").mkdir(parents=True)
    (tmp_path / "old/rows.csv").write_text("id;x\na;1,5\nb;-\n")
    monkeypatch.chdir(tmp_path / "old")
    kb = load("rows.csv", ReadOptions(missing=["-"], separator=";"), key="id")
    monkeypatch.chdir(tmp_path)
    save(kb, "old/out/kb.rules")
    shutil.move("old", "new")
    assert members(load("new/out/kb.rules"), "x is missing") == ["b"]


def test_theorems_keep_their_scope(tmp_path):
    kb = from_rules("universe n in 1..9").where("n > 5").with_theorem("big", "n > 4 === true")
    assert check_theorems(reloaded(kb, tmp_path))[0].verdict == "proved"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_appending_leaves_every_byte(encoding, ending, tmp_path):
    before = f"# Les numéros{ending}universe   n in 1..4  # as typed".encode(encoding)
    (path := tmp_path / "kb.rules").write_bytes(before)
    append_model(path, "élevé", "n > 2", "est élevé")
    assert path.read_bytes().startswith(before)
    text = path.read_bytes().decode(encoding)
    assert text.count(ending) == text.count("\n") == 6
    assert members(load(path), "élevé") == [3, 4]


@pytest.mark.parametrize(("name", "words"), [("prime", "in use"), ("n", "in use"), ("ω", "encoding")])
def test_a_refused_model_changes_nothing(name, words, tmp_path):
    before = "# é\nuniverse n in 1..4\nmodel prime: n in {2, 3}\n".encode("cp1252")
    (path := tmp_path / "kb.rules").write_bytes(before)
    with pytest.raises(InputError, match=words):
        append_model(path, name, "n > 2")
    assert path.read_bytes() == before


def test_only_a_rule_file_is_written(tmp_path):
    path = shutil.copy(RULES / "plants.csv", tmp_path)
    with pytest.raises(InputError, match=r"\.rules"):
        save(load(path), path)


def test_comments_are_kept(tmp_path):
    (tmp_path / "odd.rules").write_text("model odd: n % 2 == 1\n")
    text = '# Title\n\n# Range\nuniverse n in 1..9\n# Shared\ninclude "odd.rules"\n'
    kb = from_rules(text + 'model big:  # why\n    "is #1"\n    n > 5  # how\n\n# The end\n', tmp_path)
    expected = (
        "# Title\n\n# Range\nuniverse n in 1..9\n\n# Shared\nmodel odd: n % 2 == 1\n\n"
        '# why\n# how\nmodel big:\n    "is #1"\n    n > 5\n\n# The end\n'
    )
    for _ in range(2):
        kb = reloaded(kb, tmp_path)
        assert (tmp_path / "saved.rules").read_text() == expected
