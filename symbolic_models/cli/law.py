"""The command `law`."""

from symbolic_models.cli.options import choice, flag, option
from symbolic_models.cli.verb import Verb

command = Verb(
    "law",
    "COLUMN SOURCE",
    help="""Find one short equation for a numeric column, and its error on held-out rows.

    Polynomials, ratios, logarithms, exponentials and power laws compete; where none beats chance, the answer is
    the constant.
    """,
    examples=[
        "body_mass_g penguins.csv --plot mass.png",
        "body_mass_g penguins.csv --use flipper_length_mm --output mass.rules --tolerance 10%",
        "body_mass_g penguins.csv --use bill_depth_mm --explain",
        "body_mass_g penguins.csv --method analogs --rows penguins.csv",
    ],
    options=[
        option(
            "--use", "NAMES", "Use only these columns. A text column named here enters as a category.", multiple=True
        ),
        option("--ignore", "NAMES", "Leave these columns out.", multiple=True),
        option("--max-terms", "N", "At most this many terms beside the constant (default 6).", type=int),
        option("--degree", "N", "Try only polynomials, up to this degree.", type=int),
        choice("--family", "polynomial|ratio|log-x|log-y|log-log", "Try only this family of equations."),
        choice("--method", "auto|combi|neurons|nucleus|analogs", "How to search (default auto)."),
        option("--criterion", "NAME", "default, penalised, press, one-se, regularity, combined or unbiased."),
        option("--balance", "λ", "For combined: the weight of the gap between its errors (default 0.5).", type=float),
        option("--seed", "N", "For the choice of held-out rows (default 0).", type=int),
        option("--rows", "FILE", "Predict the rows of this table."),
        option("--plot", "FILE", "Draw the law and its errors: .png, .svg or .pdf."),
        flag("--explain", "Also describe where the law fails, by the shortest formula for the rows that break it."),
        option("--output", "FILE.rules", "Save the law as a feature, with the models obeys_NAME and breaks_NAME."),
        option("--save", "NAME", "That feature's name. Without --output, it is added to the source, a rule file."),
        option("--tolerance", "5%|+-D", "How near a row must be to obey: a share of the law's value, or a distance."),
    ],
)
