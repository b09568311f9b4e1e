"""The options that all commands share. `api.options` has their twins."""

from typing import Any

import click

from symbolic_models.base.errors import InputError


def option(name: str, metavar: str, help: str, **settings: Any) -> click.Option:
    """An option with a value. `settings` are click's, such as `type=int` or `multiple=True`."""
    if not settings.get("multiple"):
        settings |= {"multiple": True, "callback": _only_one}
    return click.Option([name], metavar=metavar, help=help, **settings)


def _only_one(_: click.Context, parameter: click.Parameter, values: tuple[Any, ...]) -> Any:
    """Left to click, the last value would win in silence."""
    if len(set(values)) > 1:
        raise InputError(f"{parameter.opts[0]} takes one value, and was given {values[0]} and then {values[-1]}")
    return values[0] if values else None


def _all_of(_: click.Context, __: click.Parameter, formulas: tuple[str, ...]) -> str:
    return formulas[0] if len(formulas) == 1 else " and ".join(f"({each})" for each in formulas)


def choice(name: str, values: str, help: str) -> click.Option:
    """An option with one of the `values`, written as "a|b"."""
    return option(name, values, help, type=click.Choice(values.split("|"), case_sensitive=False))


def flag(name: str, help: str) -> click.Option:
    return click.Option([name], is_flag=True, help=help)


# Given twice, such an option has both lists.
_JOINED: dict[str, Any] = {"multiple": True, "callback": lambda _, __, values: ",".join(values)}

CHOICE_OPTIONS = (
    option("--use", "NAMES", "Use only these columns and models, given with commas. Repeatable.", multiple=True),
    option("--ignore", "NAMES", "Leave out these columns and models. Repeatable.", multiple=True),
)

ANSWER_OPTIONS = (
    flag("--json", "Print the answer as JSON."),
    option("--graph", "FILE", "Draw the answer's hierarchy: .svg, .png, .dot, .graphml or .mmd."),
    flag("--sets", "Write formulas in set notation."),
    option("--time-limit", "SECONDS", "One deadline over the whole command (default 60).", type=float),
)

FORMULA_OPTIONS = (
    choice("--format", "sql|latex", "Print only the formula, in this language."),
    option("--dialect", "NAME", "For SQL: sqlite (default), postgres, duckdb, mysql, sqlserver, bigquery, snowflake."),
)

SOURCE_OPTIONS = (
    option(
        "--where", "FORMULA", "Keep only the elements that satisfy this. Repeatable.", multiple=True, callback=_all_of
    ),
    option("--key", "COLUMN", "The column that names the rows (default: row numbers from 1)."),
    option("--background", "FILE", "A set family's universe, one element a line."),
    choice("--engine", "bitsets|bdd", "How datasets are held (default: whichever suits the universe)."),
    option("--missing", "A,B", "The markers of missing cells, in place of NA, ? and so on.", **_JOINED),
    option("--sheet", "NAME", "The sheet of a workbook: its name, or its position from 1."),
    option("--separator", "CHAR", "What separates the cells of a text file: one character, or tab."),
    option("--decimal", "point|comma", "The decimal mark."),
    option("--dates", "day-first|month-first", "How to read a date such as 01/02/2024."),
    option("--header-row", "N", "The row that holds the column names, or 0 for none.", type=int),
    option("--encoding", "NAME", "The encoding of a text file, such as cp1252."),
)
