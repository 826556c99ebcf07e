import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array

import covey
from covey.core.monitor import Monitor
from covey.graphs.min_cut import minimum_cut


@pytest.mark.parametrize("seed", range(20))
def test_the_minimum_cut_is_that_of_stoer_and_wagner(seed):
    random = np.random.default_rng(seed)
    weights = np.triu(random.random((30, 30)) * (random.random((30, 30)) < 0.4), 1)
    weights[:15, 15:] *= random.choice([0.02, 1])
    weights[np.arange(29), np.arange(1, 30)] += 0.01
    weights += weights.T
    least, side = minimum_cut(csr_array(weights), Monitor())
    assert least == pytest.approx(nx.stoer_wagner(nx.from_numpy_array(weights))[0])
    assert weights[side][:, ~side].sum() == pytest.approx(least)


def test_the_karate_club_is_cut_where_it_costs_least():
    weights = nx.to_numpy_array(nx.karate_club_graph())
    settings = {"k": 2, "split": "recursive", "criterion": "cut", "metric": "adjacency"}
    side = covey.cluster(csr_array(weights), "spectral", **settings).labels == 0
    assert weights[side][:, ~side].sum() == 3
