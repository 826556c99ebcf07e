"""DENCLUE."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import numpy as np

from covey.algorithms.base import Algorithm
from covey.centers.straight import straight_line_notices
from covey.core.arrays import Floats, Ints
from covey.core.clustering import NOISE, Clustering
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor, Snapshot
from covey.core.params import Param, Seed
from covey.core.sampling import sample_rows
from covey.density.common import join_nearest, left_automatic, notices_for, remoteness
from covey.density.kde import REACH
from covey.density.modes import Hills, group_peaks, survey
from covey.density.sources import MOST_ROWS, sources_for
from covey.density.suggesting import suggested_bandwidth, suggested_min_density
from covey.neighbors.nearest import nearest_among
from covey.spaces.dense import DenseSpace
from covey.spaces.space import Space

_REMEDY = tr("Raise the bandwidth, or lower the lowest peak.")
_CLIMBERS_SHOWN = 1500
_STEPS_ALL_SHOWN = 30
_FINEST = 1e-10  # a bandwidth, as a share of the data's extent, that floats can still climb with


@dataclass(frozen=True)
class DENCLUE(Algorithm):
    """Every row climbs a Gaussian kernel density; those that reach one peak are a cluster.

    Hinneburg and Keim (1998), with the climbing of Hinneburg and Gabriel (2007),
    doi:10.1007/978-3-540-74825-0_7.
    """

    adjustable: ClassVar[frozenset[str]] = frozenset({"min_density", "valley"})

    bandwidth: Annotated[
        float | None,
        Param(
            tr("Bandwidth"),
            tr("How far each row's influence spreads. More gives fewer peaks."),
            above=0,
        ),
    ] = None
    min_density: Annotated[
        float | None,
        Param(
            tr("Lowest peak"),
            tr("Rows that climb to a lower peak are noise. A lone row makes a peak of 1."),
            minimum=0,
        ),
    ] = None
    valley: Annotated[
        float,
        Param(
            tr("Dip between clusters"),
            tr(
                "Two peaks are one cluster unless the density between them dips by this share of "
                "the lower. 0 keeps every peak apart; 1 joins all that dense ground links."
            ),
            minimum=0,
            maximum=1,
            advanced=True,
        ),
    ] = 0.3
    max_iter: Annotated[
        int, Param(tr("Most steps"), tr("Climbing ends after this many."), minimum=1, advanced=True)
    ] = 300
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        vectors, origin = space.vectors(), space.vectors().mean(axis=0, dtype=np.float64)
        rows = vectors - origin
        sample = DenseSpace(rows[sample_rows(len(rows), MOST_ROWS, self.seed)])
        bandwidth = self.bandwidth or suggested_bandwidth(sample, monitor.quiet())
        extent = float(np.abs(rows).max())
        if self.bandwidth and not extent * _FINEST <= bandwidth < np.inf:
            raise CoveyError(
                tr(
                    "A bandwidth of {bandwidth:g} is out of all proportion to the data, which "
                    "spreads over about {spread:.3g}. Leave it automatic to see a fitting one.",
                    bandwidth=bandwidth,
                    spread=2 * extent,
                )
            )
        bandwidth = max(bandwidth, extent * _FINEST)
        rows /= bandwidth
        sources = sources_for(rows, self.seed, monitor.part(0, 0.2))
        shown = sources.stand_ins[:: -(-len(rows) // _CLIMBERS_SHOWN)]
        shown, unlabelled = shown[shown >= 0], np.full(len(rows), NOISE, np.int32)

        def report(step: int, places: Floats, leaders: Ints) -> None:
            if monitor.watched and (step <= _STEPS_ALL_SHOWN or step % 10 == 0):
                climbers = places[leaders[shown]] * bandwidth + origin
                monitor.snapshot(lambda: Snapshot(step, unlabelled, climbers=climbers))

        hills, reached, steps = survey(
            sources.points, sources.weights, self.max_iter, report, monitor.part(0.2, 1)
        )
        hills = hills._replace(peaks=hills.peaks * bandwidth + origin)
        reached = np.append(reached, NOISE)[sources.stand_ins]
        lowest = suggested_min_density(hills.heights[reached], sources.row_weight)
        climbed = Clustering(
            unlabelled,
            iterations=steps,
            details={
                **hills._asdict(),
                "reached": reached,
                "bandwidth": np.array(bandwidth),
                "suggested": np.array(lowest),
            },
        )
        grouped = self._group(space, climbed, monitor)
        monitor.snapshot(
            lambda: Snapshot(steps + 1, grouped.labels.copy(), centers=grouped.centers)
        )
        return grouped.with_notices(
            *sources.notices, *space.vector_notices(), *straight_line_notices(space, tr("DENCLUE"))
        )

    def adjust(self, space: Space, earlier: Clustering, monitor: Monitor) -> Clustering:
        if not earlier.details:
            return self.run(space, monitor)
        about_labels = notices_for(space, earlier.labels, _REMEDY)
        kept = [notice for notice in earlier.notices if notice not in about_labels]
        return self._group(space, earlier, monitor).with_notices(*kept)

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        """A later row goes with its nearest row, if that is near enough to draw it."""
        reach, labels = REACH * self.bandwidth_of(clustering), clustering.labels
        return join_nearest(DenseSpace(space.vectors()), labels, np.ones(len(labels), bool), reach)

    def bandwidth_of(self, clustering: Clustering) -> float:
        return float(clustering.details["bandwidth"])

    def _group(self, space: Space, climbed: Clustering, monitor: Monitor) -> Clustering:
        details = climbed.details
        hills = Hills(*(details[name] for name in Hills._fields))
        bandwidth = float(details["bandwidth"])
        least = float(details["suggested"]) if self.min_density is None else self.min_density
        summits = np.append(group_peaks(hills, least, self.valley), NOISE)
        tops, numbers = np.unique(summits, return_inverse=True)
        labels = (numbers - 1).astype(np.int32)[details["reached"]]
        distances = _distances_to_peaks(space, labels, hills.peaks[summits[:-1] != NOISE], monitor)
        return replace(
            climbed,
            labels=labels,
            centers=hills.peaks[tops[1:]] if len(tops) > 1 else None,
            outlier_scores=remoteness(labels, distances, bandwidth),
            chosen=left_automatic(self, bandwidth=bandwidth, min_density=least),
            figures={"Peaks": len(hills.heights), "Highest peak": float(hills.heights[0])},
            notices=notices_for(space, labels, _REMEDY),
        )


def _distances_to_peaks(space: Space, labels: Ints, peaks: Floats, monitor: Monitor) -> Floats:
    """For noise, how far the nearest of `peaks` is."""
    noise, distances = np.flatnonzero(labels == NOISE), np.zeros(len(labels))
    if len(peaks):
        both = DenseSpace(np.concatenate((peaks, space.vectors()[noise])))
        ours, theirs = np.split(np.arange(len(both)), [len(peaks)])
        distances[noise] = nearest_among(both, theirs, ours, 1, monitor.quiet())[1].ravel()
    return distances
