"""k-means, its relatives and the mixtures."""

import warnings
from functools import partial

import numpy as np
from scipy import sparse

import covey
from tests.benchmarks.race import Result, best_time, case, in_fresh_process, race
from tests.groups import overlapping_groups


def _race_kmeans(work, rows, k, iterations=30):
    from sklearn.cluster import KMeans
    from sklearnex.cluster import KMeans as IntelKMeans

    start = rows[:k].toarray() if sparse.issparse(rows) else rows[:k]
    settings = {"init": start, "max_iter": iterations, "tol": 0}
    peers = {
        "scikit-learn": KMeans(k, n_init=1, **settings),
        "scikit-learn-intelex": IntelKMeans(k, n_init=1, **settings),
    }

    def agree(ours, peer):
        # The peers add up their own objective in float32, so it is worked out again.
        if sparse.issparse(rows):
            return ours.objective <= peer.inertia_ * 1.001
        gaps = rows - peer.cluster_centers_[peer.labels_]
        return ours.objective <= np.square(gaps).sum(dtype=np.float64) * 1.001

    return race(
        f"k-means, {work}, k={k}, up to {iterations} iterations",
        lambda: covey.cluster(rows, "kmeans", k=k, **settings),
        {name: partial(peer.fit, rows) for name, peer in peers.items()},
        agree,
        goal=2 if "uniform" in work or "sparse" in work else 3,
    )


@case
def kmeans_groups():
    for count, columns, k in (
        (10**6, 2, 20),
        (10**6, 16, 20),
        (200_000, 64, 50),
        (50_000, 256, 20),
    ):
        spread = min(3.0, 8 / np.sqrt(columns))  # so that wide groups overlap too
        rows, _ = overlapping_groups(count, columns, k, dtype=np.float32, spread=spread)
        yield _race_kmeans(f"{count:,} × {columns} float32", rows, k)


@case
def kmeans_other_inputs():
    from sklearn.preprocessing import normalize

    random = np.random.default_rng(0)
    yield _race_kmeans("500,000 × 8 float64", overlapping_groups(500_000, 8, 8, spread=1.5)[0], 8)
    yield _race_kmeans("300,000 × 16 uniform", random.random((300_000, 16), np.float32), 20)
    yield _race_kmeans("50,000 × 256 uniform", random.random((50_000, 256), np.float32), 20)
    repeats = random.normal(size=(2000, 4))[np.arange(500_000) % 2000]
    yield _race_kmeans("500,000 × 4, 2,000 different rows", repeats, 20)
    words = sparse.random_array((20_000, 10_000), density=0.005, rng=0, format="csr")
    yield _race_kmeans("20,000 × 10,000 sparse, rows of length 1", normalize(words), 20)


@case
def kmeans_with_restarts():
    from sklearn.cluster import KMeans

    for count, restarts in ((300, 10), (30_000, None), (10**6, None)):
        rows, _ = overlapping_groups(count, 8, 8, spread=1.5)
        yield race(
            f"k-means, {count:,} × 8, k=8, {restarts or 'automatic'} restarts against 10",
            partial(covey.cluster, rows, "kmeans", k=8, restarts=restarts),
            {"scikit-learn": partial(KMeans(8, n_init=10, random_state=0).fit, rows)},
            lambda ours, peer: ours.objective <= peer.inertia_ * 1.0001,
            goal=3,
        )


@case
def kmeans_pixels():
    colors = overlapping_groups(12 * 10**6, 3, 30, dtype=np.float32)[0]
    covey.cluster(colors[:1000], "kmeans")
    seconds, _ = best_time(lambda: covey.cluster(colors, "kmeans", k=16), repeats=1)
    return Result("k-means, 12M × 3, all different, k=16", f"{seconds:.2f} s", "3 s", seconds <= 3)


@case
def gaussian_mixture():
    from sklearn.mixture import GaussianMixture

    for count, columns, form in (
        (100_000, 8, "full"),
        (100_000, 8, "diagonal"),
        (10_000, 60, "full"),
    ):
        rows, _ = overlapping_groups(count, columns, 10, spread=min(1.5, 5 / np.sqrt(columns)))
        settings = {"max_iter": 25, "tol": 0}
        peer = GaussianMixture(10, covariance_type=form[:4], random_state=0, **settings)
        with warnings.catch_warnings(action="ignore"):
            yield race(
                f"Gaussian mixture, {count:,} × {columns}, k=10, {form}, 25 iterations",
                partial(covey.cluster, rows, "gmm", k=10, covariance=form, restarts=1, **settings),
                {"scikit-learn": partial(peer.fit, rows)},
                lambda ours, peer, rows=rows: ours.objective / len(rows) >= peer.score(rows) - 0.01,
                goal=5,
            )


@case
def medoids():
    import kmedoids
    from sklearn.metrics import pairwise_distances

    def faster_pam(rows):
        return kmedoids.fasterpam(pairwise_distances(rows), 10, random_state=0)

    inputs = {
        "10,000 × 8": overlapping_groups(10_000, 8, 10, spread=1.5)[0],
        "10,000 × 8 uniform": np.random.default_rng(0).random((10_000, 8)),
        "10,000 × 100": overlapping_groups(10_000, 100, 10, spread=0.5)[0],
    }
    for work, rows in inputs.items():
        yield race(
            f"k-medoids, {work}, k=10, distances included",
            partial(covey.cluster, rows, "kmedoids", k=10),
            {"FasterPAM": partial(faster_pam, rows)},
            lambda ours, peer: ours.objective <= peer.loss * 1.005,
            goal=3,
        )


@case
def million_medoids():
    covey.cluster(overlapping_groups(3000, 8, 10)[0], "kmedoids")
    seconds, megabytes, _ = in_fresh_process(
        "import covey; from tests.groups import overlapping_groups\n"
        "covey.cluster(overlapping_groups(10**6, 8, 10)[0], 'kmedoids', k=10)"
    )
    measured = f"{seconds:.1f} s, {megabytes:,.0f} MB"
    return Result("k-medoids, 1M × 8, k=10, whole process", measured, "2 GB", megabytes < 2000)


@case
def growth():
    """Every method with its defaults. Those that have no compiled peer are only timed."""
    for work, method, settings in (
        ("k-means, Hartigan-Wong", "kmeans", {"algorithm": "hartigan-wong"}),
        ("k-means, MacQueen", "kmeans", {"algorithm": "macqueen"}),
        ("k-medians", "kmedians", {}),
        ("k-medians, Manhattan", "kmedians", {"metric": "manhattan"}),
        ("k-medoids", "kmedoids", {}),
        ("k-center", "kcenter", {}),
        ("Min-sum", "minsum", {}),
        ("k-prototypes", "kprototypes", {"categorical": [0, 1, 2]}),
        ("LVQ", "lvq", {}),
        ("Gaussian mixture", "gmm", {}),
        ("Multinomial mixture", "multinomial", {}),
    ):
        times = []
        for count in (300, 30_000, 10**6):
            rows, truth = overlapping_groups(count, 8, 8, spread=2)
            if method in ("multinomial", "kprototypes"):
                rows = np.random.default_rng(0).poisson(np.exp(rows / 3))
            wanted = {"labels": truth} if method == "lvq" else {"k": 8}
            run = partial(covey.cluster, rows, method, **wanted, **settings)
            times.append(best_time(run, repeats=2 if count == 300 else 1)[0])
        yield Result(
            f"{work}, 300, 30,000 and 1M rows × 8, k=8",
            ", ".join(f"{each:.2g} s" for each in times),
        )
