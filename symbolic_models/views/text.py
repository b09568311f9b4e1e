"""Blocks as plain text for a terminal. It is the same at any terminal width, and in a pipe."""

import unicodedata
from collections.abc import Iterable, Iterator

from symbolic_models.views.blocks import Block, Code, Grids, Heading, Paragraph, Table, cell_text, printable

PAGE_WIDTH = 100
_INDENT = "  "
_PIXELS = str.maketrans("01", ".#")


def to_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join(text for block in blocks if (text := "\n".join(line.rstrip() for line in _lines(block))))


def width(text: str) -> int:
    """The columns that a terminal gives to this text."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _lines(block: Block) -> Iterable[str]:
    match block:
        case Heading(text):
            return [printable(text), "=" * min(width(printable(text)), PAGE_WIDTH)]
        case Code(lines):
            return [_INDENT + printable(line) for line in lines]
        case Paragraph(lines):
            return map(printable, lines)
        case Table():
            return _table_lines(block)
        case Grids():
            return _grid_lines(block)


def _table_lines(table: Table) -> Iterator[str]:
    rows = [[cell_text(cell) for cell in row] for row in [table.header, *table.rows] if row]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    numeric = table.numeric_columns()
    for row in rows:
        padding = [" " * (room - width(cell)) for cell, room in zip(row, widths, strict=True)]
        cells = [pad + cell if right else cell + pad for cell, pad, right in zip(row, padding, numeric, strict=True)]
        yield _INDENT + "  ".join(cells)


def _grid_lines(grids: Grids) -> Iterator[str]:
    drawings = [[" ".join(row.translate(_PIXELS)) for row in pattern.split("/")] for pattern in grids.patterns]
    gap = "    "
    abreast = max(1, PAGE_WIDTH // len(drawings[0][0] + gap)) if drawings else 1
    for start in range(0, len(drawings), abreast):
        if start:
            yield ""
        yield from (_INDENT + gap.join(rows) for rows in zip(*drawings[start : start + abreast], strict=True))
