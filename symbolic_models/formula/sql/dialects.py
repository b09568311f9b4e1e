"""How the databases differ, as one table of templates. The defaults are standard SQL."""

import datetime as dt
import math
from dataclasses import dataclass

from symbolic_models.base.errors import InputError, did_you_mean
from symbolic_models.base.wording import listed
from symbolic_models.formula.printing import literal_text

_DOUBLED_QUOTE = (("'", "''"),)
_BACKSLASHED = (("\\", "\\\\"), ("\n", "\\n"), ("\r", "\\r"))


@dataclass(frozen=True)
class Dialect:
    name: str = '"{}"'
    name_escapes: tuple[tuple[str, str], ...] = (('"', '""'),)
    string: str = "'{}'"
    string_escapes: tuple[tuple[str, str], ...] = _DOUBLED_QUOTE
    exact_text: str = "{}"  # a text column, compared letter for letter
    ordered_text: str = "{}"  # exact text, in the order of its code points
    as_text: str = "CAST({} AS VARCHAR)"
    as_integer: str | None = "CAST({} AS BIGINT)"  # None where every integer is wide enough
    as_real: str = "CAST({} AS DOUBLE PRECISION)"
    truths: tuple[str, str] = ("NOT {}", "{}")  # a real Boolean is false, is true
    day: str = "DATE '{}'"
    moment: str = "TIMESTAMP '{}'"
    dated: str = "{}"  # a date column, in the order of time
    remainder: str = "({} % {})"  # of integers, with either sign
    quotient: str = "({} / {})"  # of integers that divide exactly
    real_remainder: str | None = None  # of doubles, exactly, where the database has it
    least: str = "LEAST"
    greatest: str = "GREATEST"
    extremes_skip_nulls: bool = False
    log: str = "LN"
    exp: str = "EXP({})"
    long_real: str = "{}"  # a constant of over 15 digits, as the very double that it names
    infinity: str = "CAST('{}Infinity' AS DOUBLE PRECISION)"

    def quote_name(self, name: str) -> str:
        return self.name.format(_escaped(name, self.name_escapes))

    def quote_string(self, text: str) -> str:
        return self.string.format(_escaped(text, self.string_escapes))

    def number(self, value: float) -> str:
        if isinstance(value, float) and math.isinf(value):
            return self.infinity.format("-" if value < 0 else "")
        text = literal_text(int(value) if isinstance(value, bool) else value)
        is_long = isinstance(value, float) and "e" not in text and len(text.lstrip("-")) > 16
        return self.long_real.format(text) if is_long else text

    def date(self, text: str) -> str:
        try:
            moment = dt.datetime.fromisoformat(text)
        except ValueError:
            raise InputError(f"{literal_text(text)} is not a date", hint='write it as "2020-01-31"') from None
        if moment.tzinfo is not None:
            moment = moment.astimezone(dt.UTC).replace(tzinfo=None)
        return self.day.format(moment.date()) if moment.time() == dt.time() else self.moment.format(moment)


DIALECTS = {
    "sqlite": Dialect(
        as_text="CAST({} AS TEXT)",
        as_integer=None,
        as_real="CAST({} AS REAL)",
        real_remainder="MOD({}, {})",
        day="JULIANDAY('{}')",
        moment="JULIANDAY('{}')",
        dated="JULIANDAY({})",
        least="MIN",
        greatest="MAX",
        infinity="{}1e999",
    ),
    "postgres": Dialect(
        ordered_text='{} COLLATE "C"',
        extremes_skip_nulls=True,
        exp="CASE WHEN {0} < -745 THEN 0 ELSE EXP({0}) END",  # an underflow is an error there
    ),
    "duckdb": Dialect(quotient="({} // {})", real_remainder="({} % {})", long_real="{}e0", extremes_skip_nulls=True),
    "mysql": Dialect(
        name="`{}`",
        name_escapes=(("`", "``"),),
        string_escapes=(("\\", "\\\\"), *_DOUBLED_QUOTE),
        exact_text="CAST(CONVERT({} USING utf8mb4) AS BINARY)",
        as_text="CAST({} AS CHAR)",
        as_integer="CAST({} AS SIGNED)",
        as_real="CAST({} AS DOUBLE)",
        real_remainder="MOD({}, {})",
        quotient="({} DIV {})",
        infinity="{}1.7976931348623157e308",
    ),
    "sqlserver": Dialect(
        name="[{}]",
        name_escapes=(("]", "]]"),),
        string="N'{}'",
        exact_text="{} COLLATE Latin1_General_100_BIN2",
        truths=("{} = 0", "{} = 1"),
        day="CAST('{}' AS DATE)",
        moment="CAST('{}' AS DATETIME2)",
        extremes_skip_nulls=True,
        log="LOG",
        infinity="{}1.7976931348623157e308",
    ),
    "bigquery": Dialect(
        name="`{}`",
        name_escapes=(*_BACKSLASHED, ("`", "\\`")),
        string_escapes=(*_BACKSLASHED, ("'", "\\'")),
        as_text="CAST({} AS STRING)",
        as_integer=None,
        as_real="CAST({} AS FLOAT64)",
        moment="DATETIME '{}'",
        dated="CAST({} AS DATETIME)",
        remainder="MOD({}, {})",
        quotient="DIV({}, {})",
        infinity="CAST('{}inf' AS FLOAT64)",
    ),
    "snowflake": Dialect(
        string_escapes=(*_BACKSLASHED, *_DOUBLED_QUOTE), as_integer=None, infinity="CAST('{}inf' AS DOUBLE)"
    ),
}
_OTHER_NAMES = {
    "sqlite3": "sqlite",
    "postgresql": "postgres",
    "mariadb": "mysql",
    "mssql": "sqlserver",
    "tsql": "sqlserver",
}


def find_dialect(name: str) -> Dialect:
    key = name.lower().replace(" ", "")
    if (dialect := DIALECTS.get(_OTHER_NAMES.get(key, key))) is None:
        hint = did_you_mean(name, DIALECTS) or f"the dialects are {listed(list(DIALECTS))}"
        raise InputError(f"there is no SQL dialect `{name}`", hint=hint)
    return dialect


def _escaped(text: str, escapes: tuple[tuple[str, str], ...]) -> str:
    if "\0" in text:
        raise InputError(f"SQL cannot hold the NUL character in {literal_text(text)}")
    return text.translate(str.maketrans(dict(escapes)))
