"""`simplify`: DNFs beside sympy's `simplify_logic`, text in and text out, and formulas of 50 variables."""

import json
import random

from harness import QUICK, best_of, peer_python, print_table, run_script

import symbolic_models as sm

VARIABLES, FUNCTIONS = (4, 2) if QUICK else (8, 10)

SYMPY = """
import json, sys
from harness import best_of
from sympy import And, Or, parse_expr, simplify_logic

def job(text):
    found = simplify_logic(parse_expr(text), form="dnf")
    return str(found), found

rows = []
for text in json.loads(sys.argv[1]):
    seconds, (_, found) = best_of(lambda: job(text), repeats=1)  # a second run would be served by sympy's cache
    terms = Or.make_args(found)
    rows.append([seconds, len(terms), sum(len(And.make_args(term)) for term in terms)])
print(json.dumps(rows))
"""


def random_function(rng):
    """Each row is true with a chance of one half, and is written as a term."""
    rows = [row for row in range(1 << VARIABLES) if rng.random() < 0.5]
    return " | ".join("&".join("~" * (row >> i & 1) + f"x{i}" for i in range(VARIABLES)) for row in rows)


def random_formula(rng, leaves):
    if leaves == 1:
        return rng.choice(["", "~"]) + f"x{rng.randrange(50)}"
    left = rng.randint(1, leaves - 1)
    return f"({random_formula(rng, left)} {rng.choice('&|')} {random_formula(rng, leaves - left)})"


def as_dnf(text):
    found = sm.simplify(text, form="dnf")
    return str(found.formula), found


def beside_sympy(rng):
    texts = [random_function(rng) for _ in range(FUNCTIONS)]
    theirs = run_script(SYMPY, json.dumps(texts), python=peer_python(["sympy==1.14.0"]))
    rows = []
    for number, (text, (their_seconds, terms, leaves)) in enumerate(zip(texts, theirs, strict=True), 1):
        seconds, (_, found) = best_of(lambda text=text: as_dnf(text))
        rows.append([number, found.terms, terms, found.size, leaves, seconds, their_seconds, their_seconds / seconds])
    header = ["function", "terms", "sympy", "leaves", "sympy", "seconds", "sympy", "ratio"]
    print_table(f"The DNF of random functions of {VARIABLES} variables", header, rows)


def fifty_variables(rng):
    triples = [[rng.choice(["", "~"]) + f"x{i}" for i in rng.sample(range(50), 3)] for _ in range(100)]
    formulas = {"an or of 60 names": " | ".join(f"x{i}" for i in range(60))}
    if not QUICK:
        formulas |= {f"a random tree of {leaves} leaves": random_formula(rng, leaves) for leaves in (100, 400)}
        formulas["30 random terms"] = " | ".join("&".join(triple) for triple in triples[:30])
        formulas["100 random clauses"] = " & ".join(f"({'|'.join(triple)})" for triple in triples)
    rows = []
    for name, text in formulas.items():
        seconds, found = best_of(lambda text=text: sm.simplify(text), repeats=1)
        rows.append([name, found.input_size, found.size, found.lower_bound, seconds])
    print_table("Many variables", ["formula", "leaves before", "after", "lower bound", "seconds"], rows)


if __name__ == "__main__":
    beside_sympy(random.Random(0))
    fifty_variables(random.Random(0))
