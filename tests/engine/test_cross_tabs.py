from dataclasses import replace
from itertools import permutations
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pytest
from scipy import stats

from covey.core.clustering import Clustering
from covey.core.monitor import Monitor
from covey.export.job import ExportJob
from covey.prepare.settings import Preparation
from covey.profiles.cross_tabs import cross_tabs
from covey.profiles.profiles import profile
from tests.office import everything_in
from tests.runs import dataset_of, opened, run_of
from tests.surveys import AGREEMENT, saved, survey

WEIGHTS = Path(__file__).parents[1] / "faults" / "values" / "weights.csv"


def segmented(frame, folder, weighted):
    """On the first six questions; the others only describe."""
    chosen = Preparation().with_columns(*frame.columns, role="ignore")
    chosen = chosen.with_columns(*(f"q{at}" for at in range(1, 7)), role="use")
    chosen = chosen.with_columns("weight", role="weight" if weighted else "ignore")
    return run_of(opened(saved(frame, folder / "a.csv")), preparation=chosen, k=4)


def lines_of(run):
    tables = cross_tabs(run, Monitor()).tables
    return {each.name: {line.caption: line for line in each.lines} for each in tables}


def letters_by_scipy(values, weights, labels, is_share):
    """Kish's effective base stands for the count in SciPy's own tests."""
    groups = []
    for label in range(4):
        x, w = values[labels == label], weights[labels == label]
        base, mean = w.sum() ** 2 / (w**2).sum(), np.average(x, weights=w)
        groups.append((mean, np.sqrt(np.cov(x, aweights=w)), base))
    letters = [""] * 4
    for a, b in permutations(range(4), 2):
        if is_share:
            table = [[mean * base, (1 - mean) * base] for mean, _, base in (groups[a], groups[b])]
            if stats.contingency.expected_freq(table).min() < 3:
                continue
            chance = stats.chi2_contingency(table, correction=False).pvalue
        else:
            chance = stats.ttest_ind_from_stats(*groups[a], *groups[b], equal_var=False).pvalue
        letters[a] += "ABCD"[b] * bool(groups[a][0] > groups[b][0] and chance < 0.05 / 6)
    return ("", *letters)


@pytest.mark.parametrize("weighted", [False, True])
def test_figures_and_letters_agree_with_an_independent_calculation(tmp_path, weighted):
    frame = survey(700, 14)
    run = segmented(frame, tmp_path, weighted)
    lines, labels = lines_of(run), run.labels
    weights = frame["weight"].to_numpy() if weighted else np.ones(700)
    cases = [("spend", "Mean", frame["spend"])]
    cases += [("region", each, frame["region"] == each) for each in frame["region"].unique()]
    for name in (f"q{at}" for at in range(7, 15)):
        cases += [(name, each, frame[name] == each) for each in AGREEMENT]
        cases.append((name, "Top-two box", frame[name].is_in(AGREEMENT[3:])))
        cases.append(
            (name, "Mean, from 1 to 5", frame[name].replace_strict(AGREEMENT, range(1, 6)))
        )
    lettered = 0
    for name, caption, cells in cases:
        line, values = lines[name][caption], cells.cast(pl.Float64).to_numpy()
        groups = [labels >= 0, *(labels == label for label in range(4))]
        means = np.array([np.average(values[each], weights=weights[each]) for each in groups])
        np.testing.assert_allclose(line.values, means)
        np.testing.assert_allclose(line.index, 100 * means / means[0])
        assert line.letters == letters_by_scipy(values, weights, labels, line.kind != "mean")
        lettered += any(line.letters)
    assert 20 < lettered < len(cases)
    totals = np.bincount(labels, frame["spend"].to_numpy() * weights)
    np.testing.assert_allclose(
        lines["spend"]["Share of the total"].values[1:], totals / totals.sum()
    )
    bases = lines["q1"]["Unweighted base" if weighted else "Base"].values
    assert bases.tolist() == [700, *run.sizes]
    assert not any(any(line.letters) for line in lines["q1"].values())
    assert [each for each in lines["q1"] if each in AGREEMENT] == list(AGREEMENT)
    assert list(lines) == [*(f"q{at}" for at in range(1, 15)), "region", "spend"]


@pytest.mark.parametrize("weighted", [False, True])
def test_shuffled_clusters_get_false_letters_at_the_stated_rate(tmp_path, weighted):
    run, random = segmented(survey(800, 26), tmp_path, weighted), np.random.default_rng(0)
    false = []
    for _ in range(25):
        shuffled = replace(run, clustering=Clustering(random.permutation(run.clustering.labels)))
        tables = [each for each in cross_tabs(shuffled, Monitor()).tables if not each.used]
        lines = (line for each in tables for line in each.lines)
        false += [any(line.letters) for line in lines if line.kind in ("share", "box", "mean")]
    assert 0.02 < np.mean(false) < 0.055


def test_shares_count_weights_and_profiles_keep_every_category(tmp_path):
    chosen = (
        Preparation().with_columns("weight", role="weight").with_columns("respid", role="ignore")
    )
    run = run_of(opened(WEIGHTS), preparation=chosen, k=2)
    found, regions = profile(run, Monitor()), run.dataset.table.column("region").levels
    assert sorted(each.share for each in found.clusters) == pytest.approx([0.25, 0.75])
    assert len(regions) > 4
    for suffix in ("html", "pdf", "pptx", "xlsx"):
        ExportJob(run).write(tmp_path / f"a.{suffix}", "--report", Monitor())
        text = everything_in(tmp_path / f"a.{suffix}")
        assert all(f"Region: {each}" in text for each in regions)
        assert suffix == "xlsx" or ("75%" in text and "25%" in text)
    assert "respid" not in " ".join(found.heat.columns).lower()


def test_several_answers_make_one_table_and_gaps_leave_the_base():
    owns, rows = ["Cat;Dog", "Dog", "Fish;Cat", "Cat", "Dog;Fish"] * 8, np.arange(40)
    dataset = dataset_of(x=rows // 20 * 50 + rows % 7 / 3, owns=owns, age=[None, 30, 41, 55] * 10)
    lines = lines_of(run_of(dataset, preparation=Preparation().with_columns("x", role="use"), k=2))
    texts = {name: {at: line.texts[0] for at, line in each.items()} for name, each in lines.items()}
    assert texts["owns"] == {"Base": "40", "Cat": "60%", "Dog": "60%", "Fish": "40%"}
    assert texts["age"] == {"Base": "30", "Mean": "42.0"}


def test_the_sheet_holds_numbers_and_prints_a_page_wide_without_splitting_a_table(tmp_path):
    run = segmented(survey(300), tmp_path, weighted=True)
    ExportJob(run).write(tmp_path / "a.xlsx", "--report", Monitor())
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx")["Cross-tabs"]
    row = next(each for each in sheet.rows if each[0].value == "Top-two box")
    assert row[1].value == pytest.approx(lines_of(run)["q1"]["Top-two box"].values[0])
    assert row[1].number_format == "0%"
    assert sheet.sheet_properties.pageSetUpPr.fitToPage
    assert (sheet.page_setup.fitToHeight, sheet.print_title_rows) == (0, "$1:$2")
    assert len(sheet.row_breaks.brk) > 2
    assert all(sheet.cell(each.id, 1).value is None for each in sheet.row_breaks.brk)
