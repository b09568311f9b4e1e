"""Places in a user's text."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SourceText:
    """A formula or a rule file as the user wrote it. `name` is the file's, or empty."""

    text: str
    name: str = ""


@dataclass(frozen=True, slots=True)
class Span:
    """The characters `start:end` of a text."""

    source: SourceText
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def place(self) -> str:
        """`file:line:column`, or nothing for a text that is no file."""
        return f"{self.source.name}:{self.line}:{self.column}" if self.source.name else ""

    def excerpt(self, reach: int = 60) -> str:
        """The line, cut to `reach` characters on either side, with carets under the span."""
        before = self.source.text[self.start - self.column + 1 : self.start]
        after = self.source.text[self.start :].partition("\n")[0]
        before = before if len(before) <= reach else "…" + before[-reach:]
        after = after if len(after) <= reach else after[:reach] + "…"
        carets = "^" * max(1, min(self.end - self.start, len(after)))
        line = (before + after).replace("\t", " ").rstrip()
        return f"    {line}\n    {' ' * len(before)}{carets}"
