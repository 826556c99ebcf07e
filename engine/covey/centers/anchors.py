"""Remembering the order in which a method gave its clusters, whatever they are called later.

Arrays in `Clustering.details` stay in that order. So must ties be settled in it, or a new row
could be parted from its twin.
"""

from dataclasses import replace

import numpy as np

from covey.core.arrays import Array, Ints
from covey.core.clustering import Clustering


def anchored(fit: Clustering, **details: Array) -> Clustering:
    """The result with these details, and a row of each cluster."""
    rows = np.empty(fit.clusters, np.int64)
    rows[fit.labels] = np.arange(len(fit.labels))
    return replace(fit, details={"anchors": rows, **details})


def present_labels(clustering: Clustering) -> Ints:
    """What each cluster is called now, in the order that the method gave them."""
    return clustering.labels[clustering.details["anchors"]]
