"""The relatives of k-means, and what all centre and mixture methods share."""

import json
from itertools import combinations, islice, product

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize
from scipy.spatial.distance import cdist, pdist, squareform

import covey
from covey.algorithms import minsum
from covey.algorithms.catalog import CATALOG
from covey.centers import farthest_first as balls
from covey.centers.fasterpam import Medoids, swap_steps
from covey.centers.quantising import training_rounds
from covey.centers.swap_bounds import by_cluster, least_changes
from covey.core.errors import Cancelled, CoveyError
from covey.core.monitor import Monitor
from covey.spaces.dense import DenseSpace
from covey.spaces.space import Known, Mixed
from tests.groups import overlapping_groups, same_grouping
from tests.shared_data import reference, reference_file

CENTERS = ["kmeans", "kmedians", "kmedoids", "kcenter", "minsum", "kprototypes"]
MIXTURES = ["gmm", "multinomial"]


def scattered(seed, count=10):
    return np.random.default_rng(seed).normal(size=(count, 2))


@pytest.mark.parametrize("method", CENTERS)
def test_repeated_rows(method):
    rows = [2, 2, 2, 7, 7, 9]
    for seed in range(8):
        result = covey.cluster(rows, method, k=3, seed=seed, restarts=1)
        assert result.renumbered(result.numbering_by_size()).labels.tolist() == [0, 0, 0, 1, 1, 2]
        assert result.objective == 0
    with pytest.raises(CoveyError, match="only 3 different rows"):
        covey.cluster(rows, method, k=4)


@pytest.mark.parametrize("method", CENTERS + MIXTURES)
def test_no_cluster_is_ever_empty(method):
    for seed in range(25):
        random = np.random.default_rng(seed)
        rows = random.integers(0, 3, (random.integers(2, 30), random.integers(2, 4)))
        k = int(random.integers(1, len(np.unique(rows, axis=0)) + 1))

        result = covey.cluster(rows, method, k=k, seed=seed, restarts=[None, 1][seed % 2])

        assert result.clusters == k and result.sizes.all()
        assert np.isfinite(result.objective)


@pytest.mark.parametrize("method", CENTERS)
def test_rare_rows_among_many_repeats_get_their_own_clusters(method):
    rows = np.zeros((80_000 if method != "minsum" else 5_000, 2))
    rows[[7, 3000, 4999]] = [[1, 0], [0, 2], [3, 3]]

    result = covey.cluster(rows, method, k=4)

    assert sorted(result.sizes) == [1, 1, 1, len(rows) - 3]


@pytest.mark.parametrize("method", [*CENTERS, *MIXTURES, "lvq"])
def test_snapshots_lead_to_the_result_and_a_run_can_be_stopped(method):
    rows, truth = overlapping_groups(300, 3, 4, spread=1.5)
    rows, settings = np.abs(rows), {"labels": truth} if method == "lvq" else {"k": 4}
    seen = []

    result = covey.cluster(rows, method, monitor=Monitor(on_snapshot=seen.append), **settings)

    film = [each for each in seen if each.restart == result.restart]
    if film[0].iteration == 0:
        start, *film = film
        assert (start.labels == -1).all() and start.centers.shape == (4, 3)
    else:  # these have no centres, or add them one at a time
        assert method in ("kcenter", "minsum", "lvq", "multinomial")
    assert [each.iteration for each in film] == list(range(1, result.iterations + 1))
    assert any(each.objective == pytest.approx(result.objective) for each in film)
    np.testing.assert_array_equal(result.labels, covey.cluster(rows, method, **settings).labels)
    stopping = Monitor(on_snapshot=lambda _: stopping.cancel())
    with pytest.raises(Cancelled):
        covey.cluster(rows, method, monitor=stopping, **settings)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("method", [*CENTERS, *MIXTURES, "lvq"])
def test_a_new_row_goes_where_its_twin_went(method, metric):
    rows, truth = overlapping_groups(200, 3, 4, spread=2)
    space = DenseSpace(np.abs(rows * 30).round(), metric).having(
        mixed=Mixed(np.abs(rows[:, :2]), (rows[:, 2:] > 0).astype(np.int32), np.array([2.0])),
        known=Known(truth, tuple("abcd")),
    )
    algorithm = CATALOG[method].build({} if method == "lvq" else {"k": 4})
    result = algorithm.run(space, Monitor()).renumbered(np.array([2, 0, 3, 1]))

    placed = algorithm.place(space.take(np.tile(np.arange(200), 2)), 200, result)

    np.testing.assert_array_equal(placed, result.labels)


