"""Density regions: the kernel against its definition, known figures, and `--match density`."""

import json

import numpy as np
import polars as pl
import pytest
from scipy.special import logsumexp
from sklearn.datasets import load_iris

from symbolic_models import InputError, explain
from symbolic_models.base import limits
from symbolic_models.numeric.density.kernel import log_density
from symbolic_models.numeric.density.regions import probe

IRIS = pl.from_numpy(load_iris().data, ["sl", "sw", "pl", "pw"]).with_columns(kind=load_iris().target)
PLANE = {"match": "density", "label": "kind", "features": "sw,pl", "unscaled": True, "bandwidth": 0.22}


def blobs(places, features=2, rows=60, seed=0):
    points = np.random.default_rng(seed).standard_normal((len(places) * rows, features))
    points[:, : max(2, features // 3)] += np.repeat(places, rows)[:, None]
    return pl.from_numpy(points).with_columns(kind=np.repeat(list("abcd"[: len(places)]), rows))


def compare(target, source, **options):
    return explain(target, source, match="density", label="kind", **options)


@pytest.mark.parametrize("scale", [1, 1_000])
def test_the_kernel_is_its_definition(scale):
    points, centres = np.random.default_rng(0).standard_normal((2, 500, 5)) * scale
    expected = logsumexp(-np.square(points[:, None] - centres).sum(axis=2) / 2, axis=1) - np.log(500)
    assert log_density(points, centres) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("features", [2, 4, 30])
def test_a_narrow_kernel_gives_the_crisp_score(features):
    points = np.random.default_rng(0).standard_normal((90, features)) / 0.001
    probes = probe(points, [np.arange(60), np.arange(30, 90), np.arange(60)], 0.97, np.random.default_rng(0))
    assert probes.score(0, 1) == probes.score(1, 0) == pytest.approx(1 / 3, abs=0.005)
    assert probes.score(0, 2) == 1


def test_the_volumes_of_iris():
    points, places = np.unique(IRIS["sw", "pl"].to_numpy(), axis=0, return_inverse=True)
    species = [np.unique(each) for each in places.reshape(3, 50)]
    probes = probe(points / 0.22, species, 0.97, np.random.default_rng(0), volume=True)
    assert probes.inside @ probes.weights / probes.weights.sum() == pytest.approx([0.303, 0.373, 0.463], abs=0.015)


def test_versicolor_against_virginica():
    answer = explain("kind == 1", IRIS, **PLANE)
    assert (answer.formula, answer.between) == ("kind == 2", ["kind == 0", "kind == 2"])
    assert answer.score == pytest.approx(0.41, abs=0.015)
    assert (answer.overlaps[1]["individuals"], answer.overlaps[1]["size"]) == (pytest.approx(16, abs=1), 42)
    assert explain("kind == 1", IRIS, volume=True, **PLANE).score == pytest.approx(0.20, abs=0.015)


def test_under_the_cap_a_small_dataset_keeps_its_probes():
    points = np.random.default_rng(0).standard_normal((3_000, 2))
    probes = probe(points, [np.arange(3_000), np.arange(3)], 0.97, np.random.default_rng(0), most=2_000)
    assert probes.sampled
    assert probes.drawn == 2_000
    assert (probes.origins < 3).sum() > 100
    assert probes.totals[1] / probes.totals[0] == pytest.approx(0.001, rel=0.05)


def test_a_capped_dataset_is_comparable_with_a_small_one(monkeypatch):
    monkeypatch.setattr(limits, "DENSITY_CENTRES", 200)
    points = np.random.default_rng(0).standard_normal((750, 30)) / 0.8
    datasets = [np.arange(600), np.arange(600, 750), np.arange(600)]
    probes = probe(points, datasets, 0.97, np.random.default_rng(0), most=10_000)
    assert probes.score(0, 1) > 0.9
    assert probes.score(0, 2) == 1


@pytest.mark.parametrize("features", [2, 30])
def test_new_rows_find_their_union(features):
    new = blobs([0, 16], features, seed=1).drop("kind")
    answer = compare(new, blobs([0, 8, 16, 24], features))
    assert (answer.formula, answer.verdict, answer.between) == ('kind == "a" or kind == "c"', "combination", None)
    truth = np.repeat(['kind == "a"', 'kind == "c"'], 60)
    assert (truth == [each["dataset"] for each in answer.classes]).mean() > 0.9


@pytest.mark.parametrize(("place", "between"), [(6, ['kind == "a"', 'kind == "b"']), (40, None)])
def test_new_ground_needs_a_new_model(place, between):
    answer = compare(blobs([place], seed=1), blobs([0, 12]), bandwidth=0.1)
    assert (answer.verdict, answer.between) == ("new model", between)
    assert answer.score < 0.2


def test_the_bayes_rule_weighs_by_the_prior():
    source = pl.DataFrame({"x": [0.0, 0.0, 0.0, 2.0], "kind": list("aaab")})
    (only,) = compare(pl.DataFrame({"x": [1.0]}), source).classes
    assert (only["dataset"], only["probability"]) == ('kind == "a"', pytest.approx(0.75))


def test_models_are_the_known_datasets(scratch, cli):
    blobs([0, 8]).write_csv("known.csv")
    blobs([8], seed=1).drop("kind").write_csv("new.csv")
    (scratch / "k.rules").write_text(
        'universe table("known.csv")\nmodel low:\n    kind == "a"\nmodel high:\n    kind == "b"\n'
    )
    _, out, _ = cli("explain", "@new.csv", "k.rules", "--match", "density", "--json", "--plot", "regions.svg")
    assert (json.loads(out)["formula"], json.loads(out)["verdict"]) == ("high", "noisy version")
    assert "the target" in (scratch / "regions.svg").read_text()


def test_gaps_and_constants_are_left_out_and_said():
    source = blobs([0, 8]).with_columns(same=5, column_0=pl.when(pl.int_range(120) > 1).then("column_0"))
    answer = compare(set(range(1, 40)), source)
    assert answer.dimensions == ["column_0", "column_1"]
    assert "2 rows with a missing feature" in str(answer)
    assert "same (constant)" in str(answer)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"column_0": float("inf")}, {}, "infinite"),
        ({"column_0": 2.5, "column_1": 2.5}, {}, "no feature varies"),
        ({}, {"features": "kind"}, "needs numbers"),
        ({}, {"features": "colum_0"}, "--features"),
        ({}, {"bandwidth": 0}, "above 0"),
        ({}, {"bandwidth": 1e-12}, "too narrow"),
        ({}, {"coverage": 97}, "a share from 0 to 1"),
        ({}, {"where": 'kind == "b"'}, "the target has no row"),
        ({"w": 2}, {"weights": "w"}, "no weights"),
    ],
)
def test_bad_input(change, options, message):
    with pytest.raises(InputError, match=message):
        compare({1, 2}, blobs([0, 8]).with_columns(**change), **options)


def test_past_the_real_limits_a_sample_gives_the_answer():
    source = pl.concat([blobs([0], rows=limits.DENSITY_CENTRES + 500), blobs([0, 9], rows=40, seed=2)[40:]])
    answer = compare(blobs([9], rows=100, seed=1).drop("kind"), source)
    assert (answer.formula, answer.sampled, answer.probes) == ('kind == "b"', True, limits.DENSITY_PROBES)
    assert [each["assigned"] for each in answer.overlaps] == [0, 100]
    assert "Sampled: at most 2,000 kernel centres" in str(answer)


def test_row_numbers_are_no_feature_unless_named():
    source = blobs([0, 8]).with_row_index("id")
    answer = compare(source[60:].drop("kind"), source)
    assert "id" not in answer.dimensions
    assert "Left out: id (row numbers" in str(answer)
    assert compare(source[60:].drop("kind"), source, features="id").dimensions == ["id"]
