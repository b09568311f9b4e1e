"""`--match density` as the rows grow, beside scikit-learn's kernel density on the same rows.

scikit-learn only scores the target's rows under each class, which is the Bayes rule and none of the regions.
"""

import numpy as np
import polars as pl
from harness import QUICK, best_of, print_table
from sklearn.neighbors import KernelDensity

from symbolic_models import explain

PEER_ROWS = 30_000  # its time is quadratic


def blobs(classes, features, random):
    points = random.standard_normal((len(classes), features))
    points[:, : max(1, features // 3)] += 6 * classes[:, None]
    return points


def measure(rows, features):
    random = np.random.default_rng(0)
    classes = random.integers(3, size=rows)
    known, new = blobs(classes, features, random), blobs(np.ones(rows // 10), features, random)
    table, target = pl.from_numpy(known).with_columns(kind=classes), pl.from_numpy(new)
    ours, answer = best_of(lambda: explain(target, table, match="density", label="kind", time_limit=600), 1)
    line = [features, f"{rows:,}", str(answer.formula), ours, 1e6 * ours / rows]
    if rows > PEER_ROWS:
        return [*line, "", ""]
    peer = KernelDensity(bandwidth=answer.bandwidth)
    theirs, _ = best_of(lambda: [peer.fit(known[classes == each]).score_samples(new) for each in range(3)], 1)
    return [*line, theirs, theirs / ours]


if __name__ == "__main__":
    measure(100, 2)  # loads the search
    sizes = (300,) if QUICK else (10_000, 30_000, 100_000)
    header = ["features", "rows", "answer", "seconds", "µs a row", "scikit-learn", "ratio"]
    print_table("Density regions", header, [measure(rows, features) for features in (2, 30) for rows in sizes])
