"""What a column means decides how it counts, whatever it is called and however it is spelled."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from covey.core.clustering import UNPLACED
from covey.core.monitor import Monitor
from covey.inputs.pipeline import prepare
from covey.prepare.planning import plan_columns
from covey.prepare.remedies import remedied
from covey.prepare.series import COMPARISONS, series_of
from covey.prepare.settings import Preparation
from covey.prepare.turning import columns_as_rows
from covey.project.contents import Project
from covey.project.loading import load_project
from covey.project.saving import save_project
from covey.runs.assign import assign
from tests.runs import dataset_of, opened, run_of
from tests.shared_data import shared_file

FAULTS = Path(__file__).parents[1] / "faults"


def fault(name):
    return opened(next(FAULTS.glob(f"*/{name}.*")))


def prepared(dataset, preparation=Preparation()):
    return prepare(dataset, preparation, None, Monitor())


def reasons(dataset):
    return {each.name: each.reason for each in plan_columns(dataset, Preparation())}


def followed(dataset, code):
    """The preparation after one click on the notice with this code."""
    ready = prepared(dataset)
    notice = next(each for each in ready.notices if each.code == code)
    return remedied(notice, dataset, ready.plan, Preparation())


def in_turn(run, groups):
    """How well the clusters match rows that take the groups in turn."""
    placed = run.labels != UNPLACED
    return adjusted_rand_score((np.arange(len(placed)) % groups)[placed], run.labels[placed])


def table_of(values, names=None, **more):
    names = names or [f"V{at + 1}" for at in range(values.shape[1])]
    return dataset_of(**dict(zip(names, values.round(3).T, strict=True)), **more)


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_an_age_beside_sixty_ratings_does_not_decide():
    survey = fault("wide-survey")
    assert run_of(survey, "auto").sizes.tolist() == [18, 18, 18]
    with_age = run_of(survey, k=3, preparation=Preparation().with_columns("age", role="use"))
    assert in_turn(with_age, 3) == 1


@pytest.mark.parametrize(("large", "size"), [(1, 9), (1, 5000), (8, 6), (45, 7)])
def test_large_columns_do_not_drown_a_wide_table(random, large, size):
    signal = random.normal(size=(3, 60))[np.arange(90) % 3] + random.normal(size=(90, 60))
    noise = (random.normal(size=(90, large)) + 4) * size * 1.4
    assert in_turn(run_of(table_of(np.hstack((signal, noise))), k=3), 3) == 1


def test_a_wide_table_in_one_unit_keeps_its_spreads(random):
    values = random.normal(size=(40, 80)) * random.lognormal(0, 0.4, 80)
    np.testing.assert_allclose(prepared(table_of(values)).space.vectors(), values.round(3))


@pytest.mark.parametrize("stem", ["V", "x", "Q", "col_", "t"])
@pytest.mark.parametrize("count", [3, 4])
def test_numbered_names_are_scaled_as_any_others(stem, count):
    values = np.column_stack([each.numbers for each in fault("numbered-names").table.columns])
    names = [f"{stem}{at + 1}" for at in range(count)]
    numbered = prepared(table_of(values[:, :count], names))
    worded = prepared(table_of(values[:, :count], ["rate", "depth", "cost", "load"][:count]))
    np.testing.assert_allclose(numbered.space.vectors(), worded.space.vectors())


def test_numbered_names_give_their_three_groups():
    assert run_of(fault("numbered-names"), "auto").sizes.tolist() == [200, 200, 200]


def test_night_is_not_split_at_midnight():
    run = run_of(fault("hour-of-day"), k=2)
    assert in_turn(run, 2) > 0.9
    assert in_turn(run_of(run.dataset, "auto"), 2) > 0.9
    hours = run.prepared.in_file_units["hour"](run.clustering.centers)
    np.testing.assert_allclose(sorted((hours + 6) % 24), [6, 18], atol=0.7)


@pytest.mark.parametrize(
    ("name", "values", "period"),
    [
        ("Birth month", range(1, 13), 12),
        ("wind_direction", range(0, 360, 7), 360),
        ("PickupHour", range(24), 24),
        ("Hour (0-23)", range(24), 24),
        ("day", ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"], 7),
        ("hours", range(24), 0),
        ("long jump", range(3, 9), 0),
        ("visits per month", range(13), 0),
        ("month", range(1, 61), 0),
    ],
)
def test_a_column_wraps_round_only_if_its_name_and_range_agree(name, values, period):
    assert plan_columns(dataset_of(**{name: list(values) * 2}), Preparation())[0].period == period


def test_hours_that_are_all_as_common_keep_the_night_whole(random):
    hours = np.arange(240) % 24
    night = (hours + 3) % 24 < 9
    run = run_of(dataset_of(hour=hours, load=(night * 9 + random.normal(size=240)).round(2)), k=2)
    assert adjusted_rand_score(night, run.labels) == 1


def test_a_place_is_not_split_at_the_date_line(random):
    shops = fault("longitude-180")
    assert in_turn(run_of(shops, "auto"), 3) == 1
    _, latitude, longitude = (each.numbers for each in shops.table.columns)
    beside = dataset_of(lat=latitude, lng=longitude, sales=random.normal(50, 5, len(shops)))
    assert in_turn(run_of(beside, k=3), 3) == 1


def test_zero_zero_is_no_place():
    run = run_of(fault("null-island"), "auto")
    assert (in_turn(run, 3), np.count_nonzero(run.labels == UNPLACED)) == (1, 8)


def test_a_survey_tools_timings_are_not_used():
    assert prepared(fault("survey-timings")).columns == ("Q1_1", "Q1_2", "Q1_3", "Q1_4")


def test_store_numbers_are_not_used():
    assert prepared(fault("store-numbers")).columns == ("Weekly_Sales",)


def test_a_likely_weight_is_offered_and_not_clustered_on():
    survey = fault("weights")
    assert prepared(survey).columns == ("a", "b", "c")
    assert set(prepared(survey, followed(survey, "likely-weight")).space.weights) == {0.5, 1.5}


def test_beside_ratings_a_weight_and_a_duration_are_the_fieldworks(random):
    fieldwork = {
        "weight": random.lognormal(7, 0.5, 60).round(2),
        "duration": random.integers(99, 900, 60),
    }
    found = reasons(table_of(random.integers(1, 6, (60, 4)), **fieldwork))
    assert (found["weight"], found["duration"]) == ("weight", "timing")


def test_values_count_for_more_than_names(random):
    found = reasons(
        dataset_of(
            position=random.permutation(60) + 1,
            panel=np.arange(60) * 2 + 70_001,
            store=random.poisson(2, 60),
            weight=random.normal(70, 9, 60).round(1),
            progress=random.normal(50, 9, 60).round(1),
        )
    )
    assert found == {"position": "rank", "panel": "identifier"} | dict.fromkeys(
        ("store", "weight", "progress"), ""
    )


def test_rows_that_answered_one_question_are_not_invented():
    run = run_of(fault("skipped-questions"), k=2)
    assert np.count_nonzero(run.labels == UNPLACED) == 20
    assert "too-few-cells" in {each.code for each in run.notices}
    assert np.count_nonzero(assign(run, run.dataset, Monitor()).labels == UNPLACED) == 20


def test_a_comment_does_not_displace_ratings_and_its_topics_are_a_click_away():
    survey = fault("ratings-and-comment")
    assert run_of(survey, "auto").sizes.tolist() == [200, 200, 200]
    plan = plan_columns(survey, followed(survey, "text-column"))
    assert [each.name for each in plan if each.role == "use"] == ["comment"]


def test_rows_in_two_units_are_offered_a_filter():
    table = fault("two-units")
    ready = prepared(table, followed(table, "mixed-units"))
    assert len(set(table.table.column("unit").texts(ready.rows))) == 1
    assert "mixed-units" not in {each.code for each in ready.notices}


@pytest.mark.parametrize("name", ["World", "Grand Total", "合计", "Everywhere"])
def test_a_total_is_pointed_out_by_its_name_or_its_values(random, name):
    values = random.uniform(5, 50, (12, 3)).round(1)
    last = values.sum(axis=0) if name == "Everywhere" else values.mean(axis=0)
    table = table_of(
        np.vstack((last, values)), area=[name, *(f"Area {each}" for each in "ABCDEFGHIJKL")]
    )
    assert followed(table, "totals").left_out == (0,)


def test_the_world_banks_regions_are_totals_and_its_countries_are_not():
    table = opened(shared_file("tables/API_SP.DYN.LE00.IN_DS2_en_csv_v2.csv"))
    names = set(table.table.columns[0].texts(followed(table, "totals").left_out))
    assert {"World", "Euro area", "High income", "East Asia & Pacific", "IDA only"} <= names
    assert names.isdisjoint({"United States", "South Africa", "Central African Republic"})
    assert 44 <= len(names) <= 47


def test_straight_liners_are_counted_and_left_out_in_one_click(random):
    ratings = random.integers(1, 6, (50, 10))
    ratings[[4, 30]] = [[3], [5]]
    assert followed(table_of(ratings), "straight-liners").left_out == (4, 30)


def test_answers_are_put_in_order_for_many_columns_at_once(random):
    scale, digits = np.array(["meh", "wow", "ugh", "eh?"]), random.integers(0, 4, (40, 2))
    order = Preparation(scale="none").with_columns(
        "a", "b", type="ordered", order=("ugh", "meh", "wow")
    )
    plan = plan_columns(dataset_of(a=scale[digits[:, 0]], b=scale[digits[:, 1]]), order)
    found = np.column_stack([each.column.numbers for each in plan])
    np.testing.assert_array_equal(found, np.array([2, 3, 1, np.nan])[digits])


@pytest.mark.parametrize(
    "names",
    [
        ["2019", "2020", "2021", "2022"],
        ["1990 [YR1990]", "1995 [YR1995]", "2000 [YR2000]", "2005 [YR2005]"],
        ["09:30", "10:00", "10:30", "11:00"],
        ["sales_Jan", "sales_Feb", "sales_Mar", "sales_Apr"],
        ["Nov 2023", "Dec 2023", "Jan 2024", "Feb 2024"],
        ["2023Q3", "2023Q4", "2024Q1", "2024Q2"],
        ["2023-11", "2023-12", "2024-01", "2024-02"],
        ["2023-12-30", "2023-12-31", "2024-01-01", "2024-01-02"],
        ["12/30/23", "12/31/23", "1/1/24", "1/2/24"],
        ["week 8", "week 9", "week 10", "week 11"],
    ],
    ids=lambda names: names[0],
)
def test_a_series_is_found_and_put_in_order(random, names):
    table = table_of(random.normal(size=(20, 4)), [names[at] for at in (2, 0, 3, 1)])
    series = series_of(plan_columns(table, Preparation()))
    assert [each.name for each in series.columns] == names


def test_numbered_columns_are_a_series_only_if_neighbours_are_alike(random):
    steps = random.normal(size=(60, 20))
    assert series_of(plan_columns(table_of(steps.cumsum(axis=1)), Preparation()))
    assert not series_of(plan_columns(table_of(steps + steps[:, :1] * 2), Preparation()))


def test_curves_group_by_level_by_shape_or_by_shape_with_shifts(random):
    hours, rows = np.arange(60), np.arange(80)[:, None]

    def curves(shift):
        at = hours + shift * random.integers(-3, 4, (80, 1))
        peaks = np.exp(-((at - 20) ** 2) / 2) + rows % 2 * np.exp(-((at - 40) ** 2) / 2) * 0.7
        values = peaks + rows // 40 * 5 + random.normal(0, 0.02, peaks.shape)
        return table_of(values, [f"minute {hour}" for hour in hours])

    def labels(table, by):
        return run_of(table, "kmedoids", replace(Preparation(), **COMPARISONS[by]), k=2)

    steady, shifted = curves(0), curves(1)
    assert adjusted_rand_score(rows.ravel() // 40, labels(steady, "level").labels) == 1
    assert in_turn(labels(steady, "shape"), 2) == 1
    assert in_turn(labels(shifted, "shape"), 2) < 0.5
    assert in_turn(labels(shifted, "shifts"), 2) == 1


def test_the_most_variable_columns_are_kept(random):
    table = table_of(random.normal(size=(30, 5)) * (1, 9, 1, 5, 1))
    assert prepared(table, Preparation(most_variable=2)).columns == ("V2", "V4")


def test_a_rivers_source_is_kept_apart_from_its_polluted_sites():
    labels = run_of(opened(shared_file("work/doubs_fish.txt")), "auto").labels
    assert set(labels[:3]).isdisjoint(labels[22:25])


def test_reversed_questions_stay_with_their_scale():
    survey = opened(shared_file("work/big_five.csv.gz"))
    items, preparation, k = columns_as_rows(survey, Preparation(), Monitor())
    scales = run_of(items, "kmeans", preparation, k=k).labels.reshape(5, 5)
    assert len({np.bincount(each).argmax() for each in scales}) == 5
    assert sum(np.bincount(each).max() for each in scales) >= 23


@pytest.mark.parametrize(
    ("name", "preparation"),
    [
        ("hour-of-day", Preparation().with_columns("spend", title="Outlay")),
        ("null-island", Preparation()),
        ("wide-survey", Preparation(most_variable=20, scale_rows="center")),
        ("wide-survey", Preparation(metric="dtw")),
        ("wide-survey", Preparation(metric="braycurtis")),
        ("wide-survey", Preparation(metric="hellinger")),
    ],
)
def test_a_reopened_project_places_its_own_rows_as_before(tmp_path, name, preparation):
    run = run_of(fault(name), k=3, preparation=preparation)
    save_project(tmp_path / "p.covey", Project(run.dataset, preparation, [run], 0), Monitor())
    again = load_project(tmp_path / "p.covey", Monitor()).run
    assert [each.choice for each in again.prepared.plan] == [
        each.choice for each in run.prepared.plan
    ]
    np.testing.assert_allclose(again.prepared.space.vectors(), run.prepared.space.vectors())
    assert assign(again, run.dataset, Monitor()).labels.tolist() == run.labels.tolist()


@pytest.mark.parametrize(
    ("name", "used", "left"),
    [
        ("airline_survey.sav", {"e1", "s23", "sat1"}, {"age", "gender", "country", "commitment"}),
        ("big_five.csv.gz", {"A1", "O5"}, {"rownames", "gender", "education", "age"}),
        ("fast_food_survey.csv", {"yummy", "disgusting"}, {"Age", "Gender"}),
        ("human_development.xlsx", {"Life expectancy at birth"}, {"HDI rank", "Country"}),
        ("retail_day.csv.gz", {"Quantity", "UnitPrice"}, {"StockCode", "CustomerID", "Country"}),
        ("store_locations.csv.gz", {"latitude", "longitude"}, {"storeNumber", "state"}),
        ("superstore.csv.gz", {"Sales", "Profit"}, {"Row ID", "Postal Code", "State"}),
        ("weekly_sales.csv.gz", {"Weekly_Sales"}, {"Store", "Holiday_Flag"}),
        ("young_people_survey.csv.gz", {"Country", "Heights"}, {"Age", "Height", "Weight"}),
    ],
)
def test_real_files_open_with_an_analysts_roles(name, used, left):
    found = reasons(opened(shared_file(f"work/{name}")))
    assert {each for each in used | left if not found[each]} == used
