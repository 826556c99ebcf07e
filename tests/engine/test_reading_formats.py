"""Each file format, real files, and files that are damaged or too large."""

import bz2
import csv
import datetime
import gzip
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyreadstat
import pytest

from covey.core.errors import Cancelled, CoveyError
from covey.core.monitor import Monitor
from covey.data import limits
from covey.data.columns import retyped
from covey.data.options import ReadOptions
from covey.data.reading import decode, read_table
from tests.shared_data import SHARED, shared_file
from tests.tables import read, rows_of, said, save_workbook

PLACES = "Größe,Ort\n1.5,Zürich\n2.5,Besançon\n4,Málaga\n"
RECORDS = [{"who": "Ann", "x": 1.5}, {"who": "Bo", "x": None}, {"who": "Cy", "x": 4.25}]
ROWS = [["Ann", "1.5"], ["Bo", ""], ["Cy", "4.25"]]
FRAME = pd.DataFrame(RECORDS)


def expected_tables():
    listing = SHARED / "tables" / "EXPECTED.csv"
    if not listing.exists():
        return [{"file": "EXPECTED.csv"}]
    return list(csv.DictReader(listing.read_text("utf-8").splitlines()))


@pytest.mark.parametrize("expected", expected_tables(), ids=lambda each: each["file"])
def test_real_files(expected):
    table = read(shared_file(f"tables/{expected['file']}")).table
    spelled = [c for c in table.columns if c.clock or (c.answers and not c.levels[0].isdigit())]
    numeric = [
        c
        for c in table.columns
        if (c.level_values or c.numbers is not None) and c.type != "date" and c not in spelled
    ]
    found = len(table), len(table.columns), len(numeric)
    assert found == tuple(int(expected[key]) for key in ("rows", "columns", "numeric_columns"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_same_letters_in_every_encoding(encoding):
    table = read(PLACES.encode(encoding)).table
    assert table.names == ["Größe", "Ort"]
    assert table.column("Ort").texts(range(3)) == ["Zürich", "Besançon", "Málaga"]


def test_the_encoding_can_be_corrected():
    assert read(PLACES.encode("mac-roman"), encoding="macintosh").table.names[0] == "Größe"


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gbk", "城市,人口\n北京市,2189\n上海市,2487\n广州市,1868\n"),
        ("big5", "城市,人口\n臺北市,250\n高雄市,273\n臺中市,282\n"),
        ("shift_jis", "都市,人口\nさいたま市,133\n東京都,1404\nつくば市,25\n"),
        ("cp1252", "a,b\n" * 100_000 + PLACES),
    ],
    ids=["gbk", "big5", "shift_jis", "late accents"],
)
def test_other_encodings(encoding, text):
    assert decode(text.encode(encoding))[0] == text


