"""`law`: an equation for a number."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import polars as pl

from symbolic_models.api.formula import text_of
from symbolic_models.api.knowledge_base import KnowledgeBase
from symbolic_models.api.new_rows import as_table, new_rows
from symbolic_models.api.options import Options, Source, SourceOptions
from symbolic_models.api.question import ask
from symbolic_models.api.result import Result
from symbolic_models.api.rule_output import check_rule_file
from symbolic_models.api.shares import Share, margin_of
from symbolic_models.api.sources import mask_of, pandas_behind
from symbolic_models.api.verb import verb
from symbolic_models.base.deadline import overtime
from symbolic_models.base.errors import InputError, Undecided
from symbolic_models.base.files import PathLike
from symbolic_models.base.progress import note
from symbolic_models.base.wording import counted
from symbolic_models.formula.nodes import Name
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.conditions.choice import Names, named
from symbolic_models.numeric.laws import obedience
from symbolic_models.numeric.laws.discovery import Finding, find_law
from symbolic_models.numeric.laws.equation import Equation, Floats
from symbolic_models.numeric.laws.exports import law_latex, law_sql
from symbolic_models.numeric.laws.rounding import significant
from symbolic_models.numeric.laws.sample import Sample, input_values, sample_of
from symbolic_models.numeric.laws.settings import DEFAULT_MAX_TERMS, Settings
from symbolic_models.numeric.laws.writing import sympy_expression, sympy_text
from symbolic_models.views.blocks import Block, Heading
from symbolic_models.views.law import law_blocks, prediction_blocks
from symbolic_models.views.law_graph import law_graph
from symbolic_models.views.law_plot import law_figure
from symbolic_models.views.plots import check_plot_path, save_figure

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.figure import Figure

    from symbolic_models.api.explanation import Explained


class Law(Result):
    """`error` (a root mean square), `r2` and `relative_error` (a median) are measured on `held_out_rows` rows, each
    predicted by a law that was chosen without it. The nucleus and analogs methods have no `equation` or `terms`.
    """

    _sample: Sample
    _finding: Finding
    terms: int | None
    error: float | None
    r2: float | None
    relative_error: float | None
    held_out_rows: int
    target: str
    features: list[str]
    family: str | None
    method: str
    criterion: str
    elements: int
    incomplete: int
    left_out: dict[str, str]
    complete: bool
    predictions: list[float | None] | None
    tolerance: str | None = None
    failures: Explained | None = None

    def keys(self) -> list[str]:
        return ["equation", *super().keys()]

    @cached_property
    def equation(self) -> str | None:
        """Text that sympy reads. It is written on demand, since that takes sympy's list of names."""
        law = self._finding.predictor
        return sympy_text(law, self._sample.labels) if isinstance(law, Equation) else None

    def to_sympy(self) -> Any:
        """The right-hand side, with a symbol of each column's name."""
        return sympy_expression(self._equation, self._sample.labels)

    def to_sql(self, dialect: str = "sqlite") -> str:
        """An expression for a SELECT list. It is NULL outside the question's `where`."""
        return law_sql(self._question.kb, self._sample, self._equation, dialect)

    def to_latex(self) -> str:
        return law_latex(self._question.kb, self._sample, self._equation)

    def predict(self, rows: Source, **options: Unpack[SourceOptions]) -> Floats:
        """The law's value for each row of a table; NaN where a cell that it reads is missing, or it has no value."""
        law = self._finding.predictor
        return law.predict(input_values(new_rows(self._question, rows, options), self._sample.inputs, law.columns))

    def plot(self, path: PathLike | None = None) -> Figure:
        """The law beside its rows, and its held-out errors. With a path, it is also saved as .png, .svg or .pdf."""
        figure = law_figure(self._sample, self._finding)
        if path is not None:
            save_figure(figure, path)
        return figure

    def to_knowledge(self, name: str | None = None, tolerance: Share | None = None) -> KnowledgeBase:
        """The source with the law as the feature `name`, and the models `obeys_NAME` and `breaks_NAME`."""
        kb, sample = self._question.kb, self._sample
        kb = obedience.with_law(
            kb, sample, self._equation, obedience.law_name(kb, sample, name), self._within(tolerance)
        )
        return KnowledgeBase._of(kb, pandas_behind(self._question.source))

    def explain(self, tolerance: Share | None = None, **options: Any) -> Explained:
        """Where the law fails: `explain`, with its options, on the rows that break it.

        The law's inputs may be used, and its target may not.
        """
        from symbolic_models.api.explain import explain
        from symbolic_models.api.explanation import result_of

        kb, sample = self._question.kb, self._sample
        broken = obedience.breaking(kb, sample, self._equation, self._within(tolerance))
        own = kb.features_of(sample.target, measured=kb.universe.table is not None)
        ignored = [*map(to_text, named(kb, options.pop("ignore", None), "ignore")), *own]
        source = KnowledgeBase._of(kb, pandas_behind(self._question.source))
        found: Any = explain({"What breaks the law": mask_of(kb, broken)}, source, ignore=ignored, **options)
        answer = found[0]._found
        return result_of(found[0]._question, replace(answer, request=replace(answer.request, warn_of_leaks=False)))

    def _within(self, tolerance: Share | None) -> obedience.Tolerance:
        if tolerance is None:
            return obedience.usual_tolerance(self._sample, self._equation, self._finding.form)
        margin = margin_of(tolerance)
        return obedience.Tolerance(float(margin.number), margin.percent)

    @property
    def _equation(self) -> Equation:
        if not isinstance(self._finding.predictor, Equation):
            raise _no_equation(self.method)
        return self._finding.predictor

    def _blocks(self) -> Iterator[Block]:
        yield from law_blocks(self._sample, self._finding)
        if self.failures is not None:
            unit = "of its value" if str(self.tolerance).endswith("%") else f"in the units of {self.target}"
            yield Heading(f"Where it misses by more than {self.tolerance} {unit}")
            yield from self.failures._blocks()
        if self.predictions is not None:
            yield from prediction_blocks(self._sample, self.predictions)

    def _exports(self) -> list[str]:
        options = self._question.options
        if options.get("format") == "sql":
            return [self.to_sql(options.get("dialect") or "sqlite")]
        return [self.to_latex()] if options.get("format") else []

    def _graph(self) -> nx.DiGraph:
        return law_graph(self._sample, self._finding, self._question.kb.universe.noun)

    def _frame(self) -> pl.DataFrame:
        """Each held-out row, by its number from 1, with its value and its prediction."""
        if (held_out := self._finding.held_out) is None:
            return super()._frame()
        rows = self._sample.positions[held_out.rows] + 1
        return pl.DataFrame({"row": rows, "actual": held_out.actual, "predicted": held_out.predicted}).sort("row")


