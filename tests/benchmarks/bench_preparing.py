"""Time warping beside dtaidistance, and tables that are long in categories or very wide."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

import covey
from covey.spaces.pairwise import warping_band
from tests.benchmarks.race import Result, case, in_fresh_process, race

_TIMED_PREPARING = """
import time
from pathlib import Path
from covey.core.monitor import Monitor
from covey.inputs.pipeline import prepare
from covey.prepare.settings import Preparation
from tests.runs import opened
dataset = opened(Path({path!r}))
start = time.perf_counter()
prepare(dataset, Preparation(), None, Monitor())
print(time.perf_counter() - start)
"""


@case
def time_warping():
    from dtaidistance import dtw
    from scipy.cluster.hierarchy import linkage

    for count, length in ((1500, 128), (2500, 24), (300, 500)):
        series = np.random.default_rng(0).normal(size=(count, length)).cumsum(axis=1)

        def peer(series=series, window=warping_band(length) + 1):  # noqa: B008
            pairs = dtw.distance_matrix_fast(series, window=window, compact=True)
            return linkage(np.asarray(pairs), "average")

        yield race(
            f"DTW and average linkage, {count:,} series of {length}",
            lambda series=series: (
                covey.cluster(series, "agnes", metric="dtw", linkage="average").linkage
            ),
            {"dtaidistance": peer},
            lambda ours, theirs: np.allclose(ours[:, 2], theirs[:, 2], rtol=1e-5),
            3,
        )


def categories(rows, columns, levels):
    random = np.random.default_rng(0)
    truth = random.integers(4, size=rows)
    words = pl.Series([f"kind {chr(97 + level)}" for level in range(levels)])
    for column in range(columns):
        usual = random.integers(levels, size=4)[truth]
        codes = np.where(random.random(rows) < 0.6, usual, random.integers(levels, size=rows))
        yield words.gather(codes).alias(f"item{column}")


@case
def many_categories():
    with TemporaryDirectory() as folder:
        path = Path(folder) / "categories.csv"
        pl.DataFrame(list(categories(1_000_000, 30, 5))).write_csv(path)
        run = f"from covey_desktop.main import main\nmain(['run', {str(path)!r}, '--json'])"
        seconds, megabytes, _ = in_fresh_process(run)
        yield Result(
            "`covey run`, 1M rows × 30 categories of 5",
            f"{seconds:.1f} s, {megabytes / 1000:.2f} GB",
            "5 s, 1.5 GB",
            seconds <= 5 and megabytes <= 1500,
        )
        seconds = float(in_fresh_process(_TIMED_PREPARING.format(path=str(path)))[2])
        yield Result("Of that, preparing", f"{seconds:.2f} s")


@case
def very_wide():
    values = np.random.default_rng(0).normal(size=(500, 50_000)).round(3)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "wide.csv"
        pl.DataFrame(values, schema=[f"gene{at}" for at in range(50_000)]).write_csv(path)
        seconds = float(in_fresh_process(_TIMED_PREPARING.format(path=str(path)))[2])
    return Result("Preparing 500 × 50,000", f"{seconds:.2f} s")
