from dataclasses import replace

import numpy as np
import pytest

from covey.data.table import Table
from covey.prepare.planning import plan_columns
from covey.prepare.settings import Preparation
from covey.prepare.titles import as_words
from tests.runs import dataset_of, run_of


def planned(*names, wordings=()):
    random = np.random.default_rng(0)
    dataset = dataset_of(**{name: random.integers(1, 6, 30) for name in names})
    if wordings:
        pairs = zip(dataset.table.columns, wordings, strict=True)
        columns = tuple(replace(column, description=wording) for column, wording in pairs)
        dataset = replace(dataset, table=Table(columns))
    plan = plan_columns(dataset, Preparation())
    return [each.title for each in plan], {each.battery for each in plan}


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("MntMeatProducts", "Mnt meat products"),
        ("bill_length_mm", "Bill length (mm)"),
        ("Sepal.Length", "Sepal length"),
        ("totalGDP", "Total GDP"),
        ("Annual Income (k$)", "Annual Income (k$)"),
        *((code, code) for code in ("Q5_1", "pH", "TNFRSF4", "pAKT_N", "1007_s_at", "水果")),
    ],
)
def test_names_read_as_words_and_codes_stay(name, title):
    assert as_words(name) == title


@pytest.mark.parametrize(
    ("wording", "heading"),
    [
        ("How important is each? - {}", "How important is each?"),
        ("Importance: {}", "Importance"),
        ("Rate our shop [{}]", "Rate our shop"),
        ("How satisfied are you with {}?", "How satisfied are you with…"),
    ],
)
def test_a_batterys_items_lose_the_stem_that_they_share(wording, heading):
    wordings = [wording.format(item) for item in ("price", "staff", "opening hours")]
    expected = (["Price", "Staff", "Opening hours"], {heading})
    assert planned("Q5_1", "Q5_2", "Q5_3", wordings=wordings) == expected
    assert planned(*wordings) == expected


def test_a_stem_that_says_no_is_kept():
    wordings = [f"I really do not trust {whom}" for whom in ("banks", "adverts", "doctors")]
    assert planned(*wordings)[0] == wordings


def test_columns_worded_alike_are_told_apart():
    assert planned("e1", "s1", wordings=["… on time."] * 2)[0] == ["On time (e1)", "On time (s1)"]


def test_the_explanation_calls_the_columns_that_hold_the_groups_by_their_titles():
    random = np.random.default_rng(0)
    noise = {name: random.normal(size=300).round(2) for name in ("alpha", "beta", "gamma")}
    visits = random.normal(12 * (np.arange(300) % 2)).round(2)
    run = run_of(dataset_of(VisitLength=visits, **noise), "auto")
    assert run.clustering.judgement.key_columns == ("VisitLength",)
    assert "hold the groups: Visit length." in run.clustering.explanation
