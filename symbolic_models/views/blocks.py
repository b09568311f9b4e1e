"""The parts that a view is made of. `views.text` and `views.html` render them, and do all the escaping."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Number


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    """Each argument is a line."""

    lines: tuple[str, ...]

    def __init__(self, *lines: str) -> None:
        object.__setattr__(self, "lines", lines)


class Code(Paragraph):
    """Formulas, set off from the prose."""


@dataclass(frozen=True)
class Table:
    """Cells are plain values, with None for a missing one. A table of labelled facts has an empty `header`."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]

    def numeric_columns(self) -> list[bool]:
        """Which columns hold only numbers, raw or already formatted, and so align to the right."""
        columns = zip(*self.rows, strict=True) if self.rows else [() for _ in self.header]
        return [all(map(_looks_numeric, column)) for column in columns]


@dataclass(frozen=True)
class Grids:
    """Binary patterns, each written as "100/110/011", to be drawn side by side."""

    patterns: Sequence[str]


Block = Heading | Paragraph | Table | Grids

_FORMATTED_NUMBER = re.compile(r"([-+]?\d[\d,.]*(e[-+]?\d+)?[%×]?)?")
# Control codes, line separators, the marks that reverse the direction of text, and what XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def _looks_numeric(cell: object) -> bool:
    if isinstance(cell, str):
        return _FORMATTED_NUMBER.fullmatch(cell) is not None
    return cell is None or (isinstance(cell, Number) and not isinstance(cell, bool))


def printable(text: str) -> str:
    """One line that cannot steer a terminal: each control code is spelt out, as in `\\x1b`."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def cell_text(cell: object) -> str:
    """A value as data spells it. Format a count or a score before it goes in a table."""
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, tuple):
        return f"({', '.join(map(cell_text, cell))})"
    return printable(str(cell))
