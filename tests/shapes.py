"""Seeded tables with known groups of many kinds, and tables with none. Noise is labelled -1."""

import numpy as np
from scipy.spatial import KDTree


def _turn(random, columns):
    return np.linalg.qr(random.normal(size=(columns, columns)))[0]


def _joined(parts):
    sizes = [len(part) for part in parts]
    return np.vstack(parts), np.repeat(np.arange(len(parts)), sizes)


def _sizes(random, groups, rows):
    evenness = random.choice([3.0, 10.0, 300.0])
    return np.maximum(20, (rows * random.dirichlet(np.full(groups, evenness))).astype(int))


def _slid_in(random, columns, far, is_free):
    """A spot reached by moving towards the origin from afar until something is in the way."""
    spot = far * _turn(random, columns)[0] * random.choice([-1, 1])
    while np.linalg.norm(spot) > far / 1000 and is_free(0.97 * spot):
        spot *= 0.97
    return spot


def _centers(random, radii, columns, apart):
    """Each touches another, at `apart` times their mean radius."""
    centers = [np.zeros(columns)]
    for radius in radii[1:]:
        needed = apart * (radii[: len(centers)] + radius) / 2

        def is_free(spot, needed=needed):
            return (np.linalg.norm(centers - spot, axis=1) > needed).all()

        centers.append(_slid_in(random, columns, 12 * apart * radii.max(), is_free))
    return centers


def _blobs(random, groups, columns, rows, apart, stretch=1.0, tails=None):
    radii = np.exp(random.normal(0, random.choice([0.0, 0.2, 0.45]), groups))
    parts = []
    for center, radius, size in zip(
        _centers(random, radii, columns, apart), radii, _sizes(random, groups, rows), strict=True
    ):
        cloud = random.normal(size=(size, columns))
        if tails:
            cloud *= np.sqrt((tails - 2) / random.chisquare(tails, (size, 1)))
        axes = stretch ** random.uniform(-1, 0.35, columns)
        parts.append(center + radius * (cloud * axes) @ _turn(random, columns))
    return _joined(parts)


def blobs(random, rows):
    stretch = random.choice([1, 2.5])
    return _blobs(random, random.integers(2, 9), 2, rows, random.uniform(3.3, 8), stretch)


