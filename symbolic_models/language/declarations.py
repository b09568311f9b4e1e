"""What a rule file says, as data. Each `span` covers the declared name, or the keyword where there is none."""

from dataclasses import dataclass, field

from symbolic_models.base.columns import Value
from symbolic_models.base.positions import Span
from symbolic_models.formula.nodes import Node


@dataclass(frozen=True)
class Declaration:
    span: Span | None = field(default=None, kw_only=True, compare=False, repr=False)
    comments: str = field(default="", kw_only=True, compare=False, repr=False)  # the lines above it, and those in it
    afterword: str = field(default="", kw_only=True, compare=False, repr=False)  # the comments that end its file


@dataclass(frozen=True)
class Parameter:
    """`domain` is a range, a listing, or a name such as `cells`, `universe` or `bool`."""

    name: str
    domain: Node | None = None


@dataclass(frozen=True)
class ProductUniverse(Declaration):
    """`universe x in 0..255, lit in bool`. A range is the product of one."""

    dimensions: tuple[Parameter, ...]


@dataclass(frozen=True)
class GridUniverse(Declaration):
    name: str
    rows: int
    columns: int


@dataclass(frozen=True)
class FileReference:
    """`table("plants.csv", key="name")`: the path as written, and the named options."""

    path: str
    options: tuple[tuple[str, Value | tuple[Value, ...]], ...] = ()


@dataclass(frozen=True)
class TableUniverse(Declaration):
    file: FileReference


@dataclass(frozen=True)
class SetsUniverse(Declaration):
    file: FileReference


@dataclass(frozen=True)
class Include(Declaration):
    path: str


@dataclass(frozen=True)
class Definition(Declaration):
    """A name for a formula or term. `{k}` in a gloss stands for the parameter k."""

    name: str
    body: Node
    parameters: tuple[Parameter, ...] = ()
    gloss: str | None = None


@dataclass(frozen=True)
class FeatureDefinition(Definition):
    pass


@dataclass(frozen=True)
class NearestFeature(FeatureDefinition):
    """`feature kind = nearest(table("known.csv").kind, height / 2.5)`. Its body is a `Nearest`."""

    file: FileReference = FileReference("")


@dataclass(frozen=True)
class ModelDefinition(Definition):
    """Where every parameter has a domain, this is a family with one model for each choice of values."""


@dataclass(frozen=True)
class DatasetDefinition(Definition):
    pass


@dataclass(frozen=True)
class RelationDefinition(Definition):
    pass


@dataclass(frozen=True)
class TableRelation(Declaration):
    """`relation shades = table("shades.csv")`."""

    name: str
    file: FileReference
    gloss: str | None = None


@dataclass(frozen=True)
class Theorem(Declaration):
    name: str | None
    statement: Node
    gloss: str | None = None


@dataclass(frozen=True)
class Query(Declaration):
    """`explain seen`, `solve ?x ≡ a; ?x ⊆ b`. Only a system of equations has several formulas."""

    verb: str  # explain select prove solve simplify describe
    formulas: tuple[Node, ...]


@dataclass(frozen=True)
class Broken(Declaration):
    """A declaration whose mistake has been reported, so that uses of what it would define raise no more errors.

    A `universe` or an `include` may define any name, and its `name` is empty.
    """

    name: str


ReadsTable = TableRelation | NearestFeature
"""The definitions that have a table of their own. One whose path is empty has not been saved yet."""

DEFINITIONS: dict[str, type[Definition]] = {
    "feature": FeatureDefinition,
    "model": ModelDefinition,
    "dataset": DatasetDefinition,
    "relation": RelationDefinition,
}
