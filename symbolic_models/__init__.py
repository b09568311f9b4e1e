"""The shortest formula that explains a set, with proof that none is better.

Each function is imported on first use, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from symbolic_models.base.errors import InputError, LimitError, Mistakes, SymbolicModelsError, Undecided

if TYPE_CHECKING:
    from symbolic_models.api.classifier import FormulaClassifier as FormulaClassifier
    from symbolic_models.api.describe import describe as describe
    from symbolic_models.api.discover import discover as discover
    from symbolic_models.api.explain import explain as explain
    from symbolic_models.api.features import features as features
    from symbolic_models.api.formula import Formula as Formula
    from symbolic_models.api.generate import generate as generate
    from symbolic_models.api.hierarchy import hierarchy as hierarchy
    from symbolic_models.api.knowledge_base import KnowledgeBase as KnowledgeBase
    from symbolic_models.api.law import law as law
    from symbolic_models.api.load import load as load
    from symbolic_models.api.prove import prove as prove
    from symbolic_models.api.regressor import LawRegressor as LawRegressor
    from symbolic_models.api.report import report as report
    from symbolic_models.api.result import Result as Result
    from symbolic_models.api.run import run as run
    from symbolic_models.api.select import select as select
    from symbolic_models.api.simplify import simplify as simplify
    from symbolic_models.api.solve import solve as solve
    from symbolic_models.api.theorems import theorems as theorems

# Each is the function `VERB` in api/VERB.py and the `command` in cli/VERB.py. `--help` keeps this order.
VERBS = (
    "explain",
    "select",
    "prove",
    "solve",
    "simplify",
    "describe",
    "run",
    "theorems",
    "hierarchy",
    "features",
    "generate",
    "law",
    "discover",
    "report",
)

_HOMES = {verb: verb for verb in VERBS} | {
    "load": "load",
    "Formula": "formula",
    "KnowledgeBase": "knowledge_base",
    "Result": "result",
    "FormulaClassifier": "classifier",
    "LawRegressor": "regressor",
}

__all__ = ["InputError", "LimitError", "Mistakes", "SymbolicModelsError", "Undecided"]
__all__ += _HOMES

if not TYPE_CHECKING:  # a type checker that saw this would accept every misspelt name

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version("symbolic-models")
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.api.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
