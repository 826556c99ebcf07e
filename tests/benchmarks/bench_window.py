"""The real `covey` command: how soon its window is up, how fluid it stays, how fast it stops.

Give it a display (`xvfb-run -a` will do); without one it runs offscreen.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

from tests.benchmarks.race import Result, case
from tests.groups import overlapping_groups

CHECKOUT = Path(__file__).parents[2]
K_MEANS = ("--method", "kmeans", "--set", "k=8")


def probe(folder, steps, *words, **environment):
    """What `tests.desktop.probe` saw, with its times counted from the launch."""
    launched = time.time()
    printed = subprocess.run(
        [sys.executable, "-m", "tests.desktop.probe", steps, *map(str, words)],
        cwd=CHECKOUT,
        env=os.environ | {"COVEY_HOME": tempfile.mkdtemp(dir=folder)} | environment,
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
    facts = json.loads(printed)
    steps = {each["name"]: each for each in facts["steps"]}
    return {
        "up": facts["up"] - launched,
        "stall": facts["stall"],
        "ended": {name: step["ended"] - launched for name, step in steps.items()},
        "took": {name: step["ended"] - step["began"] for name, step in steps.items()},
    }


def within(work, seconds, goal):
    spell = (lambda s: f"{1000 * s:.0f} ms") if goal < 1 else (lambda s: f"{s:.2g} s")
    return Result(work, spell(seconds), spell(goal), seconds <= goal)


def million_rows(folder, groups=8):
    path = Path(folder) / "million.csv"
    pl.DataFrame(overlapping_groups(1_000_000, 8, groups)[0]).write_csv(path, float_precision=5)
    return path


@case
def starting():
    with tempfile.TemporaryDirectory() as folder:
        steps = "idle,sample-penguins,idle,find-groups,result,idle"
        probe(folder, steps)
        seen = probe(folder, steps)
    yield within("Launch to the window being up", seen["up"], 1.5)
    yield within("First Find groups on a sample, from the click", seen["took"]["result"], 1)
    yield within("Longest stall from launch to that result", seen["stall"], 0.1)


@case
def a_million_rows():
    with tempfile.TemporaryDirectory() as folder:
        words = ("result,idle", "open", million_rows(folder), *K_MEANS)
        probe(folder, *words)
        seen = probe(folder, *words)
    yield within("`covey open` on 1M×8, k=8: launch to clusters", seen["ended"]["result"], 10)
    yield within("Longest stall, until its verdict and profiles are in", seen["stall"], 0.1)


@case
def stopping():
    """Rows with no groups in them keep k-means busy for long enough."""
    with tempfile.TemporaryDirectory() as folder:
        options = (*K_MEANS, "--set", "restarts=50", "--set", "tol=0")
        seen = probe(folder, "running,1,stop", "open", million_rows(folder, 1), *options)
    yield within(
        "Stop on 1M×8: click to the engine's thread having ended", seen["took"]["stop"], 0.2
    )
    yield within("Longest stall while its iterations are drawn", seen["stall"], 0.1)


@case
def first_launch():
    with tempfile.TemporaryDirectory() as folder:
        words = ("result,idle", "open", million_rows(folder), *K_MEANS)
        seen = probe(folder, *words, COVEY_CACHE_DIR=str(Path(folder) / "kernels"))
    yield Result("The same with no kernel compiled yet", f"{seen['ended']['result']:.2g} s")
    yield within("Longest stall while the kernels compile", seen["stall"], 0.1)
