"""Set families and listings."""

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic_models.base.columns import SetFamily
from symbolic_models.base.errors import InputError
from symbolic_models.readers.families import with_background
from symbolic_models.readers.listing import read_listing
from symbolic_models.readers.source import read_source, read_table
from symbolic_models.readers.text import read_text
from tests.readers.reading import read, saved, sets
from tests.shared_data import shared

EXPECTED = {"small": ["ant", "bee"], "flies": ["bee", "owl"]}
CONTEXT = "B\n\n3\n2\n\nant\nbee\nowl\nsmall\nflies\nX.\nXX\n.X\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.gmt", 'small\tna\tbee\tant\tbee\t\t\r\n\n# a remark\n"flies"\thas wings\t owl\tbee'),
        ("T.CXT", CONTEXT),
        ("t.cxt", CONTEXT.replace("B\n", "B\n2024").replace("X", "x").encode("utf-16")),
        ("t.json", '\ufeff{"small": ["bee", "ant", null], "flies": ["owl", "bee"]}'),
    ],
)
def test_files(tmp_path, name, content):
    assert sets(read(tmp_path, content, name)) == EXPECTED


def test_public_families():
    pathways, mushroom = (
        read_source(shared("sets/wikipathways_human.gmt")),
        read_source(shared("contexts/mushroom.cxt")),
    )
    assert (len(pathways.sets), len(pathways.elements), len(pathways.descriptions)) == (634, 7530, 634)
    assert len(mushroom.elements) == 8124


def test_a_repeated_name_loses_no_set(tmp_path):
    for name, content in (("t.gmt", "a\t\tx\na\t\ty\na\t\tx\n"), ("t.json", '{"a": ["x"], "a": ["y"]}')):
        assert sets(read(tmp_path, content, name)) == {"a": ["x"], "a_2": ["y"]}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.gmt", "a\t\tx\nb x y\n", "line 2: there is no tab"),
        ("t.cxt", CONTEXT.replace("XX", "X"), "line 12: .* 2 marks"),
        ("t.cxt", CONTEXT.replace("owl\n", ""), "line 3: 3 objects and 2 attributes take 8 lines"),
        ("t.json", '{"a": [1,\n]}', r"t.json:\d:\d+: this is not JSON"),
        ("t.json", '{"a": "bee"}', 'the set "a" must be a list'),
        ("t.json", '{"a": [[1]]}', "has a list or a dict among"),
        pytest.param("t.json", "[" * 100_000, "nests too deeply", id="deep"),
    ],
)
def test_mistakes_are_located(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, name)


def test_dicts():
    family = read_source({"a": {10, np.int64(9)}, "b": frozenset({2.0}), 3: range(9, 11), "none": []})
    assert (family.elements, sets(family)) == ((2, 9, 10), {"a": [9, 10], "b": [2], "3": [9, 10], "none": []})
    assert read_source({"a": [7, "7", "x"]}).elements == ("7", "x")
    assert "data frame" in read_source({"p": [0, 1, 1], "q": [1, 0, 1]}).notes[0]
    assert read_source({"p": [0, 1] * 4, "q": np.arange(8)}).rows == 8
    assert read_source({"p": [False, True, True], "q": ["a", "b", None]}).columns["q"].cell(2) is None
    with pytest.raises(InputError, match="a table is needed"):
        read_table({"a": {1}})


@pytest.mark.parametrize("form", ["csc", "csr", "coo", "lil"])
def test_sparse_matrices(form):
    dense = np.random.default_rng(0).random((40, 6)) < 0.2
    family = read_source(scipy.sparse.coo_array(dense).asformat(form))
    assert sets(family) == {f"x{at}": (np.flatnonzero(column) + 1).tolist() for at, column in enumerate(dense.T)}


def test_a_sparse_matrix_is_neither_changed_nor_filled():
    matrix = scipy.sparse.csc_matrix(([1, 0, 1], [5, 3, 1], [0, 3, 3]), shape=(10**9, 2))
    assert sets(read_source(matrix)) == {"x0": [2, 6], "x1": []}
    assert matrix.indices.tolist() == [5, 3, 1]


def test_background():
    family = with_background(read_source({"a": {1, 2, 3}, "b": {3}}), ["4", "3", "1", "3"])
    assert (family.elements, sets(family)) == ((4, 3, 1), {"a": [3, 1], "b": [3]})
    assert "1 element" in family.notes[0]
    with pytest.raises(InputError, match=r'"TP53".*"1"'):
        with_background(read_source({"a": {1}}), ["TP53"])


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffa b\r\n\r\n 007 \r\nc\r\na b",
        '# mine\n"a b",\n"007",\n"c"\n',
        "- a b\n- 007\n- c\n",
        "a b, 007, c\n",
        '["a b", "007", "c"]',
        "a b\t\n007\t\nc\t\n".encode("utf-16"),
    ],
)
def test_listings(tmp_path, content):
    assert read_listing(saved(tmp_path, content)) == ["a b", "007", "c"]


@pytest.mark.parametrize("element", ["Curie, Marie", "(1, 2, 3)", "#ff0000", "-5", "5'"])
def test_one_element_stays_whole(tmp_path, element):
    assert read_listing(saved(tmp_path, element)) == [element]


@pytest.mark.parametrize("text", ["ω ≡ ∀ x ∈ ¬¬ Aᶜ ∪ ⊕⊕⊕", "é", "# coding: cp1252\nü", "✅表"])
def test_utf8_is_never_taken_for_another_encoding(tmp_path, text):
    assert read_text(saved(tmp_path, text)) == text


def edited(sample):
    piece = st.text(max_size=3) | st.sampled_from([*'\n\t"[]{},:X.01', "NaN", "1e999", "true", "\\ud800", "²"])
    edits = st.lists(st.tuples(st.integers(0, len(sample)), st.integers(0, 6), piece), max_size=3)

    def apply(changes):
        text = sample
        for at, length, new in changes:
            text = text[:at] + new + text[at + length :]
        return text

    return edits.map(apply) | st.text() | st.binary()


SAMPLES = {"t.gmt": "a\tna\tx\ty\nb\t\ty\n", "t.cxt": CONTEXT, "t.json": '{"a": ["x", 1, 2.5], "b": [3]}'}


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(data=st.data())
def test_any_text_gives_a_family_or_a_located_error(tmp_path_factory, name, data):
    try:
        family = read(tmp_path_factory.getbasetemp(), data.draw(edited(SAMPLES[name])), name)
    except InputError as error:
        assert name in str(error)
    else:
        assert isinstance(family, SetFamily)
        assert len(set(family.elements)) == len(family.elements)
        for members in family.sets.values():
            assert members.tolist() == sorted(set(members.tolist()) & set(range(len(family.elements))))
