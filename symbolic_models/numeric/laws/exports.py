"""A law in SQL and in LaTeX, with the condition under which it was found."""

from symbolic_models.formula.latex import to_latex
from symbolic_models.formula.nodes import Compare
from symbolic_models.formula.sql.writing import term_sql, to_sql
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.numeric.laws.equation import Equation
from symbolic_models.numeric.laws.sample import Sample
from symbolic_models.numeric.laws.writing import equation_text


def law_sql(kb: KnowledgeBase, sample: Sample, equation: Equation, dialect: str) -> str:
    columns = kb.universe.table.columns if kb.universe.table else {}
    value = term_sql(kb.inline(kb.parse(equation_text(equation, sample.texts))), dialect, columns)
    if kb.condition is None:
        return value
    return f"CASE WHEN {to_sql(kb.inline(kb.condition), dialect, columns)} THEN {value} END"


def law_latex(kb: KnowledgeBase, sample: Sample, equation: Equation) -> str:
    text = to_latex(Compare("==", sample.target, kb.parse(equation_text(equation, sample.texts))))
    return text if kb.condition is None else rf"{text} \quad \text{{where }} {to_latex(kb.condition)}"
