import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn import cluster as sk
from sklearn.metrics import adjusted_rand_score

import covey
from covey.algorithms.dbscan import DBSCAN
from covey.algorithms.denclue import DENCLUE
from covey.algorithms.hdbscan import HDBSCAN
from covey.algorithms.optics import OPTICS
from covey.core.errors import Cancelled, CoveyError
from covey.core.monitor import Monitor
from covey.kernels import using_threads
from covey.spaces.dense import DenseSpace
from covey.spaces.from_array import space_of
from tests.groups import overlapping_groups, same_grouping
from tests.shared_data import labelled

random = np.random.default_rng(0)
GROUPS = overlapping_groups(900, 2, 6, spread=6)[0]
SPACES = {
    "plain": (GROUPS, "euclidean"),
    "six columns": (overlapping_groups(700, 6, 5)[0], "euclidean"),
    "wide": (overlapping_groups(400, 70, 4, spread=1)[0], "euclidean"),
    "grid": (random.integers(12, size=(900, 3)), "euclidean"),
    "repeats": (random.geometric(0.3, size=(800, 2)), "manhattan"),
    "chebyshev": (GROUPS, "chebyshev"),
    "cosine": (overlapping_groups(500, 4, 5)[0], "cosine"),
    "globe": (GROUPS * 3, "great-circle"),
    "hamming": (random.integers(3, size=(400, 6)), "hamming"),
    "gower": (GROUPS[:400], "gower"),
    "sparse": (csr_array(overlapping_groups(300, 20, 4)[0].clip(1) - 1), "cosine"),
    "matrix": (cdist(GROUPS[:300], GROUPS[:300]), "precomputed"),
}
METHODS = ("dbscan", "optics", "hdbscan", "denclue")


@pytest.fixture(params=SPACES)
def space(request):
    return space_of(*SPACES[request.param])[0]


def watching():
    return Monitor(on_snapshot=lambda snapshot: None)


@pytest.mark.parametrize("min_samples", [1, 5, 40])
@pytest.mark.parametrize("share", [0.1, 0.6, 0.97])
def test_dbscan_agrees_with_scikit_learn_and_borders_join_the_nearest_core(
    space, min_samples, share
):
    matrix = space.matrix()
    eps = np.quantile(np.sort(matrix)[:, max(min_samples - 1, 1)], share) * 1.000001 + 1e-9
    expected = sk.DBSCAN(eps, min_samples=min_samples, metric="precomputed").fit(matrix)
    cores = expected.core_sample_indices_
    found = DBSCAN(eps, min_samples).run(space, Monitor())
    assert np.array_equal(np.flatnonzero(found.core), cores)
    assert np.array_equal(found.labels < 0, expected.labels_ < 0)
    assert same_grouping(found.labels[cores], expected.labels_[cores])
    nearest = found.labels[cores[matrix[:, cores].argmin(axis=1)]]
    assert np.array_equal(found.labels[found.labels >= 0], nearest[found.labels >= 0])
    dragged = DBSCAN(eps, min_samples).adjust(
        space, DBSCAN(2 * eps, min_samples).run(space, watching()), Monitor()
    )
    assert np.array_equal(dragged.labels, found.labels)
    assert np.array_equal(dragged.outlier_scores, found.outlier_scores)


@pytest.mark.parametrize("eps", [0.03, 0.08, 0.4])
def test_dbscan_on_many_rows_agrees_with_scikit_learn_on_any_number_of_threads(eps):
    rows = overlapping_groups(20_001, 2, 8)[0]
    expected = sk.DBSCAN(eps, min_samples=6).fit(rows)
    with using_threads(4):
        found = covey.cluster(rows, "dbscan", eps=eps, min_samples=6)
    with using_threads(1):
        watched = covey.cluster(rows, "dbscan", eps=eps, min_samples=6, monitor=watching())
    assert np.array_equal(np.flatnonzero(found.core), expected.core_sample_indices_)
    assert same_grouping(found.labels[found.core], expected.labels_[found.core])
    assert np.array_equal(found.labels, watched.labels)


