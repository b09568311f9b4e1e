"""The command `prove`."""

from symbolic_models.cli.options import flag, option
from symbolic_models.cli.verb import Verb

command = Verb(
    "prove",
    "STATEMENT [SOURCE]",
    help="""Prove a statement, or show a counterexample.

    Without a source, the names in the statement are free Boolean variables. The exit status is 0 if it is
    proved, 1 if it is refuted, and 3 if it is undecided within the limits.
    """,
    examples=[
        "'body_mass_g > 5000 implies species == \"Gentoo\"' penguins.csv",
        "'multiple_of(6) === multiple_of(2) and multiple_of(3)' rules/numbers.rules",
        "'(p implies q) iff (not q implies not p)' --table",
    ],
    options=[
        flag("--table", "Print the truth table too."),
        flag("--steps", "Show which theorems of the basis it follows from, in order."),
        option("--tolerance", "SHARE", "Allow this share of exceptions, such as 0.05 or 5%, and list them."),
    ],
)
