"""Every example in the README, the manual and `examples/` runs, and prints what the page says it does.

On a page, in order and in one scratch folder:
- a block with `title="NAME"` is saved as that file;
- a `pycon` block is a doctest, and the blocks of a page share their names;
- in a `console` block each `$ symbolic-models` line is run, and its standard output must match the lines below it,
  where `...` matches anything. A command that fails with no output is matched by its standard error.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def matches(expected, actual):
    expected, actual = (
        "".join(f"{line.rstrip()}\n" for line in text.strip("\n").split("\n")) for text in (expected, actual)
    )
    expected = re.sub(r"^ *\.\.\.\n", "...", expected, flags=re.MULTILINE)  # a line of dots may stand for no line
    return doctest.OutputChecker().check_output(expected, actual, doctest.ELLIPSIS | doctest.DONT_ACCEPT_TRUE_FOR_1)


def run_line(line, cli):
    unquoted = re.sub(r"""'[^']*'|"[^"]*\"""", "", line)
    if not re.search(r"[|<>;&]", unquoted):
        return cli(*shlex.split(line, comments=True)[1:])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(["bash", "-c", line], capture_output=True, text=True, env=os.environ | {"PATH": path})
    return done.returncode, done.stdout, done.stderr


def check_console(body, cli):
    for line, expected in COMMAND.findall(body):
        if re.search(r"(^|\| )symbolic-models ", line):
            status, out, err = run_line(line.replace("\\\n", " "), cli)
            actual = err if status and not out else out
            assert matches(expected, actual), f"$ {line}\n--- the page has\n{expected}--- it printed\n{out}{err}"
            assert status != 2 or "error" in expected, f"$ {line}\n{err}"


def check_pycon(body, names, page, line):
    test = doctest.DocTestParser().get_doctest(body, names, page.name, str(page), line)
    report = []
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, out=report.append, clear_globs=False)
    assert not outcome.failed, "".join(report)
    names.update(test.globs)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_page(page, scratch, cli):
    text, names = page.read_text(encoding="utf-8"), {}
    for block in BLOCK.finditer(text):
        language, attributes, body = block.groups()
        if title := re.search(r'title="(.+?)"', attributes):
            (scratch / title[1]).parent.mkdir(exist_ok=True)
            (scratch / title[1]).write_text(body, encoding="utf-8")
        elif language == "console":
            check_console(body, cli)
        elif language == "pycon":
            check_pycon(body, names, page, text.count("\n", 0, block.start(3)))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_to_files(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("script", sorted((ROOT / "examples").glob("*.py")), ids=lambda script: script.stem)
def test_example(script, scratch):
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.strip()


@pytest.mark.parametrize(
    ("expected", "actual", "same"),
    [
        ("a\n...\nc\n", "a\nc\n", True),
        ("a\n  ...\nd\n", "a\nb\nc\nd\n", True),
        ("a ... c\n\n", "a b c  \n", True),
        ("a\n", "a\nb\n", False),
        ("", "a\n", False),
        ("a\n...\nc\n", "a\nb\n", False),
    ],
)
def test_matching(expected, actual, same):
    assert matches(expected, actual) == same
