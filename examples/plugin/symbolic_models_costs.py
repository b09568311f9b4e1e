"""A plug-in with one hook of each kind: `--match balanced`, and `--settings price=0.05`."""

from dataclasses import replace

import numpy as np

from symbolic_models import InputError
from symbolic_models.base.bits import unpack
from symbolic_models.base.columns import Table
from symbolic_models.base.hooks import Evidence, Judgement, Remarks, Settings, Trial


def balanced(evidence: Evidence, table: Table | None, settings: Settings) -> Evidence:
    """Weigh the rows so that the target counts as much as everything else, however rare it is."""
    inside = unpack(evidence.target, evidence.rows)
    weights = np.ones(evidence.rows, object) if evidence.weights is None else np.array(evidence.weights, object)
    positives, negatives = weights[inside].sum(), weights[~inside].sum()
    if not positives or not negatives:
        raise InputError("--match balanced needs rows both inside and outside the target")
    weights[inside] *= negatives
    weights[~inside] *= positives
    ratio = negatives / positives
    remarks = Remarks({"miss_cost": ratio}, (f"A miss costs as much as {ratio:.1f} false alarms.",))
    return replace(evidence, weights=weights, remarks=remarks)


def price(trial: Trial) -> Judgement | None:
    """Choose the size with the best score, less a price for each leaf. Without a price, the next hook decides."""
    if "price" not in trial.settings or not trial.free:
        return None
    try:
        cost = float(trial.settings["price"])  # the command gives text
    except ValueError:
        raise InputError(f"the price must be a number, not {trial.settings['price']!r}") from None
    best = max(trial.frontier, key=lambda step: step.score - cost * step.size)
    net = best.score - cost * best.size
    return Judgement(best.size, Remarks({"net_score": net}, (f"At {cost:g} a leaf, its net score is {net:.3f}.",)))
