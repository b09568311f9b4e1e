"""The files that hold set families: GMT, Burmeister's contexts and JSON, which may hold rows too."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from symbolic_models.base.columns import SetFamily
from symbolic_models.base.errors import InputError
from symbolic_models.base.positions import SourceText, Span
from symbolic_models.base.wording import counted
from symbolic_models.readers.cells import PADDING, Cells, distinct_names, quoted
from symbolic_models.readers.families import family_of, read_mapping
from symbolic_models.readers.frames import rows_cells
from symbolic_models.readers.text import unquoted


def read_gmt(text: str, name: str) -> SetFamily:
    """A line is a name, a description and the members, with tabs between. A set that is repeated counts once."""
    descriptions = []  # filled as the sets are taken, so that only one line is in pieces at a time

    def sets() -> Iterator[tuple[str, Iterable[str]]]:
        first_lines: dict[str, str] = {}
        namesakes: set[tuple[str, frozenset[str]]] = set()
        for number, line in enumerate(text.replace("\u00a0", " ").split("\n"), 1):
            if not line.strip(PADDING) or (line.startswith("#") and "\t" not in line.rstrip()):
                continue
            fields = _fields(line)
            if len(fields) < 2 or not fields[0]:
                cause = "the set has no name" if len(fields) > 1 else "there is no tab in it"
                hint = "write a name, a description and the members, with tabs between"
                raise InputError(f"{name}, line {number}: {cause}", hint=hint)
            key, about, *members = fields
            if key in first_lines:
                own = frozenset({"", *members})
                if (key, own) in namesakes or own == {"", *_fields(first_lines[key])[2:]}:
                    continue
                namesakes.add((key, own))
            first_lines.setdefault(key, line)
            descriptions.append("" if about.lower() in ("na", "n/a", "null") else about)
            yield key, filter(None, members)

    return family_of(sets(), name, descriptions)


def _fields(line: str) -> list[str]:
    fields = [field.strip(PADDING) for field in line.split("\t")]
    return list(map(unquoted, fields)) if '"' in line else fields


def read_context(text: str, name: str) -> SetFamily:
    """`B`, perhaps a title, two counts, the objects, the attributes, and a row of X and . for each object."""
    lines = [(number, line.strip(PADDING)) for number, line in enumerate(text.split("\n"), 1) if line.strip(PADDING)]

    def mistake(at: int, cause: str) -> InputError:
        return InputError(f"{name}, line {lines[min(at, len(lines) - 1)][0] if lines else 1}: {cause}")

    def count(at: int) -> int | None:
        return int(lines[at][1]) if at < len(lines) and re.fullmatch("[0-9]{1,9}", lines[at][1]) else None

    if not lines or lines[0][1].upper() != "B":
        raise mistake(0, "a Burmeister context starts with a line that holds just B")
    # A title may be a number itself, so the counts are those that agree with the length of the file.
    starts = [(at + 2, n, m) for at in (1, 2) if (n := count(at)) is not None and (m := count(at + 1)) is not None]
    if not starts:
        raise mistake(1, "the number of objects and the number of attributes should come here, a line each")
    start, height, width = next((s for s in starts if s[0] + 2 * s[1] + s[2] == len(lines)), starts[0])
    if not height or not width:
        raise mistake(start - 2, "the context has no objects or no attributes")
    if start + 2 * height + width != len(lines):
        sizes = f"{counted(height, 'object')} and {counted(width, 'attribute')}"
        raise mistake(start - 2, f"{sizes} take {2 * height + width:,} lines, and {len(lines) - start:,} follow")
    crosses = start + height + width
    rows = ["".join(line.split()) for _, line in lines[crosses:]]
    for at, row in enumerate(rows):
        if len(row) != width or row.strip("Xx."):
            raise mistake(crosses + at, f"{quoted(row)} should be {counted(width, 'mark')}, each X or a full stop")
    incidence = np.frombuffer("".join(rows).encode(), np.uint8).reshape(height, width) != ord(".")
    objects, notes = distinct_names((line for _, line in lines[start : start + height]), "object")
    attributes, more = distinct_names((line for _, line in lines[start + height : crosses]), "attribute")
    sets = {attribute: np.flatnonzero(column) for attribute, column in zip(attributes, incidence.T, strict=True)}
    return SetFamily(tuple(objects), sets, name=name, notes=(*notes, *more))


class _Pairs(dict[str, Any]):
    """A JSON object that remembers its repeated keys."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        self.pairs = [(_tidy(key), _tidy(value)) for key, value in pairs]
        super().__init__(self.pairs)


def _tidy(value: Any) -> Any:
    if isinstance(value, list):
        return [item if isinstance(item, list) else _tidy(item) for item in value]
    if isinstance(value, str):  # an escape may spell a decomposed accent, or half a character
        return (
            unicodedata.normalize("NFC", value.encode(errors="replace").decode()).replace("\u00a0", " ").strip(PADDING)
        )
    return value


def read_json(text: str, name: str) -> SetFamily | Cells:
    """An object of lists is a family, and a list of objects is a table."""
    if not text.strip():
        raise InputError(f"{name} is empty")
    if re.match(r"\s*\{.*\} *\n\s*\{", text):
        return read_json_lines(text, name)
    content = _parsed(SourceText(text, name), 0, len(text))
    # A web service, or pandas' orient="table", wraps the rows in an object.
    tables = list(filter(_are_rows, content.values() if isinstance(content, dict) else [content]))
    lists = sum(isinstance(each, list) and bool(each) for each in content.values()) if isinstance(content, dict) else 1
    if len(tables) == lists == 1:
        return rows_cells(tables[0], name)
    if isinstance(content, _Pairs) and not any(isinstance(value, dict) for value in content.values()):
        return read_mapping(content.pairs, name)
    raise InputError(
        f"{name} holds no sets and no rows",
        hint='write an object of lists, such as {"small": ["a", "b"]}, or a list of objects (pandas\' "records")',
    )


def _are_rows(content: Any) -> bool:
    return isinstance(content, list) and bool(content) and all(isinstance(row, dict) for row in content)


def read_json_lines(text: str, name: str) -> Cells:
    source = SourceText(text, name)
    return rows_cells([_parsed(source, *line.span()) for line in re.finditer(r"\S.*", text)], name)


def _parsed(source: SourceText, start: int, end: int) -> Any:
    try:
        return json.loads(source.text[start:end], object_pairs_hook=_Pairs, strict=False)
    except json.JSONDecodeError as error:
        cause = error.msg[0].lower() + error.msg[1:].removesuffix(" at")
        raise InputError(f"this is not JSON: {cause}", Span(source, start + error.pos, start + error.pos + 1)) from None
    except (RecursionError, ValueError):
        raise InputError(f"{source.name} nests too deeply, or has a number that is too long") from None
