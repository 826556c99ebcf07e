"""Each cluster's curves along a series of columns: their median, their band and a few of them."""

from dataclasses import dataclass

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.sampling import members
from covey.plots.frame import extent
from covey.plots.heat import standardised
from covey.plots.ticks import Scale, Tick, round_step
from covey.prepare.series import Series, series_of
from covey.runs.recipe import Run

MOST_CLUSTERS = 24
_QUANTILES = (0.1, 0.5, 0.9)
_DRAWN = 25
_MOST_POSITIONS = 500
_MOST_CELLS = 20_000_000


@dataclass(frozen=True, eq=False)
class Curves:
    series: Series
    kept: Ints
    """The places along the series that are drawn: all, unless they are very many."""
    shape: bool
    """Whether each row is in standard deviations from its own mean."""
    bands: list[Floats]
    """For each cluster: its 10th, 50th and 90th percentile × place."""
    examples: list[Floats]
    """For each cluster: some of its rows × place."""

    @property
    def positions(self) -> Floats:
        return self.series.positions[self.kept]

    @property
    def scale(self) -> Scale:
        units = {each.column.unit for each in self.series.columns}
        own = units.pop() if len(units) == 1 else ""
        return Scale(tr("Standard deviations from each row’s mean") if self.shape else own)

    def heights(self, with_examples: bool) -> tuple[float, float]:
        """A range that holds every band, and all but the wildest of the examples."""
        values = np.concatenate(self.bands).ravel()
        if with_examples and np.isfinite(drawn := np.concatenate(self.examples)).any():
            values = np.append(values, np.nanquantile(drawn, (0.002, 0.998)))
        return extent(values)

    def line(self, values: Floats) -> Floats:
        """Points along the series, passing over missing values."""
        return np.column_stack([self.positions, values])[np.isfinite(values)]

    def median(self, label: int) -> Floats:
        return self.line(self.bands[label][1])

    def outline(self, label: int) -> Floats:
        """Around a cluster's band."""
        low, _, high = self.bands[label]
        return np.concatenate([self.line(low), self.line(high)[::-1]])

    def ticks(self, most: int) -> list[Tick]:
        """At evenly spaced columns, on round positions if there are such."""
        positions, labels = self.series.positions, self.series.labels
        steps = (each * 10**power for power in range(7) for each in (1, 2, 3, 4, 5, 6))
        step = next(each for each in steps if len(positions) <= each * max(most, 2))
        if len(positions) % step and step < len(positions):
            step = int(round_step(step))
        first = int(np.argmax(positions[:step] % step == 0))
        return [(float(positions[at]), labels[at]) for at in range(first, len(positions), step)]

    def of_rows(self, rows: Ints) -> Floats:
        """Table rows × place."""
        return _values(self.series, self.kept, rows, self.shape)


def compares_shapes(run: Run) -> bool:
    return run.recipe.preparation.scale_rows != "none" or run.prepared.space.traits.centered


def curves_of(run: Run, shape: bool, monitor: Monitor) -> Curves:
    series, weights = series_of(run.prepared.plan), run.prepared.space.weights
    assert series is not None
    count = len(series.columns)
    kept = np.unique(np.linspace(0, count - 1, min(count, _MOST_POSITIONS)).round().astype(int))
    bands, examples, random = [], [], np.random.default_rng(0)
    for rows in members(run.clustering.labels)[:MOST_CLUSTERS]:
        monitor.check()
        rows = rows[:: len(rows) * len(kept) // _MOST_CELLS + 1]
        values = _values(series, kept, run.prepared.rows[rows], shape)
        bands.append(_percentiles(values, None if weights is None else weights[rows]))
        examples.append(values[random.permutation(len(values))[:_DRAWN]])
    return Curves(series, kept, shape, bands, examples)


def _values(series: Series, kept: Ints, rows: Ints, shape: bool) -> Floats:
    values = np.stack([np.asarray(series.columns[at].column.numbers)[rows] for at in kept])
    return (standardised(values) if shape else values).T


def _percentiles(values: Floats, weights: Floats | None) -> Floats:
    band = np.full((len(_QUANTILES), values.shape[1]), np.nan)
    for place, column in enumerate(values.T):
        present = ~np.isnan(column)
        if present.any() and weights is None:
            band[:, place] = np.quantile(column[present], _QUANTILES)
        elif present.any() and weights is not None:
            counted = weights[present]
            band[:, place] = np.quantile(
                column[present], _QUANTILES, weights=counted, method="inverted_cdf"
            )
    return band
