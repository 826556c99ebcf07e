"""Whole jobs as a user gives them: every method and export, from start-up to the last byte."""

import json
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from covey.algorithms.catalog import CATALOG
from tests.benchmarks.race import Result, case, in_fresh_process
from tests.groups import overlapping_groups

COLUMNS = 4
SIZES = (300, 30_000, 1_000_000)
# Methods whose time or memory grows with the pairs of rows, and the largest size tried.
LARGEST = {"diana": 10_000, "minsum": 30_000, "optics": 100_000, "spectral": 100_000}


def table(folder, rows):
    path = Path(folder) / f"{rows}.csv"
    if not path.exists():
        x, truth = overlapping_groups(rows, COLUMNS, 5)
        columns = dict(zip("abcd", (x - x.min()).round(4).T, strict=True))
        pl.DataFrame(columns | {"label": np.array(list("pqrst"))[truth]}).write_csv(path)
    return path


def command(*words):
    """Seconds and peak memory of one command, in a new process."""
    words = json.dumps([str(each) for each in words])
    code = f"from covey import cli\nassert cli.execute(cli.parse({words})) == 0"
    seconds, megabytes, _ = in_fresh_process(code)
    return f"{seconds:.1f} s, {megabytes:,.0f} MB"


@case
def every_method():
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "out.csv"
        for method in CATALOG:
            sizes = sorted({min(rows, LARGEST.get(method, rows)) for rows in SIZES})
            command("run", table(folder, 300), "--method", method)  # compiles what is missing
            measured = [
                command("run", table(folder, rows), "--method", method, "--out", out)
                for rows in sizes
            ]
            rows = " / ".join(f"{each:,}" for each in sizes)
            yield Result(f"`covey run --method {method}`, {rows} rows", " / ".join(measured))


@case
def every_export():
    with tempfile.TemporaryDirectory() as folder:
        project, out = Path(folder) / "a.covey", Path(folder) / "out.csv"
        rows = " / ".join(f"{each:,}" for each in SIZES)
        for flag, name in (
            ("--out", "a.xlsx"),
            ("--report", "a.html"),
            ("--report", "a.pdf"),
            ("--report", "a.xlsx"),
            ("--save", "a.covey"),
        ):
            job = ("--method", "kmeans", flag, Path(folder) / name)
            measured = [command("run", table(folder, size), *job) for size in (300, *SIZES)][1:]
            yield Result(f"k-means with `{flag} {name}`, {rows} rows", " / ".join(measured))
        measured = [
            command("assign", project, table(folder, size), "--out", out) for size in (300, *SIZES)
        ]
        yield Result(f"`covey assign` to a million rows, {rows} rows", " / ".join(measured[1:]))
