"""What a user may say about a file, where the file itself leaves a doubt."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass

from symbolic_models.base.errors import InputError

DATE_ORDERS = ("day-first", "month-first")
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|"}
_DECIMAL_NAMES = {"point": ".", "dot": ".", "comma": ","}


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is `None` is worked out from the file."""

    missing: Sequence[str] | None = None  # in place of the usual markers; one string is split at its commas
    sheet: str | int | None = None  # a name, or a position from 1
    separator: str | None = None
    decimal: str | None = None  # "." or ","
    dates: str | None = None  # one of DATE_ORDERS
    header_row: int | None = None  # from 1; 0 where the file has no header
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.missing is not None:
            markers = self.missing if isinstance(self.missing, list | tuple | set) else str(self.missing).split(",")
            object.__setattr__(self, "missing", tuple(sorted({str(marker).strip() for marker in markers})))
        if self.separator is not None:
            separator = _SEPARATOR_NAMES.get(self.separator, str(self.separator))
            if len(separator.encode()) != 1 or separator in '"\r\n':
                raise InputError(f"the separator must be one character or `tab`, not {self.separator!r}")
            object.__setattr__(self, "separator", separator)
        if self.decimal is not None:
            object.__setattr__(self, "decimal", _DECIMAL_NAMES.get(self.decimal, self.decimal))
            if self.decimal not in (".", ","):
                raise InputError(f"the decimal mark must be `point` or `comma`, not {self.decimal!r}")
        if self.dates not in (None, *DATE_ORDERS):
            raise InputError(f"dates must be `day-first` or `month-first`, not {self.dates!r}")
        if self.header_row is not None and (not isinstance(self.header_row, int) or self.header_row < 0):
            raise InputError(f"the header row must be a number from 1, or 0 for none, not {self.header_row!r}")
        if self.encoding is not None:
            try:
                codec = codecs.lookup(str(self.encoding)).name.removesuffix("-sig")
                b"a".decode(codec, "ignore")
            except (LookupError, ValueError):
                raise InputError(f"there is no encoding {self.encoding!r}", hint="try utf-8 or cp1252") from None
            object.__setattr__(self, "encoding", codec)


NO_OPTIONS = ReadOptions()
