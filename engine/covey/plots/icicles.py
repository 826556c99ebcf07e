"""HDBSCAN's condensed tree as icicles: each as wide as the rows it holds at each density."""

from dataclasses import dataclass

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.clustering import NOISE, Clustering
from covey.plots.bars import ceiling

_MOST_ICICLES = 400
_STEPS = 48


@dataclass(frozen=True, eq=False)
class Icicles:
    """Clusters of the tree are counted from 0, the root; a parent comes before its children."""

    parents: Ints
    starts: Floats
    sizes: Floats
    """Each covers `starts` to `starts + sizes` across, within its parent."""
    births: Floats
    deaths: Floats
    homes: Ints
    """The cluster out of which each row falls."""
    outlines: dict[int, Floats]
    """Of the largest clusters."""
    depth: float
    """The density down to which there is something to see."""

    def within(self, cluster: int) -> Ints:
        """That cluster and all that split from it."""
        middles = self.starts + self.sizes / 2 - self.starts[cluster]
        inside = (middles > 0) & (middles < self.sizes[cluster])
        return cluster + np.flatnonzero(inside[cluster:])

    def rows_of(self, cluster: int) -> Ints:
        return np.flatnonzero(np.isin(self.homes, self.within(cluster)))

    def at(self, across: float, density: float) -> int | None:
        over = (self.starts <= across) & (across <= self.starts + self.sizes)
        found = np.flatnonzero(over & (self.births <= density) & (density <= self.deaths))
        return int(found[0]) if len(found) else None

    def stems(self) -> Floats:
        """Segments × 2 ends × 2, from each drawn cluster's top to the tip of its parent."""
        drawn = np.array([each for each in self.outlines if each], np.int64)
        middles = self.starts + self.sizes / 2
        ends = (
            middles[self.parents[drawn]],
            self.births[drawn],
            middles[drawn],
            self.births[drawn],
        )
        return np.column_stack(ends).reshape(-1, 2, 2)


def colored_icicles(clustering: Clustering) -> tuple[Icicles, Ints]:
    """A result's icicles, and the label of each: noise for one that is in no chosen cluster."""
    assert clustering.condensed_tree is not None
    rows = len(clustering.labels)
    icicles = icicles_of(clustering.condensed_tree, rows)
    labels = np.full(len(icicles.parents), NOISE)
    details = clustering.details
    labels[details["selected_nodes"] - rows] = clustering.labels[details["selected_rows"]]
    for cluster, parent in enumerate(icicles.parents.tolist()):
        if labels[cluster] == NOISE:
            labels[cluster] = labels[parent]
    return icicles, labels


def icicles_of(condensed_tree: Floats, rows: int) -> Icicles:
    homes, leaving = condensed_tree[:rows, 0].astype(np.int64) - rows, condensed_tree[:rows, 2]
    splits = condensed_tree[rows:]
    parents = np.concatenate([[0], splits[:, 0] - rows]).astype(np.int64)
    births, sizes = np.concatenate([[0], splits[:, 2]]), np.concatenate([[rows], splits[:, 3]])
    count = len(parents)
    deaths = births.copy()
    np.maximum.at(deaths, homes, leaving)
    np.maximum.at(deaths, parents[1:], births[1:])

    # The rows that fall out of a parent leave the gaps around its children.
    gaps = np.bincount(homes, minlength=count) / (np.bincount(parents[1:], minlength=count) + 1)
    starts, filled = np.zeros(count), np.zeros(count)
    for cluster in range(1, count):
        parent = parents[cluster]
        starts[cluster] = starts[parent] + filled[parent] + gaps[parent]
        filled[parent] += gaps[parent] + sizes[cluster]

    order = np.lexsort((leaving, homes))
    bounds = np.searchsorted(homes[order], np.arange(count + 1))
    outlines = {}
    for cluster in np.sort(np.argsort(-sizes, kind="stable")[:_MOST_ICICLES]).tolist():
        falls = leaving[order[bounds[cluster] : bounds[cluster + 1]]]
        picks = np.linspace(0, len(falls) - 1, min(len(falls), _STEPS)).astype(np.int64)
        densities = np.concatenate([[births[cluster]], falls[picks], [deaths[cluster]]])
        gone = np.concatenate([[0], picks + 1, [len(falls)]])
        halves, middle = 0.38 * (sizes[cluster] - gone), starts[cluster] + sizes[cluster] / 2
        sides = np.concatenate([middle - halves, middle + halves[::-1]])
        outlines[cluster] = np.column_stack([sides, np.concatenate([densities, densities[::-1]])])
    return Icicles(parents, starts, sizes, births, deaths, homes, outlines, ceiling(leaving))
