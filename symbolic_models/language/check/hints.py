"""The likely cause of a mistake, and what to write instead."""

import re
from collections.abc import Iterable, Sequence

from symbolic_models.base.errors import InputError, did_you_mean
from symbolic_models.base.positions import Span
from symbolic_models.base.wording import counted, listed
from symbolic_models.formula import nodes as n
from symbolic_models.formula.nodes import FUNCTIONS, Call, Listing, Literal, Name, Node, Xor
from symbolic_models.formula.printing import quote_name, to_text
from symbolic_models.language.check.vocabulary import Sort, Vocabulary
from symbolic_models.language.declarations import Definition, FeatureDefinition, TableRelation
from symbolic_models.language.foreign import instead_of

_QUOTED = re.compile(r"`[^`\n]*`|\"[^\"\n]*\"")


def shown(node: Node, most: int = 40) -> str:
    text = node.name if isinstance(node, Name) else to_text(node)
    return f"`{text if len(text) <= most else text[:most] + '…'}`"


def unknown_name(
    name: str, span: Span | None, vocabulary: Vocabulary, variables: Iterable[str] = (), could_be_text: bool = False
) -> InputError:
    known = [*variables, *vocabulary.names()]
    noun = vocabulary.feature_noun
    hint = did_you_mean(name, known)
    if name in ("NA", "nan", "NaN"):
        hint = "to find missing cells, write `is missing`" + f', or "{name}" for that text' * could_be_text
    elif could_be_text:
        hint = f'put {name} in quotes: "{name}"' + (f", or {hint}" if hint else "")
    elif name == "cells":
        hint = "only a universe of grids has cells"
    elif hint is None and vocabulary.features:
        hint = f"the {noun}s are {listed([quote_name(each) for each in vocabulary.features], most=8)}"
    return InputError(f"there is no {noun} or model `{name}`", span, hint)


def unknown_owner(node: n.Attribute, owner: Name, vocabulary: Vocabulary, variables: Iterable[str]) -> InputError:
    """`df.height`, or a variable that nothing binds."""
    error = unknown_name(owner.name, owner.span, vocabulary, variables)
    if node.name in vocabulary.features and not variables:
        return InputError(error.message, owner.span, _alone(node.name, vocabulary))
    return unknown_name(node.name, owner.span, vocabulary) if node.name == "nan" else error


def no_grid(node: n.Index, vocabulary: Vocabulary) -> InputError:
    hint = "declare one with `universe g in grid(3, 3)`"
    match node.indices:
        case (Literal(str(name)),):
            hint = _alone(name, vocabulary)
        case (n.Compare() | n.Junction() | n.Not() | n.Member(),):
            hint = "write the condition alone, with no table round it"
    return InputError("only a grid has cells to put in brackets", node.span, hint)


def quoted_name(node: Node, vocabulary: Vocabulary) -> InputError | None:
    """SQL's `"sex" = 'male'` and `[age] > 3`. As a comparison of two texts, the first would quietly match nothing."""
    match node:
        case n.Compare(_, Listing((Name(name),)) as first, Literal()):
            what = "a listing"
        case (
            n.Compare(_, Literal(str(name)) as first, Literal())
            | n.Member(Literal(str(name)) as first, Listing((Literal(), *_)))
            | n.Missing(Literal(str(name)) as first)
        ):
            what = "text"
        case _:
            return None
    here, whole = first.span, node.span
    # A value that was put in for a parameter was written elsewhere.
    if name not in vocabulary.features or not (here and whole and whole.start <= here.start < whole.end):
        return None
    return InputError(f"{here.text} is {what}, and not the {vocabulary.feature_noun}", here, _alone(name, vocabulary))


def _alone(name: str, vocabulary: Vocabulary) -> str:
    written = quote_name(name)
    return f"name the {vocabulary.feature_noun} alone, as {written if written != name else f'`{name}`'}"


def unknown_function(call: Call, vocabulary: Vocabulary) -> InputError:
    callables = [*(name for name, each in vocabulary.definitions.items() if parameter_names(each)), *FUNCTIONS]
    hint = instead_of(call.name) or did_you_mean(call.name, callables) or f"the functions are {listed(FUNCTIONS)}"
    if call.name in ("all", "any", "count", "sum"):
        hint = f"write it as `{call.name}(… for x in 1..9)`"
    return InputError(f"there is no function, model or relation `{call.name}`", call.span, hint)


def parameter_names(definition: Definition | TableRelation | None) -> list[str]:
    if isinstance(definition, TableRelation):
        return ["a", "b"]
    return [parameter.name for parameter in definition.parameters] if definition else []


