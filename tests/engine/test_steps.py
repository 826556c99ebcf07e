"""Steps: the contract that all keep, then each by itself."""

import json
import shlex
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from covey.core.errors import Cancelled, CoveyError
from covey.core.monitor import Monitor
from covey.core.params import settings_of
from covey.data.steps import (
    STEPS,
    Compute,
    DropRows,
    Filter,
    Group,
    Join,
    Pivot,
    Recode,
    Retype,
    Transpose,
    applied,
    replayed,
)  # fmt: skip
from covey.data.steps.group import suggested_grouping
from covey.data.steps.matching import suggested_keys
from covey.data.steps.pivot import suggested_pivot
from covey.prepare.settings import Preparation
from covey.prepare.shaping import with_step, with_steps
from covey.project import Project, load_project, save_project
from covey.runs.command import command_for, steps_from
from tests.runs import dataset_of, opened

FAULTS = Path(__file__).parents[1] / "faults" / "values"
ORDERS = (
    "customer,order id,date,kind,amount,quantity,region,age",
    "007,A1,2024-01-01,tea,10.5,1,North,30",
    "007,A1,2024-01-01,cake,4.5,2,North,30",
    "012,A2,2024-01-05,tea,4,1,South,41",
    "007,A3,2024-01-09,tea,5,3,North,30",
    ",A4,2024-01-10,cake,1,1,South,",
    "013,A5,2024-01-02,cake,8,4,South,52",
)
EXAMPLES = {
    "filter": [("--keep", "amount > 4")],
    "drop-rows": [("--drop-rows", "2,3")],
    "retype": [("--retype", "amount,number,4")],
    "compute": [("--compute", 'big, "or" not = IF([amount] > 5, "big", "small")')],
    "recode": [("--recode", "kind,tea=drink")],
    "topics": [("--topics", "kind"), ("--topic-count", "2")],
    "join": [("--join", "people.csv"), ("--on", "customer=id")],
    "group": [("--group-by", "customer"), ("--sum", "amount"), ("--as-of", "2024-02-01")],
    "pivot": [("--pivot", "customer,kind,amount"), ("--combine", "mean")],
    "transpose": [("--transpose", "true"), ("--not-swapped", "age")],
}


