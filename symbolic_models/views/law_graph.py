"""The hierarchy of a law: the equation, its terms and neurons, and the features that they read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbolic_models.formula.printing import to_text
from symbolic_models.language.parser import parse_formula
from symbolic_models.numeric.laws.discovery import Finding
from symbolic_models.numeric.laws.equation import Equation
from symbolic_models.numeric.laws.sample import Sample
from symbolic_models.numeric.laws.writing import equation_text, term_text
from symbolic_models.views.law import headline, shown_names

if TYPE_CHECKING:
    import networkx as nx


def law_graph(sample: Sample, finding: Finding, noun: str) -> nx.DiGraph:
    import networkx as nx

    law, root = finding.predictor, "answer: law"
    graph = nx.DiGraph(noun=noun, narrow="ask for a shorter law with --max-terms")
    if isinstance(law, Equation):
        label = f"{to_text(sample.target)} = {_spaced(equation_text(law, shown_names(sample, law)))}"
    else:
        (label,) = headline(sample, finding)
    graph.add_node(root, kind="answer", title="law", label=label, formula=label, count=len(sample.wanted))

    def read(whole: str, column: int) -> None:
        feature = sample.inputs[column].feature
        graph.add_node(f"feature: {feature}", kind="feature", label=feature)
        graph.add_edge(whole, f"feature: {feature}", kind="reads")

    if not isinstance(law, Equation):
        for column in law.columns:
            read(root, column)
        return graph
    names = shown_names(sample, law)
    for neuron in reversed(law.neurons):
        whole = names.get(neuron, root)
        if neuron is not law:
            text = _spaced(equation_text(neuron, names))
            graph.add_node(whole, kind="model", label=whole, detail=text, formula=text)
        for term in neuron.terms:
            part = whole
            if not neuron.exponential and (len(term) > 1 or term[0].shape != "plain"):
                part = _spaced(term_text(term, names))
                graph.add_node(part, kind="formula", label=part, formula=part)
                graph.add_edge(whole, part, kind="part")
            for factor in term:
                if isinstance(factor.source, int):
                    read(part, factor.source)
                else:
                    graph.add_edge(part, names[factor.source], kind="part")
    return graph


def _spaced(text: str) -> str:
    """With spaces round each operator, where a box can break the line."""
    return to_text(parse_formula(text))
