"""The command `features`."""

from symbolic_models.cli.options import option
from symbolic_models.cli.verb import Verb

command = Verb(
    "features",
    "TARGET SOURCE",
    help="""Find the smallest sets of features that tell a set from the rest.

    TARGET is as for `explain`. Where no features do, the answer names two elements that show it.
    """,
    examples=["species penguins.csv --ignore year", "prime rules/numbers.rules"],
    options=[
        option("--limit", "N|all", "List at most this many sets (default 10)."),
        option("--use", "NAMES", "Use only these features and models, given with commas. Repeatable.", multiple=True),
        option("--ignore", "NAMES", "Leave out these features. Repeatable.", multiple=True),
    ],
    formulas=False,
)
