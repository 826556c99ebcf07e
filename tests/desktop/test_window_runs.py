"""From a file to clusters: running, watching, stopping, and going back."""

import re
import threading

import numpy as np
import pytest
from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QLabel, QLineEdit

from covey.algorithms.catalog import CATALOG
from covey.algorithms.kmeans import KMeans
from covey.core.monitor import Snapshot
from covey.core.params import settings_of
from covey_desktop.state.iteration_history import IterationHistory
from tests.desktop.using import PENGUINS, rows_of
from tests.shared_data import shared_file

COUNTED = re.compile(r"\d+ clusters")


@pytest.fixture
def endless(monkeypatch):
    """k-means reports two iterations, then goes on until it is stopped or let through."""
    real, gate = KMeans.run, threading.Event()

    def run(self, space, monitor):
        for step in range(2):
            labels = np.arange(len(space), dtype=np.int32) % (step + 2)
            monitor.snapshot(lambda s=step, x=labels: Snapshot(s, x, objective=9.0 - s, moved=7))
        monitor.progress(1, 4)
        while not gate.wait(0.005):
            monitor.check()
        return real(self, space, monitor)

    monkeypatch.setattr(KMeans, "run", run)
    return gate


@pytest.mark.parametrize(("name", "k"), [("penguins.csv", 3), ("Mall_Customers.csv", 5)])
def test_a_file_goes_to_live_k_means_a_dendrogram_and_exported_labels(user, name, k):
    source = shared_file(f"tables/{name}")
    user.open(source)
    user.type("cluster-count", str(k))
    user.press("run")
    assert user.status.startswith(f"{k} clusters")
    assert len(user.session.iterations) > 1
    assert user.sees("replay")

    user.pick("method", "agnes")
    user.type("cluster-count", str(k), Qt.Key.Key_Return)
    view = user.workspace.views.show_view("dendrogram")
    user.wait()
    assert view.ready

    rows, original = rows_of(user.export("export-labels", "out.csv")), rows_of(source)
    assert [{key: row[key] for key in original[0]} for row in rows] == original
    expected = [str(label + 1) if label >= 0 else "" for label in user.session.run.labels]
    assert [row["cluster"] for row in rows] == expected
    assert set(expected) - {""} == {str(label) for label in range(1, k + 1)}


def test_find_groups_gives_a_verdict_reasons_and_named_clusters(user):
    user.open()
    assert not COUNTED.search(user.status)
    user.press("find-groups")
    assert user.sizes == [30, 20, 10]
    assert user.text("headline") == "3 clusters"
    assert user.text("verdict") == user.session.assessment.judgement.headline
    assert user.session.run.clustering.explanation in user.text("why")
    names = [each.name for each in user.session.profiles.clusters]
    assert [line.title for line in user.lines("clusters")] == names
    assert user.lines("clusters")[0].figure == "30 · 50%"


def test_a_runner_up_is_a_click_away_and_so_is_the_way_back(user):
    user.open(PENGUINS)
    user.press("find-groups")
    picked, candidates = user.session.entry, user.session.candidates
    user.find("summary-tabs").setCurrentIndex(1)
    user.click_line("candidates", 1)
    assert len(user.sizes) == candidates[1].clusters
    assert user.text("auto-options") == "Options"
    assert [line.marked for line in user.lines("candidates")][:2] == [False, True]
    user.click_line("candidates", 0)
    assert user.session.entry is picked
    user.click_line("candidates", 1)
    assert len(user.session.history) == 2


def test_iterations_show_live_and_clusters_are_counted_only_at_the_end(user, endless, qtbot):
    user.open()
    user.press("run", wait=False)
    qtbot.waitUntil(
        lambda: user.session.snapshot is not None and user.session.snapshot.iteration == 1
    )
    qtbot.waitUntil(lambda: user.sees("replay") and user.find("progress").value() > 0)
    assert user.session.labels.max() == 2
    assert user.find("replay").curve == [9.0, 8.0]
    assert "7 rows moved" in user.text("replay-caption")
    assert not COUNTED.search(user.status)
    assert not user.can("export-labels")
    endless.set()
    user.wait()
    assert user.status.startswith("3 clusters")


def test_stop_brings_back_the_run_before(user, endless, qtbot):
    user.open()
    user.run("agnes", k=2)
    before = user.session.entry
    user.pick("method", "kmeans")
    user.press("run", wait=False)
    qtbot.waitUntil(lambda: user.session.snapshot is not None, timeout=60_000)
    user.press("stop")
    assert user.session.entry is before
    assert user.session.history == [before]
    assert user.status == "Stopped"
    assert not user.find("stop").isEnabled()


def test_changing_the_data_during_a_run_leaves_no_stale_result(user, endless):
    user.open()
    user.press("run", wait=False)
    user.click_line("columns", 1, x=14)
    endless.set()
    user.wait()
    assert not user.session.running
    assert user.session.history == []


@pytest.mark.parametrize("command", ["close", "quit"])
def test_closing_during_a_run_saves_the_runs_before_it_and_ends_the_work(user, endless, command):
    user.open()
    user.run("agnes", k=3)
    user.session.start(KMeans(k=2))
    path = user.choose_file(user.folder / "work.covey")
    user.window.commands.give(command)
    user.press("unsaved-ok", wait=False)
    user.qtbot.waitUntil(
        lambda: user.session.dataset is None or not user.window.isVisible(), timeout=60_000
    )
    assert user.window.wind_up(60_000)
    user.open(path)
    assert [each.run.recipe.method.name for each in user.session.history] == ["agnes"]


