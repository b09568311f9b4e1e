"""Remembers the latest costly values of a universe, since many models are built on one feature."""

import threading
from collections import OrderedDict
from typing import Any

from symbolic_models.formula.nodes import Node


class Memory:
    def __init__(self, entries: int) -> None:
        self._entries = entries
        self._values: OrderedDict[Node, Any] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, node: Node) -> Any:
        with self._lock:
            if node in self._values:
                self._values.move_to_end(node)
            return self._values.get(node)

    def keep(self, node: Node, value: Any) -> None:
        with self._lock:
            self._values[node] = value
            if len(self._values) > self._entries:
                self._values.popitem(last=False)

    def clear(self) -> None:
        with self._lock:
            self._values.clear()
