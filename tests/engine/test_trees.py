"""AGNES, DIANA and Genie against SciPy, R and brute force."""

import itertools

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform

import covey
from covey.algorithms.catalog import method_named
from covey.core import memory
from covey.core.errors import Cancelled, CoveyError
from covey.core.monitor import Monitor
from covey.kernels import using_threads
from covey.spaces.dense import DenseSpace
from tests.groups import overlapping_groups, same_grouping
from tests.shared_data import reference

LINKAGES = ("single", "complete", "average", "weighted", "ward", "centroid", "median")
TREES = {name: ("agnes", {"linkage": name}) for name in LINKAGES} | {
    "diana": ("diana", {}),
    "genie": ("genie", {}),
}


def tree(rows, name, **settings):
    method, fixed = TREES[name]
    return covey.cluster(rows, method, **fixed, **settings)


def assert_same_tree(ours, theirs):
    np.testing.assert_array_equal(ours[:, [0, 1, 3]], theirs[:, [0, 1, 3]])
    np.testing.assert_allclose(ours[:, 2], theirs[:, 2], rtol=1e-9)


def assert_always_merges_a_closest_pair(rows, name, linkage):
    """Holds however ties were broken."""
    squared = name in ("ward", "centroid", "median")
    between = squareform(pdist(rows)) ** (2 if squared else 1)
    np.fill_diagonal(between, np.inf)
    slots, sizes = list(range(len(rows))), np.ones(len(rows))
    for left, right, height, _ in linkage:
        a, b = slots[int(left)], slots[int(right)]
        gap, to_a, to_b, m, n = between[a, b], between[a], between[b], sizes[a], sizes[b]
        assert gap == pytest.approx(between.min(), rel=1e-9, abs=1e-12)
        assert gap == pytest.approx(height**2 if squared else height, rel=1e-9, abs=1e-12)
        between[a] = between[:, a] = {
            "single": np.minimum(to_a, to_b),
            "complete": np.maximum(to_a, to_b),
            "average": (m * to_a + n * to_b) / (m + n),
            "weighted": (to_a + to_b) / 2,
            "ward": ((m + sizes) * to_a + (n + sizes) * to_b - sizes * gap) / (m + n + sizes),
            "centroid": (m * to_a + n * to_b) / (m + n) - m * n * gap / (m + n) ** 2,
            "median": (to_a + to_b) / 2 - gap / 4,
        }[name]
        between[b] = between[:, b] = between[a, a] = np.inf
        sizes[a] += n
        slots.append(a)


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "cosine"])
@pytest.mark.parametrize("name", LINKAGES)
def test_every_linkage_agrees_with_scipy(name, metric):
    rows, _ = overlapping_groups(400, 4, 5)
    expected = hierarchy.linkage(pdist(rows, metric), name)
    assert_same_tree(tree(rows, name, metric=metric).linkage, expected)


@pytest.mark.parametrize(
    "shape", [(2, 1), (3, 2), (17, 3), (2000, 1), (2000, 3), (900, 20), (99, 99)]
)
@pytest.mark.parametrize("name", LINKAGES)
def test_every_linkage_agrees_with_scipy_at_any_shape(name, shape):
    rows = np.random.default_rng(1).normal(size=shape)
    assert_same_tree(tree(rows, name).linkage, hierarchy.linkage(rows, name))


@pytest.mark.parametrize("name", ["ward", "average", "centroid"])
def test_trees_agree_with_scipy_where_few_rows_are_each_others_nearest(name):
    rows = (np.arange(2000) + np.random.default_rng(0).uniform(0, 1e-5, 2000))[:, None] ** 2
    assert_same_tree(tree(rows, name).linkage, hierarchy.linkage(rows, name))


TIED = {
    "grid": np.indices((18, 18)).reshape(2, -1).T * 0.1,
    "repeats": np.random.default_rng(0).integers(0, 5, (400, 3)).astype(float),
    "star": np.vstack([np.zeros(40), np.eye(40)]),
    "equal": np.ones((300, 2)),
}


@pytest.mark.parametrize("table", TIED)
@pytest.mark.parametrize("name", LINKAGES)
def test_ties_still_give_a_right_tree(name, table):
    rows = TIED[table]
    assert_always_merges_a_closest_pair(rows, name, tree(rows, name).linkage)
    from_matrix = tree(squareform(pdist(rows)), name, metric="precomputed")
    assert_always_merges_a_closest_pair(rows, name, from_matrix.linkage)


@pytest.mark.parametrize("table", ["usarrests", "random300"])
@pytest.mark.parametrize("name", LINKAGES)
def test_every_linkage_agrees_with_r(name, table):
    rows, answers = reference(table)
    in_r = {"weighted": "mcquitty", "ward": "ward.D2"}.get(name, name)
    cut = answers["hclust_details"][in_r]["cut"]
    result = tree(rows, name, k=max(cut))
    np.testing.assert_allclose(result.linkage[:, 2], answers["hclust"][in_r], rtol=1e-9)
    assert same_grouping(result.labels, cut)
    if name in answers["agnes"]:
        expected = answers["agnes"][name]["coefficient"]
        assert result.figures["Agglomerative coefficient"] == pytest.approx(expected)


