"""What the density methods do alike."""

from typing import Any

import numpy as np

from covey.core.arrays import Floats, Ints, Mask
from covey.core.clustering import NOISE, Clustering
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import active_monitor
from covey.core.notice import Notice
from covey.core.params import Param, values_of
from covey.neighbors.nearest import nearest_among
from covey.spaces.space import Space

MIN_SAMPLES = Param(
    tr("Neighbours"),
    tr(
        "How many rows, itself included, must be near a row for it to count as dense. More gives "
        "smoother clusters and more noise."
    ),
    minimum=1,
)
_WIDE = 15
_COMPONENTS = 8


def width_of(space: Space) -> int | None:
    """How many number columns the distance is taken over, if it is over columns."""
    geometry = space.minkowski() if space.sparse is None else None
    return geometry.points.shape[1] if geometry else None


def fitting_rank(space: Space, given: int | None, otherwise: int) -> int:
    """How many neighbours to count, which cannot be more than there are rows."""
    if given and given > len(space):
        raise CoveyError(
            tr(
                "A row cannot have {asked:,} neighbours: there are only {rows:,} rows. Ask for "
                "fewer neighbours (min_samples).",
                asked=given,
                rows=len(space),
            )
        )
    return given or min(otherwise, len(space))


def notices_for(space: Space, labels: Ints, remedy: str) -> tuple[Notice, ...]:
    """`remedy` is a sentence saying what to change when every row is noise."""
    notices = []
    if labels.max() == NOISE:
        text = tr("No dense group was found, so every row is noise. {remedy}", remedy=remedy)
        notices.append(Notice(text, code="all-noise"))
    if (width := width_of(space) or 0) > _WIDE:
        text = tr(
            "Over {columns:,} columns all rows are about equally far apart, so density says "
            "little. Clustering on {components} principal components usually works better.",
            columns=width,
            components=_COMPONENTS,
        )
        notices.append(
            Notice(text, remedy="components", value=_COMPONENTS, code="too-wide-for-density")
        )
    return tuple(notices)


def left_automatic(algorithm: Any, **values: Any) -> dict[str, Any]:
    """Those of the `values` in force that the user did not set."""
    given = values_of(algorithm)
    return {name: value for name, value in values.items() if given[name] is None}


def numbered_by_first_row(groups: Ints) -> Ints:
    """Labels from group names between 0 and the number of rows; `NOISE` stays."""
    count = len(groups)
    firsts = np.full(count + 1, count, np.int32)
    firsts[groups[::-1]] = np.arange(count - 1, -1, -1, dtype=np.int32)
    used = np.flatnonzero(firsts[:count] < count)
    numbers = np.full(count + 1, NOISE, np.int32)
    numbers[used[np.argsort(firsts[used])]] = np.arange(len(used))
    return numbers.take(groups)


def remoteness(labels: Ints, distances: Floats, radius: float) -> Floats:
    """Outlier scores: 0 in a cluster, and for noise nearer 1 as `distances` outgrow `radius`."""
    scores = np.zeros(len(labels))
    noise = np.flatnonzero(labels == NOISE)
    scores[noise] = 1 - radius / (distances[noise] + radius) if radius < np.inf else 0.5
    return scores


def join_nearest(space: Space, labels: Ints, hosts: Mask, reach: Floats | float) -> Ints:
    """Labels for the rows after those of `labels`: each one's nearest host's, if within reach.

    `reach` is one distance, or one for each of the labelled rows.
    """
    later, candidates = np.arange(len(labels), len(space)), np.flatnonzero(hosts)
    if not len(candidates):
        return np.full(len(later), NOISE, np.int32)
    found, distances = nearest_among(space, later, candidates, 1, active_monitor())
    nearest = candidates[found[:, 0]]
    within = distances[:, 0] <= np.broadcast_to(reach, labels.shape)[nearest]
    return np.where(within, labels[nearest], NOISE).astype(np.int32)


def join_cores(space: Space, clustering: Clustering, eps: float) -> Ints:
    assert clustering.core is not None
    return join_nearest(space, clustering.labels, clustering.core, eps)


def join_members(space: Space, labels: Ints, links: Floats) -> Ints:
    """A later row joins its nearest clustered row, if within that cluster's longest link."""
    longest = np.zeros(labels.max() + 2)
    np.maximum.at(longest, labels, links)
    return join_nearest(space, labels, labels != NOISE, longest[labels])
