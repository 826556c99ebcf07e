import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

import covey
from covey.centers import lloyd
from covey.centers.nearest import nearest_center
from covey.centers.packed import packed
from covey.core.errors import CoveyError
from covey.kernels import using_threads
from tests.groups import overlapping_groups, same_grouping
from tests.shared_data import labelled, reference

ALGORITHMS = ["lloyd", "hartigan-wong", "macqueen"]
STARTS = ["k-means++", "farthest-first", "random", "pca"]


def sum_of_squares(rows, labels, weights=None):
    rows = np.asarray(rows, np.float64)
    weights = np.ones(len(rows)) if weights is None else weights
    total = 0.0
    for label in np.unique(labels):
        own, amounts = rows[labels == label], weights[labels == label]
        total += amounts @ ((own - np.average(own, axis=0, weights=amounts)) ** 2).sum(axis=1)
    return total


def documents(count=300, words=200, topics=4):
    random = np.random.default_rng(0)
    mixes = random.dirichlet(np.full(words, 0.05), topics)
    truth = random.integers(topics, size=count)
    return np.array([random.multinomial(12, mixes[topic]) for topic in truth], float), truth


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("name", ["usarrests", "iris", "ruspini", "random300"])
def test_from_the_same_start_the_labels_are_those_of_r(name, algorithm):
    rows, answers = reference(name)
    expected = answers["kmeans"][algorithm.replace("-", "_")]
    start = rows[np.array(expected["start_rows"]) - 1]

    result = covey.cluster(rows, "kmeans", k=len(start), init=start, algorithm=algorithm)

    np.testing.assert_array_equal(result.labels + 1, expected["labels"])
    np.testing.assert_allclose(result.centers, expected["centers"], atol=1e-10)
    assert result.objective == pytest.approx(expected["tot_withinss"], rel=1e-10)


@pytest.mark.parametrize("max_iter", [1, 4, 300])
@pytest.mark.parametrize(("columns", "k"), [(1, 3), (2, 20), (9, 7), (70, 13)])
def test_lloyd_follows_scikit_learn_step_for_step(columns, k, max_iter):
    rows, _ = overlapping_groups(3000, columns, k, spread=1.0)
    weights = np.random.default_rng(1).uniform(0.1, 5, len(rows))
    expected = KMeans(k, init=rows[:k], n_init=1, max_iter=max_iter, tol=0)
    expected.fit(rows, sample_weight=weights)

    result = covey.cluster(rows, "kmeans", k=k, init=rows[:k], max_iter=max_iter, weights=weights)

    np.testing.assert_array_equal(result.labels, expected.labels_)
    np.testing.assert_allclose(result.centers, expected.cluster_centers_, atol=1e-9)
    assert result.objective == pytest.approx(expected.inertia_, rel=1e-9)
    assert result.iterations == expected.n_iter_


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("columns", [1, 3, 8, 21, 130])
@pytest.mark.parametrize(("offset", "scale"), [(0, 1), (1e4, 1), (0, 1e-25), (0, 1e25)])
def test_the_nearest_centre_is_exact(dtype, columns, offset, scale):
    random = np.random.default_rng(columns)
    rows = (random.normal(size=(500, columns)) * scale + offset).astype(dtype)
    rows[0] += 1e7 * scale
    centers = rows[1:12].astype(np.float64)
    centers[5] = centers[4] + 1e-6 * scale
    squares = cdist(rows, centers, "sqeuclidean")

    labels, found = nearest_center(rows, centers)

    np.testing.assert_allclose(squares[np.arange(500), labels], squares.min(axis=1), rtol=1e-14)
    np.testing.assert_allclose(found, squares.min(axis=1), rtol=1e-12)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_times_keep_their_last_digits(algorithm):
    times = 1_800_000_000 + np.array([0.0, 1, 2, 10, 11, 12])

    result = covey.cluster(times, "kmeans", k=2, algorithm=algorithm)

    assert sorted(result.centers.ravel()) == [1_800_000_001, 1_800_000_011]
    assert result.objective == 4


@pytest.mark.parametrize(("dtype", "offset"), [(np.float32, 2.0**16), (np.float64, 2.0**40)])
def test_a_large_offset_changes_nothing(dtype, offset):
    rows = np.round(overlapping_groups(4000, 10, 6)[0] * 64) / 64
    plain = covey.cluster(rows, "kmeans", k=6, init=rows[:6])

    shifted = covey.cluster((rows + offset).astype(dtype), "kmeans", k=6, init=rows[:6] + offset)

    assert (shifted.labels == plain.labels).mean() > 0.995
    assert shifted.objective == pytest.approx(plain.objective, rel=1e-4)


def test_any_number_of_threads_gives_the_same_result():
    rows = np.random.default_rng(0).random((50_000, 4))
    results = []
    for threads in (1, 1, 2, 2, 4, 4):
        with using_threads(threads):
            results.append(covey.cluster(rows, "kmeans", k=9, seed=3))

    for result in results[1:]:
        np.testing.assert_array_equal(result.labels, results[0].labels)
        np.testing.assert_array_equal(result.centers, results[0].centers)
        assert result.objective == results[0].objective


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("init", STARTS)
def test_every_start_ends_with_each_row_at_its_nearest_mean(algorithm, init):
    rows, _ = overlapping_groups(400, 3, 5)

    result = covey.cluster(rows, "kmeans", k=7, algorithm=algorithm, init=init, restarts=2)

    np.testing.assert_array_equal(result.labels, cdist(rows, result.centers).argmin(axis=1))
    assert result.objective == pytest.approx(sum_of_squares(rows, result.labels))


