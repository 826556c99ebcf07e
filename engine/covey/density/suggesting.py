"""Parameters suggested from the data."""

import math

from covey.spaces.space import Space


def suggested_cluster_size(rows: int) -> int:
    return max(min(5, rows // 2), 2, round(math.sqrt(rows)))


def suggested_min_samples(space: Space) -> int:
    return 5


def suggested_radius(tree) -> float:
    import numpy as np

    return float(np.quantile(tree.core_distances, 0.97)) or 1.0


def suggested_bandwidth(space, monitor) -> float:
    import numpy as np

    from covey.neighbors.nearest import kth_distances

    return float(np.median(kth_distances(space, int(len(space) ** 0.5) + 1, monitor))) / 2 or 1.0


def suggested_min_density(hills, reached, row_weight) -> float:
    return 2.0