@pytest.mark.parametrize("monitor", [Monitor(), watching()])
def test_a_row_exactly_at_the_radius_is_a_neighbour(monitor):
    diagonal = np.arange(4)[:, None] * np.ones(3)
    found = covey.cluster(diagonal, "dbscan", eps=np.sqrt(3), min_samples=2, monitor=monitor)
    assert found.labels.tolist() == [0, 0, 0, 0]


def test_dbscan_tells_large_times_apart():
    times = 1_800_000_000 + np.array([0, 1, 2, 10, 11, 12])
    assert (
        covey.cluster(times, "dbscan", eps=1.5, min_samples=2).labels.tolist() == [0] * 3 + [1] * 3
    )


def test_dbscan_with_a_huge_radius_needs_linear_memory():
    rows = np.random.default_rng(0).random((200_000, 2))
    covey.cluster(rows[:100], "dbscan", eps=2)
    tracemalloc.start()
    found = covey.cluster(rows, "dbscan", eps=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found.clusters, found.noise) == (1, 0)
    assert peak < 200 * len(rows)


@pytest.mark.parametrize("method", METHODS)
def test_stop_works_once_work_is_under_way(method):
    monitor = Monitor(on_progress=lambda stage, share: share and monitor.cancel())
    with pytest.raises(Cancelled):
        covey.cluster(overlapping_groups(20_000, 2, 3)[0], method, monitor=monitor)


@pytest.mark.parametrize("name", ["fcps_chainlink", "fcps_lsun", "fcps_target"])
@pytest.mark.parametrize("standardised", [False, True])
def test_dbscan_recovers_the_shapes_with_nothing_set(name, standardised):
    rows, truths = labelled(name)
    rows = rows / rows.std(axis=0) if standardised else rows
    found = covey.cluster(rows, "dbscan")
    assert adjusted_rand_score(truths[0], found.labels) >= 0.95
    assert np.array_equal(covey.cluster(rows, "dbscan", **found.chosen).labels, found.labels)


@pytest.mark.parametrize("min_samples", [1, 4, 30])
def test_every_step_of_optics_goes_to_a_row_that_is_easiest_to_reach(space, min_samples):
    matrix = space.matrix()
    core = np.sort(matrix)[:, min_samples - 1]
    found = OPTICS(min_samples).run(space, Monitor())
    assert np.array_equal(np.sort(found.ordering), np.arange(len(space)))
    reach, waiting, steps = np.full(len(space), np.inf), np.ones(len(space), bool), []
    for row in found.ordering:
        steps.append((reach[row], reach[waiting].min()))
        waiting[row] = False
        reach = np.minimum(reach, np.maximum(matrix[row], core[row]))
    assert np.allclose(np.transpose(steps), found.reachability[found.ordering])


@pytest.mark.parametrize(("seed", "min_samples"), [(0, 3), (1, 5), (2, 12)])
def test_optics_agrees_with_scikit_learn(seed, min_samples):
    rows = overlapping_groups(400, 2, 6, seed, spread=6)[0]
    expected = sk.OPTICS(min_samples=min_samples).fit(rows)
    found = covey.cluster(rows, "optics", min_samples=min_samples)
    assert np.array_equal(found.ordering, expected.ordering_)
    assert np.allclose(found.reachability, expected.reachability_)
    plot = {"reachability": expected.reachability_, "ordering": expected.ordering_}
    for eps in (0.3, 0.7, 2.0):
        labels = sk.cluster_optics_dbscan(**plot, core_distances=expected.core_distances_, eps=eps)
        dragged = OPTICS(min_samples, eps=eps).adjust(DenseSpace(rows), found, Monitor())
        assert np.array_equal(dragged.labels, labels)
    plot |= {"predecessor": expected.predecessor_, "min_samples": min_samples}
    for xi in (0.005, 0.02, 0.05, 0.1, 0.3):
        for size in (2, 8, 30):
            labels, _ = sk.cluster_optics_xi(**plot, xi=xi, min_cluster_size=size)
            method = OPTICS(min_samples, xi=xi, min_cluster_size=size)
            assert np.array_equal(method.adjust(DenseSpace(rows), found, Monitor()).labels, labels)


