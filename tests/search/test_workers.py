import multiprocessing
import threading
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from symbolic_models.base.bits import pack
from symbolic_models.base.deadline import Deadline, under
from symbolic_models.base.progress import listening
from symbolic_models.search import jobs
from symbolic_models.search.cluster import cluster_executor
from symbolic_models.search.frontier import best_for_each, best_formulas
from symbolic_models.search.problem import Effort, Matrix, Target
from symbolic_models.search.regions import Rows
from tests.search.brute_force import random_case

RNG = np.random.default_rng(0)
TABLE = RNG.random((60, 2000)) < 0.4
MATRIX = Matrix(pack(TABLE), 2000)
MASKS = [(TABLE[i] & TABLE[i + 9] | TABLE[i + 20]) ^ (RNG.random(2000) < 0.3) for i in range(5)]
TARGETS = [Target(pack(mask), pack(~mask)) for mask in MASKS]
DEEP, SHALLOW = Effort(5, work=None, threads=1), Effort(3, threads=1)


@pytest.fixture(scope="module")
def local():
    return best_formulas(MATRIX, TARGETS[0], DEEP), [best_formulas(MATRIX, target, SHALLOW) for target in TARGETS]


def both(**where):
    one = best_formulas(MATRIX, TARGETS[0], replace(DEEP, **where))
    return one, list(best_for_each(MATRIX, TARGETS, replace(SHALLOW, **where)))


def test_threads_change_no_answer(local):
    assert both(threads=2) == local
    limited = [best_formulas(MATRIX, TARGETS[1], Effort(work=0.05, threads=threads)) for threads in (1, 2, 5)]
    assert limited[0] == limited[1] == limited[2]
    assert limited[0].stopped == "work"
    assert limited[0].steps[-1].score <= limited[0].upper_bound


def test_sparse_conditions_give_the_same_answer(local):
    assert list(best_for_each(Matrix([np.flatnonzero(line) for line in TABLE], 2000), TARGETS, SHALLOW)) == local[1]


class Counting(ProcessPoolExecutor):
    tasks = deliveries = 0

    def submit(self, function, *arguments):
        self.tasks += 1
        self.deliveries += isinstance(arguments[-1], Rows)
        return super().submit(function, *arguments)


def test_processes_change_no_answer_and_are_seldom_sent_the_rows(local):
    with Counting(2, multiprocessing.get_context("spawn")) as executor:
        assert both(executor=executor) == local
    assert 1 <= executor.deliveries <= executor.tasks / 8


class AtFirstProgress:
    def __init__(self, label, action):
        self.label, self.action, self.acted = label, action, False

    def note(self, text):
        pass

    def progress(self, label, share):
        if self.label in label and not self.acted:
            self.acted = True
            self.action()


def test_an_interrupt_leaves_the_best_so_far_unproved(local):
    deadline, threads = Deadline(), threading.active_count()
    with under(deadline), listening(AtFirstProgress("5 leaves", deadline.interrupt)):
        found = best_formulas(MATRIX, TARGETS[0], replace(DEEP, threads=2))
    assert (found.proved_up_to, found.stopped) == (4, "deadline")
    assert [step for step in found.steps if step.size <= 4] == [step for step in local[0].steps if step.size <= 4]
    assert threading.active_count() == threads


def test_a_cluster_changes_no_answer_even_if_it_loses_a_worker(local):
    distributed = pytest.importorskip("distributed")
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=60, **loopback) as cluster,
        cluster_executor(cluster.scheduler_address) as executor,
    ):
        assert both(executor=executor) == local
        killer = AtFirstProgress("5 leaves", cluster.workers[0].process.process._process.kill)
        with listening(killer):
            assert both(executor=executor) == local
        assert killer.acted


def test_the_process_that_compiles_beside_us_makes_the_kernel_that_searches_use():
    case = random_case(0, 5)
    best_formulas(case.matrix, case.target, Effort(3))
    known = list(jobs._walk.signatures)
    jobs.run_smallest_job()
    assert known and jobs._walk.signatures == known
