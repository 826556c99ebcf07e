"""Batteries, titles, orders and one-click remedies, in the real window."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt

FAULTS = Path(__file__).parents[1] / "faults"
TICK, ARROW = 14, -12


def table(user, names, rows):
    lines = [",".join(map(str, line)) for line in (names, *rows)]
    user.open(user.write("table.csv", "\n".join(lines)))


def test_a_battery_is_one_line_that_ticks_and_unfolds(user):
    user.open(FAULTS / "values" / "wide-survey.csv")
    assert [line.title for line in user.lines("columns")] == ["Q1 – Q60", "Age"]
    user.click_line("columns", 0, TICK)
    assert user.used == []
    user.click_line("columns", 0, ARROW)
    user.click_line("columns", 2, TICK + 14)
    assert user.used == ["Q2"]
    assert user.lines("columns")[0].detail == "60 questions · 1 used"


def test_renaming_a_column_reaches_the_run_on_show_and_can_be_undone(user):
    user.open()
    user.run(k=3)
    user.click_line("columns", 2)
    user.type("column-title", "Outlay")
    assert user.session.run.prepared.title_of("spend") == "Outlay"
    assert len(user.session.history) == 1
    user.give("undo")
    assert user.session.run.prepared.title_of("spend") == "Spend"


def test_the_answers_of_two_columns_are_put_in_order_at_once(user):
    table(
        user,
        ["food", "music"],
        np.random.default_rng(0).choice(["blah", "eh", "wow", "yuck"], (30, 2)),
    )
    user.click_line("columns", 0)
    user.click_line("columns", 1, modifier=Qt.KeyboardModifier.ShiftModifier)
    user.press("column-order")
    answers = user.find("order-answers")
    answers.item(1).setCheckState(Qt.CheckState.Unchecked)
    answers.setCurrentRow(3)
    for _ in range(3):
        user.press("order-up")
    user.press("order-ok")
    assert {each.column.levels for each in user.session.plan} == {("yuck", "blah", "wow")}


def test_a_likely_weight_is_one_click(user):
    user.open(FAULTS / "values" / "weights.csv")
    user.run(k=2)
    user.workspace.summary.notices.findChild(object, "remedy-weight").click()
    user.wait()
    assert sorted(user.session.run.shares) == [0.25, 0.75]


def test_curves_are_compared_by_one_control_that_only_a_series_shows(user):
    user.open()
    assert not user.sees("prepare-curves")
    table(
        user,
        ["name", *range(2001, 2021)],
        [
            [f"n{at}", *line]
            for at, line in enumerate(np.random.default_rng(0).normal(size=(30, 20)).round(2))
        ],
    )
    user.pick("prepare-curves", "shifts")
    assert user.session.prepared.space.metric == "dtw"


def test_one_command_clusters_the_columns(user):
    random = np.random.default_rng(0)
    traits = np.repeat(random.normal(size=(200, 2)), 4, axis=1) * ([1, -1] * 4)
    table(user, list("abcdefgh"), (traits + random.normal(0, 0.3, traits.shape)).round(2))
    user.give("cluster-columns")
    assert user.session.run.labels.tolist() in ([0] * 4 + [1] * 4, [1] * 4 + [0] * 4)