@pytest.mark.parametrize("table", ["usarrests", "random300", "iris", "ruspini"])
def test_diana_agrees_with_r(table):
    rows, answers = reference(table)
    expected, result = answers["diana"], tree(rows, "diana")
    np.testing.assert_allclose(result.linkage[:, 2], expected["heights"], rtol=1e-9)
    assert result.figures["Divisive coefficient"] == pytest.approx(expected["coefficient"])
    cuts = [labels for key, labels in expected.items() if key.startswith("cut")]
    assert cuts
    for labels in cuts:
        assert same_grouping(tree(rows, "diana", k=max(labels)).labels, labels)


def plain_diana_heights(distances):
    heights, waiting = [], [list(range(len(distances)))]
    while waiting:
        rest = waiting.pop()
        if len(rest) == 1:
            continue
        within = distances[np.ix_(rest, rest)]
        heights.append(within.max())
        splinters = [rest.pop(within.sum(axis=1).argmax())]
        while len(rest) > 1:
            to_rest = distances[np.ix_(rest, rest)].sum(axis=1) / (len(rest) - 1)
            gains = to_rest - distances[np.ix_(rest, splinters)].mean(axis=1)
            if gains.max() <= 0:
                break
            splinters.append(rest.pop(gains.argmax()))
        waiting += [rest, splinters]
    return sorted(heights)


@pytest.mark.parametrize("spread", [0, 3, 12])
def test_diana_agrees_with_brute_force_over_many_magnitudes(spread):
    random = np.random.default_rng(spread)
    rows = random.normal(size=(150, 5)) * 10 ** random.uniform(0, spread, (150, 1))
    expected = plain_diana_heights(squareform(pdist(rows)))
    np.testing.assert_allclose(tree(rows, "diana").linkage[:, 2], expected, rtol=1e-9)


def plain_genie(rows, k, threshold):
    distances, labels = squareform(pdist(rows)), np.arange(len(rows))
    for groups in range(len(rows), k, -1):
        names, sizes = np.unique(labels, return_counts=True)
        gini = np.abs(sizes[:, None] - sizes).sum() / 2 / ((groups - 1) * len(rows))
        free = np.isin(labels, names[sizes == sizes.min()]) | (gini <= threshold)
        allowed = np.where(free[:, None] & (labels[:, None] != labels), distances, np.inf)
        first, second = np.unravel_index(allowed.argmin(), allowed.shape)
        labels[labels == labels[second]] = labels[first]
    return labels


@pytest.mark.parametrize("threshold", [0, 0.1, 0.3, 0.7, 1])
def test_genie_agrees_with_brute_force(threshold):
    rows, _ = overlapping_groups(150, 2, 4, seed=3)
    for k in (2, 5, 40):
        result = tree(rows, "genie", k=k, gini_threshold=threshold)
        assert same_grouping(result.labels, plain_genie(rows, k, threshold))
    assert hierarchy.is_monotonic(result.linkage)


@pytest.mark.parametrize("name", TREES)
def test_offsets_units_and_float32_change_nothing(name):
    rows = np.random.default_rng(2).integers(0, 2**20, (300, 3)).astype(float)
    expected = tree(rows, name).linkage
    assert_same_tree(tree(rows + 1.8e15, name).linkage, expected)
    assert_same_tree(tree((rows + 2**23).astype(np.float32), name).linkage, expected)
    for unit in (2.0**-300, 2.0**300):
        assert_same_tree(tree(rows * unit, name).linkage, expected * [1, 1, unit, 1])


@pytest.mark.parametrize("name", TREES)
def test_sparse_rows_and_a_matrix_give_the_same_tree(name):
    rows, _ = overlapping_groups(120, 6, 3)
    expected = tree(rows, name).linkage
    assert_same_tree(tree(csr_array(rows), name).linkage, expected)
    assert_same_tree(tree(squareform(pdist(rows)), name, metric="precomputed").linkage, expected)


@pytest.mark.parametrize("name", TREES)
def test_no_cut_parts_equal_rows(name):
    codes = np.random.default_rng(0).choice(5, 400, p=[0.8, 0.1, 0.05, 0.04, 0.01])
    rows = codes[:, None] ** 2 * 0.1
    assert same_grouping(tree(rows, name, k=5).labels, codes)
    assert tree(rows, name).clusters <= 5
    assert tree(rows * 0, name).clusters == 1
    with pytest.raises(CoveyError, match="only 5 different rows"):
        tree(rows, name, k=6)


