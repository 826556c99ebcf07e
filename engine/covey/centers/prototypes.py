"""Centres that hold a mean for each number column and the commonest level of each category."""

import numpy as np

from covey.centers.alternating import MISMATCH, SQUARED, Costed
from covey.centers.rows import DenseRows
from covey.core.arrays import Floats, Ints
from covey.kernels import in_chunks, kernel
from covey.spaces.space import Mixed

_CELLS_PER_CHUNK = 1 << 19


class MixedRows(Costed):
    """Numbers, then codes. A category that differs costs `gamma` times its weight squared."""

    def __init__(self, mixed: Mixed, gamma: float, coordinates: Floats) -> None:
        numbers, codes, code_weights = mixed
        super().__init__(
            np.hstack((numbers, codes), dtype=np.float64),
            np.repeat((SQUARED, MISMATCH), (numbers.shape[1], codes.shape[1])),
            np.append(np.ones(numbers.shape[1]), gamma * code_weights**2),
        )
        self._coordinates = coordinates

    def recentered(self, labels: Ints, centers: Floats, exactly: bool) -> Floats:
        better = np.empty_like(centers)
        arguments = (self.columns, self.kinds, self.weights, labels, centers, better)
        chunk = max(_CELLS_PER_CHUNK // len(labels), 1)
        in_chunks(_recenter, len(self.kinds), *arguments, chunk=chunk)
        return better

    def shown(self, centers: Floats, labels: Ints) -> Floats:
        """The clusters' means, in which a category appears as the share of each level."""
        return cluster_means(self._coordinates, labels, len(centers))


def cluster_means(points: Floats, labels: Ints, k: int, weights: Floats | None = None) -> Floats:
    near = np.tile(np.asarray(points[0], np.float64), (k, 1))
    return DenseRows(points, weights, False).summarise(labels, near).means


@kernel
def _recenter(
    start: int,
    stop: int,
    columns: Floats,
    kinds: Ints,
    weights: Floats,
    labels: Ints,
    centers: Floats,
    better: Floats,
) -> None:
    for column in range(start, stop):
        line, levels = columns[column], 2
        for row in range(len(line) if kinds[column] == MISMATCH else 0):
            levels = max(levels, int(line[row]) + 1)
        totals = np.zeros((len(centers), levels))
        for row in range(len(line)):
            label = np.uint32(labels[row])
            if kinds[column] != MISMATCH:
                totals[label, 0] += weights[row] * (line[row] - centers[label, column])
                totals[label, 1] += weights[row]
            elif line[row] >= 0:
                totals[label, np.uint32(line[row])] += weights[row]
        for cluster in range(len(centers)):
            if kinds[column] != MISMATCH:
                shift = totals[cluster, 0] / totals[cluster, 1]
                better[cluster, column] = centers[cluster, column] + shift
                continue
            mode = 0
            for level in range(levels):
                if totals[cluster, level] > totals[cluster, mode]:
                    mode = level
            better[cluster, column] = mode
