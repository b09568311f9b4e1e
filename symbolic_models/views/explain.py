"""The view of `explain`: the answer first, then how good it is, what was proved, and where it goes wrong."""

import textwrap
from collections.abc import Iterator, Sequence

from symbolic_models.base import limits
from symbolic_models.base.wording import counted, listed
from symbolic_models.reasoning.explain.explanation import Amount, Explanation, Step
from symbolic_models.reasoning.explain.goals import UNNAMED
from symbolic_models.views.blocks import Block, Code, Paragraph, Table, cell_text
from symbolic_models.views.elements import element_blocks
from symbolic_models.views.text import PAGE_WIDTH
from symbolic_models.views.words import Show, left_out_lines, score_text

_EXAMPLES = 3


def explanation_blocks(found: Explanation, show: Show, english: str, brief: bool = False) -> Iterator[Block]:
    """`brief` is for one of many answers, and leaves out the examples."""
    yield from _failure(found)
    yield _prose(_opening(found, brief))
    yield Code(show(found.headline.formula))
    words = [f"In words: {english.rstrip('.')}."] if found.headline.size else []
    yield _prose(*words, _quality(found), *found.remarks.lines)
    if found.remarks.table:
        yield Table([str(title) for title in found.remarks.table[0]], found.remarks.table[1:])
    if found.clash is None and (len(found.frontier) > 2 or found.headline is not found.frontier[-1]):
        yield _steps(found.frontier, show, found.crisp, found.headline)
    yield _prose(*_proof(found), *_inputs(found), *explanation_notes(found))
    for title, steps in (("Tied for best:", found.ties), ("Good formulas that differ:", found.top)):
        if len(steps) == 1:
            yield Paragraph(f"{title} no other was found.")
        elif steps:
            yield Paragraph(title)
            yield _steps(steps, show, found.crisp)
    if not brief:
        yield from _mistakes(found)


def summary_table(explanations: Sequence[Explanation], show: Show) -> Table:
    """One line for each of many targets."""
    header = ["target", "size", "score", "hits", "false alarms", "misses", "proved", "formula"]
    rows = [
        [each.goal.title, *_figures(each.headline), "yes" if each.proved else "no", show(each.headline.formula)]
        for each in explanations
    ]
    if all("verdict" in each.remarks.keys for each in explanations):
        header.insert(-1, "verdict")
        for row, each in zip(rows, explanations, strict=True):
            row.insert(-1, each.remarks.keys["verdict"])
    return Table(header, rows)


def explanation_notes(found: Explanation) -> list[str]:
    """What might make the answer mislead."""
    notes = []
    if names := found.determined_by:
        alone = "alone determines" if len(names) == 1 else "together determine"
        removal = f"ignore={list(names)!r} (--ignore)"
        notes.append(f"Note: {listed(names)} {alone} the target. If the target was made so, add {removal}.")
    unseen = found.unseen
    if unseen is not None and unseen.covered and unseen.combinations <= limits.COMBINATIONS:
        covered = counted(unseen.covered, "combination")
        noun = found.kb.universe.noun
        notes.append(f"It also covers {covered} of conditions that no {noun} shows; --unseen false covers none.")
    return notes