@pytest.mark.parametrize("name", TREES)
def test_without_k_clear_groups_are_found_and_reported(name):
    rows = np.random.default_rng(0).normal(size=(240, 4)) + np.repeat(np.eye(4), 60, axis=0) * 30
    result = tree(rows, name)
    assert same_grouping(result.labels, np.repeat(range(4), 60))
    assert result.chosen == {"k": 4}


@pytest.mark.parametrize("settings", [{"k": 7}, {"height": 9.0}, {"k": 2, "height": 0.0}, {}])
def test_adjusting_gives_what_a_new_run_would(settings):
    rows, _ = overlapping_groups(200, 3, 4)
    algorithm = method_named("agnes").build(settings)
    adjusted = algorithm.adjust(DenseSpace(rows), tree(rows, "ward", k=3), Monitor())
    fresh = tree(rows, "ward", **settings)
    np.testing.assert_array_equal(adjusted.labels, fresh.labels)
    assert adjusted.chosen == fresh.chosen
    assert adjusted.clusters == settings.get("k", adjusted.chosen.get("k"))


def test_a_height_cuts_as_in_scipy():
    result = tree(overlapping_groups(200, 3, 4)[0], "average", height=2.5)
    assert same_grouping(result.labels, hierarchy.fcluster(result.linkage, 2.5, "distance"))


@pytest.mark.parametrize("name", ["ward", "average", "centroid", "diana", "genie"])
def test_threads_do_not_change_a_tied_tree(name):
    rows = np.random.default_rng(0).integers(0, 40, (1500, 2)).astype(float)
    with using_threads(1):
        alone = tree(rows, name).linkage
    with using_threads(4):
        np.testing.assert_array_equal(tree(rows, name).linkage, alone)


@pytest.mark.parametrize("name", ["ward", "average", "centroid", "diana", "genie"])
def test_progress_rises_and_stop_works_at_any_report(name):
    rows, shares = overlapping_groups(1200, 3, 4)[0], []
    with using_threads(1):
        tree(rows, name, monitor=Monitor(lambda _, share: shares.append(share or 0)))
    assert shares == sorted(shares)
    assert len(set(shares)) > 3

    def stopping_at(report):
        reports = itertools.count()
        monitor = Monitor(lambda *_: next(reports) == report and monitor.cancel())
        return monitor

    for report in range(0, len(shares) - 2, 2):
        with pytest.raises(Cancelled):
            tree(rows, name, monitor=stopping_at(report))


def test_a_tree_that_would_not_fit_is_refused_naming_those_that_would(monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: 2_000_000)
    rows, _ = overlapping_groups(1100, 3, 4)
    for name in ("average", "complete", "diana"):
        with pytest.raises(CoveyError, match=r"1,100 rows needs .* Ward or single linkage would"):
            tree(rows, name)
    with pytest.raises(CoveyError, match="Ward linkage and Euclidean distance"):
        tree(rows, "ward", metric="manhattan")
    for name in ("ward", "centroid", "median", "single", "genie"):
        assert tree(rows, name, k=4).clusters == 4


def test_ward_says_when_distances_are_not_straight_lines():
    rows, _ = overlapping_groups(30, 3, 2)
    assert "straight lines" in tree(rows, "ward", metric="manhattan").notices[0].text
    assert not tree(rows, "ward").notices


def test_equal_heights_give_exactly_k():
    for k in range(1, 7):
        result = tree(np.arange(6.0), "single", k=k)
        assert result.linkage[:, 2].tolist() == [1] * 5
        assert len(set(result.labels)) == result.clusters == k
        np.testing.assert_array_equal(tree(np.arange(6.0), "single", k=k).labels, result.labels)


def test_a_row_with_no_direction_is_left_out():
    result = tree([[1, 0], [5, 0], [0, 0], [0, 2], [0, 3]], "average", k=2, metric="cosine")
    assert same_grouping(result.labels, [0, 0, -1, 1, 1])
    assert result.labels[2] == -1
    assert result.linkage[:, 2].tolist() == [0, 0, 1]
    assert "direction" in result.notices[0].text


def test_an_inversion_is_cut_by_merge_order():
    result = tree([[0, 0], [10, 0], [5, 9]], "centroid", k=2)
    np.testing.assert_allclose(result.linkage[:, 2], [10, 9])
    assert same_grouping(result.labels, [1, 1, 2])


def test_ward_heights_share_out_the_sum_of_squares():
    heights = tree([0, 2, 7, 15], "ward").linkage[:, 2]
    np.testing.assert_allclose(heights, [2, 6.928203, 14.696938], atol=1e-6)
    assert (heights**2).sum() / 2 == pytest.approx(134)


def test_a_matrix_is_used_as_distances():
    result = tree(squareform([2, 6, 10, 5, 9, 4]), "average", metric="precomputed")
    assert result.linkage[:, 2].tolist() == [2, 4, 7.5]
