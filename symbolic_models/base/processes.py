"""Running a few lines of our own in another Python process."""

import os
import sys
from typing import Any


def python_running(code: str, *arguments: str) -> dict[str, Any]:
    """The keywords for `subprocess`. The process imports what this one would, and nothing from the working folder."""
    path = os.pathsep.join(filter(None, sys.path))
    return {"args": [sys.executable, "-P", "-c", code, *arguments], "env": os.environ | {"PYTHONPATH": path}}
