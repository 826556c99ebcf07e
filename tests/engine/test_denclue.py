import numpy as np
import pytest
from scipy.cluster.hierarchy import fclusterdata
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

import covey
from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from tests.groups import overlapping_groups, same_grouping


def bells(places, rows, bandwidth):
    return np.exp(-cdist(places, rows, "sqeuclidean") / (2 * bandwidth**2))


def climbed_by_brute_force(rows, bandwidth):
    places = rows
    for _ in range(300):
        weights = bells(places, rows, bandwidth)
        places = weights @ rows / weights.sum(axis=1, keepdims=True)
    return places


@pytest.mark.parametrize(
    ("columns", "bandwidth"), [(1, 0.4), (2, 0.4), (2, 1.0), (5, 1.0), (12, 2)]
)
def test_peaks_and_noise_are_those_of_brute_force(columns, bandwidth):
    rows = overlapping_groups(250, columns, 5)[0]
    ends = climbed_by_brute_force(rows, bandwidth)
    dense = bells(ends, rows, bandwidth).sum(axis=1) >= 4
    peaks = fclusterdata(ends, bandwidth / 10, "distance")
    found = covey.cluster(rows, "denclue", bandwidth=bandwidth, min_density=4, valley=0)
    assert np.array_equal(found.labels >= 0, dense)
    assert same_grouping(found.labels[dense], peaks[dense])
    assert np.allclose(found.centers[found.labels[dense]], ends[dense], atol=bandwidth / 50)
    assert found.figures["Highest peak"] == pytest.approx(
        bells(ends, rows, bandwidth).sum(axis=1).max(), rel=1e-4
    )


def test_two_peaks_join_unless_the_dip_between_them_is_deep_enough():
    rows = np.repeat([[0.0], [3.0]], 20, axis=0)
    density = bells(np.linspace(0, 3, 301)[:, None], rows, 1).sum(axis=1)
    dip = 1 - density[150] / density.max()
    for valley, clusters in ((dip - 0.01, 2), (dip + 0.01, 1)):
        assert covey.cluster(rows, "denclue", bandwidth=1, valley=valley).clusters == clusters
    apart = covey.cluster(rows, "denclue", bandwidth=1, valley=1, min_density=density[150] + 1)
    assert apart.clusters == 2


def test_dense_ground_links_peaks_into_any_shape():
    random = np.random.default_rng(0)
    truth, angles = np.arange(1200) % 2, random.uniform(0, 2 * np.pi, 1200)
    rows = random.normal(2 + 3 * truth, 0.1)[:, None] * np.column_stack(
        (np.cos(angles), np.sin(angles))
    )
    found = covey.cluster(rows, "denclue", bandwidth=0.3, valley=1, min_density=1)
    assert same_grouping(found.labels, truth)


def test_climbers_start_at_the_rows_and_never_go_down():
    rows, seen = overlapping_groups(300, 2, 3)[0] + 1000, []
    found = covey.cluster(rows, "denclue", bandwidth=1, monitor=Monitor(on_snapshot=seen.append))
    assert np.allclose(seen[0].climbers, rows)
    heights = np.array([bells(each.climbers, rows, 1).sum(axis=1) for each in seen[:-1]])
    assert (heights[1:] > heights[:-1] * 0.999).all()
    assert heights[-1].mean() > 1.2 * heights[0].mean()
    assert np.array_equal(seen[-1].labels, found.labels)


@pytest.mark.parametrize(("columns", "said"), [(2, "as one"), (5, "random 10,000")])
def test_many_rows_climb_through_stand_ins_and_a_notice_says_so(columns, said):
    rows, truth = overlapping_groups(15_000, columns, 3, spread=20)
    found = covey.cluster(np.vstack((rows, np.full(columns, 500))), "denclue", bandwidth=1)
    assert adjusted_rand_score(truth, found.labels[:-1]) > 0.99
    assert found.labels[-1] == -1
    assert said in found.notices[0].text


@pytest.mark.parametrize("bandwidth", [1e-300, np.inf])
def test_an_absurd_bandwidth_is_refused(bandwidth):
    with pytest.raises(CoveyError, match="out of all proportion"):
        covey.cluster(np.eye(3), "denclue", bandwidth=bandwidth)


@pytest.mark.parametrize("piles", [2, 3, 6])
def test_a_few_much_repeated_rows_are_each_a_cluster(piles):
    truth = np.arange(30 * piles) % piles
    assert same_grouping(covey.cluster(np.eye(6)[truth] * 40, "denclue").labels, truth)


def test_a_distance_that_is_not_used_is_mentioned():
    result = covey.cluster(overlapping_groups(60, 2, 2)[0], "denclue", metric="manhattan")
    assert any("not by Manhattan" in notice.text for notice in result.notices)
