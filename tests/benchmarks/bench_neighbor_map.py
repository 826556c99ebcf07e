"""The neighbour map against umap-learn."""

import warnings

import numpy as np

from covey.core.monitor import Monitor
from covey.neighbors.nearest import nearest_neighbors
from covey.plots.umap import neighbor_map
from covey.spaces.dense import DenseSpace
from tests.benchmarks.race import Result, best_time, case

ROWS, COLUMNS, NEIGHBORS = 50_000, 64, 15


def curved_sheets(rows):
    """Thirty groups, each a bent sheet of five dimensions with a little noise."""
    random = np.random.default_rng(1)
    groups, inner = (
        random.integers(30, size=rows),
        random.normal(size=(rows, 5)) * (3, 2, 1, 1, 0.5),
    )
    bends = random.normal(size=(30, 5, COLUMNS)) / 4
    sheets = np.sin(np.einsum("ri,ric->rc", inner, bends[groups]))
    noise = random.normal(0, 0.1, (rows, COLUMNS))
    return (sheets + 0.5 * random.normal(size=(30, COLUMNS))[groups] + noise).astype(np.float32)


def neighbors_kept(points, places):
    """The share of each row's nearest that are also its nearest on the map, over 3,000 rows."""
    asked = np.arange(0, len(points), len(points) // 3000)
    true, drawn = (
        nearest_neighbors(DenseSpace(np.asarray(each, float)), NEIGHBORS, Monitor(), asked)[0]
        for each in (points, places)
    )
    return (true[:, :, None] == drawn[:, None]).any(axis=2).mean()


@case
def against_umap_learn():
    from umap import UMAP

    warnings.filterwarnings("ignore", module="umap")
    points = curved_sheets(ROWS)
    UMAP(n_epochs=11).fit_transform(points[:4200])  # enough rows to compile its approximate search
    neighbor_map(DenseSpace(points[:9000]), Monitor())
    seconds, ours = best_time(lambda: neighbor_map(DenseSpace(points), Monitor()), repeats=1)
    peer_seconds, theirs = best_time(lambda: UMAP().fit_transform(points), repeats=1)
    kept, peer_kept = neighbors_kept(points, ours), neighbors_kept(points, theirs)
    ratio = peer_seconds / seconds
    measured = (
        f"{seconds:.3g} s; umap-learn {peer_seconds:.3g} s; **{ratio:.1f}×**; "
        f"neighbours kept {kept:.3f} against {peer_kept:.3f}"
    )
    met = ratio >= 2 and kept >= 0.98 * peer_kept
    return Result(f"Neighbour map, 50k × {COLUMNS}", measured, "2×, as many kept", met)
