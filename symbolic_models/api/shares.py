"""The options that take a share. `5%` is one everywhere, and a number that could mean two things is refused."""

import re
from fractions import Fraction
from typing import NamedTuple

from symbolic_models.base.errors import InputError

Share = float | str

_WRITTEN = re.compile(r"(?P<number>(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?)\s?(?P<percent>%)?")
_PLUS_MINUS = re.compile(r"^(±|\+/?-)\s?")


class Amount(NamedTuple):
    number: Fraction  # the decimal that was written, so that 3 in 10 is within 0.3
    percent: bool

    @property
    def share(self) -> Fraction:
        return self.number / 100 if self.percent else self.number


def amount_of(given: Share) -> Amount | None:
    written = _WRITTEN.fullmatch(str(given).strip())
    return Amount(Fraction(written["number"]), bool(written["percent"])) if written else None


def share_of(name: str, given: Share, below_one: bool = False) -> Fraction:
    """For an option that takes nothing but a share."""
    amount = amount_of(given)
    if amount is None or amount.share > 1 or (below_one and amount.share == 1):
        top = "below 1" if below_one else "1"
        raise InputError(f"--{name} must be a share from 0 to {top}, not {given!r}", hint="write 0.05 or 5%")
    return amount.share


def margin_of(given: Share) -> Amount:
    """The tolerance of a law: a percentage of its value, or a distance in the target's units."""
    text, signs = _PLUS_MINUS.subn("", str(given).strip())
    amount = amount_of(text)
    if amount is None:
        raise InputError(f"the tolerance must be a distance such as ±2, or a share such as 5%, not {given!r}")
    if 0 < amount.number < 1 and not (signs or amount.percent):
        hint = f"write {float(amount.number * 100):g}% of the law's value, or +-{text} in the target's units"
        raise InputError(f"a tolerance of {text} could be a share or a distance", hint=hint)
    return amount