def _prose(*sentences: str) -> Paragraph:
    wrap = textwrap.TextWrapper(PAGE_WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
    return Paragraph(*(line for sentence in sentences for line in wrap.wrap(sentence)))


def _failure(found: Explanation) -> Iterator[Block]:
    if found.clash is not None:
        inside, outside = (f"{found.kb.universe.noun} {cell_text(element)}" for element in found.clash)
        yield _prose(
            f"No exact formula exists: {inside} is in the target and {outside} is not,"
            " yet no condition tells them apart. A feature is missing."
        )
        pair = found.kb.universe.listing(found.clash)[0]
        if found.kb.universe.table or found.kb.universe.grid:
            yield from element_blocks(found.kb, pair, 2)
    elif found.request.exact and not found.headline.exact:
        short = "" if found.request.max_size is None else f" of up to {_leaves(found.request.max_size)}"
        yield Paragraph(f"No exact formula{short} {'exists' if found.ruled_out else 'was found'}.")


def _opening(found: Explanation, under_title: bool) -> str:
    goal, likeness = found.goal, "exactly" if found.headline.exact else "closest to"
    share = f"{goal.dataset.count:,} of {counted(goal.within.count, found.kb.universe.noun)}"
    if goal.new_rows is not None:
        share = counted(goal.new_rows.rows, "new row")
    if under_title:
        return f"{share}, {likeness}"
    title = goal.title.capitalize() if goal.title in UNNAMED else goal.title
    return f"{title} ({share}) is {likeness}"


def _quality(found: Explanation) -> str:
    step = found.headline
    covered = step.tp + step.fp
    if not found.crisp:
        return f"Score {score_text(step.score)} by {found.request.match}."
    extent = (
        counted(int(covered), found.kb.universe.noun) if found.request.weights is None else f"Weight {_amount(covered)}"
    )
    if step.exact:
        return f"{extent}, with no false alarm and no miss."
    if step.precision is None or step.recall is None or found.lift is None or not step.size:
        return f"Score {score_text(step.score)}: a constant, which uses no condition."
    lift = format(found.lift, ",.1f" if (found.lift or 0) < 1e6 else ".1e")
    against = f"against {_percent(found.base_rate)} overall ({lift}×)"
    return f"{extent}; {_percent(step.precision)} are in the target, {against}; covers {_percent(step.recall)}."


def _steps(steps: Sequence[Step], show: Show, counts: bool, headline: Step | None = None) -> Table:
    """The counts on a match hook's matrix are of no elements, and are left out."""
    header = ["size", "score", "hits", "false alarms", "misses", "formula"]
    rows = [[*_figures(step), show(step.formula)] for step in steps]
    if not counts:
        header, rows = header[:2] + header[5:], [row[:2] + row[5:] for row in rows]
    if headline is None:
        return Table(header, rows)
    for step, row in zip(steps, rows, strict=True):
        if step is headline and len(str(row[-1])) > PAGE_WIDTH // 2:
            row[-1] = "(the answer above)"
        row.insert(0, "→" if step is headline else "")
    return Table(["", *header], rows)


def _figures(step: Step) -> tuple[object, ...]:
    return step.size, score_text(step.score), _amount(step.tp), _amount(step.fp), _amount(step.fn)


def _proof(found: Explanation) -> Iterator[str]:
    request, headline, depth = found.request, found.headline, found.proved_up_to
    if found.clash is not None or (headline.exact and not headline.size):
        return
    scope = counted(found.conditions, "condition")
    if found.passed_over:
        scope += f" on {len(found.columns) - found.passed_over:,} of {len(found.columns):,} columns"
    scope += ", not all thresholds" if found.thinned else ""
    scope += "; and/or/xor" if request.xor else "; and/or"
    rivals = "exact formula" if request.unseen else "formula that covers just the combinations seen"
    if headline.exact and found.proved:
        yield f"Proved: no {rivals} is shorter ({scope})."
        return
    if depth and request.exact and headline.exact:
        yield f"Proved: no {rivals} has up to {_leaves(depth)} ({scope})."
    elif depth:
        yield f"Proved: up to {_leaves(depth)}, no formula scores higher ({scope})."
    if depth < max(found.frontier[-1].size, request.max_size or 0, found.stopped == "deadline"):
        yield f"Unproved{f' beyond {_leaves(depth)}' if depth else f' ({scope})'}: {_why_unproved(found)}."


def _why_unproved(found: Explanation) -> str:
    if found.stopped == "deadline":
        return "the time ran out, and this is the best found"
    if found.stopped != "work":
        return "this is the best found"
    further = "--time-limit" if found.request.exact else f"--max-size {found.proved_up_to + 1}"
    return f"this is the best found; {further} takes the proof further"


def _inputs(found: Explanation) -> Iterator[str]:
    if found.features and found.crisp:
        yield f"Needs: {listed(found.features, most=12)}."
    left_out = []
    if found.goal.unlabelled:
        left_out.append(f"{counted(found.goal.unlabelled, found.kb.universe.noun)} where the class is missing")
    if found.goal.unmatched:
        left_out.append(f"{counted(len(found.goal.unmatched), 'listed element')} in no set")
    yield from left_out_lines(found.left_out, left_out)


def _mistakes(found: Explanation) -> Iterator[Block]:
    if found.headline.exact or not found.headline.size or not found.crisp or found.clash is not None:
        return
    kb = found.kb
    kinds = zip(("false alarm", "miss"), ("false alarms", "misses"), found.mistakes, strict=True)
    wrong = [(one, counted(dataset.count, one, many), dataset) for one, many, dataset in kinds if not dataset.is_empty]
    if kb.universe.table is None:
        most = _EXAMPLES if kb.universe.noun == "combination" else 2 * _EXAMPLES
        for _, number, dataset in wrong:
            yield Paragraph(f"{number}{', such as' if dataset.count > most else ''}:")
            yield from element_blocks(kb, dataset, most)
        return
    # Both kinds share one table, which has only the columns that the target and the answer read.
    features = (*(() if found.goal.formula is None else kb.features_of(found.goal.formula)), *found.features)
    rows = []
    for kind, _, dataset in wrong:
        table = next(each for each in element_blocks(kb, dataset, _EXAMPLES, features) if isinstance(each, Table))
        places = [place for place, name in enumerate(table.header) if not place or name in features]
        rows += [[kind, *(row[place] for place in places)] for row in table.rows]
    whole = len(rows) == sum(dataset.count for _, _, dataset in wrong)
    yield Paragraph("The rows that it gets wrong:" if whole else "Some rows that it gets wrong:")
    yield Table(["", *(table.header[place] for place in places)], rows)


def _leaves(count: int) -> str:
    return counted(count, "leaf", "leaves")


def _amount(amount: Amount) -> str:
    return f"{amount:,}" if isinstance(amount, int) else f"{amount:,.10g}" if amount >= 1e6 else f"{amount:,.6g}"


def _percent(share: float) -> str:
    """Never 0% or 100% unless it is."""
    if share in (0, 1):
        return f"{share:.0%}"
    return f"{share * 100:.2g}%" if share < 0.001 else f"{min(share, 0.999):.1%}"
