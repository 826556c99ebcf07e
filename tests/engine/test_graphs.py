from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from scipy.linalg import eigh
from scipy.sparse import block_diag, csr_array
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr

from covey.core.monitor import Monitor
from covey.graphs.cuts import CUT_TITLES, cut_scores, modularity, sweep
from covey.graphs.eigenmap import eigenmap
from covey.graphs.gap import suggested_clusters
from covey.graphs.layout import network_layout
from covey.graphs.similarity import link_rows
from covey.linalg.parts import separate_parts, subgraph
from covey.linalg.spectrum import laplacian_spectrum
from covey.spaces.dense import DenseSpace
from covey.spaces.graph import GraphSpace
from covey.spaces.matrix import MatrixSpace
from covey.spaces.sparse import SparseSpace


def adjacency(network):
    return csr_array(nx.to_scipy_sparse_array(network, dtype=float))


def scattered(rows, columns):
    points = np.random.default_rng(0).normal(size=(rows, columns))
    return link_rows(DenseSpace(points), Monitor()).graph


GRAPHS = {
    "small": lambda: adjacency(nx.karate_club_graph()),
    "plane": lambda: scattered(600, 2),
    "wide": lambda: scattered(500, 20),
    "path": lambda: adjacency(nx.path_graph(600)),
    "ring, with every value twice": lambda: adjacency(nx.cycle_graph(500)),
    "star": lambda: adjacency(nx.star_graph(450)),
    "tree": lambda: adjacency(nx.barabasi_albert_graph(500, 1, seed=0)),
    "parts": lambda: block_diag([scattered(300, 2), scattered(200, 3), 1 - np.eye(2)], "csr"),
}


@pytest.mark.parametrize("laplacian", ["normalised", "unnormalised", "regularised"])
@pytest.mark.parametrize("name", GRAPHS)
def test_the_spectrum_is_scipys(name, laplacian):
    graph = csr_array(GRAPHS[name]())
    links, amount = graph.toarray(), 0.25 * (laplacian == "regularised")
    together = np.equal.outer(*[separate_parts(graph).labels] * 2)
    links += amount * links.sum(axis=1).mean() * together / together.sum(axis=1)
    operator = np.diag(links.sum(axis=1)) - links
    ones = np.ones(len(links)) if laplacian == "unnormalised" else None
    masses = links.sum(axis=1) if ones is None else ones

    found = laplacian_spectrum(graph, 7, Monitor(), masses=ones, regularisation=amount)

    expected = eigh(operator, np.diag(masses), eigvals_only=True, subset_by_index=(0, 6))
    assert found.settled
    np.testing.assert_allclose(found.values, expected, rtol=1e-5, atol=1e-12)
    weighed = found.vectors * masses[:, None]
    misses = operator @ found.vectors - weighed * found.values
    assert (np.linalg.norm(misses, axis=0) < 1e-3 * np.linalg.norm(weighed, axis=0)).all()
    products = found.vectors.T @ (found.vectors * found.masses[:, None])
    np.testing.assert_allclose(products, np.eye(7), atol=1e-6)


def test_cuts_are_networkxs():
    network = nx.karate_club_graph()
    labels = np.array([network.nodes[node]["club"] == "Officer" for node in network], np.int32)
    sides = [set(np.flatnonzero(labels == side).tolist()) for side in (0, 1)]
    size = nx.cut_size(network, *sides, weight="weight")
    inner = [2 * network.subgraph(side).size("weight") for side in sides]
    assert cut_scores(adjacency(network), labels) == pytest.approx(
        {
            "cut": size,
            "ratio": size / 17 * 2,
            "normalised": nx.normalized_cut_size(network, *sides, weight="weight"),
            "min-max": size / inner[0] + size / inner[1],
            "conductance": nx.conductance(network, *sides, weight="weight"),
        }
    )
    expected = nx.community.modularity(network, sides)
    assert modularity(adjacency(network), labels) == pytest.approx(expected)


def test_noise_is_left_out_of_a_cut():
    scores = cut_scores(adjacency(nx.path_graph(5)), np.array([0, 0, -1, 1, 1]))
    assert scores == dict.fromkeys(CUT_TITLES, 0)


@pytest.mark.parametrize("name", CUT_TITLES)
def test_a_sweep_finds_the_least_cut_along_its_order(name):
    graph, order = GRAPHS["small"](), np.random.default_rng(0).permutation(34)
    costs = [cut_scores(graph, (order.argsort() >= n).astype(int))[name] for n in range(1, 34)]
    size, cost = sweep(graph, order, np.ones(34), name)
    assert cost == pytest.approx(min(costs)) == costs[size - 1]


