"""One walk over the formulas of one size: a share of a proof, or an estimate of its work. It can run anywhere."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from symbolic_models.base.kernel_bits import Integers, Reals
from symbolic_models.base.kernels import CompiledBeside, lean_kernel
from symbolic_models.search.cells import CELL_WORDS, MOST_COLUMNS, Cells, new_cells
from symbolic_models.search.cutting import Screening, new_screening
from symbolic_models.search.filling import Filling, Scope, fill, new_filling
from symbolic_models.search.findings import Bar, Findings, new_findings
from symbolic_models.search.lanes import WIDTH
from symbolic_models.search.packing import sample_conditions
from symbolic_models.search.programs import Program
from symbolic_models.search.regions import Rows
from symbolic_models.search.screening import screen
from symbolic_models.search.shapes import Shapes, shapes_of
from symbolic_models.search.walks import ALLOWED, SPENT, Walk, new_meter, new_walk


@dataclass(frozen=True, eq=False)
class Job:
    size: int
    columns: int
    xor: bool
    bar: Bar
    costs: Reals
    screened: bool  # whether sets of columns are screened first, or shapes are filled from all the columns
    meter: Reals
    share: int = 0
    shares: int = 1
    split: int = -1
    fan: int = 0
    room: int = 256  # for programs

    def halt(self) -> None:
        self.meter[ALLOWED] = -1.0


@dataclass(frozen=True)
class Outcome:
    programs: list[Program]
    spent: float
    work: Reals  # as in `Walk`
    finished: bool
    crowded: bool  # the room for programs ran out


def run_job(rows: Rows, job: Job) -> Outcome:
    _compiling.wait()
    rows = rows._replace(weight=job.costs, columns=job.columns)
    shapes, found = shapes_of(job.size, job.xor), new_findings(job.bar, job.size, job.room)
    walk = new_walk(np.require(job.meter, requirements="W"), job.share, job.shares, job.split, job.fan)
    if job.screened:
        screening, filling = (
            new_screening(job.size, rows.words, rows.columns),
            new_filling(shapes, CELL_WORDS, MOST_COLUMNS),
        )
    else:
        screening, filling = new_screening(1, 0, 0), new_filling(shapes, rows.words, rows.columns)
    _walk(rows, np.arange(rows.columns), shapes, job.bar, job.screened, screening, new_cells(), filling, found, walk)
    programs = found.programs[1 - found.counts[0] : 1 + found.counts[1]].tolist()
    finished = bool(walk.meter[SPENT] <= walk.meter[ALLOWED])
    return Outcome(
        list(map(tuple, programs)), float(walk.meter[SPENT]), walk.work, finished, bool(found.counts[1] == job.room)
    )


@lean_kernel
def _walk(
    rows: Rows,
    columns: Integers,
    shapes: Shapes,
    bar: Bar,
    screened: bool,
    screening: Screening,
    cells: Cells,
    filling: Filling,
    found: Findings,
    walk: Walk,
) -> None:
    if screened:
        screen(rows, shapes, bar, screening, cells, filling, found, walk)
    else:
        fill(rows, Scope(rows, columns, 0, 0.0, np.inf, 0), shapes, bar, filling, found, walk)


def run_smallest_job() -> None:
    """One row and one column, in the types of any other job."""
    words, ones = np.ones(WIDTH, np.uint64), np.ones(2)
    bar = Bar(0.0, -1.0, ones, np.zeros(4, np.int64), np.zeros((2, 2), np.int64), words[:0], False)
    run_job(Rows(words, words, ones, 1, 1, 1), Job(1, 1, False, bar, ones, False, new_meter(0.0)))


# The walk takes as long to compile as all that comes before it.
_compiling = CompiledBeside(sample_conditions, run_smallest_job)
