"""The view of `generate`."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from symbolic_models.base.wording import counted
from symbolic_models.universe.protocol import Element
from symbolic_models.views.blocks import Block, Paragraph, cell_text, shortened

_LONGEST_EXAMPLE = 80
_ENDINGS = {
    "time": "The time ran out before there were more; --time-limit gives longer.",
    "memory": "No more fit in memory; narrow the choice with --use, --ignore or --max-size.",
    None: "There are more; --limit sets how many are listed, and --use what they are made of.",
}


class _Shown(Protocol):
    @property
    def formula(self) -> object: ...
    @property
    def text(self) -> str: ...
    @property
    def count(self) -> int: ...
    @property
    def examples(self) -> Sequence[Element]: ...


def generated_blocks(
    models: Sequence[_Shown], conditions: int, elements: int, noun: str, complete: bool, stopped: str | None
) -> Iterator[Block]:
    found = counted(len(models), "new model") if models else "No new model"
    yield Paragraph(f"{found} from {counted(conditions, 'known one')}, over {counted(elements, noun)}.")
    for place, model in enumerate(models, 1):
        number = f"{place:>{len(str(len(models)))}}. "
        examples = [shortened(cell_text(each), _LONGEST_EXAMPLE) for each in model.examples]
        del examples[max(1, _LONGEST_EXAMPLE // len(examples[0] + ", ")) :]
        more = ", …" if model.count > len(examples) else ""
        below = (str(model.formula), f"{counted(model.count, noun)}: {', '.join(examples)}{more}")
        yield Paragraph(number + model.text, *(" " * len(number) + line for line in below))
    yield Paragraph("There are no others within these bounds." if complete else _ENDINGS[stopped])


def negations_block(passed_over: int) -> Block:
    return Paragraph(f"The list starts at 2 leaves; --min-size 1 puts the {passed_over:,} bare negations first.")
