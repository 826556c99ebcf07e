"""The density methods, and single linkage on the spanning tree that they share."""

import threading
import time
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.metrics import adjusted_rand_score

import covey
from covey.algorithms.dbscan import DBSCAN
from covey.algorithms.denclue import DENCLUE
from covey.algorithms.hdbscan import HDBSCAN
from covey.algorithms.optics import OPTICS
from covey.core.errors import Cancelled
from covey.core.monitor import Monitor
from covey.spaces.dense import DenseSpace
from tests.benchmarks.race import Result, best_time, case, in_fresh_process, race
from tests.groups import overlapping_groups

METHODS = ("dbscan", "optics", "hdbscan", "denclue")


def groups(rows, columns):
    return overlapping_groups(rows, columns, 10)[0]


def repeats(rows):
    return np.random.default_rng(0).integers(4, size=(rows, 3)).astype(float)


def uniform(rows, columns):
    return np.random.default_rng(0).random((rows, columns))


def same_cores(ours, theirs):
    """Over many columns the `dbscan` package misses a few neighbours, so some slack is allowed."""
    labels, core = theirs
    both = ours.core & core
    return (ours.core == core).mean() > 0.9 and (
        adjusted_rand_score(ours.labels[both], labels[both]) > 0.95
    )


@case
def dbscan_narrow():
    from dbscan import DBSCAN as peer

    for name, x, eps in (
        ("1M×2", groups(1_000_000, 2), 0.05),
        ("1M×2, wide radius", groups(1_000_000, 2), 0.5),
        ("1M×2, no structure", uniform(1_000_000, 2), 0.002),
        ("100k×6", groups(100_000, 6), 1.2),
        ("5k×2", groups(5000, 2), 0.3),
    ):
        ours = partial(covey.cluster, x, "dbscan", eps=eps, min_samples=10)
        theirs = partial(peer, x, eps=eps, min_samples=10)
        yield race(
            f"DBSCAN, {name}",
            ours,
            {"dbscan": theirs},
            same_cores,
            2 if "no structure" in name else 3,
        )


@case
def dbscan_wide():
    from sklearn.cluster import DBSCAN as Peer

    x = groups(20_000, 64)
    ours = partial(covey.cluster, x, "dbscan", eps=9, min_samples=10)
    peers = {"scikit-learn": partial(Peer(9, min_samples=10, n_jobs=-1).fit, x)}

    def agree(found, fitted):
        return np.array_equal(np.flatnonzero(found.core), fitted.core_sample_indices_)

    return race("DBSCAN, 20k×64", ours, peers, agree, 3)


@case
def hdbscan():
    from fast_hdbscan import HDBSCAN as Peer

    def agree(found, fitted):
        return adjusted_rand_score(found.labels, fitted.labels_) > 0.98

    peer = Peer(min_cluster_size=50, min_samples=9)  # it does not count the row itself
    peer.fit(groups(500, 4))
    for name, x in (("150k×4", groups(150_000, 4)), ("20k×12", groups(20_000, 12))):
        ours = partial(covey.cluster, x, "hdbscan", min_cluster_size=50, min_samples=10)
        yield race(f"HDBSCAN, {name}", ours, {"fast-hdbscan": partial(peer.fit, x)}, agree, 3)


@case
def optics():
    from sklearn.cluster import OPTICS as Peer

    x = groups(6000, 3)
    return race(
        "OPTICS, 6k×3",
        partial(covey.cluster, x, "optics", min_samples=10),
        {"scikit-learn": partial(Peer(min_samples=10).fit, x)},
        lambda found, fitted: np.allclose(found.reachability, fitted.reachability_),
        50,
    )


@case
def single_linkage():
    from quitefastmst import mst_euclid

    for name, x in (("300k×3", groups(300_000, 3)), ("300k×2, no structure", uniform(300_000, 2))):
        yield race(
            f"Single linkage, {name}",
            partial(covey.cluster, x, "agnes", linkage="single", k=10),
            {"quitefastmst": partial(mst_euclid, x)},
            lambda found, tree: np.allclose(found.linkage[:, 2], tree[0]),
            2 if "no structure" in name else 3,
        )


@case
def dragging():
    space, watched = DenseSpace(groups(100_000, 4)), Monitor(on_snapshot=lambda snapshot: None)
    for title, method, name, values in (
        ("DBSCAN", DBSCAN(0.5), "eps", (0.05, 0.3, 0.6, 5)),
        ("OPTICS", OPTICS(), "eps", (0.05, 0.3, 0.6, 5)),
        ("OPTICS", OPTICS(), "xi", (0.001, 0.02, 0.2)),
        ("HDBSCAN", HDBSCAN(min_samples=10), "min_cluster_size", (2, 50, 5000)),
        ("DENCLUE", DENCLUE(), "min_density", (1, 500, 3000)),
    ):
        earlier = method.run(space, watched)
        moves = [replace(method, **{name: value}).adjust for value in values]
        slowest = max(best_time(partial(move, space, earlier, watched))[0] for move in moves)
        work = f"Dragging {title}'s {name}, 100k×4"
        yield Result(work, f"{slowest * 1000:.0f} ms at worst", "100 ms", slowest < 0.1)


@case
def growth():
    for name, make in (("groups", partial(groups, columns=2)), ("64 repeated rows", repeats)):
        for method in METHODS:
            small, large = (
                best_time(partial(covey.cluster, make(rows), method), 2, 1)[0]
                for rows in (100_000, 1_000_000)
            )
            work = f"{method.upper()}, nothing set, {name}: 100k and 1M rows"
            yield Result(work, f"{small:.2g} s and {large:.2g} s", "under 25×", large < 25 * small)


@case
def memory():
    _, megabytes, _ = in_fresh_process(
        "import covey, numpy as np\n"
        "covey.cluster(np.random.default_rng(0).random((1_000_000, 2)), 'dbscan', eps=2)"
    )
    return Result(
        "DBSCAN, 1M×2, every pair in reach", f"{megabytes:.0f} MB", "500 MB", megabytes < 500
    )


@case
def stopping():
    x = uniform(1_000_000, 12)
    for method in METHODS:
        covey.cluster(x[:500], method)
        waits = []
        for delay in (0.05, 0.5):
            monitor, start = Monitor(), time.perf_counter()
            threading.Timer(delay, monitor.cancel).start()
            try:
                covey.cluster(x, method, monitor=monitor)
            except Cancelled:
                waits.append(time.perf_counter() - start - delay)
        work = f"Stopping {method.upper()}, 1M×12"
        yield Result(work, f"{max(waits) * 1000:.0f} ms", "200 ms", max(waits) < 0.2)
