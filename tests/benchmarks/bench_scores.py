import numpy as np
from sklearn.metrics import silhouette_score

import covey
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.table import Column, Table
from covey.profiles.profiles import profile
from covey.quality.assessment import assess
from covey.quality.choosing import choose_k
from tests.benchmarks.race import Result, best_time, case, in_fresh_process, race
from tests.groups import overlapping_groups
from tests.runs import run_of


def _silhouette(rows, columns, groups):
    x, labels = overlapping_groups(rows, columns, groups)
    return race(
        f"Silhouette, exact, {rows:,} × {columns}, {groups} clusters",
        lambda: covey.score(x, labels),
        {"scikit-learn": lambda: silhouette_score(x, labels)},
        np.isclose,
        goal=5,
    )


@case
def silhouette():
    return _silhouette(25_000, 10, 10)


@case
def other_shapes():
    for shape in ((2_000, 4, 3), (12_000, 2, 200), (10_000, 100, 10)):
        yield _silhouette(*shape)


@case
def memory():
    code = (
        "import covey, numpy as np; x = np.random.default_rng(0).random((100_000, 2)); "
        "covey.score(x, x[:, 0] > 0.5)"
    )
    megabytes = in_fresh_process(code)[1]
    return Result("Silhouette, 100,000 rows", f"{megabytes:.0f} MB", "500 MB", megabytes < 500)


@case
def describing():
    x, _ = overlapping_groups(1_000_000, 10, 5)
    columns = tuple(Column.of_numbers(f"x{index}", each) for index, each in enumerate(x.T))
    run = run_of(Dataset("generated", "table", Table(columns)), k=5)
    for title, work in (
        ("Scores and verdict", assess),
        ("Profiles", profile),
        ("Chart over k", choose_k),
    ):
        seconds, _ = best_time(lambda work=work: work(run, Monitor()), repeats=2)
        yield Result(f"{title}, 1,000,000 × 10", f"{seconds:.2g} s")
