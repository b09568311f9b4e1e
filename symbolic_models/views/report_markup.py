"""The pieces of a report's HTML. Whatever is not already `Markup` is escaped as it goes in."""

from collections.abc import Iterable, Sequence
from html import escape

from symbolic_models.views.blocks import cell_text, shortened

_LONGEST_TEXT = 1_200


class Markup(str):
    """HTML that is safe as it stands."""

    __slots__ = ()


def joined(parts: Iterable[object]) -> Markup:
    texts = (part if isinstance(part, Markup) else escape(shortened(cell_text(part), _LONGEST_TEXT)) for part in parts)
    return Markup("".join(texts))


def tag(name: str, *parts: object, kind: str = "", **attributes: str) -> Markup:
    """An element. `kind` is its class, and a part that is None is left out."""
    given = ({"class": kind} if kind else {}) | attributes
    written = "".join(f' {key}="{escape(value)}"' for key, value in given.items())
    return Markup(f"<{name}{written}>{joined(parts)}</{name}>")


def lead(text: str) -> Markup:
    return tag("p", text, kind="lead")


def remark(text: str | None) -> Markup | None:
    return None if text is None else tag("p", text, kind="note")


def sheet(header: Sequence[str], rows: Iterable[Sequence[object]], numbers: int = 0) -> Markup:
    """A table whose last so many columns hold `numbers`."""
    kinds = [""] * (len(header) - numbers) + ["number"] * numbers

    def line(cell_tag: str, cells: Sequence[object]) -> Markup:
        return tag("tr", *(tag(cell_tag, cell, kind=kind) for cell, kind in zip(cells, kinds, strict=True)))

    body = tag("tbody", *(line("td", row) for row in rows))
    return tag("div", tag("table", tag("thead", line("th", header)), body), kind="sheet")


def meter(share: float, full: float = 1) -> Markup:
    """A share in figures and as a bar, which is whole at `full`. Only none and all read as 0% and 100%."""
    text = "<0.1%" if 0 < share < 0.001 else ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"
    return joined([text, tag("span", tag("span", style=f"width:{share / full:.1%}"), kind="meter")])


def figures(pairs: Iterable[tuple[str, str]]) -> Markup:
    return tag("div", *(tag("div", tag("b", value), tag("small", label)) for value, label in pairs), kind="figures")