@pytest.mark.parametrize("method", ["kmedians", "kmedoids", "kcenter", "kprototypes"])
def test_a_new_row_between_two_centres_goes_where_its_twin_went(method):
    rows = np.random.default_rng(0).integers(2, size=(200, 6)).astype(float)
    space = DenseSpace(rows, "hamming" if method == "kprototypes" else "manhattan")
    algorithm = CATALOG[method].build({"k": 4})
    result = algorithm.run(space, Monitor()).renumbered(np.array([2, 0, 3, 1]))

    placed = algorithm.place(space.take(np.tile(np.arange(200), 2)), 200, result)

    np.testing.assert_array_equal(placed, result.labels)


@pytest.mark.parametrize("seed", range(6))
def test_the_geometric_median_has_the_least_sum_of_distances(seed):
    rows = np.repeat(scattered(seed, 7), [1 + seed, 1, 1, 2, 1, 1, 1], axis=0)
    options = {"xatol": 1e-10, "fatol": 1e-12}
    best = minimize(
        lambda at: cdist(rows, [at]).sum(), [0, 0], method="Nelder-Mead", options=options
    )

    result = covey.cluster(rows, "kmedians", k=1)

    assert result.objective == pytest.approx(best.fun, rel=1e-8)
    assert result.objective == pytest.approx(cdist(rows, result.centers).sum())


@pytest.mark.parametrize("rounded", [False, True])
def test_under_manhattan_distance_centres_are_column_medians(rounded):
    rows = overlapping_groups(501, 4, 5)[0].round(0 if rounded else 9)

    result = covey.cluster(rows, "kmedians", k=5, metric="manhattan")

    medians = [np.median(rows[result.labels == label], axis=0) for label in range(5)]
    np.testing.assert_allclose(result.centers, medians)
    assert result.objective == pytest.approx(cdist(rows, medians, "cityblock").min(axis=1).sum())


@pytest.mark.parametrize("name", ["usarrests", "iris", "ruspini", "random300"])
def test_medoids_are_at_least_as_good_as_those_of_r(name):
    rows, answers = reference(name)

    for restarts in (1, None):
        result = covey.cluster(rows, "kmedoids", k=answers["pam"]["k"], restarts=restarts)
        assert result.objective <= answers["pam"]["total_distance"] * (1 + 1e-12)
        np.testing.assert_array_equal(result.centers, rows[result.medoids])


def test_medoids_of_gower_distances_are_at_least_as_good_as_those_of_r():
    answers = json.loads(reference_file("mixed.json").read_text())

    result = covey.cluster(
        squareform(answers["gower"]["distances"]), "kmedoids", metric="precomputed"
    )

    assert result.objective <= answers["pam"]["total_distance"] * (1 + 1e-12)


@pytest.mark.parametrize(
    ("count", "columns", "metric"),
    [
        (60, 2, "euclidean"),
        (90, 40, "cosine"),
        (70, 3, "chebyshev"),
        (2100, 2, "cityblock"),
        (2100, 3, "euclidean"),
        (900, 20, "cosine"),
    ],
)
def test_no_swap_improves_the_medoids(count, columns, metric):
    rows = np.random.default_rng(0).normal(size=(count, columns))
    distances = cdist(rows, rows, metric)

    result = covey.cluster(rows, "kmedoids", k=4, metric=metric, restarts=2)

    assert result.objective == pytest.approx(distances[result.medoids].min(axis=0).sum())
    np.testing.assert_array_equal(result.labels, distances[result.medoids].argmin(axis=0))
    for others in combinations(result.medoids, 3):
        totals = np.minimum(distances, distances[list(others)].min(axis=0)).sum(axis=1)
        assert totals.min() >= result.objective - 1e-8


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize(("offset", "outlier"), [(0, 1), (1e4, 1), (0, 1e30)])
def test_screening_never_overprices_a_swap(metric, offset, outlier):
    rows = overlapping_groups(1500, 9, 3)[0] + offset
    rows[-1] *= outlier
    space, candidates = DenseSpace(rows, metric), np.arange(40)
    distances = space.matrix()
    labels, gaps = distances[:3].argmin(axis=0), np.sort(distances[:3], axis=0)[:2].copy()
    without = [np.where(labels == label, gaps[1], gaps[0]) for label in range(3)]
    exact = (np.minimum(distances[candidates, None], without) - gaps[0]).sum(axis=2)

    bounds = least_changes(space, by_cluster(labels, 3), gaps, candidates)

    assert (bounds <= exact).all()
    assert outlier > 1 or (exact - bounds).max() < 1e-3 * gaps[1].sum()


