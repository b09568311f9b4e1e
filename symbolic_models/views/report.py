"""The views of `report`: the page, and its summary for a terminal. `report` is the result, read by its keys."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import groupby
from pathlib import Path
from typing import Any

from symbolic_models.base.wording import counted
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.views.blocks import Block, Paragraph, Table, cell_text
from symbolic_models.views.html import to_html
from symbolic_models.views.report_markup import Markup, figures, joined, lead, meter, remark, sheet, tag
from symbolic_models.views.report_pictures import hierarchy_picture, network_picture
from symbolic_models.views.report_style import STYLE
from symbolic_models.views.theorems import KIND_TITLES

_Parts = Iterator[Markup | None]
_MOST_FEATURES = 60
_MOST_ROWS = 10  # of a list of theorems, links or equal names
_MOST_BARS = 20
# Were anything to slip through the escaping, it could still neither run nor fetch.
_HEAD = (
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
)


def report_blocks(kb: KnowledgeBase, report: Any) -> Iterator[Block]:
    written = "; --output FILE.html writes the page." if report.output is None else f" is in {report.output}."
    yield Paragraph(f"The report on {_title(kb)}{written}")
    yield Table((), [*_headlines(kb, report), *_malleabilities(report)])
    if report.notes:
        yield Paragraph(*(f"{part}: {text}" for part, text in report.notes.items()))


def report_page(kb: KnowledgeBase, report: Any) -> str:
    sections = {
        "Models": _models(kb, report),
        "Hierarchy": _hierarchy(report),
        "Theorems": _theorems(kb, report),
        **({"Queries": map(_answer, report.queries)} if report.queries else {}),
        "Measures": _measures(kb, report),
    }
    header = tag(
        "header",
        tag("p", "Knowledge base" if kb.declarations else "Table" if kb.universe.table else "Sets", kind="kicker"),
        tag("h1", _title(kb)),
        None if kb.condition is None else tag("p", "Only where ", tag("code", to_text(kb.condition))),
        figures(_headlines(kb, report)),
        _features(kb),
        tag("nav", *(tag("a", title, href=f"#{title.lower()}") for title in sections)),
    )
    main = tag("main", *(tag("section", tag("h2", t), *parts, id=t.lower()) for t, parts in sections.items()))
    head = tag("head", Markup(_HEAD), tag("title", _title(kb)), tag("style", Markup(STYLE)))
    body = tag("body", header, main, tag("footer", tag("small", "Written by symbolic-models report.")))
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"


def _title(kb: KnowledgeBase) -> str:
    return Path(kb.name).name or "an unnamed source"


def _headlines(kb: KnowledgeBase, report: Any) -> Iterator[tuple[str, str]]:
    def headline(number: int, noun: str, plural: str | None = None) -> tuple[str, str]:
        return f"{number:,}" if number < 10**12 else _rounded(number), counted(number, noun, plural).partition(" ")[2]

    yield headline(report.elements, kb.universe.noun)
    if any(model.kind == "condition" for model in report.models):
        yield headline(report.conditions, "condition")
    else:
        yield headline(report.conditions, "model", "models and datasets" if kb.datasets else None)
    if report.hierarchy is not None:
        yield headline(len(report.hierarchy.edges), "direct inclusion")
    if report.declared:
        proved = sum(each.answer.verdict == "proved" for each in report.declared)
        yield f"{proved:,} of {len(report.declared):,}", "declared theorems proved"
    if report.theorems is not None:
        number, noun = headline(len(report.theorems.theorems), "theorem", "theorems")
        yield (
            (number, f"{noun} discovered") if report.theorems.complete else (f"{number}+", "theorems; the list is cut")
        )


def _rounded(number: int) -> str:
    return f"{Decimal(number):.2e}"  # a float ends at 10^308


def _malleabilities(report: Any) -> list[tuple[str, str]]:
    known = {graph: value for graph, value in report.malleability.items() if value is not None}
    return [(f"{value:,.2f}", f"malleability of the {graph}") for graph, value in known.items()]


def _features(kb: KnowledgeBase) -> Markup:
    sets = kb.ground.sets
    chips = [tag("span", name, " ", tag("i", kind)) for name, kind in kb.features.items() if name not in sets]
    more = [tag("span", f"and {len(chips) - _MOST_FEATURES:,} more")] if len(chips) > _MOST_FEATURES else []
    return tag("div", *chips[:_MOST_FEATURES], *more, kind="chips")


def _models(kb: KnowledgeBase, report: Any) -> _Parts:
    noun = kb.universe.noun

    only_sets = kb.ground.family is not None and not kb.definitions  # whose sentences say no more than their names

    def row(model: Any) -> Sequence[object]:
        name = joined([tag("code", model.formula), tag("small", "dataset") if model.kind == "dataset" else None])
        meaning = joined([model.text, model.definition and tag("small", f"By definition, {model.definition}")])
        numbers = ("", "not counted") if model.count is None else (f"{model.count:,}", meter(model.generality))
        return (meaning, *numbers) if only_sets else (name, meaning, *numbers)

    if report.models:
        yield lead(f"A model's generality is the share of all {counted(report.elements, noun)} that satisfy it.")
        header = ("Model", *(() if only_sets else ["In English"]), f"{noun.capitalize()}s", "Generality")
        yield sheet(header, map(row, report.models), 2)
    elif "models" not in report.notes:
        yield lead("There are no models.")
    yield remark(report.notes.get("models"))


def _hierarchy(report: Any) -> _Parts:
    yield remark(report.notes.get("hierarchy"))
    if (order := report.hierarchy) is None:
        return
    sets = counted(len(order.nodes), "different set")
    arrows = "An arrow leads to a set that contains this one; those with no arrow are not drawn."
    yield lead(f"{sets}. {arrows if order.edges else 'None contains another.'}")
    yield hierarchy_picture(order.graph)
    if equal := [node for node in order.nodes if len(node.names) > 1]:
        yield tag("h3", "Names with one extension")
        rows = [(tag("code", " ≡ ".join(node.names)), f"{node.count:,}") for node in equal[:_MOST_ROWS]]
        yield sheet(("Names", "Elements"), rows, 1)
        yield _more(len(equal), "the command hierarchy lists them all")
    if unexplained := [name for node in order.nodes if node.unexplained for name in node.names]:
        yield tag("p", "No model explains ", tag("code", ", ".join(unexplained)), ".")


def _more(total: int, advice: str) -> Markup | None:
    return remark(f"These are {_MOST_ROWS} of {total:,}; {advice}.") if total > _MOST_ROWS else None


def _theorems(kb: KnowledgeBase, report: Any) -> _Parts:
    if report.declared:
        yield tag("h3", "Declared")
        yield from map(_answer, report.declared)
    yield tag("h3", "Discovered")
    yield remark(report.notes.get("theorems"))
    if (found := report.theorems) is None:
        return
    noun = kb.universe.noun
    reach = "that holds" if found.complete else f"with a support of at least {counted(found.down_to, noun)}"
    yield lead(
        f"Every implication {reach} follows from the {counted(len(found.theorems), 'theorem')} found. "
        f"A theorem's support is the number of {noun}s that meet its premise."
    )
    cut = not found.complete
    for kind, title in KIND_TITLES.items():
        of_kind = [each for each in found.theorems if each.kind == kind]
        shown = of_kind[:_MOST_ROWS]
        part = f", from the first {len(shown)} of {len(of_kind):,}" if len(of_kind) > len(shown) else ""
        cut |= bool(part)
        rows: dict[frozenset[str], Sequence[object]] = {}  # a theorem and its converse read as one equivalence
        for each in shown:
            said = joined([each.text, tag("small", tag("code", each.statement))])
            rows.setdefault(frozenset((str(each.premise), str(each.conclusion))), (said, f"{each.support:,}"))
        if rows:
            yield sheet((title + part, "Support"), rows.values(), 1)
    yield remark("The list is cut; --use and --ignore narrow it, and the command theorems gives more." if cut else None)


def _answer(each: Any) -> Markup:
    verdict = getattr(each.answer, "verdict", None)
    badge = tag("span", verdict, kind=f"verdict {verdict}") if verdict in ("proved", "refuted", "undecided") else None
    return tag("article", badge, tag("h4", each.title), Markup(to_html(each.answer._blocks())))


def _measures(kb: KnowledgeBase, report: Any) -> _Parts:
    noun = kb.universe.noun
    yield tag("h3", f"Shared {noun}s")
    yield remark(report.notes.get("network"))
    if (network := report.network) is not None:
        yield lead(
            f"{counted(network.links, 'pair')} of the {counted(len(network.nodes), 'different set')} have {noun}s in "
            "common. The thicker a link, the more they share. Overlap is the Jaccard index."
        )
        yield network_picture(kb, network)
        rows = [
            (tag("code", link.first), tag("code", link.second), f"{link.shared:,}", meter(link.score))
            for link in network.strongest[:_MOST_ROWS]
        ]
        yield sheet(("The closest pairs", "", "Shared", "Overlap"), rows, 2) if rows else None

    yield tag("h3", f"How many models each {noun} satisfies")
    yield remark(report.notes.get("satisfied"))
    if report.satisfied is not None:
        yield from _histogram(report.satisfied, report.elements, noun)

    yield tag("h3", "Malleability")
    yield lead(
        "How many different graphs, in effect, can come of deleting one link, where graphs with the same degree "
        "sequence count as one. It is 1 if all links are alike, and undefined if there are none."
    )
    yield figures(_malleabilities(report))


def _histogram(satisfied: Sequence[Any], elements: int, noun: str) -> _Parts:
    mean = sum(each.models * each.elements for each in satisfied) / elements
    least, most = satisfied[0], satisfied[-1]
    yield lead(f"On average {mean:,.1f}, and at most {most.models:,}, as for the {noun} {cell_text(most.example)}.")
    width = 1 if len(satisfied) <= _MOST_BARS else (most.models - least.models) // _MOST_BARS + 1
    bars = [list(bar) for _, bar in groupby(satisfied, lambda each: (each.models - least.models) // width)]
    counts = [sum(each.elements for each in bar) for bar in bars]
    spans = [" to ".join(dict.fromkeys(f"{each.models:,}" for each in (bar[0], bar[-1]))) for bar in bars]
    rows = [
        (span, tag("code", bar[0].example), f"{count:,}", meter(count / elements, max(counts) / elements or 1))
        for span, bar, count in zip(spans, bars, counts, strict=True)
    ]
    yield sheet(("Models", "For example", f"{noun.capitalize()}s", "Share"), rows, 2)
