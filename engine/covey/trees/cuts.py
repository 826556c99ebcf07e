"""From a tree to clusters. A cut undoes the last merges, whatever their heights."""

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.kernels import kernel

_SIZEABLE_SHARE = 0.02
_MOST_SIZEABLE_GROUPS = 20
_MOST_SUGGESTED = 50


def cut(linkage: Floats, k: int) -> Ints:
    """Labels for exactly `k` clusters, from 1 to the number of rows."""
    rows = len(linkage) + 1
    if not 1 <= k <= rows:
        raise ValueError(f"A tree of {rows} rows has no cut into {k}.")
    labels = np.zeros(2 * rows - 1, np.int32)
    _pass_labels_down(linkage, int(k), labels)
    return labels[:rows].copy()


def clusters_at(linkage: Floats, height: float) -> int:
    """How many clusters there are when merging stops at the first merge above `height`."""
    above = linkage[:, 2] > height
    return len(linkage) + 1 - int(above.argmax()) if above.any() else 1


def height_for(linkage: Floats, k: int) -> float:
    """Where to draw the line for `k` clusters: midway between the merges made and the next."""
    made = max(len(linkage) + 1 - k, 0)
    reached = float(linkage[:made, 2].max(initial=0.0))
    return (reached + float(linkage[made, 2])) / 2 if made < len(linkage) else reached * 1.05


def suggested_k(linkage: Floats) -> int:
    """The cut under the split that stands highest, in proportion, above the next one.

    Splits that only shed a few stray rows are passed over, so the cut has sizeable groups.
    """
    rows = len(linkage) + 1
    top = linkage[::-1][: _MOST_SUGGESTED + 1]
    heights = np.minimum.accumulate(top[:, 2])
    if heights[0] == 0:
        return 1
    children = top[:, :2].astype(np.int64)
    sizes = np.where(children < rows, 1, linkage[np.maximum(children - rows, 0), 3])
    sizeable = sizes.min(axis=1) >= max(2, _SIZEABLE_SHARE * rows)
    splits = np.flatnonzero(sizeable & (heights > 0))[:_MOST_SIZEABLE_GROUPS]
    if not len(splits):
        return 2
    following = np.append(heights, heights[-1])[np.append(splits[1:], splits[-1] + 1)]
    return int(splits[np.argmin(following / heights[splits])]) + 2


@kernel
def _pass_labels_down(linkage: Floats, k: int, labels: Ints) -> None:
    merges = len(linkage)
    for undone in range(merges):
        merge = merges - 1 - undone
        label = labels[merges + 1 + merge]
        labels[int(linkage[merge, 0])] = label
        labels[int(linkage[merge, 1])] = undone + 1 if undone + 1 < k else label
