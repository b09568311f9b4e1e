"""Past each of these, input is refused or output is cut. The manual lists them."""

NESTING = 1_000  # levels of one formula
FAMILY_MEMBERS = 100_000  # models in one family
QUANTIFIER_WORK = 2_000_000_000  # pairs of an element and a bound value
UNROLLED_TERMS = 2_000_000  # terms of a formula once its quantifiers are written out
LISTED_ELEMENTS = 50_000_000  # elements of a range or product that are held as bitsets
CONDITIONS = 100_000  # in one search
BDD_NODES = 1 << 26
DISTINCT_ROWS = 1_000_000  # kinds of element that the models of an unlisted universe tell apart
PICTURE_NODES = 1_000
PICTURE_EDGES = 3_000
MEMBERS = 5_000_000  # elements that are listed one by one; rows that are written to a file have no limit
MATRIX_BYTES = 4 << 30  # of the bits of all conditions over all rows
TARGETS = 10_000  # in one call of explain
COMBINATIONS = 1 << 20  # of conditions, observed or not, that `explain --unseen false` lists
LAW_TERMS = 30  # in one law
LAW_DEGREE = 10  # of a law's terms
EXPANSIONS = 200_000  # different uses of definitions, with their arguments, beneath one formula
QUANTIFIER_NESTING = 60  # quantifiers, paths and looks at another element, one inside the other
BDD_VARIABLES = 10_000  # cells of a grid, or bits of one combination
BDD_REAL_VALUES = 1 << 17  # values of a real term that a BDD tells apart one by one
LOGIC_NODES = 1 << 22  # in the BDD of a formula over its own models and comparisons
TRUTH_TABLE_CONDITIONS = 16
LAW_CATEGORIES = 50  # values of a text column that a law uses
SQL_TERMS = 500_000  # terms of a formula that is exported, once its definitions and quantifiers are written out
SQL_LENGTH = 10_000_000  # characters of an exported condition
MISTAKES = 100  # reported for one rule file, after which the rest is not read
