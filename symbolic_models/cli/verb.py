"""How a verb becomes a command: its arguments go to the function of the same name, and the result is printed.

A command's module imports nothing heavy, since `--help` loads them all.
"""

import inspect
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import symbolic_models
from symbolic_models.base.errors import InputError
from symbolic_models.base.progress import listening
from symbolic_models.cli.options import ANSWER_OPTIONS, FORMULA_OPTIONS, SOURCE_OPTIONS
from symbolic_models.cli.terminal import Terminal, print_result


class Verb(click.Command):
    """`usage` names the function's positional parameters, as in "FORMULA [SOURCE]".

    Only the `options` that the user gives are passed on, so each default is written once, in the function.
    A verb whose answer holds no formula has `formulas=False`, and so has no `--format`.
    """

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

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for example in self.examples:
                formatter.write(f"  symbolic-models {self.name} {example}\n")
        for title, options in self.sections.items():
            if records := [record for option in options if (record := option.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(records)

    def invoke(self, ctx: click.Context) -> int:
        given = {k: v for k, v in ctx.params.items() if ctx.get_parameter_source(k) is ParameterSource.COMMANDLINE}
        positional = [given.pop(argument.name) for argument in self.arguments if argument.name in given]
        as_json = given.pop("json", False)
        try:
            with Terminal() as terminal, listening(terminal):
                result = getattr(symbolic_models, str(self.name))(*positional, **_with_lists(given))
        except InputError:
            self._check_order(positional)
            raise
        print_result(result.to_json() if as_json else str(result), verbatim="format" in given)
        return result.exit_status

    def _check_order(self, positional: Sequence[str]) -> None:
        """Name the real cause where a file stands in the place of the text."""
        files = [_is_file(argument) for argument in positional]
        if len(self.arguments) == 2 and files[0] and not any(files[1:]):
            text, source = (argument.human_readable_name for argument in self.arguments)
            hint = f"write symbolic-models {self.name} {text} {source}"
            raise InputError(f"{positional[0]} is a file, but {text} comes first", hint=hint)


def _with_lists(given: dict[str, Any]) -> dict[str, Any]:
    """A repeated option is a list in Python."""
    return {name: list(value) if isinstance(value, tuple) else value for name, value in given.items()}


def _is_file(argument: str) -> bool:
    try:
        return Path(argument).is_file()
    except OSError:  # a formula can be longer than any file's name
        return False
