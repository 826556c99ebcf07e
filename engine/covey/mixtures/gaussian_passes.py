"""One iteration of a Gaussian mixture, in a single pass over tiles of rows.

A covariance is held as a square matrix, or as a single line if it is diagonal.
"""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.kernels import kernel, stopped
from covey.kernels.lean import lean
from covey.kernels.simd import LANES, add_product, load, minus, plus, smaller, store, times, total
from covey.mixtures.em import normalise
from covey.mixtures.floors import Floors

TILE = 16 * LANES
LOG_TAU = float(np.log(2 * np.pi))
_SLIGHT = 1e-14  # a membership that would not show in any sum
_LOST_DIGITS = 1e-13


class Gaussians(NamedTuple):
    masses: Floats
    means: Floats
    covariances: Floats
    whiteners: Floats
    """Lower triangles that give a cluster's offsets from its mean unit covariance."""
    log_heights: Floats
    """Of each density at its mean, times the cluster's proportion."""


class Room(NamedTuple):
    """Scratch arrays for one tile."""

    offsets: Floats
    amounts: Floats
    weighted: Floats
    picks: Ints


@kernel
def room_for(columns: int) -> Room:
    return Room(
        np.zeros((columns, TILE)), np.zeros(TILE), np.zeros(TILE), np.empty(TILE, np.uint32)
    )


@kernel
def gather(
    start: int,
    stop: int,
    points: Floats,
    weights: Floats,
    model: Gaussians,
    labels: Ints,
    memberships: Floats,
    keep_labels: bool,
    flag: Array,
) -> tuple[float, Floats]:
    """The rows' log-likelihood, and for each cluster their moments about its present mean.

    Moments are the lines of the scatter, then the summed offsets, then a line starting with the
    mass. With `keep_labels`, rows belong wholly to the cluster that `labels` gives them.
    """
    k, lines, columns = model.whiteners.shape
    moments = np.zeros((k, lines + 2, columns))
    tile, scores, room = np.zeros((columns, TILE)), np.zeros((k, TILE)), room_for(columns)
    likelihood = 0.0
    for first in range(start, stop, TILE):
        count = min(TILE, stop - first)
        for row in range(count):
            for column in range(columns):
                tile[column, row] = points[np.uint64(first + row), column]
        if keep_labels:
            for label in range(k):
                for row in range(count):
                    scores[label, row] = labels[first + row] == label
        else:
            for label in range(k):
                if not stopped(flag):
                    score_tile(tile, count, model, label, room.offsets, scores)
            likelihood += normalise(scores, first, count, weights, labels)
        for row in range(count if len(memberships) else 0):
            for label in range(k):
                memberships[first + row, label] = scores[label, row]
        for label in range(k):
            if stopped(flag):
                return likelihood, moments
            shares, mean = scores[label, :count], model.means[label]
            add_tile(tile, shares, weights[first:], mean, room, moments[label])
    return likelihood, moments


@lean
def score_tile(
    tile: Floats, count: int, model: Gaussians, label: int, offsets: Floats, scores: Floats
) -> None:
    """The cluster's log-density at each row of the tile."""
    mean, whitener = model.means[label], model.whiteners[label]
    zero = times(load(tile, 0), 0.0)
    for first in range(0, count, LANES):
        squares = zero
        for column in range(len(mean)):
            offset = minus(load(tile, column * TILE + first), mean[column])
            if len(whitener) == 1:
                white = times(offset, whitener[0, column])
            else:
                store(offsets, column * LANES, offset)
                white = times(offset, whitener[column, column])
                for earlier in range(column):
                    factor = whitener[np.uint64(column), np.uint64(earlier)]
                    white = add_product(white, load(offsets, earlier * LANES), factor)
            squares = add_product(squares, white, white)
        # Capped, so that a row absurdly far from every cluster still has finite memberships.
        density = plus(times(smaller(squares, 1e300), -0.5), model.log_heights[label])
        store(scores, label * TILE + first, density)


@lean
def add_tile(
    tile: Floats, shares: Floats, weights: Floats, mean: Floats, room: Room, moments: Floats
) -> None:
    """Add the tile's moments about one cluster's mean, given each row's share in it."""
    offsets, amounts, weighted, picks = room
    taken = 0
    for row in range(len(shares)):
        picks[np.uint64(taken)] = row
        amounts[np.uint64(taken)] = shares[row] * weights[row]
        taken += shares[row] > _SLIGHT
    if taken:
        _pick(tile, picks, taken, mean, offsets, amounts)
        _add_moments(offsets, amounts, taken, weighted, moments)


