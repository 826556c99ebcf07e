"""Seeded tables with planted groups, as real tables have them: columns and each row's group."""

import numpy as np
from scipy.spatial.distance import pdist

from tests.structureless import WORDS


def _truth(random, rows, groups, evenness=20.0):
    shares = random.dirichlet(np.full(groups, evenness)) + 0.1 / groups
    return random.choice(groups, rows, p=shares / shares.sum())


def _blobs(random, truth, columns, apart):
    """The closest two centres are `apart` deviations from each other."""
    tries = random.normal(size=(8, truth.max() + 1, columns))
    centers = max(tries, key=lambda each: pdist(each).min() / pdist(each).mean())
    return centers[truth] * apart / pdist(centers).min() + random.normal(size=(len(truth), columns))


def _noise(random, truth, columns):
    return random.normal(size=(len(truth), columns))


def _answers(random, truth, columns, levels, purity):
    """Each group has its usual level of each column; no two groups are much alike."""
    tries = random.integers(levels, size=(30, truth.max() + 1, columns))
    usual = max(tries, key=lambda each: pdist(each, "hamming").min())[truth]
    return np.where(
        random.random(usual.shape) < purity, usual, random.integers(levels, size=usual.shape)
    )


def _words(codes):
    return list(WORDS[codes].T)


def _ratings(x):
    return np.clip(np.round(3 + 0.7 * (x - x.mean(axis=0))), 1, 5)


def _own_shapes(random, truth, columns, apart):
    x = _blobs(random, truth, columns, apart)
    for group in range(truth.max() + 1):
        turn = np.linalg.qr(random.normal(size=(columns, columns)))[0]
        rows = x[truth == group]
        middle = rows.mean(axis=0)
        x[truth == group] = middle + (rows - middle) * random.uniform(0.3, 1.4, columns) @ turn
    return x