def test_a_question_about_clusters_is_withdrawn_when_they_change(user):
    user.open()
    user.run("agnes", k=4)
    for command, k in (("merge", 3), ("split", 2)):
        user.session.adjust(k=k)
        user.give(command)
        assert len(user.sizes) == k
        assert user.dialog is None


def test_the_slider_replays_the_iterations(user, qtbot):
    user.open(PENGUINS)
    user.run(k=4, init="random", restarts=1)
    slider, final = user.find("replay"), user.session.labels
    qtbot.keyClick(slider, Qt.Key.Key_Home)
    assert user.session.replay_index == 0
    assert not np.array_equal(user.session.labels, final)
    assert user.text("replay-caption").startswith("Step 1 of")
    user.press("replay-play", wait=False)
    qtbot.waitUntil(lambda: user.session.replay_index is None, timeout=60_000)
    assert user.session.labels is final


def test_a_replay_past_its_bound_keeps_its_ends_and_its_whole_curve():
    iterations = IterationHistory(bound=10_000)
    for step in range(101):
        iterations.add(Snapshot(step, np.full(1000, step % 3, np.int32), objective=float(step)))
    assert iterations.size <= 10_000
    assert iterations.curve() == list(range(101))
    assert (iterations.step_of(0), iterations.step_of(len(iterations) - 1)) == (0, 100)


def test_a_refusal_is_said_plainly_and_loses_nothing(user):
    user.open()
    user.run(k=3)
    user.type("cluster-count", "61", Qt.Key.Key_Return)
    assert "60" in user.banner
    assert not COUNTED.search(user.status)
    assert user.sizes == [30, 20, 10]
    user.press("kmeans-advanced")
    user.type("kmeans-tol", "soon", Qt.Key.Key_Return)
    assert "must be a number" in user.banner


def test_every_method_has_a_form_that_gives_its_defaults(user):
    user.open()
    for name, method in CATALOG.items():
        if name != "auto":
            user.pick("method", name)
            assert user.workspace.method.form.algorithm(None) == method.load()()
            assert user.text("method-advice") == method.advice
            for setting in settings_of(method.load()).values():
                control = user.window.findChild(QObject, f"{name}-{setting.name}")
                assert setting.kind is object or control.accessibleName() == setting.param.label


def test_the_history_goes_back_with_the_columns_and_settings_of_each_run(user):
    user.open()
    user.run(k=2)
    user.click_line("columns", 3, x=14)
    assert user.sees("run-again")
    user.run(k=3)
    assert not user.sees("run-again")
    user.click_line("runs", 1)
    assert user.status.startswith("2 clusters")
    assert user.find("cluster-count").value() == 2
    assert "visits" in user.used
    user.window.findChild(QObject, "action-remove-run").trigger()
    assert [line.figure for line in user.lines("runs")] == ["#2"]
    user.give("undo")
    assert [line.figure for line in user.lines("runs")] == ["#2", "#1"]


def test_a_cluster_is_renamed_everywhere_and_the_name_can_be_undone(user, qtbot):
    user.open()
    user.run(k=3)
    suggested = user.session.run.name_of(1)
    user.click_line("clusters", 1)
    assert user.session.selection.tolist() == np.flatnonzero(user.session.run.labels == 1).tolist()
    user.give("rename")
    editor = user.find("clusters").findChild(QLineEdit)
    editor.setText("<b>Big & bold")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    user.wait()
    names = [row["cluster name"] for row in rows_of(user.export("export-labels", "out.csv"))]
    assert names.count("<b>Big & bold") == 20
    user.give("undo")
    assert user.lines("clusters")[1].title == suggested


def test_clusters_are_merged_divided_and_brought_back(user):
    user.open()
    user.session.change_preparation(
        user.session.preparation.with_columns("visits", role="ignore"), "change columns"
    )
    user.run(k=3)
    user.give("merge")
    for line in (1, 2):
        user.click_line("merge-clusters", line)
    user.press("merge-ok")
    assert user.sizes == [30, 30]

    user.give("split")
    user.pick("split-cluster", int(user.session.run.labels[-1]))
    user.pick("split-method", "kmeans")
    user.type("split-k", "2")
    user.press("split-ok")
    assert user.sizes == [30, 20, 10]
    user.give("undo")
    assert user.sizes == [30, 30]
    user.give("redo")
    assert len(user.sizes) == len(user.session.history) == 3


def test_two_runs_are_compared(user):
    user.open()
    user.run(k=2)
    assert not user.can("compare")
    user.run(k=3)
    user.press("compare")
    assert user.find("compare-first").value is user.session.history[0]
    assert any("moved" in each.text() for each in user.dialog.findChildren(QLabel))


def test_runs_are_told_apart_by_their_settings(user):
    user.open()
    user.run("agnes", k=3)
    user.run("agnes", k=3, linkage="average")
    user.click_line("columns", 3, x=14)
    user.run("agnes", k=3, linkage="average")
    third, second, first = (line.detail for line in user.lines("runs"))
    assert first == user.session.history[0].assessment.judgement.headline
    assert second.startswith("Linkage: Average")
    assert third == f"without visits · {second}"
