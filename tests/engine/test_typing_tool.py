import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import polars as pl
import pyreadstat
import pytest

from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.data.options import ReadOptions
from covey.export.job import ExportJob
from covey.prepare.settings import Preparation
from covey.profiles.stepwise import logistic_points
from covey.profiles.typing_tool import TypingStudy
from covey.runs.assign import assign
from covey.runs.edits import merged
from covey.runs.new_rows import open_new_rows
from tests.office import converted
from tests.runs import opened, run_of
from tests.surveys import AGREEMENT, questions_in, saved, survey


def placed(run, path):
    return assign(run, open_new_rows(run, path, ReadOptions(), Monitor()), Monitor())


@pytest.mark.parametrize(("rows", "questions"), [(2000, 30), (400, 120)])
def test_the_stated_accuracy_holds_on_fresh_rows(tmp_path, rows, questions):
    chosen = Preparation().with_columns("region", "spend", "weight", role="ignore")
    run = run_of(opened(saved(survey(rows, questions), tmp_path / "a.csv")), "kmeans", chosen, k=4)
    card = TypingStudy(run, Monitor()).scorecard(6)
    fresh = survey(4000, questions, seed=1)
    full = placed(run, saved(fresh, tmp_path / "all.csv")).labels
    short = placed(replace(run, typing=card), saved(fresh[card.columns], tmp_path / "few.csv"))
    assert "placed-by-typing-tool" in [each.code for each in short.notices]
    error = np.sqrt(card.accuracy * (1 - card.accuracy) * (1 / rows + 1 / 4000))
    assert np.mean(short.labels == full) == pytest.approx(card.accuracy, abs=2.5 * error)
    assert card.accuracy > 0.75


def test_it_asks_only_the_questions_that_matter(tmp_path):
    random, truth = np.random.default_rng(0), np.arange(400) % 4
    columns = {f"noise {each}": random.normal(size=400) for each in "abcdef"}
    columns |= {"across": random.normal(truth % 2 * 12), "down": random.normal(truth // 2 * 12)}
    dataset = opened(saved(pl.DataFrame(columns), tmp_path / "a.csv"))
    run = run_of(dataset, preparation=Preparation(scale="none"), k=4)
    study = TypingStudy(run, Monitor())
    assert sorted(study.scorecard().columns) == ["across", "down"]
    assert study.accuracy(1) < 0.6 < 0.99 < study.accuracy(2)
    with pytest.raises(CoveyError, match="from 1 to 8 questions"):
        study.scorecard(9)
    assert merged(replace(run, typing=study.scorecard()), [0, 1]).typing is None


def test_the_points_are_a_logistic_regression():
    random = np.random.default_rng(0)
    x, slopes = random.normal(size=(20_000, 2)), np.array([[1.5, -1.5, 0], [-1, 0, 1]])
    labels = (x @ slopes + random.gumbel(size=(20_000, 3))).argmax(axis=1)
    found, intercepts = logistic_points(x, labels, np.ones(20_000), 3)
    np.testing.assert_allclose(found, slopes, atol=0.08)
    np.testing.assert_allclose(intercepts, 0, atol=0.05)


def test_a_project_places_its_questions_as_words_or_as_codes(exported, tmp_path):
    frame, project = survey(600), tmp_path / "a.covey"
    facts, full = exported(
        *("run", saved(frame, tmp_path / "a.csv"), "--columns", ",".join(questions_in(frame))),
        *("--method", "kmeans", "--set", "k=4", "--save", project),
        *("--typing-tool", tmp_path / "tool.xlsx", "--questions", 5),
    )
    words = frame[facts["typing"]["columns"]]
    codes = words.select(pl.all().replace_strict(AGREEMENT, range(1, 6)))
    shouted = words.select(pl.all().str.to_uppercase())
    found = [
        [row["cluster"] for row in exported("assign", project, saved(each, tmp_path / "b.csv"))[1]]
        for each in (words, codes, shouted)
    ]
    assert words.width == 5
    assert found[0] == found[1] == found[2]
    same = np.mean([new == old["cluster"] for new, old in zip(found[0], full, strict=True)])
    assert same == pytest.approx(facts["typing"]["accuracy"], abs=0.04)


def test_libreoffice_gives_coveys_answer_for_every_row(tmp_path):
    """With every kind of question: labels that look like codes, text like formulas, and gaps."""
    random, rows = np.random.default_rng(0), 240
    truth = np.arange(rows) % 3

    def rating(low, high):
        return np.clip(random.normal(low + (high - low) * truth / 2, 2).round(), low, high)

    def gappy(values, code):
        return np.where(random.random(rows) < 0.08, code, values)

    columns = {
        "likely": rating(1, 11),
        "taste": gappy(gappy(rating(1, 5), 9), np.nan),
        "brand": np.where(random.random(rows) < 0.6, truth, random.integers(0, 3, rows)) + 1.0,
        "income": gappy(gappy(random.lognormal(8 + truth, 1).round(), -1), np.nan),
    }
    labels = {
        "likely": {1: "Never", **{code: str(code - 1) for code in range(2, 11)}, 11: "Surely"},
        "taste": dict(enumerate(AGREEMENT, 1)) | {9: "Don't know"},
        "brand": {1: "=1+1", 2: 'A* "b"?', 3: "2-4"},
        "income": {-1: "Refused"},
    }
    source, missing = tmp_path / "a.sav", {"taste": [9], "income": [-1]}
    frame = pl.DataFrame(columns).fill_nan(None)
    pyreadstat.write_sav(frame, source, variable_value_labels=labels, missing_ranges=missing)
    chosen = Preparation().with_columns(*columns, role="use").with_columns("income", log=True)
    run = replace(run_of(opened(source), preparation=chosen, k=3), names={0: "=2+2"})
    card = TypingStudy(run, Monitor()).scorecard(4)
    expected = card.place([run.dataset.table.column(name) for name in card.columns])[0] + 1
    assert np.mean(expected - 1 == run.labels) > 0.85
    ExportJob(replace(run, typing=card)).write(tmp_path / "a.xlsx", "--typing-tool", Monitor())
    assert not any("vba" in name for name in zipfile.ZipFile(tmp_path / "a.xlsx").namelist())

    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    one, batch = book["One person"], book["Batch"]
    batch.delete_rows(rows + 7, 5000)
    batch.cell(rows + 4, 2, "no such answer")
    for in_words in (True, False):
        one["B13"] = "words" if in_words else "codes"
        for at, name in enumerate(card.columns):
            for row, code in enumerate(frame[name]):
                value = labels[name].get(code, code) if in_words else code
                for cell in [batch.cell(row + 4, at + 2)] + [one.cell(at + 8, 2)] * (row == 7):
                    cell.value = value
                    cell.data_type = "s" if isinstance(value, str) else "n"
        book.save(tmp_path / "filled.xlsx")
        done = openpyxl.load_workbook(converted(tmp_path / "filled.xlsx", "xlsx"), data_only=True)
        found = [row[5:7] for row in list(done["Batch"].values)[3:]]
        assert found[:rows] == [(each, run.name_of(each - 1)) for each in expected]
        assert [name or "" for _, name in found[rows : rows + 2]] == ["Check the answers", ""]
        assert done["One person"]["B4"].value == expected[7]
