import pytest

from symbolic_models.knowledge.loading import from_rules
from symbolic_models.universe.choose import ENGINES


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def select(engine):
    """The extension of a formula in a rule text, once on each engine."""
    return lambda rules, formula: extension(from_rules(rules, engine=engine), formula)


def extension(base, formula):
    return base.extension(base.parse(formula))
