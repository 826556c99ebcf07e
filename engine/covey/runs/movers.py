"""Who moved from which cluster to which, between a run and a later file."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from covey.core.arrays import Array, Ints
from covey.core.clustering import NOISE, UNPLACED
from covey.core.messages import tr, trn
from covey.data.dataset import Dataset
from covey.data.steps.keys import Keys
from covey.data.steps.matching import matches
from covey.data.table import Column
from covey.runs.comparison import Move
from covey.runs.recipe import Run
from covey.runs.sampling import is_large
from covey.runs.twins import row_hashes, twin_labels

_LEAST_SHARE_UNIQUE = 0.9


@dataclass(frozen=True, eq=False)
class Roster:
    """The labels of a run's rows, with the columns that might name them."""

    labels: Ints
    names: tuple[Column, ...]
    hashes: Array | None = None
    """`row_hashes`, where the run is edited or a sample stands for it."""

    @staticmethod
    def of(run: Run) -> "Roster":
        naming = {each.name for each in run.prepared.plan if each.role == "name"}
        columns = [
            c for c in run.dataset.table.columns if c.type == "identifier" or c.name in naming
        ]
        # An id is surer than a person's name.
        columns.sort(key=lambda each: each.type != "identifier")
        hashes = row_hashes(run, run.dataset) if run.edits or is_large(run) else None
        return Roster(run.labels, tuple(columns[:3]), hashes)

    def earlier_labels(self, dataset: Dataset) -> tuple[Column, Ints] | None:
        """The column of `dataset` that names rows as these were, and the label that each had."""
        if (found := self._earlier_rows(dataset)) is None:
            return None
        return found[0], np.append(self.labels, UNPLACED)[found[1]]

    def unchanged_labels(self, run: Run, dataset: Dataset) -> Ints:
        """For rows whose cells are those of a clustered row, its label; otherwise `UNPLACED`."""
        if self.hashes is None or (hashes := row_hashes(run, dataset)) is None:
            return np.full(len(dataset), UNPLACED)
        labels = twin_labels(self.hashes, self.labels, hashes)
        if found := self._earlier_rows(dataset):  # of rows that are alike, only one may have moved
            rows = found[1]
            same = (rows >= 0) & (self.hashes[rows] == hashes)
            labels[same] = self.labels[rows[same]]
        return labels

    def _earlier_rows(self, dataset: Dataset) -> tuple[Column, Ints] | None:
        columns = {each.name.casefold(): each for each in dataset.table.columns}
        for old in (each for each in self.names if each.name.casefold() in columns):
            keys, new = Keys.of(old), columns[old.name.casefold()]
            if len(keys) >= _LEAST_SHARE_UNIQUE * np.count_nonzero(~old.missing):
                alone = np.append(keys.count() == 1, False)[keys.codes]
                rows = matches(new, old)
                rows = np.where((alone & (self.labels != UNPLACED))[rows], rows, -1)
                if rows.max() >= 0:
                    return new, rows
        return None


@dataclass(frozen=True, eq=False)
class Movers:
    names: Column
    """The later file's column that names its rows."""
    before: Ints
    """For each of its rows: the label that it had, or `UNPLACED` if it had none or is new."""
    after: Ints
    clusters: int
    earlier: int
    """How many rows had a label in the run."""

    @property
    def matched(self) -> Ints:
        """The rows that have a label both times."""
        return np.flatnonzero((self.before != UNPLACED) & (self.after != UNPLACED))

    @property
    def rows(self) -> Ints:
        """Those of them that moved."""
        return np.asarray(self.matched[(self.before != self.after)[self.matched]])

    @property
    def counts(self) -> Array:
        """Rows from each cluster (down) to each (across). The last line of both is noise."""
        counts = np.zeros((self.clusters + 1, self.clusters + 1), np.int64)
        np.add.at(counts, (self.before[self.matched], self.after[self.matched]), 1)
        return counts

    @property
    def moves(self) -> tuple[Move, ...]:
        """Largest first."""
        pairs = np.column_stack((self.before[self.rows], self.after[self.rows]))
        found, sizes = np.unique(pairs, axis=0, return_counts=True)
        order = np.argsort(-sizes, kind="stable")
        return tuple(Move(int(found[at, 0]), int(found[at, 1]), int(sizes[at])) for at in order)

    def listing(self, name_of: Callable[[int], str], move: Move | None = None) -> list[Column]:
        """Who made this move, or any, with the clusters that they left and joined."""
        rows = self.rows
        if move:
            rows = rows[(self.before[rows] == move.source) & (self.after[rows] == move.target)]
        names = pl.Series([*map(name_of, range(self.clusters)), name_of(NOISE)], dtype=pl.String)
        sides, none = {tr("Before"): self.before, tr("Now"): self.after}, np.zeros(len(rows), bool)
        told = (Column(title, "text", names.gather(sides[title][rows]), none) for title in sides)
        return [self.names.take(rows), *told]

    @property
    def sentence(self) -> str:
        return sentence_on(len(self.rows), len(self.matched))


def sentence_on(moved: int, matched: int) -> str:
    if not moved:
        return tr("Every row that is in both files stayed in its cluster.")
    return trn(
        "{count} row of the {both} that are in both files moved to another cluster.",
        "{count} rows of the {both} that are in both files moved to another cluster.",
        moved,
        both=f"{matched:,}",
    )


def movers_of(roster: Roster, dataset: Dataset, labels: Ints, clusters: int) -> Movers | None:
    """None unless rows of `dataset`, which now have `labels`, share their names with `roster`."""
    if (found := roster.earlier_labels(dataset)) is None:
        return None
    return Movers(*found, labels, clusters, int(np.count_nonzero(roster.labels != UNPLACED)))
