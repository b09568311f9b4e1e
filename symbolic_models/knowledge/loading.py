"""Makes a knowledge base from a rule file, a table, a set family, or formulas alone."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from symbolic_models.base.columns import SetFamily, Table
from symbolic_models.base.errors import InputError, Mistakes, raise_any
from symbolic_models.base.files import PathLike
from symbolic_models.formula.nodes import Node
from symbolic_models.knowledge import rule_files
from symbolic_models.knowledge.declared import UNIVERSES, declared_ground, ground_of, read_background
from symbolic_models.knowledge.ground import Ground, product_ground
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.knowledge.meaning import Meaning
from symbolic_models.knowledge.variables import free_ground
from symbolic_models.language import declarations as d
from symbolic_models.language.check.hints import with_backtick_hints
from symbolic_models.language.parser import parse_system
from symbolic_models.language.scopes import variable_names
from symbolic_models.readers.options import NO_OPTIONS, ReadOptions
from symbolic_models.readers.source import read_links, read_source, read_table
from symbolic_models.readers.text import STANDARD_INPUT, read_text, suffix_of


def load(
    source: Any,
    options: ReadOptions = NO_OPTIONS,
    key: str | None = None,
    background: Any = None,
    engine: str | None = None,
) -> KnowledgeBase:
    """`key` names the rows of a table. `background`, a file or a collection, is the universe of a set family."""
    if isinstance(source, KnowledgeBase):
        return source
    is_file = _is_file(source)
    if is_file and suffix_of(source) == ".rules":
        if replace(options, encoding=None) != NO_OPTIONS or key is not None or background is not None:
            hint = 'put the option in the file, as in `universe table("rows.csv", key="id")`'
            raise InputError("a rule file says for itself how its data is read", hint=hint)
        path = Path(rule_files.absolute(source))
        text, name = read_text(source, options.encoding), os.fspath(source)
        return replace(
            _build(rule_files.gather(text, name, Path(name).parent, path.resolve()), name, engine), path=path
        )

    data = source if isinstance(source, Table | SetFamily) else read_source(source, options)
    ground = ground_of(data, key, read_background(background), engine)
    if not is_file:
        return KnowledgeBase(Meaning(ground, ()), data.name)
    if isinstance(data, Table):
        ground = replace(ground, declaration=d.TableUniverse(rule_files.reference(source, options, key=key)))
    elif background is None or _is_file(background):
        file = rule_files.reference(source, options, background=background and rule_files.absolute(background))
        ground = replace(ground, declaration=d.SetsUniverse(file))
    return KnowledgeBase(Meaning(ground, ()), data.name, Path(rule_files.absolute(source)))


def from_rules(text: str, folder: PathLike = ".", name: str = "", engine: str | None = None) -> KnowledgeBase:
    """The knowledge base of a rule file's text. Its paths start from `folder`, and its errors cite `name`."""
    return _build(rule_files.gather(text, name or "<rules>", Path(folder)), name, engine)


def of_variables(formulas: Iterable[Node | str], engine: str | None = None) -> KnowledgeBase:
    """The knowledge base in which each name of these formulas is a free Boolean variable."""
    nodes = [node for each in formulas for node in (parse_system(each) if isinstance(each, str) else [each])]
    names = dict.fromkeys(name for node in nodes for name in variable_names(node))
    hint = "give a source: a table, or a rule file with a line such as `universe age in 0..120`"
    return KnowledgeBase(Meaning(free_ground(nodes, list(names), engine, hint), ()))


def _is_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and source != STANDARD_INPUT


def _build(gathered: rule_files.Gathered, name: str, engine: str | None) -> KnowledgeBase:
    errors = gathered.errors
    universes = [each for each in gathered.declarations if isinstance(each, UNIVERSES)]
    declarations = [each for each in gathered.declarations if not isinstance(each, UNIVERSES)]
    for extra in universes[1:]:
        if extra != universes[0]:
            first = universes[0].span and universes[0].span.place()
            errors.append(InputError("there is a universe already", extra.span, f"it is declared at {first}"))

    ground = None
    # Without its universe or an included file, any name might be right, so no formula can be checked.
    if d.Broken("") not in declarations:
        try:
            ground = declared_ground(universes[0], engine) if universes else _free(declarations, engine)
        except InputError as error:
            errors += [rule_files.located(each, universes[0]) if universes else each for each in _parts(error)]
    if ground is None:
        errors += Meaning(product_ground({}, None), declarations).mistakes([])  # names used twice, and cycles
        raise_any(_in_order(errors))
    assert ground is not None

    links: dict[str, Table] = {}
    table_in = cache(lambda file, read: read(file.path, rule_files.read_options(file)))  # many features may share one
    for place, each in enumerate(declarations):
        if isinstance(each, d.ReadsTable):
            try:
                read = read_links if isinstance(each, d.TableRelation) else read_table
                links.setdefault(each.name, table_in(each.file, read))
            except InputError as error:
                errors.append(rule_files.located(error, each))
                declarations[place] = d.Broken(each.name)
    meaning = Meaning(replace(ground, links=links), declarations)
    errors = with_backtick_hints(errors, meaning.vocabulary.names())
    raise_any(_in_order([*errors, *meaning.mistakes(declarations)]))
    return KnowledgeBase(meaning, name)


def _free(declarations: Sequence[d.Declaration], engine: str | None) -> Ground:
    """A file with no universe: the names that it does not define are free variables."""
    defined = {each.name for each in declarations if isinstance(each, d.Definition | d.TableRelation | d.Broken)}
    formulas: list[Node] = []
    names: list[str] = []
    for each in declarations:
        own = [each.body] if isinstance(each, d.Definition) else [each.statement] if isinstance(each, d.Theorem) else []
        own += each.formulas if isinstance(each, d.Query) else ()
        bound = [parameter.name for parameter in each.parameters] if isinstance(each, d.Definition) else []
        formulas += own
        names += [name for node in own for name in variable_names(node) if name not in defined and name not in bound]
    hint = "add a line such as `universe n in 1..100`, or include this file in one that has it"
    return free_ground(formulas, list(dict.fromkeys(names)), engine, hint)


def _parts(error: InputError) -> Sequence[InputError]:
    return error.errors if isinstance(error, Mistakes) else [error]


def _in_order(errors: Sequence[InputError]) -> list[InputError]:
    return sorted(errors, key=lambda error: (error.span.source.name, error.span.start) if error.span else ("", 0))
