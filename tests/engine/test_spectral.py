import csv

import networkx as nx
import numpy as np
import pytest
from scipy.cluster.hierarchy import is_monotonic, is_valid_linkage
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score

import covey
from covey.algorithms.spectral import Spectral
from covey.core.errors import Cancelled, CoveyError
from covey.core.monitor import Monitor
from covey.data.options import ReadOptions
from covey.graphs.cuts import CUT_TITLES
from covey.inputs.opening import open_dataset
from covey.kernels import using_threads
from covey.runs.recipe import Recipe, run_recipe
from covey.spaces.dense import DenseSpace
from covey.spaces.graph import GraphSpace
from tests.groups import overlapping_groups, rings, same_grouping
from tests.shared_data import shared_file

LAPLACIANS = ["symmetric", "random-walk", "unnormalised"]


def network(graph):
    return GraphSpace(csr_array(nx.to_scipy_sparse_array(graph, dtype=float)))


def said(result):
    return " ".join(notice.text for notice in result.notices)


@pytest.mark.parametrize("laplacian", LAPLACIANS)
@pytest.mark.parametrize("graph", ["nearest", "mutual", "threshold", "gaussian"])
def test_every_graph_and_laplacian_finds_the_rings(graph, laplacian):
    rows, truth = rings(900, noise=0.05)
    result = covey.cluster(rows, "spectral", k=3, graph=graph, laplacian=laplacian)
    assert same_grouping(result.labels, truth)


@pytest.mark.parametrize("laplacian", LAPLACIANS)
def test_groups_that_touch_are_cut_and_counted(laplacian):
    truth = np.repeat(np.arange(4), 150)
    centers = np.array([[0, 0], [5, 0], [0, 5], [5, 5]])
    rows = centers[truth] + np.random.default_rng(0).normal(size=(600, 2))
    result = covey.cluster(rows, "spectral", laplacian=laplacian)
    assert result.chosen["k"] == 4
    assert adjusted_rand_score(truth, result.labels) > 0.9
    assert result.embedding.shape == (600, 4)


@pytest.mark.parametrize("split", ["k-means", "recursive"])
@pytest.mark.parametrize("laplacian", LAPLACIANS)
def test_a_network_in_three_parts(laplacian, split):
    edges = b"source,target\na,b\nb,c\na,c\nd,e\ne,f\nd,f\ng,h\n"
    dataset = open_dataset(edges, ReadOptions(), Monitor())

    def run(k):
        return run_recipe(dataset, Recipe(Spectral(k, laplacian=laplacian, split=split)), Monitor())

    assert run(3).labels.tolist() == run(None).labels.tolist() == [0, 0, 0, 1, 1, 1, 2, 2]
    assert "3 separate parts" in said(run(3))
    two = run(2).labels
    assert set(two) == {0, 1}
    assert [len(set(part)) for part in np.split(two, [3, 6])] == [1, 1, 1]
    assert [run(k).clustering.clusters for k in range(1, 9)] == list(range(1, 9))


def test_isolated_nodes_and_fragments_do_not_use_up_clusters():
    graph = nx.disjoint_union_all([nx.barbell_graph(60, 0), nx.path_graph(2), nx.empty_graph(3)])
    result = Spectral(2).run(network(graph), Monitor())
    assert same_grouping(result.labels, np.repeat([0, 1, 2], [60, 60, 5]))
    assert result.noise == 5
    assert "3 isolated nodes" in said(result)
    assert "2 nodes in parts too small" in said(result)


