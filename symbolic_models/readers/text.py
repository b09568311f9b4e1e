"""Bytes from a file or from standard input, and text from those bytes."""

import bz2
import functools
import gzip
import lzma
import os
import re
import sys
import unicodedata
import zlib
from pathlib import Path
from typing import TextIO

import chardet

from symbolic_models.base.errors import InputError, did_you_mean
from symbolic_models.base.files import PathLike
from symbolic_models.base.progress import note

STANDARD_INPUT = "-"
_UNPACKERS = {b"\x1f\x8b": gzip.decompress, b"BZh9": bz2.decompress, b"\xfd7zXZ": lzma.decompress}
# With more candidates, Western European text is taken for one of its neighbours.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "cp1252", *(f"utf-{n}{end}" for n in (16, 32) for end in ("", "le", "be")))


def display_name(path: PathLike) -> str:
    return "standard input" if path == STANDARD_INPUT else os.fspath(path)


def suffix_of(path: PathLike) -> str:
    """`.csv` for `A.CSV` and for `a.csv.gz`."""
    return Path(re.sub(r"\.(gz|bz2|xz)$", "", os.fspath(path).lower())).suffix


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
        if path == STANDARD_INPUT:
            data = _drained(sys.stdin)
        else:
            file = existing(path)
            data = file.read_bytes() if file.is_file() else _drained(file)
        return next((unpack(data) for start, unpack in _UNPACKERS.items() if data.startswith(start)), data)
    except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"cannot read {display_name(path)}: {getattr(error, 'strerror', None) or error}") from None


@functools.lru_cache(maxsize=1)
def _drained(pipe: Path | TextIO) -> bytes:
    """A pipe gives its bytes once, and writing out the selected rows needs them again."""
    if isinstance(pipe, Path):
        return pipe.read_bytes()
    return pipe.buffer.read() if hasattr(pipe, "buffer") else pipe.read().encode()


def encoding_of(data: bytes) -> str:
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    return "utf-8" if found in (None, "ascii") else str(found)


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Text with composed accents, "\\n" at each line's end and no byte-order mark."""
    codec = encoding or encoding_of(data)
    try:
        text = data.decode(codec)
    except UnicodeError:
        raise InputError(
            f"{name} is not {encoding or 'UTF-8, UTF-16 or Windows-1252'} text",
            hint="save it as UTF-8, or name its encoding with --encoding",
        ) from None
    if codec == "Windows-1252" and not text.isascii():
        note(f"{name} is not UTF-8 and was read as Windows-1252; if its letters look wrong, give --encoding")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Old editors end a file with Ctrl-Z, and joined files have a byte-order mark in the middle.
    return unicodedata.normalize("NFC", text.replace("\ufeff", "").replace("\0", "").removesuffix("\x1a"))


def read_text(path: PathLike, encoding: str | None = None) -> str:
    return decode(read_bytes(path), display_name(path), encoding)


def unquoted(field: str) -> str:
    """A field without the quotes that a spreadsheet, a program or a word processor put around it."""
    if (
        len(field) > 1
        and field[0] + field[-1] in ('""', "''", "“”", "‘’")
        and field[0] not in field[1:-1].replace('""', "")
    ):
        return field[1:-1].replace('""', '"').strip()
    return field
