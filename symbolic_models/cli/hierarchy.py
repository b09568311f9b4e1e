"""The command `hierarchy`."""

from symbolic_models.cli.options import flag, option
from symbolic_models.cli.theorems import CONDITION_OPTIONS
from symbolic_models.cli.verb import Verb

command = Verb(
    "hierarchy",
    "SOURCE",
    help="""Show which models contain which.

    With --concepts, count all closed conjunctions, and show the best supported. If the time runs out, the count is
    a lower bound and the exit status is 3.
    """,
    examples=[
        "rules/numbers.rules --graph hierarchy.svg",
        "rules/plants.rules --json",
        "penguins.csv --concepts --use species,island,sex --graph lattice.svg",
    ],
    options=[
        flag("--concepts", "The lattice of all closed conjunctions."),
        option("--min-support", "N", "Only concepts of N elements or more, or of a share such as 5%."),
        option("--limit", "N|all", "List at most N models or concepts (default 60)."),
        *CONDITION_OPTIONS,
    ],
    formulas=False,
)
