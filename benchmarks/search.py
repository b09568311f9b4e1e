"""Whole `explain` calls, proved, beside pystreed on the same matrices; exact formulas; and the start-up."""

import compileall
import subprocess
import sys
from functools import partial
from pathlib import Path

import datasets
from harness import QUICK, best_of, peer_python, print_table, run_script

import symbolic_models
from symbolic_models import explain

PEER = """
import json, sys, numpy as np
from harness import best_of
from pystreed import STreeDClassifier
data, depth, nodes = np.load(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
X, y = data["X"].astype(int), data["y"].astype(int)
fit = lambda: STreeDClassifier("f1-score", max_depth=depth, max_num_nodes=nodes).fit(X, y)
seconds, tree = best_of(fit, 1 if depth > 3 else 2)
found = tree.predict(X) == 1
print(json.dumps([seconds, (found & data["y"]).sum() / (found | data["y"]).sum()]))
"""
PEER_LIMIT = 5 if QUICK else 60
TREES = {3: (3, 3), 4: (4, 4), 5: (3, 5), 6: (4, 4)}  # depth and nodes; nothing gets to 6, so 4 is the yardstick


def ours(target, source, leaves):
    """Seconds with all threads and with one, and the score."""
    times = []
    for threads in (None, 1):
        seconds, found = best_of(
            partial(explain, target, source, max_size=leaves, threads=threads), 7 if leaves < 6 else 2
        )
        assert found.proved_up_to == leaves
        times.append(seconds)
    return *times, found.score


def beside_pystreed():
    python, rows, peers = peer_python(["pystreed==1.4.0"]), [], {}
    for name in ["mushroom"] if QUICK else ["mushroom", "adult"]:
        values, target = datasets.matrix(name)
        for leaves, tree in TREES.items():
            if (name, tree) not in peers:
                path = datasets.FOLDER / "matrices" / f"{name}.npz"
                peers[name, tree] = run_script(PEER, path, *tree, python=python, timeout=PEER_LIMIT)
            peer, peer_score = peers[name, tree] or (PEER_LIMIT, "")
            over = "" if peers[name, tree] else "over "
            both, one, score = ours(target, values, leaves)
            ratios = f"{over}{peer / both:,.0f}x", f"{over}{peer / one:,.0f}x"
            rows.append(
                [
                    name,
                    leaves,
                    f"{score:.4f}",
                    both,
                    one,
                    peer_score and f"{peer_score:.4f}",
                    f"{over}{peer:.3g}",
                    *ratios,
                ]
            )
    header = [
        "matrix",
        "leaves",
        "score",
        "s",
        "s, 1 thread",
        "pystreed score",
        "pystreed s",
        "faster",
        "faster, 1 thread",
    ]
    print_table("Proved formulas beside pystreed", header, rows)
    return (peers["mushroom", TREES[4]] or [PEER_LIMIT])[0]


def dense(yardstick):
    values, target = datasets.cancer_cuts()
    cases = [
        ("breast cancer, 120 cuts", target, values, 5),
        ("penguins, all cuts", 'species == "Adelie"', datasets.table("penguins"), 3),
    ]
    rows = []
    for name, target, source, leaves in cases:
        both, one, score = ours(target, source, leaves)
        rows.append([name, leaves, f"{score:.4f}", both, one, f"{yardstick / both:.0f}x"])
    print_table(
        "Dense conditions",
        ["table", "leaves", "score", "s", "s, 1 thread", "faster than pystreed's 4 on mushroom"],
        rows,
    )


def exact():
    runs = []
    for seed in range(100, 103 if QUICK else 140):
        values, target = datasets.planted(seed)
        seconds, found = best_of(partial(explain, target, values, match="exact"), 1)
        runs.append((seconds, found.exact and found.size <= min(8, found.proved_up_to)))
    times = sorted(seconds for seconds, _ in runs)
    proved = f"{sum(shortest for _, shortest in runs)} of {len(runs)}"
    rows = [["8 planted leaves", "8", proved, f"{times[len(times) // 2]:.3g} (median), {times[-1]:.3g} (worst)"]]
    known = {"mushroom": '"poisonous"', "tic_tac_toe": '"positive"', "monks1_test": "1", "monks2_test": "1"}
    for name, value in known.items():
        seconds, found = best_of(partial(explain, f"class == {value}", datasets.table(name), match="exact"), 1)
        rows.append(
            [name, found.size, "yes" if found.proved_up_to >= found.size else f"over {found.proved_up_to}", seconds]
        )
    print_table("Exact formulas", ["target", "leaves", "proved fewest", "s"], rows)


def start_up():
    def seconds(*command):
        return best_of(partial(subprocess.run, command, check=True, capture_output=True), 9)[0]

    command, penguins = Path(sys.executable).with_name("symbolic-models"), datasets.FOLDER / "tables" / "penguins.csv"
    compileall.compile_dir(Path(symbolic_models.__file__).parent, quiet=1)  # as installing does
    floor = seconds(sys.executable, "-c", "import numba, polars")
    times = {
        f"explain {name}": seconds(command, "explain", f'species == "{name}"', penguins)
        for name in ("Adelie", "Chinstrap", "Gentoo")
    }
    times["--help"] = seconds(command, "--help")
    print_table(
        "The command on penguins",
        ["command", "s", "import numba, polars", "ratio"],
        [[k, s, floor, s / floor] for k, s in times.items()],
    )


if __name__ == "__main__":
    dense(beside_pystreed())
    exact()
    start_up()
