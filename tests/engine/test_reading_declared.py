"""What a typed format declares is never guessed at, and a cell means what its sheet shows."""

import bz2
import datetime
import json
import zipfile
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyreadstat
import pytest

from covey.core.monitor import Monitor
from covey.data.storing import restored, stored
from covey.data.writing import write_rows
from tests.tables import FAULTS, read, rows_of, said


def test_single_precision_keeps_every_stored_value(tmp_path):
    values = [10_000_001, 123_456_792, 1_234_567.5, 0.1]
    pd.DataFrame({"v": np.float32(values)}).to_stata(path := tmp_path / "a.dta", write_index=False)
    assert read(path).table.column("v").numbers.tolist() == values


@pytest.mark.parametrize(
    ("package", "format", "value", "shown"),
    [
        ("dta", "%tm", 721, "2020-02-01"),
        ("dta", "%tq", 241, "2020-04-01"),
        ("dta", "%th", 121, "2020-07-01"),
        ("dta", "%tw", 3121, "2020-01-08"),
        ("dta", "%tdDD/NN/YY", 21916, "2020-01-02"),
        ("dta", "%tc", 90e6, "1960-01-02 01:00:00"),
        ("sav", "TIME11", 90060, "25:01:00"),
        ("sav", "DTIME12", -5400, "-1:30:00"),
        ("sav", "MOYR8", 13_797_216_000, "2020-01-01"),
        ("sav", "N5", 42, "00042"),
        ("sav", "PCT6.1", 12.5, "12.5%"),
        ("sav", "DOLLAR8.2", 1.125, "$1.125"),
        ("xport", "MONYY7", 21915, "2020-01-01"),
        ("xport", "PERCENT8.1", 0.125, "12.5%"),
    ],
)
def test_a_statistics_package_s_formats(package, format, value, shown, tmp_path):
    write = getattr(pyreadstat, f"write_{package}")
    write(pd.DataFrame({"v": [float(value)] * 2}), tmp_path / "a", variable_format={"v": format})
    column = read(tmp_path / "a").table.columns[0]
    assert (column.texts([0]), column.missing.any()) == ([shown], False)
    assert (column.type == "date") == (shown[4:5] == "-")


def test_spss_names_its_weight(tmp_path):
    frame = pd.DataFrame({"who": ["a rather long name", "b"], "w": [1.0, 2.0], "x": [3.0, 4.5]})
    pyreadstat.write_sav(frame, path := tmp_path / "a.sav")
    data = bytearray(path.read_bytes())
    data[76] = 4  # the name takes three slots
    assert [each.declared_weight for each in read(bytes(data)).table.columns] == [0, 1, 0]


def test_arff_declares_dates_values_and_weights():
    when, kind, x, weight = read(
        '@relation r\n@attribute d date "MM/dd/yyyy"\n@attribute c {none,NA,red}\n'
        "@attribute x numeric\n@data\n01/02/2024,NA,1.125, {3}\n03/04/2024,none,2.250\n"
        "05/06/2024,?,3.500, {0.5}\n",
        decimal="comma",
    ).table.columns
    assert (when.type, when.texts([0]), x.numbers[0]) == ("date", ["2024-01-02"], 1.125)
    assert (kind.levels, kind.missing.tolist()) == (("none", "NA"), [False, False, True])
    assert (weight.declared_weight, weight.numbers.tolist()) == (True, [3, 1, 0.5])


def test_typed_numbers_ignore_the_decimal_mark_of_the_texts_beside_them(tmp_path):
    values, texts = [1.125, 2.375, 3.625], ["1,5", "2,25", "3,75"]
    records = json.dumps([{"w": w, "t": t} for w, t in zip(values, texts, strict=True)])
    assert read(records).table.column("w").numbers.tolist() == values
    columns = {"f": pl.Series(values, dtype=pl.Float32), "d": [Decimal(str(e)) for e in values]}
    pl.DataFrame(columns | {"t": texts}).write_parquet(path := tmp_path / "a.parquet")
    assert [each.numbers.tolist() for each in read(path).table.columns[:2]] == [values] * 2


