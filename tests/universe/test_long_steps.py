"""Deadlines inside one another, and steps that cannot be interrupted."""

import signal
import threading
import time

import pytest

from symbolic_models.api.interrupts import interruptible
from symbolic_models.base import threads
from symbolic_models.base.deadline import Deadline, check_deadline, time_limit, time_share, under
from symbolic_models.base.errors import Undecided
from symbolic_models.knowledge.loading import from_rules
from symbolic_models.universe import integers, sorted_index
from tests.universe.conftest import extension


def test_ctrl_c_reaches_a_nested_limit():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with time_limit(60) as whole, pytest.raises(KeyboardInterrupt), interruptible(whole):
            with time_limit(30), time_share(0.5) as share:
                signal.raise_signal(signal.SIGINT)
                assert share.interrupted
                check_deadline()
            pytest.fail("the work went on")
    finally:
        signal.signal(signal.SIGINT, before)
    assert not whole.expired


@pytest.mark.parametrize(
    ("engine", "owner", "step"), [("bdd", integers, "add"), ("bitsets", sorted_index.SortedIndex, "matches")]
)
def test_a_long_step_is_not_waited_for(monkeypatch, engine, owner, step):
    kb = from_rules("universe n in 1..2**20", engine=engine)
    released, ended = threading.Event(), threading.Event()

    def stuck(*_):
        released.wait(20)
        ended.set()
        check_deadline()

    with monkeypatch.context() as patch, time_limit(0.5), pytest.raises(Undecided, match=r"0\.5 s"):
        patch.setattr(owner, step, stuck)
        extension(kb, "any(m == n + 2 for m in universe)")
    assert not ended.is_set()
    assert extension(kb, "n < 4").count == 3
    released.set()


def test_brief_work_is_finished_however_late():
    with under(Deadline(0)):
        assert threads.in_time(lambda: 7) == 7


def test_nested_maps_keep_their_order_and_their_first_error(monkeypatch):
    monkeypatch.setattr(threads, "cores", lambda: 3)

    def row(size):
        time.sleep(0.001)
        return threads.each_of(lambda at: size * at, range(4), threads.LONG)

    assert threads.each_of(row, range(9), threads.LONG) == [[size * at for at in range(4)] for size in range(9)]
    with pytest.raises(ValueError, match="'x'"):
        threads.each_of(int, "12x4y", threads.LONG)
