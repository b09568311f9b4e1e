"""The best few formulas of each size that the climb has met. Two with the same hits and false alarms count as one."""

from typing import NamedTuple

import numpy as np

from symbolic_models.base.bits import Words
from symbolic_models.base.kernel_bits import MIXER, Integers, Reals, at, popcount
from symbolic_models.base.kernels import inlined, spliced, step
from symbolic_models.search.programs import Program, evaluate
from symbolic_models.search.regions import Rows

SCORE, TP, FP, FRESH = range(4)


class Archive(NamedTuple):
    programs: Integers  # by size, then place
    facts: Reals  # of each; an empty place scores 0
    worst: Integers  # the place that the next formula of each size takes
    met: Reals  # a table of recent hits and false alarms, with the least size that had them
    avoided: Words  # extensions that no formula may overlap by more than `most_overlap`
    most_overlap: float
    values: Words  # scratch
    first: Integers


def new_archive(rows: Rows, longest: int, width: int, avoided: Words, most_overlap: float) -> Archive:
    length = 2 * longest - 1
    return Archive(
        np.empty((longest + 1, width, length), np.int64),
        np.zeros((longest + 1, width, 4)),
        np.zeros(longest + 1, np.int64),
        np.zeros((1 << (32 * width * longest).bit_length(), 3)),
        avoided,
        most_overlap,
        np.empty((length, rows.words), np.uint64),
        np.empty(length, np.int64),
    )


def members(archive: Archive, most: int) -> list[Program]:
    """The best of each size, the smallest size first."""
    places = np.argsort(-archive.facts[:, :, SCORE], axis=1, kind="stable")[:, :most].tolist()
    return [
        tuple(archive.programs[size, place, : 2 * size - 1].tolist())
        for size, best in enumerate(places)
        for place in best
        if archive.facts[size, place, SCORE]
    ]


@inlined
def score_to_beat(archive: Archive, size: int) -> float:
    return archive.facts[at(size), at(archive.worst[at(size)]), SCORE]


@spliced
def _overlaps(rows: Rows, archive: Archive, program: Integers, length: int) -> bool:
    evaluate(rows, program, length, archive.values, archive.first)
    for other in range(len(archive.avoided)):
        both = either = 0.0
        for word in range(rows.words):
            a, b = archive.values[length - 1, word], archive.avoided[other, word]
            both, either = both + popcount(a & b) * rows.weight[word], either + popcount(a | b) * rows.weight[word]
        if both > archive.most_overlap * either:
            return True
    return False


@step
def admit(rows: Rows, archive: Archive, program: Integers, size: int, score: float, tp: float, fp: float) -> bool:
    if score <= score_to_beat(archive, size):
        return False
    digest = (np.float64(tp).view(np.uint64) >> np.uint64(20)) * MIXER + (
        np.float64(fp).view(np.uint64) >> np.uint64(20)
    )
    met = archive.met[((digest * MIXER) >> np.uint64(32)) & np.uint64(len(archive.met) - 1)]
    if met[0] == tp and met[1] == fp and met[2] <= size:
        return False
    if len(archive.avoided) and _overlaps(rows, archive, program, 2 * size - 1):
        return False
    met[0], met[1], met[2] = tp, fp, size
    facts, place = archive.facts[size], archive.worst[size]
    for node in range(2 * size - 1):
        archive.programs[size, place, node] = program[node]
    facts[place, SCORE], facts[place, TP], facts[place, FP], facts[place, FRESH] = score, tp, fp, 1.0
    for other in range(len(facts)):
        if facts[other, SCORE] < facts[place, SCORE]:
            place = other
    archive.worst[size] = place
    return True
