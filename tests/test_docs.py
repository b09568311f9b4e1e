"""Every example in the README, the manual and `examples/` runs, and prints what the page says it does.

On a page, in order and in one scratch folder:
- a block with `title="NAME"` is saved as that file;
- a `pycon` block is a doctest, and the blocks of a page share their names;
- in a `console` block each `$ symbolic-models` line is run, and its standard output must match the lines below it,
  where `...` matches anything. A command that fails with no output is matched by its standard error.

The manual is also whole: its links lead somewhere, and it has every page, command, option and public name.
"""

import doctest
import inspect
import os
import re
import shlex
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import symbolic_models
from symbolic_models.api.options import Options
from symbolic_models.cli.options import FORMULA_OPTIONS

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


def sections(page):
    """The text under each heading, down to the next one, by its anchor."""
    _, *parts = re.split(r"^#+ (.*)$", BLOCK.sub("", page.read_text(encoding="utf-8")), flags=re.MULTILINE)
    anchors = (re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in parts[::2])
    return dict(zip(anchors, parts[1::2], strict=True))


def links(text, page):
    """The file and the anchor of each link or picture."""
    targets = re.findall(r'(?:\]\(|<img src=")(?!https?:)([^)#"]*)#?([^)"]*)', re.sub(r"`[^`\n]*`", "", text))
    return [(page.parent / name if name else page, anchor) for name, anchor in targets]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for file, anchor in links(BLOCK.sub("", page.read_text(encoding="utf-8")), page):
        assert file.exists()
        assert not anchor or anchor in sections(file), f"{file.name} has no heading #{anchor}"


def test_readme_lists_every_page():
    readme, *manual = PAGES
    assert set(manual) - {file for file, _ in links(sections(readme)["manual"], readme)} == set()


def test_picture_is_what_the_command_draws(scratch):
    def words(path):  # positions depend on the machine's fonts
        return sorted(re.findall(r">([^<]+)</text>", path.read_text(encoding="utf-8")))

    symbolic_models.explain('species == "Chinstrap"', "penguins.csv", max_size=3, graph="why.svg")
    assert words(scratch / "why.svg") == words(ROOT / "docs/images/chinstrap.svg") != []


def options_in(text):
    return set(re.findall(r"--[a-z][a-z-]*", text))


def command_of(verb):
    return import_module(f"symbolic_models.cli.{verb}").command


@pytest.mark.parametrize("verb", symbolic_models.VERBS)
def test_every_option_is_documented(verb):
    """A verb's row names just its own options, and the pages that the row links to speak of each."""
    page, groups = ROOT / "docs/commands.md", command_of(verb).sections
    own = {option.opts[0] for option in groups["Options"]}
    common = {option.opts[0] for group in groups.values() for option in group} - own
    (row,) = re.findall(rf"^\| \[`{verb} .*", sections(page)["commands"], flags=re.MULTILINE)
    linked = (
        sections(file)[anchor] if anchor else "".join(sections(file).values()) for file, anchor in links(row, page)
    )
    assert options_in(row) == own
    assert own - options_in("".join(linked)) == set()
    assert common - options_in(sections(page)["common-options"]) == set()


@pytest.mark.parametrize("verb", symbolic_models.VERBS)
def test_every_keyword_is_an_option_or_is_documented(verb):
    parameters = inspect.signature(getattr(symbolic_models, verb)).parameters.values()
    positional = [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    keywords = {each.name for each in parameters if each.kind is each.KEYWORD_ONLY} | set(Options.__annotations__)
    options = {option.name for group in command_of(verb).sections.values() for option in group} - {"json"}
    functions = sections(ROOT / "docs/python.md")["functions"]
    assert f"`{verb}({', '.join(positional)})`" in functions.replace("=None", "")
    assert options <= keywords
    assert keywords - options - {option.name for option in FORMULA_OPTIONS} <= set(re.findall(r"`(\w+)=`", functions))


def test_every_public_name_is_documented():
    named = re.findall(r"`(\w+)[`(]", (ROOT / "docs/python.md").read_text(encoding="utf-8"))
    assert set(symbolic_models.__all__) - set(named) == set()


@pytest.mark.parametrize("script", sorted((ROOT / "examples").glob("*.py")), ids=lambda script: script.stem)
def test_example(script, tmp_path):
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, cwd=tmp_path)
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
