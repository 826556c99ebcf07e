"""Numbers and categories under one distance. Gower (1971), doi:10.2307/2528823."""

import numpy as np

from covey.core.arrays import Floats, Ints, Mask
from covey.kernels import kernel
from covey.spaces.space import RowChoice, Space, count_distinct
from covey.spaces.tiles import columns_for


class GowerSpace(Space):
    """The weighted mean difference over the columns that both rows have.

    `cells` holds numbers divided by their range, category codes, and NaN for missing cells.
    Two rows with no column in common are at the greatest distance, 1.
    """

    metric = "gower"

    def __init__(
        self, cells: Floats, is_category: Mask, column_weights: Floats, coordinates: Floats
    ) -> None:
        self._columns: Floats = np.array(cells.T, np.float64, order="C")
        self._is_category = is_category
        self._column_weights = column_weights
        self._coordinates = np.ascontiguousarray(coordinates)

    def __len__(self) -> int:
        return len(self._coordinates)

    def fill(self, rows: RowChoice, others: RowChoice, out: Floats) -> None:
        origins = np.array(self._columns[:, rows].T, order="C")
        columns, start = columns_for(self._columns, others)
        _fill(origins, columns, start, self._is_category, self._column_weights, out)

    def vectors(self) -> Floats:
        return self._coordinates

    def distinct_rows(self, enough: int) -> int:
        return count_distinct(self._coordinates, enough)

    def _keep(self, rows: Ints) -> None:
        self._columns = self._columns.take(rows, axis=1)
        self._coordinates = self._coordinates[rows]


@kernel
def _fill(
    origins: Floats, columns: Floats, start: int, is_category: Mask, weights: Floats, out: Floats
) -> None:
    width = out.shape[1]
    totals, shared = np.empty(width), np.empty(width)
    for row in range(len(origins)):
        for other in range(width):
            totals[other] = shared[other] = 0.0
        for column in range(len(columns)):
            value, weight = origins[row, column], weights[column]
            most = 1.0 if is_category[column] else np.inf
            line = columns[column, start : start + width]
            for other in range(width):
                gap = abs(line[other] - value)
                totals[other] += weight * min(gap, most) if gap == gap else 0.0
                shared[other] += weight if gap == gap else 0.0
        for other in range(width):
            out[row, other] = totals[other] / shared[other] if shared[other] > 0 else 1.0
