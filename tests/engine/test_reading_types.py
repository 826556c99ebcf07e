"""What a column is taken to hold."""

import datetime

import numpy as np
import polars as pl
import pytest

from covey.core.errors import CoveyError
from covey.data.columns import column_from_cells, format_value, parse_value, retyped
from covey.data.inspection import inspection
from covey.data.table import Column
from tests.tables import column_of, read, said

NAN = np.nan


def day(year, month, date):
    return (datetime.date(year, month, date) - datetime.date(1970, 1, 1)).days


@pytest.mark.parametrize(
    ("cells", "numbers", "unit"),
    [
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6], ""),
        (["1.234,5", "12,25", "2.000"], [1234.5, 12.25, 2000], ""),
        (["1 234,5", "1\u00a0000", "2\u202f000,25"], [1234.5, 1000, 2000.25], ""),
        (["1'234.50", "12’000"], [1234.5, 12000], ""),
        (["12,34,567", "1,00,000"], [1234567, 1e5], ""),
        (["(12.5)", "−3", "4-", "+5", "–6"], [-12.5, -3, -4, 5, -6], ""),
        ([" 1.5 ", "\u00a02", ".5", "5.", "1e3", "１２"], [1.5, 2, 0.5, 5, 1000, 12], ""),
        (["0,30000000000000004", "2,5", "-7"], [0.30000000000000004, 2.5, -7], ""),
        (["1,5E+03", "2,25"], [1500, 2.25], ""),
        (["12%", "7.5 %", "-1%"], [12, 7.5, -1], "%"),
        (["12%", "0.25", "50%"], [12, 25, 50], "%"),
        (["$1,200.50", "-$3", "($4.00)", "$ (5)", "$ -"], [1200.5, -3, -4, -5, 0], "$"),
        (["1.200,50 €", "3 €"], [1200.5, 3], "€"),
        (["€1.5M", "€565K"], [1.5e6, 565e3], "€"),
        (["1,234.5[1]", "7*", "8"], [1234.5, 7, 8], ""),
        (["2 kg", "500 g", "3 kg"], [2, 0.5, 3], "kg"),
        (["1.5 km", "250 m", "3 km"], [1.5, 0.25, 3], "km"),
        (["20 °C", "212 °F", "5 °C"], [20, 100, 5], "°C"),
        (["5.1 p", "17.4 bu", ": c", ":", "3.5 ", "2.5 (e)"], [5.1, 17.4, NAN, NAN, 3.5, 2.5], ""),
        (["1.5", "Don't know", "2.5", "Prefer not to say"], [1.5, NAN, 2.5, NAN], ""),
        (["0:25:41", "25:01:00", "-1:30:00"], [1541, 90060, -5400], "s"),
        (["59:41", "1:02:03", "0:09.5"], [3581, 3723, 9.5], "s"),
        (["1h 5m", "45 min", "2h"], [3900, 2700, 7200], "s"),
        (["12:30 am", "2:15 PM", "11:00 pm"], [1800, 51300, 82800], "s"),
        (["5.1p", "6.2", "7.3 E", "8.5"], [5.1, 6.2, 7.3, 8.5], ""),
        (["1.2k", "950", "3M", "2万"], [1200, 950, 3e6, 2e4], ""),
        (["12 kg", "7.5kg", "9"], [12, 7.5, 9], "kg"),
        (["1", "NA", "n/a", "", "-", "?", "None", "#N/A", "2"], [1, *[NAN] * 7, 2], ""),
        (["1", "2", "3", "11", "12", "13"], [1, 2, 3, 11, 12, 13], ""),
        (list(map(str, range(6))), range(6), ""),
        ([str(1_800_000_000 + n) for n in range(30)], 1_800_000_000 + np.arange(30), ""),
        ([str(1_800_000_000_000 + 7 * n) for n in range(30)], 1.8e12 + 7 * np.arange(30), ""),
        (["0.30000000000000004", "1e-320"], [0.30000000000000004, 1e-320], ""),
    ],
)
def test_numbers_as_people_write_them(cells, numbers, unit):
    column, notices = column_of(*cells)
    assert (column.type, column.unit, notices) == ("number", unit, "")
    np.testing.assert_array_equal(column.numbers, numbers)
    assert column.texts(range(len(cells))) == cells


@pytest.mark.parametrize("stray", ["about 3", "Inf", "-inf", "#DIV/0!", "1e999", "2,5"])
def test_a_stray_cell_among_numbers_is_missing_and_named(stray):
    column, notices = column_of("1.5", stray, "2.25", "4")
    np.testing.assert_array_equal(column.numbers, [1.5, NAN, 2.25, 4])
    assert f"“{stray}” in row 2" in notices