@pytest.fixture
def orders(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("id,tier", "7,gold", "12,silver", "99,gold", name="people.csv")
    return opened(write(*ORDERS, name="orders.csv"))


def cells(dataset):
    return {each.name: each.texts(range(len(dataset))) for each in dataset.described.columns}


def after(dataset, *steps):
    return cells(replayed(dataset, steps, Monitor()))


@pytest.mark.parametrize("name", STEPS)
def test_every_step_keeps_the_contract(name, orders, tmp_path):
    (step,) = steps_from(EXAMPLES[name])
    assert type(step) is STEPS[name] and step.title and step.help
    assert set(step.options.values()) <= set(settings_of(type(step)))
    before, heard = cells(orders), []
    shaped = applied(orders, step, Monitor(lambda *progress: heard.append(progress)))
    assert cells(orders) == before != cells(shaped) or name == "retype"
    assert heard and shaped.original is orders and shaped.steps[0].summary().endswith(".")
    assert len(shaped) == len(orders) or not step.keeps_rows
    assert replayed(shaped, (), Monitor()) is orders

    typed = [(flag, value or "true") for flag, value in shaped.steps[0].arguments()]
    assert after(orders, *steps_from(typed)) == cells(shaped)

    save_project(tmp_path / "a.covey", Project(shaped, Preparation()), Monitor())
    reopened = load_project(tmp_path / "a.covey", Monitor()).dataset
    assert cells(reopened) == cells(shaped) == after(reopened.original, *reopened.steps)
    assert reopened.sources == shaped.sources
    if name != "drop-rows":
        again = reopened.steps[0].for_new_rows(orders)
        assert cells(applied(orders, again, Monitor(), fit=False)) == cells(shaped)

    (stopped := Monitor()).cancel()
    with pytest.raises(Cancelled):
        applied(orders, step, stopped)


def test_a_step_can_be_edited_or_removed(orders):
    steps = [Filter("kind", "=", "tea"), Group("customer", sums=("amount",))]
    shaped, chosen = with_steps(orders, Preparation(), steps, Monitor())
    assert cells(shaped)["Sum of amount"] == ["15.5", "4"]
    shaped, chosen = with_steps(shaped, chosen, steps[1:], Monitor())
    assert cells(shaped)["Sum of amount"] == ["20", "4", "8"]


def test_rows_picked_by_hand_are_never_taken_for_others(orders):
    shaped = applied(orders, DropRows((1,)), Monitor())
    with pytest.raises(CoveyError, match="have moved"):
        replayed(shaped, [Filter("kind", "=", "tea"), *shaped.steps], Monitor())


def test_grouping_gives_counts_recency_totals_and_constant_columns(orders):
    assert after(orders, Group("customer")) == {
        "customer": ["007", "012", "013"],
        "Number of rows": ["3", "1", "1"],
        "Number of orders": ["2", "1", "1"],
        "Days since last date": ["1", "5", "8"],
        "Sum of amount": ["20", "4", "8"],
        "Mean of amount": ["6.666666666667", "4", "8"],
        "Sum of quantity": ["6", "1", "4"],
        "Mean of quantity": ["2", "1", "4"],
        "region": ["North", "South", "South"],
        "age": ["30", "41", "52"],
    }


def test_grouping_takes_a_choice_of_totals_and_a_date(orders):
    step = Group(
        "customer", means=("quantity",), distinct=("kind",), shares="kind", shares_of="amount",
        as_of="2024-01-06",
    )  # fmt: skip
    found = after(orders, step)
    assert found["Days since last date"] == ["5", "1", "4"]
    assert found["Number of different kind"] == ["2", "1", "1"]
    assert found["Share of tea"] == ["70", "100", "0"]
    assert found["Mean of quantity"] == ["1.5", "1", "4"] and "Sum of amount" not in found


def test_grouping_agrees_with_polars():
    random = np.random.default_rng(0)
    frame = pl.DataFrame(
        {"who": [f"c{n}" for n in random.integers(0, 80, 900)], "x": random.normal(size=900)}
    ).with_columns(item=pl.Series([f"i{n}" for n in random.integers(0, 9, 900)]))
    step = Group("who", sums=("x",), distinct=("item",))
    table = applied(dataset_of(**frame.to_dict(as_series=False)), step, Monitor()).table
    expected = frame.group_by("who", maintain_order=True).agg(pl.sum("x"), pl.n_unique("item"))
    np.testing.assert_allclose(table.column("Sum of x").numbers, expected["x"])
    np.testing.assert_array_equal(
        table.column("Number of different item").numbers, expected["item"]
    )


def test_transactions_are_recognised_and_valued_by_price_times_quantity():
    lines = dataset_of(
        InvoiceNo=[500 + row // 2 for row in range(24)],
        Quantity=[1, 2] * 12,
        InvoiceDate=[f"2024-03-{1 + row // 2:02}" for row in range(24)],
        UnitPrice=[2.5, 1.25] * 12,
        CustomerID=[100 + row // 4 for row in range(24)],
    )
    found = after(lines, suggested_grouping(lines.table))
    assert {name: values[0] for name, values in found.items()} == {
        "CustomerID": "100",
        "Number of orders": "2",
        "Days since last order": "10",
        "Sum of Quantity × UnitPrice": "10",
    }
    assert suggested_grouping(replayed(lines, [Group("CustomerID")], Monitor()).table) is None


def test_grouping_keeps_the_filter(exported):
    options = ("--method", "kmeans", "--set", "k=2", "--group-by", "customer_id")
    _, rows = exported("run", FAULTS / "orders-cancelled.csv", *options, "--where", "status = Paid")
    assert (rows[0]["customer_id"], rows[0]["Sum of amount"]) == ("C01", "60")


def test_grouping_keeps_ticks_missing_codes_and_rows_left_out(orders):
    chosen = Preparation(left_out=(1,)).with_columns("quantity", "age", role="ignore")
    chosen = chosen.with_columns("amount", missing_codes=(5,))
    shaped, chosen = with_step(orders, chosen, Group("customer"), Monitor())
    assert cells(shaped)["Sum of amount"] == ["10.5", "4", "8"]
    assert "Sum of quantity" not in cells(shaped) and chosen.choice("age").role == "ignore"
    assert [type(each) for each in shaped.steps] == [
        Retype,
        DropRows,
        Group,
    ] and not chosen.left_out


def test_swapping_keeps_the_filter_and_the_ticks(exported):
    options = ("--ignore", "age", "--where", "id != p1", "--method", "agnes", "--set", "k=2")
    _, rows = exported("run", FAULTS / "swap.csv", "--transpose", *options)
    assert [row["Column"] for row in rows] == ["q1", "q2", "q3", "q4"]
    assert list(rows[0]) == ["Column", "p2", "p3", "p4", "p5", "p6", "cluster"]


def test_swapping_keeps_cells_as_typed_and_carries_annotations_both_ways():
    genes = dataset_of(
        gene=["p53", "myc", "ras", "src"], arm=list("ppqq"), s1=[1.5, 2, "1e3", 1],
        s2=["4.50", "NA", 6, "2e0"],
    )  # fmt: skip
    samples = dataset_of(sample=["s2", "s1"], tissue=["lung", "liver"])
    found = replayed(genes, [Join(samples, "sample"), Transpose()], Monitor())
    assert cells(found) == {
        "Column": ["s1", "s2"], "tissue": ["liver", "lung"], "p53": ["1.5", "4.50"],
        "myc": ["2", "NA"], "ras": ["1e3", "6"], "src": ["1", "2e0"],
    }  # fmt: skip
    assert found.table.column("ras").annotations == (("arm", "q"),)
    assert after(genes, Transpose(), Join(samples, "sample"))["tissue"] == ["liver", "lung"]


def test_a_join_counts_its_matches_and_neither_loses_nor_repeats_a_row(orders):
    people = dataset_of(id=[12, "7.0", 12, 99, 13, 13], region=list("abacde"))
    assert suggested_keys(orders.table, dataset_of(x=[1, 2], who=["007", "012"]).table) == (
        "customer",
        "who",
    )
    joined = applied(orders, Join(people, "customer", "id"), Monitor())
    assert cells(joined) == cells(orders) | {"region (Pasted data)": ["b", "b", "a", "b", "", ""]}
    counted, repeated = joined.notices[-2:]
    assert counted.text.startswith("5 of 6 rows") and "13" in repeated.text


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (lambda: Join(dataset_of(id=["x", "y"], a=[1, 2]), "customer", "id"), "No customer was"),
        (lambda: Join(dataset_of(id=["x", "y"], a=[1, 2]), "customer"), "no column called"),
        (lambda: Join(dataset_of(kind=["tea"] * 3, a=[1, 2, 3]), "kind"), "would repeat rows"),
        (lambda: Pivot("customer", "customer", "amount"), "time of day"),
        (lambda: Pivot("customer", "kind", "region", "sum"), "does not hold numbers"),
        (lambda: Pivot("customer", "sort", "amount"), "no column called"),
        (lambda: Pivot.parsed("a,b"), "three columns"),
        (lambda: Group("customer", as_of="soon"), "not a date"),
        (lambda: Group("customer", as_of="2001-01-01"), "left out"),
        (lambda: Recode("kind", (("coffee", "drink"),)), "has no “coffee”"),
        (lambda: Filter("amount", ">", "99"), "No row has"),
    ],
)
def test_a_bad_step_gets_a_plain_message(orders, step, cause):
    with pytest.raises(CoveyError, match=cause):
        applied(orders, step(), Monitor())


def test_a_node_table_joins_a_network(write, exported):
    links = write("source,target", "a,b", "b,c", "a,c", "d,e", "e,f", "d,f", "c,d")
    nodes = write("id,club", *(f"{n},{'xy'[n > 'c']}" for n in "fedcba"), name="nodes.csv")
    joined = applied(opened(links), Join(opened(nodes, kind="table"), "id"), Monitor())
    assert joined.attributes.column("club").texts(range(6)) == list("xxxyyy")
    assert joined.matrix.shape == (6, 6) and len(joined.sources) == 2


def test_categories_are_merged_and_ordered_answers_stay_ordered(orders):
    found = applied(orders, Recode("kind", (("TEA", "food"), ("cake", "food"))), Monitor())
    assert found.table.column("kind").levels == ("food",)
    steps = [Retype.parsed("q,ordered,low,mid,high"), Recode("q", (("mid", "high"),))]
    found = replayed(dataset_of(q=["high", "low", "mid", "low"]), steps, Monitor())
    assert found.table.column("q").numbers.tolist() == [2, 1, 2, 1]


def test_a_pivot_sums_amounts_and_keeps_constant_columns(orders):
    found = after(orders, Pivot("customer", "kind", "amount"))
    assert (found["cake"], found["tea"]) == (["4.5", "0", "8"], ["15.5", "4", "0"])
    assert found["region"] == ["North", "South", "South"]


def test_a_pivot_leaves_a_missing_reading_missing_and_orders_times():
    long = dataset_of(meter=list("aab"), hour=[10, 9, 10], kwh=[1.5, 2.5, 3.5])
    assert after(long, Pivot("meter", "hour", "kwh")) == {
        "meter": ["a", "b"], "9": ["2.5", ""], "10": ["1.5", "3.5"],
    }  # fmt: skip


def test_a_timestamp_becomes_days_by_hours():
    times = ["2024-03-01 07:00", "2024-03-01 07:30", "2024-03-02 23:00", "2024-03-02 00:00"]
    found = after(dataset_of(time=times, co=[1.5, 2.5, 7, 9]), Pivot("time", "time", "co"))
    assert (found["Day"], found["Weekday"]) == (
        ["2024-03-01", "2024-03-02"],
        ["Friday", "Saturday"],
    )
    assert (found["00:00"], found["07:00"], found["23:00"]) == (["", "9"], ["2", ""], ["", "7"])


def test_hourly_readings_with_date_and_time_apart_are_offered_as_days_by_hours():
    hours = np.arange(24 * 8)
    readings = dataset_of(
        date=[f"2024-03-{1 + each // 24:02}" for each in hours],
        time=[f"{each % 24:02}:00:00" for each in hours],
        co=hours / 2,
    )
    found = after(readings, suggested_pivot(readings.table))
    assert list(found)[:3] == ["date", "00:00", "01:00"] and found["01:00"][:2] == ["0.5", "12.5"]


def test_long_series_give_their_two_kinds_of_meter(command):
    options = ("--pivot", "meter_id,time,kwh", "--json")
    assert json.loads(command("run", FAULTS.parent / "columns" / "long-series.csv", *options)[1])[
        "sizes"
    ] == [9, 9]


def test_steps_run_in_the_order_typed_and_are_written_back(orders, exported, tmp_path):
    facts, rows = exported(
        "run", "orders.csv", "--compute", "paid = [amount] * [quantity]", "--join", "people.csv",
        "--on", "customer=id", "--group-by", "customer", "--compute",
        "each = [Sum of paid] / [Number of rows]", "--where", "kind = tea", "--method", "agnes",
        "--set", "k=2", "--save", "a.covey",
    )  # fmt: skip
    assert [(row["each"], row["tier"]) for row in rows] == [("12.75", "gold"), ("4", "silver")]
    assert facts["shares"] == [0.5, 0.5] and len(set(facts["names"])) == 2
    run = load_project(tmp_path / "a.covey", Monitor()).run
    assert [type(each) for each in run.dataset.steps] == [Compute, Join, Filter, Group, Compute]
    assert exported(*shlex.split(command_for(run))[1:])[1] == rows
