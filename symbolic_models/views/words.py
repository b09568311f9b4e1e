"""Figures and remarks that several views word alike."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from symbolic_models.base.wording import listed
from symbolic_models.formula.nodes import Node

Show = Callable[[Node], str]
"""A formula's text, in the notation that the user asked for."""


def score_text(score: Fraction) -> str:
    """Never rounded to 0 or 1."""
    if 0 < score < 0.001:
        return f"{float(score):.1e}"
    return "1.000" if score == 1 else f"{min(float(score), 0.999):.3f}"


def left_out_lines(left_out: Mapping[str, str], others: Sequence[str] = ()) -> list[str]:
    """The names under each reason, and then the `others`."""
    by_reason: dict[str, list[str]] = {}
    for name, reason in left_out.items():
        by_reason.setdefault(reason, []).append(name)
    parts = [*(f"{listed(names, most=5)} ({reason})" for reason, names in by_reason.items()), *others]
    return [f"Left out: {'; '.join(parts)}."] if parts else []