def test_no_single_move_improves_on_weighted_hartigan_wong():
    random = np.random.default_rng(2)
    rows, weights = random.normal(size=(40, 2)), random.uniform(0.2, 4, 40)

    result = covey.cluster(
        rows, "kmeans", k=5, algorithm="hartigan-wong", restarts=1, weights=weights
    )

    for row in range(40):
        for label in range(5):
            moved = result.labels.copy()
            moved[row] = label
            assert sum_of_squares(rows, moved, weights) >= result.objective - 1e-9


def test_the_principal_start_needs_no_seed_and_finds_clear_groups():
    rows, truth = overlapping_groups(600, 6, 5, spread=12)

    first, second = (covey.cluster(rows, "kmeans", k=5, init="pca", seed=seed) for seed in (0, 1))

    np.testing.assert_array_equal(first.labels, second.labels)
    assert same_grouping(first.labels, truth)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_centres_that_start_far_from_every_row_still_get_rows(algorithm):
    rows, _ = overlapping_groups(200, 2, 4)
    start = np.array([[0, 0], [0, 0], [1e9, 0], [0, -1e12]])

    result = covey.cluster(rows, "kmeans", k=4, init=start, algorithm=algorithm)

    assert result.clusters == 4 and result.sizes.all()
    assert result.objective == pytest.approx(sum_of_squares(rows, result.labels))


@pytest.mark.parametrize("start", [[[1, 2, 3]] * 4, [[0, 1]] * 5, [[np.nan, 1]] * 4, [["a", "b"]]])
def test_a_start_that_does_not_fit_is_refused(start):
    with pytest.raises(CoveyError, match="4 × 2 numbers"):
        covey.cluster(overlapping_groups(20, 2, 2)[0], "kmeans", k=4, init=start)


def test_the_defaults_give_each_of_fifty_groups_its_own_centre():
    rows, (truth, *_) = labelled("sipu_a3")

    for seed in range(3):
        result = covey.cluster(rows, "kmeans", k=50, seed=seed)
        assert result.objective <= sum_of_squares(rows, truth)


def test_a_few_distant_rows_among_many_are_not_lost_by_sampling():
    rows = np.random.default_rng(0).normal(size=(100_000, 2))
    rows[500:503] += 5000

    assert sorted(covey.cluster(rows, "kmeans", k=2).sizes) == [3, 99_997]


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_sparse_rows_give_what_dense_ones_do(algorithm, metric):
    rows = documents()[0] * np.random.default_rng(1).uniform(0.5, 1.5, (300, 200))
    settings = {"k": 6, "init": rows[:6] + 0.01 * rows[6:12] + rows.mean(axis=0), "metric": metric}
    settings |= {"algorithm": algorithm, "weights": np.linspace(1, 2, 300)}

    dense = covey.cluster(rows, "kmeans", **settings)
    result = covey.cluster(sparse.csr_array(rows), "kmeans", **settings)

    np.testing.assert_array_equal(result.labels, dense.labels)
    np.testing.assert_allclose(result.centers, dense.centers, atol=1e-12)
    assert result.objective == pytest.approx(dense.objective)


@pytest.mark.parametrize("init", STARTS)
def test_under_cosine_it_is_spherical(init):
    rows, truth = documents()
    rows *= np.random.default_rng(0).uniform(1, 100, (300, 1))

    result = covey.cluster(sparse.csr_array(rows), "kmeans", k=4, metric="cosine", init=init)

    np.testing.assert_allclose(np.linalg.norm(result.centers, axis=1), 1)
    assert result.objective == pytest.approx(2 * cdist(rows, result.centers, "cosine").min(1).sum())
    assert same_grouping(result.labels, truth)


def test_a_distance_that_means_cannot_follow_is_named():
    result = covey.cluster(overlapping_groups(30, 2, 2)[0], "kmeans", metric="manhattan")

    assert "not by Manhattan" in result.notices[0].text


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("columns", "k"), [(97, 3), (256, 23)])
@pytest.mark.parametrize("odd", ["none", "offset", "far", "tiny", "ties"])
def test_the_pass_in_sixteen_bits_changes_no_label(monkeypatch, dtype, columns, k, odd):
    rows = np.random.default_rng(0).random((1500, columns))
    rows[-1] *= 1e12 if odd == "far" else 1
    rows = {"offset": rows + 1000, "tiny": rows * 1e-25, "ties": rows.round()}.get(odd, rows)
    rows, packs = rows.astype(dtype), []
    settings = {"k": k, "init": rows[:k], "max_iter": 15, "tol": 0}
    plain = covey.cluster(rows, "kmeans", **settings)
    monkeypatch.setattr(lloyd, "_CELLS_WORTH_PACKING", 0)
    monkeypatch.setattr(lloyd, "_SWEEPS_TO_PACK", 0)
    monkeypatch.setattr(lloyd, "packed", lambda *given: packs.append(1) or packed(*given))
    np.testing.assert_array_equal(covey.cluster(rows, "kmeans", **settings).labels, plain.labels)
    assert packs
