"""Small knowledge bases that the tests of sentences and graphs share."""

NUMBERS = """
universe n in 2..20
feature divisors = count(n % d == 0 for d in 1..n)

model multiple_of(k) for k in 2..20:
    "is a multiple of {k}"
    n % k == 0
model prime:
    "is prime"
    divisors == 2
model square:
    "is a square"
    any(r * r == n for r in 1..n)
model twin_prime:
    prime and any(m in prime and abs(m - n) == 2 for m in universe)

dataset ω2 = multiple_of(2)
dataset ω7 = multiple_of(7)
dataset seen = {8, 10, 12, 14}
"""

GRIDS = """
universe g in grid(3, 3)
feature points = count(g[c] for c in cells)
relation touches(a, b) for a, b in cells:
    g[a] and g[b] and abs(a.row - b.row) + abs(a.col - b.col) == 1

model full_row:
    "has a full row"
    any(all(g[r, c] for c in 1..3) for r in 1..3)
model full_column:
    "has a full column"
    any(all(g[r, c] for r in 1..3) for c in 1..3)
model linked:
    "joins top left to bottom right"
    reachable((1, 1), (3, 3), via=touches)
"""

PLANTS = """name,height,leaf span,colour,sown,is_wild,potted,scented
ash,12,3,red,2020-01-05,yes,yes,yes
box,,4,green,2020-03-01,no,no,
elm,30,5,"red, dark",2021-07-09,yes,no,no
fir,7,1,or,2019-11-30,no,yes,no
oak,7,2,green,2020-03-01,no,yes,yes
"""

GARDEN = """
universe table("plants.csv", key="name")
feature ratio = height / `leaf span`
relation shades = table("shades.csv")

model overshadowed:
    "stands under a taller plant"
    any(shades(p, self) and p.height > height for p in universe)
"""


def garden_file(folder):
    (folder / "plants.csv").write_text(PLANTS)
    (folder / "shades.csv").write_text("over,under\nelm,ash\nfir,oak\n")
    (folder / "garden.rules").write_text(GARDEN)
    return folder / "garden.rules"
