"""Learning vector quantisation."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Self

import numpy as np

from covey.algorithms.base import Algorithm
from covey.centers.anchors import anchored, present_labels
from covey.centers.nearest import nearest_center
from covey.centers.prototypes import cluster_means
from covey.centers.quantising import first_prototypes, training_rounds
from covey.centers.restarts import Attempt
from covey.centers.rows import as_doubles, fill_empty_clusters
from covey.centers.straight import straight_line_notices
from covey.core.arrays import Array, Floats, Ints, Mask
from covey.core.clustering import Clustering
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import Param, Seed
from covey.spaces.from_array import known_from
from covey.spaces.space import Space

_STEPS_PER_ROUND = (100, 20_000)


@dataclass(frozen=True)
class LVQ(Algorithm):
    """Prototypes learned from the rows that have a label; each row gets its nearest one's label.

    LVQ1: Kohonen (1990), doi:10.1109/5.58325. The round that fits the labels best is kept.
    """

    uses_known_labels: ClassVar[bool] = True
    objective_name: ClassVar[str] = tr("Share of labels missed")

    labels: Annotated[
        str | Array | None,
        Param(
            tr("Labels"),
            tr(
                "The column to learn from, if not the label column; or an array, with -1 for no "
                "label."
            ),
            advanced=True,
        ),
    ] = None
    prototypes: Annotated[
        int | None,
        Param(
            tr("Prototypes for each label"), tr("More can follow a more winding border."), minimum=1
        ),
    ] = None
    rate: Annotated[
        float,
        Param(
            tr("Learning rate"),
            tr("How far a row first moves one."),
            above=0,
            maximum=1,
            advanced=True,
        ),
    ] = 0.03
    rounds: Annotated[
        int,
        Param(
            tr("Rounds"),
            tr("Passes over the labelled rows."),
            minimum=1,
            maximum=1000,
            advanced=True,
        ),
    ] = 20
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        points = as_doubles(space.vectors())
        taught, classes, names = self._lessons(space)
        examples = points[taught]
        start, owners = first_prototypes(examples, classes, self.prototypes, self.seed, monitor)
        attempt = Attempt(0, np.random.default_rng(self.seed), monitor)
        steps = np.clip(len(taught), *_STEPS_PER_ROUND)
        orders = list(attempt.random.integers(len(taught), size=(self.rounds, steps)))

        def classify(rows: Floats, prototypes: Floats) -> Ints:
            return owners[nearest_center(rows, prototypes)[0]].astype(np.int32)

        attempt.begin(len(points), centers=start if len(start) == len(names) else None)
        best, least = start, np.inf
        rounds = training_rounds(examples, classes, start, owners, orders, self.rate, monitor)
        for iteration, prototypes in enumerate(rounds, 1):
            monitor.check()
            missed = float((classify(examples, prototypes) != classes).mean())
            if missed <= least:
                best, least = prototypes, missed
            if monitor.watched:
                shown = prototypes if len(prototypes) == len(names) else None
                labels = classify(points, prototypes)
                attempt.report(iteration, labels, objective=missed, centers=shown)
        labels = classify(points, best)
        fill_empty_clusters(
            labels, len(names), lambda label: -nearest_center(points, best[owners == label])[1]
        )
        fit = Clustering(
            labels,
            float((labels[taught] != classes).mean()),
            iteration,
            centers=best if len(best) == len(names) else cluster_means(points, labels, len(names)),
            given_names=names,
            figures={"Labelled rows": len(taught), "Prototypes": len(best)},
            notices=(*space.vector_notices(), *straight_line_notices(space, tr("LVQ"))),
        )
        return anchored(fit, prototypes=best, prototype_labels=owners)

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        nearest = nearest_center(space.vectors()[fitted_count:], clustering.details["prototypes"])
        return present_labels(clustering)[clustering.details["prototype_labels"][nearest[0]]]

    def for_rows(self, rows: Ints | Mask) -> Self:
        given = np.asarray(self.labels, object)
        if given.ndim != 1 or (rows.dtype == bool and len(rows) != len(given)):
            return self
        return replace(self, labels=given[rows])

    def label_column(self) -> str | None:
        return self.labels if isinstance(self.labels, str) else None

    def _lessons(self, space: Space) -> tuple[Ints, Ints, tuple[str, ...]]:
        """The rows that have a label, their classes, and the names of those."""
        by_column = self.labels is None or isinstance(self.labels, str)
        known = space.known if by_column else known_from(self.labels, len(space))
        if known is None:
            raise CoveyError(
                tr("LVQ learns from labels. Choose a label column, which may be partly empty.")
            )
        taught = np.flatnonzero(known.codes >= 0)
        used, classes = np.unique(known.codes[taught], return_inverse=True)
        if len(used) < 2:
            raise CoveyError(tr("LVQ needs rows with at least two different labels to learn from."))
        space.require_distinct(len(used))
        return taught, classes, tuple(known.names[code] for code in used)
