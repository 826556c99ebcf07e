import re
import shlex
from dataclasses import replace
from html import unescape

import numpy as np
import openpyxl
import pypdf
import pytest

from covey.core.monitor import Monitor
from covey.core.wording import number
from covey.data.steps import Filter
from covey.export.job import ExportJob, ReportOptions
from covey.prepare.settings import Preparation
from covey.quality.assessment import assess
from covey.runs.command import command_for
from covey_resources import SAMPLES
from tests.runs import dataset_of, opened, run_of, sample

HOSTILE = "<b>=1+1"


def text_of(path):
    if path.suffix == ".pdf":
        return " ".join(
            " ".join(page.extract_text() for page in pypdf.PdfReader(path).pages).split()
        )
    if path.suffix == ".html":
        return unescape(re.sub("<[^>]*>", "", path.read_text(encoding="utf-8")))
    cells = [cell for sheet in openpyxl.load_workbook(path) for row in sheet for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    values = [cell.value for cell in cells if cell.value is not None]
    return " ".join(each if isinstance(each, str) else number(each) for each in values)


@pytest.mark.parametrize("suffix", [".html", ".pdf", ".xlsx"])
def test_users_text_stays_text(tmp_path, suffix):
    random = np.random.default_rng(0)
    truth = np.arange(60) % 2
    columns = {
        name: random.normal(truth * 9).round(2) for name in (HOSTILE, "Größe", "Доход", "收入")
    }
    run = replace(run_of(dataset_of(**columns), "agnes", k=2), names={0: "=2+2 <i>&amp;"})
    ExportJob(run).write(tmp_path / f"report{suffix}", "--report", Monitor())
    text = text_of(tmp_path / f"report{suffix}")
    for expected in (*columns, "=2+2 <i>&amp;", assess(run, Monitor()).score("silhouette").text):
        assert expected in text


def test_the_web_page_needs_no_other_file(tmp_path):
    ExportJob(run_of(opened(sample("Iris")), "agnes", k=3)).write(
        tmp_path / "a.html", "--report", Monitor()
    )
    addresses = re.findall(
        r'(?:href|src)="(.{5})', (tmp_path / "a.html").read_text(encoding="utf-8")
    )
    assert addresses == ["data:", "data:"]


def test_the_workbook_has_rows_and_profiles_in_the_files_units(tmp_path):
    dataset = dataset_of(
        code=["007", "008", "010", "011", "020"], zinc=[1, 3, 21, 23, 25], age=[50, 70, 10, 20, 30]
    )
    run = replace(run_of(dataset, k=2), names={0: "Young"})
    ExportJob(run, options=ReportOptions(name_rows=True)).write(
        tmp_path / "a.xlsx", "--report", Monitor()
    )
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert book.sheetnames == ["Summary", "Profiles", "Cross-tabs", "Rows", "Quality", "Settings"]
    assert list(book["Rows"].values)[2:4] == [
        ("008", 3, 70, 2, "Cluster 2"),
        ("010", 21, 10, 1, "Young"),
    ]
    profiles = {line[0]: line[1:] for line in book["Profiles"].values}
    assert profiles["Column"] == ("Young", "Cluster 2", "All rows")
    assert profiles["Zinc"] + profiles["Age"] == pytest.approx((23, 2, 14.6, 20, 60, 36))


@pytest.mark.parametrize("each", SAMPLES, ids=lambda each: each.title)
def test_every_sample_gets_groups_and_reports(each, tmp_path):
    run = run_of(opened(each.path), "auto")
    assert run.clustering.clusters >= 2
    for suffix in (".html", ".pdf", ".xlsx"):
        ExportJob(run).write(tmp_path / f"a{suffix}", "--report", Monitor())
        assert "was clustered with Covey" in text_of(tmp_path / f"a{suffix}")


def test_a_result_of_nothing_but_noise_is_reported(tmp_path):
    run = run_of(opened(sample("Iris")), "dbscan", eps=1e-6)
    for suffix in (".html", ".pdf", ".xlsx"):
        ExportJob(run).write(tmp_path / f"a{suffix}", "--report", Monitor())
        assert "0 clusters in 150 rows" in text_of(tmp_path / f"a{suffix}")


def test_the_command_in_a_report_repeats_the_run(exported, monkeypatch):
    preparation = (
        Preparation(
            scale="range",
            metric="manhattan",
            left_out=(0, 9),
            filters=(Filter("island", "!=", "Dream"),),
        )
        .with_columns("sex", role="use", weight=0.25)
        .with_columns("bill_depth_mm", role="ignore")
        .with_columns("body_mass_g", log=True, missing_codes=(3800,))
    )
    run = run_of(opened(sample("Penguins")), "kmedoids", preparation, k=6, seed=4)
    monkeypatch.chdir(sample("Penguins").parent)
    facts, rows = exported(*shlex.split(command_for(run))[1:])
    assert [int(row["cluster"] or -1) - 1 for row in rows] == run.labels.tolist()
    assert facts["objective"] == run.clustering.objective


def test_noise_among_categories_alone_is_reported(tmp_path):
    answers = np.random.default_rng(0).choice(["yes", "no"], (8, 200), p=[0.25, 0.75])
    dataset = dataset_of(**dict(zip("abcdefgh", answers, strict=True)))
    run = run_of(dataset, "dbscan", min_samples=4, eps=0.5)
    assert run.clustering.noise and run.clustering.clusters
    ExportJob(run).write(tmp_path / "a.html", "--report", Monitor())
    assert "Noise" in text_of(tmp_path / "a.html")
