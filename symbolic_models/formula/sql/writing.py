"""Writes a core formula as a SQL condition that selects the same rows."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from symbolic_models.base import limits
from symbolic_models.base.columns import Column, Kind
from symbolic_models.base.errors import InputError, LimitError
from symbolic_models.formula import nodes as n
from symbolic_models.formula.fold import fold
from symbolic_models.formula.folding import fold_conditions
from symbolic_models.formula.printing import Level
from symbolic_models.formula.sql.arithmetic import arithmetic, function, negative, widened
from symbolic_models.formula.sql.comparisons import among, between, compare, missing
from symbolic_models.formula.sql.dialects import Dialect, find_dialect
from symbolic_models.formula.sql.logic import Test, all_of, any_of, chained
from symbolic_models.formula.sql.terms import Term, column_term, constant

_OTHER_ROWS = "it reads other rows"
_REASONS: dict[type, str] = {
    n.At: _OTHER_ROWS,
    n.Related: _OTHER_ROWS,
    n.Nearest: "it looks for the nearest of some reference rows",
    n.Reachable: "it follows a path",
    n.Index: "it reads the cells of a grid",
    n.Self: "it names elements, and not the values of a column",
    n.Tuple: "it uses a tuple for more than equality",
    n.Unknown: "it has an unknown",
    n.Statement: "it compares two sets",
}


def to_sql(node: n.Node, dialect: str = "sqlite", columns: Mapping[str, Column] | None = None) -> str:
    """A condition for WHERE: TRUE on the rows that satisfy the formula, and FALSE or NULL on the rest.

    `columns` says how the source stores its Booleans, dates and missing text. Any column may be NULL.
    """
    return _test(_written(node, dialect, columns)).holds.text


def term_sql(node: n.Node, dialect: str = "sqlite", columns: Mapping[str, Column] | None = None) -> str:
    """An expression for a SELECT list, which is NULL where the term is missing. A condition gives 1 or 0."""
    return _term(_written(node, dialect, columns)).text


def _written(node: n.Node, dialect: str, columns: Mapping[str, Column] | None) -> Term | Test:
    writer = _Writer(find_dialect(dialect), columns or {})
    writer.spend(_written_size(node))
    return fold(fold_conditions(node), writer.write, writer.children)


@dataclass
class _Writer:
    dialect: Dialect
    columns: Mapping[str, Column]
    terms: int = 0

    def __post_init__(self) -> None:
        self.column = functools.cache(lambda name: column_term(self.dialect, name, self.columns.get(name)))

    def spend(self, terms: int) -> None:
        self.terms += terms
        if self.terms > limits.SQL_TERMS:
            raise LimitError(f"written out as SQL, the formula has over {limits.SQL_TERMS:,} terms")

    def children(self, node: n.Node) -> Sequence[n.Node]:
        """A quantifier's are its condition and its body for each value in turn. Tuples are equal part by part."""
        match node:
            case n.Quantifier(_, variable, domain, condition, body):
                values = _values(domain)
                self.spend(len(values[: limits.SQL_TERMS]) * (_written_size(condition) + _written_size(body)))
                items = (n.Literal(value) if isinstance(value, int) else value for value in values)
                return [_bind(part, variable, item) for item in items for part in (condition, body)]
            case n.Compare("==", n.Tuple(left), n.Tuple(right)) if len(left) == len(right):
                return [n.Compare("==", *pair) for pair in zip(left, right, strict=True)]
            case n.Member(n.Tuple() as item, n.Listing(items)):
                return [n.Compare("==", item, each) for each in items]
            case n.Member(item, n.Listing() | n.Range() as collection):
                return [item, *collection.children]
        if type(node) in _REASONS:
            raise _refusal(node, _REASONS[type(node)])
        return node.children

    def write(self, node: n.Node, below: list[Term | Test]) -> Term | Test:
        written = (
            self._logic(node, below) if isinstance(node, (*n.CONNECTIVES, n.Quantifier)) else self._leaf(node, below)
        )
        texts = [written.text] if isinstance(written, Term) else written.holds.parts
        if sum(map(len, texts)) > limits.SQL_LENGTH:
            raise LimitError(f"written out as SQL, the formula is over {limits.SQL_LENGTH:,} characters long")
        return written

    def _logic(self, node: n.Node, below: list[Term | Test]) -> Term | Test:
        if isinstance(node, n.Quantifier):
            return _quantify(self.dialect, node.kind, list(zip(map(_test, below[::2]), below[1::2], strict=True)))
        tests = list(map(_test, below))
        match node:
            case n.Not():
                return tests[0].negated()
            case n.And():
                return all_of(tests)
            case n.Or():
                return any_of(tests)
            case n.Implies():
                return any_of([tests[0].negated(), tests[1]])
        # Counting writes each operand once, where AND and OR would double the text at every level.
        if len(tests) == 2:
            same = compare(self.dialect, "==", _term(tests[0]), _term(tests[1]))
            return same if isinstance(node, n.Iff) else same.negated()
        parity = self.dialect.remainder.format(f"({chained('+', [test.case() for test in tests])})", 2)
        return compare(self.dialect, "==", Term(parity, Kind.INTEGER, nullable=False), constant(self.dialect, 1))

    def _leaf(self, node: n.Node, below: list[Term | Test]) -> Term | Test:
        terms = list(map(_term, below))
        match node:
            case n.Literal(value):
                return constant(self.dialect, value)
            case n.Name(name):
                return self.column(name)
            case n.Negative():
                return negative(self.dialect, *terms)
            case n.Arithmetic(operator):
                return arithmetic(self.dialect, operator, *terms)
            case n.Call(name) if name in n.FUNCTIONS:
                return function(self.dialect, name, terms)
            case n.Compare(_, n.Tuple()):
                return all_of(list(map(_test, below)))
            case n.Member(n.Tuple()):
                return any_of(list(map(_test, below)))
            case n.Compare(operator):
                return compare(self.dialect, operator, *terms)
            case n.Member(_, n.Listing()):
                return among(self.dialect, terms[0], terms[1:])
            case n.Member(_, n.Range()):
                return between(self.dialect, *terms)
            case n.Missing():
                return missing(self.dialect, *terms)
        raise _refusal(node, "it is no condition on the columns of one row")


