from dataclasses import replace
from datetime import date

import numpy as np
import polars as pl
import pyreadstat

from covey.core.monitor import Monitor
from covey.export.job import ExportJob
from covey.prepare.settings import Preparation
from tests.runs import dataset_of, opened, run_of
from tests.shared_data import shared_file
from tests.surveys import AGREEMENT

KEPT = ("column_names_to_labels", "variable_value_labels", "missing_ranges", "variable_measure")


def read(path):
    return pyreadstat.read_sav(path, user_missing=True, output_format="polars")


def written_back(run, folder):
    ExportJob(run).write(folder / "out.sav", "--out", Monitor())
    return read(folder / "out.sav")


def assert_as_it_was(source, run, folder):
    (old, before), (new, after) = read(source), written_back(run, folder)
    assert new.drop("cluster").equals(old)
    for field in (*KEPT, "original_variable_types"):
        kept = {name: each for name, each in getattr(after, field).items() if name != "cluster"}
        assert kept == getattr(before, field), field
    assert new["cluster"].fill_null(-1).to_list() == (run.labels + 1).tolist()
    return after.variable_value_labels["cluster"]


def test_codes_labels_and_missing_values_come_back_as_they_were(tmp_path):
    frame = pl.DataFrame(
        {
            "liking": [1.0, 2, 9, 5, 4, None] * 5,
            "income": [1200.5, -1, 800, 9000, -8, 9900] * 5,
            "town": ["A", "B", "x", "A", "B", "B"] * 5,
            "born": [date(1990, 1, day) for day in range(1, 31)],
            "score": np.arange(30) % 6 * 10.5,
        }
    )
    measures = dict.fromkeys(frame.columns, "scale") | {"liking": "ordinal", "town": "nominal"}
    pyreadstat.write_sav(
        frame,
        source := tmp_path / "a.sav",
        column_labels={"liking": "How much do you like it?"},
        variable_value_labels={
            "liking": dict(enumerate(AGREEMENT[::-1], 1)) | {9: "Don't know"},
            "town": {"A": "Ayr", "B": "Bath", "x": "Not given"},
        },
        missing_ranges={"liking": [9], "income": [{"lo": -9, "hi": -1}], "town": ["x"]},
        variable_measure=measures,
    )
    run = run_of(opened(source), preparation=Preparation(left_out=(3,)), k=2)
    labels = assert_as_it_was(source, replace(run, names={0: "Keen"}), tmp_path)
    assert labels == {1: "Keen", 2: "Cluster 2"}


def test_the_airline_survey_comes_back_as_it_was(tmp_path):
    source = shared_file("work/airline_survey.sav")
    assert len(set(assert_as_it_was(source, run_of(opened(source), k=3), tmp_path).values())) == 3


def test_a_plain_table_gets_legal_names_and_labelled_codes(tmp_path):
    columns = {
        "How was it?": [*AGREEMENT, "Don't know"] * 4,
        "2024": np.arange(24) * 1.25,
        "by": ["Yes", "No"] * 12,
        "Cluster": ["red", "green", "blue"] * 8,
        "收入" * 20: np.arange(24) % 5 * 100,
        "code": [f"{each:04}" for each in range(24)],
    }
    frame, about = written_back(run_of(dataset_of(**columns), k=2), tmp_path)
    assert frame.columns[:4] == ["How_was_it", "v_2024", "v_by", "Cluster_original"]
    assert about.column_labels[:5] == list(columns)[:5]
    for name, cells in zip(frame.columns, columns.values(), strict=False):
        labels = about.variable_value_labels.get(name, {})
        assert [labels.get(each, each) for each in frame[name]] == list(cells)
    assert frame["How_was_it"].to_list()[:6] == [1, 2, 3, 4, 5, 99]
    assert about.missing_ranges == {"How_was_it": [{"lo": 99, "hi": 99}]}
