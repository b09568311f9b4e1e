"""The match hook of M<σ>: regions in place of datasets, so that the one search finds their best combination."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from symbolic_models.base import limits
from symbolic_models.base.bits import pack
from symbolic_models.base.columns import Table
from symbolic_models.base.errors import InputError
from symbolic_models.base.hooks import Evidence, Remarks, Settings
from symbolic_models.base.wording import counted, listed
from symbolic_models.numeric.density import findings
from symbolic_models.numeric.density.findings import Classes, Overlap
from symbolic_models.numeric.density.picture import draw
from symbolic_models.numeric.density.regions import Probes, probe
from symbolic_models.numeric.density.space import Space, number, space_of
from symbolic_models.numeric.verdicts import THRESHOLD

COVERAGE = 0.97
_SOME_OUTSIDE, _MUCH_OUTSIDE = 0.02, 0.1  # of the target's region
_EMPTY_SPACE = 255  # times the weight of all the regions
_SPARSE = 0.02  # a score that a true sample cannot pass, where regions are little more than their points
_MOST_FOR_VOLUME = 6  # features
_LISTED = 100_000  # rows of the target with their classes
_SAID = 5


def density(evidence: Evidence, table: Table | None, settings: Settings) -> Evidence:
    if table is None:
        raise InputError("--match density needs elements with numeric features, such as the rows of a table")
    if evidence.weights is not None:
        raise InputError("--match density counts each distinct row once, so it takes no weights")
    coverage, volume = number(settings, "coverage", COVERAGE, 1), bool(settings.get("volume"))
    space, random = space_of(evidence, table, settings), np.random.default_rng(settings.get("seed", 0))
    if volume and len(space.features) > _MOST_FOR_VOLUME:
        message = f"volumes are unreliable in over {_MOST_FOR_VOLUME} dimensions, and there are {len(space.features)}"
        raise InputError(message, hint="drop --volume, or choose --features")
    probes = probe(space.points, [*space.known, space.target], coverage, random, volume)
    classes = findings.classify(space, probes)
    overlaps = findings.overlaps(space, probes, classes)
    nearest = max(range(len(overlaps)), key=lambda place: (overlaps[place].score, overlaps[place].assigned))
    attainable = findings.attainable(space, nearest, coverage, volume, probes.fresh, random)
    matches_one = overlaps[nearest].score > settings.get("threshold", THRESHOLD) * (attainable or 1)
    pair = None if matches_one else findings.between(space)

    inside, weights = probes.inside, probes.weights
    outside = int(weights[~inside[:-1].any(axis=0)].sum()) / int(weights[inside[-1]].sum())
    if outside > (_SOME_OUTSIDE if len(overlaps) > 2 else 0):  # of two datasets, `not a` is a poor name for `b`
        # `not a and not b` would win for covering what nothing known covers. It covers all empty space too.
        inside = np.column_stack([inside, np.zeros(len(inside), bool)])
        weights = np.append(weights, _EMPTY_SPACE * int(weights.sum()))

    keys = {
        "dimensions": space.features,
        "bandwidth": space.bandwidth,
        "coverage": coverage,
        "probes": probes.drawn,
        "sampled": probes.sampled,
        "attainable": attainable,
        "target_rows": len(space.target_rows),
        "outside": outside,
        "between": None if pair is None else [space.names[place] for place in pair],
        "overlaps": list(map(asdict, overlaps)),
        "classes": _listed_classes(evidence, space, classes),
    }
    lines = (*_findings(keys, space.names[nearest], classes), *_method(keys, probes, settings), *space.lines)
    remarks = Remarks(keys, lines, _table(overlaps), partial(draw, space, probes.regions, overlaps))
    equal = int(weights.max()) == 1
    return Evidence(
        tuple(space.names), pack(inside[:-1]), pack(inside[-1]), len(weights), None if equal else weights, remarks
    )


def _listed_classes(evidence: Evidence, space: Space, classes: Classes) -> list[dict[str, Any]]:
    """A row of a second table goes by its number, from 1."""
    element = evidence.elements if evidence.new_rows is None and evidence.elements else lambda row: row + 1
    columns = (space.target_rows, classes.likeliest, classes.probability, classes.inside)
    return [
        {"element": element(row), "dataset": space.names[likeliest], "probability": probability, "inside": inside}
        for row, likeliest, probability, inside in zip(*(each[:_LISTED].tolist() for each in columns), strict=True)
    ]


def _findings(keys: dict[str, Any], nearest: str, classes: Classes) -> Iterator[str]:
    if keys["between"]:
        yield f"It lies between the regions of {listed(keys['between'])}."
    if keys["outside"] > _MUCH_OUTSIDE:
        yield f"Of its region, {keys['outside']:.0%} is outside all known ones, where no formula may reach."
    if keys["attainable"] is not None:
        advice = " The regions are too sparse to compare: raise --bandwidth." if keys["attainable"] < _SPARSE else ""
        yield f"For scale, a true sample of {nearest} scores about {keys['attainable']:.2f}.{advice}"
    for each in keys["classes"] if len(classes.inside) <= _SAID else ():
        doubt = "" if each["inside"] else ", but it is in no known region"
        likeliest = f"{each['dataset']} (probability {each['probability']:.2f})"
        yield f"By the Bayes rule, element {each['element']} is in {likeliest}{doubt}."


def _method(keys: dict[str, Any], probes: Probes, settings: Settings) -> Iterator[str]:
    scale = "" if settings.get("unscaled") else ", standardised"
    yield (
        f"Regions of {listed(keys['dimensions'], most=6)}{scale}: bandwidth {keys['bandwidth']:.3g},"
        f" coverage {keys['coverage']:g}, {counted(probes.drawn, 'probe')}."
    )
    if probes.sampled:
        yield f"Sampled: at most {limits.DENSITY_CENTRES:,} kernel centres a dataset, and {probes.drawn:,} probes."


def _table(overlaps: list[Overlap]) -> list[tuple[object, ...]]:
    rows = [
        (
            each.dataset,
            f"{each.score:.3f}",
            f"{each.individuals:,}",
            f"{each.size:,}",
            f"{each.mass:.1%}",
            f"{each.assigned:,}",
        )
        for each in overlaps
    ]
    return [("known dataset", "score", "overlapped", "of", "its mass", "target's rows, by Bayes"), *rows]
