"""Getting a table into shape in the window, and coming back to it next month."""

import gzip
import threading
from datetime import datetime

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from covey.data.steps import Transpose
from covey_desktop.support.samples import JOBS
from tests.desktop.using import rows_of
from tests.shared_data import shared_file
from tests.tables import ORDERS


def values(user, name):
    return user.session.dataset.table.column(name).numbers.tolist()


def cells(user, name):
    columns = user.find(name).cells.columns
    return {each.name: each.texts(range(len(each))) for each in columns}


def previewed(user, step):
    user.qtbot.wait(200)  # a preview waits for typing to end
    user.wait()
    return user.text(f"{step}-outcome")


def steps(user):
    return [each.text() for each in user.find("steps").findChildren(QLabel) if each.isVisible()]


def keep_paid(user):
    user.give("filter")
    user.pick("filter-column", 3)
    user.type("filter-value", "Paid")
    user.press("filter-ok")


def test_grouping_keeps_the_filter_and_each_step_is_edited_removed_and_undone(user):
    user.open(user.write("orders.csv", ORDERS))
    keep_paid(user)
    user.give("group")
    user.pick("group-by", "customer")
    user.pick("group-shares", "kind")
    assert "into 3" in previewed(user, "group")
    assert "Share of tea" in cells(user, "group-preview")
    user.press("group-ok")
    assert values(user, "Sum of amount") == [60, 13, 2.5]
    assert len(steps(user)) == 2

    user.press("edit-step-1")
    user.type("group-as_of", "2025-02-20")
    user.find("group-sums").fill()
    user.find("group-sums").list.findItems("amount", Qt.MatchFlag.MatchExactly)[0].setCheckState(
        Qt.CheckState.Checked
    )
    user.press("group-ok")
    assert values(user, "Sum of amount") == [30, 5.5, 2.5]
    user.press("remove-step-0")
    assert values(user, "Sum of amount") == [1030.5, 5.5, 2.5]
    for _ in range(3):
        user.give("undo")
    assert user.sees("remove-filter")
    assert not user.sees("steps")


def test_swapping_leaves_out_the_unticked_columns_and_the_rows_left_out(user):
    user.open()
    user.click_line("columns", 1, x=14)
    user.session.select([0])
    user.press("leave-out")
    user.give("transpose")
    table = user.session.dataset.table
    assert table.columns[0].texts(range(len(table))) == ["spend", "visits"]
    assert table.names[1:3] == ["C001", "C002"]


def test_a_formula_is_previewed_as_it_is_typed_and_a_bad_one_loses_nothing(worked):
    labels = worked.session.run.labels
    worked.give("compute")
    worked.type("compute-column", "double")
    worked.type("compute-formula", "2 * [agee]", Qt.Key.Key_End)
    assert "agee" in previewed(worked, "compute")
    assert not worked.find("compute-ok").isEnabled()
    worked.type("compute-formula", "2 * ", Qt.Key.Key_End)
    worked.pick("compute-columns", "[age]")
    previewed(worked, "compute")
    shown = cells(worked, "compute-preview")
    assert float(shown["double"][0]) == 2 * float(shown["age"][0])
    worked.press("compute-ok")
    assert values(worked, "double") == pytest.approx(2 * np.array(values(worked, "age")))
    assert np.array_equal(worked.session.run.labels, labels)
    assert worked.session.run.name_of(0) == "Young"
    assert not worked.sees("run-again")


def test_a_step_that_a_later_one_needs_is_not_removed(user):
    user.open()
    for name, formula in (("half", "[age] / 2"), ("quarter", "[half] / 2")):
        user.give("compute")
        user.type("compute-column", name)
        user.type("compute-formula", formula)
        user.press("compute-ok")
    user.press("remove-step-0")
    assert "half" in user.banner
    assert len(steps(user)) == 2


def test_categories_are_merged_and_a_long_table_is_pivoted(user):
    user.open(user.write("orders.csv", ORDERS))
    user.give("recode")
    user.pick("recode-column", "status")
    user.find("recode-names").selectAll()
    user.press("recode-merge")
    assert previewed(user, "recode").startswith("1 category")
    user.press("recode-ok")
    assert len(user.session.dataset.table.column("status").levels) == 1
    user.give("pivot")
    for name, value in {"row": "customer", "column": "kind", "value": "amount"}.items():
        user.pick(f"pivot-{name}", value)
    user.press("pivot-ok")
    assert values(user, "tea") == [1041, 0, 2.5]


