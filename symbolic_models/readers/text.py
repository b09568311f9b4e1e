"""Bytes from a file or from standard input, and text from those bytes."""

import functools
import gzip
import json
import math
import os
import re
import sys
import unicodedata
import zlib
from pathlib import Path
from typing import TextIO

import charset_normalizer

from symbolic_models.base.errors import InputError, did_you_mean
from symbolic_models.base.files import PathLike
from symbolic_models.base.progress import note

STANDARD_INPUT = "-"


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
        if path == STANDARD_INPUT:
            data = _drained(sys.stdin)
        else:
            file = existing(path)
            data = file.read_bytes() if file.is_file() else _drained(file)
        return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {display_name(path)}: {getattr(error, 'strerror', None) or error}") from None


@functools.lru_cache(maxsize=1)
def _drained(pipe: Path | TextIO) -> bytes:
    """A pipe gives its bytes once, and writing out the selected rows needs them again."""
    if isinstance(pipe, Path):
        return pipe.read_bytes()
    return pipe.buffer.read() if hasattr(pipe, "buffer") else pipe.read().encode()


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Text with composed accents, "\\n" at each line's end and no byte-order mark."""
    # With more candidates, Western European text is taken for one of its neighbours.
    candidates = [encoding] if encoding else [json.detect_encoding(data).removesuffix("-sig"), "cp1252"]
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=candidates, threshold=math.inf, preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    text = "" if match is None else str(match)
    if match is None or text.count("\0") > len(text) // 20:
        raise InputError(
            f"{name} is not {encoding or 'UTF-8, UTF-16 or Windows-1252'} text",
            hint="save it as UTF-8, or name its encoding with --encoding",
        )
    if match.encoding == "cp1252" and not encoding and not text.isascii():
        note(f"{name} is not UTF-8 and was read as Windows-1252; if its letters look wrong, give --encoding")
    if "\r" in text:
        text = re.sub("\r+\n?" if "\r\r\n" in text else "\r(?!\n)", "\n", text).replace("\r", "")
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