def _genes(random, truth, columns, apart):
    x = _noise(random, truth, columns)
    x[:, : columns // 8] = _blobs(random, truth, columns // 8, 2.2 * apart)
    return x


def _level(random, truth, spread):
    return random.normal(0, spread, (len(truth), 1))


# Each takes the generator, the groups, a number of columns, and how far apart the groups are.
# fmt: off
KINDS = {
    "round": _blobs,
    "own shapes": _own_shapes,
    "one shape": lambda r, t, p, a: _blobs(r, t, p, a) @ (np.eye(p) + r.normal(0, 0.3, (p, p))),
    "unlike spreads": lambda r, t, p, a: _blobs(r, t, p, 1.4 * a) + _noise(r, t, p) * (
        t[:, None] % 2),
    "heavy tails": lambda r, t, p, a: _blobs(r, t, p, 1.3 * a) + r.standard_t(3, (len(t), p)) / 2,
    "unlike units": lambda r, t, p, a: _blobs(r, t, p, a) * np.geomspace(1, 1e4, p),
    "amounts": lambda r, t, p, a: np.exp(0.4 * _blobs(r, t, p, a)),
    "rounded": lambda r, t, p, a: _blobs(r, t, p, a).round(),
    "counts": lambda r, t, p, a: r.poisson(np.exp(0.25 * _blobs(r, t, p + 4, 1.5 * a) + 2.5)),
    "outliers": lambda r, t, p, a: _blobs(r, t, p, a) + _noise(r, t, p) * 12 * (
        r.random((len(t), 1)) < 0.015),
    "missing cells": lambda r, t, p, a: np.where(
        r.random((len(t), p + 5)) < 0.12, np.nan, _blobs(r, t, p + 5, 1.2 * a)),
    "derived column": lambda r, t, p, a: _blobs(r, t, p, a) @ np.c_[np.eye(p), np.ones(p)],
    "some noise columns": lambda r, t, p, a: np.c_[_blobs(r, t, p, a), _noise(r, t, 5)],
    "many noise columns": lambda r, t, p, a: np.c_[_blobs(r, t, 3, a), _noise(r, t, 30)],
    "even noise columns": lambda r, t, p, a: np.c_[_blobs(r, t, 2, a), r.random((len(t), 10))],
    "correlated noise": lambda r, t, p, a: np.c_[
        _blobs(r, t, 3, a), _noise(r, t, 8) + _level(r, t, 1)],
    "one column in noise": lambda r, t, p, a: np.c_[
        a * t + r.normal(size=len(t)), _noise(r, t, 2 * p)],
    "beside zeros": lambda r, t, p, a: np.c_[
        _blobs(r, t, p, a), r.normal(80, 15, (len(t), 2)) * (r.random((len(t), 2)) < 0.6)],
    "beside flags": lambda r, t, p, a: np.c_[_blobs(r, t, p, a), r.random((len(t), 3)) < 0.4],
    "beside categories": lambda r, t, p, a: [
        *_blobs(r, t, 3, a).T, *_words(r.integers(3, size=(len(t), 4)))],
    "shared size": lambda r, t, p, a: np.exp(0.1 * (_blobs(r, t, p + 3, a) + _level(r, t, 3))),
    "ratings": lambda r, t, p, a: _ratings(_blobs(r, t, p + 8, 1.2 * a)),
    "ratings with a style": lambda r, t, p, a: _ratings(
        _blobs(r, t, 14, 1.3 * a) + _level(r, t, 0.8)),
    "ratings in noise": lambda r, t, p, a: _ratings(
        np.c_[_blobs(r, t, 8, 1.3 * a), _noise(r, t, 15)]),
    "yes/no": lambda r, t, p, a: _answers(r, t, p + 14, 2, 0.45 + a / 20),
    "categories": lambda r, t, p, a: _words(_answers(r, t, p + 6, 4, 0.45 + a / 20)),
    "few categories": lambda r, t, p, a: _words(_answers(r, t, 5, 5, 0.6 + a / 22)),
    "categories in noise": lambda r, t, p, a: [
        *_words(_answers(r, t, 5, 5, 0.6 + a / 22)), *_noise(r, t, p + 3).T],
    "categories in categories": lambda r, t, p, a: _words(
        np.c_[_answers(r, t, 6, 4, 0.6 + a / 22), r.integers(3, size=(len(t), 8))]),
    "mixed": lambda r, t, p, a: [*_blobs(r, t, 3, 0.7 * a).T, *_words(_answers(r, t, 4, 3, 0.7))],
    "fifty columns": lambda r, t, p, a: _blobs(r, t, 50, 1.2 * a),
    "wide": lambda r, t, p, a: _genes(r, t, 600, a),
    "wide amounts": lambda r, t, p, a: np.exp(_genes(r, t, 400, a) + r.normal(4, 1, 400)),
    "wide with a level": lambda r, t, p, a: np.exp(0.5 * _genes(r, t, 300, a) + _level(r, t, 0.5)),
    "unequal sizes": _blobs,
    "one small group": lambda r, t, p, a: _blobs(r, t, p, 1.4 * a),
    "twenty groups": _blobs,
    "120 groups": _blobs,
    "few rows": lambda r, t, p, a: _blobs(r, t, p, 1.5 * a),
}
# fmt: on


def planted(name, seed, apart=(6, 8)):
    """`apart` is the range of the distance between the closest two groups, in deviations."""
    random = np.random.default_rng([seed, *name.encode()])
    rows, groups = random.choice([200, 400, 900]), random.choice([2, 2, 3, 3, 4, 5, 6])
    if name.startswith("wide"):
        rows = 20 * groups + 20
    truth = {
        "unequal sizes": lambda: _truth(random, 900, groups, 0.8),
        "one small group": lambda: (random.random(900) < random.uniform(0.02, 0.07)).astype(int),
        "twenty groups": lambda: _truth(random, 900, random.integers(13, 28)),
        "120 groups": lambda: _truth(random, 2400, 120),
        "few rows": lambda: np.arange(random.integers(5, 10) * groups) % groups,
    }.get(name, lambda: _truth(random, rows, groups))()
    table = KINDS[name](random, truth, random.choice([2, 3, 5, 8]), random.uniform(*apart))
    return table if isinstance(table, list) else list(table.T.astype(float)), truth
