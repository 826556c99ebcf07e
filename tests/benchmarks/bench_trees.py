"""AGNES, DIANA and Genie beside fastcluster and genieclust."""

import threading
import time
from contextlib import suppress
from functools import partial

import numpy as np

import covey
from covey.algorithms.catalog import method_named
from covey.core.errors import Cancelled
from covey.core.monitor import Monitor
from covey.spaces.dense import DenseSpace
from tests.benchmarks.race import Result, best_time, case, in_fresh_process, race
from tests.groups import overlapping_groups, same_grouping


def groups(rows, columns, dtype=np.float64):
    return overlapping_groups(rows, columns, 10, dtype=dtype)[0]


def seconds_for(rows, method, **settings):
    covey.cluster(rows[:600], method, **settings)
    return best_time(lambda: covey.cluster(rows, method, **settings))[0]


def race_fastcluster(work, rows, linkage, goal):
    import fastcluster

    peers = {"fastcluster": partial(fastcluster.linkage, rows, linkage)}
    if linkage in ("ward", "centroid", "median"):
        peers["fastcluster (vector)"] = partial(fastcluster.linkage_vector, rows, linkage)
    return race(
        f"{linkage.capitalize()} linkage, {work}",
        lambda: covey.cluster(rows, "agnes", linkage=linkage).linkage,
        peers,
        lambda ours, theirs: np.allclose(ours[:, 2], theirs[:, 2], rtol=1e-6),
        goal,
    )


@case
def ward_narrow():
    yield race_fastcluster("20k×3", groups(20_000, 3), "ward", 10)
    shifted = groups(20_000, 3, np.float32) + np.float32(100)
    yield race_fastcluster("20k×3, float32 with an offset", shifted, "ward", 10)


@case
def ward_wide():
    yield race_fastcluster("12k×30", groups(12_000, 30), "ward", 3)
    noise = np.random.default_rng(0).normal(size=(12_000, 30))
    yield race_fastcluster("12k×30, no groups", noise, "ward", 2)


@case
def ward_very_wide():
    yield race_fastcluster("4k×300", groups(4000, 300), "ward", 3)


@case
def ward_large():
    covey.cluster(groups(2000, 3), "agnes")
    seconds, peak, _ = in_fresh_process(
        "import covey; from tests.groups import overlapping_groups\n"
        "covey.cluster(overlapping_groups(300_000, 3, 10)[0], 'agnes')"
    )
    measured = f"{seconds:.2g} s with start-up; {peak:.0f} MB"
    return Result("Ward linkage, 300k×3", measured, "10 s, 1 GB", seconds <= 10 and peak <= 1000)


@case
def average():
    return race_fastcluster("15k×10", groups(15_000, 10), "average", 3)


@case
def other_linkages():
    for linkage in ("complete", "weighted", "centroid", "median"):
        yield race_fastcluster("8k×10", groups(8000, 10), linkage, 3)


@case
def diana():
    noise = np.random.default_rng(0).normal(size=(10_000, 50))
    for work, rows in {"10k×10": groups(10_000, 10), "10k×50, no groups": noise}.items():
        seconds = seconds_for(rows, "diana")
        yield Result(f"DIANA, {work}", f"{seconds:.2g} s", "10 s", seconds <= 10)


@case
def genie():
    import genieclust

    def theirs(rows, k, threshold):
        return genieclust.Genie(n_clusters=k, gini_threshold=threshold).fit_predict(rows)

    def ours(rows, k, threshold):
        return covey.cluster(rows, "genie", k=k, gini_threshold=threshold).labels

    trials = [
        (groups(3001, columns), k, threshold)
        for columns in (2, 5, 60)
        for k in (2, 10, 50)
        for threshold in (0.1, 0.3, 0.5, 1.0)
    ]
    same = sum(same_grouping(ours(*trial), theirs(*trial)) for trial in trials)
    yield Result(
        "Genie, the same groups as genieclust",
        f"{same} of {len(trials)}",
        "all",
        same == len(trials),
    )
    large = groups(300_000, 3), 10, 0.3
    peers = {"genieclust": partial(theirs, *large)}
    yield race("Genie, 300k×3", partial(ours, *large), peers, same_grouping, 3)


AWKWARD = {
    "repeated rows": lambda count: np.random.default_rng(0).integers(0, 4, (count, 3)) * 1.0,
    "a grid": lambda count: np.column_stack(np.divmod(np.arange(count), 200)) * 1.0,
    "a chain": lambda count: np.arange(count)[:, None] ** 2.0,
}


@case
def growth():
    """Ten times the rows may cost 30 times as much near n log n, and 300 times near n²."""
    for title, method, settings, count, allowed in (
        ("Ward linkage", "agnes", {}, 30_000, 30),
        ("Genie", "genie", {}, 30_000, 30),
        ("Average linkage", "agnes", {"linkage": "average"}, 1100, 300),
        ("DIANA", "diana", {}, 1100, 300),
    ):
        for name, make in AWKWARD.items():
            small, large = (seconds_for(make(n), method, **settings) for n in (count, 10 * count))
            yield Result(
                f"{title}, {name}, {count:,} then {10 * count:,} rows",
                f"{small:.2g} s, then {large:.2g} s",
                f"at most {allowed}× as long",
                large <= allowed * small,
            )


@case
def moving_the_cut():
    rows = groups(100_000, 3)
    earlier, space = covey.cluster(rows, "agnes"), DenseSpace(rows)
    slowest = max(
        best_time(partial(method_named("agnes").build(cut).adjust, space, earlier, Monitor()))[0]
        for cut in ({"k": 5}, {"k": 90_000}, {"height": 3}, {})
    )
    return Result("Moving the cut, 100k leaves", f"{slowest * 1e3:.1f} ms", "5 ms", slowest <= 5e-3)


def seconds_to_stop(rows, after, method, **settings):
    covey.cluster(rows[:600], method, **settings)
    monitor, start = Monitor(), time.perf_counter()
    timer = threading.Timer(after, monitor.cancel)
    timer.start()
    with suppress(Cancelled):
        covey.cluster(rows, method, monitor=monitor, **settings)
    late = time.perf_counter() - start - after
    timer.cancel()
    return late


@case
def stopping():
    narrow, wide, few = groups(1_000_000, 3), groups(60_000, 100), groups(15_000, 10)
    for title, rows, method, settings in (
        ("Ward linkage, 1M×3", narrow, "agnes", {}),
        ("Ward linkage, 60k×100", wide, "agnes", {}),
        ("Centroid linkage, 1M×3", narrow, "agnes", {"linkage": "centroid"}),
        ("Average linkage, 15k×10", few, "agnes", {"linkage": "average"}),
        ("DIANA, 15k×10", few, "diana", {}),
        ("Genie, 1M×3", narrow, "genie", {}),
    ):
        late = max(seconds_to_stop(rows, at, method, **settings) for at in (0.05, 0.3, 0.6, 0.9))
        yield Result(f"Stopping {title}", f"{late * 1e3:.0f} ms", "200 ms", late <= 0.2)
