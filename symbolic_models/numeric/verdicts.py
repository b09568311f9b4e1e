"""M<ε>, as the headline hook: which size is the answer, and what the answer says of the target."""

from dataclasses import dataclass
from typing import Any

from symbolic_models.base.errors import Undecided
from symbolic_models.base.hooks import Counts, Judgement, Remarks, Singles, Trial
from symbolic_models.base.wording import counted
from symbolic_models.numeric.chance import SIGNIFICANT, Odds
from symbolic_models.numeric.validation import FOLDS, Validation, chosen_size, held_out_chance, too_few, validate

THRESHOLD = 0.5
_NEAR = 0.02  # of the attainable score: what a longer formula must gain on a match hook's matrix
_CLEARLY_MORE = 1.1
_MOST = 0.9
_NEEDS_MODEL = "Verdict: no explanation, so the target needs a new model"
_FEW_ROWS = 2_000
_LONGEST_TESTED = 8  # leaves, where the quick search stops
EXACT, NOISY, COMBINATION, ENRICHED, NEW = "exact", "noisy version", "combination", "enriched", "new model"


@dataclass(frozen=True)
class Verdict:
    name: str
    sentence: str
    container: str | None = None  # the smallest known dataset that holds the whole target
    enriched_in: str | None = None  # where that is not the answer's formula


def judge(trial: Trial) -> Judgement:
    if trial.matched is not None:
        return _on_matrix(trial, trial.matched)
    odds = Odds(trial)
    scarce = trial.rerun is not None and too_few(trial.inside)
    validation, lines = None, []
    if trial.rerun is not None and not scarce and (trial.free or _worth_testing(trial, odds)):
        try:
            validation = validate(trial, odds)
        except Undecided:
            lines.append("Not tested on held-out rows: the time ran out.")
    size = chosen_size(trial, validation, odds) if validation and trial.free else trial.size
    step = _step(trial, size)

    # An exact formula answers for all its leaves. Of others, it is enough that a shorter one is real.
    chance = min(odds.of(each) for each in trial.frontier if each.size == size or (step.score < 1 and each.size < size))
    held_out = None
    if validation:
        held_out = validation.counts[size].score
        chance = min(chance, held_out_chance(validation)) if size and step.score < 1 else chance
        lines.append(_tested(validation, step))
    elif scarce and trial.free and size:
        lines.append("There are too few rows on one side to test it on held-out rows.")
    lucky = trial.rerun is not None and size > 0 and chance > SIGNIFICANT
    if lucky and (scarce or step.score == 1):
        lines.append("On so few rows, a formula of this size could fit by chance.")
    if validation and not trial.free and (shorter := _clearly_better(trial, validation, size)):
        score = validation.counts[shorter].score
        lines.append(f"Size {shorter} does better on held-out rows, at {score:.3f}; --max-size {shorter} gives it.")

    verdict = _verdict(trial, odds, step, step.score if held_out is None else held_out, chance, lucky and not scarce)
    keys = _keys(verdict) | {"held_out": held_out, "p_value": chance, "validation": _by_size(validation)}
    return Judgement(size, Remarks(keys, (*filter(None, [verdict.sentence]), *lines)))


def _explained_by(size: int) -> Verdict:
    if size == 0:
        return Verdict(COMBINATION, "Verdict: the target is explained by all the known datasets together.")
    if size == 1:
        return Verdict(NOISY, "Verdict: the target is a noisy version of this dataset.")
    return Verdict(COMBINATION, "Verdict: the target is explained by this combination.")


def _worth_testing(trial: Trial, odds: Odds) -> bool:
    """An exact formula ends the search early, so folds would take most of the time. Only a long one needs them."""
    last = trial.frontier[-1]
    if last.score < 1 or last.size > _LONGEST_TESTED:
        return False
    return odds.of(last) > SIGNIFICANT or (not trial.bounded and last.size > 2 and len(trial.inside) <= _FEW_ROWS)


def _clearly_better(trial: Trial, validation: Validation, size: int) -> int:
    """The size that validation would choose, where its score is clearly above the headline's; or else 0."""
    best = validation.size([step.size for step in trial.frontier])
    margin = 2 * (validation.errors[best] + validation.errors[size])
    return best if validation.counts[best].score - validation.counts[size].score > margin else 0


def _step(trial: Trial, size: int) -> Counts:
    return next(step for step in trial.frontier if step.size == size)


def _keys(verdict: Verdict) -> dict[str, Any]:
    return {"verdict": verdict.name, "container": verdict.container, "enriched_in": verdict.enriched_in}


