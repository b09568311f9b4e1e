"""Small pieces of English that messages and answers share."""

from collections.abc import Sequence


def counted(number: int, singular: str, plural: str | None = None) -> str:
    """`1 row`, `1,024 rows`."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def listed(items: Sequence[str], joiner: str = "and", most: int | None = None) -> str:
    """`a, b and c`; past `most` items, `a, b and 7 more`."""
    if most is not None and len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return "".join(items) if len(items) < 2 else f"{', '.join(items[:-1])} {joiner} {items[-1]}"
