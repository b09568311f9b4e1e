"""The command `theorems`."""

from symbolic_models.cli.options import CHOICE_OPTIONS, flag, option
from symbolic_models.cli.verb import Verb

CONDITION_OPTIONS = (
    *CHOICE_OPTIONS,
    option("--cuts", "N", "Cut each numeric column at up to N round numbers (default 3).", type=int),
    flag("--negations", "Add the opposite of each model and Boolean column."),
)

command = Verb(
    "theorems",
    "SOURCE",
    help="""Find the smallest set of implications from which all others follow.

    The best supported come first. With no bound, the search takes about a second, and says if the list is cut.
    """,
    examples=[
        "rules/numbers.rules",
        "penguins.csv --min-support 20% --max-premise 2",
        "penguins.csv --limit 50 --output found.rules",
    ],
    options=[
        option("--min-support", "N", "Only premises that hold for N elements or more, or for a share such as 5%."),
        option("--max-premise", "K", "Only premises of at most K conditions.", type=int),
        option("--limit", "N|all", "Only the N best-supported theorems."),
        *CONDITION_OPTIONS,
        option("--output", "FILE", "Save the theorems in a .rules file, which `run` proves."),
    ],
)
