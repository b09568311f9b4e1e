"""Reads a rule file and those that it includes into one list of declarations, with the data files that they name."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from symbolic_models.base.errors import InputError, did_you_mean
from symbolic_models.base.wording import listed
from symbolic_models.language.declarations import (
    Broken,
    Declaration,
    FileReference,
    Include,
    NearestFeature,
    ReadsTable,
    SetsUniverse,
    TableRelation,
    TableUniverse,
)
from symbolic_models.language.parser import parse_rules
from symbolic_models.readers.options import ReadOptions
from symbolic_models.readers.text import read_text

READ_OPTIONS = tuple(each.name for each in fields(ReadOptions))
_OWN_OPTIONS = {TableUniverse: ("key",), SetsUniverse: ("background",), TableRelation: (), NearestFeature: ()}


@dataclass
class Gathered:
    declarations: list[Declaration] = field(default_factory=list)  # every path in them is absolute
    errors: list[InputError] = field(default_factory=list)


@dataclass(frozen=True)
class _OpenFile:
    name: str
    folder: Path
    path: Path | None
    rest: Iterator[Declaration]


def gather(text: str, name: str, folder: Path, path: Path | None = None) -> Gathered:
    """A file that is included along two ways is read once, at the first."""
    gathered = Gathered()
    read = {path}

    def opened(text: str, name: str, folder: Path, path: Path | None) -> _OpenFile:
        declarations, errors = parse_rules(text, name)
        gathered.errors += errors
        return _OpenFile(name, folder, path, iter(declarations))

    stack = [opened(text, name, folder, path)]
    carried = ""  # the comments of an `include` go to what stands in its place
    while stack:
        file = stack[-1]
        declaration = next(file.rest, None)
        try:
            if declaration is None:
                stack.pop()
            elif not isinstance(declaration, Include):
                declaration, carried = replace(declaration, comments=carried + declaration.comments), ""
                gathered.declarations.append(_anchored(declaration, file.folder))
            else:
                carried += declaration.comments + (declaration.afterword and f"{declaration.afterword}\n\n")
                written = _joined(file.folder, declaration.path)
                included = Path(os.path.realpath(written))
                if included in (around := [each.path for each in stack]):
                    names = [each.name for each in stack[around.index(included) :]]
                    message = f"the files include each other in a cycle: {' -> '.join([*names, names[0]])}"
                    gathered.errors.append(InputError(message, declaration.span))
                elif included not in read:
                    read.add(included)
                    stack.append(opened(read_text(written), str(written), written.parent, included))
        except InputError as error:
            assert declaration is not None
            gathered.errors.append(located(error, declaration))
            gathered.declarations.append(Broken(declaration.name if isinstance(declaration, ReadsTable) else ""))
    return gathered


def located(error: InputError, declaration: Declaration) -> InputError:
    return error if error.span else type(error)(error.message, declaration.span, error.hint)


def read_options(file: FileReference) -> ReadOptions:
    given: dict[str, Any] = {name: value for name, value in file.options if name in READ_OPTIONS}
    return ReadOptions(**given)


def reference(path: str | os.PathLike[str], options: ReadOptions, **own: str | None) -> FileReference:
    """How a rule file would name a file that was read with these options."""
    given = {**own, **{name: getattr(options, name) for name in READ_OPTIONS}}
    return FileReference(absolute(path), tuple((name, value) for name, value in given.items() if value is not None))


def absolute(path: str | os.PathLike[str]) -> str:
    return str(_joined(Path.cwd(), os.fspath(path)))


def with_paths(file: FileReference, change: Callable[[str], str]) -> FileReference:
    """The same reference with `change` applied to each path in it."""
    options = tuple((name, change(str(value)) if name == "background" else value) for name, value in file.options)
    return FileReference(change(file.path), options)


def _anchored(declaration: Declaration, folder: Path) -> Declaration:
    if not isinstance(declaration, TableUniverse | SetsUniverse | ReadsTable):
        return declaration
    allowed = (*_OWN_OPTIONS[type(declaration)], *READ_OPTIONS)
    for name, _ in declaration.file.options:
        if name not in allowed:
            hint = did_you_mean(name, allowed) or f"the options are {listed(allowed)}"
            raise InputError(f"there is no option `{name}`", hint=hint)
    return replace(declaration, file=with_paths(declaration.file, lambda path: absolute(_joined(folder, path))))


def _joined(folder: Path, path: str) -> Path:
    if "\0" in path:
        raise InputError("a path cannot hold a null character")
    return folder / os.path.expanduser(path)  # noqa: PTH111 (Path's own raises on an unknown user)
