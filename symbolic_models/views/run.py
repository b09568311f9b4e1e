"""What `run` says after its answers: the names that share an extension, and the tally of theorems."""

from collections import Counter
from collections.abc import Iterator, Sequence

from symbolic_models.base.wording import counted, listed
from symbolic_models.knowledge.pairing import Pairing
from symbolic_models.views.blocks import Block, Heading, Paragraph, Table

_MOST_PAIRINGS = 20
_MOST_NAMES = 8


def summary_blocks(pairings: Sequence[Pairing] | None, verdicts: Sequence[str], noun: str) -> Iterator[Block]:
    """`pairings` is None where the limits were reached before they were known."""
    yield Heading("summary")
    if pairings is None:
        yield Paragraph("The pairings were not worked out within the limits.")
    else:
        yield from _listing("Pairings with several names:", [each for each in pairings if len(each.nodes) > 1], noun)
        yield from _listing("Datasets that no model explains:", [each for each in pairings if each.unexplained], noun)
    tally = listed([f"{count:,} {verdict}" for verdict, count in sorted(Counter(verdicts).items())])
    yield Paragraph(f"{counted(len(verdicts), 'theorem')}: {tally}." if verdicts else "There are no theorems to check.")


def _listing(title: str, pairings: Sequence[Pairing], noun: str) -> Iterator[Block]:
    if pairings:
        shown = pairings[:_MOST_PAIRINGS]
        yield Paragraph(title)
        yield Table(
            [f"{noun}s", "names"], [(f"{p.extension.count:,}", listed(p.names, most=_MOST_NAMES)) for p in shown]
        )
    if len(pairings) > _MOST_PAIRINGS:
        yield Paragraph(f"and {len(pairings) - _MOST_PAIRINGS:,} more")
