"""Turns what a Python user gives into declarations, and adds elements to a universe."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from symbolic_models.base import limits
from symbolic_models.base.columns import Column, Kind, SetFamily, Table
from symbolic_models.base.errors import InputError, LimitError, raise_any
from symbolic_models.base.wording import counted, listed
from symbolic_models.formula.nodes import Listing, Literal, Node, Range
from symbolic_models.knowledge.ground import Ground, family_ground, listed_universe, product_ground, table_ground
from symbolic_models.knowledge.meaning import Meaning
from symbolic_models.knowledge.rule_files import read_options
from symbolic_models.language.check.hints import with_backtick_hints
from symbolic_models.language.check.vocabulary import fit, sort_of, spelled
from symbolic_models.language.declarations import Definition, FileReference, Parameter, TableRelation, TableUniverse
from symbolic_models.language.parser import parse_formula
from symbolic_models.readers.families import family_of
from symbolic_models.readers.options import NO_OPTIONS
from symbolic_models.readers.source import read_table
from symbolic_models.universe.protocol import Universe

Parameters = Mapping[str, Any] | Sequence[str | Parameter]


def define(
    meaning: Meaning, kind: type[Definition], name: str, body: Node | str, gloss: str | None, parameters: Parameters
) -> Definition:
    check_words(name, gloss)
    if isinstance(body, str):
        try:
            body = parse_formula(body)
        except InputError as error:
            raise_any(with_backtick_hints([error], meaning.vocabulary.names()))
    if not isinstance(body, Node):
        raise InputError(f"the definition of `{name}` must be a formula, not {type(body).__name__}")
    return kind(name, body, _parameters(parameters), gloss)


def check_words(name: object, gloss: object) -> None:
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"a name must be some text, not {name!r}")
    if not isinstance(gloss, str | None):
        raise InputError(f"a gloss must be text, not {gloss!r}")


def _parameters(given: Parameters) -> tuple[Parameter, ...]:
    if isinstance(given, Mapping):
        found = [Parameter(name, _domain(domain)) for name, domain in given.items()]
    else:
        names = [given] if isinstance(given, str) else _plain(given)
        found = [each if isinstance(each, Parameter) else Parameter(each) for each in names]
    for each in found:
        check_words(each.name, None)
    return tuple(found)


def _domain(domain: Any) -> Node | None:
    if domain is None or isinstance(domain, Node):
        return domain
    if isinstance(domain, str):
        return parse_formula(domain)
    if isinstance(domain, range) and domain.step == 1:
        return Range(Literal(domain.start), Literal(domain.stop - 1))
    return Listing(tuple(map(spelled, _plain(domain))))


def _plain(values: Iterable[Any]) -> list[Any]:
    """Python's own values, in an order that does not depend on hashing."""
    if not isinstance(values, Iterable) or isinstance(values, str):
        raise InputError(f"a collection is wanted here, not {values!r}")
    plain = [
        each.item() if isinstance(each, np.generic) else tuple(each) if isinstance(each, list) else each
        for each in values
    ]
    return sorted(plain, key=lambda each: (sort_of(each), each)) if isinstance(values, set | frozenset) else plain


def dataset_body(members: Any, universe: Universe) -> Node | str:
    if isinstance(members, Node | str):
        return members
    elements = _plain(members)
    if any(each is None for each in elements):
        raise InputError("None is neither an element nor a value of a mask")
    zeros_and_ones = len(elements) == universe.size > 2 and all(type(e) is int and e in (0, 1) for e in elements)
    booleans = bool(elements) and all(isinstance(each, bool) for each in elements)
    if zeros_and_ones or (booleans and not isinstance(members, set | frozenset)):
        if len(elements) != universe.size:
            raise InputError(f"the mask has {len(elements):,} values for {counted(universe.size, universe.noun)}")
        elements = listed_universe(universe, "a mask").dataset(np.array(elements, bool)).members()
    return Listing(tuple(map(spelled, elements)))


def table_relation(ground: Ground, name: str, pairs: Any, gloss: str | None) -> tuple[TableRelation, Ground]:
    """The declaration has no path, as the pairs are in no file until the knowledge base is saved."""
    check_words(name, gloss)
    if isinstance(pairs, list | tuple | set | frozenset):
        rows = _plain(pairs)
        if not rows or any(not isinstance(row, tuple) or len(row) != 2 for row in rows):
            raise InputError(f"the relation `{name}` needs a list of pairs of elements")
        pairs = [{"from": left, "to": right} for left, right in rows]
    links = {name: _table(pairs), **ground.links}
    return TableRelation(name, FileReference(""), gloss), replace(ground, links=links)