def zipped(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("inside.csv", FRAME.to_csv(index=False))


WRITERS = {
    "gzip": lambda path: path.write_bytes(gzip.compress(FRAME.to_csv(index=False).encode())),
    "bzip2": lambda path: path.write_bytes(bz2.compress(FRAME.to_csv(index=False).encode())),
    "zip": zipped,
    "xlsx": lambda path: save_workbook(
        path, a=[["who", "x"], *(list(e.values()) for e in RECORDS)]
    ),
    "parquet": lambda path: pl.DataFrame(RECORDS).write_parquet(path),
    "json": lambda path: path.write_text(json.dumps(RECORDS, indent=2)),
    "json lines": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "json by column": lambda path: FRAME.to_json(path),
    "json split": lambda path: FRAME.to_json(path, orient="split"),
    "json wrapped": lambda path: path.write_text(json.dumps({"n": 3, "result": {"rows": RECORDS}})),
    "json lists": lambda path: path.write_text(
        json.dumps(pl.DataFrame(RECORDS).to_dict(as_series=False))
    ),
    "json arrays": lambda path: path.write_text(json.dumps([["who", "x"], *ROWS])),
    "html": lambda path: FRAME.to_html(path, index=False, na_rep="", float_format=str),
    "spss": lambda path: pyreadstat.write_sav(FRAME, path),
    "spss compressed": lambda path: pyreadstat.write_sav(FRAME, path, compress=True),
    "spss portable": lambda path: pyreadstat.write_por(FRAME, path),
    "stata": lambda path: pyreadstat.write_dta(FRAME, path),
    "old stata": lambda path: FRAME.to_stata(path, write_index=False, version=114),
    "sas": lambda path: pyreadstat.write_xport(FRAME, path),
}


@pytest.mark.parametrize("format", WRITERS)
def test_every_format_is_told_by_its_content(format, tmp_path):
    WRITERS[format](path := tmp_path / "wrong [name].xls")
    dataset = read(path)
    assert ([name.lower() for name in dataset.table.names], rows_of(dataset)) == (
        ["who", "x"],
        ROWS,
    )
    np.testing.assert_array_equal(dataset.table.columns[1].numbers, [1.5, np.nan, 4.25])
    assert rows_of(read(path, **vars(dataset.reading))) == ROWS


@pytest.mark.parametrize("format", WRITERS)
def test_a_damaged_file_is_read_or_refused_plainly(format, tmp_path):
    WRITERS[format](path := tmp_path / "data")
    data, random = path.read_bytes(), np.random.default_rng(0)
    for attempt in range(12):
        damaged = bytearray(data[: random.integers(1, len(data))] if attempt % 2 else data)
        damaged[random.integers(len(damaged))] ^= 0x55
        path.write_bytes(damaged)
        try:
            assert len(read(path)) > 0
        except CoveyError as error:
            assert str(error).startswith("data could not be opened. ")


def test_years_as_number_cells(tmp_path):
    rows = [["shop", 2021, 2022], ["North", 4.5, 5.5], ["South", 6.5, 8.5]]
    table = read(save_workbook(tmp_path / "a.xlsx", shops=rows)).table
    assert table.names == ["shop", "2021", "2022"]
    assert [column.numbers.mean() for column in table.columns[1:]] == [5.5, 7]


def test_excel_cells(tmp_path):
    rows = [
        [],
        [None, "team", "when", "share", "ok", "code", "price"],
        [None, "A", datetime.date(2024, 1, 31), 0.125, True, "007", 1.234],
        [None, None, datetime.datetime(2024, 2, 1, 12), "#DIV/0!", False, "012", "2,5"],
        [None, "B", None, 0.5, True, "100", 3],
    ]
    book = openpyxl.load_workbook(path := save_workbook(tmp_path / "a.xlsx", a=rows))
    book.active.merge_cells("B3:B4")
    book.active["XFD1048576"].number_format = "0.00"  # formatting alone takes no room
    book.save(path)
    dataset = read(path)
    team, when, share, ok, code, price = dataset.table.columns
    assert dataset.reading.header == 2
    assert team.texts(range(3)) == ["A", "A", "B"]
    np.testing.assert_array_equal(when.numbers, [19753, 19754.5, np.nan])
    np.testing.assert_array_equal(share.numbers, [0.125, np.nan, 0.5])
    assert (ok.levels, code.type) == (("FALSE", "TRUE"), "identifier")
    assert price.numbers.tolist() == [1.234, 2.5, 3]


def test_the_sheet_with_the_data_is_chosen_and_can_be_changed(tmp_path):
    path = save_workbook(
        tmp_path / "a.xlsx",
        Empty=[],
        Notes=[["About"], ["Ask Ann"], ["Ask Bo"]],
        Data=[["x", "y"], [1, 2], [3, 5]],
    )
    dataset = read(path)
    assert (dataset.reading.sheet, dataset.sheets) == ("Data", ("Empty", "Notes", "Data"))
    assert "Notes" in said(dataset)
    assert read(path, sheet="notes").table.names == read(path, sheet="2").table.names == ["About"]
    with pytest.raises(CoveyError, match="only Empty, Notes and Data"):
        read(path, sheet="Sales")


def test_declared_missing_codes(tmp_path):
    spss, stata = tmp_path / "a.sav", tmp_path / "a.dta"
    pyreadstat.write_sav(pd.DataFrame({"v": [20, 30, 97, 40]}), spss, missing_ranges={"v": [97]})
    frame = pd.DataFrame({"v": [20, 30, "b", 40]})
    pyreadstat.write_dta(frame, stata, missing_user_values={"v": ["b"]})
    for path, typed in ((spss, "97"), (stata, ".b")):
        column = read(path).table.column("v")
        assert (column.missing.sum(), np.nanmean(column.numbers)) == (1, 30)
        assert column.texts([2]) == [typed]


def test_value_labels(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"mood": [1, 3, 9, 1], "stars": [1, 2, 4, 5]}),
        path := tmp_path / "a.sav",
        column_labels=["How do you feel?", None],
        variable_value_labels={"mood": {1: "Sad", 3: "Glad", 9: "Refused"}, "stars": {1: "Worst"}},
        missing_ranges={"mood": [{"lo": 8, "hi": 9}]},
    )
    mood, stars = read(path).table.columns
    assert (mood.levels, mood.description, stars.type) == (
        ("Sad", "Glad"),
        "How do you feel?",
        "number",
    )
    np.testing.assert_array_equal(retyped(mood, "number").numbers, [1, 3, np.nan, 1])


