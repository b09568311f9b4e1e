"""`hierarchy --concepts` and `theorems` beside `caspailleur` and `concepts`, as whole calls in a warm process.

Every ratio is to the time that the faster peer takes to list the concepts of the zoo matrix.
"""

import tempfile
from pathlib import Path

import numpy as np
from datasets import FOLDER
from harness import QUICK, best_of, peer_python, print_table, run_script

import symbolic_models

PEERS = ["caspailleur==0.2.2", "scikit-learn==1.5.2", "concepts==0.9.2"]
PATIENCE = 60  # seconds for a peer's basis

PEER = """
import json, os, sys
import numpy as np
from harness import best_of
sys.path = [each for each in sys.path if not os.path.exists(os.path.join(each, "concepts.py"))]  # not this script
matrix, job = np.load(sys.argv[1]), sys.argv[2]
rows = matrix.tolist()
if job == "concepts":
    import concepts
    names = [f"g{i}" for i in range(len(rows))], [f"m{j}" for j in range(len(rows[0]))]
    run = lambda: len(concepts.Context(*names, rows).lattice)
else:
    import caspailleur
    if job == "caspailleur":
        run = lambda: len(caspailleur.mine_concepts(rows, to_compute=["intent"]))
    else:
        run = lambda: len(caspailleur.mine_implications(rows, "Canonical", to_compute=["premise"], min_support=0))
print(json.dumps(best_of(run, repeats=1 if job == "basis" else 3)))
"""


def main():
    zoo = np.load(FOLDER / "matrices" / "zoo.npz")["X"]
    large = FOLDER / "contexts" / ("digits.cxt" if QUICK else "mushroom.cxt")
    if QUICK:
        zoo = zoo[:20, :10].copy()
    python = peer_python(PEERS)
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder) / "zoo.npy", zoo)
        peers = {name: run_script(PEER, path, name, python=python) for name in ("caspailleur", "concepts")}
        peer_basis = run_script(PEER, path, "basis", python=python, timeout=PATIENCE)

    ours = {
        "zoo concepts": lambda: symbolic_models.hierarchy(zoo, concepts=True).concepts,
        "zoo basis": lambda: len(symbolic_models.theorems(zoo, limit=None).theorems),
        f"{large.stem} concepts, from the file": lambda: symbolic_models.hierarchy(large, concepts=True).concepts,
    }
    measured = [("zoo concepts", name, *result) for name, result in peers.items()]
    measured += [("zoo basis", "caspailleur", *peer_basis)] if peer_basis else []
    measured += [(task, "symbolic-models", *best_of(job, repeats=5)) for task, job in ours.items()]
    fastest = min(seconds for seconds, _ in peers.values())
    rows = [(task, tool, f"{count:,}", seconds, fastest / seconds) for task, tool, seconds, count in measured]
    rows += [] if peer_basis else [("zoo basis", "caspailleur", "unfinished", f"over {PATIENCE}", "")]
    print_table("Concepts and bases", ["task", "tool", "found", "seconds", "faster peer's zoo concepts ÷ this"], rows)


if __name__ == "__main__":
    main()
