"""The same table gives the same values and the same clusters, in any format and any spelling."""

import bz2
import gzip
import lzma
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
from scipy.io import savemat

from covey.core.monitor import Monitor
from covey.export.job import ExportJob
from tests.runs import opened, run_of
from tests.shared_data import shared_file
from tests.tables import read

AGREE = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
CHINESE = ["非常不同意", "不同意", "一般", "同意", "非常同意"]


def customers(seed):
    random = np.random.default_rng(seed)
    groups = np.arange(60) % 3
    frame = pd.DataFrame(
        {
            "code": [f"{each:05}" for each in random.choice(9000, 60, replace=False)],
            "size": random.normal(groups * 3, 1).round() + 5.125,
            "spend": random.normal(groups * 900, 400).round(2),
            "tiny": [float(f"{each:.9g}") for each in random.normal(groups == 1, 0.3) / 1e4],
            "visits": random.poisson(3 + groups * 4).astype(float),
            "place": random.choice(["Zürich", "Paris, Nord", 'The "Hub"', "东京", "<b>&"], 60),
            "liked": np.array(AGREE)[groups + random.integers(3, size=60)],
            "member": np.where(random.random(60) < 0.2 + groups * 0.3, "Yes", "No"),
        }
    )
    frame.loc[random.choice(60, 4), "spend"] = np.nan
    return frame


def write_arff(frame, path):
    kinds = {name: "real" if frame[name].dtype == float else "string" for name in frame}
    cells = frame.map(lambda each: "?" if pd.isna(each) else repr(each))
    lines = [*(f"@attribute {name} {kind}" for name, kind in kinds.items()), "@data"]
    path.write_text("\n".join(["@relation r", *lines, *map(",".join, cells.to_numpy())]), "utf-8")


def write_zip(frame, path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.csv", frame.to_csv(index=False))


def packed(module):
    return lambda frame, path: path.write_bytes(module.compress(frame.to_csv(index=False).encode()))


def as_polars(frame):
    return pl.DataFrame(frame.to_dict("list")).fill_nan(None)


WRITERS = {
    "german.csv": lambda frame, path: frame.to_csv(path, index=False, sep=";", decimal=","),
    "utf16.txt": lambda frame, path: frame.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "a.csv.gz": packed(gzip),
    "a.csv.bz2": packed(bz2),
    "a.csv.xz": packed(lzma),
    "a.zip": write_zip,
    "a.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "a.parquet": lambda frame, path: as_polars(frame).write_parquet(path),
    "a.json": lambda frame, path: as_polars(frame).write_json(path),
    "a.jsonl": lambda frame, path: as_polars(frame).write_ndjson(path),
    "a.html": lambda frame, path: frame.to_html(
        path, index=False, na_rep="", float_format=str, encoding="utf-8"
    ),
    "a.sav": pyreadstat.write_sav,
    "a.zsav": lambda frame, path: pyreadstat.write_sav(frame, path, compress=True),
    "a.dta": pyreadstat.write_dta,
    "a.xpt": pyreadstat.write_xport,
    "a.arff": write_arff,
    "a.mat": lambda frame, path: savemat(path, {name: frame[name].to_numpy() for name in frame}),
}


def assert_same_values(table, expected, name):
    for wanted in expected.columns:
        column, where = table.column(wanted.name), f"{wanted.name} in {name}"
        assert (column.shown_type, column.levels) == (wanted.shown_type, wanted.levels), where
        if wanted.type == "number":
            np.testing.assert_array_equal(column.numbers, wanted.numbers, where)
        else:
            assert column.series().to_list() == wanted.series().to_list(), where


@pytest.mark.parametrize("seed", range(2))
def test_every_format_gives_the_same_values_and_clusters(seed, tmp_path):
    frame = customers(seed)
    frame.to_csv(tmp_path / "plain.csv", index=False)
    plain = run_of(opened(tmp_path / "plain.csv"), k=3)
    np.testing.assert_array_equal(plain.dataset.table.column("spend").numbers, frame["spend"])
    for name, write in WRITERS.items():
        write(frame, tmp_path / name)
    for name in (exports := ("out.csv", "out.tsv", "out.xlsx", "out.sav")):
        ExportJob(plain).write(tmp_path / name, "--out", Monitor())
    for name in (*WRITERS, *exports):
        run = run_of(opened(tmp_path / name), k=3)
        assert_same_values(run.dataset.table, plain.dataset.table, name)
        assert run.labels.tolist() == plain.labels.tolist(), name


@pytest.mark.parametrize("seed", range(3))
def test_a_survey_gives_the_same_clusters_however_it_is_spelled(seed, tmp_path):
    random = np.random.default_rng(seed)
    groups = np.arange(90) % 3
    points = np.clip(random.normal(random.uniform(1, 5, (3, 6))[groups], 0.8).round(), 1, 5)
    points[random.random(points.shape) < 0.03] = 9
    owns = random.random((90, 3)) < np.eye(3)[groups] * 0.6 + 0.2

    def spelled(answers, yes, no):
        words = dict(zip((1, 2, 3, 4, 5, 9), answers, strict=True))
        ratings = {f"rating_{'abcdef'[at]}": [words[e] for e in points[:, at]] for at in range(6)}
        things = enumerate(("car", "bike", "boat"))
        ticks = {thing: [yes or thing if e else no for e in owns[:, at]] for at, thing in things}
        return pd.DataFrame(ratings | ticks)

    spellings = {
        "digits.csv": spelled([*"12345", ""], "1", "0"),
        "words.csv": spelled([*AGREE, "Don't know"], "Yes", "No"),
        "chinese.csv": spelled([*CHINESE, "不知道"], "是", "否"),
        "ends.csv": spelled(["1 - Not at all", *"234", "5 - Fully", "N/A"], "TRUE", "FALSE"),
        "ticks.csv": spelled([*"12345", ""], None, ""),
    }
    for name, frame in spellings.items():
        frame.to_csv(tmp_path / name, index=False)
    coded = spelled([1.0, 2.0, 3.0, 4.0, 5.0, 9.0], 1.0, 2.0)
    scale = dict(enumerate(AGREE, 1)) | {9: "Don't know"}
    labels = {name: scale if "rating" in name else {1: "Yes", 2: "No"} for name in coded}
    pyreadstat.write_sav(coded, tmp_path / "coded.sav", variable_value_labels=labels)
    first, *others = (run_of(opened(tmp_path / name), k=3) for name in (*spellings, "coded.sav"))
    assert len(first.prepared.columns) == 9
    for run in others:
        assert run.labels.tolist() == first.labels.tolist(), run.dataset.name


@pytest.mark.parametrize(
    ("name", "rows", "types"),
    [
        ("star_wars_survey.csv.gz", 1186, {"ordered": 16, "yes-no": 11, "number": 6}),
        ("human_development.xlsx", 195, {"number": 8, "category": 0}),
        ("eurostat_gdp.tsv", 74, {"number": 20}),
        ("fast_food_survey.csv", 1453, {"yes-no": 11, "ordered": 1}),
    ],
)
def test_working_files(name, rows, types):
    table = read(shared_file(f"work/{name}")).table
    found = [column.shown_type for column in table.columns]
    assert (len(table), {type: found.count(type) for type in types}) == (rows, types)
