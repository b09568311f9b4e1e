"""What counts as a name in the rule language, which both the printer and the parser must know."""

# Accents and the vowel signs of Hebrew, Arabic and the scripts of South and South-East Asia, which `\w` lacks.
_MARKS = r"\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e3a\u0e47-\u0e4e"
NAME_PATTERN = rf"[^\W\dᶜ](?:(?!ᶜ)[\w{_MARKS}])*"

OPERATOR_WORDS = frozenset({"and", "or", "xor", "not", "except", "implies", "iff", "in", "is"})
RESERVED = OPERATOR_WORDS | {"for", "if", "self"}
TRUTH_WORDS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}

# These are ordinary names, but `x == NULL` is taken for a mistaken `x is missing`.
NULL_WORDS = frozenset({"NULL", "null", "None", "NaN", "nan"})
