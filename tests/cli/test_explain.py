"""The command `explain`."""

import json
import sqlite3

import pandas as pd

KEYS = "formula text size score tp fp fn precision recall lift exact proved_up_to features frontier elements conditions"
CHINSTRAP = ("explain", 'species == "Chinstrap"', "penguins.csv", "--max-size", 2)


def test_json_has_the_keys_and_a_list_for_classes(cli, scratch):
    answer = json.loads(cli(*CHINSTRAP, "--json").out)
    assert set(KEYS.split()) <= set(answer)
    assert [step["size"] for step in answer["frontier"]] == [0, 1, 2]
    assert answer["lift"] == answer["precision"] / (68 / 344)
    each = json.loads(cli("explain", "sex", "penguins.csv", "--max-size", 1, "--json").out)
    assert [(one["target"], one["missing"]) for one in each] == [('sex == "female"', 11), ('sex == "male"', 11)]


def test_the_sql_selects_the_counted_rows_of_the_scope(cli, scratch):
    scoped = (*CHINSTRAP, "--where", "year > 2007")
    answer = json.loads(cli(*scoped, "--json").out)
    database = sqlite3.connect(":memory:")
    pd.read_csv("penguins.csv").to_sql("t", database)
    query = f"select count(*) from t where {cli(*scoped, '--format', 'sql').out}"
    assert database.execute(query).fetchone() == (answer["tp"] + answer["fp"],)


def test_missing_cells_of_the_target_get_a_note_whose_advice_works(cli, scratch):
    arguments = ("explain", 'sex == "male"', "penguins.csv", "--max-size", 1, "--json")
    advice = cli(*arguments).err.split("'")[1]
    assert json.loads(cli(*arguments, "--where", advice).out)["elements"] == 333


def test_no_exact_formula_is_exit_1(cli, scratch):
    outcome = cli("explain", "{2}", "rules/numbers.rules", "--use", "prime", "--match", "exact")
    assert outcome.status == 1
    assert "number 2 is in the target and number 3 is not" in outcome.out


def test_save_adds_a_model_and_keeps_the_rest(cli, scratch):
    rules = scratch / "rules" / "numbers.rules"
    before = rules.read_bytes()
    assert cli("explain", "{6, 12, 18, 2}", rules, "--match", "exact", "--save", "mine", "--graph", "g.dot").status == 0
    assert rules.read_bytes().startswith(before)
    assert json.loads(cli("select", "mine", rules, "--json").out)["members"] == [2, 6, 12, 18]
    assert "multiple_of" in (scratch / "g.dot").read_text()

    saved = rules.read_bytes()
    assert cli("explain", "{3}", rules, "--save", "mine").status == 2
    assert rules.read_bytes() == saved
