import re

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.sparse import eye, kron

import covey
from covey.algorithms.catalog import method_named
from covey.centers.transport import Bounds, Transport
from tests.groups import overlapping_groups


def towns(rows, seed=0):
    """Places that crowd in a few spots, as stores do."""
    random = np.random.default_rng(seed)
    spots = random.random((12, 2)) * 10
    spot = random.choice(12, rows, p=random.dirichlet(np.full(12, 0.5)))
    return spots[spot] + random.normal(size=(rows, 2)) * random.uniform(0.05, 1, 12)[spot, None]


@pytest.mark.parametrize("seed", range(6))
def test_the_assignment_costs_what_a_linear_programme_says(seed):
    x, k = towns(300, seed), 3 + seed
    low, high = 300 // k - 2 * seed, -(-300 // k) + seed
    transport = Transport(x, np.ones(300), Bounds(float(low), float(high), 0.5), np.zeros(k))
    for centers in (x[:k], x[k : 2 * k]):  # the second call starts from the first one's prices
        labels = transport.assign(centers)
        costs = ((x[:, None] - centers) ** 2).sum(axis=2)
        sizes = kron(np.ones((1, 300)), eye(k)).toarray()
        limits = np.repeat([high, -low], k)
        once = kron(eye(300), np.ones((1, k)))
        best = linprog(costs.ravel(), np.vstack((sizes, -sizes)), limits, once, np.ones(300))
        assert costs[np.arange(300), labels].sum() == pytest.approx(best.fun)
        assert low <= np.bincount(labels).min() and np.bincount(labels).max() <= high


@pytest.mark.parametrize(("rows", "k"), [(200, 4), (1000, 8), (8000, 20)])
@pytest.mark.parametrize("spread", [0, 0.3, 1])
def test_loads_stay_within_the_tolerance_and_clusters_stay_compact(rows, k, spread):
    x, weights = towns(rows, k), np.random.default_rng(k).lognormal(0, spread, rows)
    fit = covey.cluster(x, "balanced", k=k, weights=weights)
    loads = np.bincount(fit.labels, weights)
    assert np.abs(loads / loads.mean() - 1).max() <= 0.05 + 1e-9
    squares = weights @ ((x - fit.centers[fit.labels]) ** 2).sum(axis=1)
    assert fit.objective == pytest.approx(squares)
    strips = np.argsort(np.argsort(x[:, 0])) * k // rows
    assert (
        fit.objective
        < sum(x[strips == each].var(axis=0).sum() for each in range(k)) * weights.sum() / k
    )


def test_loose_limits_give_k_means():
    x, _ = overlapping_groups(600, 2, 4, spread=6)
    free = covey.cluster(x, "balanced", k=4, min_size=1)
    assert free.objective == pytest.approx(covey.cluster(x, "kmeans", k=4).objective, rel=1e-3)


def test_a_least_and_a_greatest_size_hold():
    sizes = covey.cluster(towns(500), "balanced", k=5, min_size=60, max_size=130).sizes
    assert sizes.min() >= 60 and sizes.max() <= 130


@pytest.mark.parametrize(("limit", "nearest"), [({"min_size": 40}, 33), ({"max_size": 30}, 34)])
def test_impossible_sizes_are_refused_with_the_nearest_that_works(limit, nearest):
    with pytest.raises(covey.CoveyError, match=str(nearest)):
        covey.cluster(towns(100), "balanced", k=3, **limit)
    assert covey.cluster(towns(100), "balanced", k=3, **dict.fromkeys(limit, nearest)).clusters == 3


def test_a_row_too_heavy_for_any_cluster_names_a_share_that_works():
    weights = np.append(np.ones(99), 60)
    with pytest.raises(covey.CoveyError, match="One row") as refusal:
        covey.cluster(towns(100), "balanced", k=4, weights=weights)
    share = float(re.search(r"at least ([\d.]+)", str(refusal.value))[1])
    assert (
        covey.cluster(towns(100), "balanced", k=4, weights=weights, tolerance=share).clusters == 4
    )


def test_places_are_balanced_across_the_date_line():
    random = np.random.default_rng(0)
    east = np.column_stack(
        (random.normal(0, 1, 200), (random.normal(180, 1, 200) + 180) % 360 - 180)
    )
    places = np.vstack((east, random.normal(0, 1, (200, 2))))
    labels = covey.cluster(places, "balanced", k=2, metric="great-circle").labels
    assert len(set(labels[:200])) == len(set(labels[200:])) == 1


def test_the_tolerance_may_be_given_in_percent():
    assert method_named("balanced").build({"tolerance": "2.5%"}).tolerance == 0.025
