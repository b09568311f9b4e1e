"""The command `explain`."""

from symbolic_models.cli.options import flag, option
from symbolic_models.cli.verb import Verb

command = Verb(
    "explain",
    "TARGET SOURCE",
    help="""Find the shortest formula for a set, and prove that none is better.

    TARGET is a condition, a dataset's name, a listing such as '{8, 10, 12}', @FILE with one element a line, or a
    column, for each of its values in turn.
    """,
    examples=[
        "'species == \"Chinstrap\"' penguins.csv --graph why.svg",
        "species penguins.csv --max-size 3 --ignore island",
        "@genes.txt pathways.gmt --top 3",
        "'{4, 8, 16}' numbers.rules --match exact --save powers",
    ],
    options=[
        option("--max-size", "K", "The best formula of at most K leaves, proved if time allows.", type=int),
        flag("--xor", "Allow xor beside and, or and not."),
        option("--match", "jaccard|exact", "The nearest formula (default), or an exact one of any length."),
        option("--unseen", "true|false", "With false, cover no combination that the rows do not show.", type=bool),
        option("--top", "N", "List N good formulas that select different elements.", type=int),
        option("--max-overlap", "SCORE", "How alike those may be, from 0 to 1 (default 0.5).", type=float),
        flag("--ties", "List the formulas that tie with the answer."),
        option("--use", "NAMES", "Use only these columns and models, given with commas. Repeatable.", multiple=True),
        option("--ignore", "NAMES", "Leave out these columns and models. Repeatable.", multiple=True),
        option("--weights", "COLUMN", "Count each row by this number."),
        option("--save", "NAME", "Add the answer to the rule file as a model."),
        option("--threads", "N", "Search on N threads (default: all cores).", type=int),
        option("--cluster", "ADDRESS", "Search on the workers of this dask scheduler."),
    ],
)
