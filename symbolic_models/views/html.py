"""Blocks as a fragment of HTML, for a notebook or a page. It takes its colours from what surrounds it."""

from collections.abc import Iterable, Sequence
from html import escape

from symbolic_models.views.blocks import Block, Code, Grids, Heading, Paragraph, Table, cell_text

_PIXEL = 14


def to_html(blocks: Iterable[Block]) -> str:
    # The two classes stop a notebook from reading the text between dollar signs as LaTeX.
    return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *map(_element, blocks), "</div>"])


def _text(value: object) -> str:
    return escape(cell_text(value))


def _element(block: Block) -> str:
    match block:
        case Heading(text):
            return f"<h3>{_text(text)}</h3>"
        case Code(lines):
            return '<pre style="white-space:pre-wrap">' + "\n".join(map(_text, lines)) + "</pre>"
        case Paragraph(lines):
            return f"<p>{'<br>'.join(map(_text, lines))}</p>"
        case Table(header, rows):
            numeric = block.numeric_columns()
            head = f"<thead>{_row('th', header, numeric)}</thead>" if header else ""
            return f"<table>{head}<tbody>{''.join(_row('td', row, numeric) for row in rows)}</tbody></table>"
        case Grids(patterns):
            return f"<p>{''.join(map(_drawing, patterns))}</p>"


def _row(tag: str, cells: Sequence[object], numeric: Sequence[bool]) -> str:
    parts = (
        f'<{tag} style="text-align:{"right" if right else "left"}">{_text(cell)}</{tag}>'
        for cell, right in zip(cells, numeric, strict=True)
    )
    return f"<tr>{''.join(parts)}</tr>"


def _drawing(pattern: str) -> str:
    rows = pattern.split("/")
    squares = (
        f'<rect x="{x}" y="{y}" width=".9" height=".9" opacity="{1 if bit == "1" else 0.12}"/>'
        for y, row in enumerate(rows)
        for x, bit in enumerate(row)
    )
    return (
        f'<svg role="img" aria-label="{_text(pattern)}" viewBox="0 0 {len(rows[0])} {len(rows)}" fill="currentColor" '
        f'width="{len(rows[0]) * _PIXEL}" style="margin:0 {_PIXEL}px {_PIXEL}px 0">{"".join(squares)}</svg>'
    )
