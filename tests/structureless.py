"""Seeded tables that have no groups, but have what real tables have. Each is a list of columns."""

import numpy as np
from scipy.special import expit, ndtr

from tests import shapes

WORDS = np.array(["red", "green", "blue", "white", "black", "grey", "pink", "brown"])


def _normal(random, rows, columns, shared=0.0, factors=1):
    """Columns that each correlate by `shared` with the others of their factor."""
    traits = random.normal(size=(rows, factors))[:, np.arange(columns) % factors]
    return np.sqrt(shared) * traits + np.sqrt(1 - shared) * random.normal(size=(rows, columns))


def _cloud(random, rows, columns):
    return _normal(random, rows, columns, random.choice([0, 0.3, 0.6]))


def _amounts(random, rows, columns):
    return np.exp(3 + 0.8 * _cloud(random, rows, columns))


def _rated(random, scores, points=5):
    cuts = np.linspace(-1.3, 1.3, points - 1) + random.normal(0, 0.4, (scores.shape[1], 1))
    return 1 + (scores[:, :, None] > cuts).sum(axis=2)


def _categories(random, rows, columns):
    sizes = random.integers(2, 7, columns)
    return [random.choice(WORDS[:size], rows, p=random.dirichlet([4] * size)) for size in sizes]


def _blanked(random, x, share):
    return np.where(random.random(x.shape) < share, np.nan, x)


def _on_sphere(random, rows, columns):
    ways = random.normal(size=(rows, columns))
    return ways / np.linalg.norm(ways, axis=1, keepdims=True)


def _autoregressive(random, rows, columns, memory):
    x = random.normal(size=(rows, columns))
    for row in range(1, rows):
        x[row] += memory * x[row - 1]
    return x


def _beside(x, derive):
    return np.column_stack((x, derive(*x.T[:2])))


def _banded(x):
    return [*x.T, WORDS[np.searchsorted(np.quantile(x[:, 0], (0.3, 0.7)), x[:, 0])]]


