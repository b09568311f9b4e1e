"""The page of limits agrees with the code, and each refusal on it comes quickly and in little memory."""

import json
import re
import subprocess
import sys

import pytest

from symbolic_models.base import limits
from tests.conftest import ROOT

PAGE = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| `([A-Z_]+)` \| ([\d,]+) \|.*\| (.*) \|$", PAGE, re.MULTILINE)
# Their messages do not give the figure.
WORDS = {
    "MATRIX_BYTES": "the limit is 4 GiB",
    "FORMULA_VALUES": "too many formulas",
    "FORMULA_WORK": "too many formulas",
}


def test_the_page_has_every_limit_once():
    in_code = [(name, f"{value:,}") for name, value in vars(limits).items() if name.isupper()]
    assert sorted(row[:2] for row in ROWS) == sorted(in_code)


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_each_refusal_is_quick_and_names_its_limit():
    done = subprocess.run([sys.executable, "-m", "tests.past_limits"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    outcomes = {name: rest for name, *rest in map(json.loads, done.stdout.splitlines())}
    refused = {name: figure for name, figure, past in ROWS if past.startswith("Refused")}
    assert outcomes.keys() == refused.keys()
    for name, (message, seconds) in outcomes.items():
        assert WORDS.get(name, refused[name]) in message and seconds < 20, (name, message[:200], seconds)
