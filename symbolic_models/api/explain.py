"""`explain`: the shortest formula for a dataset, or the nearest to it."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Unpack

from symbolic_models.api.bounds import check_count, check_max_size
from symbolic_models.api.explanation import Explained, ExplainedEach, result_of
from symbolic_models.api.keywords import refuse_to_overwrite
from symbolic_models.api.options import Options, Source
from symbolic_models.api.question import ask
from symbolic_models.api.rule_output import check_rule_file
from symbolic_models.api.shares import Share, share_of
from symbolic_models.api.sources import input_files, reading
from symbolic_models.api.targets import prepared
from symbolic_models.api.verb import verb
from symbolic_models.base.deadline import overtime
from symbolic_models.base.errors import InputError
from symbolic_models.base.files import PathLike
from symbolic_models.base.progress import note
from symbolic_models.knowledge.conditions.choice import Names
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.explain.explaining import explain_goals
from symbolic_models.reasoning.explain.explanation import Explanation
from symbolic_models.reasoning.explain.goals import Goal, goals_of
from symbolic_models.reasoning.explain.matching import second_table_goal
from symbolic_models.reasoning.explain.request import CRISP, Request
from symbolic_models.views.plots import check_plot_path

_TIES = 20
_OVERLAP = 0.5
_SAVED_AS = "answer"


@verb
def explain(
    target: Any,
    source: Source,
    *,
    max_size: int | None = None,
    xor: bool = False,
    match: str = "jaccard",
    unseen: bool = True,
    top: int | None = None,
    max_overlap: Share | None = None,
    ties: bool | int = False,
    use: Names = None,
    ignore: Names = None,
    weights: Any = None,
    save: str | None = None,
    output: PathLike | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    cluster: str | None = None,
    threshold: Share | None = None,
    seed: int | None = None,
    label: str | None = None,
    features: Names = None,
    bandwidth: float | None = None,
    coverage: Share | None = None,
    unscaled: bool = False,
    volume: bool = False,
    plot: PathLike | None = None,
    settings: Mapping[str, Any] | None = None,
    **options: Unpack[Options],
) -> Explained | ExplainedEach:
    """Find the best formula of each size for a target, and prove that none is better.

    The target is a formula, a dataset's name, a listing, "@FILE", a Boolean mask or a set of elements. A column
    of classes, or a list, dict or matrix of targets, gives a list of results.

    max_size: the most leaves; the proof then runs to that size or to `time_limit`.
    xor: allow `xor` beside `and`, `or` and `not`.
    match: "jaccard" for the nearest formula, "exact" for an exact one of any length, "density" to compare
        regions of feature space, or a plug-in's name. With "density" the target may be a second table.
    unseen: with False, an exact formula that covers no combination of conditions that no row shows.
    top, max_overlap: list this many good formulas, whose Jaccard index with each other is at most that (0.5).
    ties: list the formulas that tie with the answer: 20 at most, or the number given.
    use, ignore: the only columns and models to use, and those to leave out.
    weights: a column's name, or one number for each element.
    output: a rule file to write, with the source and the answer as a model.
    save: that model's name ("answer"). Without `output`, the model is added to the source, a rule file.
    threads, executor, cluster: where to search: so many threads, any `Executor`, or a dask scheduler's address.
    threshold: the score from which the verdict is that the target is explained (0.5).
    seed: for the folds of validation and the probes of a density (0).
    label, features: for "density", the column whose values are the known datasets, and the numbers to compare.
    bandwidth, coverage: the kernel's width, and the share of a dataset's mass that its region holds (0.97).
    unscaled, volume: keep the features' own units; weigh regions by their volume, not their mass.
    plot: a .png, .svg or .pdf of the score at each size, or of the density regions.
    settings: options for plug-ins.

    `max_overlap`, `threshold` and `coverage` are shares: 0.8 or "80%".
    """
    _check_numbers(max_size, top, ties, threads)
    overlap = _OVERLAP if max_overlap is None else float(share_of("max-overlap", max_overlap))
    if max_overlap is not None and top is None:
        raise InputError("--max-overlap is for the formulas of --top", hint="add --top N")
    threshold = None if threshold is None else float(share_of("threshold", threshold))
    coverage = None if coverage is None else float(share_of("coverage", coverage))
    check_rule_file(output)
    if output is not None and save is None:
        save = _SAVED_AS
    _check_modes(match, unseen, max_size, bool(top or ties))
    for_hook = {"bandwidth": bandwidth, "coverage": coverage, "unscaled": unscaled or None, "volume": volume or None}
    _check_plug_ins(match, seed, for_hook | {"label": label, "features": features})
    for_plug_ins = _Settings(settings, for_hook | {"threshold": threshold, "seed": seed})
    if plot is not None:
        check_plot_path(plot)
    question = ask(source, options, output=plot)
    second_table = None if match in CRISP else second_table_goal(question.kb, target, reading(options))
    goals = second_table or goals_of(question.kb, prepared(target, question.kb, question.index))
    if plot is not None and not isinstance(goals, Goal):
        raise InputError("--plot draws one answer, and there are several targets", hint="explain one at a time")
    if save is not None:
        _check_saving(question.kb, save, goals, output)
    with _workers(executor, cluster) as workers:
        request = Request(
            max_size=None if max_size is None else int(max_size),
            xor=bool(xor),
            match=match,
            unseen=bool(unseen),
            patient=options.get("time_limit") is not None,
            top=int(top or 0),
            max_overlap=overlap,
            ties=_TIES if ties is True else int(ties),
            use=use,
            ignore=ignore,
            weights=prepared(weights, question.kb, question.index),
            threads=threads,
            executor=workers,
            label=label,
            features=features,
            settings=for_plug_ins,
        )
        found = explain_goals(question.kb, [goals] if isinstance(goals, Goal) else goals, request)
    for name in for_plug_ins.unread:
        note(f"no plug-in read the setting `{name}`, so it had no effect")
    if options.get("format") and (top or ties):
        note("--format gives the answer's formula alone; the others are in `top` and `ties` of --json")
    if not isinstance(goals, Goal):
        return ExplainedEach(question, ((each.goal.title, result_of(question, each)) for each in found))
    if save is not None:
        _save(found[0], save, output)
    result = result_of(question, found[0])
    if plot is not None:
        result.plot(plot)
    return result


def _check_numbers(max_size: int | None, top: int | None, ties: bool | int, threads: int | None) -> None:
    for name, value in (("top", top), ("threads", threads)):
        if value is not None:
            check_count(name, value, 1)
    if not isinstance(ties, bool):
        check_count("ties", ties)
    check_max_size(max_size, 0)


def _check_modes(match: str, unseen: bool, max_size: int | None, alternatives: bool) -> None:
    if unseen not in (True, False):
        raise InputError(f"unseen must be True or False, not {unseen!r}")
    if not unseen and (max_size is not None or alternatives or match not in CRISP):
        hint = "drop --max-size, --top, --ties and --match"
        raise InputError("--unseen false gives one exact formula, of whatever length it takes", hint=hint)


def _check_plug_ins(match: str, seed: int | None, for_hook: Mapping[str, Any]) -> None:
    if seed is not None:
        check_count("seed", seed)
    for name, value in for_hook.items():
        if value is not None and match in CRISP:
            raise InputError(f"--{name} does not apply to --match {match}", hint="add --match density")


class _Settings(Mapping[str, Any]):
    """The options for plug-ins, which knows those that none has read."""

    def __init__(self, users: Mapping[str, Any] | None, own: Mapping[str, Any]) -> None:
        if not isinstance(users, Mapping | None):
            raise InputError(f"settings must be a dict, not {users!r}")
        self.unread = dict.fromkeys(users or ())
        for name in (*own, "features"):
            if name in self.unread:
                raise InputError(f"{name} is an option of its own, and no setting", hint=f"give --{name}")
        self._values = {**(users or {}), **{name: value for name, value in own.items() if value is not None}}

    def __getitem__(self, name: str) -> Any:
        self.unread.pop(name, None)
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


def _workers(executor: Executor | None, cluster: str | None) -> AbstractContextManager[Executor | None]:
    if executor is not None and not hasattr(executor, "submit"):
        raise InputError(f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}")
    if cluster is None:
        return nullcontext(executor)
    if executor is not None:
        raise InputError("give an executor or a cluster, not both")
    from symbolic_models.search.cluster import cluster_executor

    return cluster_executor(cluster)


def _check_saving(kb: KnowledgeBase, name: str, goals: Goal | list[Goal], output: PathLike | None) -> None:
    """Refuse before the search, so that its work is not lost."""
    if output is not None:
        refuse_to_overwrite(output, *input_files(kb))
    elif kb.path is None or kb.path.suffix.lower() != ".rules":
        raise InputError("--save adds a model to a rule file, and the source is none", hint="add --output FILE.rules")
    if not isinstance(goals, Goal):
        raise InputError(
            "--save and --output take one model, and there are several targets", hint="explain one at a time"
        )
    kb.with_model(name, "true")


def _save(found: Explanation, name: str, output: PathLike | None) -> None:
    from symbolic_models.knowledge.saving import append_model, save

    kb, formula = found.kb, found.headline.formula
    if found.request.exact and not found.headline.exact:
        note(f"saved no model `{name}`, as there is no exact formula")
        return
    model = kb.scoped(formula)
    with overtime():
        if output is not None:
            save(kb.with_model(name, model), output)
        else:
            assert kb.path is not None
            append_model(kb.path, name, model)
    note(f"saved the model `{name}` in {output or kb.path}")
