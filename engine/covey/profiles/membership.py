"""Which rows are in which cluster, and weighted sums over them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from covey.core.arrays import Floats, Ints
from covey.core.sampling import sample_clusters
from covey.runs.recipe import Run

MOST_CLUSTERS = 200
"""Only this many of the largest clusters are described."""

_SAMPLED_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class Membership:
    """The table rows that are described, and their clusters."""

    rows: Ints
    labels: Ints
    """Below `clusters`; `clusters` itself for rows that count only towards the whole."""
    clusters: int
    weights: Floats | None
    sample: Ints
    """The positions in `rows` that stand for all where exactness would not show."""

    @staticmethod
    def of(run: Run) -> "Membership":
        clusters, labels = min(run.clustering.clusters, MOST_CLUSTERS), run.clustering.labels
        labels = np.where((labels < 0) | (labels > clusters), clusters, labels)
        sample = sample_clusters(labels, _SAMPLED_ROWS)
        return Membership(run.prepared.rows, labels, clusters, run.prepared.space.weights, sample)

    def tally(self, codes: Ints, kinds: int, some: Ints | slice = slice(None)) -> Floats:
        """(Clusters + 1) × `kinds`: the weight of each code. Negative codes are left out."""
        keys = self.labels[some].astype(np.int64) * (kinds + 1) + codes + 1
        weights = None if self.weights is None else self.weights[some]
        totals = np.bincount(keys, weights, (self.clusters + 1) * (kinds + 1))
        return totals.reshape(-1, kinds + 1)[:, 1:].astype(np.float64)

    def moments(self, values: Floats, some: Ints | slice = slice(None)) -> "Moments":
        present = ~np.isnan(values)
        weights = present * (1.0 if self.weights is None else self.weights[some])
        origin = values[present.argmax()] if present.any() else 0.0
        offsets = np.where(present, values - origin, 0.0)
        unit = np.abs(offsets).max() or 1.0
        offsets /= unit
        sizes = np.bincount(self.labels[some], weights, self.clusters + 1)
        sums = np.bincount(self.labels[some], weights * offsets, self.clusters + 1)
        total = sizes.sum() or 1.0
        middle = sums.sum() / total
        spread = np.sqrt(np.einsum("i,i->", weights, (offsets - middle) ** 2) / total)
        means = np.divide(sums, sizes, out=np.full(len(sums), np.nan), where=sizes > 0)[:-1]
        effects = np.nan_to_num((means - middle) / (spread or 1.0))
        explained = float(sizes[:-1] @ effects**2 / total)
        rest = total - sizes[:-1]
        others = (sums.sum() - sums[:-1]) / np.where(rest > 1e-9 * total, rest, np.nan)
        return Moments(
            origin + unit * means,
            origin + unit * others,
            origin + unit * middle,
            effects,
            explained,
        )

    def circular_moments(self, values: Floats, period: float) -> "Moments":
        """For hours, months and bearings. An effect has a size but no direction."""
        angles = values * (2 * np.pi / period)
        start = -period / 2 if (values < 0).any() else 0.0
        x, y = self.moments(np.cos(angles)), self.moments(np.sin(angles))

        def value(sines: ArrayLike, cosines: ArrayLike) -> Floats:
            turns = np.arctan2(sines, cosines) / (2 * np.pi)
            return np.asarray((turns * period - start) % period + start)

        return Moments(
            value(y.means, x.means),
            value(y.others, x.others),
            float(value(y.overall, x.overall)),
            np.maximum(np.abs(x.effects), np.abs(y.effects)),
            max(x.explained, y.explained),
        )


@dataclass(frozen=True, eq=False)
class Moments:
    means: Floats
    others: Floats
    """For each cluster, the mean of all other rows."""
    overall: float
    effects: Floats
    """Each cluster's distance from the overall mean, in standard deviations."""
    explained: float
