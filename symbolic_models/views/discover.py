"""The views of `discover`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from symbolic_models.base.columns import Value
from symbolic_models.base.wording import counted, listed
from symbolic_models.knowledge.english.sentence import to_english
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.numeric.archetypes.discovery import FoundArchetypes
from symbolic_models.numeric.categories.discovery import FoundCategories
from symbolic_models.numeric.concepts import Concept
from symbolic_models.numeric.labels import Labels, commonest
from symbolic_models.numeric.measurements import Measurements, element_at
from symbolic_models.numeric.taxonomy.discovery import FoundTaxonomy
from symbolic_models.numeric.taxonomy.growth import State
from symbolic_models.views.blocks import Block, Paragraph, Table, cell_text
from symbolic_models.views.words import Show, left_out_lines

_NAMED = 5  # rows or features that a sentence lists


def share_text(share: float) -> str:
    """Only all is 100%."""
    return f"{min(share, 0.99) if share < 1 else share:.0%}"


def majority_text(labels: Labels | None, concept: Concept) -> list[str]:
    if labels is None:
        return []
    label, share = commonest(labels, concept.dataset)
    return ["" if share is None else f"{cell_text(label)} ({share_text(share)})"]


def category_blocks(found: FoundCategories, show: Show, limit: int) -> Iterator[Block]:
    kb, analysis = found.kb, found.analysis
    tried = f"{counted(analysis.candidates, 'candidate')} in {counted(len(analysis.feature_sets), 'feature set')}"
    if not found.concepts:
        yield Paragraph(f"No major category of {found.label}: none of {tried} is both reliable and beyond chance.")
    else:
        yield Paragraph(
            f"{counted(len(found.concepts), 'major category', 'major categories')} of {found.label}, covering "
            f"{found.covered:,} of {counted(kb.scope.count, kb.universe.noun)}, from {tried}."
        )
        places = _varied(found, limit)
        facts = []
        for category in (analysis.categories[place] for place in places):
            purity = share_text(category.counts.max() / category.counts.sum())
            facts.append([f"{cell_text(found.classes[category.label])} ({purity})", f"{1 - category.overlap:.3f}"])
        shown = [found.concepts[place] for place in places]
        yield from _models(kb, shown, ["class", "reliability"], facts, len(found.concepts), show)
    yield Paragraph(*_category_remarks(found), *_omissions(found.measured))


def _varied(found: FoundCategories, limit: int) -> list[int]:
    """The most reliable of each class in turn, passing over those that only repeat the rows of another."""
    by_class: dict[int, dict[object, int]] = {}
    for place, (category, concept) in enumerate(zip(found.analysis.categories, found.concepts, strict=True)):
        by_class.setdefault(category.label, {}).setdefault(concept.dataset, place)
    rounds = zip_longest(*(places.values() for places in by_class.values()))
    first = [place for each in rounds for place in each if place is not None]
    return sorted(list(dict.fromkeys([*first, *range(len(found.concepts))]))[:limit])


def _category_remarks(found: FoundCategories) -> Iterator[str]:
    analysis, owned = found.analysis, {each.label for each in found.analysis.categories}
    if owned and (bare := [cell_text(each) for code, each in enumerate(found.classes) if code not in owned]):
        yield f"No major category for {listed(bare, most=_NAMED)}."
    if len(found.classes) > 2:
        yield f"Closest classes: {class_tree_text(found)}."
    groups = sorted((each for each in analysis.network.communities if len(each) > 1), key=len, reverse=True)
    if groups:
        texts = [f"{{{listed(found.named(each), most=_NAMED).replace(' and ', ', ')}}}" for each in groups]
        yield f"Features that go together: {listed(texts, most=3)}."
    if found.contradicted:
        texts = [
            f"{cell_text(element_at(found.kb, position))} ({cell_text(own)} among {cell_text(other)})"
            for position, own, other, _ in found.contradicted[:3]
        ]
        texts += [f"{more:,} more"] if (more := len(found.contradicted) - len(texts)) else []
        yield f"Neighbours contradict the label of {counted(len(found.contradicted), 'row')}: {listed(texts)}."


def nested_classes(found: FoundCategories) -> list[Any]:
    """The tree of the classes, as pairs within pairs."""
    nodes: list[Any] = list(found.classes)
    for left, right in found.analysis.class_tree[:, :2].astype(int).tolist():
        nodes.append([nodes[left], nodes[right]])
    return nodes[-1]


def class_tree_text(found: FoundCategories) -> str:
    texts = list(map(cell_text, found.classes))
    for left, right in found.analysis.class_tree[:, :2].astype(int).tolist():
        texts.append(f"({texts[left]}, {texts[right]})")
    return texts[-1]


def archetype_blocks(found: FoundArchetypes, labels: Labels | None, show: Show, limit: int) -> Iterator[Block]:
    kb, named = found.kb, Counter(each.level for each in found.archetypes)
    sizes = " → ".join(f"{size:,}" for size in found.column.sizes)
    levels = f"level {min(named)}" if len(named) == 1 else f"levels {min(named)} to {max(named)}"
    level = min((level for level, size in named.items() if size <= limit), default=max(named))
    whole = limit >= len(found.archetypes)
    which = ":" if whole else f". Level {level}:"
    yield Paragraph(
        f"{counted(len(found.measured.training), kb.universe.noun)} reduce to archetypes, level by level: {sizes}.",
        f"The {counted(len(found.archetypes), 'archetype')} of {levels} are models{which}",
    )
    shown = [each for each in found.archetypes if whole or each.level == level][:limit]
    facts = [[element_at(kb, each.position), *majority_text(labels, each.concept)] for each in shown]
    header = ["typical", *([labels.title] if labels else [])]
    yield from _models(kb, [each.concept for each in shown], header, facts, len(found.archetypes), show)
    unknown = f"Unknown: {counted(found.unknown, 'row')} outside the sample, far from all that is in it."
    yield Paragraph(*_omissions(found.measured), *([unknown] if found.unknown else []))


def taxonomy_blocks(found: FoundTaxonomy, show: Show, limit: int) -> Iterator[Block]:
    kb, tree, labels = found.kb, found.taxonomy, found.labels
    elements = counted(kb.scope.count, kb.universe.noun)
    if not tree.modules:
        why = "the budget is 0" if tree.complete else "the time ran out"
        if tree.taxa[0].state is State.SATURATED:
            why = f"no condition says anything about {labels.title}" if labels else "every condition is constant"
        yield Paragraph(f"One class holds all {elements}: {why}.", *left_out_lines(found.conditions.left_out))
        return
    states = Counter(tree.taxa[leaf].state for leaf in found.leaves)
    growth = listed([f"{states[state]:,} {state}" for state in State if states[state]])
    purity = f" {share_text(tree.purity)} have the commonest {labels.title} of their class." if labels else ""
    sorting = counted(tree.modules, "module sorts", "modules sort")
    yield Paragraph(f"{sorting} {elements} into {len(found.leaves):,} classes ({growth}).{purity}")
    if len(found.leaves) <= 2 * limit:
        yield Table(["", f"{kb.universe.noun}s", "model"], list(_branches(found, show)))
    shown = found.concepts[:limit]
    facts = [majority_text(labels, each) for each in shown]
    yield from _models(kb, shown, [labels.title] if labels else [], facts, len(found.leaves), show)
    cut = [] if tree.complete else ["The time limit ended its growth; raise --time-limit."]
    yield Paragraph(*cut, *left_out_lines(found.conditions.left_out))


def _branches(found: FoundTaxonomy, show: Show) -> Iterator[list[object]]:
    for place in found.taxonomy.in_order[1:]:
        taxon = found.taxonomy.taxa[place]
        *above, first = (holds for _, holds in taxon.path)
        lines = "".join("│ " if holds else "  " for holds in above) + ("├ " if first else "└ ")
        name = found.leaves[place].name if place in found.leaves else ""
        yield [lines + show(found.steps[place]), f"{found.counts[place]:,}", name]


def _models(
    kb: KnowledgeBase,
    shown: Sequence[Concept],
    header: Sequence[str],
    facts: Sequence[Sequence[object]],
    total: int,
    show: Show,
) -> Iterator[Block]:
    rows = []
    for concept, own in zip(shown, facts, strict=True):
        nearest = ["", ""]
        if concept.formula is not None and concept.score is not None:
            nearest = [f"{min(concept.score, 0.99) if concept.score < 1 else 1:.2f}", show(concept.formula)]
        rows.append([concept.name, f"{concept.dataset.count:,}", *own, *nearest])
    lines = []
    if rows:
        yield Table(["model", f"{kb.universe.noun}s", *header, "score", "formula"], rows)
        if (first := shown[0]).formula is not None:
            lines.append(f"{first.name}{'' if first.score == 1 else ', roughly'}: {to_english(kb, first.formula)}.")
    if total > len(rows):
        lines.append(f"{total - len(rows):,} more; --limit sets how many are listed, and --json has them all.")
    if any(each.formula is None for each in shown):
        lines.append("The time ran out before every model had a formula; raise --time-limit.")
    yield Paragraph(*lines)


def _omissions(measured: Measurements) -> Iterator[str]:
    if len(measured.training) < len(measured.positions):
        yield f"Learnt from a sample of {len(measured.training):,} rows (--sample), and applied to all."
    if measured.incomplete:
        yield f"Not learnt from: {counted(measured.incomplete, 'row')} with a missing value."
    yield from left_out_lines(measured.left_out)


def prediction_table(predictions: Sequence[Mapping[str, Value | None]]) -> Table:
    """Without the columns that are empty."""
    header = [key for key in predictions[0] if any(row[key] is not None for row in predictions)]
    return Table(header, [[row[key] for key in header] for row in predictions])
