"""Placing rows by a vote of their neighbours."""

import numpy as np

from covey.core.arrays import Ints
from covey.core.monitor import active_monitor
from covey.neighbors.nearest import nearest_among
from covey.spaces.space import Space

_VOTERS = 5


def voted_labels(space: Space, labels: Ints) -> Ints:
    """For the rows that follow those with `labels`. The nearer a voter, the more say it has."""
    later = np.arange(len(labels), len(space))
    found, distances = nearest_among(
        space, later, np.arange(len(labels)), _VOTERS, active_monitor().quiet()
    )
    choices = labels[found]
    says = (np.maximum(distances[:, :1], 1e-300) / np.maximum(distances, 1e-300)) ** 2
    votes = ((choices[:, :, None] == choices[:, None, :]) * says[:, None, :]).sum(axis=2)
    return np.asarray(choices[np.arange(len(later)), votes.argmax(axis=1)])
