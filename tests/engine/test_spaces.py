import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr
from sklearn.metrics.pairwise import haversine_distances

from covey.core.errors import CoveyError
from covey.spaces.from_array import space_of
from covey.spaces.geometry import EARTH_RADIUS_KM
from covey.spaces.pairwise import space_of_rows
from covey.spaces.products import quickest_fill

ROWS = np.random.default_rng(0).normal(size=(600, 7)).round(0) + np.arange(7) % 2


def expected_distances(metric):
    if metric == "mahalanobis":
        return cdist(ROWS, ROWS, metric, VI=np.linalg.inv(np.cov(ROWS.T)))
    if metric == "gower":
        return cdist(*[ROWS / np.ptp(ROWS, axis=0)] * 2, "cityblock") / ROWS.shape[1]
    rows = ROWS != 0 if metric == "jaccard" else ROWS
    return cdist(rows, rows, metric)


@pytest.mark.parametrize(
    "metric",
    ["euclidean", "cityblock", "chebyshev", "cosine", "correlation", "mahalanobis", "hamming",
     "jaccard", "gower"],
)  # fmt: skip
def test_distances_agree_with_scipy_however_rows_are_named(metric):
    space, placed = space_of(ROWS, metric)
    expected = expected_distances(metric)[placed][:, placed]
    some = np.array([5, 580, 3])

    np.testing.assert_allclose(space.matrix(), expected, atol=1e-12)
    np.testing.assert_allclose(
        space.distances(some, slice(9, 590)), expected[some, 9:590], atol=1e-12
    )
    np.testing.assert_allclose(space.distances(slice(4), some), expected[:4, some], atol=1e-12)
    np.testing.assert_allclose(space.take(some).matrix(), expected[some][:, some], atol=1e-12)


def test_great_circle_is_in_kilometres_and_follows_the_chord():
    places = np.random.default_rng(1).uniform((-90, -180), (90, 180), (50, 2))
    space, _ = space_of(places, "great-circle")
    expected = haversine_distances(np.radians(places)) * EARTH_RADIUS_KM
    search = space.minkowski()

    np.testing.assert_allclose(space.matrix(), expected, atol=1e-6)
    np.testing.assert_allclose(search.to_distance(cdist(search.points, search.points)), expected)


def test_more_clusters_than_different_rows_is_refused():
    space, _ = space_of([2, 2, 2, 7, 7, 9] * 100)
    space.require_distinct(3)
    with pytest.raises(CoveyError, match="only 3 different rows"):
        space.require_distinct(4)


@pytest.mark.parametrize("bad", [[], [[1, np.nan]], [[np.inf]], [["a"]], [[1, 2], [3]], [1j]])
def test_bad_arrays_get_a_message(bad):
    with pytest.raises(CoveyError, match="The data"):
        space_of(bad)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_products_keep_the_distances_of_close_rows_far_from_the_mean(metric):
    rows = np.random.default_rng(0).normal(size=(60, 40))
    rows[:30] += 1e3
    rows[1] = rows[0]
    space, out = space_of(rows, metric)[0], np.empty((60, 60))
    quickest_fill(space)(slice(0, 60), slice(0, 60), out)
    np.testing.assert_allclose(out, space.matrix(), rtol=1e-10)


def warped(a, b):
    band, costs = len(a) // 10, np.full((len(a) + 1, len(a) + 1), np.inf)
    costs[0, 0] = 0
    for i in range(len(a)):
        for j in range(max(i - band, 0), min(i + band + 1, len(a))):
            before = min(costs[i, j], costs[i + 1, j], costs[i, j + 1])
            costs[i + 1, j + 1] = (a[i] - b[j]) ** 2 + before
    return np.sqrt(costs[-1, -1])


def hellinger(a, b):
    return np.linalg.norm(np.sqrt(a / a.sum()) - np.sqrt(b / b.sum()))


COUNTS = np.random.default_rng(2).poisson(1.5, (70, 23)).astype(float)


@pytest.mark.parametrize(
    ("metric", "reference"),
    [
        ("braycurtis", "braycurtis"),
        ("hellinger", hellinger),
        ("spearman", lambda a, b: 1 - spearmanr(a, b).statistic),
        ("abscorrelation", lambda a, b: 1 - abs(np.corrcoef(a, b)[0, 1])),
        ("dtw", warped),
    ],
)
def test_scientists_distances_agree_with_their_definitions(metric, reference):
    space, _ = space_of(COUNTS, metric)
    some = np.array([66, 2])
    expected = cdist(COUNTS[some], COUNTS, reference)

    np.testing.assert_allclose(space.matrix()[some], expected, atol=1e-12)
    np.testing.assert_allclose(space.take(some).matrix(), expected[:, some], atol=1e-12)
    assert space.vectors().shape[0] == len(COUNTS)


def test_hellinger_takes_sparse_counts_and_refuses_negative_ones():
    space, _ = space_of(csr_array(np.tile(COUNTS, 4)), "hellinger")
    np.testing.assert_allclose(space.matrix(), cdist(COUNTS, COUNTS, hellinger), atol=1e-7)
    with pytest.raises(CoveyError, match="never negative"):
        space_of(COUNTS - 1, "hellinger")


def test_new_rows_move_no_coordinates_of_a_scaled_space():
    before = space_of_rows(COUNTS[:50], "dtw").vectors()
    np.testing.assert_allclose(
        space_of_rows(COUNTS, "dtw", COUNTS[:50]).vectors()[:50], before, atol=1e-9
    )
