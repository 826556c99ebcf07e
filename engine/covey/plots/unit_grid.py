"""A self-organising map's units as a grid. Ultsch and Siemon (1990) give the U-matrix."""

from dataclasses import dataclass

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.clustering import UNPLACED, Clustering
from covey.prepare.prepared import PlannedColumn, Prepared


@dataclass(frozen=True, eq=False)
class UnitGrid:
    """Its arrays are height × width."""

    homes: Ints
    """Each row's unit, line by line."""
    counts: Ints
    labels: Ints
    """The cluster of most of each unit's rows; `UNPLACED` if it has none."""
    gaps: Floats
    """The mean distance from each unit to those beside it."""

    def means(self, planned: PlannedColumn, prepared: Prepared) -> Floats:
        """Of a number column over each unit's rows, with NaN where there are none."""
        values = np.asarray(planned.column.numbers)[prepared.rows]
        weights = ~np.isnan(values) * (
            1.0 if prepared.space.weights is None else prepared.space.weights
        )
        totals, sizes = (
            np.bincount(self.homes, each, self.counts.size)
            for each in (weights * np.nan_to_num(values), weights)
        )
        return (totals / np.where(sizes > 0, sizes, np.nan)).reshape(self.counts.shape)


def has_units(clustering: Clustering) -> bool:
    return {"units", "homes"} <= clustering.details.keys()


def unit_grid(clustering: Clustering) -> UnitGrid:
    units, homes = clustering.details["units"], clustering.details["homes"]
    shape, lines = units.shape[:2], clustering.clusters + 1
    cells = homes.astype(np.int64) * lines + clustering.labels + 1
    tally = np.bincount(cells, minlength=shape[0] * shape[1] * lines).reshape(*shape, lines)
    counts = tally.sum(axis=2)
    padded = np.pad(units, ((1, 1), (1, 1), (0, 0)), constant_values=np.nan)
    beside = padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]
    gaps = np.array([np.linalg.norm(units - each, axis=2) for each in beside])
    means = np.nansum(gaps, axis=0) / np.maximum(np.isfinite(gaps).sum(axis=0), 1)
    return UnitGrid(homes, counts, np.where(counts > 0, tally.argmax(axis=2) - 1, UNPLACED), means)
