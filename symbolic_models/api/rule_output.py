"""`--output FILE.rules`: a verb's findings, saved with their source for the other commands."""

from collections.abc import Sequence

from symbolic_models.api.sources import Loaded
from symbolic_models.base.files import PathLike
from symbolic_models.base.progress import note
from symbolic_models.base.wording import counted
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.knowledge.saving import rule_file, save
from symbolic_models.language.declarations import Declaration


def check_rule_file(output: PathLike | None) -> None:
    """Refuse before the work what could not be saved after it."""
    if output is not None:
        rule_file(output)


def save_findings(kb: KnowledgeBase, found: Sequence[Declaration], noun: str, output: PathLike) -> None:
    save_with(kb.with_declarations(found), len(found), noun, output)


def save_with(kb: KnowledgeBase | Loaded, findings: int, noun: str, output: PathLike) -> None:
    """For a knowledge base that has its findings already."""
    save(kb._kb if isinstance(kb, Loaded) else kb, output)
    note(f"wrote {counted(findings, noun)} to {output}")
