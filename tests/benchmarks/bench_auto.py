from collections import Counter

import numpy as np

import covey
from covey.auto import weights
from covey.kernels import in_parallel
from covey.scores.agreement import adjusted_rand
from tests import planted, structureless
from tests.benchmarks.race import Result, best_time, case
from tests.groups import overlapping_groups
from tests.real_tables import names_in, real_table, shape_set, table_of
from tests.runs import run_of
from tools import fit_auto

UNSEEN_SEEDS = range(100, 103)


def _real_score(name):
    dataset, truth = real_table(name)
    return adjusted_rand(run_of(dataset, "auto").labels, truth)


def _shape_score(name):
    rows, truths = shape_set(name)
    labels = covey.cluster(rows).labels
    return max(adjusted_rand(labels, truth) for truth in truths)


def _mean(title, scores, goal):
    return Result(title, f"{np.mean(scores):.3f}", f"{goal:.2f}", np.mean(scores) >= goal)


@case
def accuracy():
    real, shapes = names_in("real-tables"), names_in("labelled")
    yield _mean("Find groups, adjusted Rand, real tables", in_parallel(_real_score, real), 0.62)
    yield _mean("The same, shape sets", in_parallel(_shape_score, shapes), 0.83)


@case
def leaving_sets_out():
    """Each set is scored with weights that were fitted without it or any part of it."""
    named = (weights.GAP_SIGNS, weights.CLASS_SIGNS, weights.SHAPE_MERITS, weights.TABLE_MERITS)
    shipped, real, shapes = [dict(each) for each in named], [], []
    try:
        for tables in fit_auto.folds(fit_auto.measure_all()):
            real += in_parallel(_real_score, [e.name for e in tables if e.source == "real"])
            shapes += in_parallel(_shape_score, [e.name for e in tables if e.source == "shape"])
    finally:
        for present, values in zip(named, shipped, strict=True):
            present.update(values)
    yield _mean("Real tables, each left out of the fit", real, 0.59)
    yield Result("Shape sets, each left out of the fit", f"{np.mean(shapes):.3f}")


@case
def planted_groups():
    def found(table):
        run = run_of(table_of(table[0]), "auto")
        return adjusted_rand(run.labels, table[1]), run.clustering.verdict

    tables = [planted.planted(kind, seed) for kind in planted.KINDS for seed in UNSEEN_SEEDS]
    scores, verdicts = zip(*in_parallel(found, tables), strict=True)
    yield _mean(f"Adjusted Rand, {len(planted.KINDS)} kinds of planted groups", scores, 0.93)
    none = verdicts.count("none")
    yield Result("“None” on those", f"{none} of {len(tables)}", "0", none == 0)


@case
def no_groups():
    def verdict(key):
        return run_of(table_of(structureless.structureless(*key)), "auto").clustering.verdict

    keys = [(kind, seed) for kind in structureless.KINDS for seed in UNSEEN_SEEDS]
    counts = Counter(in_parallel(verdict, keys))
    none, strong = counts["none"], counts["strong"]
    title = f"“None” on {len(structureless.KINDS)} kinds of structureless table"
    yield Result(title, f"{none} of {len(keys)}", "90%", none >= 0.9 * len(keys))
    yield Result("“Strong” on those", f"{strong} of {len(keys)}", "0", strong == 0)


@case
def speed():
    covey.cluster(overlapping_groups(7000, 2, 3)[0])
    covey.cluster(np.random.default_rng(0).random((7000, 12)))
    for rows, limit in ((1_000, 2), (10_000, 5), (1_000_000, 10)):
        random = np.random.default_rng(0)
        rings = random.normal(size=(rows, 2))
        rings *= (1 + np.arange(rows) % 2)[:, None] / np.linalg.norm(rings, axis=1, keepdims=True)
        for title, x in (
            ("2, rings", rings + random.normal(0, 0.05, rings.shape)),
            ("10, groups", overlapping_groups(rows, 10, 6)[0]),
            ("20, amounts", np.exp(random.normal(size=(rows, 20)) + random.normal(size=(rows, 1)))),
            ("50, structureless", random.random((rows, 50))),
        ):
            seconds, _ = best_time(lambda x=x: covey.cluster(x), repeats=1)
            yield Result(
                f"Find groups, {rows:,} × {title}",
                f"{seconds:.2g} s",
                f"{limit} s",
                seconds <= limit,
            )
