"""What shows well in a terminal and in a notebook, from one description of its view."""

from collections.abc import Iterable

from symbolic_models.views.blocks import Block
from symbolic_models.views.html import to_html
from symbolic_models.views.text import to_text


class Shown:
    def _blocks(self) -> Iterable[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return to_text(self._blocks())

    def _repr_html_(self) -> str:
        return to_html(self._blocks())
