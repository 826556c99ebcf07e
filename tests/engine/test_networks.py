"""Find groups on networks, and their way to Gephi."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import covey
from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.export.job import ExportJob
from covey.quality.verdict import judge
from covey.runs.edits import moved, split
from tests.networks import planted_network
from tests.runs import opened, run_of, sample
from tests.shared_data import shared_file


def test_hundreds_of_communities_are_found_and_judged_strong():
    graph, truth = planted_network(4000, 200, 14, 0.3)
    result = covey.cluster(graph, metric="adjacency")
    assert adjusted_rand_score(truth, result.labels) > 0.97
    assert (result.verdict, result.chosen["family"]) == ("strong", "leiden")


def test_forty_communities_are_forty():
    run = run_of(opened(shared_file("../faults/verdicts/forty-communities.csv.gz")), "auto")
    assert (run.clustering.clusters, run.clustering.verdict) == (40, "strong")
    assert judge(run, Monitor()).verdict == "strong"


@pytest.mark.parametrize("degree", [4, 20])
def test_a_network_linked_at_random_has_no_communities(degree):
    graph, _ = planted_network(600, 1, degree, 1)
    assert covey.cluster(graph, metric="adjacency").verdict == "none"


@pytest.mark.parametrize("k", [1, 3, 60, 75])
def test_any_number_can_be_asked_for(k):
    graph, _ = planted_network(900, 60, 12, 0.2)
    assert covey.cluster(graph, metric="adjacency", k=k).clusters == k


def test_each_runner_up_can_be_repeated():
    graph, _ = planted_network(200, 5, 8, 0.3)
    for each in covey.cluster(graph, metric="adjacency").candidates[:4]:
        again = covey.cluster(graph, metric="adjacency", **each.settings)
        assert (again.clusters, again.candidates[0].summary) == (each.clusters, each.summary)


@pytest.mark.parametrize(
    ("suffix", "read"), [(".gexf", nx.read_gexf), (".graphml", nx.read_graphml)]
)
def test_a_network_is_written_with_its_clusters_and_reads_back(suffix, read, tmp_path):
    dataset, path = opened(sample("Karate club")), tmp_path / f"out{suffix}"
    run = replace(run_of(dataset, "leiden"), names={0: 'A & "B" <c>\x07'})
    ExportJob(run).write(path, "--out", Monitor())
    written, names = read(path), dataset.table.columns[0].series().to_list()
    assert [written.nodes[name]["cluster"] - 1 for name in names] == run.labels.tolist()
    assert written.nodes[names[run.labels.argmin()]]["cluster_name"] == 'A & "B" <c>\ufffd'
    again = opened(path)
    np.testing.assert_array_equal(again.matrix.toarray(), dataset.matrix.toarray())
    assert set(dataset.described.names) < set(again.described.names)


def test_a_cluster_with_no_links_inside_it_is_not_divided():
    run = run_of(opened(sample("Karate club")), "auto")
    apart = np.argsort(np.diff(run.dataset.matrix.indptr))[:2]  # the least linked
    run = moved(run, apart, None)
    with pytest.raises(CoveyError, match="nothing to cut"):
        split(run, run.labels[apart[0]], run.recipe.algorithm, Monitor())
