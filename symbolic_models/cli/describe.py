"""The command `describe`."""

from symbolic_models.cli.verb import Verb

command = Verb(
    "describe",
    "FORMULA [SOURCE]",
    help="""Say a formula in English.

    With a rule file, its models are said in the words of their glosses.
    """,
    examples=[
        "'island != \"Dream\" and 40 < bill_length_mm <= 45' penguins.csv",
        "'prime and not multiple_of(2)' rules/numbers.rules",
        "'a and (b or not c)' --format latex",
    ],
)
