import inspect
import json
import os
import subprocess
import sys

import pytest

import symbolic_models as sm
from symbolic_models import VERBS
from symbolic_models.api.options import Options
from symbolic_models.cli import terminal
from symbolic_models.cli.main import commands

COMMAND = [sys.executable, "-m", "symbolic_models"]


def test_help_is_light():
    script = f"""
import sys
from symbolic_models.cli.main import execute
for words in [[], *([verb] for verb in {VERBS})]:
    assert execute([*words, "--help"]) == 0
sys.exit(sorted({{"numpy", "polars", "numba", "rich", "lark"}} & set(sys.modules)) or None)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("Examples:") == len(VERBS) + 1


def test_a_small_explain_loads_no_heavy_library_that_it_does_not_need(scratch):
    script = """
import sys
from symbolic_models.cli.main import execute
assert execute(["explain", "species == 'Gentoo'", "penguins.csv", "--max-size", "2"]) == 0
heavy = {"scipy.linalg", "sklearn", "sympy", "pandas", "networkx", "rich", "matplotlib", "oxidd", "pyeda"}
sys.exit(sorted(heavy & set(sys.modules)) or None)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("verb", VERBS)
def test_each_option_is_a_keyword_of_the_function(verb):
    command = commands.get_command(None, verb)
    keywords = {*inspect.signature(getattr(sm, verb)).parameters, *Options.__annotations__, "json"}
    assert {option.name for option in command.params if option not in command.arguments} <= keywords


