"""Calling a match hook: what it is given, and the search on the matrix that it makes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

import numpy as np

from symbolic_models.base import hooks
from symbolic_models.base.columns import Kind, Table
from symbolic_models.base.errors import InputError, did_you_mean
from symbolic_models.base.hooks import Evidence, Remarks
from symbolic_models.base.wording import listed
from symbolic_models.formula.nodes import FALSE, Compare, Name, Node
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.conditions.choice import IN_TARGET, Choice, choose
from symbolic_models.knowledge.conditions.thresholds import Condition
from symbolic_models.knowledge.conditions.vocabulary import Conditions
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.readers.options import ReadOptions
from symbolic_models.readers.source import read_table
from symbolic_models.reasoning.explain.goals import Goal, each_value
from symbolic_models.reasoning.explain.request import CRISP, Request
from symbolic_models.reasoning.explain.scoring import target_of
from symbolic_models.reasoning.explain.searching import Found, Study
from symbolic_models.search.frontier import best_formulas
from symbolic_models.universe.protocol import Rows

_TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".parquet"}


def check_match(match: str) -> None:
    if match not in CRISP and match not in hooks.match_hooks():
        known = [*CRISP, *hooks.match_hooks()]
        raise InputError(f"--match takes {listed(known, 'or')}, not `{match}`", hint=did_you_mean(str(match), known))


def second_table_goal(kb: KnowledgeBase, target: Any, options: ReadOptions) -> Goal | None:
    """The goal for a file or frame of new rows. None for any other target, such as a frame of masks."""
    own = kb.universe.table
    is_file = isinstance(target, str) and target.startswith("@") and Path(target).suffix.lower() in _TABLE_SUFFIXES
    if own is None or not (is_file or len(getattr(target, "shape", ())) == 2):
        return None
    how = replace(options, sheet=None, header_row=None)  # those two describe the source's own file
    rows = read_table(target[1:] if is_file else target, how, like=Table(own.columns, 0))
    if not is_file and all(column.kind is Kind.BOOLEAN for column in rows.columns.values()):
        return None
    return Goal(target[1:] if is_file else "the table", kb.scope - kb.scope, kb.scope, new_rows=rows)


def matched(study: Study, goal: Goal, request: Request) -> tuple[Found, Remarks]:
    """The search for one goal, on the matrix that the match hook makes."""
    kb = study.kb
    if request.label is not None:
        study = replace(study, choice=_values_of_label(kb, request.label, goal))
    crisp = study.conditions(request.max_size)
    texts, columns = tuple(to_text(each.formula) for each in crisp.items), tuple(each.column for each in crisp.items)
    given = Evidence(texts, crisp.bits, crisp.targets[0], crisp.rows.count, crisp.weights, columns=columns)
    table = None
    if kb.universe.listed and kb.ground.family is None:
        universe, names = listed_universe(kb.universe), _readable(kb, goal, request)
        rows = np.flatnonzero(universe.mask(study.within))
        new_rows = None if goal.new_rows is None else _measured(kb, goal.new_rows, names, bool(request.features))
        table = Table({name: kb.values(Name(name)).take(rows) for name in names}, len(rows))
        given = replace(given, new_rows=new_rows, elements=lambda row: universe.element(int(rows[row])))
    settings = {**request.settings, "features": list(table.columns)} if table and request.features else request.settings
    made: Evidence = hooks.match_hooks()[request.match].load()(given, table, settings)

    items = tuple(Condition(kb.parse(text)) for text in made.conditions)
    points = cast("Rows", SimpleNamespace(count=made.rows))  # they stand for no elements
    weights = np.array(made.weights, object) if isinstance(made.weights, Sequence) else made.weights
    conditions = Conditions(items, made.bits, points, made.target[None], weights, crisp.left_out)
    target = target_of(made.target, made.rows)
    return Found(conditions, target, best_formulas(conditions.matrix, target, request.effort), len(items)), made.remarks


def _values_of_label(kb: KnowledgeBase, label: str, goal: Goal) -> Choice:
    """The user has asked for these datasets, so only the very one that is the target is left out."""
    if label not in kb.features:
        raise InputError(f"--label: there is no column `{label}`", hint=did_you_mean(str(label), kb.features))
    values: list[Node] = [Name(label), Compare("==", Name(label), FALSE)]
    if kb.features[label] is not Kind.BOOLEAN:
        values = [each.formula for each in each_value(kb, Name(label)) if each.formula is not None]
    alone = goal.formula is not None and kb.features_of(goal.formula) == (label,)
    own = [each for each in values if alone and kb.extension(each) == goal.dataset]
    left_out = {to_text(each): IN_TARGET for each in own}
    return Choice(tuple(each for each in values if each not in own), left_out=left_out)


def _readable(kb: KnowledgeBase, goal: Goal, request: Request) -> list[str]:
    """The features that were asked for, or else all that neither give the target away nor have another job."""
    if request.features:
        named = choose(kb, request.features, option="features")
        if not named.features:
            raise InputError("--features takes columns or features, not models")
        return list(named.features)
    allowed = list(choose(kb, None, request.ignore, goal.formula).features if kb.universe.table else kb.features)
    used = choose(kb, request.use).features if request.use else ()
    if any(kb.features[name] in (Kind.INTEGER, Kind.REAL) for name in used):
        allowed = [name for name in allowed if name in used]
    return [name for name in allowed if name != request.label]


def _measured(kb: KnowledgeBase, rows: Table, names: Iterable[str], required: bool) -> Table:
    """Those of the features that the new rows have, or that can be worked out from them."""
    moved, columns = kb.over(rows), {}
    for name in names:
        lacking = [each for each in kb.features_of(Name(name), measured=True) if each not in rows.columns]
        if lacking and required:
            hint = did_you_mean(lacking[0], rows.columns)
            raise InputError(f"the new rows have no column `{lacking[0]}`", hint=hint)
        if not lacking:
            columns[name] = moved.values(Name(name))
    return Table(columns, rows.rows, rows.name)
