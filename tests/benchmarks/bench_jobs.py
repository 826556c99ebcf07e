"""The start screen's seven jobs on large files, from launch to the hand-over, in the real window.

Give it a display (`xvfb-run -a` will do); without one it runs offscreen.
"""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import triu

from tests.benchmarks import bench_steps
from tests.benchmarks.bench_window import probe
from tests.benchmarks.race import Result, case
from tests.networks import planted_network
from tests.surveys import survey

FIND = "find-groups,result,idle,views"


def walked(work, steps, handed, **tables):
    """The first table is opened. In `steps`, {name} is the file of a table or of `handed`."""
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: Path(folder, f"{name}.csv") for name in tables}
        for name, table in tables.items():
            table.write_csv(paths[name], float_precision=4)
        paths |= {name.partition(".")[0]: Path(folder, name) for name in handed}
        seen = probe(folder, f"opened,idle,{steps.format(**paths)}", next(iter(paths.values())))
        whole = all(path.exists() for path in paths.values())
    measured = f"{max(seen['ended'].values()):.0f} s; longest stall {1000 * seen['stall']:.0f} ms"
    return Result(
        work,
        measured + ("" if whole else "; A FILE IS MISSING"),
        "100 ms",
        whole and seen["stall"] < 0.1,
    )


@case
def surveys():
    steps = f"remedy-weight,idle,{FIND},give:export-deck:{{deck}},give:export-typing:{{tool}}"
    work = "A weighted survey, 20,000 × 200"
    return walked(work, steps, ("deck.pptx", "tool.xlsx"), answers=survey(20_000, 200, 6))


@case
def orders():
    rows, random = 5_000_000, np.random.default_rng(0)
    numbers = np.sort(random.integers(0, rows // 3, rows))
    lines = pl.DataFrame(
        {
            "Order": "A" + pl.Series(numbers).cast(pl.String),
            "Customer": "C" + pl.Series(random.integers(0, 200_000, rows)[numbers]).cast(pl.String),
            "Date": pl.Series(19_000 + numbers * 700 // numbers[-1]).cast(pl.Date),
            "Amount": random.lognormal(3, 1, rows).round(2),
        }
    )
    steps = f"take-suggestion,idle,{FIND},give:export-labels:{{segments}}"
    return walked("5M order lines of 200,000 customers", steps, ("segments.xlsx",), lines=lines)


@case
def comments():
    random = np.random.default_rng(0)
    texts = bench_steps.texts(random, 10_000).with_columns(
        hotel=pl.Series(["Harbour", "Park", "Station"])[random.integers(0, 3, 10_000)]
    )
    steps = f"{FIND},give:export-workbook:{{themes}}"
    return walked("10,000 comments", steps, ("themes.xlsx",), texts=texts)


@case
def stores():
    places = np.random.default_rng(0).normal((50, 10), (2, 3), (100_000, 2))
    table = pl.DataFrame(places, ["Latitude", "Longitude"])
    steps = "run:balanced:40,views,view:world,give:export-view:{map},give:export-labels:{rows}"
    return walked("100,000 stores", steps, ("map.pdf", "rows.xlsx"), stores=table)


@case
def genes():
    table = bench_steps.genes(np.random.default_rng(0), 20_000)
    steps = f"give:most-variable,{FIND},view:heat-map,give:export-view:{{figure}}"
    return walked("500 samples of 20,000 genes", steps, ("figure.svg",), genes=table)


@case
def readings():
    hours, random = np.arange(24 * 365 * 30), np.random.default_rng(0)
    peaks = np.where(hours // 24 % 7 < 5, 9, 19)
    table = pl.DataFrame(
        {
            "Time": np.datetime64("1995-01-02", "ms") + hours * 3_600_000,
            "Power": random.normal(10 + 8 * np.exp(-((hours % 24 - peaks) ** 2) / 8)),
        }
    )
    steps = f"take-suggestion,idle,{FIND},give:export-labels:{{days}}"
    return walked("30 years of hourly readings", steps, ("days.xlsx",), readings=table)


@case
def network():
    graph, teams = planted_network(50_000, 100, 20, 0.3)
    ends = triu(graph, format="coo")
    names = "P" + pl.Series(np.arange(len(teams))).cast(pl.String)
    links = pl.DataFrame({"Source": names[ends.row], "Target": names[ends.col]})
    people = pl.DataFrame({"Person": names, "Team": "T" + pl.Series(teams).cast(pl.String)})
    steps = f"give:join:{{people}},{FIND},give:export-network:{{gephi}}"
    work = "A network of 50,000 people and 500,000 links"
    return walked(work, steps, ("gephi.gexf",), links=links, people=people)
