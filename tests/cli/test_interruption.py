"""The time limit and Ctrl-C in every command, writes that are cut short, and threads that share a knowledge base."""

import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import symbolic_models as sm
from symbolic_models.api.interrupts import interruptible
from symbolic_models.base.deadline import Deadline, current_deadline, time_limit

# Its model takes far longer to work out than any test waits.
SLOW = """
universe n in 1..40000
feature hard = count(n * d % 1009 == d % 7 for d in 1..40000)
feature half = n / 2
model even: n % 2 == 0
model slow: hard > 40
explain slow
"""
COMMANDS = {
    "explain": ["slow"],
    "select": ["slow"],
    "prove": ["slow implies even"],
    "solve": ["?x and even === slow"],
    "simplify": ["slow and even"],
    "features": ["slow"],
    "law": ["hard"],
    "discover": ["archetypes"],
}


@pytest.fixture(params=[verb for verb in sm.VERBS if verb != "describe"])  # which works nothing out
def slow_command(request, tmp_path):
    (tmp_path / "slow.rules").write_text(SLOW)
    output = ["--output", tmp_path / "report.html"] if request.param == "report" else []
    return [request.param, *COMMANDS.get(request.param, []), tmp_path / "slow.rules", *output]


def test_the_time_limit_ends_every_command(cli, slow_command):
    start = time.process_time()
    status, out, err = cli(*slow_command, "--time-limit", 0.2)
    assert status in (0, 3) and re.search("time|not proved", out + err, re.IGNORECASE)
    assert time.process_time() - start < 10


@pytest.fixture
def keyboard():
    """A job in the background would ignore Ctrl-C."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_the_time_spent_compiling_is_given_back(keyboard):
    with time_limit(1) as deadline, interruptible(deadline):
        current_deadline().extend(100)
        assert current_deadline().remaining > 50


def test_ctrl_c_ends_every_command(cli, slow_command, keyboard, monkeypatch):
    remaining, looks = Deadline.remaining.fget, []

    def pressing_ctrl_c_at_the_third_look(deadline):
        looks.append(deadline)
        if len(looks) == 3:
            signal.raise_signal(signal.SIGINT)
        return remaining(deadline)

    monkeypatch.setattr(Deadline, "remaining", property(pressing_ctrl_c_at_the_third_look))
    start = time.process_time()
    assert cli(*slow_command).status in (0, 3, 130)
    assert len(looks) >= 3 and time.process_time() - start < 10
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize(
    "arguments",
    [
        ["select", "true", "penguins.csv", "--output", "old.csv"],
        ["select", "true", "penguins.csv", "--output", "old.xlsx"],
        ["select", "true", "penguins.csv", "--output", "old.parquet"],
        ["select", "true", "penguins.csv", "--graph", "old.dot"],
    ],
    ids=lambda arguments: arguments[-1],
)
def test_an_interrupted_write_leaves_the_old_file_and_no_other(cli, scratch, monkeypatch, arguments):
    def interrupt(*_):
        raise KeyboardInterrupt

    (scratch / arguments[-1]).write_text("old")
    files = set(scratch.iterdir())
    monkeypatch.setattr(Path, "replace", interrupt)
    assert cli(*arguments).status == 130
    assert ((scratch / arguments[-1]).read_text(), set(scratch.iterdir())) == ("old", files)


@pytest.mark.parametrize("engine", ["bitsets", "bdd"])
def test_threads_ask_one_knowledge_base_different_things(scratch, engine):
    questions = [
        lambda kb: sm.select("thin and links_corners", kb),
        lambda kb: sm.prove("links_corners implies points >= 3", kb),
        lambda kb: sm.explain("points > 6", kb, max_size=2),
        lambda kb: sm.simplify("thin and (thin or links_corners)", kb),
        sm.hierarchy,
    ]
    shared, alone = (sm.load("rules/lattice.rules", engine=engine) for _ in range(2))
    with ThreadPoolExecutor(5) as pool:
        answers = list(pool.map(lambda ask: ask(shared).to_json(), questions * 2))
    assert answers == [ask(alone).to_json() for ask in questions] * 2
