"""A network from a list of links."""

import numpy as np
import polars as pl

from covey.core.notice import Notice
from covey.data.dataset import Dataset
from covey.inputs.counts import numbered
from covey.inputs.network.building import network_of
from covey.inputs.pairs import (
    AMOUNTS,
    LENGTHS,
    STAMPS,
    amounts_in,
    is_called,
    names_in,
    pair_columns,
)


def edges_of(read: Dataset) -> Dataset:
    first, second, rest = pair_columns(read, "edges", "the two ends of each link")
    rows = len(read)
    in_turn = np.arange(2 * rows).reshape(2, rows).T.ravel()
    codes, names = numbered(pl.concat((names_in(first), names_in(second))).gather(in_turn))
    starts, ends = codes[::2], codes[1::2]
    weights, notices = np.full(rows, np.nan), []
    chosen = [each for each in rest if is_called(each, AMOUNTS | LENGTHS | {"value"})]
    if not chosen and len(read.table.columns) == 3:
        chosen = [each for each in rest if not is_called(each, STAMPS)]
    if chosen:
        weights, told = amounts_in(chosen[0]), f"Links are weighted by {chosen[0].name}."
        if is_called(chosen[0], LENGTHS) and (weights > 0).any():
            weights = 1 / np.where(weights == 0, weights[weights > 0].min() / 2, weights)
            told = f"Links are weighted by 1 / {chosen[0].name}, so that short ones are strong."
        notices.append(Notice(told))
    whole = (starts >= 0) & (ends >= 0)
    return network_of(read, names, starts[whole], ends[whole], weights[whole], notices)
