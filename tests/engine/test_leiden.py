"""Leiden against NetworkX's modularity, known optima and the paper's guarantees."""

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

import covey
from covey.core.errors import CoveyError
from covey.graphs.leiden import community_graph, leiden
from tests.networks import planted_network


def groups(labels):
    return [set(np.flatnonzero(labels == each)) for each in range(labels.max() + 1)]


def test_the_karate_club_reaches_its_proven_optimum():
    links = nx.to_scipy_sparse_array(nx.karate_club_graph(), weight=None)
    result = covey.cluster(links, "leiden", metric="adjacency")
    assert result.objective == pytest.approx(0.41979, abs=1e-5)  # Brandes and others (2008)
    assert result.clusters == 4


@pytest.mark.parametrize("resolution", [0.3, 1, 4])
def test_communities_are_connected_and_as_good_as_louvains(resolution):
    network, random = nx.powerlaw_cluster_graph(400, 2, 0.3, seed=1), np.random.default_rng(0)
    for *_, said in network.edges(data=True):
        said["weight"] = random.uniform(0.2, 3)
    links = nx.to_scipy_sparse_array(network)
    result = covey.cluster(links, "leiden", metric="adjacency", resolution=resolution)
    found, peer = (
        groups(result.labels),
        nx.community.louvain_communities(network, "weight", resolution, seed=0),
    )
    assert result.objective == pytest.approx(
        nx.community.modularity(network, found, "weight", resolution)
    )
    assert result.objective >= nx.community.modularity(network, peer, "weight", resolution) - 0.003
    assert all(connected_components(links[[*each]][:, [*each]])[0] == 1 for each in found)


def test_a_higher_resolution_parts_a_ring_of_cliques():
    links = csr_array(nx.to_scipy_sparse_array(nx.ring_of_cliques(60, 4)), dtype=float)
    assert leiden(links).max() + 1 < 60
    np.testing.assert_array_equal(leiden(links, 5), np.arange(240) // 4)


def test_no_community_of_a_large_sparse_network_swallows_the_others():
    graph, _ = planted_network(20_000, 20, 20, 0.55)
    assert leiden(graph).max() + 1 == 20


def test_the_community_graph_adds_up_the_links():
    links = csr_array(nx.to_scipy_sparse_array(nx.karate_club_graph()), dtype=float)
    members = np.eye(3)[labels := np.arange(34) % 3]
    np.testing.assert_allclose(
        community_graph(links, labels).toarray(), members.T @ links @ members
    )


def test_adjacency_takes_one_way_links_and_leaves_lone_nodes_out():
    links = np.zeros((7, 7))
    links[[0, 0, 1, 3, 3, 4], [1, 2, 2, 4, 5, 5]] = 1
    assert covey.cluster(links, "leiden", metric="adjacency").labels.tolist() == [
        0,
        0,
        0,
        1,
        1,
        1,
        -1,
    ]


@pytest.mark.parametrize("links", [np.ones((3, 4)), -np.ones((3, 3)), np.eye(3)])
def test_what_is_no_network_is_refused(links):
    with pytest.raises(CoveyError, match="link"):
        covey.cluster(csr_array(links), "leiden", metric="adjacency")
