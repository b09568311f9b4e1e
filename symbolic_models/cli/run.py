"""The command `run`."""

from symbolic_models.cli.verb import Verb

command = Verb(
    "run",
    "FILE",
    help="""Check a rule file's theorems and answer its queries.

    The exit status is 1 if a theorem fails, so a rule file can guard a table in CI.
    """,
    examples=["rules/numbers.rules", "rules/numbers.rules --where 'n > 10' --json"],
)