def _nested(random, rows, columns):
    towns = random.integers(8, size=rows)
    return [*_cloud(random, rows, columns).T, WORDS[towns], WORDS[towns // 3]]


_PRICES = [0.42, 0.85, 1.25, 1.65, 2.1, 2.95, 3.75, 4.95, 7.95, 9.95, 12.75, 19.99, 49.0]

# fmt: off
KINDS = {
    **{kind.__name__: kind for kind in shapes.STRUCTURELESS},
    "one column": lambda r, n, p: r.normal(size=(n, 1)),
    "one even column": lambda r, n, p: r.random((n, 1)),
    "correlated": lambda r, n, p: _normal(r, n, p, 0.8),
    "three factors": lambda r, n, p: _normal(r, n, 12, 0.6, 3),
    "turned box": lambda r, n, p: r.random((n, p)) @ r.normal(size=(p, p)),
    "even, correlated": lambda r, n, p: ndtr(_normal(r, n, p, 0.6)),
    "ball": lambda r, n, p: _on_sphere(r, n, p) * r.random((n, 1)) ** (1 / p),
    "sphere": lambda r, n, p: _on_sphere(r, n, p) + r.normal(0, 0.05, (n, p)),
    "shares": lambda r, n, p: r.dirichlet(np.full(p + 1, r.choice([1.0, 3.0])), n),
    "heavy tails": lambda r, n, p: _cloud(r, n, p) / np.sqrt(r.chisquare(3, (n, 1))),
    "heavy columns": lambda r, n, p: r.standard_t(2, (n, p)),
    "exponential": lambda r, n, p: r.exponential(size=(n, p)),
    "pareto": lambda r, n, p: r.pareto(1.5, (n, p)),
    "outliers": lambda r, n, p: _cloud(r, n, p) * np.where(r.random((n, 1)) < 0.02, 8, 1),
    "banana": lambda r, n, p: _beside(_cloud(r, n, p), lambda a, b: a**2 + r.normal(0, 0.5, n)),
    "funnel": lambda r, n, p: _beside(_cloud(r, n, p), lambda a, b: r.normal(0, np.exp(a / 2))),
    "unlike units": lambda r, n, p: _cloud(r, n, p) * np.geomspace(1, 1e4, p),
    "wide": lambda r, n, p: r.normal(size=(60, 500)),
    "wide with factors": lambda r, n, p: _normal(r, 80, 300, 0.4, 4),
    "wide amounts": lambda r, n, p: np.exp(_normal(r, 50, 300, 0.3)),
    "rounded": lambda r, n, p: np.round(2 * _cloud(r, n, p)),
    "zeros": lambda r, n, p: r.normal(80, 15, (n, p)) * (r.random((n, p)) < 0.6),
    "zeros among amounts": lambda r, n, p: _amounts(r, n, p) * (r.random((n, p)) < 0.5),
    "mostly zeros": lambda r, n, p: r.gamma(4, 20, (n, p)) * (r.random((n, p)) < 0.1),
    "one column of zeros": lambda r, n, p: _beside(
        _cloud(r, n, p), lambda a, b: r.normal(90, 9, n) * (r.random(n) < 0.7)),
    "floored": lambda r, n, p: np.maximum(_normal(r, n, p, 0.5), 0),
    "capped": lambda r, n, p: np.clip(_cloud(r, n, p), -0.8, 0.8),
    "prices": lambda r, n, p: np.column_stack((r.geometric(0.2, n), r.choice(_PRICES, n))),
    "plans": lambda r, n, p: _beside(_cloud(r, n, p), lambda a, b: r.choice([9, 19, 99], n)),
    "heaped": lambda r, n, p: np.where(
        r.random((n, p)) < 0.5, r.normal(4, 1.2, (n, p)).round(), r.normal(4, 1.2, (n, p))),
    "counts": lambda r, n, p: r.poisson(r.uniform(0.3, 6, p), (n, p)),
    "correlated counts": lambda r, n, p: r.poisson(r.gamma(2, 1, (n, 1)) * r.uniform(0.5, 4, p)),
    "one-factor ratings": lambda r, n, p: _rated(r, _normal(r, n, 10, r.uniform(0.4, 0.8))),
    "three-factor ratings": lambda r, n, p: _rated(r, _normal(r, n, 15, 0.55, 3), 7),
    "few ratings": lambda r, n, p: _rated(r, _normal(r, n, 3, 0.5)),
    "top-heavy ratings": lambda r, n, p: _rated(r, _normal(r, n, 8, 0.6) + 1.2),
    "polarised ratings": lambda r, n, p: r.choice(5, (n, p), p=[0.4, 0.08, 0.04, 0.08, 0.4]) + 1,
    "yes/no": lambda r, n, p: r.random((n, p + 2)) < r.uniform(0.1, 0.7, p + 2),
    "one-factor yes/no": lambda r, n, p: _normal(r, n, 12, 0.6) > r.normal(0, 0.4, 12),
    "two-factor yes/no": lambda r, n, p: _normal(r, n, 10, 0.6, 2) > r.normal(0, 0.4, 10),
    "test items": lambda r, n, p: r.random((n, 20)) < expit(
        1.7 * r.normal(size=(n, 1)) + r.normal(size=20)),
    "baskets": lambda r, n, p: r.random((n, 40)) < r.uniform(0.02, 0.15, 40),
    "categories": lambda r, n, p: _categories(r, n, p),
    "ratings in unknown words": lambda r, n, p: list(WORDS[_rated(r, _normal(r, n, 8, 0.5), 4)].T),
    "numbers and categories": lambda r, n, p: [*_cloud(r, n, p).T, *_categories(r, n, 3)],
    "numbers and flags": lambda r, n, p: np.hstack((_cloud(r, n, p), r.random((n, 2)) < 0.4)),
    "correlated flag": lambda r, n, p: _beside(_cloud(r, n, p), lambda a, b: r.normal(a) > 0),
    "total": lambda r, n, p: _beside(_amounts(r, n, p), np.add),
    "ratio": lambda r, n, p: _beside(_amounts(r, n, p), np.divide),
    "product": lambda r, n, p: _beside(r.uniform(1, 10, (n, p)), np.multiply),
    "threshold": lambda r, n, p: _beside(_cloud(r, n, p), lambda a, b: a > 0.3),
    "bands": lambda r, n, p: _banded(_cloud(r, n, 2)),
    "nested categories": _nested,
    "missing cells": lambda r, n, p: _blanked(r, _cloud(r, n, p + 4), 0.3),
    "missing ratings": lambda r, n, p: _blanked(r, _rated(r, _normal(r, n, 8, 0.5)), 0.15),
    "skipped block": lambda r, n, p: np.hstack(
        (_cloud(r, n, 3), _cloud(r, n, p) + np.where(r.random((n, 1)) < 0.35, np.nan, 0))),
    "repeated rows": lambda r, n, p: _cloud(r, 60, p)[r.integers(60, size=n + 200)],
    "repeated ratings": lambda r, n, p: _rated(r, _normal(r, 70, 10, 0.3)).repeat(6, axis=0),
    "random walk": lambda r, n, p: _autoregressive(r, n, p, 1),
    "slow drift": lambda r, n, p: _autoregressive(r, n, p, 0.95),
    "trend": lambda r, n, p: _cloud(r, n, p) + np.linspace(0, 8, n)[:, None],
    "seasons": lambda r, n, p: r.normal(0, 0.3, (n, p)) + np.sin(
        np.arange(n)[:, None] / 8 + r.uniform(0, 6, p)),
}
# fmt: on


def structureless(name, seed):
    random = np.random.default_rng([seed, *name.encode()])
    rows, columns = random.choice([150, 300, 600, 1200]), random.choice([2, 3, 5, 8])
    table = KINDS[name](random, rows, columns)
    return table if isinstance(table, list) else list(table.T.astype(float))
