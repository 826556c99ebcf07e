"""A later file: placing its rows, who moved, and the same analysis again."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.data.options import ReadOptions
from covey.data.steps import Compute, Group, Join, applied, replayed
from covey.prepare.input_options import TextOptions
from covey.prepare.settings import Preparation
from covey.project import Project, load_for_placing, load_project, save_project
from covey.runs import sampling
from covey.runs.assign import assign
from covey.runs.carrying import carried_over
from covey.runs.comparison import against_labels
from covey.runs.edits import merged, moved, with_dataset
from covey.runs.like import run_like
from covey.runs.new_rows import open_new_rows
from tests.runs import dataset_of, opened, run_of

FAULTS = Path(__file__).parents[1] / "faults" / "values"
TWO = ("--method", "kmeans", "--set", "k=2")


def shops(sizes, seed=0):
    """Lines of a file with groups of these sizes, around 10, 50 and 90."""
    random, centers = np.random.default_rng(seed), np.repeat([10, 50, 90], sizes)
    x, y = (centers + random.normal(size=(2, len(centers)))).round(2)
    return ["shop id,x,y", *(f"S{row},{x[row]},{y[row]}" for row in range(len(x)))]


@pytest.fixture
def run(write):
    found = run_of(opened(write(*shops([30, 20, 10]))), k=3)
    return replace(found, names={0: "Low", 1: "Middle", 2: "High"})


def saved(run, folder):
    save_project(folder / "a.covey", Project(run.dataset, Preparation(), [run]), Monitor())
    return folder / "a.covey"


def test_recency_counts_from_the_later_of_the_two_files_ends(exported, tmp_path):
    project = tmp_path / "a.covey"
    _, old = exported("run", FAULTS / "orders.csv.gz", "--group-by", "customer", "--save", project)
    facts, new = exported("assign", project, FAULTS / "orders-lapsed.csv.gz")
    before = {row["customer"]: (row["cluster"], row["Days since last date"]) for row in old}
    assert all(before[r["customer"]] == (r["cluster"], r["Days since last date"]) for r in new)
    assert (len(new), facts["moved"]) == (200, 0)
    _, later = exported("assign", project, FAULTS / "orders-lapsed.csv.gz", "--as-of", "2030-01-01")
    assert min(float(row["Days since last date"]) for row in later) > 1800


@pytest.mark.parametrize(
    ("old", "new", "values"),
    [
        ("german.csv", "german-new.csv", [225, 4976, 5823]),
        ("percent.csv", "percent-new.xlsx", [61, 58, 3]),
        ("kilograms.csv", "pounds-new.csv", [59.874, 58.967, 60.781]),
    ],
)
def test_new_rows_are_read_as_the_saved_ones_were(old, new, values, tmp_path):
    run = load_project(saved(run_of(opened(FAULTS / old), k=2), tmp_path), Monitor()).run
    found = open_new_rows(run, FAULTS / new, ReadOptions(), Monitor())
    np.testing.assert_allclose(found.table.columns[0].numbers[:3], values, atol=1e-3)


def test_dates_in_doubt_follow_the_saved_file_and_raise_no_doubt(write):
    old = write("day,x,y", *(f"01/{day}/2024,{day}.5,{day % 3}.5" for day in range(10, 20)))
    new = write("day,x,y", "02/03/2024,1.5,2.5", "02/04/2024,2.5,1.5", name="new.csv")
    found = open_new_rows(run_of(opened(old), k=2), new, ReadOptions(), Monitor())
    assert np.diff(found.table.column("day").numbers) == 1 and not found.notices


def test_two_sides_of_one_limit_stay_two_answers():
    assert len(dataset_of(x=range(30), refill=["<3", ">=3"] * 15).table.columns[1].levels) == 2


def test_a_column_that_no_cluster_depends_on_may_be_absent(write):
    lines = dataset_of(who=list("aabbccdd"), amount=[1.5, 2, 3, 1, 90, 80, 70, 85], cost=range(8))
    steps = [Compute("margin", "[amount] - [cost]"), Group("who", sums=("amount",))]
    run = run_of(replayed(lines, steps, Monitor()), k=2)
    new = open_new_rows(run, write("who,amount", "e,80.5", "e,85"), ReadOptions(), Monitor())
    assert assign(run, new, Monitor()).labels.tolist() == [run.labels[2]]


def test_another_kind_of_unit_is_refused_by_name_only_where_it_matters(write):
    old, new = opened(FAULTS / "kilograms.csv"), write("weight,height", "3 km,170", "4 km,160")
    with pytest.raises(CoveyError, match="“weight”"):
        open_new_rows(run_of(old, k=2), new, ReadOptions(), Monitor())
    by_height = run_of(old, "kmeans", Preparation().with_columns("weight", role="ignore"), k=2)
    assert len(open_new_rows(by_height, new, ReadOptions(), Monitor())) == 2


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    "source",
    [
        ("german.csv",),
        ("percent.csv",),
        ("kilograms.csv", "--compute", "height = [height] * 2"),
        ("orders-cancelled.csv", "--group-by", "customer_id"),
        ("swap.csv", "--transpose"),
    ],
    ids=lambda words: words[0],
)
def test_coveys_own_exports_are_placed_where_they_were(source, suffix, command, exported, tmp_path):
    out, project = tmp_path / f"own{suffix}", tmp_path / "a.covey"
    assert (
        command("run", FAULTS / source[0], *source[1:], *TWO, "--out", out, "--save", project)[0]
        == 0
    )
    facts, rows = exported("assign", project, out)
    assert [row["cluster"] for row in rows] == [row["cluster (original)"] for row in rows]
    assert not facts["unusual"]


def test_movers_are_found_by_name_whatever_the_order(run, write, exported, tmp_path):
    header, *lines = shops([25, 25, 13], seed=1)
    facts, _ = exported("assign", saved(run, tmp_path), write(header, *lines[::-1], name="new.csv"))
    assert (facts["matched"], facts["moved"]) == (60, 5)
    assert facts["moves"] == [{"from": 1, "to": 2, "rows": 5, "names": ["Low", "Middle"]}]
    movers = assign(run, opened(tmp_path / "new.csv"), Monitor()).movers
    assert movers.counts[:3, :3].tolist() == [[25, 5, 0], [0, 20, 0], [0, 0, 10]]
    assert assign(run, dataset_of(x=[1.5, 2.5], y=[1.5, 3]), Monitor()).movers is None


@pytest.mark.parametrize("method", ["auto", "kmeans", "kmedoids", "agnes", "latent", "som"])
def test_a_very_large_run_is_stood_for_by_a_sample(method, write, exported, tmp_path, monkeypatch):
    limits = {"_MOST_CELLS": 0, "_MOST_ROWS": 0, "_SAMPLED_ROWS": 60, "MEMBERS_TO_MEASURE": 20}
    for name, limit in limits.items():
        monkeypatch.setattr(sampling, name, limit)
    settings = {} if method == "auto" else {"k": 3}
    run = run_of(opened(write(*shops([300, 200, 100]))), method, **settings)
    run = moved(run, [7], 2)
    assert len(load_for_placing(saved(run, tmp_path), Monitor()).run.dataset) < 140
    facts, rows = exported("assign", tmp_path / "a.covey", run.dataset.source)
    placed = np.array([int(row["cluster"]) - 1 for row in rows])
    assert placed[7] == 2 and facts["matched"] == 600
    np.testing.assert_array_equal(placed, run.labels)


@pytest.mark.parametrize("by", ["words", "letters"])
@pytest.mark.parametrize("method", ["kmeans", "gmm"])
def test_a_sample_of_many_texts_places_as_all_of_them_do(by, method, tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    words = np.array(["".join(random.choice(list("bdfgklmnprst"), 6)) for _ in range(900)])
    picks = random.integers(0, 300, (700, 25)) + 300 * (np.arange(700) % 3)[:, None]
    old, new = (
        dataset_of(n=range(len(some)), text=[" ".join(line) for line in words[some]])
        for some in (picks[:600], picks[600:])
    )
    chosen = Preparation(text=TextOptions(compare_by=by)).with_columns("text", role="use")
    run = run_of(old, method, chosen, k=3)
    expected = assign(run, new, Monitor()).labels
    for name, limit in {"_MOST_ROWS": 0, "_SAMPLED_ROWS": 200, "MEMBERS_TO_MEASURE": 20}.items():
        monkeypatch.setattr(sampling, name, limit)
    part = load_for_placing(saved(run, tmp_path), Monitor()).run
    assert len(part.dataset) < 300
    np.testing.assert_array_equal(assign(part, new, Monitor()).labels, expected)


def test_a_clustered_row_outside_the_sample_keeps_its_cluster(
    exported, write, tmp_path, monkeypatch
):
    limits = {"_MOST_CELLS": 0, "_MOST_ROWS": 0, "_SAMPLED_ROWS": 40, "MEMBERS_TO_MEASURE": 5}
    for name, limit in limits.items():
        monkeypatch.setattr(sampling, name, limit)
    answers = np.random.default_rng(0).choice(["oak", "elm", "ash"], (400, 8))
    run = run_of(opened(write("a,b,c,d,e,f,g,h", *map(",".join, answers))), "agnes", k=4)
    _, rows = exported("assign", saved(run, tmp_path), run.dataset.source)
    assert [int(row["cluster"]) - 1 for row in rows] == run.labels.tolist()
    np.testing.assert_array_equal(assign(run, run.dataset, Monitor()).labels, run.labels)


def test_like_carries_names_and_colours_to_the_clusters_that_match(run, write, command, tmp_path):
    new = write(*shops([10, 20, 30], seed=1), name="new.csv")
    options = ("--like", saved(run, tmp_path), "--json", "--save", tmp_path / "b.covey")
    facts = json.loads(command("run", new, *options)[1])
    assert (facts["method"], facts["names"]) == ("kmeans", ["High", "Middle", "Low"])
    assert load_project(tmp_path / "b.covey", Monitor()).run.colors[:3] == run.colors[2::-1]


def test_like_repeats_merges_and_names_an_absent_column(run, write):
    new = write(*shops([10, 20, 40], seed=1), name="new.csv")
    again = run_like(merged(run, [0, 1]), new, ReadOptions(), Monitor())
    assert (again.sizes.tolist(), again.names) == ([40, 30], {0: "High", 1: "Low + Middle"})
    with pytest.raises(CoveyError, match="lacks “y”"):
        run_like(run, write("x,z", "1,2", "3,5", "4,4", name="bad.csv"), ReadOptions(), Monitor())


def test_the_same_clusters_found_again_keep_names_and_merges(run):
    edited = merged(run, [1, 2])
    again = carried_over(edited, run_of(run.dataset, "agnes", k=3))
    assert (again.names, again.edits, again.colors) == (edited.names, edited.edits, edited.colors)
    np.testing.assert_array_equal(again.labels, edited.labels)


def test_a_cluster_that_stays_keeps_its_colour_and_name_when_others_split(run):
    finer = carried_over(run, run_of(run.dataset, k=5))
    label = finer.labels[-1]
    assert (finer.name_of(label), finer.colors[label]) == ("High", run.colors[2])
    assert len(set(finer.colors[:5])) == 5


def test_moved_rows_are_saved_exported_and_respected(run, exported, tmp_path):
    edited = moved(moved(run, [0, 1], 2), range(30, 33), None)
    assert edited.sizes.tolist() == [28, 17, 12, 3] and edited.name_of(2) == "High"
    assert edited.colors[:3] == run.colors[:3] and len(edited.edits) == 2
    _, rows = exported("assign", saved(edited, tmp_path), run.dataset.source)
    assert [int(row["cluster"]) - 1 for row in rows] == edited.labels.tolist()
    emptied = moved(run, range(30), 2)
    assert (emptied.names, emptied.colors[:2]) == ({0: "High", 1: "Middle"}, run.colors[2:0:-1])


@pytest.mark.parametrize("row", [0, 3])
def test_moving_one_of_many_alike_rows_moves_no_other(row):
    old = dataset_of(id=[f"R{n}" for n in range(12)], x=[1.5] * 6 + [9.5] * 6)
    edited = moved(run_of(old, k=2), [row], 1)
    np.testing.assert_array_equal(assign(edited, old, Monitor()).labels, edited.labels)
    stranger = dataset_of(id=["S1", "S2"], x=[1.5, 9.5])
    assert assign(edited, stranger, Monitor()).labels.tolist() == edited.labels[[1, 7]].tolist()


def test_known_labels_join_after_a_run(run, tmp_path):
    known = dataset_of(**{"shop id": [f"S{n}" for n in range(60)]}, kind=run.labels + 0.5)
    joined = applied(run.dataset, Join(known), Monitor())
    later = with_dataset(run, joined, Preparation().with_columns("kind", role="label"))
    later = load_project(saved(later, tmp_path), Monitor()).run
    assert later.prepared.columns == ("x", "y") and later.names == run.names
    assert np.count_nonzero(against_labels(later).table) == 3
    with pytest.raises(CoveyError, match="have changed"):
        with_dataset(run, applied(run.dataset, Compute("x", "[x] * 2"), Monitor()))
