"""`simplify`: the shortest formula that equals a given one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Literal, Unpack

from symbolic_models.api.formula import Formula, text_of
from symbolic_models.api.options import Options, Source
from symbolic_models.api.question import Question, ask
from symbolic_models.api.result import Result
from symbolic_models.api.sources import open_source
from symbolic_models.api.verb import verb
from symbolic_models.base.deadline import current_deadline, overtime
from symbolic_models.formula.fold import leaves, size
from symbolic_models.formula.folding import against_constant
from symbolic_models.formula.nodes import Listing, Member, Name, Node
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.loading import of_variables
from symbolic_models.language.parser import parse_formula
from symbolic_models.reasoning.comparisons import of_comparisons
from symbolic_models.reasoning.simplify import simplifying
from symbolic_models.reasoning.simplify.normal import with_shared_names
from symbolic_models.views.blocks import Block
from symbolic_models.views.simplify import equality_scope, minimality_scope, simplified_blocks, term_count


class Simplification(Result):
    """`minimal` is true only where it is proved, and `scope` says among which formulas and over which elements."""

    _found: simplifying.Simplified
    formula: Formula
    size: int
    minimal: bool
    scope: str
    lower_bound: int
    stopped: Literal["finished", "work", "deadline"]
    input_size: int
    xor: bool
    form: str | None
    terms: int | None
    features: list[str]

    @property
    def text(self) -> str:
        """The formula in English, made only when it is wanted: a normal form can be long."""
        return self.formula.text

    def keys(self) -> list[str]:
        formula, *rest = Result.keys(self)
        return [formula, "text", *rest]

    def _blocks(self) -> Iterable[Block]:
        late = self.stopped == "deadline"
        return simplified_blocks(self._question.kb, self._found, self.input_size, late, self._question.show)

    def _formulas(self) -> Mapping[str, Node]:
        return {"simplified": self._found.formula}


@verb
def simplify(
    formula: str | Formula | Any,
    source: Source = None,
    *,
    xor: bool = False,
    form: Literal["dnf", "cnf"] | None = None,
    **options: Unpack[Options],
) -> Simplification:
    """Find the shortest equal formula. The input may also be a sympy or pyeda expression.

    Without a source the names are free variables. With one, the answer has the same extension, and may use other
    models. `xor` is allowed on request, and where the input has `xor` or `iff`. `form` asks for a DNF or a CNF.
    """
    given = _converted(formula)
    if source is None:
        question, node = _without_source(given, options)
    else:
        question = ask(source, options)
        node = question.parse(given if isinstance(given, str) else to_text(given))
    found = simplifying.simplify(question.kb, node, xor, form)
    stopped: Any = "finished" if found.minimal else "deadline" if current_deadline().expired else "work"
    with overtime(simplifying.TIME_TO_CHECK):
        answer = question.formula(found.formula)
        return Simplification(
            question,
            found,
            formula=answer,
            size=found.size,
            minimal=found.minimal,
            scope=f"any {minimality_scope(found)} that is equal {equality_scope(question.kb)}",
            lower_bound=found.lower_bound,
            stopped=stopped,
            input_size=size(node),
            xor=found.xor,
            form=form,
            terms=term_count(found),
            features=answer.features,
        )


def _converted(formula: object) -> Node | str:
    """A library is told by its classes, so that neither is imported for a formula that is text."""
    libraries = {each.__module__.partition(".")[0] for each in type(formula).__mro__}
    if "sympy" in libraries:
        from symbolic_models.formula.sympy_form import from_sympy

        return from_sympy(formula)
    if "pyeda" in libraries:
        from symbolic_models.formula.pyeda_form import from_pyeda

        return from_pyeda(formula)
    return text_of(formula)


def _without_source(given: Node | str, options: Options) -> tuple[Question, Node]:
    open_source(None, {**options, "engine": None}, ["true"])  # refuses the options that only a source takes
    where = options.get("where")
    nodes = [_node(each) for each in ([given] if where is None else [given, text_of(where)])]
    compares = any(_compares_a_name(part) for node in nodes for part in leaves(node))
    kb = (of_comparisons if compares else of_variables)(nodes, options.get("engine"))
    if where is not None:
        kb = kb.where(kb.check(nodes[1]))
    return Question(kb, None, options), kb.check(nodes[0])


def _node(given: Node | str) -> Node:
    """A converted formula of names alone needs no parsing. Any other goes through text, which locates its faults."""
    if isinstance(given, Node) and all(isinstance(leaf, Name) for leaf in leaves(given)):
        return given
    return with_shared_names(parse_formula(given if isinstance(given, str) else to_text(given)))


def _compares_a_name(leaf: Node) -> bool:
    if isinstance(leaf, Member):
        return isinstance(leaf.item, Name) and isinstance(leaf.collection, Listing)
    found = against_constant(leaf)
    return found is not None and isinstance(found[0], Name) and not isinstance(found[2].value, bool)
