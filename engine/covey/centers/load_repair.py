"""Bringing loads within bounds when rows are so heavy that shortest paths overshoot."""

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.kernels import kernel, stopped

_MOST_PAIRS = 20_000_000


@kernel
def repair_loads(
    costs: Floats, weights: Floats, labels: Ints, low: float, high: float, flag: Array
) -> None:
    """Make the moves, or else swaps, that cost least for what they mend."""
    count, k = costs.shape
    loads = np.zeros(k)
    for row in range(count):
        loads[labels[row]] += weights[row]
    stuck = np.zeros(k, np.bool_)
    while not stopped(flag):
        strays = np.maximum(np.maximum(loads - high, low - loads), 0.0)
        strays[stuck] = 0.0
        worst = int(strays.argmax())
        if strays[worst] <= 1e-12 * high:
            return
        best, first, second, target = np.inf, -1, -1, -1
        for row in range(count):
            own = labels[row]
            for label in range(k) if own == worst else range(worst, worst + 1):
                gain = _gain(loads[own], loads[label], weights[row], low, high)
                if label != own and gain > 0:
                    price = weights[row] * (costs[row, label] - costs[row, own]) / gain
                    if price < best:
                        best, first, target = price, row, int(label)
        for row in np.flatnonzero(labels == worst)[: _MOST_PAIRS // count if first < 0 else 0]:
            for other in range(count):
                label = labels[other]
                gain = _gain(loads[worst], loads[label], weights[row] - weights[other], low, high)
                if label != worst and gain > 0:
                    extra = weights[row] * (costs[row, label] - costs[row, worst])
                    extra += weights[other] * (costs[other, worst] - costs[other, label])
                    if extra / gain < best:
                        best, first, second, target = extra / gain, int(row), other, label
        if first < 0:
            stuck[worst] = True
            continue
        for mover, home in ((second, np.int64(labels[first])), (first, target)):
            if mover >= 0:
                loads[labels[mover]] -= weights[mover]
                loads[home] += weights[mover]
                labels[mover], stuck[home] = home, False


@kernel(inline=True)
def _gain(giver: float, taker: float, amount: float, low: float, high: float) -> float:
    """The fall in squared distance from the bounds, or 0 if it is only rounding."""
    before = max(giver - high, low - giver, 0.0) ** 2 + max(taker - high, low - taker, 0.0) ** 2
    giver, taker = giver - amount, taker + amount
    after = max(giver - high, low - giver, 0.0) ** 2 + max(taker - high, low - taker, 0.0) ** 2
    return before - after if after < before * (1 - 1e-9) else 0.0
