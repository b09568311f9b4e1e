"""The command `explain`."""

import click

from symbolic_models.cli.options import CHOICE_OPTIONS, flag, option
from symbolic_models.cli.verb import Verb


def _settings(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write NAME=VALUE.")
    return dict(pair.split("=", 1) for pair in pairs)


def _truth(text: str) -> bool:
    try:
        return click.BOOL(text or "?")  # click takes an empty text for false
    except click.BadParameter:
        raise click.BadParameter(f"{text!r} is neither true nor false.") from None


def _ties(text: str) -> bool | int:
    return click.INT(text) if text else True


command = Verb(
    "explain",
    "TARGET SOURCE",
    help="""Find the shortest formula for a set, and prove that none is better.

    TARGET is a condition, a dataset's name, a listing such as '{8, 10, 12}', @FILE with one element a line, or a
    column, for each of its values in turn. With --match density, @FILE may be a second table.
    """,
    examples=[
        "'species == \"Chinstrap\"' penguins.csv --graph why.svg",
        "species penguins.csv --max-size 3 --ignore island",
        "'sex == \"male\"' penguins.csv --max-size 2 --top 3",
        "'body_mass_g > 4700' penguins.csv --match density --label species --plot regions.png",
        "'{4, 8, 16}' rules/numbers.rules --output more.rules --save powers",
    ],
    options=[
        option("--max-size", "K", "The best formula of at most K leaves, proved if time allows.", type=int),
        flag("--xor", "Allow xor beside and, or and not."),
        option("--match", "jaccard|exact|density", "The nearest formula (default), an exact one, or by density."),
        option("--unseen", "true|false", "With false, cover no combination that the rows do not show.", type=_truth),
        option("--top", "N", "List N good formulas that select different elements.", type=int),
        option("--max-overlap", "SHARE", "How alike those may be, such as 0.8 or 80% (default 0.5)."),
        option("--ties", "[N]", "List the formulas that tie with the answer, N at most (default 20).", type=_ties),
        *CHOICE_OPTIONS,
        option("--weights", "COLUMN", "Count each row by this number."),
        option("--output", "FILE.rules", "Save the source with the answer as a model."),
        option("--save", "NAME", "That model's name. Without --output, it is added to the source, a rule file."),
        option("--threshold", "SHARE", "The score that counts as explained, such as 0.8 or 80% (default 0.5)."),
        option("--seed", "N", "For the folds of validation and the probes of a density (default 0).", type=int),
        option("--plot", "FILE", "Draw the score at each size, or the density regions: .png, .svg or .pdf."),
        option("--label", "COLUMN", "For density: the column whose values are the known datasets."),
        option("--features", "NAMES", "For density: the numbers to compare (default: all). Repeatable.", multiple=True),
        option("--bandwidth", "H", "For density: the kernel's width, in standard deviations.", type=float),
        option("--coverage", "SHARE", "For density: the mass that a region holds (default 0.97)."),
        flag("--unscaled", "For density: keep the features' own units, for the bandwidth too."),
        flag("--volume", "For density: weigh regions by volume, not mass. For few dimensions."),
        option("--settings", "NAME=VALUE", "An option for a plug-in. Repeatable.", multiple=True, callback=_settings),
        option("--threads", "N", "Search on N threads (default: all cores).", type=int),
        option("--cluster", "ADDRESS", "Search on the workers of this dask scheduler."),
    ],
)
