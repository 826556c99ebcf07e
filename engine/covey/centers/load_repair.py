"""Bringing loads within bounds when rows are so heavy that shortest paths overshoot."""

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.kernels import kernel, stopped

_MOST_PAIRS = 20_000_000


@kernel
def repair_loads(
    costs: Floats, weights: Floats, labels: Ints, low: float, high: float, flag: Array
) -> bool:
    """Make the moves, or else swaps, that cost least for what they mend. True if all is mended."""
    count, k = costs.shape
    loads = np.zeros(k)
    for row in range(count):
        loads[labels[row]] += weights[row]
    while not stopped(flag):
        strays = np.maximum(np.maximum(loads - high, low - loads), 0.0)
        if strays.max() <= 1e-12 * high:
            return True
        best, first, second, target = np.inf, -1, -1, -1
        for row in range(count):
            own = labels[row]
            for label in range(k):
                gain = _gain(loads[own], loads[label], weights[row], low, high)
                extra = weights[row] * (costs[row, label] - costs[row, own])
                if label != own and gain > 0 and extra / gain < best:
                    best, first, target = extra / gain, row, label
        tried = 0
        for row in range(count if first < 0 else 0):
            own = labels[row]
            if strays[own] == 0 or tried > _MOST_PAIRS:
                continue
            tried += count
            for other in range(count):
                label = labels[other]
                gain = _gain(loads[own], loads[label], weights[row] - weights[other], low, high)
                extra = weights[row] * (costs[row, label] - costs[row, own])
                extra += weights[other] * (costs[other, own] - costs[other, label])
                if label != own and gain > 0 and extra / gain < best:
                    best, first, second, target = extra / gain, row, other, label
        if first < 0:
            break
        for row, label in ((second, np.int64(labels[first])), (first, target)):
            if row >= 0:
                loads[labels[row]] -= weights[row]
                loads[label] += weights[row]
                labels[row] = label
    return False


@kernel(inline=True)
def _gain(giver: float, taker: float, amount: float, low: float, high: float) -> float:
    """The fall in squared distance from the bounds, or 0 if it is only rounding."""
    before = max(giver - high, low - giver, 0.0) ** 2 + max(taker - high, low - taker, 0.0) ** 2
    giver, taker = giver - amount, taker + amount
    after = max(giver - high, low - giver, 0.0) ** 2 + max(taker - high, low - taker, 0.0) ** 2
    return before - after if after < before * (1 - 1e-9) else 0.0