def test_nested_json():
    records = [
        {"id": 7300000000000000001, "at": {"lat": 1.25}, "v": [1, 2], "tags": ["a", "b"]},
        {"id": 7300000000000000002, "at": None, "v": [3, 4], "tags": [], "new": "\ud83d"},
    ]
    dataset = read(json.dumps(records))
    assert dataset.table.names == ["id", "at.lat", "v.1", "v.2", "tags", "new"]
    assert rows_of(dataset) == [
        ["7300000000000000001", "1.25", "1", "2", "a; b", ""],
        ["7300000000000000002", "", "3", "4", "", "\ufffd"],
    ]


def test_parquet_types(tmp_path):
    pl.DataFrame(
        {
            "n": [7300000000000000001, 7300000000000000002],
            "f": pl.Series([0.1, np.inf], dtype=pl.Float32),
            "t": [datetime.datetime(2024, 1, 31, 12), None],
            "s": [{"a": 1, "b": "x"}, {"a": 5, "b": "x"}],
            "v": [[0.5, 1.0], [2.0, 3.0]],
        }
    ).write_parquet(path := tmp_path / "a.parquet")
    dataset = read(path)
    assert rows_of(dataset)[0] == [
        "7300000000000000001",
        "0.1",
        "2024-01-31 12:00:00",
        "1",
        "x",
        "0.5",
        "1",
    ]
    assert [c.type for c in dataset.table.columns[:5]] == [
        "identifier",
        "number",
        "date",
        "number",
        "category",
    ]


def test_arff():
    dataset = read(
        "% about\n@RELATION r\n@attribute 'my x' real\n@attribute k {1, 2}\n@attribute s string\n"
        "@data\n1.5, 2, 'it\\'s, so' % remark\n?,1,plain\n{0 4, 2 \"a b\"}\n"
    )
    assert rows_of(dataset) == [["1.5", "2", "it's, so"], ["?", "1", "plain"], ["4", "1", "a b"]]
    assert dataset.table.column("k").type == "category"
    assert dataset.table.column("my x").missing.tolist() == [False, True, False]


def test_a_gzip_bomb_is_refused(tmp_path):
    (path := tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"0,0\n" * 2_500_000) * 1000)
    with pytest.raises(CoveyError, match="unpacks to more than"):
        read(path)


def test_a_workbook_bomb_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 1_000_000)
    path = save_workbook(tmp_path / "a.xlsx", a=[["x"], [1]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * 20_000_000)
    with pytest.raises(CoveyError, match="unpacks to more than"):
        read(path)


def test_a_far_away_cell_is_refused(tmp_path):
    book = openpyxl.load_workbook(path := save_workbook(tmp_path / "a.xlsx", a=[["x"], [1]]))
    book.active["XFD1048576"] = 1
    book.save(path)
    with pytest.raises(CoveyError, match="row 1,048,576 and column XFD"):
        read(path)


@pytest.mark.parametrize(("rows", "columns"), [(1_000_000, 16_000), (90_000, 1000)])
def test_an_ods_cell_repeated_without_end_is_refused(rows, columns, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<table:table table:name="a"><table:table-row table:number-rows-repeated="{rows}">'
            f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type="float"'
            ' office:value="1"/></table:table-row></table:table>',
        )
    with pytest.raises(CoveyError, match="the most that Covey opens"):
        read(path)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"[" * 100_000, "nested more than"),
        (b'{"a":' * 100 + b"1" + b"}" * 100, "nested more than"),
        (b'[{"a": 1},\n{"a": }]', "line 2"),
        (b"1," * 200_000 + b"\n" + b"1," * 200_000, "100,000 columns"),
        (b"ab" * 11_000_000, "line longer than"),
        (b"\n" * 21_000_000 + b"1", "20,000,000 rows"),
        (np.random.default_rng(0).bytes(5000), "not a table"),
        (b"%PDF-1.7\n1 0 obj\n", "not a table"),
        (b"<html><p>Not found</p></html>", "no table in it"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(CoveyError, match=cause):
        read(data)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(CoveyError, match="no such file"):
        read(tmp_path / "gone.csv")
    with pytest.raises(CoveyError, match="could not be opened"):
        read(tmp_path)


@pytest.mark.parametrize("format", ["gzip", "xlsx", "parquet", "json", "spss", "html"])
def test_progress_only_rises_and_stop_works_at_every_report(format, tmp_path):
    WRITERS[format](path := tmp_path / "data")
    shares = []
    read_table(path, ReadOptions(), Monitor(lambda _, share: shares.append(share or 0)))
    assert len(shares) > 2
    assert shares == sorted(shares)
    for last in set(shares) - {shares[-1]}:
        monitor = Monitor(lambda _, share, last=last: (share or 0) >= last and monitor.cancel())  # noqa: B023
        with pytest.raises(Cancelled):
            read_table(path, ReadOptions(), monitor)
