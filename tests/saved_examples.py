"""Projects that between them hold every method, kind of input, step and edit."""

from dataclasses import replace

import numpy as np

from covey.algorithms.catalog import CATALOG
from covey.core.monitor import Monitor
from covey.data.options import ReadOptions
from covey.data.steps import (
    Compute,
    DropRows,
    Filter,
    Group,
    Join,
    Pivot,
    Recode,
    Retype,
    Transpose,
    replayed,
)  # fmt: skip
from covey.data.steps.topics import Topics
from covey.inputs.image.painting import write_png
from covey.prepare.settings import Preparation
from covey.profiles.typing_tool import TypingStudy
from covey.project import Project
from covey.runs.assign import assign
from covey.runs.edits import merged, moved
from covey.runs.new_rows import open_new_rows
from tests.runs import opened, run_of, sample


def _orders(seed):
    random = np.random.default_rng(seed)
    lines = ["customer;order id;date;kind;amount;off;rating"]
    for order in range(240):
        who, day = order % 40, np.datetime64("2024-01-01") + 90 * seed + random.integers(90)
        kind = random.choice(["tea", "cake", "bread"])
        amount = f"{random.lognormal(1 + 2 * (who % 2), 0.3):.2f} €".replace(".", ",")
        rating = ("Disagree", "Neutral", "Agree")[who % 3]
        lines.append(f"C{who};{order};{day};{kind};{amount};{who % 4 * 5}%;{rating}")
    return "\n".join(lines)


def _places(seed):
    random = np.random.default_rng(seed)
    side = np.arange(60) % 2
    columns = (
        (50 - 20 * side + random.normal(size=60)).round(3),
        (5 + 90 * side + random.normal(size=60)).round(3),
        (23 + 12 * side + random.integers(0, 3, 60)) % 24,
        random.uniform(0.5, 2, 60).round(2),
    )
    lines = (",".join(map(str, row)) for row in zip(*columns, strict=True))
    return "\n".join(["latitude,longitude,hour,weight", *lines])


def _signal(seed):
    """One column holds the groups, so Find groups looks through a lens."""
    x = np.random.default_rng(seed).normal(size=(150, 25))
    x[:, 0] += 12 * (np.arange(150) % 3)
    lines = (",".join(f"{each:.2f}" for each in row) for row in x)
    return "\n".join([",".join("abcdefghijklmnopqrstuvwxy"), *lines])


def _penguins(seed):
    header, *lines = sample("Penguins").read_text(encoding="utf-8").splitlines()
    return "\n".join([header, *lines[seed::3]])


def _comments(seed):
    header, *lines = sample("Guest comments").read_text(encoding="utf-8").splitlines()
    return "\n".join([header, *lines[seed::2]])


TEXTS = {
    "signal": _signal,
    "orders": _orders,
    "places": _places,
    "penguins": _penguins,
    "comments": _comments,
}
"""By name: a file's text for seed 0, and a later file's for seed 1."""


def _read(name, folder):
    (folder / f"{name}.csv").write_text(TEXTS[name](0), encoding="utf-8")
    return opened(folder / f"{name}.csv")


def _methods(folder):
    dataset = _read("penguins", folder)
    labelled = Preparation().with_columns("species", role="label")
    return [
        run_of(dataset, name, labelled if name == "lvq" else Preparation())
        for name in CATALOG
        if name != "multinomial"
    ]


def _choices(folder):
    penguins, places = _read("penguins", folder), _read("places", folder)
    chosen = Preparation(filters=(Filter("year", ">", "2007"),), left_out=(60,), scale="robust")
    chosen = chosen.with_columns("sex", role="use", weight=0.5, title="<b>Sex")
    chosen = chosen.with_columns("island", role="use", type="ordered", order=("Dream", "Biscoe"))
    named = replace(run_of(penguins, "gmm", chosen, k=3), names={1: "<b>=1+1 企鹅"})
    weighted = Preparation().with_columns("weight", role="weight")
    return [
        replace(named, typing=TypingStudy(named, Monitor()).scorecard(2)),
        moved(merged(run_of(penguins, k=4), [0, 2]), [0, 2], None),
        *(
            run_of(penguins, "kmedoids", Preparation(metric=metric), k=3)
            for metric in ("gower", "mahalanobis", "dtw", "spearman", "hellinger")
        ),
        run_of(penguins, "kmeans", Preparation(components=2, most_variable=3), k=3),
        run_of(penguins, "kmeans", Preparation(scale_rows="standard"), k=2),
        merged(run_of(_read("signal", folder), "auto"), [0, 1]),
        run_of(_read("signal", folder), "auto"),
        run_of(places, "kmeans", weighted.with_columns("hour", role="use", period=24), k=2),
        run_of(places, "balanced", weighted.with_columns("hour", role="ignore"), k=2),
    ]


def _steps(folder):
    orders, comments = _read("orders", folder), _read("comments", folder)
    tiers = "\n".join(["id,tier", *(f"C{who},{'ab'[who % 2]}" for who in range(35))])
    (folder / "tiers.csv").write_text(tiers, encoding="utf-8")
    lines = [
        DropRows((3,)),
        Retype.parsed("amount,number,999"),
        Filter("amount", ">", "2"),
        Compute("paid", "[amount] * (1 - [off]) / AVERAGE([amount])"),
        Recode("kind", (("bread", "cake"),)),
        Join(opened(folder / "tiers.csv", kind="table"), "customer", "id"),
    ]
    wide = Pivot("customer", "kind", "amount")
    topics = replayed(comments, [Topics("comment", 3)], Monitor())
    return [
        run_of(replayed(orders, [*lines, Group("customer", shares="kind")], Monitor()), k=2),
        run_of(replayed(orders, [Group("customer", rfm=True, as_of="2024-04-01")], Monitor()), k=2),
        run_of(replayed(orders, [wide], Monitor()), k=2),
        run_of(replayed(orders, [wide, Transpose(without=("off", "rating"))], Monitor()), k=2),
        run_of(topics, k=3),
    ]


def _inputs(folder):
    pixels = np.random.default_rng(0).integers(0, 40, (24, 24, 3)) + np.arange(24)[:, None] * 8
    write_png(folder / "picture.png", pixels.astype(np.uint8), None)
    return [
        run_of(_read("comments", folder), "auto"),
        run_of(opened(sample("Purchases")), "multinomial", k=3),
        run_of(opened(sample("Karate club")), "auto"),
        run_of(opened(sample("Cities")), "agnes", k=3),
        run_of(opened(folder / "picture.png"), k=3),
    ]


EXAMPLES = {"methods": _methods, "choices": _choices, "steps": _steps, "inputs": _inputs}


def example(name, folder):
    runs = EXAMPLES[name](folder)
    notes = [f"run {number}" for number in range(len(runs))]
    return Project(runs[0].dataset, runs[0].recipe.preparation, runs, 0, notes, {"view": "map"})


def later_files():
    return {f"{name}.csv": text(1) for name, text in TEXTS.items()}


def placed_later(run, later, folder):
    """The labels that the run gives to its later file, if it has one."""
    if run.dataset.name not in later:
        return None
    (folder / "later.csv").write_text(later[run.dataset.name], encoding="utf-8")
    new = open_new_rows(run, folder / "later.csv", ReadOptions(), Monitor())
    return assign(run, new, Monitor()).labels.tolist()
