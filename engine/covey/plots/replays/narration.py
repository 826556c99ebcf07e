"""Telling an iterative method's snapshots as separate steps of assigning and updating."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from covey.core.messages import tr
from covey.core.monitor import Snapshot
from covey.core.wording import paragraph
from covey.runs.recipe import Run

_START = tr("The centres start here. No row has a cluster yet.")
_BLANK = tr("No row has a cluster yet.")
_NEAREST = tr("Assign: each row joins its nearest centre.")
_SETTLED = tr("Assign: no row changes its cluster, so the method has finished.")
_SHARED = tr("Assign: each row is shared out by how likely it is under each cluster.")


@dataclass(frozen=True)
class Narration:
    update: str
    assign: str = ""
    """Empty for a method whose iteration is one step."""
    updates_first: bool = False
    """Whether a snapshot's labels follow from its own centres, and not from the earlier ones."""
    climb: str = ""
    """For snapshots with climbers, where the others are told otherwise."""


class Cue(NamedTuple):
    """A scene, by the snapshots that give its labels and its centres."""

    labels: int
    centers: int
    caption: str


_IN_GENERAL = Narration(tr("Rows move to the clusters that now suit them best."))
_ONE_BY_ONE = Narration(tr("Rows change cluster one at a time, and the centres follow at once."))
_SHARES = Narration(
    tr("Each cluster is fitted to its likely rows, and the rows are shared out again.")
)
_NARRATIONS = {
    "kmeans": Narration(tr("Update: each centre moves to the mean of its rows."), _NEAREST),
    "kmedians": Narration(tr("Update: each centre moves to the median of its rows."), _NEAREST),
    "kprototypes": Narration(
        tr("Update: each centre takes its rows’ means and commonest categories."), _NEAREST
    ),
    "kmedoids": Narration(
        tr("Update: medoids are swapped for rows that lower the total distance."), _NEAREST, True
    ),
    "kcenter": Narration(tr("The row farthest from every centre becomes a centre too.")),
    "lvq": Narration(tr("Prototypes move towards rows of their own label, and away from others.")),
    "gmm": Narration(
        tr("Update: each ellipse is fitted to the rows that are likely to be its own."),
        _SHARED,
        True,
    ),
    "multinomial": _SHARES,
    "latent": _SHARES,
    "fuzzy": Narration(
        tr("Update: each centre moves to the mean of all rows, weighted by membership."),
        tr("Assign: each row is shared among the centres, most to the nearest."),
        True,
    ),
    "som": Narration(tr("Each unit of the grid moves towards its own and its neighbours’ rows.")),
    "affinity": Narration(tr("Rows pass messages on which of them would be the best exemplars.")),
    "denclue": Narration(
        tr("Rows that reach the same peak form a cluster."),
        climb=tr("Each row takes a step uphill, towards denser ground."),
    ),
    "spectral": Narration(tr("Rows are grouped by where the graph’s eigenvectors put them.")),
    "leiden": Narration(tr("Rows move to the neighbouring community that gains most.")),
}


def narration_of(run: Run) -> Narration:
    found = run.clustering.candidates[:1]
    method = found[0].method if found else run.recipe.method.name
    if method == "kmeans" and run.settings.get("algorithm", "lloyd") != "lloyd":
        return _ONE_BY_ONE
    return _NARRATIONS.get(method, _IN_GENERAL)


def cues_for(snapshots: Sequence[Snapshot], narration: Narration) -> list[Cue]:
    """An iteration is split in two where the snapshot just before it has been kept."""
    cues: list[Cue] = []
    for now, snapshot in enumerate(snapshots):
        before = now - 1
        follows = now > 0 and snapshots[before].iteration == snapshot.iteration - 1
        # Such a method reports no labels for its starting centres.
        blind = narration.updates_first and snapshots[before].iteration == 0
        if narration.climb and snapshot.climbers is not None:
            cues.append(Cue(now, now, narration.climb))
        elif snapshot.iteration == 0 and snapshot.labels.max() < 0:
            cues.append(Cue(now, now, _BLANK if snapshot.centers is None else _START))
        elif blind or not (narration.assign and follows):
            steps = (narration.assign, narration.update)
            cues.append(Cue(now, now, paragraph(*steps)))
        elif narration.updates_first:
            cues += [Cue(before, now, narration.update), Cue(now, now, narration.assign)]
        else:
            assign = _SETTLED if snapshot.moved == 0 else narration.assign
            cues += [Cue(now, before, assign), Cue(now, now, narration.update)]
    return cues