def test_readings_become_days_in_one_click_and_the_wide_steps_are_listed(user):
    user.open(next(each.path for each in JOBS if each.file_name == "readings.csv"))
    user.press("take-suggestion")
    assert (len(user.session.dataset), len(user.used)) == (182, 24)
    user.give("most-variable")
    user.type("wide-most_variable", "5")
    user.pick("wide-scale_rows", "center")
    user.press("wide-ok")
    assert len(user.session.prepared.columns) == 5
    assert steps(user)[1:] == ["Each row is centred.", "The 5 most variable columns are used."]
    user.press("remove-most_variable")
    assert len(user.session.prepared.columns) == 24


def test_a_step_runs_off_the_gui_thread_and_stops(user, monkeypatch):
    def endless(step, dataset, monitor):
        assert threading.current_thread() is not threading.main_thread()
        while True:
            monitor.progress(1, 2)
            threading.Event().wait(0.005)

    monkeypatch.setattr(Transpose, "apply", endless)
    user.open()
    dataset = user.session.dataset
    user.window.commands.give("transpose")
    user.qtbot.waitUntil(lambda: user.find("activity-progress").value() > 0)
    user.press("activity-stop")
    assert user.session.dataset is dataset


def test_reading_the_file_again_repeats_the_steps(user):
    user.open(user.write("orders.csv", ORDERS))
    user.give("group")
    user.pick("group-by", "customer")
    user.press("group-ok")
    user.give("reading")
    user.type("reading-footer", "1")
    user.press("reading-ok")
    assert values(user, "Sum of amount") == [1060.5, 13]


def test_superstore_goes_from_order_lines_to_named_segments_and_next_month_s_movers(user):
    heading, *lines = gzip.decompress(
        shared_file("work/superstore.csv.gz").read_bytes()
    ).splitlines()
    days = [datetime.strptime(line.split(b";")[2].decode(), "%d.%m.%Y") for line in lines]
    earlier = [
        line for line, day in zip(lines, days, strict=True) if day < max(days).replace(day=1)
    ]
    for name, some in (("november", earlier), ("december", lines)):
        (user.folder / f"{name}.csv").write_bytes(b"\n".join([heading, *some]))
    orders = {}
    for cells_of_line in (line.split(b";") for line in earlier):
        orders.setdefault(cells_of_line[5].decode(), set()).add(cells_of_line[1])

    user.open(user.folder / "november.csv")
    assert "Customer ID" in user.text("suggestion-words")
    user.press("take-suggestion")
    assert user.used == ["Number of orders", "Days since last order", "Sum of Sales"]
    ids = user.session.dataset.table.column("Customer ID").texts(range(len(orders)))
    assert values(user, "Number of orders") == [len(orders[each]) for each in ids]
    user.press("find-groups")
    labels = user.session.run.labels
    days_since = np.array(values(user, "Days since last order"))
    lapsed = int(np.argmax([days_since[labels == k].mean() for k in range(labels.max() + 1)]))
    user.session.rename(lapsed, "Lapsed")

    # The second file knows who unsubscribed: here, just the lapsed. It lacks three customers.
    newsletter = [
        f"{each},{'Unsubscribed' if label == lapsed else 'Reads it'}"
        for each, label in zip(ids, labels, strict=True)
    ]
    user.choose_file(user.write("crm.csv", "\n".join(["Client,Newsletter", *newsletter[:2:-1]])))
    user.give("join")
    assert (user.find("join-on").value, user.find("join-to").value) == ("Customer ID", "Client")
    assert f"{len(ids) - 3} of {len(ids)} rows" in user.text("join-outcome")
    user.press("join-ok")
    assert np.array_equal(user.session.run.labels, labels)
    assert "Newsletter" not in user.used
    assert "Unsubscribed" in user.session.profiles.clusters[lapsed].sentence

    user.choose_file(user.folder / "december.csv")
    user.give("assign")
    movers = cells(user, "movers-table")
    assert user.text("movers-sentence").startswith(f"{len(movers['Now'])} rows")
    ordered = {line.split(b";")[5].decode() for line in set(lines) - set(earlier)}
    woken = {
        who
        for who, was in zip(movers["Customer ID"], movers["Before"], strict=True)
        if was == "Lapsed"
    }
    assert len(woken & ordered) > 0.9 * len(woken) > 5
    flow = user.find("movers-flow")
    flow.chosen.emit(
        0, lapsed, flow.stages[1].names.index(movers["Now"][movers["Before"].index("Lapsed")])
    )
    assert set(cells(user, "movers-table")["Before"]) == {"Lapsed"}
    placed = user.choose_file(user.folder / "placed.csv")
    user.press("assign-ok")
    assert len(rows_of(placed)) == 793

    user.choose_file(user.folder / "december.csv")
    user.give("repeat")
    assert (user.text("data-name"), len(steps(user))) == ("december.csv", 2)
    assert "Lapsed" in [line.title for line in user.lines("clusters")]
    user.give("undo")
    assert user.text("data-name") == "november.csv"
