"""Bytes from a file or from standard input, and text from those bytes."""

import gzip
import os
import sys
import unicodedata
import zlib
from pathlib import Path

import charset_normalizer

from symbolic_models.base.errors import InputError, did_you_mean
from symbolic_models.base.files import PathLike

STANDARD_INPUT = "-"
# With more candidates, Western European text is taken for one of its neighbours.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def display_name(path: PathLike) -> str:
    return "standard input" if path == STANDARD_INPUT else os.fspath(path)


def suffix_of(path: PathLike) -> str:
    """`.csv` for `A.CSV` and for `a.csv.gz`."""
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


def existing(path: PathLike) -> Path:
    file = Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on an unknown user)
    if os.path.isdir(file):  # noqa: PTH112 (Path's own raises on a name that is too long)
        raise InputError(f"{os.fspath(path) or 'an empty name'} is a folder, not a file")
    if not os.path.exists(file):  # noqa: PTH110
        beside = (str(other) for other in sorted(file.parent.glob("*"))) if os.access(file.parent, os.R_OK) else ()
        raise InputError(f"there is no file {path}", hint=did_you_mean(str(file), beside))
    return file


def read_bytes(path: PathLike) -> bytes:
    try:
        data = sys.stdin.buffer.read() if path == STANDARD_INPUT else existing(path).read_bytes()
        return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {display_name(path)}: {getattr(error, 'strerror', None) or error}") from None


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Text with composed accents, "\\n" at each line's end and no byte-order mark."""
    candidates = [encoding] if encoding else _ENCODINGS
    match = charset_normalizer.from_bytes(data, cp_isolation=candidates, threshold=10).best()
    if match is None:
        raise InputError(
            f"{name} is not {encoding or 'UTF-8, UTF-16 or Windows-1252'} text",
            hint="save it as UTF-8, or name its encoding with --encoding",
        )
    text = str(match).removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def read_text(path: PathLike, encoding: str | None = None) -> str:
    return decode(read_bytes(path), display_name(path), encoding)