def test_a_limit_counts_as_itself():
    column, notices = column_of("<0.05", "2.16", "≤ 0.1", "20+", "3 or more", "1.5")
    assert column.numbers.tolist() == [0.05, 2.16, 0.1, 20, 3, 1.5]
    assert "4 cells such as “<0.05”" in notices


def test_what_was_not_detected_is_as_low_as_any_value():
    assert column_of("<LOD", "2.5", "0.75", "BDL")[0].numbers.tolist() == [0.75, 2.5, 0.75, 0.75]
    assert column_of("ND", "2.5", "<0.1", "3.5")[0].numbers[0] == 0.1
    assert column_of("ND", "2.5", "0.1", "3.5")[0].missing[0]


def test_durations_and_times_of_day_are_told_apart_and_shown_as_written():
    race, _ = column_of("0:25:41", "1:11:38", name="finish_time")
    arrival, _ = column_of("08:15", "23:50", name="arrival")
    assert (race.clock, arrival.clock) == ("duration", "time-of-day")
    assert (format_value(race, 1541.2), format_value(arrival, 29_710)) == ("0:25:41", "8:15")
    assert parse_value(race, "1:00:00") == 3600


def test_another_unit_is_not_taken_for_the_usual_one():
    column, notices = column_of("2 kg", "500 cm", "3 kg", "4 kg")
    assert column.missing.tolist() == [False, True, False, False]
    assert "500 cm" in notices


def test_codes_and_long_ids_are_not_quantities():
    orders = [f"730000000000000000{n}" for n in (1, 2, 3)]
    codes = ["0042", "042", "0907"]
    table = read("code,order\n" + "\n".join(map(",".join, zip(codes, orders, strict=True)))).table
    assert [column.type for column in table.columns] == ["identifier"] * 2
    assert [column.texts(range(3)) for column in table.columns] == [codes, orders]
    assert [len(retyped(column, "category").levels) for column in table.columns] == [3, 3]


def test_decimal_commas():
    facts = inspection(read("a;b\n0,250;3,5\n1,500;4\n2,125;12,75\n"))
    assert [each["mean"] for each in facts["columns"]] == pytest.approx([1.291667, 6.75])
    assert (facts["reading"]["decimal"], facts["notices"]) == ("comma", [])


@pytest.mark.parametrize(
    ("text", "options", "first", "named"),
    [
        ('a,b\n"1,250",1\n"2,500",3\n', {}, 1250, True),
        ('a,b\n"1,250",1\n"2,500",3\n', {"decimal": "comma"}, 1.25, False),
        ('a,b\n"1,250",1.5\n"2,500",3\n', {}, 1250, False),
        ("a;b\n1,250;1\n2,500;3\n", {}, 1.25, True),
        ("a;b\n1.250;1\n2.500;3\n", {}, 1.25, True),
        ("a;b\n1.250;1,5\n2.500;3\n", {}, 1250, False),
        ("a,b\n1.250,1\n2.500,3\n", {}, 1.25, False),
        ('a,b\n1.250,"1,2"\n2.500,"3,4"\n', {}, 1250, True),
    ],
)
def test_three_digits_after_the_mark(text, options, first, named):
    dataset = read(text, **options)
    assert dataset.table.columns[0].numbers[0] == first
    assert ("decimal mark" in said(dataset)) == named
    assert read(text, **vars(dataset.reading)).table.columns[0].numbers[0] == first


@pytest.mark.parametrize(
    ("name", "cells", "type"),
    [
        ("CustomerID", [5, 9, 2], "identifier"),
        ("zip", [90210, 10001, 90210], "identifier"),
        ("v", range(1, 31), "identifier"),
        ("No.", range(1, 4), "identifier"),
        ("Invoice no", [71, 45, 99, 12, 38], "identifier"),
        ("card", [412345678901 + 7919 * n for n in range(12)], "identifier"),
        ("order_id", [100, 101, "C102", 103], "identifier"),
        ("StockCode", ["53123A", 55827, "51744BL", 49632, 80591], "identifier"),
        ("v", ["53123A", 55827, "51744BL", 49632, "80591L", 72745], "identifier"),
        ("NO", [114, 37, 246, 376, 129, 102], "number"),
        ("copy number", [54, 58, 3, 33, 10, 18], "number"),
        ("ID cards issued", [78, 50, 68, 20, 12], "number"),
        ("market cap", [54906902387 + 3_712_345_671 * n for n in range(12)], "number"),
        ("x", range(30), "number"),
        ("age", range(1, 31), "number"),
        ("paid", [5, 9, 2], "number"),
        ("ID", [5.5, 9.25, 2], "number"),
        ("number of rooms", [1, 2, 3, 4, 5], "number"),
        ("Account", [120, 5300, 87, 950, 41000], "number"),
        ("gdp", [21_433_226_000_000, 1_839_758_040_766, 87_000_000_000], "number"),
        ("rooms", ["1", "2", "3", "4+"] * 5, "number"),
        ("ages", ["18-24", "25-34"] * 3, "ordered"),
        ("member", ["TRUE", "FALSE", "TRUE"], "yes-no"),
        ("who", ["Ann Lee", "Bo Chan", "Cy Diaz"], "identifier"),
        ("remark", ["the parcel came late again", "very happy with the service"], "text"),
    ],
)
def test_types(name, cells, type):
    column, _ = column_of(*cells, name=name)
    assert column.shown_type == type
    assert bool(column.reason) == (type == "identifier")


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-31",
        "2024/1/31",
        "31/01/2024",
        "1/31/2024",
        "31.01.24",
        "31 Jan 2024",
        "31-JAN-24",
        "31JAN2024",
        "31. Januar 2024",
        "January 31st, 2024",
        "Wed, 31 Jan 2024 00:00:00 GMT",
        "2024年1月31日",
        "1/31/2024 12:00 AM",
        "2024-01-31T02:30:00.000+02:30",
    ],
)
def test_dates(cell):
    column, notices = column_of(cell, "", cell)
    assert (column.type, notices) == ("date", "")
    np.testing.assert_allclose(column.numbers, [day(2024, 1, 31), NAN, day(2024, 1, 31)], atol=1e-9)


