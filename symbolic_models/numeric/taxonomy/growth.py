"""Fractal classification: frequent classes win the modules that split them, and rare ones are blocked."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from numbers import Real

import numpy as np

from symbolic_models.base.bits import Words, all_rows, pack, unpack
from symbolic_models.base.deadline import current_deadline
from symbolic_models.base.errors import InputError
from symbolic_models.base.progress import progress
from symbolic_models.universe.neighbours import Floats, Indices

_BLOCK = 1 << 22  # numbers held at once while conditions are counted
_ROUNDING = 1e-12  # a gain or a difference of shares below this is none


class State(StrEnum):
    LIVE = "live"
    BLOCKED = "blocked"
    SATURATED = "saturated"
    SPLIT = "split"


@dataclass(frozen=True)
class Competition:
    """A leaf of frequency p is drawn in proportion to p ** gamma, and blocked with chance blocking * p ** -delta."""

    budget: int | None = None  # of modules
    gamma: float = 1.0
    delta: float = 1.0
    blocking: float = 0.001
    seed: int = 0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if (name, value) != ("budget", None) and not (isinstance(value, Real) and 0 <= float(value) < np.inf):
                raise InputError(f"{name} must be a number from 0 up, not {value!r}")


@dataclass(eq=False)
class Taxon:
    """A class of the tree. One that was split has a `module`, and its children are where that holds and fails."""

    path: tuple[tuple[int, bool], ...]  # each condition above it, and whether it holds
    frequency: float
    counts: Floats  # the weight of each label in it
    state: State = State.LIVE
    module: int | None = None
    children: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Taxonomy:
    taxa: list[Taxon]  # the root, then the others as they were born
    complete: bool  # False if the deadline ended its growth

    @property
    def modules(self) -> int:
        return len(self.taxa) // 2

    @property
    def in_order(self) -> list[int]:
        """Each taxon before those beneath it."""
        return sorted(range(len(self.taxa)), key=lambda place: [not holds for _, holds in self.taxa[place].path])

    @property
    def leaves(self) -> list[int]:
        return [place for place in self.in_order if not self.taxa[place].children]

    @property
    def purity(self) -> float:
        """The share of the labelled rows that have the commonest label of their leaf."""
        return float(sum(self.taxa[leaf].counts.max() for leaf in self.leaves) / self.taxa[0].counts.sum())


@dataclass(frozen=True, eq=False)
class _Members:
    """Some rows, as just the words that hold any, so that a small class costs little."""

    places: Indices
    words: Words

    def narrowed(self, line: Words) -> "_Members":
        words = self.words & line[self.places]
        return _Members(self.places[words != 0], words[words != 0])


class _Counter:
    def __init__(self, conditions: Words, rows: int, labels: Indices | None, weights: Floats | None) -> None:
        self.conditions, self.labelled = conditions, labels is not None
        codes = np.zeros(rows, np.intp) if labels is None else labels
        self.groups = np.array([pack(codes == code) for code in [*range(codes.max() + 1), -1]])  # last, the unlabelled
        self.weights = None if weights is None else np.pad(weights, (0, -rows % 64)).reshape(-1, 64)

    def weigh(self, lines: Words, members: _Members) -> Floats:
        """For each line and each group, the weight of the members that are in both."""
        groups = self.groups[:, members.places] & members.words
        totals = np.zeros((len(lines), len(groups)))
        step = max(1, _BLOCK // (64 * len(members.places)))
        for start in range(0, len(lines), step):
            block = lines[start : start + step, members.places]
            for place in np.flatnonzero(groups.any(axis=1)):
                both = block & groups[place]
                if self.weights is None:
                    totals[start : start + step, place] = np.bitwise_count(both).sum(axis=1)
                else:
                    weights = self.weights[members.places].ravel()
                    totals[start : start + step, place] = unpack(both, len(weights)) @ weights
        return totals

    def total(self, members: _Members) -> Floats:
        return self.weigh(np.full((1, self.groups.shape[1]), ~np.uint64(0)), members)[0]

    def module(self, members: _Members) -> int | None:
        """The condition with the most information about the labels, or else the most even one."""
        own = self.conditions[:, members.places] & members.words
        usable = own.any(axis=1) & (own != members.words).any(axis=1)
        total = self.total(members)[:-1]
        if not usable.any() or not total.any():
            return None
        inside = self.weigh(self.conditions, members)[:, :-1] / total.sum()
        outside = np.maximum(total / total.sum() - inside, 0)
        if self.labelled:
            merit = _disorder(total / total.sum()) - _disorder(inside) - _disorder(outside)
            usable &= merit > _ROUNDING
        else:
            merit = np.minimum(inside, outside)[:, 0]
        return int(np.argmax(usable & (merit >= merit[usable].max() - _ROUNDING))) if usable.any() else None


def _disorder(shares: Floats) -> Floats:
    """The entropy of the last axis, times its sum."""
    return _x_log_x(shares.sum(axis=-1)) - _x_log_x(shares).sum(axis=-1)


def _x_log_x(x: Floats) -> Floats:
    return x * np.log(np.where(x > 0, x, 1))


def grow(
    conditions: Words, rows: int, rules: Competition, labels: Indices | None = None, weights: Floats | None = None
) -> Taxonomy:
    """`conditions` is a bit matrix with a line for each. `labels` count from 0, with -1 for a row that has none."""
    if not rows:
        raise InputError("there are no rows to classify")
    counter, random = _Counter(conditions, rows, labels, weights), np.random.default_rng(rules.seed)
    everything = all_rows(rows)
    live = {0: _Members(np.arange(len(everything)), everything)}
    whole = counter.total(live[0])
    taxa = [Taxon((), 1.0, whole[:-1])]

    def log_frequencies() -> Floats:
        return np.log([taxa[place].frequency for place in live])

    @cache
    def module(place: int) -> int | None:
        return counter.module(live[place])

    def has_rival(place: int) -> bool:
        """Only a class that can grow, and is as frequent, blocks another. Or luck could end a tree at its root."""
        as_frequent = (other for other in live if taxa[other].frequency >= taxa[place].frequency)
        return any(other != place and module(other) is not None for other in as_frequent)

    while live and (rules.budget is None or len(taxa) // 2 < rules.budget):
        if current_deadline().expired:
            return Taxonomy(taxa, False)
        progress("growing the taxonomy", len(taxa) // 2 / rules.budget if rules.budget else None)
        logs = log_frequencies()
        odds = np.exp(rules.gamma * (logs - logs.max()))
        drawn = list(live)[random.choice(len(live), p=odds / odds.sum())]
        taxon = taxa[drawn]
        taxon.module, members = module(drawn), live.pop(drawn)
        if taxon.module is None:
            taxon.state = State.SATURATED
            continue
        taxon.state, taxon.children = State.SPLIT, (len(taxa), len(taxa) + 1)
        for holds, line in ((True, conditions[taxon.module]), (False, ~conditions[taxon.module])):
            live[len(taxa)] = side = members.narrowed(line)
            counts = counter.total(side)
            taxa.append(Taxon((*taxon.path, (taxon.module, holds)), float(counts.sum() / whole.sum()), counts[:-1]))
        if rules.blocking:
            chances = np.exp(np.minimum(0, np.log(rules.blocking) - rules.delta * log_frequencies()))
            unlucky = np.array(list(live))[random.random(len(live)) < chances].tolist()
            for place in list(filter(has_rival, unlucky)):
                taxa[place].state = State.BLOCKED
                del live[place]
    return Taxonomy(taxa, True)
