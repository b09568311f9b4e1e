"""How a verb becomes a command: its arguments go to the function of the same name, and the result is printed.

A command's module imports nothing heavy, since `--help` loads them all.
"""

import inspect
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import symbolic_models
from symbolic_models.base.errors import InputError
from symbolic_models.cli.options import ANSWER_OPTIONS, FORMULA_OPTIONS, SOURCE_OPTIONS
from symbolic_models.cli.startup import skip_blas_probe
from symbolic_models.cli.terminal import Terminal, print_aside, print_result

_NEGATIVE_TERM = re.compile(r"-[^-].*[\s<>=]")
_SAMPLES = ("penguins.csv", "rules/")
SAMPLES = (
    "penguins.csv and rules/ stand for your own files. To try the examples as they are, run `make demo` in the "
    "project's source, which has rules/ and then build/penguins.csv."
)


class Verb(click.Command):
    """`usage` names the function's positional parameters, as in "FORMULA [SOURCE]".

    Only the `options` that the user gives are passed on, so each default is written once, in the function.
    A verb whose answer holds no formula has `formulas=False`, and so has no `--format`.
    """

    allow_extra_args = True  # so that `invoke` can say what they probably are

    def __init__(
        self,
        name: str,
        usage: str,
        *,
        help: str,
        examples: Sequence[str],
        options: Sequence[click.Option] = (),
        formulas: bool = True,
    ) -> None:
        self.arguments = [click.Argument([word.strip("[]")], required=word[0] != "[") for word in usage.split()]
        self.examples = examples
        self.sections = {
            "Options": options,
            "The answer": [*ANSWER_OPTIONS, *(FORMULA_OPTIONS if formulas else ())],
            "The source": SOURCE_OPTIONS,
        }
        every_option = [option for section in self.sections.values() for option in section]
        super().__init__(name, params=[*self.arguments, *every_option], help=inspect.cleandoc(help))
        self.short_help = re.split(r"(?<=\.)\s", help)[0]  # left to click, a long one is cut

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # A formula may start with a minus, as no option has a space in its name. A leading space hides it from click.
        words = [f" {word}" if _NEGATIVE_TERM.match(word) else word for word in args]
        # Where an option's number may be left out, click would take the next argument for it.
        optional = {each.opts[0] for each in self.params if each.metavar == "[N]"}
        bare = [word in optional and not after.lstrip("-").isdecimal() for word, after in pairwise([*words, ""])]
        return super().parse_args(ctx, [word + "=" * is_bare for word, is_bare in zip(words, bare, strict=True)])

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for example in self.examples:
                formatter.write(f"  symbolic-models {self.name} {example}\n")
            if any(name in example for example in self.examples for name in _SAMPLES):
                formatter.write_paragraph()
                formatter.write_text(SAMPLES)
        for title, options in self.sections.items():
            if records := [record for option in options if (record := option.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(records)

    def invoke(self, ctx: click.Context) -> int:
        if ctx.args:
            hint = "put a formula in single quotes, so that the shell passes it on whole"
            raise InputError(f"there are too many arguments, from `{ctx.args[0]}` on", hint=hint)
        given = {k: v for k, v in ctx.params.items() if ctx.get_parameter_source(k) is ParameterSource.COMMANDLINE}
        positional = [given.pop(argument.name) for argument in self.arguments if argument.name in given]
        as_json = given.pop("json", False)
        function = getattr(symbolic_models, str(self.name))
        skip_blas_probe()
        try:
            with Terminal() as terminal:
                result = function(*positional, **_with_lists(given), listener=terminal)
        except InputError:
            self._check_order(positional)
            raise
        if as_json or "format" not in given or result._exports():
            print_result(result.to_json() if as_json else str(result), verbatim="format" in given)
        else:  # the program that reads the output must get no prose
            print_aside("note", f"the answer has no formula to write as {given['format']}\n{result}")
        return result.exit_status

    def _check_order(self, positional: Sequence[str]) -> None:
        """Name the real cause where a file stands in the place of the text."""
        files = [_is_file(argument) for argument in positional]
        if len(self.arguments) < 2 or not files[0]:
            return
        text, source = (argument.human_readable_name for argument in self.arguments)
        if not any(files[1:]):
            hint = f"write symbolic-models {self.name} {text} {source}"
            raise InputError(f"{positional[0]} is a file, but {text} comes first", hint=hint)
        if text == "TARGET" and Path(positional[0]).suffix:
            hint = f"for the elements that it lists, write @{positional[0]}"
            raise InputError(f"{positional[0]} is a file, and was read as a formula", hint=hint)


def _with_lists(given: dict[str, Any]) -> dict[str, Any]:
    """A repeated option is a list in Python."""
    return {name: list(value) if isinstance(value, tuple) else value for name, value in given.items()}


def _is_file(argument: str) -> bool:
    try:
        return Path(argument).is_file()
    except OSError:  # a formula can be longer than any file's name
        return False
