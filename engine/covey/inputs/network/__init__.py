"""Networks: nodes, and the links between them."""

import numpy as np
import polars as pl

from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.notice import Notice
from covey.core.wording import paragraph
from covey.data.dataset import Dataset
from covey.inputs.kind import FileFormat, InputKind, Task
from covey.inputs.network.building import network_of
from covey.inputs.network.files import NETWORK_SUFFIXES, read_network
from covey.inputs.network.lists import edges_of, neighbors_of
from covey.inputs.readings import Readings
from covey.linalg.parts import subgraph
from covey.prepare.prepared import Prepared
from covey.spaces.graph import GraphSpace
from covey.spaces.metrics import METRICS
from covey.spaces.sparse import SparseSpace


def _from_table(readings: Readings) -> Dataset:
    if readings.matrix:
        read, square, suggested = readings.matrix
        if suggested or square.matched:
            starts, ends = np.nonzero(np.nan_to_num(square.values))
            names = pl.Series(square.names, dtype=pl.String)
            return network_of(read, names, starts, ends, square.values[starts, ends], [])
    return neighbors_of(readings.lists) if readings.lists else edges_of(readings.pairs)


def _prepare(task: Task) -> Prepared:
    dataset, preparation, plan, rows, _, _ = task
    graph = subgraph(dataset.matrix, rows)
    if not graph.nnz:
        raise CoveyError(
            tr("None of these nodes is linked to another, so there is nothing to cut.")
        )
    if not preparation.network.edge_weights:
        graph.data[:] = 1
    links = graph.nnz // 2
    network = trn(
        "The rows are the nodes of a network with {count} link.",
        "The rows are the nodes of a network with {count} links.",
        links,
    )
    if np.ptp(graph.data):
        network = tr(
            "The rows are the nodes of a network with {links:,} weighted links.", links=links
        )
    if preparation.network.nodes_by == "cut":
        return Prepared(GraphSpace(graph), rows, plan, (), description=network)
    metric, placed = preparation.metric or "cosine", np.flatnonzero(np.diff(graph.indptr))
    notices = []
    if alone := len(rows) - len(placed):
        text = trn(
            "{count} isolated node had no link, and got no cluster.",
            "{count} isolated nodes had no link, and got no cluster.",
            alone,
        )
        notices.append(Notice(text, code="isolated-nodes"))
    compared = tr(
        "They were compared by their rows of the adjacency matrix, under {metric} distance.",
        metric=METRICS[metric].title,
    )
    return Prepared(
        SparseSpace(graph[placed], metric).having(counts=graph[placed], features="items"),
        rows[placed],
        plan,
        (),
        tuple(dataset.table.columns[0].texts(rows)),
        paragraph(network, compared),
        tuple(notices),
    )


NETWORK = InputKind(
    _prepare,
    lambda dataset: trn("Network of {count} node", "Network of {count} nodes", len(dataset)),
    from_table=_from_table,
    recognizes=lambda readings: readings.shape == "edges",
    formats=(FileFormat(NETWORK_SUFFIXES, read_network),),
    count=lambda nodes: trn("{count} node", "{count} nodes", nodes),
    settings="network",
    layout="network",
    cell_title=tr("Link"),
)
