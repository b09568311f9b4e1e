"""Models that are built on others reuse their extensions."""

from symbolic_models.knowledge.loading import from_rules
from symbolic_models.universe.lowering import _Lowering


def test_a_chain_costs_its_length(monkeypatch):
    steps, combine = [], _Lowering._combine
    monkeypatch.setattr(_Lowering, "_combine", lambda *given: steps.append(0) or combine(*given))
    chain = "\n".join(f"model m{k}: m{k - 1} and n != {k}" for k in range(200, 0, -1))
    pairings = from_rules(f"universe n in 1..300\n{chain}\nmodel m0: true").pairings()
    assert [pairing.extension.count for pairing in pairings] == list(range(100, 301))
    assert len(steps) < 10 * 200


def test_a_known_model_still_guards_and_keeps_to_the_scope():
    kb = from_rules("universe n in 0..9\nmodel some: n != 0\nmodel small: some and 6 / n > 2\nmodel rest: not small")
    assert [pairing.extension.members() for pairing in kb.where("n < 4").pairings()] == [[1, 2, 3], [1, 2], [0, 3]]
