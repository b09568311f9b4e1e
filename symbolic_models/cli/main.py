"""The command `symbolic-models`: it finds the verb, and turns each way of ending into an exit status."""

import atexit
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

from symbolic_models import VERBS
from symbolic_models.base.errors import InputError, Undecided, did_you_mean
from symbolic_models.cli.startup import collect_garbage_rarely
from symbolic_models.cli.terminal import prepare_streams, print_aside
from symbolic_models.cli.verb import SAMPLES

BAD_INPUT, UNDECIDED, BUG, INTERRUPTED, CLOSED_PIPE = 2, 3, 70, 130, 141


class _Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"symbolic_models.cli.{cmd_name}").command if cmd_name in VERBS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in VERBS:
            hint = did_you_mean(args[0], VERBS) or "see symbolic-models --help"
            raise InputError(f"there is no command `{args[0]}`", hint=hint)
        return super().resolve_command(ctx, args)


@click.group(
    cls=_Verbs,
    epilog=SAMPLES,
    subcommand_metavar="VERB [TEXT] [SOURCE]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="symbolic-models", message="%(prog)s %(version)s")
def commands() -> None:
    """Find the shortest formula that explains a set, and reason with formulas.

    SOURCE is a table (CSV, TSV, xlsx, Parquet, or - for standard input), a set family (GMT, cxt, JSON) or a
    .rules file.

    \b
    Exit status:
      0 answered   1 refuted or no solution   2 bad input   3 undecided within the limits

    \b
    Examples:
      symbolic-models prove '(p implies q) iff (not q implies not p)'
      symbolic-models explain 'species == "Gentoo"' penguins.csv --graph why.svg
      symbolic-models select 'body_mass_g > 6000' penguins.csv
      symbolic-models explain --help
    """


def execute(arguments: Sequence[str]) -> int:
    """Run one command line, and give its exit status."""
    try:
        with commands.make_context("symbolic-models", list(arguments) or ["--help"]) as context:
            return commands.invoke(context)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "symbolic-models"
        print_aside("error", f"{error.format_message()} See {path} --help.")
        return BAD_INPUT
    except InputError as error:
        print_aside("error", str(error))
        return BAD_INPUT
    except Undecided as error:
        print_aside("undecided", str(error))
        return UNDECIDED
    except MemoryError:
        print_aside("undecided", "the memory ran out; narrow the question, as with --where")
        return UNDECIDED
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return CLOSED_PIPE


def main() -> NoReturn:
    prepare_streams()
    collect_garbage_rarely()
    try:
        status = execute(sys.argv[1:])
    except Exception as error:  # left to Python, a bug would exit with 1, which means "refuted"
        sys.excepthook(type(error), error, error.__traceback__)
        status = BUG
    # All output is flushed. Tearing down numba and polars takes longer than a small question does.
    if status != INTERRUPTED:
        atexit._run_exitfuncs()
    os._exit(status)
