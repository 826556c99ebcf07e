"""Following clusters through renumbering, for arrays kept in `Clustering.details`."""

import numpy as np

from covey.arrays import Array, Ints
from covey.clustering import Clustering


def anchors(labels: Ints) -> dict[str, Array]:
    """A row of each cluster, to go into `details`."""
    rows = np.empty(labels.max() + 1, np.int64)
    rows[labels] = np.arange(len(labels))
    return {"anchors": rows}


def present_labels(clustering: Clustering) -> Ints:
    """What each cluster is called now, in the order that the method gave them."""
    return clustering.labels[clustering.details["anchors"]]