def test_na_is_a_word_where_the_format_has_its_own_missing(tmp_path):
    pl.DataFrame({"land": ["NA", "DE", None, "DE"] * 2}).write_parquet(path := tmp_path / "a")
    column = read(path).table.columns[0]
    assert (column.levels, column.missing.sum()) == (("DE", "NA"), 2)


FORMATS = [
    ("00000", 5141, "05141", None),
    ("[<=9999999]###-####;(###) ###-####", 2125550187, "(212) 555-0187", None),
    ('"ID-"0000', 42, "ID-0042", None),
    ("0.0%", 0.2933, "29.33%", 29.33),
    ("0%", 0.07, "7%", 7),
    ('"$"#,##0.00', -1053.5, "-$1053.50", -1053.5),
    ("#,##0.00\\ [$€-407]", 1.125, "1.125 €", 1.125),
    ('_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', 12, "$12", 12),
    ('0.0" kg"', 4.976, "4.976 kg", 4.976),
    ('#,##0,"K"', 12500, "12500", 12500),
    ("# ##0", 1200, "1200", 1200),
    ("[h]:mm", 1.5, "36:00:00", 129_600),
    ("dd/mm/yyyy", 45322, "2024-01-31", 19753),
]


@pytest.mark.parametrize(("code", "value", "shown", "number"), FORMATS)
def test_a_cell_means_what_excel_shows_and_exports_keep_it(code, value, shown, number, tmp_path):
    book = openpyxl.Workbook()
    for row in ([], [None, "k", "v"], [None, "a", value], [None, "b", value]):
        book.active.append(row)
    book.active["C3"].number_format = book.active["C4"].number_format = code
    book.save(path := tmp_path / "a.xlsx")
    table = read(path).table
    for name in ("out.csv", "out.xlsx"):
        write_rows(tmp_path / name, table, {}, None, Monitor())
        assert rows_of(read(tmp_path / name))[0] == ["a", shown]
    if number is None:
        assert table.column("v").type == "identifier"
    else:
        assert table.column("v").numbers[0] == number
        assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["B2"].number_format == code


def test_a_negative_duration_keeps_its_minutes():
    assert rows_of(read(FAULTS / "negative-durations.xlsx"))[1][0] == "-1:30:00"


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods", "xml"])
def test_every_kind_of_sheet_gives_its_formats_merges_and_hidden_parts(suffix):
    """One sheet in each format, all but the last saved by LibreOffice. Cells have comments."""
    dataset = read(FAULTS / f"looks.{suffix}")
    region, branch, margin, sales, hours, secret = dataset.table.columns
    assert region.texts(range(4)) == ["North", "North", "South", "South"]
    assert (branch.type, branch.texts([0])) == ("identifier", ["00042"])
    assert (margin.unit, margin.numbers.tolist()) == ("%", [10.8, 29.33, 7, 50])
    assert (sales.unit, sales.numbers.tolist()) == ("$", [103, 1.125, 2000.5, -4])
    assert hours.numbers.tolist() == [1800, 5400, 90000, 129_600]
    assert [each.name for each in dataset.table.columns if each.hidden] == [secret.name]
    assert "1 row is hidden" in said(dataset)
    again = restored(*stored(dataset.table))
    assert again.take(np.arange(1, 4)).hidden_rows.tolist() == [False, True, False]


def test_cells_that_state_no_place_keep_their_formats(tmp_path):
    write_rows(path := tmp_path / "a.xlsx", read("k,v\n,12%\nb,5%\n").table, {}, None, Monitor())
    assert b"<c/><c s=" in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    assert read(path).table.column("v").numbers.tolist() == [12, 5]


def test_spans_and_remarks_in_a_web_page_shift_and_alter_nothing():
    dataset = read(
        "<table><tr><th>g<th>h<th>a<th>b"
        "<tr><td rowspan=2 colspan=2>N<td>10<sup>1</sup><td><span style='display:none'>9</span>5"
        "<tr><td>11.5<!-- 3 --><td>6<script>7</script>"
        "<tr><td>S<td>x<td>13<table><tr><td>1</table><td rowspan=2>8<tr><td>S<td>y<td>14</table>"
    )
    assert rows_of(dataset) == [
        ["N", "", "10", "5"],
        ["N", "", "11.5", "6"],
        ["S", "x", "13", "8"],
        ["S", "y", "14", "8"],
    ]


