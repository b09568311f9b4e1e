"""Short ways to read a text as a file, and to look at what came of it."""

from symbolic_models.readers.options import ReadOptions
from symbolic_models.readers.source import read_source


def saved(folder, content, name="t.csv"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(folder, content, name="t.csv", **options):
    return read_source(saved(folder, content, name), ReadOptions(**options))


def cells(table):
    return {name: [column.cell(row) for row in range(table.rows)] for name, column in table.columns.items()}


def kinds(table):
    return {name: str(column.kind) for name, column in table.columns.items()}


def sets(family):
    return {name: [family.elements[at] for at in members] for name, members in family.sets.items()}