def test_dates_that_could_be_either_way_round_are_named():
    column, notices = column_of("01/02/2024", "03/04/2024")
    assert column.numbers[0] == day(2024, 2, 1)
    assert "day or the month first" in notices
    column, notices = column_of("01/02/2024", "03/04/2024", dates="month-first")
    assert (column.numbers[0], notices) == (day(2024, 1, 2), "")
    assert column_of("01/02/2024", "03/14/2024")[0].numbers[0] == day(2024, 1, 2)


@pytest.mark.parametrize("cell", ["45322", "20240131"])
def test_numbers_in_a_column_called_a_date(cell):
    column, _ = column_of(cell, cell, name="Order date")
    assert (column.type, column.numbers[0]) == ("date", day(2024, 1, 31))


@pytest.mark.parametrize(
    ("cells", "levels", "missing"),
    [
        (["North", "north ", "NORTH", "North", "North.", "Ｎorth", "South"], ("North", "South"), 0),
        (["Café", "Cafe\u0301", "New  York", "New\u00a0York"], ("Café", "New York"), 0),
        (["yes", "Yes", "Y", "yes", "no", "NA"], ("no", "yes"), 1),
        (["M", "m", "F", "F", "M"], ("F", "M"), 0),
        (["AA", "Aa", "aa"] * 2, ("AA", "Aa", "aa"), 0),
        (["None", "Some", "None", "#REF!"], ("None", "Some"), 1),
        (["NA", "EU", "APAC", "EU", "NA"], ("APAC", "EU", "NA"), 0),
        (["+", "-", "+", "?"], ("+", "-"), 1),
        (["g10", "g2", "g2", "g1"], ("g1", "g2", "g10"), 0),
    ],
)
def test_categories(cells, levels, missing):
    column, _ = column_of(*cells)
    assert (column.levels, column.missing.sum()) == (levels, missing)
    assert ((column.codes < 0) == column.missing).all()


def test_more_spellings_of_missing_can_be_declared():
    table = read("a,b\n-999,x\n2,Unknown\n-999.0,x\n4,y\n", missing="-999; unknown").table
    assert [column.missing.sum() for column in table.columns] == [2, 1]
    assert np.nanmean(table.columns[0].numbers) == 3


def test_changing_a_type():
    number, _ = column_of("1", "1.0", "2", "many", "", "2")
    assert retyped(number, "category").levels == ("1", "2", "many")
    code, _ = column_of("007", "012")
    assert retyped(code, "number").numbers.tolist() == [7, 12]
    truth, _ = column_of("yes", "no", "yes")
    assert retyped(truth, "number").numbers.tolist() == [1, 0, 1]
    epoch, _ = column_of("1706659200", "1706745600")
    assert retyped(epoch, "date").numbers[0] == day(2024, 1, 31)
    assert retyped(column_from_cells("v", pl.Series(["a", None])), "date").missing.all()


def test_values_to_and_from_text():
    price, _ = column_of("1,50 €", "2.000,00 €")
    assert [parse_value(price, text) for text in ("1.250", "2.5", "3,5 €")] == [1250, 2.5, 3.5]
    assert format_value(price, -12.5) == "-€12.5"
    date, _ = column_of("31/01/2024", "01/03/2024")
    assert format_value(date, parse_value(date, "02/03/2024") + 0.4) == "2024-03-02"
    with pytest.raises(CoveyError, match="not a number"):
        parse_value(price, "cheap")


def test_a_column_of_numbers_alone_spells_them():
    assert Column.of_numbers("v", np.array([2.0, NAN, 0.1])).texts([2, 1, 0]) == ["0.1", "", "2"]
