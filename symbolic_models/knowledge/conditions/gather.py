"""Making the conditions of a knowledge base."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask, Words, unpack
from symbolic_models.base.columns import Column, Kind
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import InputError
from symbolic_models.base.progress import progress
from symbolic_models.base.threads import each_of
from symbolic_models.formula.nodes import Name, Node
from symbolic_models.knowledge.conditions import categories, cuts, screening
from symbolic_models.knowledge.conditions.categories import Recipe
from symbolic_models.knowledge.conditions.choice import Choice
from symbolic_models.knowledge.conditions.decimals import Cut
from symbolic_models.knowledge.conditions.thresholds import Axis, Condition
from symbolic_models.knowledge.conditions.vocabulary import Conditions, allocate
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.universe.protocol import Dataset

NAMES_ROWS = "names rows"


def gather(
    kb: KnowledgeBase,
    choice: Choice,
    targets: Sequence[Dataset] = (),
    *,
    within: Dataset | None = None,
    weights: NDArray[Any] | None = None,
    training: Mask | None = None,
    max_size: int | None = None,
    spare: bool = False,
) -> Conditions:
    """The chosen models, then the conditions on each chosen feature, over `within` (by default the scope).

    A column gets as many thresholds as a search of `max_size` leaves can afford, the targets' best cuts among
    them; of very many columns, all but the most promising get one. With `spare` a column also gets those that only a
    shallow proof can afford. Only the `training` rows have a say in that, and the bits cover all rows. `training` and
    `weights` (whole numbers) have one entry for each row.
    """
    within = kb.scope if within is None else within
    kept = _kept(kb, within)
    if kb.ground.family is not None and not choice.features:
        rows = kb.universe.rows(targets, within)
        positions = _positions(kb, choice.models, kept)
        return Conditions(tuple(map(Condition, choice.models)), positions, rows, rows.bits, weights, choice.left_out)

    # In an unlisted universe a Boolean feature has no column, but it has an extension as a model does.
    features = [name for name in choice.features if kb.universe.listed or kb.features[name] is not Kind.BOOLEAN]
    models = [*choice.models, *(Name(name) for name in choice.features if not kb.universe.listed)]
    if features and not kb.universe.listed:
        hint = "define the conditions that you want on it as models"
        raise InputError(f"this universe is too large to list, so `{features[0]}` has no thresholds", hint=hint)
    if kb.universe.listed:  # refuse before any model is evaluated
        allocate(len(models), within.count, "choose fewer models with --use or --ignore")
    rows = kb.universe.rows([*targets, *map(kb.extension, models)], within)
    target_bits, model_bits = rows.bits[: len(targets)], rows.bits[len(targets) :]

    columns = {name: kb.values(Name(name)) for name in features}
    columns = columns if kept is None else {name: column.take(kept) for name, column in columns.items()}
    left_out = dict(choice.left_out)
    rooms = [cuts.affordable(depth, rows.count) for depth in (max_size, 1 if spare else max_size)]
    recipes, thinned = _recipes(columns, choice, left_out, target_bits, weights, training, rooms, rows.count)
    lines = _lines(model_bits, recipes, rows.count)
    items = (*map(Condition, models), *(condition for condition, _ in recipes))
    return Conditions(items, lines, rows, target_bits, rows.weights if weights is None else weights, left_out, thinned)


def with_parting_cuts(conditions: Conditions, target: Words, most: int) -> Conditions:
    """More thresholds, up to `most` cuts a column. With enough of them, they part whichever rows the columns do."""
    rows = np.arange(conditions.rows.count)
    inside = unpack(target, len(rows))
    added = []
    for axis in conditions.thinned:
        check_deadline()
        levels = cuts.Levels.of(axis, rows)
        added += [each for cut in levels.cuts(cuts.parting_gaps(levels, inside, most)) for each in axis.thresholds(cut)]
    return conditions.plus(added)


def _kept(kb: KnowledgeBase, within: Dataset) -> Mask | None:
    """The elements that are rows, or None where all are or none has a position."""
    if not kb.universe.listed or within.count == kb.universe.size:
        return None
    return listed_universe(kb.universe).mask(within)


def _positions(kb: KnowledgeBase, models: Sequence[Node], kept: Mask | None) -> list[NDArray[Any]]:
    """The rows of each model of a set family. Its sets are sparse, and stay so."""
    assert kb.ground.family is not None
    sets, universe = kb.ground.family.sets, listed_universe(kb.universe)
    members = [
        sets[each.name]
        if isinstance(each, Name) and each.name in sets
        else np.flatnonzero(universe.mask(kb.extension(each)))
        for each in models
    ]
    if kept is None:
        return members
    row_of = np.cumsum(kept) - 1
    return [row_of[each[kept[each]]] for each in members]


def _recipes(
    columns: dict[str, Column],
    choice: Choice,
    left_out: dict[str, str],
    targets: Words,
    weights: NDArray[Any] | None,
    training: Mask | None,
    rooms: Sequence[int],
    rows: int,
) -> tuple[list[Recipe], tuple[Axis, ...]]:
    """The conditions on each column in turn, and the columns that get only some of their cuts.

    `rooms` are the number of conditions to aim for, without the spare ones and with them.
    """
    by_column: dict[str, list[Recipe]] = {name: [] for name in columns}
    axes = []
    for name, column in columns.items():
        if column.kind is Kind.BOOLEAN:
            by_column[name] = categories.boolean_recipes(name, column)
        elif column.kind is not Kind.TEXT:
            axes.append(Axis(name, column))
        elif categories.names_rows(column, len(codes := categories.occurring(column))) and name not in choice.insisted:
            left_out[name] = NAMES_ROWS
        else:
            by_column[name] = categories.equality_recipes(name, column, codes)

    thinned: list[Axis] = []
    if axes:
        sample = cuts.Sample.of(rows, training, weights)
        if len(axes) > screening.CLOSELY_CUT and len(targets) and len(sample.rows):
            screened = screening.screen(axes, targets, sample)
            for place in np.flatnonzero(~screened.strong).tolist():
                thinned.append(axis := axes[place])
                if training is None and (cut := screened.cut(place, axis)):
                    by_column[axis.name] = _threshold_recipes(axis, cut, spare=True)
            axes = list(compress(axes, screened.strong))
        levels = each_of(lambda axis: cuts.Levels.of(axis, sample.rows), axes, rows)
        for each in levels:
            if each.axis.column.kind is Kind.INTEGER and len(each.values) <= categories.FEW_INTEGERS:
                by_column[each.axis.name] = _integer_equalities(each, sample.whole and training is None)
        taken = len(choice.models) + sum(not each.spare for recipes in by_column.values() for each, _ in recipes)
        for axis, recipes, all_cuts in _cut(levels, [room - taken for room in rooms], targets, sample):
            by_column[axis.name] += recipes
            thinned += [] if all_cuts else [axis]
    for name, column in columns.items():
        if name not in left_out:
            by_column[name] += categories.missing_recipes(name, column)
    return [recipe for each in by_column.values() for recipe in each], tuple(thinned)


def _cut(
    levels: Sequence[cuts.Levels], rooms: Sequence[int], targets: Words, sample: cuts.Sample
) -> Iterator[tuple[Axis, list[Recipe], bool]]:
    """Each axis with its thresholds, and whether those are all that it has."""
    chosen = cuts.choose_gaps(levels, rooms[0], targets, sample)
    finer = cuts.choose_gaps(levels, rooms[1], targets[:0], sample) if rooms[1] > rooms[0] else chosen
    for each, needed, more in zip(levels, chosen, finer, strict=True):
        check_deadline()
        gaps = np.union1d(needed, more)
        marked = zip(each.cuts(gaps), np.isin(gaps, needed, invert=True).tolist(), strict=True)
        recipes = [recipe for cut, spare in marked for recipe in _threshold_recipes(each.axis, cut, spare)]
        yield each.axis, recipes, sample.whole and len(gaps) == each.gaps


def _threshold_recipes(axis: Axis, cut: Cut, spare: bool) -> list[Recipe]:
    return [(side.condition(spare), side.bits) for side in axis.thresholds(cut)]


def _integer_equalities(levels: cuts.Levels, all_rows_seen: bool) -> list[Recipe]:
    values = levels.values.tolist()
    if len(values) <= 2 and not all_rows_seen:  # one value would pass for the opposite of the other
        return []
    return categories.equality_recipes(levels.axis.name, levels.axis.column, values)


def _lines(model_bits: Words, recipes: list[Recipe], rows: int) -> Words:
    if not recipes:
        return model_bits
    name, count = Counter(condition.column for condition, _ in recipes).most_common(1)[0]
    hint = "choose fewer columns with --use or --ignore"
    if 2 * count > len(recipes):
        hint = f"`{name}` alone gives {count:,}: leave it out with --ignore"
    lines = allocate(len(model_bits) + len(recipes), rows, hint)
    lines[: len(model_bits)] = model_bits
    for place, bits in enumerate(each_of(lambda recipe: recipe[1](), recipes, rows), len(model_bits)):
        lines[place] = bits
        if rows > cuts.SAMPLE:
            check_deadline()
            progress("making conditions", place / len(lines))
    return lines
