"""The command `generate`."""

from symbolic_models.cli.options import CHOICE_OPTIONS, flag, option
from symbolic_models.cli.verb import Verb

command = Verb(
    "generate",
    "SOURCE",
    help="""Build new models from the known ones, and say them in English.

    Each has an extension that no known model has, and is the shortest formula for it.
    """,
    examples=["rules/numbers.rules --limit 50", "penguins.csv --min-support 10% --output more.rules"],
    options=[
        option("--limit", "N|all", "How many (default 20). This also bounds the work."),
        option(
            "--min-size", "K", "At least K leaves (default 1, or 2 if bare negations would crowd the page).", type=int
        ),
        option("--max-size", "K", "At most K leaves.", type=int),
        flag("--xor", "Allow xor beside and, or and not."),
        option("--min-support", "N", "Only models with at least N elements, or a share such as 5%."),
        *CHOICE_OPTIONS,
        option("--output", "FILE", "Write the source with the new models, named and glossed, as a .rules file."),
    ],
)
