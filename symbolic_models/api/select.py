"""`select`: the elements that satisfy a formula."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from symbolic_models.api.bounds import Limit, limit_of
from symbolic_models.api.formula import Formula
from symbolic_models.api.options import Options, Source
from symbolic_models.api.question import Question, ask
from symbolic_models.api.result import Result
from symbolic_models.api.sources import mask_of, rows_as_given
from symbolic_models.api.verb import verb
from symbolic_models.base.bits import Mask
from symbolic_models.base.files import PathLike
from symbolic_models.base.progress import note
from symbolic_models.base.wording import counted
from symbolic_models.formula.nodes import Node
from symbolic_models.reasoning.select import Selected, select_elements
from symbolic_models.universe.protocol import Dataset, Element
from symbolic_models.views.blocks import Block
from symbolic_models.views.elements import dimension_names, element_frame
from symbolic_models.views.select import selection_blocks
from symbolic_models.views.table_files import check_table_path, write_table

_LISTED = 20


class Selection(Result):
    """`members` is cut at `limit`. `count` and `to_frame()` cover all that is selected."""

    _selected: Selected
    formula: Formula
    count: int
    members: list[Element]
    elements: int
    dimensions: list[str]  # where an element is a combination, the names of its values

    def _blocks(self) -> Iterable[Block]:
        return selection_blocks(self._question.kb, self._selected)

    def _formulas(self) -> Mapping[str, Node]:
        return {"selected": self._selected.formula}

    @property
    def mask(self) -> Mask:
        """Whether each element of the source is selected, in order."""
        return mask_of(self._question.kb, self._selected.dataset)

    def to_frame(self) -> Any:
        """All the selected elements."""
        return self._question.rows(self._selected.dataset)


@verb
def select(
    formula: str | Formula,
    source: Source = None,
    *,
    limit: Limit = _LISTED,
    output: PathLike | None = None,
    **options: Unpack[Options],
) -> Selection:
    """Count the elements that satisfy a formula, and list the first `limit` (all, with "all" or None).

    `output` is a file for all the selected rows. Without a source, the names are free Boolean variables.
    """
    most = limit_of(limit, _LISTED)
    if output is not None:
        check_table_path(output)
    question = ask(source, options, formula, output)
    selected = select_elements(question.kb, question.parse(formula), most)
    if output is not None:
        _write_rows(question, selected.dataset, output)
    return Selection(
        question,
        selected,
        formula=question.formula(selected.formula),
        count=selected.dataset.count,
        members=selected.members,
        elements=question.kb.scope.count,
        dimensions=dimension_names(question.kb),
    )


def _write_rows(question: Question, dataset: Dataset, path: PathLike) -> None:
    rows = rows_as_given(question.kb, question.source, question.options, dataset)
    write_table(element_frame(question.kb, dataset) if rows is None else rows, path)
    note(f"wrote {counted(dataset.count, 'row')} to {path}")
