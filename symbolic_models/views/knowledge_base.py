"""The view of a knowledge base: what it declares. Nothing here evaluates a model."""

from collections.abc import Iterator, Sequence

from symbolic_models.base.wording import counted
from symbolic_models.formula.printing import quote_name, to_text
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.language.declarations import Definition, TableRelation
from symbolic_models.views.blocks import Block, Paragraph, Table, shortened

_MOST_ROWS = 30
_LONGEST_MEANING = 70


def knowledge_blocks(kb: KnowledgeBase) -> Iterator[Block]:
    yield Paragraph(f"{kb.name or 'A knowledge base'}: {counted(kb.scope.count, kb.universe.noun)}{kb.scope_words}")
    sets = kb.ground.sets
    yield from _listing(["set", "elements"], [(name, f"{len(members):,}") for name, members in sets.items()])
    yield from _listing(["feature", "kind"], [(name, kind) for name, kind in kb.features.items() if name not in sets])
    for noun, definitions in (("relation", kb.relations), ("model", kb.models), ("dataset", kb.datasets)):
        yield from _listing([noun, "meaning"], [_entry(each) for each in definitions.values()])
    theorems = [(each.name, shortened(to_text(each.statement), _LONGEST_MEANING)) for each in kb.theorems]
    yield from _listing(["theorem", "statement"], theorems)


def _entry(declared: Definition | TableRelation) -> tuple[str, str]:
    if isinstance(declared, TableRelation):
        return quote_name(declared.name), declared.gloss or "pairs from a table"
    parameters = f"({', '.join(each.name for each in declared.parameters)})" if declared.parameters else ""
    return quote_name(declared.name) + parameters, shortened(declared.gloss or to_text(declared.body), _LONGEST_MEANING)


def _listing(header: Sequence[str], rows: Sequence[Sequence[object]]) -> Iterator[Block]:
    if rows:
        more = [(f"and {len(rows) - _MOST_ROWS:,} more", None)] if len(rows) > _MOST_ROWS else []
        yield Table(header, [*rows[:_MOST_ROWS], *more])
