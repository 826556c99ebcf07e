"""Saving rows as CSV and xlsx, and a whole table in a project."""

import csv
import datetime
import json
from dataclasses import fields

import numpy as np
import openpyxl
import pytest

from covey.core.errors import Cancelled, CoveyError
from covey.core.monitor import Monitor
from covey.data.storing import restored, stored
from covey.data.table import Column, Table
from covey.data.workbook import Cell, Sheet, write_workbook
from covey.data.writing import write_rows
from tests.tables import read, rows_of

TEXT = (
    "code;order;price;share;day;note;id;kind\n"
    "0042;7300000000000000001;1.234,50;12%;2024-01-31;=1+1;5;a\n"
    '042;7300000000000000002;2,50;7,5%;2024-02-01;"two\nlines, ""é""";9;a\n'
    "0907;7300000000000000003;n/a;;31/03/2024;<r>x</r>;2;b\n"
)
ADDED = {"cluster": np.ma.masked_array([1, 0, 2], [False, True, False])}


def saved(path, table=None, added=ADDED):
    write_rows(path, table or read(TEXT).table, added, None, Monitor())
    if path.suffix == ".xlsx":
        return [[cell.value for cell in row] for row in openpyxl.load_workbook(path).active]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter="," if path.suffix == ".csv" else "\t"))


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_every_digit_is_kept_as_text(suffix, tmp_path):
    rows = saved(tmp_path / f"out{suffix}")
    assert [row[:2] for row in rows[1:]] == [row[:2] for row in rows_of(read(TEXT))]


def test_csv_has_the_cells_as_typed_and_a_byte_order_mark(tmp_path):
    rows, typed = saved(path := tmp_path / "out.csv"), rows_of(read(TEXT))
    assert path.read_bytes().startswith(b"\xef\xbb\xbfcode,order")
    assert rows[2:] == [[*typed[1], ""], [*typed[2], "2"]]


def test_only_what_excel_would_run_is_guarded_in_csv(tmp_path):
    formulas = ["=1+1", "@SUM(A1)", "+HYPERLINK(A1)", "-2+cmd|x!A0"]
    harmless = ["-5", "+49 (171) 55", "@ann", "- a point (one)", "a=b", "="]
    table = Table((Column.of_texts("=name", formulas + harmless),))
    cells = [row[0] for row in saved(tmp_path / "out.csv", table, {})]
    assert cells == [" =name", *(f" {each}" for each in formulas), *harmless]


def test_xlsx_has_numbers_dates_and_text_each_as_such(tmp_path):
    rows = saved(path := tmp_path / "out.xlsx")
    assert [row[2:] for row in rows[1:]] == [
        [1234.5, 0.12, datetime.datetime(2024, 1, 31), "=1+1", 5, "a", 1],
        [2.5, 0.075, datetime.datetime(2024, 2, 1), 'two\nlines, "é"', 9, "a", None],
        ["n/a", None, "31/03/2024", "<r>x</r>", 2, "b", 2],
    ]
    sheet = openpyxl.load_workbook(path).active
    assert (sheet["F2"].data_type, sheet["C3"].number_format) == ("s", "0.00")


def test_an_earlier_cluster_column_is_kept(tmp_path):
    rows = saved(tmp_path / "out.csv", read("x,cluster\n1,7\n2,8\n4,9\n").table)
    assert rows[:2] == [["x", "cluster (original)", "cluster"], ["1", "7", "1"]]


def test_a_long_table_is_written_in_order(tmp_path):
    table = Table((Column.of_numbers("x", np.arange(250_000.0)),))
    rows = saved(tmp_path / "out.csv", table, {"name": ["a", "b"] * 125_000})
    assert rows[1:] == [[str(row), "ab"[row % 2]] for row in range(250_000)]


@pytest.mark.parametrize(
    ("name", "column", "cause"),
    [
        ("out.xlsx", Column.of_texts("t", ["x" * 40_000]), "32,767 characters"),
        ("out.xlsx", Column.of_numbers("x", np.zeros(1_048_576)), "1,048,576 rows"),
        ("out.doc", Column.of_texts("t", ["x"]), "none of these"),
    ],
)
def test_what_would_be_lost_is_refused(name, column, cause, tmp_path):
    with pytest.raises(CoveyError, match=cause):
        saved(tmp_path / name, Table((column,)), {})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_neither_stop_nor_the_input_s_name_costs_a_file(name, tmp_path):
    (path := tmp_path / name).write_text("before")
    monitor = Monitor()
    with pytest.raises(CoveyError, match="being read"):
        write_rows(path, read(TEXT).table, ADDED, path, monitor)
    monitor.cancel()
    with pytest.raises(Cancelled):
        write_rows(path, read(TEXT).table, ADDED, None, monitor)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["before"]


def test_a_workbook_of_several_sheets(tmp_path):
    looks = [[Cell("long", bold=True, wrap=True), Cell(0.5, fill="#ff0000", number_format="0%")]]
    sheets = [Sheet("a/b", [["x"], [np.nan], [np.inf]]), Sheet("a?b", looks, header=False)]
    write_workbook(path := tmp_path / "a.xlsx", sheets, Monitor())
    first, second = openpyxl.load_workbook(path)
    assert (first.title, second.title) == ("a b", "a b (2)")
    assert [cell.value for cell in first["A"]] == ["x", None, "inf"]
    assert (second["A1"].alignment.wrap_text, second["B1"].fill.fgColor.rgb) == (True, "FFFF0000")


def test_a_stored_table_comes_back_the_same():
    table = read("Title\n\n" + TEXT).table
    table = Table(
        (*table.columns, Column.of_numbers("z", np.array([0.1, np.nan, -0.0]))), table.notices
    )
    description, data = stored(table)
    again = restored(json.loads(json.dumps(description, allow_nan=False)), data)
    assert again.notices == table.notices != ()
    for before, after in zip(table.columns, again.columns, strict=True):
        assert after.series().to_list() == before.series().to_list()
        for name in {each.name for each in fields(Column)} - {"cells"}:
            np.testing.assert_equal(getattr(after, name), getattr(before, name))


def test_a_damaged_stored_table_is_refused():
    description, data = stored(read(TEXT).table)
    for damaged in ((description, data[:-40]), (description | {"rows": 4}, data), ({}, data)):
        with pytest.raises(CoveyError, match="damaged"):
            restored(*damaged)
