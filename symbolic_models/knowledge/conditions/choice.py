"""Which models and features an answer may use: what the user chose, less what would give the target away."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from symbolic_models.base.errors import InputError, did_you_mean
from symbolic_models.formula.fold import walk
from symbolic_models.formula.nodes import Call, Literal, Name, Negative, Node
from symbolic_models.knowledge.knowledge_base import KnowledgeBase

Names = str | Iterable[str] | None

_ITEM = re.compile(r"(?:`[^`]*`|\([^()]*\)|[^,])+")
IN_TARGET = "in the target"
THROUGH_TARGET = "defined through the target"


@dataclass(frozen=True, eq=False)
class Choice:
    """`left_out` gives the reason for each name that the user did not leave out but we did."""

    models: tuple[Node, ...] = ()
    features: tuple[str, ...] = ()
    insisted: frozenset[str] = frozenset()  # the features that `use` names
    left_out: Mapping[str, str] = field(default_factory=dict)


def choose(
    kb: KnowledgeBase,
    use: Names = None,
    ignore: Names = None,
    target: Node | None = None,
    reserved: Mapping[str, str] | None = None,
    option: str = "use",
) -> Choice:
    """`reserved` maps the columns that have another job, such as weights, to that job; `use` may still name them.

    `option` is what the user knows `use` as.
    """
    models, features = list(kb.instances()), list(kb.features) if kb.universe.table else []
    used = named(kb, use, option)
    if used:
        known = set(models)
        models = [each for each in models if each in used or Name(_name(each)) in used]
        models += [each for each in used if each not in known and _stands_alone(kb, each)]
        features = [name for name in kb.features if Name(name) in used and Name(name) not in known]
    insisted = frozenset(features if used else ())

    if ignored := named(kb, ignore, "ignore"):
        unread = {_name(each) for each in ignored} & set(kb.features)
        gone = _readers(kb, unread, [*map(_name, models), *features]) | unread
        gone |= {each.name for each in ignored if isinstance(each, Name)}
        models = [each for each in models if each not in ignored and _name(each) not in gone]
        features = [name for name in features if name not in gone]

    jobs = {**({kb.ground.key: "the key"} if kb.ground.key else {}), **(reserved or {})}
    left_out = {name: job for name, job in jobs.items() if name in features and name not in insisted}
    if target is not None:
        models, barred = _without_target(kb, target, models, features)
        left_out |= barred
    return Choice(tuple(models), tuple(name for name in features if name not in left_out), insisted, left_out)


def named(kb: KnowledgeBase, names: Names, option: str) -> dict[Node, None]:
    """The things that an option names, singly or between commas."""
    if names is None:
        return {}
    known = {**kb.features, **kb.models, **kb.datasets}
    found: dict[Node, None] = {}
    for given in map(str, names if isinstance(names, Iterable) and not isinstance(names, str) else [names]):
        for item in [given] if given in known else map(str.strip, _ITEM.findall(given)):
            name = item if item in known else item.strip("`")
            if name in known:
                found[Name(name)] = None
            elif item.partition("(")[0] in kb.models and isinstance(call := kb.parse(item), Call):
                found[call] = None
            elif item:
                what = "column" if kb.universe.table and not kb.definitions else "model or feature"
                raise InputError(f"--{option}: there is no {what} `{name}`", hint=did_you_mean(name, known))
    return found


def affordable_models(kb: KnowledgeBase, models: Sequence[Node], most_kinds: int) -> int:
    """How many of the first models a search can have. In an unlisted universe each may double its rows."""
    usable, step = 0, most_kinds.bit_length() - 1
    while not kb.universe.listed and usable + step < len(models):
        usable += step
        kinds = kb.universe.rows([kb.extension(each) for each in models[:usable]], kb.scope).count
        if 2 * kinds > most_kinds:
            return usable
        step = (most_kinds // max(1, kinds)).bit_length() - 1
    return len(models)


def _name(node: Node) -> str:
    assert isinstance(node, Name | Call)
    return node.name


def _stands_alone(kb: KnowledgeBase, node: Node) -> bool:
    """Whether a name that is no instance of a model is a condition all the same."""
    return isinstance(node, Call) or _name(node) in kb.datasets


def _readers(kb: KnowledgeBase, read: set[str], names: Iterable[str]) -> set[str]:
    """The defined names that use one of `read`, directly or not."""
    defined = {name for name in names if name in kb.definitions}
    return {name for name in defined if not read.isdisjoint(set(kb.names_in(Name(name))) - {name})}


def _without_target(
    kb: KnowledgeBase, target: Node, models: list[Node], features: list[str]
) -> tuple[list[Node], dict[str, str]]:
    """The models that remain, and why each other name must go. This follows definitions, never extensions."""
    own = _own_names(kb, target)
    # `multiple_of(6)` bars that one model; `multiple_of(k)` could be any of the family.
    members: set[Node] = {n for n in own if isinstance(n, Call) and n.name in kb.models and _is_fixed(n)}
    whole = {_name(each) for each in own if each not in members}
    if kb.universe.table:
        whole |= set(kb.features_of(target, measured=True))
    # Every model of a range or grid reads its coordinates, so those bar nothing but themselves.
    telling = whole if kb.universe.table or kb.ground.family else whole & set(kb.definitions)

    names = list(dict.fromkeys([*map(_name, models), *features]))
    through = _readers(kb, telling, names)
    reasons = {
        name: IN_TARGET if name in whole else THROUGH_TARGET for name in names if name in whole or name in through
    }
    if members:
        suspects = _readers(kb, set(map(_name, members)), names) - set(reasons)
        tainted = [n for n in (*models, *map(Name, features)) if _name(n) in suspects and _reaches(kb, n, members)]
        reasons |= {each.name: THROUGH_TARGET for each in tainted if isinstance(each, Name)}
        members |= set(tainted)
    return [each for each in models if _name(each) not in reasons and each not in members], reasons


def _own_names(kb: KnowledgeBase, target: Node) -> set[Node]:
    """The names in the target, and those that they merely rename."""
    known = set(kb.names_in(target))
    pending = [each for each in walk(target) if isinstance(each, Name | Call) and each.name in known]
    found: set[Node] = set()
    while pending:
        found.add(node := pending.pop())
        if isinstance(body := kb.definition(node), Name | Call) and body.name in known and body not in found:
            pending.append(body)
    return found


def _is_fixed(call: Call) -> bool:
    return all(isinstance(each.operand if isinstance(each, Negative) else each, Literal) for each in call.arguments)


def _reaches(kb: KnowledgeBase, start: Node, members: set[Node]) -> bool:
    """Whether a definition uses one of these members of a family, or may do so through a computed argument."""
    families = set(map(_name, members))
    pending, seen = [start], {start}
    while pending:
        body = kb.definition(pending.pop())
        for node in () if body is None else walk(body):
            if node in members or (isinstance(node, Call) and node.name in families and not _is_fixed(node)):
                return True
            if isinstance(node, Name | Call) and node not in seen:
                seen.add(node)
                pending.append(node)
    return False
