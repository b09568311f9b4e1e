"""Counts that others have published, from models in the rule language."""

import pytest

from symbolic_models.knowledge.loading import from_rules
from symbolic_models.universe.elimination import Paths
from tests.universe.conftest import extension

LATTICE = """
universe g in grid({side}, {side})
feature points = count(g[c] for c in cells)
relation touches(a, b) for a, b in cells:
    g[a] and g[b] and abs(a.row - b.row) + abs(a.col - b.col) == 1
relation meets(a, b) for a, b in cells:
    g[a] and g[b] and max(abs(a.row - b.row), abs(a.col - b.col)) == 1
relation falls(a, b) for a, b in cells:
    touches(a, b) and b.row >= a.row
"""
LINKED = [3, 51, 3828, 1225194, 1636193228, 9009490924794, 203037531986079710]  # OEIS A069343
CONNECTED = [13, 218, 11506, 2301877, 1732082741, 4872949974666, 51016818604894742]  # OEIS A059525
SPELLINGS = [
    "any(g[c] for c in cells) and all(a == b or PATH for a in cells if g[a] for b in cells if g[b])",
    "points > 0 and all(g[a] and g[b] and a != b implies PATH for a in cells for b in cells)",
    "points > 0 and not any(g[a] and g[b] and a < b and not PATH for a in cells for b in cells)",
    "any(g[a] and all(a == b or PATH for b in cells if g[b]) for a in cells)",
    "points == 1 or (points > 1 and all(PATH for a in cells for b in cells if g[a] and g[b]))",
    "count(g[a] and not any(PATH for b in cells if b < a) for a in cells) == 1",
]


def connected(spelling, via="touches"):
    return spelling.replace("PATH", f"reachable(a, b, via={via})")


@pytest.mark.parametrize("side", range(2, 9))
def test_both_sequences(side):
    base = from_rules(LATTICE.format(side=side))
    assert extension(base, f"reachable((1, 1), ({side}, {side}), via=touches)").count == LINKED[side - 2]
    assert extension(base, connected(SPELLINGS[0])).count == CONNECTED[side - 2]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings_of_connected(select, spelling):
    assert select(LATTICE.format(side=3), connected(spelling)).count == 218


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_connected_is_not_decided_pair_by_pair(spelling, monkeypatch):
    monkeypatch.delattr(Paths, "sweep")
    assert extension(from_rules(LATTICE.format(side=4), engine="bdd"), connected(spelling)).count == 11506


@pytest.mark.parametrize(
    "spelling", [*SPELLINGS, "all(PATH for a in cells if g[a] and a.row == 1 for b in cells if b.col == 3)"]
)
def test_engines_agree_on_other_relations(spelling):
    for via in ("falls", "meets"):
        bases = [from_rules(LATTICE.format(side=3), engine=engine) for engine in ("bitsets", "bdd")]
        listed, unlisted = (extension(base, connected(spelling, via)).members() for base in bases)
        assert listed and listed == unlisted


def test_shortest_links(select):
    by_edges = select(LATTICE.format(side=3), "reachable((1, 1), (3, 3), via=touches)")
    by_corners = select(LATTICE.format(side=3), "reachable((1, 1), (3, 3), via=meets)")
    assert (by_edges.count, by_edges.smallest()) == (51, "100/100/111")
    assert (by_corners.count, by_corners.smallest()) == (92, "100/010/001")


def test_queens_on_a_grid():
    base = from_rules("""
universe q in grid(8, 8)
relation attacks(a, b) for a, b in cells:
    a != b and (a.row == b.row or a.col == b.col or abs(a.row - b.row) == abs(a.col - b.col))
""")
    peaceful = "count(attacks(a, b) for a in cells if q[a] for b in cells if q[b]) == 0"
    assert extension(base, f"count(q[c] for c in cells) == 8 and {peaceful}").count == 92


def test_queens_as_a_product(select):
    rules = "universe " + ", ".join(f"q{i} in 1..8" for i in range(8))
    pairs = (f"q{i} != q{j} and abs(q{i} - q{j}) != {j - i}" for j in range(8) for i in range(j))
    solutions = select(rules, " and ".join(pairs))
    assert (solutions.count, solutions.smallest()) == (92, (1, 5, 8, 6, 3, 7, 2, 4))


@pytest.mark.parametrize(("pigeons", "seatings"), [(6, 720), (7, 0)])
def test_pigeons(pigeons, seatings):
    housed = f"all(any(sits[p, h] for h in 1..6) for p in 1..{pigeons})"
    private = f"all(count(sits[p, h] for p in 1..{pigeons}) <= 1 for h in 1..6)"
    assert extension(from_rules(f"universe sits in grid({pigeons}, 6)"), f"{housed} and {private}").count == seatings
