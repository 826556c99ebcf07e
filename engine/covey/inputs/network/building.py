"""A network, from whichever file named its nodes and links."""

from dataclasses import replace

import numpy as np
import polars as pl

from covey.core.arrays import Floats, Ints
from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.notice import Notice
from covey.data.dataset import Dataset
from covey.inputs.counts import name_table, summed


def network_of(
    read: Dataset, names: pl.Series, starts: Ints, ends: Ints, weights: Floats, notes: list[Notice]
) -> Dataset:
    """`read` as an undirected network. A weight that is NaN was not given."""
    told = {}
    if (blank := ~np.isfinite(weights)).any():
        usual = 1.0 if blank.all() else float(np.median(weights[~blank]))
        if not blank.all():
            told["unweighted-links"] = trn(
                "{count} link with no weight got the median, {usual:g}.",
                "{count} links with no weight got the median, {usual:g}.",
                blank.sum(),
                usual=usual,
            )
        weights = np.where(blank, usual, weights)
    if loops := int((starts == ends).sum()):
        told["self-links"] = trn(
            "Left out: {count} link from a node to itself.",
            "Left out: {count} links from a node to itself.",
            loops,
        )
    if negative := int((weights < 0).sum()):
        told["negative-links"] = trn(
            "Left out: {count} link with a negative weight.",
            "Left out: {count} links with a negative weight.",
            negative,
        )
    kept = (starts != ends) & (weights > 0)
    if not kept.any():
        raise CoveyError(tr("{file} has no links between different nodes.", file=read.name))
    directed = summed(starts[kept], ends[kept], weights[kept], (len(names), len(names)))
    graph = directed.maximum(directed.T).tocsr()
    if directed.nnz < kept.sum():
        told["repeated-links"] = tr(
            "Where a link is listed more than once, its weights are added up."
        )
    if directed.nnz < graph.nnz < 2 * directed.nnz or (
        graph.nnz == directed.nnz and (graph != directed).nnz
    ):
        told["directed-links"] = tr(
            "Directions are ignored: a link listed both ways counts once, at its heavier."
        )
    size = trn(
        "Read as a network of {nodes:,} nodes and {count} link.",
        "Read as a network of {nodes:,} nodes and {count} links.",
        graph.nnz // 2,
        nodes=len(names),
    )
    notices = [
        *notes,
        *(Notice(text, code=code) for code, text in ({"read-as": size} | told).items()),
    ]
    return replace(
        read,
        kind="edges",
        table=name_table("node", names, notices),
        matrix=graph,
        reading=replace(read.reading, kind="edges"),
    )