def wrong_arity(node: Node, name: str, arguments: Sequence[Node], vocabulary: Vocabulary) -> InputError:
    definition = vocabulary.definitions.get(name)
    wanted = parameter_names(definition)
    hint = f"write `{name}({', '.join(wanted)})`" if wanted else f"write `{name}` alone"
    if not wanted and len(arguments) == 1:
        other = to_text(arguments[0])
        is_feature = isinstance(definition, FeatureDefinition | None) and not vocabulary.is_set(name)
        hint = f"for another element, write `{f'{other}.{name}' if is_feature else f'{other} in {name}'}`"
    takes = counted(len(wanted), "argument") if wanted else "no arguments"
    return InputError(f"`{name}` takes {takes}, not {len(arguments)}", node.span, hint)


def not_a_condition(node: Node, sort: Sort, parent: Node | None) -> InputError:
    hint = None
    if isinstance(parent, Xor) and sort in (Sort.INTEGER, Sort.REAL):
        return InputError("`^` and `xor` join conditions, not numbers", parent.span, "write a power as `**`")
    if isinstance(parent, n.Statement) and parent.relation == "≡" and isinstance(parent.right, Literal):
        return InputError("`===` compares sets, not values", parent.span, "write `==`")
    if isinstance(node, Literal):
        hint = "compare a feature with it" if parent is None else "to allow several values, write `x in {a, b}`"
    elif sort is not Sort.TUPLE:
        example = {Sort.TEXT: '== "…"', Sort.DATE: '>= "2020-01-31"'}.get(sort, "> 0")
        hint = f"compare it with something, as in `{shown(node)[1:-1]} {example}`"
    return InputError(f"{shown(node)} is {sort}, and a condition is wanted here", node.span, hint)


def not_a_number(node: Node, sort: Sort) -> InputError:
    is_date = sort is Sort.DATE or re.fullmatch(r'"\d{4}-\d\d-\d\d.*"', to_text(node))
    hint = 'dates only compare, as in `"2020-01-01" <= day <= "2020-12-31"`' if is_date else None
    return InputError(f"{shown(node)} is {sort}, and a number is wanted here", node.span, hint)


def sets_compared(node: Node, operator: str) -> InputError:
    hint = "compare models with `===`" if operator == "==" else "compare models with `subset of`"
    if any(isinstance(side, Listing) for side in node.children):
        hint += ", and find a value in a listing with `in`"
    return InputError(f"`{operator}` compares values, not sets", node.span, hint)


def misfit(left: Node, left_sort: Sort, right: Node, right_sort: Sort) -> InputError:
    hint = None
    for side, other in ((left, right_sort), (right, left_sort)):
        if isinstance(side, Literal) and other is Sort.TEXT:
            hint = f"put {to_text(side)} in quotes"
        elif isinstance(side, Literal) and other is Sort.DATE:
            hint = 'write a date in quotes, as "2020-01-31"'
        elif isinstance(side, Literal) and isinstance(side.value, str) and other is not Sort.BOOLEAN:
            is_number = re.fullmatch(r"[-+]?[\d.]+", side.value)
            hint = "write a number without quotes" if is_number else "to find missing cells, write `is missing`"
    message = f"cannot compare {shown(left)}, which is {left_sort}, with {shown(right)}, which is {right_sort}"
    return InputError(message, right.span or left.span, hint)


def with_backtick_hints(errors: Sequence[InputError], names: Iterable[str]) -> list[InputError]:
    """Where errors lie in a name with odd characters that was written bare, put one that says so in their place."""
    odd = sorted((name for name in names if quote_name(name) != name), key=len, reverse=True) if errors else []
    kept: dict[object, InputError] = {}
    for error in errors:
        bare = _bare_name(error.span, odd) if error.span else None
        if bare is not None:
            error = InputError(f"the name {bare.text} needs backticks", bare, f"write {quote_name(bare.text)}")
        kept.setdefault((error.message, error.span), error)
    return list(kept.values())


def _bare_name(span: Span, names: Sequence[str]) -> Span | None:
    start = span.start - span.column + 1
    line = _QUOTED.sub(lambda quoted: "\0" * len(quoted[0]), span.source.text[start:].partition("\n")[0])
    for name in names:
        if name in line and not name.isidentifier() and any(map(str.isalpha, name)):
            for match in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", line):
                if match.start() <= span.start - start <= match.end():
                    return Span(span.source, start + match.start(), start + match.end())
    return None