@lean
def _pick(
    tile: Floats, picks: Ints, taken: int, mean: Floats, offsets: Floats, amounts: Floats
) -> None:
    """The picked rows' offsets from the mean, padded to whole lanes with rows of no weight."""
    for place in range(taken, (taken + LANES - 1) // LANES * LANES):
        picks[place], amounts[place] = picks[0], 0.0
    for column in range(len(mean)):
        middle = mean[column]
        for place in range((taken + LANES - 1) // LANES * LANES):
            offsets[column, place] = tile[column, picks[place]] - middle


@lean
def _add_moments(
    offsets: Floats, amounts: Floats, taken: int, weighted: Floats, moments: Floats
) -> None:
    lines = len(moments) - 2
    zero = mass = times(load(amounts, 0), 0.0)
    for first in range(0, taken, LANES):
        mass = plus(mass, load(amounts, first))
    moments[lines + 1, 0] += total(mass)
    for column in range(len(offsets)):
        sums = squares = zero
        for first in range(0, taken, LANES):
            offset = load(offsets, column * TILE + first)
            share = times(offset, load(amounts, first))
            store(weighted, first, share)
            sums, squares = plus(sums, share), add_product(squares, share, offset)
        moments[lines, column] += total(sums)
        moments[min(column, lines - 1), column] += total(squares)
        for earlier in range(column if lines > 1 else 0):
            products = zero
            for first in range(0, taken, LANES):
                offset = load(offsets, earlier * TILE + first)
                products = add_product(products, offset, load(weighted, first))
            moments[column, earlier] += total(products)


@kernel
def updated(
    model: Gaussians, moments: Floats, floors: Floors, tied: bool, round_: bool, flag: Array
) -> Gaussians:
    """The model that fits the moments best, with variances kept above `floors`."""
    k, lines, columns = model.whiteners.shape
    masses, means = np.empty(k), np.empty((k, columns))
    covariances, pooled = np.empty((k, lines, columns)), np.zeros((lines, columns))
    whole = 0.0
    for label in range(k):
        whole += moments[label, lines + 1, 0]
    for label in range(k):
        mass = masses[label] = max(moments[label, lines + 1, 0], whole * 1e-100)
        sums = moments[label, lines]
        for column in range(columns):
            means[label, column] = model.means[label, column] + sums[column] / mass
        for line in range(lines):
            for column in range(columns):
                if lines == 1:
                    value = moments[label, 0, column] / mass - (sums[column] / mass) ** 2
                else:
                    value = moments[label, max(line, column), min(line, column)] / mass
                    value -= (sums[line] / mass) * (sums[column] / mass)
                if lines == 1 or line == column:
                    value = max(value, 0.0) + floors.added[column]
                covariances[label, line, column] = value
                pooled[line, column] += value * (mass / whole)
    for label in range(k if tied or round_ else 0):
        average = 0.0
        for column in range(columns):
            average += covariances[label, 0, column] / columns
        for line in range(lines):
            for column in range(columns):
                covariances[label, line, column] = pooled[line, column] if tied else average
    for label in range(0 if round_ else k):
        for column in range(columns):
            line = covariances[label, min(column, lines - 1)]
            line[column] = max(line[column], floors.least[column])
    return gaussians(masses, means, covariances, flag)


@kernel(reorder=True)
def gaussians(masses: Floats, means: Floats, covariances: Floats, flag: Array) -> Gaussians:
    """By Cholesky's method, with a pivot that rounding has eaten raised instead of refused."""
    k, lines, columns = covariances.shape
    whiteners, log_heights = np.zeros((k, lines, columns)), np.empty(k)
    root = np.zeros((lines, columns))
    whole = 0.0
    for label in range(k):
        whole += masses[label]
    for label in range(k):
        covariance, whitener = covariances[label], whiteners[label]
        log_heights[label] = np.log(masses[label] / whole) - columns * LOG_TAU / 2
        for column in range(columns):
            line = min(column, lines - 1)
            pivot = covariance[line, column]
            for earlier in range(0 if stopped(flag) else line):
                value = covariance[line, earlier]
                for inner in range(earlier):
                    value -= root[line, inner] * root[earlier, inner]
                value = root[line, earlier] = value * whitener[earlier, earlier]
                pivot -= value * value
                for inner in range(earlier + 1):
                    whitener[line, inner] -= value * whitener[earlier, inner]
            scale = 1 / np.sqrt(max(pivot, _LOST_DIGITS * covariance[line, column]))
            for earlier in range(line):
                whitener[line, earlier] *= scale
            whitener[line, column] = scale
            log_heights[label] += np.log(scale)
    return Gaussians(masses, means, covariances, whiteners, log_heights)
