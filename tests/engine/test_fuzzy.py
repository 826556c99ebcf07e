import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import covey
from tests.groups import overlapping_groups


@pytest.mark.parametrize("fuzziness", [1.3, 2, 3])
def test_the_result_satisfies_both_of_bezdeks_equations(fuzziness):
    x, _ = overlapping_groups(700, 3, 4)
    weights = np.random.default_rng(0).uniform(0.5, 2, 700)
    fit = covey.cluster(x, "fuzzy", k=4, fuzziness=fuzziness, weights=weights, tol=1e-15)
    squares = ((x[:, None] - fit.centers) ** 2).sum(axis=2)
    shares = squares ** (-1 / (fuzziness - 1))
    shares /= shares.sum(axis=1, keepdims=True)
    pulls = shares**fuzziness * weights[:, None]
    np.testing.assert_allclose(fit.memberships, shares)
    np.testing.assert_allclose(fit.centers, pulls.T @ x / pulls.sum(axis=0)[:, None], atol=1e-5)
    assert fit.objective == pytest.approx((pulls * squares).sum())
    np.testing.assert_array_equal(fit.labels, shares.argmax(axis=1))


def test_among_many_columns_the_fuzziness_is_lowered_so_that_centres_stay_apart():
    random = np.random.default_rng(0)
    truth = np.arange(600) % 4
    x = random.normal(size=(600, 60)) + 0.6 * random.normal(size=(4, 60))[truth]
    fit = covey.cluster(x, "fuzzy", k=4)
    assert fit.chosen["fuzziness"] < 2 and adjusted_rand_score(truth, fit.labels) > 0.95
    assert covey.cluster(overlapping_groups(300, 2, 3)[0], "fuzzy").chosen["fuzziness"] == 2
