"""A tree growing merge by merge, or split by split, as far as its cut."""

from collections.abc import Iterator

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.clustering import UNPLACED, Clustering
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.palette import CLUSTER_COLORS
from covey.core.wording import number
from covey.plots.replays.scene import Scene
from covey.spaces.space import Space
from covey.trees.cuts import cut

_LAST_MERGES = 100
"""These are shown one by one, and the earlier ones in as many batches."""


def merging(space: Space, result: Clustering, monitor: Monitor) -> Iterator[Scene]:
    """Each merge is drawn as a link between the nearest rows of its two groups."""
    linkage, rows = result.linkage, len(result.labels)
    assert linkage is not None
    merges, colors = rows - result.clusters, _colors(linkage, result)
    distances = space.matrix(monitor, np.float32)
    members = {row: np.array([row]) for row in range(rows)}
    links, labels = np.empty((merges, 2), np.int64), np.full(rows, UNPLACED, np.int32)
    yield Scene(
        0, labels.copy(), objective=0.0, caption=tr("Every row starts as a group of its own.")
    )
    shown, batch = 0, max(-(-(merges - _LAST_MERGES) // _LAST_MERGES), 1)
    for done, (*children, height, _) in enumerate(linkage[:merges], 1):
        monitor.check()
        one, other = (members.pop(int(child)) for child in children)
        nearest = divmod(int(distances[np.ix_(one, other)].argmin()), len(other))
        links[done - 1] = one[nearest[0]], other[nearest[1]]
        members[rows + done - 1] = joined = np.concatenate([one, other])
        labels[joined] = colors[rows + done - 1]
        if done - shown < batch and done < merges - _LAST_MERGES:
            continue
        caption = trn(
            "{count} more merge joins the closest groups, up to height {height}.",
            "{count} more merges join the closest groups, up to height {height}.",
            done - shown,
            height=number(height),
        )
        if done - shown == 1:
            caption = tr(
                "The two closest groups, of {one} and {other}, merge at height {height}.",
                **_sizes(len(one), len(other), height),
            )
        yield Scene(
            done,
            labels.copy(),
            objective=height,
            caption=caption,
            links=links[:done],
            fresh_links=done - shown,
        )
        shown = done
    yield Scene(merges + 1, result.labels, objective=float(linkage[max(merges - 1, 0), 2]))


def splitting(result: Clustering) -> Iterator[Scene]:
    linkage, rows = result.linkage, len(result.labels)
    assert linkage is not None
    caption, height = tr("All rows start in one group."), float(linkage[-1, 2])
    for k in range(1, min(result.clusters, _LAST_MERGES) + 1):
        groups = cut(linkage, k)
        # Each group takes the colour of the largest final cluster in it, which has the least label.
        colors = np.full(k, result.clusters, np.int32)
        np.minimum.at(colors, groups, result.labels)
        if k > 1:
            *children, height, _ = linkage[rows - k]
            one, other = (_size(linkage, int(child)) for child in children)
            caption = tr(
                "The widest group splits into {one} and {other} at height {height}.",
                **_sizes(one, other, height),
            )
        yield Scene(k, colors[groups], objective=height, caption=caption)
    yield Scene(result.clusters + 1, result.labels, objective=height)


def _sizes(one: int, other: int, height: float) -> dict[str, str]:
    return {
        "one": f"{max(one, other):,}",
        "other": f"{min(one, other):,}",
        "height": number(height),
    }


def _size(linkage: Floats, node: int) -> int:
    rows = len(linkage) + 1
    return 1 if node < rows else int(linkage[node - rows, 3])


def _colors(linkage: Floats, result: Clustering) -> Ints:
    """A label for each node. The larger of two groups keeps its own through their merge."""
    rows, k = len(result.labels), result.clusters
    colors = np.append(result.labels, np.zeros(rows - k, np.int32))
    pairs = linkage[: rows - k, :2].astype(np.int64)
    for merge, (one, _) in enumerate(pairs):
        colors[rows + merge] = colors[one]
    spare = max(len(CLUSTER_COLORS) - k, 1)
    for turn, merge in enumerate(reversed(range(rows - k))):
        smaller, larger = sorted(pairs[merge], key=lambda node: _size(linkage, node))
        colors[larger], colors[smaller] = colors[rows + merge], k + turn % spare
    return colors