@pytest.mark.parametrize("selection", ["eom", "leaf"])
@pytest.mark.parametrize("size", [3, 10, 40])
def test_hdbscan_is_scikit_learns_where_nothing_is_tied(selection, size):
    settings = {"min_cluster_size": size, "min_samples": 1}
    expected = sk.HDBSCAN(**settings, cluster_selection_method=selection, copy=True).fit(GROUPS)
    found = covey.cluster(GROUPS, "hdbscan", **settings, selection=selection)
    assert same_grouping(found.labels, expected.labels_)
    assert np.allclose(found.strengths, expected.probabilities_)


@pytest.mark.parametrize("name", ["plain", "six columns", "wide", "cosine", "gower", "sparse"])
def test_hdbscan_agrees_with_scikit_learn_up_to_ties(name):
    space = space_of(*SPACES[name])[0]
    expected = sk.HDBSCAN(15, metric="precomputed", copy=True).fit(space.matrix())
    assert adjusted_rand_score(HDBSCAN(15).run(space, Monitor()).labels, expected.labels_) > 0.98


def test_row_order_never_changes_hdbscans_groups(space):
    method = HDBSCAN(8, 4)
    found = method.run(space, Monitor())
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(len(space))
        shuffled = method.run(space.take(order), Monitor())
        assert same_grouping(shuffled.labels, found.labels[order])
        assert np.array_equal(shuffled.labels < 0, found.labels[order] < 0)
        assert np.allclose(shuffled.outlier_scores, found.outlier_scores[order])


def test_the_condensed_tree_accounts_for_every_row(space):
    found, rows = HDBSCAN(8, 4).run(space, Monitor()), len(space)
    parents, children, levels, sizes = found.condensed_tree.T
    assert np.isfinite(found.condensed_tree).all()
    assert np.array_equal(children, np.delete(np.arange(len(children) + 1), rows))
    held = np.bincount(parents.astype(int) - rows, sizes)
    assert np.array_equal(held, np.append(rows, sizes[rows:]))
    births = np.append(0, levels[rows:])[parents.astype(int) - rows]
    stabilities = np.bincount(parents.astype(int) - rows, sizes * (levels - births))
    assert np.allclose(found.details["stabilities"], stabilities)
    labels = found.labels[found.details["selected_rows"]]
    assert np.array_equal(held[found.details["selected_nodes"] - rows], found.sizes[labels])


def test_hdbscan_on_repeats_is_finite():
    found = covey.cluster([1] * 7 + [4] * 6 + [30], "hdbscan", min_cluster_size=4, min_samples=4)
    assert same_grouping(found.labels, [0] * 7 + [1] * 6 + [2])
    assert found.labels[-1] == -1
    for values in (found.strengths, found.outlier_scores, found.details["stabilities"]):
        assert np.isfinite(values).all()


def test_hdbscan_makes_one_cluster_only_if_allowed():
    rows = np.random.default_rng(0).normal(size=(300, 2))
    alone = covey.cluster(rows, "hdbscan", min_cluster_size=100)
    assert alone.clusters == 0
    assert "every row is noise" in alone.notices[0].text
    assert (
        covey.cluster(rows, "hdbscan", min_cluster_size=100, allow_single_cluster=True).clusters
        == 1
    )


@pytest.mark.parametrize(
    ("method", "changes"),
    [
        (HDBSCAN(5, 5), {"min_cluster_size": 60}),
        (HDBSCAN(5), {"min_cluster_size": 60}),
        (HDBSCAN(), {"selection": "leaf"}),
        (DENCLUE(), {"valley": 0.0}),
        (DENCLUE(), {"min_density": 1e9}),
        (OPTICS(), {"xi": 0.03}),
        (OPTICS(eps=0.2), {"eps": None}),
        (DBSCAN(1), {"eps": 0.3}),
        (DBSCAN(0.2), {"eps": None}),
    ],
)
def test_adjusting_gives_what_a_fresh_run_would(method, changes):
    space = DenseSpace(GROUPS)
    earlier = method.run(space, Monitor())
    changed = replace(method, **changes)
    adjusted = changed.adjust(space, earlier.renumbered(earlier.numbering_by_size()), Monitor())
    fresh = changed.run(space, Monitor())
    assert np.array_equal(adjusted.labels, fresh.labels)
    assert not np.array_equal(adjusted.labels, earlier.labels)
    assert (adjusted.chosen, adjusted.notices) == (fresh.chosen, fresh.notices)


