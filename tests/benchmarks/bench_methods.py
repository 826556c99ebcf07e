"""Latent classes, balanced clusters, fuzzy c-means, the map and affinity propagation."""

import warnings

import numpy as np

import covey
from tests.benchmarks.race import Result, best_time, case, race
from tests.groups import latent_answers, overlapping_groups


@case
def latent():
    from stepmix.stepmix import StepMix

    for rows, questions, k in ((20_000, 20, 6), (3_000, 40, 4)):
        answers, _ = latent_answers(rows, questions, 5, k)

        def peer(answers=answers, k=k):
            quiet = {"verbose": 0, "progress_bar": 0, "random_state": 0}
            model = StepMix(k, measurement="categorical", max_iter=100, abs_tol=0, **quiet)
            with warnings.catch_warnings(action="ignore"):
                return model.fit(answers).lower_bound_ * len(answers)

        settings = {"k": k, "metric": "hamming", "restarts": 1, "max_iter": 100, "tol": 0}
        yield race(
            f"Latent class, {rows:,} × {questions}, k={k}, 100 iterations",
            lambda x=answers, settings=settings: covey.cluster(x, "latent", **settings).objective,
            {"StepMix": peer},
            lambda ours, theirs: ours >= theirs - 0.5,
            10,
        )


@case
def balanced():
    from k_means_constrained import KMeansConstrained

    groups = overlapping_groups(20_000, 2, 12)[0]
    for name, x in (("groups", groups), ("uniform", np.random.default_rng(0).random((20_000, 2)))):
        yield race(
            f"Balanced, 20k × 2, k=20, ±5%, {name}",
            lambda x=x: covey.cluster(x, "balanced", k=20).objective,
            {
                "k-means-constrained": lambda x=x: (
                    KMeansConstrained(20, 950, 1050, n_init=1, random_state=0).fit(x).inertia_
                )
            },
            lambda ours, theirs: ours <= 1.02 * theirs,
            10,
        )
    x = overlapping_groups(10**6, 2, 12)[0]
    for name, weights in (
        ("rows", None),
        ("workload", np.random.default_rng(0).gamma(2, 1, 10**6)),
    ):
        seconds, _ = best_time(lambda w=weights: covey.cluster(x, "balanced", k=20, weights=w), 1)
        yield Result(
            f"Balanced, 1M × 2, k=20, by {name}", f"{seconds:.1f} s", "30 s", seconds <= 30
        )


@case
def fuzzy():
    from skfuzzy import cmeans

    x = overlapping_groups(100_000, 8, 10)[0]
    settings = {"k": 10, "fuzziness": 2, "restarts": 1, "max_iter": 50, "tol": 0}
    return race(
        "Fuzzy c-means, 100k × 8, k=10, 50 iterations",
        lambda: covey.cluster(x, "fuzzy", **settings).objective,
        {"scikit-fuzzy": lambda: cmeans(x.T, 10, 2, 0, 50, seed=0)[4][-1]},
        lambda ours, theirs: ours <= theirs * 1.001,
        10,
    )


@case
def som():
    from minisom import MiniSom

    x = overlapping_groups(20_000, 8, 10)[0]

    def peer():
        model = MiniSom(
            15, 15, 8, sigma=3, random_seed=0, sigma_decay_function="linear_decay_to_one"
        )
        model.pca_weights_init(x)
        model.train(x, len(x), random_order=True)
        return model.quantization_error(x)

    return race(
        "Self-organising map, 20k × 8, 15 × 15 units; the peer sees each row once",
        lambda: covey.cluster(x, "som", k=10, width=15).objective,
        {"MiniSom": peer},
        lambda ours, theirs: ours <= theirs * 1.02,
        3,
    )


@case
def affinity():
    from sklearn.cluster import AffinityPropagation
    from sklearn.metrics import adjusted_rand_score

    x = overlapping_groups(2_000, 4, 10)[0]
    return race(
        "Affinity propagation, 2k × 4",
        lambda: covey.cluster(x, "affinity", damping=0.9).labels,
        {"scikit-learn": lambda: AffinityPropagation(damping=0.9, max_iter=1000).fit_predict(x)},
        lambda ours, theirs: adjusted_rand_score(ours, theirs) > 0.99,
        3,
    )
