"""The options of a search for a law, checked once."""

from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral, Real

from symbolic_models.base import limits
from symbolic_models.base.errors import InputError, LimitError, did_you_mean
from symbolic_models.base.wording import listed
from symbolic_models.numeric.laws.criteria import CRITERIA, Criterion, combined

METHODS = ("auto", "combi", "neurons", "nucleus", "analogs")
FAMILIES = ("polynomial", "ratio", "log-x", "log-y", "log-log")
DEFAULT_DEGREE = 2
DEFAULT_MAX_TERMS = 6
FEWEST_ROWS = 5  # one to hold out, and two more than a line has coefficients


@dataclass(frozen=True)
class Settings:
    method: str = "auto"
    criterion: str = "default"
    family: str | None = None
    degree: int | None = None
    max_terms: int = DEFAULT_MAX_TERMS
    seed: int = 0
    balance: float | None = None

    @property
    def chooser(self) -> Criterion:
        return CRITERIA[self.criterion] if self.balance is None else combined(self.balance)

    def __post_init__(self) -> None:
        _check_name("method", self.method, METHODS)
        _check_name("criterion", self.criterion, CRITERIA)
        _check_count("--max-terms", self.max_terms, 1, limits.LAW_TERMS)
        _check_count("--seed", self.seed, 0)
        if self.balance is not None:
            if not isinstance(self.balance, Real) or not 0 <= self.balance <= 1:
                raise InputError(f"--balance must be a number from 0 to 1, not {self.balance!r}")
            if self.criterion != "combined":
                raise InputError("--balance is for the combined criterion", hint="add --criterion combined")
        if self.family is not None:
            _check_name("family", self.family, FAMILIES)
            if self.method != "auto":
                raise InputError(f"the {self.method} method has no families", hint="leave out --family or --method")
        if self.degree is not None:
            _check_count("--degree", self.degree, 1, limits.LAW_DEGREE)
            if self.method in ("neurons", "analogs") or (self.family or "").startswith("log"):
                raise InputError(f"--degree does not apply to {self.family or self.method}", hint="leave it out")


def _check_name(kind: str, name: str, names: Collection[str]) -> None:
    if name not in names:
        hint = did_you_mean(str(name), names) or f"choose {listed(list(names), 'or')}"
        raise InputError(f"there is no {kind} `{name}`", hint=hint)


def _check_count(option: str, value: int, least: int, most: int | None = None) -> None:
    if not isinstance(value, Integral) or value < least:
        raise InputError(f"{option} must be a whole number from {least} up, not {value!r}")
    if most is not None and value > most:
        raise LimitError(f"{option} may be at most {most}, not {value}")
