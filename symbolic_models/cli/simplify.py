"""The command `simplify`."""

from symbolic_models.cli.options import choice, flag
from symbolic_models.cli.verb import Verb

command = Verb(
    "simplify",
    "FORMULA [SOURCE]",
    help="""Find the shortest formula that equals this one.

    Without a source, the names are free variables. With one, the answer selects the same elements, and may use
    what the source rules out and its other models.
    """,
    examples=[
        "'p&r | p&s | q&r | q&s'",
        "'x > 3 and x > 5'",
        "'multiple_of(2) and multiple_of(7)' rules/numbers.rules",
        "'(p or q) and (not p or r)' --form dnf",
    ],
    options=[
        flag("--xor", "Allow xor, as is done anyway where the formula has xor or iff."),
        choice("--form", "dnf|cnf", "An or of ands, or an and of ors, with the fewest terms."),
    ],
)
