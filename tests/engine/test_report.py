import re
import shlex
import shutil
import subprocess
from dataclasses import replace
from html import unescape

import numpy as np
import openpyxl
import polars as pl
import pypdf
import pytest
from pypdfium2 import PdfDocument

from covey.algorithms.catalog import CATALOG
from covey.core.monitor import Monitor
from covey.core.wording import number
from covey.data.steps import Filter
from covey.export.job import ExportJob, ReportOptions
from covey.export.report.citations import BY_METHOD
from covey.export.report.methods import methods_of
from covey.prepare.settings import Preparation
from covey.quality.assessment import assess
from covey.runs.command import command_for
from covey_desktop.support.samples import SAMPLES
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


@pytest.mark.parametrize("columns", [0, 14])
def test_the_command_in_a_pdf_works_when_pasted(tmp_path, columns):
    names = [f"it's $5, or “so”  {'xyz'[at % 3]} of column {at}" for at in range(columns)]
    names = names or ["a", "b"]
    frame = pl.DataFrame(np.random.default_rng(0).normal(size=(30, len(names))), schema=names)
    frame.write_csv(tmp_path / "my data.csv", separator="\t")
    dataset = opened(tmp_path / "my data.csv")
    chosen = Preparation().with_columns(*dataset.table.names[1:], role="use")
    run = run_of(dataset, "agnes", chosen, k=2)
    ExportJob(run).write(tmp_path / "a.pdf", "--report", Monitor())
    expected = shlex.split(command_for(run))
    drawn = "\n".join(page.extract_text() for page in pypdf.PdfReader(tmp_path / "a.pdf").pages)
    pasted = re.search(r"covey run(.*\\\n)*.*", drawn)[0]
    assert pasted.count("\n") >= columns // 4
    assert shlex.split(pasted.replace("\\\n", "")) == expected
    if shutil.which("bash"):
        words = ["bash", "-c", f"printf '%s\\n' {pasted}"]
        assert subprocess.check_output(words, encoding="utf-8").splitlines() == expected
    copied = "\n".join(
        each.get_textpage().get_text_bounded() for each in PdfDocument(tmp_path / "a.pdf")
    )
    assert shlex.split(re.search("covey run.*", copied)[0]) == expected  # as Edge and Chrome copy


def test_a_pdf_gives_each_cluster_a_page_and_embeds_every_font(tmp_path):
    names = {0: "高收入", 1: "고소득", 2: "Ærø ≥ 3"}
    run = replace(run_of(opened(sample("Iris")), k=3), names=names)
    ExportJob(run).write(tmp_path / "a.pdf", "--report", Monitor())
    pages = pypdf.PdfReader(tmp_path / "a.pdf").pages
    texts = [" ".join(page.extract_text().split()) for page in pages]
    assert re.match(r"1 Iris 3 clusters in 150 rows \S+ \S+ Overview", texts[0])
    assert all(
        f"● {name} " in text[:30] for name, text in zip(names.values(), texts[1:], strict=False)
    )
    fonts = [each.get_object() for page in pages for each in page["/Resources"]["/Font"].values()]
    assert all("/FontFile2" in each["/FontDescriptor"] for each in fonts)
    assert {"NotoSansSC", "NotoSansKR"} <= {
        re.split("[+-]", each["/BaseFont"])[1] for each in fonts
    }


def test_the_methods_paragraph_gives_the_rows_that_were_clustered_and_cites():
    methods = methods_of(run_of(opened(sample("Penguins")), "kmedoids", k=3))
    assert "(342 rows, out of 344)" in methods.paragraph
    assert "k-medoids (Schubert & Rousseeuw, 2021)" in methods.paragraph
    assert [each.partition(" (")[0] for each in methods.references] == [
        "Hennig",
        "Schubert & Rousseeuw",
    ]
    assert set(CATALOG) - {"auto"} <= set(BY_METHOD)
