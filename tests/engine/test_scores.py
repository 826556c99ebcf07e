import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment, minimize
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist, pdist
from sklearn import metrics

import covey
from covey.core.errors import Cancelled, CoveyError
from covey.core.monitor import Monitor
from covey.quality.assessment import assess
from covey.quality.choosing import choose_k, recipe_with_k
from covey.quality.solutions import solutions
from covey.runs.comparison import compare
from covey.runs.recipe import run_recipe
from covey.scores.agreement import agreement
from covey.scores.catalog import SCORES, Scorer, exact_score
from covey.scores.silhouette import sweep
from covey.spaces.dense import DenseSpace
from tests.groups import overlapping_groups
from tests.runs import dataset_of, opened, run_of, sample
from tests.shared_data import reference

PEERS = {
    "silhouette": metrics.silhouette_score,
    "calinski_harabasz": metrics.calinski_harabasz_score,
    "davies_bouldin": metrics.davies_bouldin_score,
}


@pytest.mark.parametrize("name", PEERS)
@pytest.mark.parametrize(("rows", "columns", "groups"), [(12, 1, 5), (300, 7, 4), (1300, 3, 40)])
def test_scores_match_scikit_learn(name, rows, columns, groups):
    x, labels = overlapping_groups(rows, columns, groups)
    assert covey.score(x, labels, name) == pytest.approx(PEERS[name](x, labels), rel=1e-7)


@pytest.mark.parametrize("name", PEERS)
def test_sparse_rows_score_as_dense_ones_do(name):
    x, labels = overlapping_groups(120, 80, 3)
    x[x < 2] = 0
    assert covey.score(csr_array(x), labels, name) == pytest.approx(PEERS[name](x, labels))


@pytest.mark.parametrize("metric", ["manhattan", "cosine", "chebyshev", "precomputed"])
def test_the_silhouette_follows_the_distance(metric):
    x, labels = overlapping_groups(150, 4, 3)
    x = cdist(x, x) if metric == "precomputed" else x
    expected = metrics.silhouette_score(x, labels, metric=metric)
    assert covey.score(x, labels, metric=metric) == pytest.approx(expected)


def test_silhouette_widths_match_r():
    x, answers = reference("usarrests")
    labels = np.array(answers["silhouette"]["labels"]) - 1
    widths = sweep(DenseSpace(x), labels, Monitor()).silhouettes
    np.testing.assert_allclose(widths, answers["silhouette"]["widths"], atol=1e-9)


def test_noise_is_not_scored_as_a_cluster():
    x, labels = np.array([[0.0], [2], [8], [10], [30]]), np.array([0, 0, 1, 1, 2])
    widths = sweep(DenseSpace(x), labels, Monitor()).silhouettes
    np.testing.assert_allclose(widths, [7 / 9, 5 / 7, 5 / 7, 7 / 9, 0])
    assert covey.score(x, labels) == pytest.approx(0.596825, abs=1e-6)
    noisy = covey.score([0, 2, 8, 10, 30, -50, 90], [*labels, -1, -1])
    assert noisy == pytest.approx(0.596825, abs=1e-6)


def test_the_noise_share_stands_beside_the_silhouette():
    run = run_of(dataset_of(x=[0.5, 2.5, 8.5, 10.5, -50, 90]), "dbscan", eps=2.1, min_samples=2)
    found = assess(run, Monitor())
    assert found.noise_share == pytest.approx(1 / 3)
    assert found.score("silhouette").value == pytest.approx((7 / 9 + 5 / 7) / 2)


def test_the_silhouette_takes_memory_for_rows_not_pairs():
    x = np.random.default_rng(0).random((50_000, 2))
    labels = covey.cluster(x, "kmeans", k=4).labels
    covey.score(x[:100], labels[:100])
    tracemalloc.start()
    value = covey.score(x, labels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert value == pytest.approx(metrics.silhouette_score(x[:2000], labels[:2000]), abs=0.02)
    assert peak < 500e6


def test_the_silhouette_can_be_stopped():
    x, labels = overlapping_groups(50_000, 2, 4)
    monitor = Monitor(on_progress=lambda *_: monitor.cancel())
    with pytest.raises(Cancelled):
        exact_score(DenseSpace(x), labels, "silhouette", monitor)


def test_dunn_and_the_four_criteria_match_brute_force():
    x, labels = overlapping_groups(200, 3, 4)
    groups = [x[labels == label] for label in range(4)]

    def least_distance(rows):
        return minimize(lambda point: cdist(rows, [point]).sum(), rows.mean(axis=0)).fun

    gap = min(cdist(*pair).min() for pair in combinations(groups, 2))
    expected = {
        "dunn": gap / max(pdist(rows).max() for rows in groups),
        "minsum": sum(pdist(rows).sum() for rows in groups),
        "kmedian": sum(map(least_distance, groups)),
        "kmeans": sum(len(rows) * rows.var(axis=0).sum() for rows in groups),
        "kcenter": max(cdist(rows, rows).max(axis=1).min() for rows in groups),
    }
    assert {name: covey.score(x, labels, name) for name in expected} == pytest.approx(expected)


def test_dbcv_of_two_short_lines():
    """A line's widest link is an end's core distance, and the lines' middles are 10 apart."""
    x = [(along, 0) for along in (0, 1, 2, 10, 11, 12)]
    core = ((1 / 1**2 + 1 / 2**2) / 2) ** (-1 / 2)
    assert covey.score(x, [0, 0, 0, 1, 1, 1], "dbcv") == pytest.approx((10 - core) / 10)


def test_dbcv_does_not_reward_calling_rows_noise():
    x = [(along, 0) for along in (0, 1, 2, 10, 11, 12, 5, 7)]
    whole = covey.score(x[:6], [0, 0, 0, 1, 1, 1], "dbcv")
    assert covey.score(x, [0, 0, 0, 1, 1, 1, -1, -1], "dbcv") == pytest.approx(whole * 6 / 8)


def test_dbcv_prefers_rings_to_halves_where_the_silhouette_does_not():
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, 400)
    rings = np.arange(400) % 2
    x = (1 + 2 * rings[:, None]) * np.column_stack((np.cos(angles), np.sin(angles)))
    halves = (x[:, 0] > 0).astype(int)
    assert covey.score(x, rings, "dbcv") > 0.4 > 0 > covey.score(x, halves, "dbcv")
    assert covey.score(x, rings) < covey.score(x, halves)


