"""A network from a list of links, or of each node's neighbours."""

from dataclasses import replace

import numpy as np
import polars as pl

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.notice import Notice
from covey.data.dataset import Dataset
from covey.data.table import Column, Table
from covey.inputs.counts import numbered
from covey.inputs.network.building import network_of
from covey.inputs.pairs import AMOUNTS, LENGTHS, is_called, listed_names, names_in, pair_columns
from covey.inputs.ragged import Lists

_WRITTEN_WEIGHT = r"""["']weight["']: *([-+\d.eE]+)"""


def edges_of(read: Dataset) -> Dataset:
    if len(read.table.columns) < 2:
        raise CoveyError(
            tr(
                "To open {file} as edges, it needs two columns: the two ends of each link.",
                file=read.name,
            )
        )
    first, second, amounts = pair_columns(
        _with_written_weights(read), "edges", AMOUNTS | LENGTHS | {"value"}
    )
    lines, others = listed_names(first, second)
    rows = len(lines)
    in_turn = np.arange(2 * rows).reshape(2, rows).T.ravel()
    codes, names = numbered(pl.concat((names_in(first).gather(lines), others)).gather(in_turn))
    starts, ends = codes[::2], codes[1::2]
    weights, notices = np.full(rows, np.nan), []
    if amounts and amounts.numbers is not None:
        weights, told = (
            amounts.numbers[lines],
            tr("A link's strength is taken from the column {column}.", column=amounts.name),
        )
        if is_called(amounts, LENGTHS) and (weights > 0).any():
            weights = 1 / np.where(weights == 0, weights[weights > 0].min() / 2, weights)
            told = tr(
                "Links are weighted by 1 / {column}, so that short ones are strong.",
                column=amounts.name,
            )
        notices.append(Notice(told, code="link-weights"))
    whole = (starts >= 0) & (ends >= 0)
    return network_of(read, names, starts[whole], ends[whole], weights[whole], notices)


def neighbors_of(lists: Lists) -> Dataset:
    """Each line links its first name to the others."""
    codes, names = numbered(lists.cells["name"])
    lines = lists.cells["line"].to_numpy()
    firsts = np.searchsorted(lines, lines)
    later = firsts < np.arange(len(lines))
    notice = Notice(tr("Each line is taken as a node and its neighbours."), code="ragged-lines")
    return network_of(
        lists.read, names, codes[firsts[later]], codes[later], np.ones(later.sum()), [notice]
    )


def _with_written_weights(read: Dataset) -> Dataset:
    """NetworkX writes each link's attributes after it, as in `a b {'weight': 3}`."""
    first, second, *rest = read.table.columns
    if not rest or not rest[0].texts([0])[0].startswith("{"):
        return read
    said = pl.select(
        pl.concat_str([each.series() for each in rest], separator=" ", ignore_nulls=True)
    )
    weights = said.to_series().str.extract(_WRITTEN_WEIGHT).cast(pl.Float64, strict=False)
    found = [Column.of_numbers("weight", weights.to_numpy())] if weights.count() else []
    return replace(read, table=Table((first, second, *found)))
