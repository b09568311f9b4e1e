"""Formulas past the sizes that can be proved, beside a CART tree, RIPPER and a beam of 10 with as many leaves."""

import tempfile
from pathlib import Path

import datasets
import numpy as np
import polars as pl
from beam import beam_scores
from harness import QUICK, peer_python, print_table, run_script
from sklearn import datasets as bundled
from sklearn.tree import DecisionTreeClassifier

from symbolic_models import explain
from symbolic_models.base.bits import pack

SECONDS = 2 if QUICK else 10
LONGEST = 30
RIPPER = """
import json, re, sys, warnings, pandas as pd, wittgenstein
warnings.simplefilter("ignore")
frame, answers = pd.read_csv(sys.argv[1]), []
frame = frame.astype({name: object for name in frame if not pd.api.types.is_numeric_dtype(frame[name])})
target = frame.pop("target") == 1
for most in (8, 15, 30, None):
    rules = wittgenstein.RIPPER(max_total_conds=most, random_state=0)
    rules.fit(frame, target.astype(int), pos_class=1)
    found = pd.Series(rules.predict(frame)).astype(bool)
    tests = [str(each.val) for rule in rules.ruleset_.rules for each in rule.conds]
    leaves = sum(1 + bool(re.search(r"\\d ?- ?-?\\d", test)) for test in tests)  # a range is two
    answers.append([leaves, (found & target).sum() / (found | target).sum()])
print(json.dumps(answers))
"""


def tables():
    for name, column, value in [
        ("adult_train", "income", ">50K"),
        ("mushroom", "class", "poisonous"),
        ("tic_tac_toe", "class", "positive"),
        ("monks2_test", "class", 1),
        ("penguins", "sex", "male"),
    ]:
        frame = datasets.table(name).drop_nulls()
        yield name, frame.drop(column), (frame[column] == value).to_numpy()
    for name, chosen in [
        ("breast_cancer", lambda y: y == 0),
        ("digits", lambda y: y == 8),
        ("diabetes", lambda y: y > 140),
        ("wine", lambda y: y == 1),
    ]:
        values, classes = getattr(bundled, f"load_{name}")(return_X_y=True)
        yield name, pl.DataFrame(values), chosen(classes)


def as_numbers(frame):
    return frame.to_dummies(pl.selectors.string()).to_numpy().astype(float)


def formula_leaves(tree, node=0):
    """The leaves of a tree as a formula, and its value if it is constant. A test with a constant side is one leaf."""
    if tree.children_left[node] < 0:
        return 0, int(tree.value[node].argmax())
    (left, a), (right, b) = (
        formula_leaves(tree, tree.children_left[node]),
        formula_leaves(tree, tree.children_right[node]),
    )
    if a is not None and a == b:
        return 0, a
    return left + right + (2 if a is None and b is None else 1), None


def cart(values, target):
    for ends in range(2, LONGEST + 2):
        tree = DecisionTreeClassifier(max_leaf_nodes=ends, random_state=0).fit(values, target)
        found = tree.predict(values)
        if (leaves := formula_leaves(tree.tree_)[0]) <= LONGEST:
            yield leaves, (found & target).sum() / (found | target).sum()


def beam(values, target):
    cuts = [v > cut for v in values.T for cut in np.unique(np.quantile(v, np.linspace(0, 1, 21), method="lower"))[:-1]]
    return enumerate(beam_scores(pack(np.array(cuts)), pack(target), len(target), 10, LONGEST), 1)


def ripper(frame, target):
    with tempfile.TemporaryDirectory() as folder:
        frame.with_columns(target=target.astype(int)).write_csv(path := Path(folder) / "table.csv")
        return run_script(RIPPER, path, python=peer_python(["wittgenstein==0.3.5", "pandas<3"]))


def against(ours, answers):
    """The peer's best answer beside ours, and how many of its answers we match with no more leaves."""
    answers = list(answers)
    leaves, score = max(answers, key=lambda answer: answer[1], default=(0, 0.0))
    held = sum(ours(leaves) >= score - 1e-12 for leaves, score in answers)
    return f"{score:.3f} to our {ours(leaves):.3f} at {leaves}; {held} of {len(answers)}"


def main():
    rows = []
    for name, frame, target in tables():
        found = explain(target, frame, max_size=LONGEST, time_limit=SECONDS)

        def ours(leaves, found=found):
            return max(step.score for step in found.frontier if step.size <= leaves)

        values = as_numbers(frame)
        peers = cart(values, target), [] if QUICK else ripper(frame, target), beam(values, target)
        rows.append([name, found.proved_up_to, f"{found.upper_bound:.3f}", *(against(ours, each) for each in peers)])
    print_table(
        f"Scores after {SECONDS} s", ["table", "proved to", "upper bound", "CART", "RIPPER", "beam of 10"], rows
    )


if __name__ == "__main__":
    main()
