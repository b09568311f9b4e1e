"""A result as it comes back from a pickle: its keys and its view, without the source."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from symbolic_models.api.shown import Shown
from symbolic_models.views.blocks import Block


@dataclass(frozen=True)
class Looks:
    json: str
    blocks: Sequence[Block]
    exports: Sequence[str]
    exit_status: int


class _Kept(Shown):
    """The graph and the frame need the source, so it has neither. Its formulas still evaluate and export."""

    _looks: Looks

    @property
    def exit_status(self) -> int:
        return self._looks.exit_status

    def to_json(self) -> str:
        return self._looks.json

    def to_dict(self) -> Any:
        return json.loads(self._looks.json)

    def _blocks(self) -> Sequence[Block]:
        return self._looks.blocks

    def __str__(self) -> str:
        return "\n".join(self._looks.exports) or repr(self)


class Kept(_Kept):
    def __init__(self, looks: Looks, keys: Mapping[str, Any]) -> None:
        self._looks, self._keys = looks, keys

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_") or key not in self._keys:
            raise AttributeError(f"a result from a pickle has its keys alone, and `{key}` is not one")
        return self._keys[key]

    def keys(self) -> list[str]:
        return list(self._keys)

    def __getitem__(self, key: str) -> Any:
        return self._keys[key]

    __iter__ = None  # or Python would iterate by asking for the keys 0, 1, 2

    def __contains__(self, key: str) -> bool:
        return key in self._keys

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._keys]

    def __bool__(self) -> bool:
        return self._keys.get("verdict") not in ("refuted", "undecided")


class KeptList(_Kept, list[Kept]):
    def __init__(self, looks: Looks, results: Iterable[Kept]) -> None:
        self._looks = looks
        super().__init__(results)