def test_the_sampled_form_of_medoids_is_announced_and_nearly_as_good():
    rows, _ = overlapping_groups(5000, 3, 6)
    full = covey.cluster(rows, "kmedoids", k=6, restarts=2)

    sampled = covey.cluster(rows, "kmedoids", k=6, restarts=2, candidates=120)

    assert not full.notices and "sampled form" in sampled.notices[0].text
    assert sampled.objective == pytest.approx(cdist(rows, sampled.centers).min(axis=1).sum())
    assert sampled.objective <= full.objective * 1.002


@pytest.mark.parametrize("method", ["kmedoids", "kcenter", "minsum"])
def test_sparse_rows_give_what_dense_ones_do(method):
    rows = sparse.random_array((80, 100), density=0.4, rng=0, format="csr")

    result = covey.cluster(rows, method, metric="cosine")

    assert same_grouping(
        result.labels, covey.cluster(rows.toarray(), method, metric="cosine").labels
    )


@pytest.mark.parametrize("recentre", [False, True])
def test_k_center_is_within_twice_the_best(recentre):
    for seed in range(40):
        rows, k = scattered(seed, 11), 1 + seed % 4
        distances = cdist(rows, rows)
        best = min(distances[list(some)].min(axis=0).max() for some in combinations(range(11), k))

        result = covey.cluster(rows, "kcenter", k=k, restarts=1, recentre=recentre, seed=seed)

        gaps = distances[result.medoids].min(axis=0)
        assert best - 1e-12 <= result.objective <= 2 * best + 1e-12
        assert result.objective == pytest.approx(gaps.max())
        np.testing.assert_allclose(
            result.radii, [gaps[result.labels == at].max() for at in range(k)]
        )
        if recentre and k == 1:
            assert result.objective == pytest.approx(best)


def test_the_cover_takes_each_row_that_is_still_uncovered():
    result = covey.cluster([0, 1, 2, 3, 4, 10], "kcenter", radius=1)

    assert result.medoids.tolist() == [0, 2, 4, 5]
    assert result.labels.tolist() == [0, 0, 1, 1, 2, 3]


def test_the_cover_reaches_every_row_from_centres_that_are_apart():
    rows = scattered(0, 800)

    result = covey.cluster(rows, "kcenter", radius=0.3, restarts=3)

    assert np.linalg.norm(rows - result.centers[result.labels], axis=1).max() <= 0.3
    assert pdist(result.centers).min() > 0.3


def test_a_radius_that_needs_too_many_balls_is_refused(monkeypatch):
    monkeypatch.setattr(balls, "MOST_BALLS", 20)

    with pytest.raises(CoveyError, match="more than 20 clusters"):
        covey.cluster(scattered(0, 50), "kcenter", radius=0)


def sum_over_pairs(rows, labels):
    return sum(pdist(rows[labels == label]).sum() for label in np.unique(labels))


@pytest.mark.parametrize("seed", range(5))
def test_min_sum_finds_the_best_grouping_of_a_few_rows(seed):
    rows = scattered(seed, 8)
    labellings = np.array(list(product(range(3), repeat=8)))
    together = labellings[:, :, None] == labellings[:, None, :]

    result = covey.cluster(rows, "minsum", k=3)

    assert result.objective == pytest.approx((together * cdist(rows, rows)).sum((1, 2)).min() / 2)
    assert result.objective == pytest.approx(sum_over_pairs(rows, result.labels))


def test_min_sum_on_many_rows_says_that_it_estimates(monkeypatch):
    rows, _ = overlapping_groups(4000, 2, 3)
    exact = covey.cluster(rows, "minsum", restarts=1)
    monkeypatch.setattr(minsum, "all_pairs_limit", lambda _: 3000)

    result = covey.cluster(rows, "minsum", restarts=1)

    assert exact.objective == pytest.approx(sum_over_pairs(rows, exact.labels))
    assert not exact.notices and "estimate" in result.notices[0].text
    assert result.objective == pytest.approx(sum_over_pairs(rows, result.labels), rel=0.05)
    assert sum_over_pairs(rows, result.labels) <= exact.objective * 1.01


def prototype_cost(numbers, codes, labels, gamma):
    total = 0.0
    for label in np.unique(labels):
        own = labels == label
        total += ((numbers[own] - numbers[own].mean(axis=0)) ** 2).sum()
        for line in codes[own].T:
            total += gamma * ((line >= 0).sum() - np.bincount(line[line >= 0], minlength=1).max())
    return total


