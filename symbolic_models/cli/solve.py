"""The command `solve`."""

from symbolic_models.cli.options import CHOICE_OPTIONS, flag, option
from symbolic_models.cli.verb import Verb

command = Verb(
    "solve",
    "EQUATION SOURCE",
    help="""Find the models that make an equation between sets hold.

    An unknown is written ?x, and is a set or a model's parameter. Two sides are joined by ===, subset of or ~=
    (also written ≡, ⊆ and ≈), and several equations by semicolons.
    """,
    examples=[
        "'?x or multiple_of(4) === multiple_of(2)' rules/numbers.rules",
        "'?a and ?b === multiple_of(6)' rules/numbers.rules --graph six.svg",
        "'multiple_of(?k) ~= {6, 12, 13}' rules/numbers.rules",
        "'?a ~= ?b' penguins.csv --left species,island,sex",
    ],
    options=[
        option("--limit", "N|all", "List at most this many solutions (default 20)."),
        option("--max-size", "K", "Let each unknown be a formula of up to K leaves.", type=int),
        flag("--xor", "Allow xor in those formulas."),
        *CHOICE_OPTIONS,
        option("--left", "NAMES", "For ?a ~= ?b: the columns and models of ?a (default: the rest).", multiple=True),
        option("--right", "NAMES", "Those of ?b (default: the rest).", multiple=True),
        option("--output", "FILE", "Write a rule file that has the solutions as models."),
    ],
)
