"""What to write for the functions of pandas, SQL, R and spreadsheets."""

_HINTS = {
    "range seq": "write a range as `1..9`, which includes both ends",
    "c list set": "write a listing in braces, as in `x in {1, 2}`",
    "col": "name the column alone, as in `height > 2`",
    "isin": "write `x in {1, 2}`",
    "between": "write `2 <= x <= 5`",
    "isna isnull isnan isblank notna notnull is_null is_not_null": "write `x is missing` or `x is not missing`",
    "coalesce ifnull nvl fillna": "say what holds of a missing cell, as in `x > 1 or x is missing`",
    "and or xor": "it stands between its conditions, as in `a and (b or c)`",
    "if ifelse if_else iif where": "write `c and a or not c and b`; for numbers, `c * a + (not c) * b`",
    "floor int trunc round": "`x // 1` rounds down, and `(x + 0.5) // 1` to the nearest",
    "ceil ceiling": "`-(-x // 1)` rounds up",
    "mean avg average": "write `sum(p.x for p in universe) / count(true for p in universe)`",
    "median quantile percentile std sd stdev": "work it out first, and write the number",
    "max": "for the largest of a column, write `all(not p.x > x for p in universe) and x is not missing`",
    "min": "for the smallest of a column, write `all(not p.x < x for p in universe) and x is not missing`",
    "greatest pmax": "write `max(a, b)`",
    "least pmin": "write `min(a, b)`",
    "abs": "write `abs(x)`",
    "sqrt": "write `sqrt(x)`",
    "exp": "write `exp(x)`",
    "log ln log2 log10": "`log(x)` is natural; for another base, write `log(x) / log(10)`",
    "pow power": "write a power as `**`",
    "mod": "write the remainder as `%`",
    "len": "write `count(… for x in …)`",
    "year month date today now to_datetime": 'compare a date with text, as in `day >= "2020-01-01"`',
    "cast astype": "a column has the type that it was read with, and needs no cast",
    "contains startswith endswith grepl str_detect lower upper tolower toupper trim strip left right substr": (
        'text is compared whole and as it is; list its values, as in `x in {"Yes", "yes"}`'
    ),
}
_BY_NAME = {name: hint for names, hint in _HINTS.items() for name in names.split()}


def instead_of(function: str) -> str | None:
    return _BY_NAME.get(function.lower())