def many_blobs(random, rows):
    groups = random.integers(10, 36)
    return _blobs(random, groups, 2, groups * max(rows // 12, 40), random.uniform(3.6, 7), 1.3)


def wide_blobs(random, rows):
    columns, stretch = random.choice([3, 4, 6, 10, 16, 30]), random.choice([1, 2.5])
    apart, tails = random.uniform(3.5, 7), random.choice([0, 6])
    return _blobs(random, random.integers(2, 9), columns, rows, apart, stretch, tails)


def measurements(random, rows):
    """Groups that share a size factor, as measurements of animals or plants do."""
    columns = random.integers(3, 12)
    points, truth = _blobs(
        random, random.integers(2, 5), columns, rows, random.uniform(3.5, 6), 1.5
    )
    points = points + random.normal(size=(len(points), 1)) * random.uniform(0.3, 1.2, columns)
    return np.exp(random.uniform(0.05, 0.3) * points / points.std(axis=0)), truth


def _figure(random, size):
    kind, along = random.integers(6), random.uniform(-1, 1, size)
    across, width = random.uniform(-1, 1, size), random.uniform(0.04, 0.22)
    if kind == 0:
        flat = np.column_stack((along, across * random.uniform(0.4, 1)))
    elif kind == 1:
        flat = np.column_stack((1.6 * along, across * width))
    elif kind == 2:
        flat = np.column_stack((1.6 * along, 0.5 * np.sin(4 * along) + across * width))
    elif kind == 3:
        flat = random.normal(size=(size, 2)) * (0.35, random.uniform(0.15, 0.35))
    else:
        radii = np.sqrt(np.abs(across)) if kind == 4 else 1.2 + width * across
        angles = along * (np.pi if kind == 4 else random.choice([1.5, 2.3, np.pi]))
        flat = radii[:, None] * np.column_stack((np.cos(angles), np.sin(angles)))
    return flat @ _turn(random, 2)


def figures(random, rows):
    """Boxes, bars, waves, discs, arcs and rings, packed with narrow gaps."""
    groups, parts = random.integers(2, 9), []
    sizes = _sizes(random, groups, max(rows, 150 * groups)) + 60
    gap = random.uniform(0.2, 0.5)
    for size in sizes:
        figure = _figure(random, size) * np.sqrt(size / sizes.mean())
        if parts:
            placed = KDTree(np.vstack(parts))

            def is_free(spot, placed=placed, figure=figure):
                return placed.query(figure + spot, distance_upper_bound=gap)[0].min() > gap

            figure = figure + _slid_in(random, 2, 14, is_free)
        parts.append(figure)
    return _joined(parts)


def noisy(random, rows):
    points, truth = (figures, figures, blobs)[random.integers(3)](random, 2 * rows)
    count = int(len(points) * random.uniform(0.03, 0.15))
    noise = random.uniform(points.min(axis=0), points.max(axis=0), (count, 2))
    return np.vstack((points, noise)), np.append(truth, np.full(count, -1))


def nested(random, rows):
    """Rings or shells around each other, or the arms of a spiral."""
    groups, blur = random.integers(2, 4), random.uniform(0.03, 0.13)
    columns, spiral = random.choice([2, 2, 3]), random.random() < 0.35
    parts = []
    for group in range(groups):
        size = max(rows // groups, 150)
        if spiral:
            radii = np.linspace(0.6, 1.3 * groups, size)
            angles = 2 * np.pi * (radii + group) / groups
            curve = radii[:, None] * np.column_stack((np.cos(angles), np.sin(angles)))
        else:
            curve = random.normal(size=(size * (columns - 1), columns))
            curve *= (group + 0.3 * (rows % 2)) / np.linalg.norm(curve, axis=1, keepdims=True)
        parts.append(curve + random.normal(0, blur, curve.shape))
    return _joined(parts)


def moons(random, rows):
    angles = [random.uniform(0, np.pi, size + 80) for size in _sizes(random, 2, rows)]
    upper, lower = (np.column_stack((np.cos(each), np.sin(each))) for each in angles)
    points, truth = _joined([upper, (1, random.uniform(0.2, 0.5)) - lower])
    return points + random.normal(0, random.uniform(0.04, 0.14), points.shape), truth


def touching(random, rows):
    """Evenly filled discs that all but touch."""
    groups = random.integers(2, 7)
    sizes = _sizes(random, groups, max(rows, 120 * groups))
    radii = np.sqrt(sizes)
    parts = []
    for center, radius, size in zip(_centers(random, radii, 2, 2.0), radii, sizes, strict=True):
        ways = random.normal(size=(size, 2))
        lengths = radius * np.sqrt(random.random(size)) / np.linalg.norm(ways, axis=1)
        parts.append(center + ways * lengths[:, None])
    return _joined(parts)


def streaks(random, rows):
    """Long, thin groups: side by side, or meeting at an angle."""
    groups, parallel = random.integers(2, 6), random.random() < 0.5
    thinness, step, parts = random.uniform(5, 14), random.uniform(4.5, 8), []
    for group, size in enumerate(_sizes(random, groups, rows) + 40):
        cloud = random.normal(size=(size, 2)) * (thinness, 1)
        shift = (0, step * group) if parallel else (random.uniform(1.8, 2.6) * thinness, 0)
        angle = 0.5 if parallel else 2 * np.pi * (group + random.uniform(0, 0.4)) / (groups + 1)
        turn = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
        parts.append((cloud + shift) @ turn)
    return _joined(parts)


def kindred(random, rows):
    """Close relatives, and a group that is far from them all."""
    columns, groups = random.choice([2, 3, 4, 6]), random.integers(2, 5)
    close, truth = _blobs(random, groups, columns, rows, random.uniform(3.5, 5.5), 1.8)
    far = random.normal(size=(int(len(close) * random.uniform(0.2, 0.8)), columns))
    reach = np.linalg.norm(close, axis=1).max() + random.uniform(2, 10)
    far += reach * _turn(random, columns)[0]
    return np.vstack((close, far)), np.append(truth, np.full(len(far), groups))


GROUPED = (
    blobs, many_blobs, wide_blobs, measurements, figures, noisy, nested, moons, touching, streaks,
    kindred,
)  # fmt: skip


def grouped(kind, seed):
    """A table of that kind, of a size that varies with the seed, and each row's group."""
    random = np.random.default_rng([seed, GROUPED.index(kind)])
    points, truth = kind(random, int(np.exp(random.uniform(np.log(150), np.log(2000)))))
    order = random.permutation(len(points))
    return points[order], truth[order]


def uniform(random, rows, columns):
    return random.random((rows, columns))


def gaussian(random, rows, columns):
    return random.normal(size=(rows, columns))


def stretched(random, rows, columns):
    cloud = random.normal(size=(rows, columns)) * np.geomspace(1, random.uniform(2, 20), columns)
    return cloud @ _turn(random, columns)


def log_normal(random, rows, columns):
    shared = random.choice([0, 0.7]) * random.normal(size=(rows, 1))
    return np.exp(random.uniform(0.4, 1.2) * (random.normal(size=(rows, columns)) + shared))


def ratings(random, rows, columns):
    points, evenness = random.choice([5, 5, 7, 10]), random.choice([3.0, 1e4])
    chances = random.dirichlet(np.full(points, evenness), columns)
    return np.column_stack([random.choice(points, rows, p=each) + 1.0 for each in chances])


STRUCTURELESS = (uniform, gaussian, stretched, log_normal, ratings)


def structureless(kind, seed):
    random = np.random.default_rng([seed, len(GROUPED) + STRUCTURELESS.index(kind)])
    rows = random.choice([60, 150, 300, 500, 1000, 2000])
    return kind(random, rows, random.choice([2, 2, 3, 5, 8, 20]))
