"""Medians as centres: coordinate by coordinate under Manhattan distance, otherwise geometric."""

import numpy as np

from covey.centers.alternating import ABSOLUTE, Costed
from covey.centers.nearest import nearest_center
from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import active_monitor
from covey.core.sampling import members
from covey.kernels import in_parallel, kernel, stopped

_MOST_STEPS = 500
_ROUGH_STEPS = 2
_BALANCED = 1e-7  # the pull left over, as a share of the rows' weight
_WORTH_A_THREAD = 1 << 17  # cells


class MedianRows(Costed):
    def __init__(self, points: Floats, manhattan: bool) -> None:
        columns = points.shape[1]
        super().__init__(points, np.full(columns, ABSOLUTE), np.ones(columns))
        self._geometric = not manhattan and columns > 1

    def nearest(self, centers: Floats) -> tuple[Ints, Floats]:
        if not self._geometric:
            return super().nearest(centers)
        labels, squares = nearest_center(self.points, centers)
        return labels, np.sqrt(squares, out=squares)

    def recentered(self, labels: Ints, centers: Floats, exactly: bool) -> Floats:
        groups, steps = members(labels), _MOST_STEPS if exactly else _ROUGH_STEPS
        flag = active_monitor().flag

        def median(label: int) -> Floats:
            rows = groups[label]
            if self._geometric:
                return geometric_median(
                    self.points, self.weights, rows, centers[label], steps, flag
                )
            return _coordinate_median(self.columns, self.weights, rows, flag)

        if self.points.size < _WORTH_A_THREAD:
            return np.array([median(label) for label in range(len(centers))])
        return np.array(in_parallel(median, range(len(centers))))


@kernel(reorder=True)
def geometric_median(
    points: Floats, weights: Floats, rows: Ints, start: Floats, steps: int, flag: Array
) -> Floats:
    """The point of least summed distance to `rows`, or as near it as `steps` get.

    Weiszfeld's steps, with the nearest row's distance kept exact instead of bounded, so that a
    median on a row is reached and not just approached. After Vardi and Zhang (2000),
    doi:10.1073/pnas.97.4.1423.
    """
    columns = len(start)
    median, force, lengths = start.copy(), np.empty(columns), np.empty(len(rows))
    for _ in range(steps):
        if stopped(flag):
            break
        closest, least = 0, np.inf
        for place in range(len(rows)):
            row, square = np.uint64(rows[place]), 0.0
            for column in range(columns):
                square += (points[row, column] - median[column]) ** 2
            lengths[place] = np.sqrt(square)
            if lengths[place] < least:
                closest, least = rows[place], lengths[place]
        for column in range(columns):
            force[column] = 0.0
        resting = pulls = mass = 0.0
        for place in range(len(rows)):
            row = np.uint64(rows[place])
            mass += weights[row]
            same = lengths[place] == least
            for column in range(columns if same and least > 0 else 0):
                same &= points[row, column] == points[closest, column]
            if same:
                resting += weights[row]
                continue
            pull = weights[row] / lengths[place]
            pulls += pull
            for column in range(columns):
                force[column] += pull * (points[row, column] - points[closest, column])
        strength = 0.0
        for column in range(columns):
            strength += force[column] ** 2
        reach = (1 - resting / np.sqrt(strength)) / pulls if strength > resting**2 else 0.0
        move = 0.0
        for column in range(columns):
            value = points[closest, column] + reach * force[column]
            move += (value - median[column]) ** 2
            median[column] = value
        if np.sqrt(move) * pulls <= _BALANCED * mass:
            break
    return median


@kernel
def _coordinate_median(columns: Floats, weights: Floats, rows: Ints, flag: Array) -> Floats:
    median = np.zeros(len(columns))
    values, amounts = np.empty(len(rows)), np.empty(len(rows))
    for column in range(len(columns)):
        if stopped(flag):
            break
        for place in range(len(rows)):
            row = np.uint64(rows[place])
            values[place], amounts[place] = columns[column, row], weights[row]
        median[column] = _weighted_median(values, amounts)
    return median


@kernel(reorder=True)
def _weighted_median(line: Floats, weights: Floats) -> float:
    """By quickselect, which spoils both arrays; midway between two values that share the middle."""
    count, wanted, above = len(line), 0.0, np.inf
    for place in range(count):
        wanted += weights[place] / 2
    scramble = 1
    while True:
        scramble = scramble * 48271 % 2147483647
        pivot, below, level = line[scramble % count], 0.0, 0.0
        for place in range(count):
            below += weights[place] if line[place] < pivot else 0.0
            level += weights[place] if line[place] == pivot else 0.0
        lower = below >= wanted
        if not lower and below + level > wanted:
            return float(pivot)
        kept = 0
        for place in range(count):
            value = line[place]
            line[np.uint64(kept)], weights[np.uint64(kept)] = value, weights[place]
            kept += value < pivot if lower else value > pivot
        if lower:
            above = pivot
        elif below + level == wanted:
            for place in range(kept):
                above = min(above, line[place])
            return float(pivot + (above - pivot) / 2 if above < np.inf else pivot)
        else:
            wanted -= below + level
        if kept == 0:  # only by rounding
            return float(pivot)
        count = kept