def test_version(cli):
    assert cli("--version") == (0, f"symbolic-models {sm.__version__}\n", "")


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["prove", "p or not p"], 0),
        (["prove", "p or q"], 1),
        (["select", "p and not p"], 0),
        (["select", "-year < -2008", "penguins.csv"], 0),
        (["run", "rules/queens.rules", "--time-limit", "1e-9"], 3),
    ],
)
def test_exit_status(cli, scratch, arguments, status):
    assert cli(*arguments).status == status


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["selcet", "p"], "did you mean `select`"),
        (["select"], "FORMULA"),
        (["select", "p", "--limt", "3"], "--limit"),
        (["select", "p", "--limit", "many"], "--limit"),
        (["select", "p", "--time-limit", "0"], "time limit"),
        (["select", "year", "==", "2007", "penguins.csv"], "quotes"),
        (["select", "penguins.csv", "year > 1"], "FORMULA comes first"),
        (["select", "penguins.csv"], "FORMULA comes first"),
        (["select", "year > 1", "pengiuns.csv"], "penguins.csv"),
        (["select", "year > 1", "penguins.csv", "--output", "./penguins.csv"], "overwritten"),
        (["select", "true", "rules/plants.rules", "--output", "rules/shades.csv"], "overwritten"),
        (["select", "true", "absent.csv", "--output", "nowhere/a.csv"], "no folder"),
        (["select", "true", "absent.csv", "--output", "a.doc"], ".csv"),
        (["select", "true", "absent.csv", "--graph", "a.jpg"], ".svg"),
        (["select", "true", "absent.csv", "--format", "sql", "--dialect", "postgress"], "postgres"),
        (["select", "p", "--dialect", "sqlite"], "--format sql"),
        (["select", "p", "--limit", "1", "--limit", "2"], "--limit takes one value"),
        (["select", "p", "--graph", ""], "the name of a file"),
        (["theorems", "penguins.csv", "--use", ""], "--use names nothing"),
        (["theorems", "penguins.csv", "--max-premise", "-1"], "--max-premise must be"),
        (["generate", "penguins.csv", "--limit", "0"], "from 1 up, or all"),
        (["solve", "?a & ?b === prime", "rules/numbers.rules", "--xor"], "add --max-size"),
        (["explain", "rules/gods.csv", "penguins.csv"], "write @rules/gods.csv"),
        (["explain", "sex", "penguins.csv", "--max-overlap", "0.2"], "add --top"),
        (["explain", "sex", "penguins.csv", "--settings", "seed=3"], "give --seed"),
        (["explain", "sex", "penguins.csv", "--unseen", ""], "neither true nor false"),
        (["explain", "sex", "penguins.csv", "--ties", "-1"], "--ties must be"),
        (["explain", "sex", "penguins.csv", "--graph", "a.svg", "--plot", "./a.svg"], "both name"),
    ],
)
def test_a_mistake_gets_one_line(cli, scratch, arguments, words):
    status, out, err = cli(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith("error: ") and words in err


@pytest.mark.parametrize(
    ("question", "key", "count"),
    [
        ("generate apart.json --max-size 2", "models", 7 + 2 * 21),  # each negation, each union and its negation
        ("features x0 wide.csv", "sets", 12),
        ("report wide.csv --ignore x0", "models", 12),
        ("hierarchy wide.csv", "nodes", 1),
    ],
)
def test_a_limit_may_be_all_or_huge(cli, scratch, question, key, count):
    (scratch / "wide.csv").write_text("\n".join(map(",".join, [[f"x{k}" for k in range(13)], "0" * 13, "1" * 13])))
    (scratch / "apart.json").write_text(json.dumps({name: [name] for name in "abcdefg"}))
    for limit in ("all", "9" * 30):
        assert cli(*question.split(), "--limit", limit).status == 0
        assert len(json.loads(cli(*question.split(), "--limit", limit, "--json").out)[key]) == count


def test_each_where_narrows(cli, scratch):
    out = cli("select", "true", "rules/numbers.rules", "--where", "n < 4 or n > 18", "--where", "prime", "--json").out
    assert json.loads(out)["members"] == [2, 3, 19]


def test_ties_takes_a_number_or_none(cli, scratch):
    (scratch / "same.csv").write_text("y,a,b,c\n1,1,1,1\n0,0,0,0\n")
    for words, count in (("--ties y same.csv", 3), ("y same.csv --ties", 3), ("--ties 2 y same.csv", 2)):
        assert len(json.loads(cli("explain", *words.split(), "--json").out)["ties"]) == count


def test_a_setting_that_nothing_reads_gets_a_note(cli, scratch):
    assert "`prise`" in cli("explain", "prime", "rules/numbers.rules", "--max-size", 1, "--settings", "prise=1").err


def test_format_never_prints_prose(cli, scratch):
    status, out, err = cli("solve", "?x and ω7 === ω2", "rules/numbers.rules", "--format", "sql")
    assert (status, out, "No solution" in err) == (1, "", True)


def test_output_keeps_the_cells_as_they_were_spelt(cli, scratch):
    (scratch / "in.csv").write_text("id,price,ok\n007,1.50,Yes\n008,NA,No\n009,2.00,Yes\n")
    status, out, err = cli("select", "not price > 1.7", "in.csv", "--output", "out.csv", "--limit", 1, "--json")
    assert (status, json.loads(out)["members"]) == (0, [1])
    assert (scratch / "out.csv").read_text() == "id,price,ok\n007,1.50,Yes\n008,NA,No\n"
    assert "2 rows" in err


def test_format_prints_the_formula_alone(cli, scratch):
    _, out, _ = cli("describe", "year > 2007", "penguins.csv", "--format", "sql")
    assert out == '"year" > 2007\n'
    assert (
        json.loads(cli("describe", "year > 2007", "penguins.csv", "--format", "sql", "--json").out)["sql"] == out[:-1]
    )


def test_a_wide_table_always_shows_the_columns_that_are_read(cli, scratch):
    (scratch / "wide.csv").write_text(",".join(f"c{k}" for k in range(200)) + "\n" + ",".join(["7"] * 200))
    out = cli("select", "c199 > 0", "wide.csv").out
    assert "c199" in out and "more columns" in out and max(map(len, out.splitlines())) <= 100


def test_standard_input_and_an_ascii_terminal(tmp_path):
    done = subprocess.run(
        [*COMMAND, "select", "n > 2", "-", "--output", tmp_path / "out.csv"],
        input="n,city\n2,Bern\n3,Zürich\n".encode(),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert (done.returncode, b"Z\\xfcrich" in done.stdout) == (0, True)
    assert (tmp_path / "out.csv").read_text(encoding="utf-8") == "n,city\n3,Zürich\n"


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "select", "p or q"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(("is_terminal", "delay", "shown"), [(True, 0, True), (True, 99, False), (False, 0, False)])
def test_a_bar_needs_a_terminal_and_long_work(capsys, monkeypatch, is_terminal, delay, shown):
    monkeypatch.setattr(terminal, "_BAR_DELAY", delay)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    with terminal.Terminal() as listener:
        listener.progress("[bold]size 5", 0.5)
    out, err = capsys.readouterr()
    assert (out, "[bold]size 5" in err) == ("", shown)
