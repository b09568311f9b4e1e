"""The command `select`."""

from symbolic_models.cli.options import option
from symbolic_models.cli.verb import Verb

command = Verb(
    "select",
    "FORMULA [SOURCE]",
    help="""Count and list the elements that satisfy a formula.

    Without a source, the names in the formula are free Boolean variables.
    """,
    examples=[
        "'body_mass_g > 6000' penguins.csv",
        "'sex is missing' penguins.csv --output unsexed.csv",
        "'p xor q'",
    ],
    options=[
        option("--limit", "N|all", "List at most this many (default 20). The count is always whole."),
        option("--output", "FILE", "Write all the selected rows: .csv, .tsv, .xlsx or .parquet."),
    ],
)
