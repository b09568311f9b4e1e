"""`discover`: new models from numbers."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, Unpack

from symbolic_models.api.bounds import Limit, check_count, limit_of
from symbolic_models.api.discover_archetypes import archetypes
from symbolic_models.api.discover_categories import Categories, categories
from symbolic_models.api.discover_result import Discovery
from symbolic_models.api.discover_taxonomy import taxonomy
from symbolic_models.api.formula import Formula
from symbolic_models.api.new_rows import as_table, new_rows
from symbolic_models.api.options import Options, Source
from symbolic_models.api.question import Question, ask
from symbolic_models.api.rule_output import check_rule_file, save_with
from symbolic_models.api.verb import verb
from symbolic_models.base.deadline import overtime
from symbolic_models.base.errors import InputError, did_you_mean
from symbolic_models.base.files import PathLike
from symbolic_models.base.progress import note
from symbolic_models.base.wording import listed
from symbolic_models.formula.nodes import Name
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.conditions.choice import Names, named
from symbolic_models.numeric.labels import Labels, among, labels_of
from symbolic_models.numeric.measurements import chosen
from symbolic_models.views.frames import is_pandas
from symbolic_models.views.plots import check_plot_path

_LISTED = 10
_KINDS: Mapping[str, Callable[..., Discovery]] = {
    "categories": categories,
    "archetypes": archetypes,
    "taxonomy": taxonomy,
}


@verb
def discover(
    kind: str,
    source: Source,
    *,
    label: Any = None,
    classes: Any = None,
    use: Names = None,
    ignore: Names = None,
    rows: Source = None,
    output: PathLike | None = None,
    limit: Limit = _LISTED,
    seed: int | None = None,
    sample: int | None = None,
    order: int | None = None,
    plot: PathLike | None = None,
    network: PathLike | None = None,
    recall: Names = None,
    reach: float | None = None,
    unscaled: bool | None = None,
    max_models: int | None = None,
    budget: int | None = None,
    gamma: float | None = None,
    delta: float | None = None,
    blocking: float | None = None,
    **options: Unpack[Options],
) -> Any:
    """Form new models from the data: reliable "categories", a hierarchy of "archetypes", or a "taxonomy".

    label: a column, a condition, or one class for each row. Categories need one.
    classes: keep only these classes of the label.
    use, ignore: the only columns to use, and those to leave out.
    rows: a table of new rows, for `predictions`.
    output: a rule file to write, with the new models.
    limit: how many models are shown, or "all". `models` has them all.
    sample: the most rows to learn from; 2,000 for categories and 5,000 for archetypes.

    Categories. order: the most features in one (4). plot: a file for the heat map. network: one for the features.
    Archetypes. recall: columns to recall for new rows. reach: the radius, in median gaps between neighbours (1.5).
    unscaled: keep the columns' own units. max_models: the most archetypes to name, from the top level down (200).
    Taxonomy. budget: the most splits (9). gamma: how much frequent classes are favoured (1). blocking, delta: at each
    step a class of frequency p stops growing with the chance blocking * p ** -delta (0.001, 1).
    """
    given = {"seed": seed, "sample": sample, "order": order, "recall": recall, "reach": reach, "unscaled": unscaled}
    given |= {"max_models": max_models, "budget": budget, "gamma": gamma, "delta": delta, "blocking": blocking}
    settings: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    _check_kind(kind, [*settings, *["plot"] * (plot is not None), *["network"] * (network is not None)])
    most = limit_of(limit, _LISTED)
    check_count("seed", 0 if seed is None else seed)
    _check_files(output, plot, network)
    if label is None and (kind == "categories" or classes is not None):
        what = "categories need" if classes is None else "--classes needs"
        raise InputError(f"{what} a label", hint="name the column of classes with --label")

    question = ask(source if kind == "taxonomy" else as_table(source), options, output=output)
    question, labels = _labelled(question, label, classes)
    kb = question.kb
    if recall is not None:
        settings["recall"] = tuple(_columns(question, recall))
    if kind != "taxonomy" and kb.universe.table is None:
        use = use or list(kb.features)
    choice = chosen(kb, use, ignore, labels, settings.get("recall", ()))
    unseen = None if rows is None else new_rows(question, rows, {}).universe.table

    result = _KINDS[kind](question, labels, choice, most, **settings)
    with nullcontext() if result.complete else overtime():
        if unseen is not None:
            result = replace(result, predictions=result._predictions(result._question.kb.over(unseen)))
        if output is not None:
            save_with(result.to_knowledge(), len(result.models), "new model", output)
        if isinstance(result, Categories):
            _draw(result, plot, network)
    return result


def _check_kind(kind: str, given: list[str]) -> None:
    if not isinstance(kind, str) or kind not in _KINDS:
        hint = did_you_mean(kind, _KINDS) if isinstance(kind, str) else "the source comes second"
        named = f", not `{kind}`" if isinstance(kind, str) else ""
        raise InputError(f"the kind to discover is {listed(list(_KINDS), 'or')}{named}", hint=hint)
    for name in given:
        owners = [each for each, method in _KINDS.items() if name in inspect.signature(method).parameters]
        if kind not in (owners := owners or ["categories"]):  # which alone has pictures
            raise InputError(f"--{name.replace('_', '-')} is for {listed(owners)}, not for {kind}")


def _check_files(output: PathLike | None, plot: PathLike | None, network: PathLike | None) -> None:
    check_rule_file(output)
    if plot is not None:
        check_plot_path(plot)
    if network is not None:
        from symbolic_models.views.graph_files import check_graph_path

        check_graph_path(network)


def _labelled(question: Question, label: Any, classes: Any) -> tuple[Question, Labels | None]:
    """The question, narrowed to the chosen classes, and its labels."""
    if label is None:
        return question, None
    if is_pandas(question.source) and hasattr(label, "reindex") and not label.index.equals(question.source.index):
        raise InputError("the label's index is not that of the source", hint="align the two, or name a column")
    label = str(label) if isinstance(label, Formula) else label
    if classes is not None:
        question = replace(question, kb=question.kb.where(among(labels_of(question.kb, label), classes)))
    return question, labels_of(question.kb, label)


def _columns(question: Question, names: Names) -> Iterator[str]:
    for node in named(question.kb, names, "recall"):
        if not isinstance(node, Name) or node.name not in question.kb.features:
            raise InputError(f"--recall takes columns, and {to_text(node)} is a model", hint="give it as --label")
        yield node.name


def _draw(result: Categories, plot: PathLike | None, network: PathLike | None) -> None:
    if plot is not None:
        result.plot(plot)
    if network is not None:
        from symbolic_models.views.graph_files import write_graph

        if cut := write_graph(result.network, network):
            note(cut)
