"""A result as it comes back from a pickle: its keys and its view, without the source."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from symbolic_models.api.shown import Shown
from symbolic_models.views.blocks import Block


@dataclass(frozen=True, repr=False)
class Kept(Shown):
    """The graph and the frame need the source, so it has neither. Its formulas still evaluate and export."""

    _keys: Mapping[str, Any]
    _json: str
    _view: Sequence[Block]
    exit_status: int

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_") or key not in self._keys:
            raise AttributeError(f"a result from a pickle has its keys alone, and `{key}` is not one")
        return self._keys[key]

    def __getitem__(self, key: str) -> Any:
        return self._keys[key]

    def __bool__(self) -> bool:
        return self._keys.get("verdict") not in ("refuted", "undecided")

    def to_json(self) -> str:
        return self._json

    def to_dict(self) -> dict[str, Any]:
        return json.loads(self._json)

    def _blocks(self) -> Sequence[Block]:
        return self._view
