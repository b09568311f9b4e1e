"""The mistakes that people are likely to make, each with an example and the hint that it earns."""

import re
from typing import NamedTuple

from symbolic_models.base.errors import InputError
from symbolic_models.base.positions import Span
from symbolic_models.language.foreign import instead_of

_REACH = 200  # characters on either side of an error that a pattern may look at


class Mistake(NamedTuple):
    """`pattern` describes the line around an error, with ‸ where the error starts. Its groups fill the hint."""

    example: str
    pattern: str
    hint: str


_WORD = r"(?!(?:and|or|xor|not|in|is|if|for|except|implies|iff)\b)[^\W\d]\w*"
_DECLARED = r"^\s*(?:feature|model|dataset|relation|theorem)"
_RESERVED = "and|or|xor|not|except|implies|iff|in|is|for|if"

# The first that matches is used.
MISTAKES = (
    Mistake("universe n in 2:20", r"(?:in|∈) *(-?\w+) *‸: *(-?\w+)", "write a range as {0}..{1}"),
    Mistake("select n in 2...20", r"‸(?:\.\.\.|…)", "a range has two dots, as in 2..20"),
    Mistake("select n in 2 to 20", r"(-?\w+) +‸to +(-?\w+)", "write a range as {0}..{1}"),
    Mistake(
        "select x not between 2 and 5",
        r"(?i)(\w+) +not +‸between +(\S+) +and +([^\s)]+)",
        "write `{0} < {1} or {0} > {2}`",
    ),
    Mistake("select x between 2 and 5", r"(?i)(\w+) +‸between +(\S+) +and +([^\s)]+)", "write `{1} <= {0} <= {2}`"),
    Mistake("select x ∈ [0, 1]", r"[∈∉] *‸[\[(]", "write `0 <= x <= 1` for an interval, or `{{0, 1}}` for the values"),
    Mistake("select x ^ 2 > 4", r"‸\^(?! *[^\W\d])|\d *‸\^", "write a power as `**`"),
    Mistake("select x != NULL", r"(?:!=|≠|<>) *‸(?:NULL|null|None|NaN|nan)\b", "write `is not missing`"),
    Mistake("select x == NULL", r"= *‸(NULL|null|None|NaN|nan)\b", 'write `is missing`, or "{0}" for that text'),
    Mistake("select x IS NOT NULL", r"(?i)\bis +not +‸(?:null|none|nan?|empty|blank)\b", "write `is not missing`"),
    Mistake("select x is null", r"(?i)\bis +‸(?:null|none|nan?|empty|blank)\b", "write `is missing`"),
    Mistake("select is.na(x)", r"‸is\.(?:na|null)\(", "write `x is missing`"),
    Mistake("select x %in% c(1, 2)", r"%‸in%", "write `x in {{1, 2}}`"),
    Mistake("select x %% 2 == 0", r"%‸/?%", "write the remainder as `%`, and whole division as `//`"),
    Mistake("select d$x > 2", r"\w‸\$([^\W\d]\w*)", "name the column alone, as `{0}`"),
    Mistake("select [@x] > 2", r"\[‸@", "name the column alone, in backticks if it has a space"),
    Mistake("select x > @limit", r"(?<!\w)‸@(\w+)", "a formula sees no Python variable; write the value of `{0}`"),
    Mistake("select lambda r: r.x", r"\blambda +‸\w+ *:", "write the condition alone, as in `x > 2`"),
    Mistake("select =x > 2", r"^(?:select +)?‸=(?!=)", "leave out the `=` at the start"),
    Mistake("select and(a, b)", r"(?i)‸(?:and|or|xor)\(.*,|\b(?:and|or)\([^()]*‸;", "write `a and (b or c)`"),
    Mistake("select WHERE x > 2", r"(?i)(?:\bwhere +‸|\bselect\b.*‸.*\bwhere\b)", "write only what follows WHERE"),
    Mistake("select CASE WHEN a THEN b", r"(?i)\bcase +‸when\b", "write `c and a or not c and b`"),
    Mistake("select x::int > 2", r"(?i)‸::|\bcast\(.*‸as\b", "a column needs no cast"),
    Mistake("select x > DATE '2024-01-31'", r"\b(?:DATE|TIMESTAMP) +‸['\"]", "a date is just the text in quotes"),
    Mistake("select x =! 3", r"= *‸!", "write `!=`"),
    Mistake("select x not == 3", rf"\b(?!select ){_WORD} +not +‸(?:=|[\"'\d])", "write `!=`"),
    Mistake("select x equals 3", r"\w +‸(?:equals?|(?:greater|less|more) than) +[\"'\d-]", "write `==`, `>` or `<`"),
    Mistake('select colour is "red"', r"(?i)\bis +(?:not +)?‸.", "compare with `==` or `!=`"),
    Mistake("select x => 3", r"‸==?>", "write `>=` to compare, or `->` for `implies`"),
    Mistake("select x =< 3", r"‸=<", "write `<=`"),
    Mistake("select p <=> q", r"‸<=>", "write `iff` or `<->`"),
    Mistake("select x !== 3", r"‸!==", "write `!=`"),
    Mistake("select x > = 3", r"([<>!=]) +‸=", "write `{0}=` with no space"),
    Mistake("select a \\ b", r"‸\\ *\S", "write the difference of two sets as `except`"),
    Mistake("select a and \\\n    b", r"‸\\", "an indented line continues the one above with no backslash"),
    Mistake("prove a ⊂ b", r"‸(?:⊂|⊇|⊃|subset\b)", "write `subset of` or `⊆`, with the smaller set first"),
    Mistake("prove aᶜ = b", r"ᶜ *‸==?(?!=)", "compare sets with `===`"),
    Mistake("select a == ∅", r"‸∅", "write the empty set as `{{}}`"),
    Mistake(
        "model same: a ≡ b",
        r"‸(?:≡|===|⊆|≈|~=|subset)",
        "it joins the two sides of a theorem or an equation; within a formula, write `iff`, `implies` or `==`",
    ),
    Mistake("select a iff b iff c", r"‸(?:iff\b|<->|↔)(?=.)", "write `(a iff b) and (b iff c)`, or add parentheses"),
    Mistake("select day > 2024-01-31", r"‸(\d{4}-\d+-\d+)", 'put it in quotes, as in "2024-01-31"'),
    Mistake("select day > 1/31/2024", r"‸\d+/\d+/\d{4}", 'write a date as "2024-01-31", or put spaces round `/`'),
    Mistake("select x > 1,000", r"\d(?:‸,|,‸)\d", "write a number as 1000 or 2.5, with no comma"),
    Mistake("select x > 4 000", r"\d ‸\d{3}\b", "write a number as 4000 or 4_000, with no space"),
    Mistake(
        "select x > 4 kg", r"[<>=] *[\d.]+ *‸(?:[kmc]?[gm]|L|lbs?|%)(?= *$| +(?:and|or)\b)", "write the number alone"
    ),
    Mistake("select zip == 02134", r"‸(0\d+)", 'write a code as text, "{0}"'),
    Mistake("select x > 5.", r"\b\d+\.‸", "a decimal point needs a digit after it"),
    Mistake("select share > 5%", r"\d% *‸", "`%` is the remainder; write 5% as 0.05"),
    Mistake('select x == "red”', r"‸[\"'].*[”’]", "close it with the same straight quote"),
    Mistake('select x == "red', r"‸[\"'“”„‘’`](?!.*[\"'“”‘’`])", "close it on the same line"),
    Mistake("select x == 'O'Brien'", r"\w['’]‸['’]?\w", "put text that has an apostrophe in double quotes"),
    Mistake(
        'select x LIKE "a%"',
        r"(?i)‸(?:[ir]?like|regexp|contains|matches) +[\"']|\w *~ *‸[\"']",
        "text has no patterns; list its values with `in`",
    ),
    Mistake("select cost > $5", r"‸[$€£]\d", "write the number without its currency"),
    Mistake("select x > 3;", r"‸;$", "leave out the `;`"),
    Mistake("select x > 3; y > 2", r"‸;", "`;` only separates the equations of `solve`; join conditions with `and`"),
    Mistake("select x in {1 2}", r"\{[^{}]*[\w\"'] +‸[\w\"']", "put a comma between the items"),
    Mistake("select x > 3, y > 2", r"[<>=].*‸, *[\w`]+ *[<>=!]", "join conditions with `and` or `or`"),
    Mistake('select x == "a", "b"', r"=.*‸,", "for one of several values, write `x in {{a, b}}`"),
    Mistake(
        "select any(g[r, c] for (r, c) in cells)", r"\bfor +‸\(", "write `for c in cells`, then `c.row` and `c.col`"
    ),
    Mistake("select all d in 1..3: d < n", r"\b(?:all|any|forall|exists) +‸\w+ +in\b", "write `all(… for d in 1..3)`"),
    Mistake("select reachable(a, via=r)", r"‸reachable\(", "write `reachable(start, end, via=relation)`"),
    Mistake("select if a then b", r"‸if\b.*\bthen\b", "write `a implies b`"),
    Mistake("model m(k in 1..3): n > k", _DECLARED + r" +(\w+)\((\w+) +‸in\b", "write `{0}({1}) for {1} in …`"),
    Mistake("model twin-prime: n > 2", _DECLARED + r" +(\w+)‸((?:-\w+)+)", "put the name in backticks: `{0}{1}`"),
    Mistake(
        "model twin prime: n > 2", _DECLARED + r" +(\w+ +)‸(\w[\w ]*?) *[:=(]", "put the name in backticks: `{0}{1}`"
    ),
    Mistake("model odd\n    n % 2 == 1", _DECLARED + r" +[^:=\n]*(?:\n\s*‸|‸$)", "put `:` after the name"),
    Mistake("feature area == w * h", _DECLARED + r" +\w+ *‸==", "a definition takes one `=`"),
    Mistake('model m: "is odd" n % 2 == 1', r': *"[^"]*" +‸\S', "a gloss stands on a line of its own"),
    Mistake('model m:\n    """is odd"""\n    n > 1', '""‸"', "a gloss takes one pair of quotes"),
    Mistake("include other.rules", r"^\s*include +‸", "put the path in quotes"),
    Mistake("universe 2..20", r"^\s*universe +‸[\d{]", "name the element, as in `universe n in 2..20`"),
    Mistake('universe "plants.csv"', r"^\s*universe +‸(\"[^\"]*\")", "write `universe table({0})`"),
    Mistake("// a note", r"‸(?://|/\*|--)|/‸\*", "a comment begins with `#`"),
    Mistake('select cap-shape == "bell"', r"‸(\w+(?:-\w+)+) *(?:[=!≠∈∉]|in|not)", "put the name in backticks: `{0}`"),
    Mistake("select n mod 2 == 0", r"(?i)[\w)] +‸mod +[\w(]", "write the remainder as `%`"),
    Mistake("select x >> 8 == 1", r">‸>", "write `x // 2**8` to drop 8 bits"),
    Mistake("select x << 8 == 256", r"<‸<", "write `x * 2**8` to add 8 bits"),
    Mistake("select x == 0xFF", r"\b0‸[xX][\da-fA-F]+\b", "write the number in decimal"),
    Mistake("select (a if c else b) > 1", r"‸if\b.*\belse\b", "a condition counts as 1 or 0: `c * a + (not c) * b`"),
    Mistake("model m: return n > 1", r"\breturn +(?:not +)?‸", "a body is a formula, with no `return`"),
    Mistake("select x > 2n", r"\b(\d+)‸([^\W\d]\w*)", "write `{0} * {1}`, or a name in backticks: `{0}{1}`"),
    Mistake("select x == Great Dane", rf"= *({_WORD} +)‸({_WORD}(?: +{_WORD})*)", 'put text in quotes: "{0}{1}"'),
    Mistake(
        "select leaf span > 3",
        rf"\b({_WORD} +)‸({_WORD}(?: +{_WORD})*)",
        "put a name with a space in backticks: `{0}{1}`",
    ),
    Mistake("select x > 3 y > 2", r"[<>=] *[^<>=\n]*[\d\"'] +‸[\w`]+ *[<>=!]", "join conditions with `and` or `or`"),
    Mistake("select x ≧ 3", r"‸[≧≦⩾⩽＞＜＝！（）]", "write it with the plain `<`, `>`, `=`, `!` and brackets"),
    Mistake("select x == «red»", r"‸[«»´′″]", 'put text in straight quotes, as in "red"'),
    Mistake("select x > 1 and < 5", r"\b(?:and|or) +‸[<>=!≤≥]", "name the feature again, as in `x > 1 and x < 5`"),
    Mistake("select in > 3", rf"‸({_RESERVED}) *[<>=!:]", "`{0}` is a reserved word; as a name it goes in backticks"),
    Mistake("select not == 3", rf"\b({_RESERVED}) *‸[<>=]", "`{0}` is a reserved word; as a name it goes in backticks"),
    Mistake("select cost$ > 3", r"\w‸[$€£@?]|‸[$€£]", "a name with odd characters goes in backticks"),
    Mistake("model m:\n    x > 1\n    y > 2", r"[\w)\"'}\]] *\n +‸\w", "join the lines with `and` or `or`"),
)


def mistake(message: str, span: Span, otherwise: str | None = None) -> InputError:
    """An error at `span`, with the hint of the first likely mistake that fits the text there."""
    text = span.source.text
    before = text[max(0, span.start - _REACH) : span.start]
    after = text[span.start : span.start + _REACH].partition("\n")[0]
    # An error at the start of a line may come from the end of the line above.
    start = before.rstrip().rfind("\n") + 1
    around = re.sub(r"[^\S\n]", " ", f"{before[start:].replace('‸', '')}‸{after.replace('‸', '').rstrip()}")
    if method := re.search(r"\.(\w+)‸\(", around):
        return InputError(message, span, instead_of(method[1]) or "a column has no methods; compare it, as in `x > 2`")
    for likely in MISTAKES:
        if found := re.search(likely.pattern, around):
            return InputError(message, span, likely.hint.format(*found.groups()))
    return InputError(message, span, otherwise)
