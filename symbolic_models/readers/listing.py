"""A file that lists elements, one a line."""

import re

from symbolic_models.base.errors import InputError
from symbolic_models.base.files import PathLike
from symbolic_models.readers.cells import PADDING
from symbolic_models.readers.text import display_name, read_text, unquoted

_BULLET = re.compile(r"[-*•] +")
_REMARK = re.compile(r"#( |#|$)|```|[][{}]$")  # "#ff0000" is an element


def read_listing(path: PathLike, encoding: str | None = None) -> list[str]:
    """The elements in order, each once, without blank lines, comments, bullets, quotes or commas at the ends."""
    numbered = enumerate(read_text(path, encoding).replace("\u00a0", " ").split("\n"), 1)
    lines = {
        number: line for number, raw in numbered if (line := raw.strip(PADDING + ",;")) and not _REMARK.match(line)
    }
    items = list(lines.values())
    if not items:
        raise InputError(f"{display_name(path)} is empty", hint="list one element a line")
    if len(items) == 1 and not items[0].startswith("(") and unquoted(items[0]) == items[0]:
        # A list pasted as one line. With one comma it may be a name, as in "Curie, Marie".
        pieces = re.findall(r'\s*("[^"]*"|[^,;\t]+)', re.sub(r"^[\[{](.*)[\]}]$", r"\1", items[0]))
        items = pieces if len(pieces) > 2 or "\t" in items[0] else items
    elif wide := [number for number, line in lines.items() if "\t" in line]:
        raise InputError(
            f"{display_name(path)}, line {wide[0]}: it has several columns", hint="list one element a line"
        )
    if all(map(_BULLET.match, items)):
        items = [_BULLET.sub("", item, count=1) for item in items]
    return list(dict.fromkeys(element for item in items if (element := unquoted(item.strip()))))
