"""A law as knowledge: a feature for its value, and models for the elements that obey it and that break it."""

import re
from dataclasses import dataclass

import numpy as np

from symbolic_models.base.errors import InputError
from symbolic_models.formula.nodes import Missing, Name
from symbolic_models.formula.printing import quote_name, to_text
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.knowledge.saving import append
from symbolic_models.numeric.laws.combi import Form
from symbolic_models.numeric.laws.equation import Equation
from symbolic_models.numeric.laws.rounding import significant
from symbolic_models.numeric.laws.sample import Sample
from symbolic_models.numeric.laws.writing import equation_text, number_text
from symbolic_models.universe.protocol import Dataset

_MEDIANS = 3  # about two standard deviations of normal noise; unlike those, a few exceptions do not widen it
_ROUNDING = 1e-9  # the least tolerance, as a share of the target


@dataclass(frozen=True)
class Tolerance:
    amount: float
    percent: bool = False  # of the law's value, and not in the target's units

    def __str__(self) -> str:
        return f"{number_text(self.amount)}%" if self.percent else f"±{number_text(self.amount)}"


def usual_tolerance(sample: Sample, equation: Equation, form: Form | None) -> Tolerance:
    """Relative where the law was fitted to relative errors."""
    predicted = equation.predict(sample.values)
    errors = abs(predicted - sample.wanted)
    if equation.terms and form is not None and form.relative:
        share = max(_MEDIANS * np.nanmedian(errors / abs(predicted)), _ROUNDING)
        return Tolerance(significant(100 * share, 2), percent=True)
    return Tolerance(significant(max(_MEDIANS * np.nanmedian(errors), _ROUNDING * abs(sample.wanted).max()), 2))


def model_names(name: str) -> tuple[str, str]:
    return f"obeys_{name}", f"breaks_{name}"


def law_name(kb: KnowledgeBase, sample: Sample, given: str | None) -> str:
    """The name asked for, or one made of the target's; either must be free, with its two models' names."""
    name = given or "_".join([*re.findall(r"\w+", sample.target_label), "law"])
    for each in (name, *model_names(name)):
        if each in kb.features or each in kb.definitions:
            raise InputError(f"the name `{each}` is taken", hint="give the law another with --save NAME")
    return name


def breaking(kb: KnowledgeBase, sample: Sample, equation: Equation, tolerance: Tolerance) -> Dataset:
    """The elements that the saved model `breaks_NAME` would have."""
    name = "law"
    while any(map(kb.meaning.vocabulary.knows, (name, *model_names(name)))):
        name += "_"
    return with_law(kb, sample, equation, name, tolerance).extension(Name(model_names(name)[1]))


def with_law(kb: KnowledgeBase, sample: Sample, equation: Equation, name: str, tolerance: Tolerance) -> KnowledgeBase:
    """An element with a missing value neither obeys the law nor breaks it."""
    value, target = quote_name(name), to_text(sample.target)
    gap, bound = f"abs(({target}) - {value})", number_text(tolerance.amount)
    if tolerance.percent:
        bound = f"{number_text(significant(tolerance.amount / 100, 12))} * abs({value})"
    obeys, breaks = model_names(name)
    categories = {sample.inputs[c].feature: None for c in equation.columns if sample.inputs[c].value is not None}
    known = "".join(f" and not ({quote_name(each)} is missing)" for each in categories)  # or it would count as 0
    grown = kb.with_feature(name, equation_text(equation, sample.texts))
    try:
        grown.extension(Missing(Name(name)))
    except InputError:  # products of large integers overflow, and those of reals do not
        grown = kb.with_feature(name, equation_text(equation, {c: f"(1.0*{x})" for c, x in sample.texts.items()}))
    grown = grown.with_model(obeys, f"{gap} <= {bound}{known}", f"obeys the law within {tolerance}")
    return grown.with_model(breaks, f"{gap} > {bound}{known}", f"misses the law by more than {tolerance}")


def append_law(kb: KnowledgeBase, name: str) -> None:
    """Add the law's three definitions to the rule file that the knowledge base came from."""
    assert kb.path is not None
    append(kb.path, [kb.definitions[each] for each in (name, *model_names(name))])
