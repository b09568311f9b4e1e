"""From raw measurements to concepts, an equation over those, and a report.

It writes `concepts.rules`, the reference rows beside it, and `concepts.html`, in the current folder.
"""

from sklearn.datasets import load_iris

import symbolic_models as sm

iris = load_iris()
flowers = {name.removesuffix(" (cm)").replace(" ", "_"): iris.data[:, at] for at, name in enumerate(iris.feature_names)}
flowers["species"] = iris.target_names[iris.target]

# The vocabulary comes from the numbers: clusters in one or two measurements that reliably hold one species.
found = sm.discover("categories", flowers, label="species", order=2, limit=6, output="concepts.rules")
print(found, end="\n\n")

# A new flower gets a species, or the reason why not.
new = {"sepal_length": [5, 6], "sepal_width": [3.4, 3], "petal_length": [1.5, 12], "petal_width": [0.2, 2]}
print(found.classify(new), end="\n\n")

# The saved concepts are models like any other. Which two of them together come nearest to versicolor?
names = [model.name for model in found.models]
print(sm.solve('?a or ?b ~= (species == "versicolor")', "concepts.rules", use=names, limit=3), end="\n\n")

sm.report("concepts.rules", output="concepts.html", use=names)
print("The report is in concepts.html.")