def with_elements(ground: Ground, rows: Any) -> Ground:
    table = ground.universe.table
    if table is not None:
        rows = [rows] if isinstance(rows, Mapping) else rows
        options = read_options(ground.declaration.file) if isinstance(ground.declaration, TableUniverse) else NO_OPTIONS
        added = _table(rows, options=replace(options, sheet=None, header_row=None), like=table)
        grown = table_ground(_stacked(table, added), ground.key)
    elif ground.family is not None:
        grown = family_ground(_with_members(ground.family, rows))
    elif ground.dimensions is not None and len(ground.dimensions) == 1:
        ((name, values),) = ground.dimensions.items()
        grown = product_ground({name: _with_values(values, _plain(rows))}, ground.engine)
    else:
        raise InputError("this universe holds every combination already", hint="widen its declaration")
    return replace(grown, links=ground.links, transferred=ground.transferred)


def _table(rows: Any, **how: Any) -> Table:
    return rows if isinstance(rows, Table) else read_table(rows, **how)


def _with_values(values: range | tuple[Any, ...], added: Sequence[Any]) -> range | tuple[Any, ...]:
    for value in added:
        if not isinstance(value, bool | int | float | str) or not fit(sort_of(value), sort_of(values[0])):
            raise InputError(f"{value!r} is not {sort_of(values[0])}, as the other elements are")
    new = [value for value in dict.fromkeys(added) if value not in values]
    if isinstance(values, range) and new == list(range(values.stop, values.stop + len(new))):
        return range(values.start, values.stop + len(new))
    if values[limits.MEMBERS :]:
        raise LimitError(f"a range of over {limits.MEMBERS:,} numbers can grow only by the numbers that follow it")
    return (*values, *new)


def _with_members(family: SetFamily, sets: Any) -> SetFamily:
    if not isinstance(sets, Mapping):
        raise InputError("give the new members of each set", hint='write {"set name": [members]}')
    if unknown := [f"`{name}`" for name in sets if name not in family.sets]:
        raise InputError(f"there is no set {listed(unknown, 'or', most=5)}")
    added = family_of(sets.items())
    position = {element: at for at, element in enumerate(dict.fromkeys((*family.elements, *added.elements)))}
    moved = np.array([position[element] for element in added.elements], np.intp)
    grown = {name: np.union1d(family.sets[name], moved[members]) for name, members in added.sets.items()}
    return replace(family, elements=tuple(position), sets={**family.sets, **grown})


def _stacked(table: Table, added: Table) -> Table:
    if lacking := [f"`{name}`" for name in table.columns if name not in added.columns]:
        raise InputError(f"the new rows have no {listed(lacking, 'or', most=5)}", hint="give None for a missing cell")
    if extra := [f"`{name}`" for name in added.columns if name not in table.columns]:
        raise InputError(f"the table has no column {listed(extra, 'or', most=5)}, as the new rows do")
    columns = {name: _joined(column, added.columns[name]) for name, column in table.columns.items()}
    return replace(table, columns=columns, rows=table.rows + added.rows, notes=(*table.notes, *added.notes))


def _joined(old: Column, new: Column) -> Column:
    kinds = {old.kind, new.kind}
    if len(kinds) > 1 and kinds != {Kind.INTEGER, Kind.REAL}:
        raise InputError(f"the column `{old.name}` is {old.kind}, and in the new rows it is {new.kind}")
    labels, values = old.labels, new.values
    if old.kind is Kind.TEXT:
        code = {label: at for at, label in enumerate(dict.fromkeys((*old.labels, *new.labels)))}
        labels, values = tuple(code), np.array([code[label] for label in new.labels], np.int32)[new.values]
    missing = np.concatenate([np.zeros(len(c), bool) if c.missing is None else c.missing for c in (old, new)])
    kind = Kind.REAL if Kind.REAL in kinds else old.kind
    return Column(old.name, kind, np.concatenate([old.values, values]), missing if missing.any() else None, labels)
