"""Where clusters' names go on a map, and each territory's outline and load."""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.messages import tr
from covey.core.sampling import members
from covey.core.wording import number
from covey.plots.layouts import MapLayout
from covey.runs.recipe import Run

_MOST_TAGS = 200
_ROWS_TO_SEARCH = 150


class Tags(NamedTuple):
    spots: dict[int, Floats]
    """By label."""
    outlines: dict[int, Floats]
    loads: dict[int, str]


def are_territories(run: Run) -> bool:
    return run.recipe.method.name == "balanced"


def tags_of(layout: MapLayout, run: Run, as_territories: bool) -> Tags:
    labels = np.where(np.isnan(layout.x + layout.y), -1, run.clustering.labels)
    tags, loads = Tags({}, {}, {}), _loads(run) if as_territories else []
    for label, rows in enumerate(members(labels)[:_MOST_TAGS]):
        if not len(rows):
            continue
        tags.spots[label] = _thickest(layout, rows)
        if as_territories:
            tags.loads[label] = loads[label]
            if (hull := _hull(layout.points(rows))) is not None:
                tags.outlines[label] = hull
    return tags


def _thickest(layout: MapLayout, rows: Ints) -> Floats:
    """The row with half of the others nearest to it. A mean could fall between two islands."""
    points = layout.points(rows[:: len(rows) // _ROWS_TO_SEARCH + 1])
    scaled = points / np.ptp(layout.ranges, axis=1)
    squares = ((scaled[:, None] - scaled) ** 2).sum(axis=2)
    return np.asarray(points[np.median(squares, axis=1).argmin()])


def _hull(points: Floats) -> Floats | None:
    from scipy.spatial import ConvexHull, QhullError

    try:
        corners = ConvexHull(points).vertices
    except QhullError:  # under three places, or all in a line
        return None
    return np.asarray(points[np.append(corners, corners[0])])


def _loads(run: Run) -> list[str]:
    weights = run.prepared.space.weights
    loads = np.bincount(run.clustering.labels + 1, weights)[1:]
    texts = []
    for load, excess in zip(loads.tolist(), (loads / loads.mean() - 1).tolist(), strict=True):
        amount = run.kind.count(load) if weights is None else tr("Load {load}", load=number(load))
        texts.append(f"{amount} ({excess:+.1%})".replace("(-", "(−"))
    return texts
