"""Public data with known answers. It lies beside the checkout, and a test that needs it skips without it."""

from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "data"


def shared(name):
    path = FOLDER / name
    if not path.exists():
        pytest.skip(f"the reference data {name} is not here")
    return path
