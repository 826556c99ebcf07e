"""Names and descriptions that read as a person would write them."""

import numpy as np
import pytest

from covey.core.monitor import Monitor
from covey.prepare.settings import Preparation
from covey.profiles.profiles import profile, suggested_names
from tests.runs import dataset_of, run_of
from tests.surveys import AGREEMENT

TRUTH = np.arange(200) % 5 < 2
"""The smaller of two clusters."""


def noisy(low, high, spread, seed=0):
    return np.random.default_rng(seed).normal(np.where(TRUTH, high, low), spread).round(1)


def rating(low, high, seed):
    return np.clip(noisy(low, high, 0.6, seed).round(), 1, 5).astype(int)


def worded(low, high, seed):
    return np.array(AGREEMENT)[rating(low, high, seed) - 1]


def either(no, yes):
    return np.where(TRUTH, yes, no)


LONG = "In case something does not work out as planned the airline will find a good solution"


@pytest.mark.parametrize(
    ("columns", "names"),
    [
        (
            {"MntMeatProducts": noisy(60, 500, 10), "MntWines": noisy(90, 700, 20, 1)},
            ["Light spenders on meat and wines", "Big spenders on meat and wines"],
        ),
        (
            {"yummy": either("Yes", "No"), "has_car": either("No", "Yes")},
            ["Find it yummy, without car", "With car, don't find it yummy"],
        ),
        (
            {"Q5_10": rating(1, 5, 0), "age": noisy(30, 60, 8)},
            ["Younger, score low on Q5_10", "Older, score high on Q5_10"],
        ),
        ({LONG: worded(1, 5, 0)}, [f"Disagree with “{LONG}”", f"“{LONG}”"]),
        (
            {f"item {each}": worded(2, 4, at) for at, each in enumerate("abcdef")},
            ["Agree with few statements", "Agree with most statements"],
        ),
        (
            {"lat": noisy(48.85, 52.5, 0.03), "lon": noisy(2.35, 13.4, 0.03, 1)},
            ["Paris", "Berlin"],
        ),
    ],
)
def test_a_name_is_in_plain_words_and_never_cut_short(columns, names):
    chosen = Preparation().with_columns(*columns, role="use")
    assert (
        list(suggested_names(run_of(dataset_of(**columns), "kmeans", chosen, k=2)).values())
        == names
    )


def test_clusters_on_one_side_of_a_column_are_told_apart_by_their_figures():
    sales = np.repeat([10, 88, 100], [50, 30, 20]) + np.arange(100) % 2 - 0.5
    names = suggested_names(
        run_of(dataset_of(sales=sales), "kmeans", Preparation(scale="none"), k=3)
    )
    assert list(names.values()) == ["Low sales", "Sales around 88.0", "Sales around 100.0"]


def curves_named(labels, *shapes):
    random = np.random.default_rng(0)
    rows = np.repeat(shapes, [30, 20, 10][: len(shapes)], axis=0)
    rows = (rows + random.normal(0, 0.1, rows.shape)).round(2)
    dataset = dataset_of(**dict(zip(labels, rows.T, strict=True)))
    return [each.lower() for each in suggested_names(run_of(dataset, k=len(shapes))).values()]


def test_series_are_described_as_curves():
    hours, years = np.arange(24), np.arange(1970, 2011)
    evening, morning = (3 * np.exp(-(((hours - at) / 2) ** 2)) + 1 for at in (19, 7))
    names = curves_named([f"{each:02}:00" for each in hours], evening, evening + morning - 1)
    assert "peaks at 19:00" in names[0]
    assert "peaks at 07:00 and 19:00" in names[1]
    falling, rising = 9 - 0.3 * np.maximum(years - 1990, 0), 5 + 0.1 * (years - 1970)
    names = curves_named(list(map(str, years)), falling, rising, 0 * rising + 7)
    assert [each.split(", ")[-1] for each in names] == [
        "falls after 1990",
        "rises steadily",
        "flat",
    ]


def test_curves_that_words_cannot_tell_apart_go_by_their_figures():
    years = np.arange(1970, 1991)
    rows = np.repeat([(years - 1970) + 100 * level for level in range(7)], range(10, 3, -1), axis=0)
    rows = rows + np.random.default_rng(0).normal(0, 0.01, rows.shape)
    names = suggested_names(
        run_of(dataset_of(**dict(zip(map(str, years), rows.T, strict=True))), k=7)
    )
    assert names[3] == "Rises steadily, between 300 and 320"
    assert not any("no." in each for each in names.values())


def test_a_sum_of_money_reads_as_a_total():
    sums = np.repeat([10.5, 900.5], [20, 10]) + np.arange(30)
    for column, name in (("Sum of Amount", "Big spenders"), ("Sum of Sales", "High total sales")):
        assert suggested_names(run_of(dataset_of(**{column: sums}), k=2))[1] == name


def test_indicator_values_are_those_of_the_paper():
    """Worked by hand from the definition: specificity times fidelity."""
    upstream = np.arange(20) < 12
    dataset = dataset_of(
        trout=np.where(upstream, 8, 0) + (np.arange(20) == 19) * 16,
        bream=np.where(upstream, 0, 20) * (np.arange(20) % 4 > 0),
        roach=np.where(upstream, 1, 9),
        minnow=[3, 4] * 10,
    )
    found = profile(run_of(dataset, preparation=Preparation(metric="hellinger"), k=2), Monitor())
    assert [each.size for each in found.clusters] == [12, 8]
    values = {each.title: (at, each) for at in (0, 1) for each in found.clusters[at].indicators}
    assert [values[name][0] for name in ("Trout", "Bream", "Roach")] == [0, 1, 1]
    expected = {"Trout": 8 / (8 + 2), "Bream": 1 * 6 / 8, "Roach": 9 / (9 + 1), "Minnow": 0.5}
    assert {name: each.value for name, (_, each) in values.items()} == pytest.approx(expected)
    assert values["Trout"][1].chance < 0.01 < 0.5 < values["Minnow"][1].chance
    assert found.clusters[1].name == "Roach and Bream"


def test_a_columns_figures_have_the_same_decimals_and_money_gives_a_stake():
    dataset = dataset_of(
        revenue=either(10, 250) + np.arange(200) % 2 * 0.0, score=noisy(0.5, 12, 0.1)
    )
    found = profile(run_of(dataset, k=2), Monitor())
    for texts in zip(*found.heat.texts, found.heat.overall, strict=True):
        assert len({len(each.partition(".")[2]) for each in texts}) == 1
    assert [each.stake for each in found.clusters] == ["6% of revenue", "94% of revenue"]
    bars = found.clusters[1].highlights[0]
    assert (bars.title, bars.text, bars.others_text, bars.bar) == ("Revenue", "250", "10", 1)


def test_a_loss_is_not_given_as_a_share():
    dataset = dataset_of(revenue=either(-40, 250), score=noisy(0.5, 12, 0.1))
    found = profile(run_of(dataset, k=2), Monitor())
    assert [found.stake_column, *(each.stake for each in found.clusters)] == ["", "", ""]
