"""Writes a knowledge base as a rule file, or adds declarations to a file that exists."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from symbolic_models.base.errors import InputError
from symbolic_models.base.files import PathLike, replacing, write_text
from symbolic_models.formula.nodes import Implies, Listing, Literal, Name, Node, Range
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.companions import write_family, write_rows
from symbolic_models.knowledge.ground import Ground
from symbolic_models.knowledge.inlining import as_condition
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.knowledge.loading import load
from symbolic_models.knowledge.rule_files import absolute, with_paths
from symbolic_models.language import declarations as d
from symbolic_models.language.writing import rules_text
from symbolic_models.readers.text import encoding_of, read_bytes


def save(kb: KnowledgeBase, path: PathLike) -> None:
    """Write one file that loads as this knowledge base. Data that is in no file yet is written beside it.

    Included files are written out in place. A rule file has no scope, so each theorem gains it as a premise.
    """
    target = rule_file(path)
    declarations = [*_universe(kb.ground, target)]
    written = cache(lambda table: write_rows(table, target))
    for each in kb.declarations:
        if isinstance(each, d.ReadsTable) and not each.file.path:
            each = replace(each, file=written(kb.ground.links[each.name]))
        elif isinstance(each, d.Theorem) and kb.condition is not None:
            each = replace(each, statement=Implies(kb.condition, as_condition(each.statement)))
        declarations.append(each)
    text = rules_text(_seen_from(target.parent, each) for each in declarations)
    if kb.condition is not None:
        text = f"# Saved from the scope where {' '.join(to_text(kb.condition).splitlines())}\n\n{text}"
    write_text(target, text)


def append_model(path: PathLike, name: str, formula: Node | str, gloss: str | None = None) -> None:
    """Add a model at the end of a rule file, once it is checked against what the file says now."""
    rule_file(path)
    append(path, [load(path).with_model(name, formula, gloss).models[name]])


def append(path: PathLike, declarations: Iterable[d.Declaration]) -> None:
    """Add declarations at the end of a rule file, in its encoding and line endings. The rest stays as it is."""
    target = rule_file(path)
    before = read_bytes(target)
    encoding = encoding_of(before)
    text = before.decode(encoding)
    ending = next((each for each in ("\r\n", "\n", "\r") if each in text), "\n")
    gap = "" if not text or text.endswith(2 * ending) else "\n" if text.endswith(ending) else "\n\n"
    addition = gap + rules_text(_seen_from(target.parent, each) for each in declarations)
    try:
        after = (text + addition.replace("\n", ending)).encode(encoding)
    except UnicodeError:
        message = f"the encoding of {path} cannot hold what is to be added"
        raise InputError(message, hint="save the file as UTF-8") from None
    with replacing(target) as scratch:
        scratch.write_bytes(after)


def rule_file(path: PathLike) -> Path:
    if Path(path).suffix.lower() != ".rules":
        raise InputError(f"{path} is not a rule file", hint="its name must end in .rules")
    return Path(absolute(path))


def _universe(ground: Ground, target: Path) -> list[d.Declaration]:
    if ground.declaration is not None:
        return [ground.declaration]
    if ground.universe.table is not None:
        return [d.TableUniverse(write_rows(ground.universe.table, target, ground.key))]
    if ground.family is not None:
        return [d.SetsUniverse(write_family(ground.family, target))]
    dimensions = tuple(d.Parameter(name, _domain(values)) for name, values in (ground.dimensions or {}).items())
    return [d.ProductUniverse(dimensions)] if dimensions else []


def _domain(values: range | tuple) -> Node:
    if isinstance(values, range):
        return Range(Literal(values[0]), Literal(values[-1]))
    listing = Listing(tuple(map(Literal, values)))
    return Name("bool") if listing.items == (Literal(False), Literal(True)) else listing


def _seen_from(folder: Path, declaration: d.Declaration) -> d.Declaration:
    def relative(path: str) -> str:
        file = Path(path)
        try:
            return Path(os.path.relpath(file.parent.resolve() / file.name, folder.resolve())).as_posix()
        except ValueError:  # on another drive
            return path

    if isinstance(declaration, d.TableUniverse | d.SetsUniverse | d.ReadsTable):
        return replace(declaration, file=with_paths(declaration.file, relative))
    return declaration
