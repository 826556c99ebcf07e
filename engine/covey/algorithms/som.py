"""The self-organising map."""

import math
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np

from covey.algorithms.base import Algorithm
from covey.centers.anchors import anchored, present_labels
from covey.centers.means import MeansSearch
from covey.centers.nearest import nearest_center
from covey.centers.prototypes import cluster_means
from covey.centers.restarts import Attempt, noting
from covey.centers.rows import DenseRows, Rows, as_doubles
from covey.centers.som import flat_start, training_rounds
from covey.centers.straight import straight_line_notices
from covey.core.arrays import Floats, Ints
from covey.core.clustering import NOISE, Clustering
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import Param, Seed
from covey.core.sampling import sample_rows
from covey.spaces.space import Space, count_distinct
from covey.trees.cuts import suggested_k
from covey.trees.ward import ward_linkage

_LONGEST_SIDE = 20
_ROWS_PER_UNIT = 50
_SHOWN_ROUNDS = 30


@dataclass(frozen=True)
class SelfOrganizingMap(Algorithm):
    """Lays a grid of units over the rows, so that neighbouring units are alike, and groups them.

    The batch map of Kohonen (2013), doi:10.1016/j.neunet.2012.09.018; its units are clustered as in
    Vesanto and Alhoniemi (2000), doi:10.1109/72.846731.
    """

    takes_k: ClassVar[bool] = True
    adjustable: ClassVar[frozenset[str]] = frozenset({"k"})
    uses_row_weights: ClassVar[bool] = True
    objective_name: ClassVar[str] = tr("Quantisation error")

    k: Annotated[
        int | None,
        Param(
            tr("Clusters"), tr("How many groups of units. Automatic finds the number."), minimum=1
        ),
    ] = None
    width: Annotated[
        int | None,
        Param(
            tr("Grid width"),
            tr("Units across. Automatic grows with the rows."),
            minimum=1,
            maximum=100,
        ),
    ] = None
    height: Annotated[
        int | None,
        Param(
            tr("Grid height"),
            tr("Units down. Automatic makes the grid square."),
            minimum=1,
            maximum=100,
        ),
    ] = None
    rounds: Annotated[
        int,
        Param(tr("Rounds"), tr("Passes over the rows."), minimum=1, maximum=1000, advanced=True),
    ] = 30
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        space.require_distinct(self.k or 1)
        rows = DenseRows(as_doubles(space.vectors()), space.weights, False)
        usual = min(math.sqrt(5 * math.sqrt(rows.count)), _LONGEST_SIDE)
        width = self.width or self.height or math.ceil(max(usual, math.sqrt(4 * (self.k or 1))))
        height = self.height or width
        few = rows.take(
            sample_rows(rows.count, max(_ROWS_PER_UNIT * height * width, 5000), self.seed)
        )
        attempt = Attempt(0, np.random.default_rng(self.seed), monitor)
        training = training_rounds(few, flat_start(few, height, width), height, width, self.rounds)
        for iteration, units in enumerate(training, 1):
            monitor.progress(iteration, self.rounds)
            if monitor.watched and iteration % -(-self.rounds // _SHOWN_ROUNDS) == 0:
                blank, error = np.full(rows.count, NOISE, np.int32), _error(few, units)[1]
                attempt.report(iteration, blank, objective=error, climbers=units)
        homes, error = _error(rows, units)
        details = {"units": units.reshape(height, width, -1), "homes": homes}
        trained = Clustering(homes, error, self.rounds, details=details)
        return self.adjust(space, trained, monitor)

    def adjust(self, space: Space, earlier: Clustering, monitor: Monitor) -> Clustering:
        """`details` has the `units`, each row's unit (`homes`) and the first `unit_labels`."""
        units, homes = earlier.details["units"], earlier.details["homes"]
        height, width, columns = units.shape
        masses = np.bincount(homes, space.weights, height * width).astype(np.float64)
        used = np.flatnonzero(masses)
        points = np.ascontiguousarray(units.reshape(-1, columns)[used])
        k = self.k or (suggested_k(ward_linkage(points, monitor.quiet())) if len(used) > 2 else 1)
        if count_distinct(points, k) < k:
            raise CoveyError(
                tr(
                    "Rows fall on too few units of this grid to make {k:,} clusters. Make the grid "
                    "larger, or ask for fewer.",
                    k=k,
                )
            )
        grouped = MeansSearch(k).best(
            DenseRows(points, masses[used], False), None, self.seed, monitor.quiet()
        )
        unit_labels = np.full(height * width, NOISE, np.int32)
        unit_labels[used] = grouped.labels
        labels = unit_labels[homes]
        fit = Clustering(
            labels,
            earlier.objective,
            earlier.iterations,
            centers=cluster_means(space.vectors(), labels, k, space.weights),
            notices=(*space.vector_notices(), *straight_line_notices(space, tr("The map"))),
        )
        for name, value in (("k", k), ("width", width), ("height", height)):
            fit = noting(fit, name, getattr(self, name), value)
        return anchored(fit, units=units, homes=homes, unit_labels=unit_labels)

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        units, labels = clustering.details["units"], clustering.details["unit_labels"]
        used = units.reshape(len(labels), -1)[labels != NOISE]
        nearest = nearest_center(space.vectors()[fitted_count:], used)[0]
        return np.asarray(present_labels(clustering)[labels[labels != NOISE][nearest]])


def _error(rows: Rows, units: Floats) -> tuple[Ints, float]:
    """Each row's best unit, and the mean distance to it."""
    homes, squares = rows.nearest(units)
    return homes, float(np.average(np.sqrt(squares), weights=rows.weights))