def _refusal(node: n.Node, reason: str) -> InputError:
    hint = "`select --output` writes the rows themselves"
    return InputError(f"this cannot be written as a SQL condition, since {reason}", node.span, hint)


def _test(part: Term | Test) -> Test:
    if isinstance(part, Test):
        return part
    if isinstance(part.value, bool):
        return all_of([]) if part.value else any_of([])
    if not part.truths:
        raise InputError(f"{part.text} is a value, and SQL wants a condition here", hint="compare it with something")
    return part.truths[True]


def _term(part: Term | Test) -> Term:
    if isinstance(part, Term):
        return part
    return Term(part.case(), Kind.BOOLEAN, nullable=False, truths=(part.negated(), part))


def _quantify(dialect: Dialect, kind: str, cases: list[tuple[Test, Term | Test]]) -> Term | Test:
    if kind == "all":
        return all_of([any_of([condition.negated(), _test(body)]) for condition, body in cases])
    if kind == "any":
        return any_of([all_of([condition, _test(body)]) for condition, body in cases])
    if kind == "count":
        addends = [all_of([condition, _test(body)]).case() for condition, body in cases]
        return Term(chained("+", addends) or "0", Kind.INTEGER, Level.SUM, nullable=False)
    terms = widened(dialect, [_term(body) for _, body in cases])
    addends = [condition.case(term.at_least(Level.PRODUCT)) for (condition, _), term in zip(cases, terms, strict=True)]
    is_whole = all(term.is_whole for term in terms)
    return Term(chained("+", addends) or "0", Kind.INTEGER if is_whole else Kind.REAL, Level.SUM)


def _values(domain: n.Node) -> Sequence[n.Node | int]:
    match domain:
        case n.Range(n.Literal(int(low)), n.Literal(int(high))):
            return range(low, high + 1)
        case n.Listing(items):
            return list(dict.fromkeys(items))
        case n.Range():
            raise _refusal(domain, "the ends of a quantifier's range are not constants")
    raise _refusal(domain, _OTHER_ROWS)


def _bind(root: n.Node, variable: str, value: n.Node) -> n.Node:
    """`root` with the value in place of the variable, wherever no inner quantifier hides it."""

    def hides(node: n.Node) -> bool:
        return isinstance(node, n.Quantifier) and node.variable == variable

    def put(node: n.Node, below: list[n.Node]) -> n.Node:
        if isinstance(node, n.Variable) and node.name == variable:
            return value
        return node.with_children([*below, *node.children[len(below) :]])

    return fold(root, put, lambda node: node.children[:1] if hides(node) else node.children)


def _written_size(node: n.Node) -> int:
    """The number of nodes, with each shared one counted at every use."""
    return fold(node, lambda _, below: 1 + sum(below))
