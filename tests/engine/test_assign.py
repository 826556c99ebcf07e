import numpy as np
import pytest

from covey.algorithms.catalog import method_named
from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.prepare.settings import Preparation
from covey.runs.assign import assign
from covey.runs.edits import merged, split
from tests.groups import overlapping_groups
from tests.runs import dataset_of, opened, run_of, sample


@pytest.fixture
def project(command, tmp_path):
    path = tmp_path / "penguins.covey"
    assert command("run", sample("Penguins"), "--method", "kmeans", "--save", path)[0] == 0
    return path


def test_columns_are_matched_by_name_and_far_rows_are_flagged(project, write, exported):
    new = write(
        "Body_Mass_G,tag,flipper_length_mm,bill_depth_mm,bill_length_mm",
        "5200,a,218,15.0,47.5",
        "3500,b,187,18.2,38.1",
        "30000,c,400,30,90",
        ",d,,,",
        "5200,e,,15.0,47.5",
    )
    facts, rows = exported("assign", project, new)
    assert [row["cluster"] for row in rows if row["tag"] != "c"] == ["2", "1", "", "2"]
    assert [row["unusual"] for row in rows] == ["no", "no", "yes", "", "no"]
    assert (facts["unusual"], facts["unplaced"]) == (1, 1)


def test_one_new_row_is_scaled_as_the_old_ones_were(project, write, exported):
    new = write("bill_length_mm,bill_depth_mm,flipper_length_mm,body_mass_g", "47.5,15.0,218,5200")
    assert exported("assign", project, new)[1][0]["cluster"] == "2"


def test_an_absent_column_is_named(project, write, command, tmp_path):
    new = write("bill_length_mm,bill_depth_mm,flipper_length_mm", "47.5,15.0,218")
    status, _, complaint = command("assign", project, new, "--out", tmp_path / "out.csv")
    assert status == 1 and "body_mass_g" in complaint


@pytest.mark.parametrize("columns", [2, 12])
def test_few_ordinary_rows_are_flagged(columns):
    x, _ = overlapping_groups(1500, columns, 3)

    def table(rows):
        return dataset_of(**{f"x{at}": values for at, values in enumerate(rows.T)})

    run = run_of(table(x[:1000]), k=3)
    assert assign(run, table(x[1000:]), Monitor()).unusual.mean() < 0.02
    assert assign(run, table(x[1000:] + 25), Monitor()).unusual.all()


def test_a_new_category_is_flagged():
    old = dataset_of(x=[1.1, 1.2, 1.3, 9.1, 9.2, 9.3], shop=list("aaabbb"))
    found = assign(run_of(old, k=2), dataset_of(x=[1.2, 1.2], shop=["A", "z"]), Monitor())
    assert (found.labels.tolist(), found.unusual.tolist()) == ([0, 0], [False, True])


def test_new_transactions_are_grouped_as_the_old_ones_were(write, command, exported, tmp_path):
    old = write(
        "client,amount",
        "a,1.5",
        "a,2",
        "b,2.5",
        "b,1",
        "c,90",
        "c,80",
        "d,85",
        "d,95",
        "e,2",
        "e,1",
    )
    options = ("--group-by", "client", "--method", "kmeans", "--set", "k=2")
    assert command("run", old, *options, "--save", tmp_path / "a.covey")[0] == 0
    new = write("client,amount", "y,88", "z,2.5", "y,84", "z,1", name="new.csv")
    rows = exported("assign", tmp_path / "a.covey", new)[1]
    assert [(row["client"], row["cluster"]) for row in rows] == [("y", "2"), ("z", "1")]


def test_merging_renumbers_by_size_and_keeps_names():
    run = run_of(opened(sample("Penguins")), k=3)
    named = type(run)(**vars(run) | {"names": {0: "Small", 1: "Big"}})
    joined = merged(named, [1, 2])
    assert joined.sizes.tolist() == [run.sizes[1] + run.sizes[2], run.sizes[0]]
    assert [joined.name_of(0), joined.name_of(1)] == ["Big + Cluster 3", "Small"]
    np.testing.assert_array_equal(assign(joined, run.dataset, Monitor()).labels, joined.labels)


def test_clustering_further_leaves_the_other_clusters_alone():
    dataset = dataset_of(x=[0.5, 1, 1.5, 10, 10.5, 100, 100.5, 101, 102])
    run = run_of(dataset, k=2, preparation=Preparation(scale="none"))
    parted = split(run, 0, method_named("kmeans").build({"k": 2}), Monitor())
    assert parted.labels.tolist() == [1, 1, 1, 2, 2, 0, 0, 0, 0]
    with pytest.raises(CoveyError, match="no smaller groups"):
        split(run, 0, method_named("kmeans").build({"k": 1}), Monitor())


def test_levels_that_differ_only_in_case_stay_apart_in_new_rows():
    run = run_of(dataset_of(genotype=["AA", "Aa", "aa"] * 10), "kmedoids", k=3)
    placed = assign(run, dataset_of(genotype=["AA", "Aa"] * 5), Monitor()).labels
    assert placed[:2].tolist() == run.labels[:2].tolist()


def test_a_row_with_gaps_goes_to_its_medoid_and_not_to_a_stray_that_it_happens_to_match():
    rows = [("a", "x", "q")] + [("b", "y", "q")] * 10 + [("a", "x", "p")] * 10
    old = dataset_of(**dict(zip(("one", "two", "three"), zip(*rows, strict=True), strict=True)))
    run = run_of(old, "kmedoids", Preparation(metric="gower"), k=2)
    new = dataset_of(one=[None, "a"] * 3, two=[None, "x"] * 3, three=["q", "p"] * 3)
    assert assign(run, new, Monitor()).labels[:2].tolist() == run.labels[[1, 11]].tolist()
