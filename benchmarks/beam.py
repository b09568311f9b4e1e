"""The usual way to guess a formula: a numpy beam that appends one condition at a time."""

import numpy as np

from symbolic_models.base.bits import all_rows


def beam_scores(bits, target, rows, width, leaves):
    """The best Jaccard index found with at most 1, 2, ... leaves. `bits` has a line of words for each condition."""

    def count(words):
        return np.bitwise_count(words).sum(axis=-1, dtype=np.int64)

    everything, positives = all_rows(rows), count(target)
    sizes, hits = count(bits), count(bits & target)
    beam, best = [np.zeros_like(everything)], [positives / rows]
    for _ in range(leaves):
        offers = []
        for member in beam:
            size, hit = count(member), count(member & target)
            both, both_hits = count(bits & member), count(bits & (member & target))
            ways = [  # the size and hits of `member or x`, `member or not x`, `member and x`, `member and not x`
                (size + sizes - both, hit + hits - both_hits),
                (rows - sizes + both, positives - hits + both_hits),
                (both, both_hits),
                (size - both, hit - both_hits),
            ]
            offers.append([tp / (positives + covered - tp) for covered, tp in ways])
        scores = np.array(offers)
        chosen = np.unravel_index(np.argsort(-scores, axis=None, kind="stable")[:width], scores.shape)
        literals = [
            (beam[m], way, bits[x] ^ everything if way % 2 else bits[x]) for m, way, x in zip(*chosen, strict=True)
        ]
        beam = [member | literal if way < 2 else member & literal for member, way, literal in literals]
        best.append(max(best[-1], scores.max()))
    return best[1:]
