"""The command `report`."""

from symbolic_models.cli.options import CHOICE_OPTIONS, option
from symbolic_models.cli.verb import Verb

command = Verb(
    "report",
    "SOURCE",
    help="""Write one self-contained HTML page about a source.

    It has the models in English, their hierarchy, the theorems, the answers to a rule file's queries, and measures of
    how the models overlap.
    """,
    examples=["rules/numbers.rules --output numbers.html", "penguins.csv --ignore year --output penguins.html"],
    options=[
        option("--output", "FILE", "The .html file to write. Without it, only the summary is printed."),
        option("--limit", "N|all", "List at most this many models (default 100)."),
        *CHOICE_OPTIONS,
    ],
    formulas=False,
)
