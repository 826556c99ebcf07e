"""Small files that were once misread, each with its right values or its planted groups."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.runs import opened, run_of
from tests.tables import FAULTS, read

COLUMNS = FAULTS.parent / "columns"


@pytest.mark.parametrize(
    ("file", "name", "second"),
    [
        ("stata-float-ids.dta", "hhid", 10_000_002),
        ("stata-float-ids.dta", "amount", 1_234_568.5),
        ("spss-blank-labels.sav", "likert", 2),
        ("spss-sign-labels.sav", "a", 2),
        ("declared.arff", "c", "NA"),
        ("declared.arff", "weight", 2),
        ("three-decimals.json", "w", 2.375),
        ("spss-durations.sav", "long", 6060),
        ("stata-months.dta", "m", "2020-02-01"),
        ("number-formats.xlsx", "branch", "05141"),
        ("number-formats.xlsx", "margin", 29.33),
        ("spans.html", "a", 11.5),
        ("merged.ods", "region", "North"),
        ("thai.csv", "city", "เชียงใหม่"),
        ("level-5.csv.bz2", "a", 1.28),
    ],
)
def test_values_are_as_stored(file, name, second):
    column = read(FAULTS / file).table.column(name)
    assert (column.texts([1])[0] if isinstance(second, str) else column.numbers[1]) == second
    assert not column.missing.any()


def test_a_hidden_column_is_not_used_and_hidden_rows_are_counted():
    run = run_of(opened(FAULTS / "hidden-rows.xlsx"), k=2)
    assert "secret" not in run.prepared.columns
    assert any("20 rows are hidden" in notice.text for notice in run.dataset.notices)


@pytest.mark.parametrize(
    ("file", "cycle", "least"),
    [
        ("ratings-in-words.csv", "012", 0.85),
        ("ratings-labelled.sav", "012", 0.85),
        ("dont-know.sav", "012", 0.85),
        ("yes-no.csv", "01", 0.9),
        ("ticks.csv", "01", 0.9),
        ("several-answers.csv", "01", 0.9),
        ("several-codes.csv", "01", 0.9),
        ("detection-limit.csv", "100", 1),
        ("flags.tsv", "01", 1),
        ("durations.csv", "01", 1),
        ("stock-codes.csv", "01", 1),
    ],
)
def test_the_planted_groups_are_found(file, cycle, least):
    labels = run_of(opened(COLUMNS / file), k=len(set(cycle))).labels
    assert adjusted_rand_score(np.resize(list(cycle), len(labels)), labels) >= least


def test_numbers_are_measures_whatever_their_names_and_units():
    assert {each.type for each in read(COLUMNS / "not-identifiers.csv").table.columns} == {"number"}
    assert read(COLUMNS / "grams-and-kilograms.csv").table.column("weight").numbers[0] in (
        0.458,
        458,
    )
    assert read(COLUMNS / "several-codes.csv").table.column("spend").numbers.mean() > 1500
    flagged = read(COLUMNS / "flags.tsv").table.column("2017")
    assert flagged.missing.tolist() == [text.startswith(":") for text in flagged.series()]


def test_a_line_of_tissues_describes_the_samples():
    assert read(COLUMNS / "annotation-line.csv").table.column("S2").annotations == (
        ("tissue", "lung"),
    )
