from collections import Counter, defaultdict

import numpy as np

import covey
from covey.kernels import in_parallel
from covey.scores.agreement import adjusted_rand
from tests import shapes
from tests.benchmarks import fit_auto
from tests.benchmarks.race import Result, best_time, case
from tests.groups import overlapping_groups

FIRST_UNSEEN_SEED = 100


def _score(rows, truths):
    found = covey.cluster(rows, "auto")
    return max(adjusted_rand(found.labels, truth) for truth in truths), found.verdict


def _by_battery(names, scores):
    batteries = defaultdict(list)
    for name, score in zip(names, scores, strict=True):
        batteries[fit_auto.battery_of(name)].append(score)
    means = ", ".join(f"{name} {np.mean(each):.2f}" for name, each in batteries.items())
    return f"**{np.mean(scores):.3f}** ({means})"


@case
def accuracy():
    sets = list(fit_auto.labelled_sets())
    scores, verdicts = zip(*in_parallel(lambda each: _score(*each[1:]), sets), strict=True)
    measured, none = _by_battery([each[0] for each in sets], scores), verdicts.count("none")
    yield Result(
        "Find groups, adjusted Rand, labelled sets", measured, "0.80", np.mean(scores) >= 0.8
    )
    yield Result("“None” on labelled sets", f"{none} of {len(sets)}", "10%", none <= len(sets) / 10)


@case
def leaving_a_battery_out():
    """Each battery is scored with weights that were fitted without it."""
    tables, sets, scores = fit_auto.measure_all(), list(fit_auto.labelled_sets()), []
    shipped = [dict(each) for each in fit_auto.WEIGHTS]
    try:
        for battery in dict.fromkeys(fit_auto.battery_of(each[0]) for each in sets):
            _use(fit_auto.fit([each for each in tables if each.source != battery]))
            held_out = [each for each in sets if fit_auto.battery_of(each[0]) == battery]
            scores += in_parallel(lambda each: _score(*each[1:])[0], held_out)
    finally:
        _use(shipped)
    return Result(
        "The same, each battery left out", _by_battery([each[0] for each in sets], scores)
    )


def _use(weights):
    for present, values in zip(fit_auto.WEIGHTS, weights, strict=True):
        present.update(values)


@case
def unseen_shapes():
    seeds = range(FIRST_UNSEEN_SEED, FIRST_UNSEEN_SEED + 5)
    tables = [shapes.grouped(kind, seed) for kind in shapes.GROUPED for seed in seeds]
    scores = in_parallel(lambda table: _score(table[0], [table[1]])[0], tables)
    return Result(f"The same, {len(tables)} fresh generated tables", f"{np.mean(scores):.3f}")


@case
def structureless():
    seeds = range(FIRST_UNSEEN_SEED, FIRST_UNSEEN_SEED + 20)
    tables = [shapes.structureless(kind, seed) for kind in shapes.STRUCTURELESS for seed in seeds]
    none = Counter(in_parallel(lambda rows: covey.cluster(rows).verdict, tables))["none"]
    return Result(
        "“None” on structureless tables",
        f"{none} of {len(tables)}",
        "95%",
        none >= 0.95 * len(tables),
    )


@case
def speed():
    covey.cluster(overlapping_groups(7000, 2, 3)[0])
    for rows, limit in ((1_000, 2), (10_000, 5), (1_000_000, 30)):
        random = np.random.default_rng(0)
        rings = random.normal(size=(rows, 2))
        rings *= (1 + np.arange(rows) % 2)[:, None] / np.linalg.norm(rings, axis=1, keepdims=True)
        for title, x in (
            ("2, rings", rings + random.normal(0, 0.05, rings.shape)),
            ("10, groups", overlapping_groups(rows, 10, 6)[0]),
            ("50, structureless", random.random((rows, 50))),
        ):
            seconds, _ = best_time(lambda x=x: covey.cluster(x), repeats=1)
            yield Result(
                f"Find groups, {rows:,} × {title}",
                f"{seconds:.2g} s",
                f"{limit} s",
                seconds <= limit,
            )
