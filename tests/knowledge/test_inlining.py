"""Inlining against an interpreter that follows definitions as they are written."""

import operator
import random

import pytest

from symbolic_models.base import limits
from symbolic_models.base.errors import LimitError
from symbolic_models.formula import nodes as n
from symbolic_models.formula.fold import walk
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.loading import from_rules
from symbolic_models.language.declarations import RelationDefinition
from tests.knowledge.bases import members

ELEMENTS = range(1, 6)
OPERATORS = {"+": operator.add, "-": operator.sub, "==": operator.eq, "<": operator.lt}


def interpret(kb, node, element, bound):
    def value(part, element=element, bound=bound):
        return interpret(kb, part, element, bound)

    def use(name, arguments, subject):
        definition = kb.definitions[name]
        if isinstance(definition, RelationDefinition) and not all(each in ELEMENTS for each in arguments):
            return False
        return value(
            definition.body, subject, {p.name: a for p, a in zip(definition.parameters, arguments, strict=True)}
        )

    def holds_for(other, collection):
        if isinstance(collection, n.Range):
            return value(collection.low) <= other <= value(collection.high)
        if other not in ELEMENTS or collection == n.Name("universe"):
            return other in ELEMENTS
        if isinstance(collection, n.Call):
            return use(collection.name, list(map(value, collection.arguments)), other)
        return value(collection, other)

    match node:
        case n.Literal(constant):
            return constant
        case n.Name(name) if name in bound:
            return bound[name]
        case n.Name("n") | n.Self():
            return element
        case n.Name(name) | n.Call(name):
            return use(name, list(map(value, node.children)), element)
        case n.Arithmetic(sign, left, right) | n.Compare(sign, left, right):
            return OPERATORS[sign](value(left), value(right))
        case n.Not(operand):
            return not value(operand)
        case n.Junction(operands):
            return (all if isinstance(node, n.And) else any)(map(value, operands))
        case n.Member(item, collection):
            return holds_for(value(item), collection)
        case n.Quantifier(kind, variable, domain, _, body):
            results = [value(body, element, {**bound, variable: v}) for v in ELEMENTS if holds_for(v, domain)]
            return {"all": all, "any": any, "count": sum}[kind](results)
    raise AssertionError(node)


def random_rules(rng):
    """Few variable names, one of them the feature's own, so that they clash often."""
    sets = []

    def term(names):
        name = rng.choice([*names, "n", "self"])
        return rng.choice([name, name, f"{name} + 1", str(rng.randint(1, 5))])

    def named(names):
        name, arity = rng.choice(sets)
        return f"{name}({', '.join(term(names) for _ in range(arity))})" if arity else name

    def condition(names, depth):
        choice = rng.randrange(6) if depth else rng.randrange(2)
        if choice == 0 or (choice < 3 and not sets):
            return f"{term(names)} {rng.choice(['==', '<'])} {term(names)}"
        if choice == 1:
            return named(names)
        if choice == 2:
            return f"{term(names)} in {rng.choice([named(names), f'({condition(names, 0)} or {named(names)})'])}"
        if choice == 3:
            return f"not ({condition(names, depth - 1)} {rng.choice(['and', 'or'])} {condition(names, depth - 1)})"
        variable = rng.choice("abn")
        domain = rng.choice(["universe", "2..4", named(names) if sets else "1..2"])
        inside = f"{condition([*names, variable], depth - 1)} for {variable} in {domain}"
        return rng.choice([f"all({inside})", f"any({inside})", f"count({inside}) == 2"])

    lines = ["universe n in 1..5"]
    for index in range(3):
        head, names = rng.choice([("model {}", ""), ("model {}(a)", "a"), ("relation {}(b, a) for b, a in 1..5", "ab")])
        lines.append(f"{head.format(f'd{index}')}: {condition(list(names), 2)}")
        sets.append((f"d{index}", len(names)))
    return "\n".join(lines), [*(condition([], 2) for _ in range(3)), named([])]


@pytest.mark.parametrize("engine", ["bitsets", "bdd"])
def test_random_definitions_mean_what_they_say(engine):
    for seed in range(60):
        rules, questions = random_rules(random.Random(seed))
        kb = from_rules(rules, engine=engine)
        for text in questions:
            expected = [each for each in ELEMENTS if interpret(kb, kb.parse(text), each, {})]
            assert members(kb, text) == expected, f"{rules}\n{text}"


def test_an_argument_is_read_for_this_element_and_the_model_for_the_other():
    kb = from_rules("universe n in 1..9\nmodel multiple_of(k): n % k == 0")
    assert members(kb, "6 in multiple_of(n)") == [1, 2, 3, 6]
    assert members(kb, "12 in multiple_of(n)") == []


def test_a_set_can_be_an_argument():
    kb = from_rules("universe n in 1..9\nmodel after(s, t): any(m + 1 == n for m in (s and not t))")
    assert members(kb, "after(n > 5, {7})") == [7, 9]


def test_a_definition_with_arguments_captures_none_of_them():
    kb = from_rules("universe n in 1..9\nmodel has(k): any(n * n == k for n in 1..3)")
    body = kb.definition(kb.parse("has(n)"))
    assert to_text(body) == "any(n2 * n2 == n for n2 in 1..3)"
    assert kb.extension(body).members() == members(kb, "has(n)") == [1, 4, 9]


@pytest.mark.parametrize(
    ("first", "step", "question"),
    [("m0: n > 2", "m{}: m{p} and m{p}", "m1500"), ("m0(k): n > k", "m{}(k): m{p}(k) and m{p}(k)", "m1500(2)")],
)
def test_a_long_chain_neither_recurses_nor_doubles(first, step, question):
    lines = [f"model {step.format(i, p=i - 1)}" for i in range(1500, 0, -1)]
    kb = from_rules("\n".join(["universe n in 1..4", *lines, f"model {first}"]))
    assert len(list(walk(kb.inline(kb.parse(question))))) < 1510
    assert members(kb, question) == [3, 4]
    assert len(kb.names_in(kb.parse(question))) == 1502


def test_definitions_that_really_double_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "EXPANSIONS", 500)
    lines = [f"model m{i}(k): m{i - 1}(2 * k) or m{i - 1}(2 * k + 1)" for i in range(1, 40)]
    kb = from_rules("\n".join(["universe n in 1..4", "model m0(k): n == k", *lines]))
    with pytest.raises(LimitError):
        members(kb, "m39(1)")
