"""Affinity propagation's messages, both kinds in one pass over the rows."""

from collections.abc import Iterator

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.kernels import in_chunks, kernel

_PAIRS_PER_CHUNK = 1 << 18


def exemplar_rounds(similarities: Floats, damping: float) -> Iterator[Ints]:
    """The exemplars after each round. The diagonal of `similarities` holds the preferences."""
    count = len(similarities)
    responsibilities, availabilities = np.zeros((2, count, count))
    support, chunk = np.empty(0), max(_PAIRS_PER_CHUNK // count, 16)
    while True:
        arguments = (similarities, responsibilities, availabilities, support, damping)
        support = np.sum(in_chunks(_exchange, count, *arguments, chunk=chunk), axis=0)
        own = responsibilities.diagonal()
        available = damping * availabilities.diagonal() + (1 - damping) * (support - own)
        yield np.flatnonzero(available + own > 0)


@kernel(reorder=True)
def _exchange(
    start: int,
    stop: int,
    similarities: Floats,
    responsibilities: Floats,
    availabilities: Floats,
    support: Floats,
    damping: float,
) -> Floats:
    """Finish the last round's availabilities, then send responsibilities; gives their support."""
    count, fresh = len(similarities), 1 - damping
    totals = np.zeros(count)
    for row in range(start, stop):
        alike, sent, offered = similarities[row], responsibilities[row], availabilities[row]
        if len(support):
            own = damping * offered[row] + fresh * (support[row] - sent[row])
            for other in range(count):
                offer = min(support[other] - max(sent[other], 0.0), 0.0)
                offered[other] = damping * offered[other] + fresh * offer
            offered[row] = own
        best, second, choice = -np.inf, -np.inf, 0
        for other in range(count):
            value = alike[other] + offered[other]
            if value > second:
                second = min(value, best)
                if value > best:
                    best, choice = value, other
        sent[choice] += fresh * (best - second) / damping
        for other in range(count):
            value = sent[other] = damping * sent[other] + fresh * (alike[other] - best)
            totals[other] += max(value, 0.0)
        totals[row] += min(sent[row], 0.0)
    return totals
