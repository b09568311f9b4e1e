"""The errors that users see. Anything else that escapes is a bug."""

import difflib
from collections.abc import Iterable, Sequence

from symbolic_models.base.positions import Span


class SymbolicModelsError(Exception):
    """The first line names the cause and the hint; a caret under the user's text follows where known."""

    def __init__(self, message: str, span: Span | None = None, hint: str | None = None) -> None:
        super().__init__(message, span, hint)
        self.message = message
        self.span = span
        self.hint = hint

    def __str__(self) -> str:
        headline = f"{self.message}; {self.hint}" if self.hint else self.message
        if self.span is None:
            return headline
        place = self.span.place()
        return f"{place}{': ' if place else ''}{headline}\n{self.span.excerpt()}"


class InputError(SymbolicModelsError, ValueError):
    """The input is wrong or ambiguous."""


class LimitError(InputError):
    """The input is past one of the limits in `base.limits`."""


class Mistakes(InputError):
    """Several independent mistakes in one input."""

    def __init__(self, errors: Sequence[InputError]) -> None:
        super().__init__(f"{len(errors)} mistakes")
        self.args = (errors,)
        self.errors = tuple(errors)

    def __str__(self) -> str:
        return "\n".join([self.message, *map(str, self.errors)])


class Undecided(SymbolicModelsError):
    """The question is sound, but the time or the memory ran out before there was any answer."""


def raise_any(errors: Sequence[InputError]) -> None:
    """Raise the one error, or all of them together, if there are any."""
    if errors:
        raise errors[0] if len(errors) == 1 else Mistakes(errors)


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that a word was most likely meant for: a near spelling, or else a somewhat longer name."""
    by_folded = {choice.casefold(): choice for choice in choices}
    folded = word.casefold()
    near = difflib.get_close_matches(folded, by_folded, n=1, cutoff=0.7)
    near = near or [choice for choice in by_folded if 2 < len(folded) > len(choice) / 8 and folded in choice]
    return by_folded[near[0]] if near else None


def did_you_mean(word: str, choices: Iterable[str]) -> str | None:
    near = nearest(word, choices)
    return None if near is None else f"did you mean `{near}`?"
