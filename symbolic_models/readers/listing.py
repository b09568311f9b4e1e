"""A file that lists elements, one a line."""

from symbolic_models.base.files import PathLike
from symbolic_models.readers.text import read_text


def read_listing(path: PathLike, encoding: str | None = None) -> list[str]:
    return [line.strip() for line in read_text(path, encoding).split("\n") if line.strip()]