def _on_matrix(trial: Trial, matched: Remarks) -> Judgement:
    """The rows of a match hook are no observations, so chance has no say. Its key `attainable` scales the threshold."""
    attainable, between = matched.keys.get("attainable") or 1.0, matched.keys.get("between")
    short = [each for each in trial.frontier if each.size <= 1]
    # More leaves could only fit the sampling of a handful of rows, or where one does better than a true sample would.
    settled = matched.keys.get("target_rows", FOLDS) < FOLDS or short[-1].score >= _CLEARLY_MORE * attainable
    steps = short[-1:] if settled else trial.frontier[len(short) - 1 :]
    shortest = next(each for each in steps if each.score >= steps[-1].score - _NEAR * attainable)
    step = shortest if trial.free else _step(trial, trial.size)
    bar, positives = trial.settings.get("threshold", THRESHOLD) * attainable, step.tp + step.fn
    if step.score == 1 and not between:
        verdict = Verdict(EXACT, "")
    elif step.tp and step.score >= bar and (step.size > bool(between) or step.score > _MOST):
        verdict = _explained_by(step.size)
    else:
        singles = trial.singles()
        holding = [place for place, tp in enumerate(singles.tp) if tp >= _MOST * positives]
        verdict = Verdict(NEW, _NEEDS_MODEL + ".")
        if holding and not between:
            name = singles.text(min(holding, key=singles.fp.__getitem__))
            sentence = f"Verdict: the target is only enriched in {name}: it lies within it, but fills little of it."
            verdict = Verdict(ENRICHED, sentence, enriched_in=name)
        if trial.free:  # more leaves would only carve the regions into a likeness
            step = short[-1]
    return Judgement(step.size, Remarks(_keys(verdict) | {"held_out": None}, tuple(filter(None, [verdict.sentence]))))


def _verdict(trial: Trial, odds: Odds, step: Counts, score: float, chance: float, lucky: bool) -> Verdict:
    threshold = trial.settings.get("threshold", THRESHOLD)
    if step.score == 1:
        return Verdict(EXACT, "")  # the answer has said so already
    if step.size and score >= threshold and not lucky:
        return _explained_by(step.size)
    if step.size and chance <= SIGNIFICANT:
        reason = f"well above chance ({_p(chance)}), but its score is under {threshold:g}"
        return Verdict(ENRICHED, f"Verdict: the target is only enriched in this dataset: {reason}.")

    # A small set can be far above chance and still score less than the constant.
    singles, positives = trial.singles(), step.tp + step.fn
    alone = [Counts(1, tp, fp, positives - tp) for tp, fp in zip(singles.tp, singles.fp, strict=True)]
    richer = [place for place, each in enumerate(alone) if each.tp * odds.total > (each.tp + each.fp) * positives]
    best = min(richer, key=lambda place: odds.log_tail(alone[place]), default=None)
    if best is not None and (chance := odds.of(alone[best])) <= SIGNIFICANT:
        name = singles.text(best)
        return Verdict(ENRICHED, f"Verdict: the target is only enriched in {name} ({_p(chance)}).", enriched_in=name)
    return _new_model(singles, positives, odds.total, "; this formula is no better than chance" if lucky else "")


def _new_model(singles: Singles, positives: int, total: int, aside: str) -> Verdict:
    sentence = f"{_NEEDS_MODEL}{aside}."
    holding = [place for place, tp in enumerate(singles.tp) if tp == positives and tp + singles.fp[place] != total]
    if not holding:
        return Verdict(NEW, sentence)
    name = singles.text(min(holding, key=singles.fp.__getitem__))
    return Verdict(NEW, f"{sentence} The smallest known dataset that contains it is {name}.", name)


def _tested(validation: Validation, step: Counts) -> str:
    rows = counted(validation.rows, "held-out row")
    if not step.size:
        return f"On {rows}, no formula beats the constant by more than chance."
    score, error = validation.counts[step.size].score, validation.errors[step.size]
    return f"Score {step.score:.3f} here, and {score:.3f} ± {error:.3f} on {rows}."


def _by_size(validation: Validation | None) -> list[dict[str, float]]:
    pairs = zip(validation.counts, validation.errors, strict=True) if validation else ()
    return [{"size": each.size, "held_out": each.score, "standard_error": error} for each, error in pairs]


def _p(chance: float) -> str:
    return "p < 1e-12" if chance < 1e-12 else f"p ≤ {chance:.1g}"
