"""Distances that no change of coordinates turns into straight lines."""

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.monitor import active_monitor
from covey.kernels import in_chunks, kernel
from covey.spaces.dense import DenseSpace
from covey.spaces.embedded import EmbeddedSpace, Embedding, Once
from covey.spaces.geometry import embed
from covey.spaces.matrix import landmark_scaling
from covey.spaces.metrics import traits_of
from covey.spaces.space import RowChoice, Space, count_distinct

_LANES = 64  # rows compared at once; a warping band of this many stays in the fastest cache
_LANDMARK_STEPS = 4e9
_FEWEST_LANDMARKS, _MOST_LANDMARKS = 30, 400


def space_of_rows(rows: Floats, metric: str, landmarks: Floats | None = None) -> Space:
    """Finite rows under any distance but Gower's. The same `landmarks` give the same axes."""
    if traits_of(metric).pairwise:
        return PairwiseSpace(rows, metric, landmarks)
    return DenseSpace(rows, metric)


class PairwiseSpace(EmbeddedSpace):
    """Rows compared pair by pair. Their coordinates come from multidimensional scaling."""

    def __init__(self, rows: Floats, metric: str, landmarks: Floats | None = None) -> None:
        self.metric = metric
        self.points: Floats = np.ascontiguousarray(embed(rows, metric), np.float64)
        whole, given = (
            self.having(),
            landmarks_among(rows, metric) if landmarks is None else landmarks,
        )
        self._embedding = Once(lambda: whole._scaled(given))

    def __len__(self) -> int:
        return len(self.points)

    def fill(self, rows: RowChoice, others: RowChoice, out: Floats) -> None:
        origins, targets = self.points[rows], self.points[others]
        if self.traits.centered:
            # Half the squared chord to the other row or to its mirror image: 1 - |r|.
            gaps = 1 - np.abs(origins @ targets.T)
            out[:] = np.where(gaps < 1e-14, 0, gaps)
        elif self.traits.warps:
            _fill_warped(origins, targets, warping_band(origins.shape[1]), out)
        else:
            _fill_bray_curtis(origins, targets, out)

    def distinct_rows(self, enough: int) -> int:
        return count_distinct(self.points, enough)

    def _keep(self, rows: Ints) -> None:
        super()._keep(rows)
        self.points = self.points[rows]

    def _scaled(self, landmarks: Floats) -> Embedding:
        joined = self.having(points=np.vstack((embed(landmarks, self.metric), self.points)))
        count = len(landmarks)
        distances = np.empty((len(joined), count))
        in_chunks(
            lambda start, stop: joined.fill(
                slice(start, stop), slice(count), distances[start:stop]
            ),
            len(joined),
            chunk=_LANES,
            monitor=active_monitor().quiet(),
        )
        # The others behave as squares: their roots fit in a flat space (Legendre, 1999).
        lengths = distances if self.traits.warps else np.sqrt(distances)
        found = landmark_scaling(lengths, np.arange(count), count)
        return found._replace(points=found.points[count:])


def landmarks_among(rows: Floats, metric: str) -> Floats:
    """As many rows as every other can be compared with in a few seconds."""
    steps = rows.size * (2 * warping_band(rows.shape[1]) + 1 if traits_of(metric).warps else 1)
    count = int(np.clip(_LANDMARK_STEPS / steps, _FEWEST_LANDMARKS, _MOST_LANDMARKS))
    return rows[np.sort(np.random.default_rng(0).permutation(len(rows))[:count])]


def warping_band(length: int) -> int:
    """How many steps a series may be shifted: a tenth of its length."""
    return max(1, length // 10)


@kernel(inline=True)
def _side_by_side(targets: Floats, first: int, tile: Floats) -> int:
    """Copy the next rows into the tile's lanes, and say how many there were."""
    count = min(_LANES, len(targets) - first)
    for lane in range(count):
        for step in range(targets.shape[1]):
            tile[step, lane] = targets[first + lane, step]
    return count


@kernel
def _fill_warped(origins: Floats, targets: Floats, band: int, out: Floats) -> None:
    """Dynamic time warping: Sakoe and Chiba (1978), doi:10.1109/TASSP.1978.1163055.

    Costs are kept by diagonal, so one line of the table overwrites the one before it.
    """
    length = origins.shape[1]
    tile, costs = np.zeros((length, _LANES)), np.empty((2 * band + 3) * _LANES)
    for first in range(0, len(targets), _LANES):
        count = _side_by_side(targets, first, tile)
        for row in range(len(origins)):
            for at in range(len(costs)):
                costs[at] = 0.0 if at // _LANES == band + 1 else np.inf
            for step in range(length):
                value = origins[row, step]
                for other in range(max(step - band, 0), min(step + band + 1, length)):
                    start = (other - step + band) * _LANES
                    near, line = costs[start : start + 3 * _LANES], tile[other]
                    for lane in range(_LANES):
                        left, both, up = near[lane], near[lane + _LANES], near[lane + 2 * _LANES]
                        least = left if left < up else up
                        least = both if both < least else least
                        near[lane + _LANES] = least + (line[lane] - value) ** 2
            for lane in range(count):
                out[row, first + lane] = np.sqrt(costs[(band + 1) * _LANES + lane])


@kernel
def _fill_bray_curtis(origins: Floats, targets: Floats, out: Floats) -> None:
    """Bray and Curtis (1957), doi:10.2307/1942268. Two empty rows are alike."""
    tile = np.zeros((origins.shape[1], _LANES))
    gaps, sums = np.empty(_LANES), np.empty(_LANES)
    for first in range(0, len(targets), _LANES):
        count = _side_by_side(targets, first, tile)
        for row in range(len(origins)):
            for lane in range(_LANES):
                gaps[lane] = sums[lane] = 0.0
            for column in range(len(tile)):
                value, line = origins[row, column], tile[column]
                for lane in range(_LANES):
                    gaps[lane] += abs(line[lane] - value)
                    sums[lane] += abs(line[lane] + value)
            for lane in range(count):
                alone = 1.0 if gaps[lane] else 0.0
                out[row, first + lane] = gaps[lane] / sums[lane] if sums[lane] else alone