def test_each_kind_of_graph_links_the_rows_it_should():
    points = np.random.default_rng(0).normal(size=(80, 2))
    gaps, apart = cdist(points, points), ~np.eye(80, dtype=bool)
    near = (gaps.argsort(axis=1).argsort(axis=1) <= 5) & apart

    def built(kind, **settings):
        return link_rows(DenseSpace(points), Monitor(), kind, **settings).graph.toarray()

    np.testing.assert_array_equal(built("nearest", neighbors=5) > 0, near | near.T)
    np.testing.assert_array_equal(built("mutual", neighbors=5) > 0, near & near.T)
    np.testing.assert_array_equal(built("threshold", threshold=1.7), (gaps <= 1.7) & apart)
    scales = np.sort(gaps, axis=1)[:, 7]
    expected = np.exp(-(gaps**2) / np.outer(scales, scales)) * apart
    np.testing.assert_allclose(built("gaussian"), expected, atol=2e-8)


def test_equal_rows_share_a_node_that_is_linked_to_the_rest():
    points = np.repeat(np.arange(5.0), 40)[:, None]
    linked = link_rows(DenseSpace(points), Monitor())
    np.testing.assert_array_equal(linked.nodes, points.ravel())
    assert len(separate_parts(linked.graph).sizes) == 1


def test_a_subgraph_is_the_matrix_indexed_both_ways():
    graph, nodes = GRAPHS["small"](), np.array([5, 0, 33, 16, 8])
    np.testing.assert_array_equal(
        subgraph(graph, nodes).toarray(), graph[nodes][:, nodes].toarray()
    )


def test_the_gap_suggests_k():
    assert suggested_clusters(np.array([0, 0.001, 0.002, 0.3, 0.35, 0.4])) == 3


def test_the_eigenmap_unrolls_a_spiral():
    turns = np.linspace(3, 15, 300)
    spiral = np.column_stack((turns * np.cos(turns), turns * np.sin(turns)))
    along = eigenmap(DenseSpace(spiral), Monitor())[0][:, 0]
    assert abs(spearmanr(along, turns).statistic) > 0.99


def test_a_layout_keeps_linked_nodes_close_and_parts_apart():
    network = nx.disjoint_union_all([nx.ring_of_cliques(4, 8), nx.path_graph(2), nx.empty_graph(3)])
    points = network_layout(adjacency(network), Monitor())
    gaps = cdist(points, points) + np.diag(np.full(37, np.inf))
    assert gaps.min() > 0
    np.testing.assert_array_equal(gaps.argmin(axis=1)[:34] // 8, np.arange(34) // 8)


@pytest.mark.parametrize("columns", [10, 100])
@pytest.mark.parametrize(
    "metric", ["cosine", "euclidean", "correlation", "manhattan", "chebyshev", "hamming", "jaccard"]
)
def test_sparse_distances_are_scipys(metric, columns):
    random = np.random.default_rng(0)
    rows = random.integers(-2, 4, (90, columns)) * (random.random((90, columns)) < 0.3)
    rows[:, 0], rows[1] = 1, rows[0] * 1
    rows[1, 0] = 1
    given = rows != 0 if metric == "jaccard" else rows
    expected = cdist(given, given, metric.replace("manhattan", "cityblock"))
    space, some = SparseSpace(csr_array(rows), metric), np.array([7, 3, 50, 1])
    np.testing.assert_allclose(space.matrix(), expected, atol=1e-12)
    for others in (slice(20, 30), some, some[:2]):
        np.testing.assert_allclose(
            space.distances(some, others), expected[some][:, others], atol=1e-12
        )
    np.testing.assert_allclose(space.take(some).matrix(), expected[some][:, some], atol=1e-12)
    assert space.distances_from(0)[1] == 0


def test_truncated_svd_keeps_the_distances_of_low_rank_rows():
    random = np.random.default_rng(0)
    rows = random.random((120, 6)) @ (random.random((6, 200)) < 0.1)
    space = SparseSpace(csr_array(rows), "euclidean")
    np.testing.assert_allclose(
        cdist(space.vectors(), space.vectors()), cdist(rows, rows), atol=1e-6
    )
    assert "truncated SVD" in space.vector_notices()[0].text


@pytest.mark.parametrize("rows", [30, 800])
def test_scaling_recovers_the_points_behind_a_matrix(rows):
    points = np.random.default_rng(0).normal(size=(rows, 3))
    found = MatrixSpace(cdist(points, points)).vectors()
    np.testing.assert_allclose(cdist(found, found), cdist(points, points), atol=1e-6)


def test_a_networks_nodes_are_nearest_to_their_own_group():
    gaps = GraphSpace(adjacency(nx.ring_of_cliques(4, 8))).matrix()
    for start, stop in pairwise(range(0, 33, 8)):
        assert gaps[start:stop, start:stop].mean() < 0.7 * gaps[start:stop].mean()
