"""Steps on five million order lines, and placing a few rows in very large projects."""

import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

from covey.core.monitor import Monitor
from covey.data.steps import Compute, Filter, Group, Join, Pivot, Recode, Transpose
from covey.prepare.settings import Preparation
from covey.prepare.shaping import with_step
from tests.benchmarks.race import Result, case, in_fresh_process
from tests.runs import opened


def order_lines(rows, customers):
    random = np.random.default_rng(0)
    orders = random.integers(0, rows // 3, rows)
    who = orders * 7919 % customers
    seconds = np.datetime64("2023-01-01", "ms") + orders * 104_729 % (730 * 86_400) * 1000
    return pl.DataFrame(
        {
            "customer": "C" + pl.Series(who).cast(pl.String),
            "order id": orders,
            "date": pl.Series(seconds).dt.to_string("%Y-%m-%d %H:%M:%S"),
            "category": pl.Series([f"kind {n}" for n in range(12)])[random.integers(0, 12, rows)],
            "region": pl.Series(["north", "south", "east", "west"])[who % 4],
            "price": random.lognormal(2, 1, rows).round(2),
            "quantity": random.integers(1, 9, rows),
        }
    )


def timed_step(work, dataset, step):
    """With the longest time for which it reported no progress, and so could not be stopped."""
    moments = [time.perf_counter()]
    with_step(dataset, Preparation(), step, Monitor(lambda *_: moments.append(time.perf_counter())))
    moments.append(time.perf_counter())
    seconds = moments[-1] - moments[0]
    measured = f"{seconds:.1f} s; Stop within {np.diff(moments).max():.1f} s"
    return Result(work, measured, "5 s", seconds <= 5)


@case
def steps(rows=5_000_000):
    customers = rows // 25
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        order_lines(rows, customers).write_csv(folder / "lines.csv")
        people = pl.DataFrame({"customer": [f"C{n}" for n in range(customers)]})
        people.with_columns(age=pl.int_range(pl.len()) % 70).write_csv(folder / "people.csv")
        genes = np.random.default_rng(0).normal(size=(rows // 100, 100)).round(3)
        pl.DataFrame(genes).write_csv(folder / "genes.csv")
        lines, people, genes = (
            opened(folder / f"{each}.csv", kind="table") for each in ("lines", "people", "genes")
        )
    for work, step in {
        "Filter": Filter("category", "!=", "kind 3"),
        "Compute a number": Compute("paid", "ROUND([price] * [quantity], 2)"),
        "Compute a text": Compute("size", 'IF([price] > 10, "dear ", "cheap ") & [region]'),
        "Merge categories": Recode("region", (("east", "west"),)),
        "Join": Join(people, "customer"),
        "Group, with every total": Group("customer"),
        "Group, to recency, frequency and value": Group("customer", rfm=True),
        "Group, to 12 shares": Group("customer", sums=("price",), shares="category"),
        "Pivot by category": Pivot("customer", "category", "quantity"),
        "Pivot to days by hours": Pivot("date", "date", "price"),
    }.items():
        yield timed_step(f"{work}, {rows:,} order lines", lines, step)
    yield timed_step(f"Swap {len(genes):,} × 100", genes, Transpose())


def categories(random, rows=1_000_000):
    groups, words = random.integers(0, 4, rows), pl.Series(["oak", "elm", "ash", "yew", "fir"])
    answers = (
        np.where(random.random(rows) < 0.6, (groups + n) % 5, random.integers(0, 5, rows))
        for n in range(30)
    )
    return pl.DataFrame({f"plot {n}": words[each] for n, each in enumerate(answers)})


def genes(random, columns=50_000):
    x = random.normal(size=(500, columns)) + random.normal(size=(4, columns))[np.arange(500) % 4]
    return pl.DataFrame(x.round(3), schema=[f"g{n}x" for n in range(columns)])


def texts(random, rows=200_000):
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    words = np.array(["".join(random.choice(letters, 6)) for _ in range(20_000)])
    picks = random.zipf(1.3, (rows, 14)) % 2000 + 2000 * random.integers(0, 10, (rows, 1))
    return pl.DataFrame({"comment": [" ".join(line) for line in words[picks]]})


def command(*words):
    words = [str(each) for each in words]
    no_model = "import os; os.environ['COVEY_MODEL'] = os.devnull"  # `bench_topics` times that
    run = f"from covey import cli; assert cli.execute(cli.parse({words})) == 0"
    return in_fresh_process(f"{no_model}\n{run}")[:2]


@case
def large_projects():
    tables = {"1M rows × 30 categories": categories, "500 × 50,000": genes, "200,000 texts": texts}
    for work, make in tables.items():
        with tempfile.TemporaryDirectory() as name:
            old, new, out, project, report = (
                Path(name) / each for each in ("a.csv", "b.csv", "c.csv", "a.covey", "a.html")
            )
            table = make(np.random.default_rng(0))
            table.write_csv(old)
            table.tail(10).write_csv(new)
            del table
            seconds, _ = command("run", old, "--out", out, "--save", project, "--report", report)
            goal = ("15 s", seconds <= 15) if make is genes else ()
            yield Result(
                f"`covey run` with rows, report and project, {work}", f"{seconds:.1f} s", *goal
            )
            seconds, megabytes = command("assign", project, new, "--out", out)
            measured, met = (
                f"{seconds:.1f} s, {megabytes:,.0f} MB",
                seconds <= 5 and megabytes <= 2000,
            )
            yield Result(f"`covey assign` of ten rows, {work}", measured, "5 s, 2 GB", met)
