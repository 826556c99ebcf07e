"""Tables that have misled Find groups or its verdict."""

from pathlib import Path

import numpy as np
import pytest

import covey
from covey.auto.segments import second_direction
from covey.core.monitor import Monitor
from covey.data.steps import Transpose, applied
from covey.linalg.standardizing import standard_scores
from covey.quality.verdict import judge
from covey.scores.agreement import adjusted_rand
from covey.scores.spread import spread_of_points
from tests.groups import same_grouping
from tests.real_tables import table_of
from tests.runs import opened, run_of
from tests.structureless import structureless

FAULTS = Path(__file__).parents[1] / "faults"


def found_in(name, **settings):
    return run_of(opened(FAULTS / name), "auto", **settings)


def codes_of(run):
    return [each.code for each in run.notices]


@pytest.mark.parametrize(
    ("name", "finding"),
    [
        ("verdicts/zeros.csv", "chance"),
        ("verdicts/price-points.csv", "chance"),
        ("verdicts/repeated-rows.csv", "copies"),
        ("verdicts/random-walk.csv", "time-order"),
        ("verdicts/missing-cells.csv.gz", "chance"),
        ("verdicts/one-factor.csv.gz", "chance"),
        ("columns/skipped-questions.csv", "chance"),
    ],
)
def test_what_real_tables_have_is_not_taken_for_groups(name, finding):
    judgement = found_in(name).clustering.judgement
    assert (judgement.verdict, judgement.finding) == ("none", finding)


@pytest.mark.parametrize(
    "kind", ["one-factor yes/no", "nested categories", "bands", "capped", "polarised ratings"]
)
def test_steps_and_derived_columns_are_not_groups(kind):
    assert run_of(table_of(structureless(kind, 1000)), "auto").clustering.verdict == "none"


@pytest.mark.parametrize(
    ("name", "sizes"), [("wide.csv.gz", [20] * 3), ("twelve-rows.csv", [6, 6])]
)
def test_groups_are_seen_in_few_rows(name, sizes):
    run = found_in(f"verdicts/{name}")
    assert (run.sizes.tolist(), run.clustering.verdict) == (sizes, "strong")


@pytest.mark.parametrize(
    ("name", "k", "columns"),
    [
        ("one-column-among-noise.csv.gz", 2, {"age"}),
        ("categories-among-noise.csv", 3, {"age", "income", "tenure", "visits"}),
    ],
)
def test_the_few_columns_that_hold_the_groups_are_named(name, k, columns):
    found = found_in(f"verdicts/{name}").clustering
    assert (found.clusters, set(found.judgement.key_columns)) == (k, columns)
    assert found.verdict != "none"
    assert all(each in found.explanation.lower() for each in columns)


@pytest.mark.parametrize("name", ["yes-no.csv", "ticks.csv"])
def test_two_classes_in_yes_no_answers(name):
    run = found_in(f"columns/{name}")
    assert adjusted_rand(run.labels, np.arange(len(run.labels)) % 2) > 0.9
    assert run.clustering.verdict != "none"


def test_brightness_does_not_hide_the_pattern():
    dataset = applied(opened(FAULTS / "verdicts/array-brightness.csv"), Transpose(), Monitor())
    first, second = run_of(dataset, "auto").clustering.candidates[:2]
    runs = (run_of(dataset, "auto", **each.settings) for each in (first, second))
    assert any(same_grouping(each.labels, np.arange(24) % 2) for each in runs)


def test_clusters_that_repeat_a_unit_code_offer_the_filter():
    notice = next(
        e for e in found_in("columns/two-units.tsv").notices if e.code == "repeats-column"
    )
    assert (notice.remedy, notice.column) == ("filter", "unit")


def test_groups_of_high_and_low_raters_are_called_that_and_pattern_comes_next():
    random = np.random.default_rng(0)
    ratings = random.normal(2.2 + 1.7 * (np.arange(300) % 2), 0.7, (8, 300)).round().clip(1, 5)
    run = run_of(table_of(list(ratings)), "auto")
    assert "level-only" in codes_of(run)
    assert run.clustering.candidates[1].settings["lens"] == "pattern"


def test_a_column_that_never_varies_has_no_part_in_the_clusters():
    points = np.column_stack((np.full(300, 0.1), np.arange(300) % 2))
    np.testing.assert_array_equal(standard_scores(points), np.tile([[0, -1], [0, 1]], (150, 1)))


def test_segments_of_one_factor_differ_in_a_second_direction():
    run = found_in("verdicts/one-factor.csv.gz")
    spread = spread_of_points(run.prepared.space.vectors(), run.clustering.labels)
    assert second_direction(spread.means, run.shares) > 0.15
    assert run.shares.min() > 0.05


def test_too_few_rows_cannot_tell():
    assert covey.cluster(np.random.default_rng(0).normal(size=(14, 3))).verdict == "unknown"


def test_steady_segments_are_not_natural_groups():
    judgement = covey.cluster(np.random.default_rng(0).random((600, 2)), k=4).judgement
    assert (judgement.verdict, judgement.steady) == ("none", True)


def test_overlapping_clusters_are_never_said_to_have_gaps():
    x = np.random.default_rng(0).normal(size=(2, 450))
    x[0] += np.array([0, 12, 14.8])[np.arange(450) % 3]
    judgement = judge(run_of(table_of(list(x)), "gmm", k=3), Monitor())
    assert (judgement.verdict, judgement.finding) == ("weak", "overlap")


@pytest.mark.parametrize("k", [None, 2])
def test_a_dominant_group_is_kept_whole(k):
    run = found_in("values/dominant-group.csv", k=k)
    assert (run.sizes.tolist(), run.clustering.verdict) == ([950, 50], "strong")
