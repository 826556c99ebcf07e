"""The cheapest assignment of rows to centres that keeps every cluster's load within bounds.

Successive shortest paths over the clusters, from the last iteration's prices: Ahuja, Magnanti and
Orlin (1993), Network Flows, section 9.7. Exact when every row weighs the same.
"""

import math
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Array, Floats, Ints, Mask
from covey.core.monitor import active_monitor
from covey.kernels import in_chunks, kernel, stopped
from covey.kernels.lean import lean

_WORK_PER_CHUNK = 1 << 21
_TILE = 64
_PATIENCE = 50  # paths that bring no gain, as happens among unequal weights


class Bounds(NamedTuple):
    low: float
    high: float
    slack: float
    """A load this near to where it should be is left alone."""


class _Market(NamedTuple):
    costs: Floats
    """Rows × clusters: squared distances."""
    labels: Ints
    extras: Floats
    """Blocks of rows × from × to: the least that moving one row adds to the cost."""
    movers: Ints
    """The rows that give `extras`."""
    block: int
    movable: Mask
    """A row heavier than the slack would be passed to and fro, so prices alone place it."""


class Transport:
    """Keeps its prices between calls. A row goes where its squared distance plus price is least."""

    def __init__(self, points: Floats, weights: Floats, bounds: Bounds, prices: Floats) -> None:
        count, k = len(points), len(prices)
        self._points, self._weights, self._bounds = points, weights, bounds
        self.prices = prices.copy()
        block = _TILE * -(-max(math.isqrt(count * k) // 2, 2 * k) // _TILE)
        shape = (-(-count // block), k, k)
        self.costs, labels = np.empty((count, k)), np.empty(count, np.int32)
        movable = (weights <= bounds.slack) | (np.ptp(weights) == 0)
        offers = np.empty(shape), np.empty(shape, np.int64)
        self._market = _Market(self.costs, labels, *offers, block, movable)

    def assign(self, centers: Floats) -> Ints:
        """The labels, which the next call overwrites."""
        market, monitor = self._market, active_monitor()
        chunk = max(_WORK_PER_CHUNK // (market.block * len(centers) * (centers.shape[1] + 8)), 1)
        arguments = (self._points, np.array(centers.T, order="C"), self.prices, market)
        in_chunks(_open_blocks, len(market.extras), *arguments, chunk=chunk)
        _settle(market, self._weights, self._bounds, self.prices, monitor.flag)
        monitor.check()
        return market.labels


@kernel
def _open_blocks(
    start: int, stop: int, points: Floats, columns: Floats, prices: Floats, market: _Market
) -> None:
    costs, labels, extras, movers, size, movable = market
    k = len(prices)
    for block in range(start, stop):
        extras[block] = np.inf
        for row in range(block * size, min((block + 1) * size, len(points))):
            line = costs[row]
            for label in range(k):
                line[label] = (points[row, 0] - columns[0, label]) ** 2
            for column in range(1, len(columns)):
                value = points[row, column]
                for label in range(k):
                    line[label] += (value - columns[column, label]) ** 2
            best, least = 0, line[0] + prices[0]
            for label in range(1, k):
                paid = line[label] + prices[label]
                best, least = label if paid < least else best, paid if paid < least else least
            labels[row] = best
            if movable[row]:
                _offer(line, row, best, extras[block, best], movers[block, best])


@lean
def _offer(costs: Floats, row: int, own: int, extras: Floats, movers: Ints) -> None:
    paid = costs[own]
    for label in range(len(extras)):
        extra, least, mover = costs[label] - paid, extras[label], movers[label]
        extras[label] = min(extra, least)
        movers[label] = row if extra < least else mover


@lean
def _collect(market: _Market, own: int, extras: Floats, movers: Ints) -> None:
    """The cheapest move from one cluster to each other, over all blocks."""
    for label in range(len(extras)):
        extras[label] = np.inf
    for block in range(len(market.extras)):
        for label in range(len(extras)):
            extra, least = market.extras[block, own, label], extras[label]
            row, mover = market.movers[block, own, label], movers[label]
            extras[label] = min(extra, least)
            movers[label] = row if extra < least else mover


@lean
def _move(market: _Market, row: int, to: int, extras: Floats, movers: Ints) -> None:
    costs, labels, block_extras, block_movers, size, movable = market
    own, block = labels[row], row // size
    labels[row] = to
    for label in range(len(extras)):
        block_extras[block, own, label] = np.inf
    for other in range(block * size, min((block + 1) * size, len(labels))):
        if labels[other] == own and movable[other]:
            _offer(costs[other], other, own, block_extras[block, own], block_movers[block, own])
    _collect(market, own, extras[own], movers[own])
    _offer(costs[row], row, to, block_extras[block, to], block_movers[block, to])
    _offer(costs[row], row, to, extras[to], movers[to])


@kernel
def _settle(market: _Market, weights: Floats, bounds: Bounds, prices: Floats, flag: Array) -> None:
    """Node `k` is the sink, which takes each cluster's `quota`."""
    k, (low, high, slack) = len(prices), bounds
    extras, movers = np.empty((k, k)), np.empty((k, k), np.int64)
    excess, quotas, levels = np.zeros(k + 1), np.empty(k), np.zeros(k + 1)
    for row in range(len(weights)):
        excess[market.labels[row]] += weights[row]
    for label in range(k):
        _collect(market, label, extras[label], movers[label])
        price = levels[label] = prices[label]
        quotas[label] = high if price > 0 else low if price < 0 else excess[label]
        quotas[label] = min(max(quotas[label], low), high)
        excess[label] -= quotas[label]
        excess[k] -= excess[label]
    reach, before, done = np.empty(k + 1), np.empty(k + 1, np.int64), np.empty(k + 1, np.bool_)
    lowest, stalled = np.inf, 0
    while stalled < _PATIENCE + k:
        astray = np.abs(excess).sum()
        lowest, stalled = min(astray, lowest), 0 if astray < lowest * (1 - 1e-9) else stalled + 1
        most, least = excess.max(), excess.min()
        if (most <= slack and least >= -slack) or stopped(flag):
            break
        for node in range(k + 1):
            reach[node] = 0.0 if excess[node] > (slack if most > slack else 0) else np.inf
            before[node], done[node] = -1, False
        while True:
            node = _nearest_open(reach, done)
            if node < 0 or excess[node] < (-slack if least < -slack else 0):
                break
            done[node] = True
            for other in range(k + 1):
                if done[other]:
                    continue
                if node == k:
                    extra = 0.0 if quotas[other] > low else np.inf
                elif other == k:
                    extra = 0.0 if quotas[node] < high else np.inf
                else:
                    extra = extras[node, other]
                length = reach[node] + max(extra + levels[other] - levels[node], 0.0)
                if length < reach[other]:
                    reach[other], before[other] = length, node
        if node < 0:
            break
        for other in range(k + 1):
            levels[other] += max(reach[node] - reach[other], 0.0)
        amount = _path_amount(node, before, excess, movers, weights)
        while before[node] >= 0:
            source = before[node]
            if source == k:
                moved = min(amount, quotas[node] - low)
                quotas[node] = max(quotas[node] - moved, low)
            elif node == k:
                moved = min(amount, high - quotas[source])
                quotas[source] = min(quotas[source] + moved, high)
            else:
                moved = weights[movers[source, node]]
                _move(market, movers[source, node], node, extras, movers)
            excess[source] -= moved
            excess[node] += moved
            node = source
    for label in range(k):
        prices[label] = levels[label] - levels[k]


@lean
def _nearest_open(reach: Floats, done: Array) -> int:
    best, least = -1, np.inf
    for node in range(len(reach)):
        if not done[node] and reach[node] < least:
            best, least = node, reach[node]
    return best


@lean
def _path_amount(end: int, before: Ints, excess: Floats, movers: Ints, weights: Floats) -> float:
    """The weight of a row that the path moves; or, if it only changes quotas, all it can carry."""
    node, sink = end, len(movers)
    while before[node] >= 0:
        if before[node] != sink and node != sink:
            return float(weights[movers[before[node], node]])
        node = before[node]
    return float(min(excess[node], -excess[end]))