@verb
def law(
    column: str,
    source: Source,
    *,
    use: Names = None,
    ignore: Names = None,
    max_terms: int = DEFAULT_MAX_TERMS,
    degree: int | None = None,
    family: str | None = None,
    method: str = "auto",
    criterion: str = "default",
    balance: float | None = None,
    seed: int = 0,
    rows: Source = None,
    plot: PathLike | None = None,
    output: PathLike | None = None,
    save: str | None = None,
    explain: bool = False,
    tolerance: Share | None = None,
    **options: Unpack[Options],
) -> Law:
    """Find one short equation for a numeric column or expression, and its error on held-out rows.

    use, ignore: the only columns to use, and those to leave out. A text column in `use` enters as a category.
    degree: try only polynomials, up to this degree.
    family: try only "polynomial", "ratio", "log-x", "log-y" or "log-log".
    method: "auto" (the best of the families), "combi", "neurons", "nucleus" or "analogs".
    criterion: "default", "penalised", "press", "one-se", "regularity", "combined" or "unbiased".
    balance: for "combined", the weight λ of the gap between its two errors (0.5).
    rows: a table of new rows, for `predictions`.
    output: a rule file to write, with the law as a feature and the models `obeys_NAME` and `breaks_NAME`.
    save: that feature's name. Without `output`, the law is added to the source, a rule file.
    explain: also describe where the law fails, as `failures`.
    tolerance: how near a row must be to obey the law: a share of its value such as "5%", or a distance such as 2.
        A distance below 1 is written "±0.05" or "+-0.05".
    """
    settings = Settings(method, criterion, family, degree, max_terms, seed, balance)
    saving = output is not None or save is not None
    if method in ("nucleus", "analogs") and (saving or explain or options.get("format")):
        raise _no_equation(method)
    if options.get("sets") and not explain:
        raise InputError("an equation has no set notation", hint="--sets is for the formula that --explain gives")
    if plot is not None:
        check_plot_path(plot)
    question = ask(as_table(source), options, output=output)
    kb = question.kb
    _check_saving(kb.path, output, save)
    if tolerance is not None:
        margin_of(tolerance)
        if not (saving or explain):
            raise InputError("--tolerance says which rows break the law", hint="add --explain or --output FILE.rules")
    target = Name(column) if text_of(column) in kb.features else question.parse(column)
    sample = sample_of(kb, target, use, ignore, settings)
    name = obedience.law_name(kb, sample, save) if saving else None
    unseen = None if rows is None else new_rows(question, rows, {})

    finding = find_law(sample.values, sample.wanted, settings)
    found, held_out = finding.predictor, finding.held_out
    predicted = None if unseen is None else found.predict(input_values(unseen, sample.inputs, found.columns))
    result = Law(
        question,
        sample,
        finding,
        terms=found.size if isinstance(found, Equation) else None,
        error=_figure(held_out.error if held_out else None),
        r2=_figure(held_out.r2 if held_out else None),
        relative_error=_figure(held_out.relative_error if held_out else None),
        held_out_rows=len(held_out.rows) if held_out else 0,
        target=sample.target_label,
        features=list(dict.fromkeys(sample.inputs[place].feature for place in found.columns)),
        family=finding.form.family if finding.form and found.columns else None,
        method=method,
        criterion=criterion,
        elements=len(sample.wanted),
        incomplete=sample.incomplete,
        left_out=dict(sample.left_out),
        complete=finding.complete,
        predictions=None if predicted is None else np.where(np.isnan(predicted), None, predicted).tolist(),  # type: ignore[call-overload]
    )
    if saving or explain:
        result = replace(result, tolerance=str(result._within(tolerance)))
    if explain:
        try:
            result = replace(result, failures=result.explain(tolerance, ignore=ignore, sets=question.sets))
        except Undecided:
            result = replace(result, complete=False, _finding=replace(finding, complete=False))
    with nullcontext() if result.complete else overtime():
        if plot is not None:
            result.plot(plot)
        if name is not None:
            _save(result.to_knowledge(name, tolerance), name, str(result.tolerance), output)
    return result


def _no_equation(method: str) -> InputError:
    return InputError(
        f"the {method} method gives no single equation to save, explain or export", hint="it predicts --rows FILE"
    )


def _check_saving(source: Path | None, output: PathLike | None, save: str | None) -> None:
    check_rule_file(output)
    if output is None and save is not None and (source is None or source.suffix.lower() != ".rules"):
        raise InputError("--save adds the law to a rule file, and the source is none", hint="add --output FILE.rules")


def _save(grown: KnowledgeBase, name: str, tolerance: str, output: PathLike | None) -> None:
    kb = grown._kb
    obeys, breaks = obedience.model_names(name)
    obeying, breaking = (counted(kb.extension(Name(model)).count, kb.universe.noun) for model in (obeys, breaks))
    if output is None:
        obedience.append_law(kb, name)
    else:
        grown.save(output)
    models = f"`{obeys}` ({obeying}) and `{breaks}` ({breaking})"
    note(f"saved `{name}` in {output or kb.path}, with {models}, at a tolerance of {tolerance}")


def _figure(value: float | None) -> float | None:
    """The last digits depend on the order in which the machine adds."""
    return None if value is None else significant(value, 8)
