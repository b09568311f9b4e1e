"""Models in words: each has an English gloss, and whatever is built from them gets a sentence too."""

import symbolic_models as sm

patterns = sm.load("""
universe g in grid(3, 3)

model full_row:
    "has a full row"
    any(all(g[r, c] for c in 1..3) for r in 1..3)
model mirrored:
    "is its own mirror image"
    all(g[r, 1] == g[r, 3] for r in 1..3)
model hollow:
    "has an empty centre"
    not g[2, 2]
""")

print("A formula in words:", sm.describe("mirrored and not full_row", patterns).text, end="\n\n")

# From examples to words: what do these patterns, written row by row, have in common?
frames = {"111/101/111", "111/000/111", "111/101/000", "000/101/111", "111/000/000", "000/000/111"}
answer = sm.explain(frames, patterns, max_size=3)
print("Nearest to the examples:", answer.text)
print(f"That fits {answer.tp} of the {len(frames)}, and {answer.fp} other patterns.", end="\n\n")

# New models, each of which selects a set that no known one does.
for model in sm.generate(patterns, min_size=2, limit=5).models:
    print(f"{model.count:3} patterns, such as {model.examples[0]}: {model.text}")