@pytest.mark.parametrize("method", METHODS)
def test_the_farthest_noise_is_the_most_unusual_and_later_rows_are_placed(method):
    random = np.random.default_rng(2)
    groups = random.normal(size=(400, 2)) + np.repeat([[0, 0], [12, 0]], 200, axis=0)
    rows = np.vstack((groups, [[6, 30], [6, -60], [6, 120]]))
    found = covey.cluster(rows, method)
    assert found.clusters == 2
    assert found.labels[-3:].tolist() == [-1, -1, -1]
    assert np.argsort(-found.outlier_scores)[:3].tolist() == [402, 401, 400]
    space = DenseSpace(np.vstack((rows, [[0, 0], [12, 0], [50, 50]])))
    placed = covey.algorithms.catalog.method_named(method).build({}).place(space, len(rows), found)
    halves = np.median(found.labels[:400].reshape(2, 200), axis=1)
    assert placed.tolist() == [*halves, -1]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", [1e-20, 1e20])
def test_suggestions_follow_the_scale_of_the_data(method, scale):
    expected = covey.cluster(GROUPS, method).labels
    assert np.array_equal(covey.cluster(GROUPS * scale, method).labels, expected)


@pytest.mark.parametrize("method", METHODS)
def test_every_space_is_clustered_with_nothing_set(method, space):
    found = covey.algorithms.catalog.method_named(method).build({}).run(space, Monitor())
    assert found.sizes.all()
    assert ((found.outlier_scores >= 0) & (found.outlier_scores <= 1)).all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rows", [np.ones((50, 2)), np.eye(2), np.repeat([0, 1, 9], 30)])
def test_tiny_and_repeated_data_behave(method, rows):
    found = covey.cluster(rows, method)
    assert np.isfinite(found.outlier_scores).all()
    kinds = np.unique(rows, axis=0, return_inverse=True)[1].ravel()
    assert len(set(zip(kinds, found.labels, strict=True))) == kinds.max() + 1
    assert np.array_equal(covey.cluster(rows, method, **found.chosen).labels, found.labels)


@pytest.mark.parametrize("method", METHODS)
def test_wide_data_is_offered_principal_components(method):
    remedies = [each.remedy for each in covey.cluster(SPACES["wide"][0], method).notices]
    assert "components" in remedies
    assert not covey.cluster(GROUPS, method).notices


@pytest.mark.parametrize("method", ["optics", "hdbscan"])
def test_more_neighbours_than_rows_are_refused(method):
    with pytest.raises(CoveyError, match="only 3 rows"):
        covey.cluster(np.eye(3), method, min_samples=4)


@pytest.mark.parametrize("method", ["dbscan", "optics", "denclue"])
def test_rounded_values_do_not_each_become_a_cluster(method):
    truth = np.arange(6000) % 2
    rows = np.random.default_rng(0).normal(30 * truth[:, None], 3, (6000, 2)).round() / (1, 1.7)
    assert adjusted_rand_score(truth, covey.cluster(rows, method).labels) > 0.95


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("method", ["dbscan", "optics"])
def test_one_far_denser_group_does_not_shatter_the_others(method, seed):
    random = np.random.default_rng([7, seed])
    sizes = [random.choice([400, 1200, 3000]), 400, 400, 400]
    truth = np.repeat(np.arange(4), sizes)
    x = random.random((len(truth), 2 + seed % 2))
    x[truth == 0] *= random.choice([0.1, 0.01])
    x[:, 0] += 2 * truth
    found = covey.cluster(x, method)
    assert found.clusters == 4 and found.noise < 0.02 * len(x)