def test_loose_ends_do_not_become_clusters():
    graph = nx.planted_partition_graph(2, 100, 0.12, 0.02, seed=0)
    for tail in range(3):
        nx.add_path(graph, [tail, *range(200 + 6 * tail, 206 + 6 * tail)])
    result = Spectral(2).run(network(graph), Monitor())
    assert result.chosen["regularisation"] > 0
    assert adjusted_rand_score(np.arange(200) // 100, result.labels[:200]) > 0.9


def test_separate_groups_that_must_share_a_cluster_are_the_nearest():
    rows = np.repeat([0.0, 100, 130], [40, 60, 50]) + np.random.default_rng(0).random(150)
    assert same_grouping(covey.cluster(rows, "spectral", k=2).labels, rows > 50)


def test_repeated_rows_stay_together_and_limit_k():
    assert same_grouping(
        covey.cluster([2, 2, 2, 7, 7, 9], "spectral", k=3).labels, [0, 0, 0, 1, 1, 2]
    )
    with pytest.raises(CoveyError, match="only 3 different rows"):
        covey.cluster([2, 2, 2, 7, 7, 9], "spectral", k=4)
    scale = np.repeat([1, 2, 3, 11, 12, 13], 50)
    assert same_grouping(covey.cluster(scale, "spectral", k=2).labels, scale > 5)
    assert covey.cluster([4, 4, 4], "spectral").clusters == 1


def test_a_similarity_matrix_alone_is_enough():
    truth = np.arange(30) % 3
    similarities = np.where(np.equal.outer(truth, truth), 0.9, 0.2)
    assert same_grouping(covey.cluster(similarities, "spectral", graph="given").labels, truth)
    with pytest.raises(CoveyError, match="square matrix of similarities"):
        covey.cluster(similarities[:5], "spectral", graph="given")


@pytest.mark.parametrize("criterion", CUT_TITLES)
def test_recursive_splitting_gives_a_tree_that_can_be_cut_again(criterion):
    space = network(nx.ring_of_cliques(4, 8))
    four = Spectral(4, split="recursive", criterion=criterion).run(space, Monitor())
    assert same_grouping(four.labels, np.arange(32) // 8)
    assert is_valid_linkage(four.linkage)
    assert is_monotonic(four.linkage)
    six = Spectral(6, split="recursive", criterion=criterion)
    np.testing.assert_array_equal(
        six.adjust(space, four, Monitor()).labels, six.run(space, Monitor()).labels
    )


def test_the_plain_cut_snips_off_a_tail_where_the_normalised_cut_halves():
    graph = nx.barbell_graph(8, 0)
    graph.add_edges_from([(6, 9), (0, 16)])

    def smaller(criterion):
        method = Spectral(2, split="recursive", criterion=criterion)
        return method.run(network(graph), Monitor()).sizes.min()

    assert (smaller("cut"), smaller("normalised")) == (1, 8)


def test_each_k_gives_what_separate_runs_give():
    space = DenseSpace(overlapping_groups(300, 3, 4)[0])
    for k, result in zip((2, 5), Spectral().each_k(space, (2, 5), Monitor()), strict=True):
        assert same_grouping(result.labels, Spectral(k).run(space, Monitor()).labels)


def test_the_result_does_not_depend_on_the_threads():
    rows, results = overlapping_groups(6000, 2, 5)[0], []
    for threads in (1, 3):
        with using_threads(threads):
            results.append(covey.cluster(rows, "spectral", k=5))
    np.testing.assert_array_equal(results[0].embedding, results[1].embedding)
    np.testing.assert_array_equal(results[0].labels, results[1].labels)


def test_it_streams_and_stops():
    rows, snapshots = np.random.default_rng(0).random((600, 2)), []
    result = covey.cluster(rows, "spectral", k=4, monitor=Monitor(on_snapshot=snapshots.append))
    last = [each for each in snapshots if each.restart == result.restart][-1]
    np.testing.assert_array_equal(last.labels, result.labels)
    monitor = Monitor(lambda stage, _: "eigenvectors" in stage and monitor.cancel())
    with pytest.raises(Cancelled):
        covey.cluster(rows, "spectral", k=4, monitor=monitor)


def test_new_rows_follow_their_ring():
    rows, truth = rings(900, noise=0.05)
    result = covey.cluster(rows[:800], "spectral", k=3)
    placed = Spectral(3).place(DenseSpace(rows), 800, result)
    assert same_grouping(np.append(result.labels, placed), truth)


def test_the_five_public_networks():
    scores = []
    for name in ("karate", "dolphins", "football", "polbooks", "email_eu_core"):
        dataset = open_dataset(shared_file(f"graphs/{name}.edges.csv"), ReadOptions(), Monitor())
        groups = dict(csv.reader(shared_file(f"graphs/{name}.truth.csv").read_text().splitlines()))
        truth = [groups[node] for node in dataset.table.columns[0].series()]
        run = run_recipe(dataset, Recipe(Spectral(len(set(truth)))), Monitor())
        scores.append(adjusted_rand_score(truth, run.labels))
    assert np.mean(scores) >= 0.74


def test_a_stray_text_does_not_become_a_cluster():
    random, truth = np.random.default_rng(0), np.arange(120) % 2
    chances = np.where(np.arange(201) % 2 == truth[:, None], 0.3, 0.12)
    counts = (random.random((120, 201)) < chances).astype(float)
    counts[:, 200] = 0
    assert (
        covey.cluster(csr_array(counts), "spectral", k=2, metric="cosine").chosen["laplacian"]
        == "unnormalised"
    )
    counts[0, 200] = 5000
    result = covey.cluster(csr_array(counts), "spectral", k=2, metric="cosine")
    assert result.chosen["laplacian"] == "random-walk"
    assert adjusted_rand_score(truth[1:], result.labels[1:]) > 0.9