def test_scores_that_cannot_be_had_are_refused():
    with pytest.raises(CoveyError, match="two clusters"):
        covey.score(np.eye(4), [0, 0, 0, 0])
    with pytest.raises(CoveyError, match="silhouette"):
        covey.score(np.eye(4), [0, 0, 1, 1], "beauty")


def test_a_sampled_score_says_so_and_is_close():
    x, labels = overlapping_groups(11_000, 2, 3)
    scorer = Scorer(DenseSpace(x), labels, Monitor(), exact=False)
    for name in ("silhouette", "minsum", "kmedian"):
        scored = scorer.measure(name)
        assert "10,000 sampled rows" in scored.text
        assert scored.value == pytest.approx(covey.score(x, labels, name), rel=0.02, abs=0.01)
    assert scorer.measure("kmeans").sample is None


@pytest.mark.parametrize("seed", range(4))
def test_agreement_matches_scikit_learn(seed):
    random = np.random.default_rng(seed)
    first = random.integers(0, 4, 300)
    second = np.where(random.random(300) < 0.6, first, random.integers(0, 6, 300))
    found = agreement(first, second, tuple("abcd"), tuple("uvwxyz"))
    table = metrics.cluster.contingency_matrix(first, second)
    (_, only_second), (only_first, both) = metrics.pair_confusion_matrix(first, second)
    np.testing.assert_array_equal(found.table, table)
    assert [each.value for each in found.scores] == pytest.approx(
        [
            metrics.adjusted_rand_score(first, second),
            metrics.normalized_mutual_info_score(first, second),
            table.max(axis=1).sum() / 300,
            both / (both + only_first + only_second),
            metrics.fowlkes_mallows_score(first, second),
            table[linear_sum_assignment(table, maximize=True)].sum() / 300,
        ]
    )


def test_comparing_runs_tells_where_rows_moved():
    dataset = dataset_of(x=[0.5, 1, 2, 3, 20, 21, 22, 29, 30])
    found = compare(run_of(dataset, k=2), run_of(dataset, k=3))
    assert found.moved.tolist() == [7, 8]
    assert found.sentence.startswith("2 rows of 9 moved")


@pytest.fixture(scope="module")
def penguins():
    return run_of(opened(sample("Penguins")), k=3)


def test_an_assessment_has_every_score_with_one_value(penguins):
    found = assess(penguins, Monitor())
    x, labels = penguins.prepared.space.vectors(), penguins.clustering.labels
    assert [each.score.name for each in found.scores] == list(SCORES)
    for each in found.scores:
        assert each.value == pytest.approx(covey.score(x, labels, each.score.name))
        assert each.sample is None
    plot = found.silhouettes
    assert plot.mean == found.score("silhouette").value
    widths = penguins.over_table(metrics.silhouette_samples(x, labels), np.nan)
    np.testing.assert_allclose(plot.values, widths[plot.rows], atol=1e-7)
    assert found.label_column == "species"
    assert found.agreement.table.sum(axis=1).tolist() == penguins.sizes.tolist()


def test_the_chart_over_k_agrees_with_the_runs_that_it_starts(penguins):
    choice = choose_k(penguins, Monitor())
    clicked = run_recipe(penguins.dataset, recipe_with_k(penguins, 4), Monitor())
    values = {each.score.name: each.values[choice.ks.index(4)] for each in choice.curves}
    assert values["elbow"] == pytest.approx(clicked.clustering.objective)
    assert values["silhouette"] == assess(clicked, Monitor()).score("silhouette").value


@pytest.mark.parametrize("method", ["kmeans", "agnes", "gmm", "spectral", "hdbscan"])
def test_every_curve_points_to_four_plain_groups(method):
    corners = np.array([[0, 0], [12, 0], [0, 12], [12, 12]])
    x = corners[np.arange(200) % 4] + np.random.default_rng(0).normal(size=(200, 2))
    choice = choose_k(run_of(dataset_of(x=x[:, 0], y=x[:, 1]), method), Monitor())
    suggested = {each.score.name: each.suggested for each in choice.curves}
    assert len(suggested) == 6
    assert set(suggested.values()) == {4}, suggested


@pytest.mark.parametrize("method", ["kmeans", "agnes", "hdbscan"])
def test_solutions_show_how_clusters_split_and_which_number_is_steady(method):
    x = np.random.default_rng(0).normal(size=(90, 2)) + 12 * np.eye(3, 2)[np.arange(90) % 3]
    run = run_of(
        dataset_of(x=x[:, 0], y=x[:, 1]), method, **({} if method == "hdbscan" else {"k": 3})
    )
    found = solutions(run, Monitor())
    assert [each.run.clustering.clusters for each in found] == list(range(2, 9))
    assert found[1].run is run
    assert sorted(found[1].flows.ravel()) == [0, 0, 0, 30, 30, 30]
    assert found[1].steadiness == 1 > found[-1].steadiness
