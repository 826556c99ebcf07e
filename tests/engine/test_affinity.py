import pytest
from sklearn.cluster import AffinityPropagation
from sklearn.metrics import adjusted_rand_score

import covey
from tests.groups import overlapping_groups


@pytest.mark.parametrize("settings", [{}, {"damping": 0.8}, {"damping": 0.9, "preference": -200}])
@pytest.mark.parametrize("seed", range(3))
def test_the_exemplars_are_scikit_learns(seed, settings):
    x, _ = overlapping_groups(150, 3, 4, seed=seed)
    expected = AffinityPropagation(random_state=0, max_iter=1000, **settings).fit(x)
    fit = covey.cluster(x, "affinity", **settings)
    assert adjusted_rand_score(fit.labels, expected.labels_) == 1
    # Either row of a pair is its exemplar.
    assert set(fit.medoids[fit.sizes > 2]) <= set(expected.cluster_centers_indices_)


@pytest.mark.parametrize("k", [1, 2, 7, 25])
def test_any_number_of_exemplars_can_be_asked_for(k):
    x, _ = overlapping_groups(120, 2, 4)
    fit = covey.cluster(x, "affinity", k=k)
    assert fit.clusters == k
    assert fit.objective < 1.5 * covey.cluster(x, "kmeans", k=k).objective
