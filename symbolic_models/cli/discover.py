"""The command `discover`."""

from symbolic_models.cli.options import flag, option
from symbolic_models.cli.verb import Verb

command = Verb(
    "discover",
    "KIND SOURCE",
    help="""Form new models from the data. KIND is categories, archetypes or taxonomy.

    Categories are clusters in one to four features that reliably hold one class. Archetypes are typical rows, level
    above level. A taxonomy is a tree of conditions. Each new model comes with a short formula that describes it.
    """,
    examples=[
        "categories penguins.csv --label species --plot map.png --output concepts.rules",
        "archetypes penguins.csv --recall sex,body_mass_g --rows penguins.csv",
        "taxonomy penguins.csv --label species --budget 5 --graph tree.svg",
    ],
    options=[
        option("--label", "COLUMN", "The classes: a column or a condition. Categories need it."),
        option("--classes", "A,B", "Keep only these classes of the label.", multiple=True),
        option("--use", "NAMES", "Use only these columns.", multiple=True),
        option("--ignore", "NAMES", "Leave these columns out.", multiple=True),
        option("--rows", "FILE", "Classify the rows of this table, or say why not."),
        option("--output", "FILE.rules", "Save the models, with their reference rows beside the file."),
        option("--limit", "N|all", "List at most this many models (default 10)."),
        option("--seed", "N", "For all that is random.", type=int),
        option("--sample", "N", "Learn from at most N rows (2,000 for categories, 5,000 for archetypes).", type=int),
        option("--order", "N", "Categories: at most N features in each (default 4).", type=int),
        option("--plot", "FILE", "Categories: draw the heat map of rows against them: .png, .svg or .pdf."),
        option("--network", "FILE", "Categories: draw the feature network, in any format of --graph."),
        option("--recall", "NAMES", "Archetypes: recall these columns for --rows.", multiple=True),
        option("--reach", "Q", "Archetypes: the radius, in median gaps between neighbours (default 1.5).", type=float),
        flag("--unscaled", "Archetypes: measure in the columns' own units, without scaling them."),
        option("--max-models", "N", "Archetypes: name at most N, from the top level down (default 200).", type=int),
        option("--budget", "N", "Taxonomy: at most N splits (default 9).", type=int),
        option("--gamma", "γ", "Taxonomy: how much frequent classes are favoured (default 1).", type=float),
        option("--blocking", "D", "Taxonomy: the rate at which classes stop growing (default 0.001).", type=float),
        option("--delta", "δ", "Taxonomy: how much sooner rare classes stop (default 1).", type=float),
    ],
)
