"""Leiden, and Find groups on networks."""

import csv
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import csr_array, triu
from sklearn.metrics import adjusted_rand_score

import covey
from covey.graphs.cuts import modularity
from tests.benchmarks.bench_graphs import command
from tests.benchmarks.race import Result, case, race
from tests.networks import planted_network
from tests.runs import opened, run_of
from tests.shared_data import SHARED


def lfr_network(nodes, degree, mixing, smallest, largest):
    """Lancichinetti, Fortunato and Radicchi's benchmark, with power-law degrees and sizes."""
    import networkit

    networkit.setSeed(2, False)
    maker = networkit.generators.LFRGenerator(nodes)
    maker.generatePowerlawDegreeSequence(degree, min(3 * degree, largest - 2), -2)
    maker.generatePowerlawCommunitySizeSequence(smallest, largest, -1)
    maker.setMu(mixing)
    ends = np.array(list(maker.generate().iterEdges())).T
    half = csr_array((np.ones(ends.shape[1]), tuple(ends)), (nodes, nodes))
    return half + half.T, maker.getPartition().getVector()


def against_networkit(work, graph):
    """The answers agree if Covey's modularity is no more than 0.001 lower."""
    import networkit

    links, network = triu(graph, format="coo"), networkit.Graph(graph.shape[0])
    network.addEdges((links.row.astype(np.uint64), links.col.astype(np.uint64)))

    def value(partition):
        return modularity(graph, np.unique(partition.getVector(), return_inverse=True)[1])

    return race(
        work,
        lambda: covey.cluster(graph, "leiden", metric="adjacency").objective,
        {"networkit": lambda: networkit.community.ParallelLeiden(network).run().getPartition()},
        lambda ours, theirs: ours >= value(theirs) - 0.001,
        2,
    )


@case
def leiden():
    for work, make in {
        "500 communities": lambda: planted_network(100_000, 500, 20, 0.3),
        "power-law sizes": lambda: lfr_network(100_000, 20, 0.4, 20, 1000),
        "20 communities": lambda: planted_network(100_000, 20, 20, 0.5),
    }.items():
        yield against_networkit(f"Leiden, 100k nodes, 1M links, {work}", make()[0])


@case
def planted_communities():
    made = [planted_network(20_000, 400, 12, 0.3), planted_network(30_000, 2000, 10, 0.2)]
    made += [
        lfr_network(*each)
        for each in ((20_000, 16, 0.2, 10, 60), (15_000, 20, 0.5, 20, 80), (8000, 8, 0.3, 15, 50))
    ]
    scores = [
        adjusted_rand_score(truth, covey.cluster(graph, metric="adjacency").labels)
        for graph, truth in made
    ]
    measured = f"{min(scores):.3f} to {max(scores):.3f}"
    return Result(
        "Five networks of 280 to 2,000 planted communities", measured, "0.95", min(scores) >= 0.95
    )


@case
def real_networks():
    scores = {}
    for path in sorted((SHARED / "graphs").glob("*.edges.csv")):
        name, dataset = path.name.split(".")[0], opened(path)
        groups = dict(csv.reader(path.with_name(f"{name}.truth.csv").read_text().splitlines()))
        truth = [groups[node] for node in dataset.table.columns[0].series()]
        scores[name] = adjusted_rand_score(truth, run_of(dataset, "auto").labels)
    mean, each = (
        np.mean(list(scores.values())),
        ", ".join(f"{name} {score:.2f}" for name, score in scores.items()),
    )
    return Result(
        "Nine real networks, nothing set", f"{each}; **{mean:.3f}**", "0.55", mean >= 0.55
    )


@case
def a_million_links():
    for count, mixing in ((2000, 0.3), (30, 0.4)):
        links = triu(planted_network(100_000, count, 22, mixing)[0], format="coo")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "links.csv"
            pl.DataFrame({"source": links.row, "target": links.col}).write_csv(path)
            yield command(
                f"A million links in {count:,} communities, from launch to described",
                10,
                path,
                "--json",
            )
