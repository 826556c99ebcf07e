"""`covey.cluster` and `covey.score` on arrays as programs really pass them."""

import numpy as np
import pytest
from scipy.sparse import csr_array

import covey
from covey.core.errors import CoveyError
from covey.spaces.from_array import space_of
from tests.runs import opened, run_of, sample

TRUTH = np.arange(60) % 2
ROWS = np.random.default_rng(0).normal(np.eye(2)[TRUTH] * 30 + 5)


def arrays_of(matrix):
    return matrix.data, matrix.indices, matrix.indptr


def test_a_tidy_sparse_matrix_is_not_copied():
    given = csr_array(ROWS)
    assert np.shares_memory(space_of(given)[0].sparse.data, given.data)


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "correlation", "jaccard"])
@pytest.mark.parametrize("dtype", [np.float64, np.int64])
@pytest.mark.parametrize("tidy", [True, False])
def test_a_sparse_matrix_is_left_alone(metric, dtype, tidy):
    given = csr_array((np.array([1, 2, 0, 5, 3, 4], dtype), [2, 0, 1, 1, 1, 2], [0, 3, 6]))
    given = csr_array(given.toarray()) if tidy else given
    before = [each.copy() for each in arrays_of(given)]

    distances = space_of(given, metric)[0].matrix()

    for now, then in zip(arrays_of(given), before, strict=True):
        np.testing.assert_array_equal(now, then)
    np.testing.assert_allclose(distances, space_of(given.toarray(), metric)[0].matrix())


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_a_level_row_has_no_correlation(form):
    placed = space_of(form([[1, 2, 4], [3, 3, 3], [0, 0, 0], [0, 5, 5]]), "correlation")[1]
    assert placed.tolist() == [True, False, False, True]


@pytest.mark.parametrize(
    ("x", "message"),
    [
        (ROWS * 1e-200, "too small"),
        (csr_array(ROWS * 1e-200), "too small"),
        (ROWS * -1e200, "enormous"),
        (np.ma.masked_greater(ROWS, 36), "missing"),
        (csr_array(ROWS * 1j), "real numbers"),
    ],
)
def test_values_that_would_give_a_wrong_answer_are_refused(x, message):
    with pytest.raises(CoveyError, match=message):
        covey.cluster(x, "kmeans", k=2)


@pytest.mark.parametrize("blank", [None, np.nan, ""])
def test_a_row_with_no_label_is_not_scored(blank):
    names = [blank, *np.array(["a", "b"])[TRUTH[1:]].tolist()]
    assert covey.score(ROWS, names) == pytest.approx(covey.score(ROWS[1:], TRUTH[1:]))


def test_known_labels_follow_the_rows_that_can_be_placed():
    result = covey.cluster(ROWS, "lvq", labels=TRUTH, weights=np.arange(60))
    assert result.labels.tolist() == [-1, *TRUTH[1:]]


def test_an_endless_radius_makes_one_cluster():
    assert covey.cluster(ROWS, "kcenter", radius=np.inf).clusters == 1


@pytest.mark.parametrize("method", ["kmeans", "kmedians", "kmedoids", "minsum"])
def test_the_few_different_rows_among_many_repeats_are_not_lost_to_sampling(method):
    x = np.ones((80_000, 2))
    x[:3] = (5, 9), (40, 2), (3, 70)
    assert sorted(covey.cluster(x, method, k=4).sizes) == [1, 1, 1, 79_997]


@pytest.mark.parametrize("library", ["polars", "pandas"])
def test_a_table_is_prepared_as_its_file_is(library):
    path, module = sample("Penguins"), pytest.importorskip(library)
    frame = module.read_csv(path, **({"null_values": "NA"} if library == "polars" else {}))
    expected = run_of(opened(path), k=3).labels
    np.testing.assert_array_equal(covey.cluster(frame, "kmeans", k=3).labels, expected.clip(-1))
    by_name = covey.cluster(frame, "kmeans", k=3, weights="year")
    assert covey.cluster(frame, "kmeans", k=3, weights=frame["year"]).objective == by_name.objective


def test_pandas_own_types_are_understood():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(
        {
            0: pandas.array([1, 2, None, 90, 95, 99], "Int64"),
            "kind": pandas.Categorical(["a", "a", "a", "b", "b", None]),
            "when": pandas.date_range("2024-01-01", periods=6, tz="UTC"),
            "paid": pandas.array([True, True, True, False, None, False], "boolean"),
        }
    )
    assert covey.cluster(frame, "kmeans", k=2).labels.tolist() == [0, 0, 0, 1, 1, 1]