@pytest.mark.parametrize("prefix", ["", "ss:"])
def test_excel_2003_xml(prefix):
    text = (FAULTS / "excel-2003-xml.xls").read_text()
    for tag in ("Workbook", "Worksheet", "Table", "Row", "Cell", "Data", "Comment"):
        text = text.replace(f"<{tag}", f"<{prefix}{tag}").replace(f"</{tag}", f"</{prefix}{tag}")
    assert rows_of(read(text, sheet="Sales"))[1] == ["North", "103", "0.16"]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp874", "กรุงเทพมหานคร เชียงใหม่ ภูเก็ต"),
        ("cp949", "서울특별시 부산광역시 인천광역시"),
        ("cp1251", "Москва Новосибирск Екатеринбург"),
        ("cp1253", "Αθήνα Θεσσαλονίκη Πάτρα"),
        ("cp1255", "ירושלים חיפה נתניה"),
        ("cp1256", "القاهرة الإسكندرية الجيزة"),
        ("euc_jp", "さいたま市 東京都 つくば市"),
    ],
)
def test_more_encodings_open_and_can_be_named_again(encoding, words):
    data = ("city,n\n" + "".join(f"{word},1.5\n" for word in words.split() * 5)).encode(encoding)
    first = read(data)
    assert rows_of(read(data, **vars(first.reading)))[0][0] == words.split()[0]


@pytest.mark.parametrize("level", [1, 5, 9])
def test_bzip2_at_any_level(level):
    assert len(read(bz2.compress(b"a,b\n1,2\n3,5\n", level))) == 2


BODY = "".join(f"g{n}x,{n}.5,{n % 3}.25,{n % 5}.5,7.{n}\n" for n in range(12))


@pytest.mark.parametrize(
    ("top", "annotation"),
    [
        ("gene,a,b,c,d\ntissue,liver,lung,liver,lung\n", ("tissue", "lung")),
        ("gene,a,b,c,d\ntissue,skin,skin,skin,skin\nsex,F,M,M,F\n", ("tissue", "skin")),
        ("gene,a,b,c,d\n,2021,2021,2020,2021\n", ("second header", "2021")),
        ("gene,a,b,c,d\n,(1),(2),(3),(4)\n", ("unit", "(2)")),
        ("gene,a,b,c,d\nbatch,1,1,2,2\nsex,F,M,M,F\n", ("batch", "1")),
        ("gene,a,b,c,d\nday,2021-03-01,2021-04-01,2021-05-01,2021-06-01\n", ("day", "2021-04-01")),
        ("gene,a,b,c,d\n1,2,3,4,5\n", ("second header", "3")),
        (
            "!Series_title,x\n!Sample_characteristics,age: 4,age: 9,age: 4,age: 9\n"
            "!series_matrix_table_begin\ngene,a,b,c,d\n",
            ("age", "9"),
        ),
    ],
)
def test_further_header_lines_describe_the_columns_and_are_no_rows(top, annotation):
    table = read(top + BODY).table
    assert (table.names, len(table)) == (["gene", "a", "b", "c", "d"], 12)
    assert table.column("b").annotations[0] == annotation


@pytest.mark.parametrize(("name", "rows"), [("geo-series.txt", 40), ("year-line.csv", 36)])
def test_metadata_is_no_row(name, rows):
    assert len(read(FAULTS / name)) == rows


def test_dates_and_times_of_parquet(tmp_path):
    lasted = [datetime.timedelta(hours=25, minutes=1), datetime.timedelta(minutes=-90)]
    pl.DataFrame({"lasted": lasted}).write_parquet(path := tmp_path / "a.parquet")
    assert read(path).table.columns[0].numbers.tolist() == [90060, -5400]