@pytest.mark.parametrize("number_columns", [0, 2])
def test_prototypes_find_the_best_grouping_of_a_few_rows(number_columns):
    random = np.random.default_rng(3)
    numbers, codes = random.normal(size=(9, number_columns)), random.integers(-1, 3, (9, 4))
    space = DenseSpace(np.hstack((numbers, codes), dtype=float))
    space = space.having(mixed=Mixed(numbers, codes, np.full(4, 2.0)))
    labellings = np.array(list(product(range(2), repeat=9)))

    result = CATALOG["kprototypes"].build({"k": 2, "gamma": 0.25}).run(space, Monitor())

    assert result.objective == pytest.approx(prototype_cost(numbers, codes, result.labels, 1))
    assert result.objective == pytest.approx(
        min(prototype_cost(numbers, codes, labels, 1) for labels in labellings)
    )


def test_category_codes_in_an_array_are_not_taken_for_amounts():
    rows = np.array([[0.0, 1, 1], [0.1, 1, 1], [0.0, 2, 2], [0.1, 2, 2], [0.1, 2, 900]])

    result = covey.cluster(rows, "kprototypes", k=2, categorical=[1, 2], gamma=1)

    assert same_grouping(result.labels, [0, 0, 1, 1, 1])
    with pytest.raises(CoveyError, match="from 0 to 2"):
        covey.cluster(rows, "kprototypes", k=2, categorical=[3])


@pytest.mark.parametrize("name", ["iris", "random300"])
def test_lvq_trains_as_r_does(name):
    rows, answers = reference(name)
    expected = answers["lvq1"]
    classes = np.unique(expected["classes"], return_inverse=True)[1]
    first, orders = (
        np.array(expected["start_rows"]) - 1,
        np.split(np.array(expected["order"]) - 1, 3),
    )

    *_, prototypes = training_rounds(
        rows, classes, rows[first], classes[first], orders, expected["alpha"], Monitor()
    )

    np.testing.assert_allclose(prototypes, expected["prototypes"], atol=1e-10)


def test_lvq_labels_the_rows_that_have_none():
    rows = np.random.default_rng(0).uniform(-1, 1, (1200, 2))
    truth = np.where(rows[:, 0] * rows[:, 1] > 0, "same", "opposite")
    given = [name if row % 3 == 0 else None for row, name in enumerate(truth)]

    result = covey.cluster(rows, "lvq", labels=given)

    assert (np.array(result.given_names)[result.labels] == truth).mean() > 0.9
    assert result.figures["Labelled rows"] == 400


@pytest.mark.parametrize("blank", [-1, np.nan, None])
def test_lvq_keeps_the_numbers_of_numbered_labels(blank):
    result = covey.cluster([0, 1, 2, 10, 11, 12], "lvq", labels=[1, blank, blank, blank, 0, blank])

    assert result.labels.tolist() == [1, 1, 1, 0, 0, 0]
    assert result.given_names == ("0", "1")


@pytest.mark.parametrize(
    ("labels", "message"),
    [(None, "label column"), ([0, 0, -1], "two different"), ([0, 1], "each of the 3 rows")],
)
def test_lvq_refuses_labels_it_cannot_learn_from(labels, message):
    with pytest.raises(CoveyError, match=message):
        covey.cluster([1, 2, 3], "lvq", labels=labels)


@pytest.mark.parametrize("method", ["kmedians", "kprototypes"])
def test_a_weight_counts_as_that_many_rows(method):
    rows, _ = overlapping_groups(120, 2, 3, spread=8)
    repeats = np.random.default_rng(0).integers(1, 9, 120)
    weighted = covey.cluster(rows, method, k=3, weights=repeats)
    repeated = covey.cluster(np.repeat(rows, repeats, axis=0), method, k=3)
    assert weighted.objective == pytest.approx(repeated.objective, rel=1e-5)


def test_swapping_ends_where_a_distance_rounds_differently_each_time():
    class Unsteady(DenseSpace):
        def fill(self, rows, others, out):
            super().fill(rows, others, out)
            out *= 1 - 1e-7 if len(out) != 3 else 1  # any candidate seems nearer than a medoid

    space = Unsteady(np.repeat(overlapping_groups(60, 2, 3)[0], 2, axis=0))
    steps = swap_steps(Medoids(space, np.arange(3)), np.arange(len(space)), Monitor())
    assert len(list(islice(steps, 200))) < 50
