"""A network, from whichever file named its nodes and links."""

from dataclasses import replace

import numpy as np
import polars as pl

from covey.core.arrays import Floats, Ints
from covey.core.errors import CoveyError
from covey.core.notice import Notice
from covey.core.wording import counted
from covey.data.dataset import Dataset
from covey.inputs.counts import name_table, summed


def network_of(
    read: Dataset, names: pl.Series, starts: Ints, ends: Ints, weights: Floats, notes: list[Notice]
) -> Dataset:
    """`read` as an undirected network. A weight that is NaN was not given."""
    told = []
    if (blank := ~np.isfinite(weights)).any():
        usual = 1.0 if blank.all() else float(np.median(weights[~blank]))
        if not blank.all():
            told.append(
                f"{counted(int(blank.sum()), 'link')} with no weight got the median, {usual:g}."
            )
        weights = np.where(blank, usual, weights)
    if loops := int((starts == ends).sum()):
        told.append(f"Left out: {counted(loops, 'link')} from a node to itself.")
    if negative := int((weights < 0).sum()):
        told.append(f"Left out: {counted(negative, 'link')} with a negative weight.")
    kept = (starts != ends) & (weights > 0)
    if not kept.any():
        raise CoveyError(f"{read.name} has no links between different nodes.")
    directed = summed(starts[kept], ends[kept], weights[kept], (len(names), len(names)))
    graph = directed.maximum(directed.T).tocsr()
    if directed.nnz < kept.sum():
        told.append("Where a link is listed more than once, its weights are added up.")
    if directed.nnz < graph.nnz < 2 * directed.nnz or (
        graph.nnz == directed.nnz and (graph != directed).nnz
    ):
        told.append("Directions are ignored: a link listed both ways counts once, at its heavier.")
    size = f"{counted(len(names), 'node')} and {counted(graph.nnz // 2, 'link')}"
    notices = [*notes, Notice(f"Read as a network of {size}."), *map(Notice, told)]
    return replace(
        read,
        kind="edges",
        table=name_table("node", names, notices),
        matrix=graph,
        reading=replace(read.reading, kind="edges"),
    )
