import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

import covey


def test_the_map_keeps_neighbours_together_and_reports_its_quantisation_error():
    x = np.random.default_rng(0).random((3000, 2)) * [2, 1]
    fit = covey.cluster(x, "som", k=2, width=12, height=6)
    gaps = cdist(x, fit.details["units"].reshape(72, 2))
    assert fit.objective == pytest.approx(gaps.min(axis=1).mean())
    # The mean distance to the middle of a square cell is 0.3826 of its side.
    assert fit.objective < 1.05 * 0.3826 / 6
    best, second = (np.divmod(each, 12) for each in np.argsort(gaps, axis=1)[:, :2].T)
    assert np.mean(np.abs(np.subtract(best, second)).max(axis=0) > 1) < 0.01


def test_the_number_of_clusters_is_found_from_the_units():
    truth = np.arange(1000) % 5
    x = np.random.default_rng(1).normal(12 * np.eye(5)[truth])
    assert adjusted_rand_score(truth, covey.cluster(x, "som").labels) > 0.99


def test_a_grid_with_too_few_units_is_refused():
    with pytest.raises(covey.CoveyError, match="grid larger"):
        covey.cluster(np.random.default_rng(0).random((50, 2)), "som", k=6, width=2)
