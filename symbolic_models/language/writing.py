"""Writes declarations as the text of a rule file, which parses back to equal ones."""

from collections.abc import Iterable
from itertools import groupby

from symbolic_models.base.columns import Value
from symbolic_models.formula import nodes as n
from symbolic_models.formula.printing import Level, Notation, is_chain, literal_text, quote_name, to_text
from symbolic_models.language import declarations as d

_WIDTH = 100
_INDENT = "    "


def rules_text(declarations: Iterable[d.Declaration]) -> str:
    """A whole file. One-line declarations of one kind stand together, and blank lines set the rest apart."""
    blocks: list[str] = []
    texts = map(_commented, declarations)
    for keyword, run in groupby(texts, key=lambda text: None if "\n" in text else text.split(maxsplit=1)[0]):
        blocks.append(("\n\n" if keyword is None else "\n").join(run))
    return "\n".join(block + "\n" for block in blocks)


def _commented(declaration: d.Declaration) -> str:
    text = declaration.comments + declaration_text(declaration)
    return f"{text}\n\n{declaration.afterword}" if declaration.afterword else text


def declaration_text(declaration: d.Declaration) -> str:
    """One declaration, with no line break at its end."""
    match declaration:
        case d.ProductUniverse(dimensions):
            return f"universe {_domains(dimensions)}"
        case d.GridUniverse(name, rows, columns):
            return f"universe {quote_name(name)} in grid({rows}, {columns})"
        case d.TableUniverse(file):
            return f"universe {_file('table', file)}"
        case d.SetsUniverse(file):
            return f"universe {_file('sets', file)}"
        case d.Include(path):
            return f"include {literal_text(path)}"
        case d.TableRelation(name, file, gloss):
            return _with_body(f"relation {quote_name(name)}", " =", gloss, [_file("table", file)])
        case d.Definition():
            return _definition(declaration)
        case d.Theorem(name, statement, gloss):
            head = "theorem" if name is None else f"theorem {quote_name(name)}"
            return _with_body(head, ":", gloss, _lines(statement))
        case d.Query(verb, formulas):
            return f"{verb} {'; '.join(map(to_text, formulas))}"
    raise TypeError(f"{type(declaration).__name__} has no text")


def _definition(definition: d.Definition) -> str:
    keyword = next(word for word, kind in d.DEFINITIONS.items() if isinstance(definition, kind))
    head = f"{keyword} {quote_name(definition.name)}"
    if definition.parameters:
        head += f"({', '.join(quote_name(parameter.name) for parameter in definition.parameters)})"
    if domains := _domains(definition.parameters):
        head += f" for {domains}"
    separator = ":" if domains or keyword in ("model", "relation") else " ="
    lines = _nearest(definition) if isinstance(definition, d.NearestFeature) else _lines(definition.body)
    return _with_body(head, separator, definition.gloss, lines)


def _nearest(feature: d.NearestFeature) -> list[str]:
    body = feature.body
    assert isinstance(body, n.Nearest)
    radius = [] if body.within is None else [f"within={literal_text(body.within)}"]
    arguments = [f"{_file('table', feature.file)}.{quote_name(body.column)}", *map(to_text, body.coordinates), *radius]
    text = f"nearest({', '.join(arguments)})"
    return [text] if len(text) <= _WIDTH else ["nearest(", *_filled(arguments[:1]), *_filled(arguments[1:]), ")"]


def _filled(items: Iterable[str]) -> list[str]:
    rows = [_INDENT]
    for item in items:
        if len(rows[-1]) + len(item) > _WIDTH and rows[-1] != _INDENT:
            rows.append(_INDENT)
        rows[-1] += item + ", "
    return [row.rstrip() for row in rows]


def _with_body(head: str, separator: str, gloss: str | None, lines: list[str]) -> str:
    if gloss is not None:
        separator, lines = ":", [literal_text(gloss), *lines]
    elif len(lines) == 1 and len(head) + len(lines[0]) < _WIDTH:
        return f"{head}{separator} {lines[0]}"
    return f"\n{_INDENT}".join([head + separator, *lines])


def _lines(body: n.Node) -> list[str]:
    """A long listing fills several lines, and a long junction takes one for each operand."""
    text = to_text(body)
    if len(text) <= _WIDTH:
        return [text]
    if isinstance(body, n.Listing):
        return ["{", *_filled(map(to_text, body.items)), "}"]
    # A string alone on the first line would be taken for a gloss.
    if isinstance(body, n.Junction) and not is_chain(body) and not isinstance(body.operands[0], n.Literal):
        first, *rest = (Notation().write(operand, Level.NEGATION) for operand in body.operands)
        return [first, *(f"{body.word} {operand}" for operand in rest)]
    return [text]


def _domains(parameters: Iterable[d.Parameter]) -> str:
    """`a, b in cells, k in 1..3`."""
    return ", ".join(
        f"{', '.join(quote_name(parameter.name) for parameter in run)} in {to_text(domain)}"
        for domain, run in groupby(parameters, key=lambda parameter: parameter.domain)
        if domain is not None
    )


def _file(function: str, file: d.FileReference) -> str:
    options = [f"{quote_name(name)}={_option(value)}" for name, value in file.options]
    return f"{function}({', '.join([literal_text(file.path), *options])})"


def _option(value: Value | tuple[Value, ...]) -> str:
    return f"{{{', '.join(map(literal_text, value))}}}" if isinstance(value, tuple) else literal_text(value)
