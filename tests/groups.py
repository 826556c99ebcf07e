"""Generated inputs, and comparing groupings."""

import numpy as np


def overlapping_groups(rows, columns, groups, seed=0, dtype=np.float64, spread=3.0):
    """Gaussian groups of unequal size, with the group of each row."""
    random = np.random.default_rng(seed)
    centers = random.normal(scale=spread, size=(groups, columns))
    truth = random.choice(groups, rows, p=random.dirichlet(np.full(groups, 3.0)))
    return (centers[truth] + random.normal(size=(rows, columns))).astype(dtype), truth


def same_grouping(first, second):
    """Whether two labellings differ only in what the groups are called."""
    first, second = np.asarray(first).tolist(), np.asarray(second).tolist()
    return len(set(zip(first, second, strict=True))) == len(set(first)) == len(set(second))


def rings(rows, noise, seed=0):
    """Rings of radius 1, 2 and 3 about one centre, with the ring of each row."""
    random = np.random.default_rng(seed)
    truth, angles = random.integers(3, size=rows), random.uniform(0, 2 * np.pi, rows)
    radii = 1 + truth + random.normal(scale=noise, size=rows)
    return np.column_stack((radii * np.cos(angles), radii * np.sin(angles))), truth


def latent_answers(rows, questions, levels, k, seed=0):
    """Category codes drawn from `k` latent classes, and each row's class."""
    random = np.random.default_rng(seed)
    truth = random.integers(k, size=rows)
    bounds = random.dirichlet(np.full(levels, 0.7), (k, questions)).cumsum(axis=2)[truth]
    return (random.random((rows, questions, 1)) > bounds[:, :, :-1]).sum(axis=2), truth
