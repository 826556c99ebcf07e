"""Exports, projects, recovery, and never losing work."""

import numpy as np
import openpyxl
import pytest
from PySide6.QtGui import QCloseEvent, QGuiApplication, QImage

from covey_desktop.commands import recovery
from covey_desktop.support.copies import abandoned_copies
from tests.desktop.using import rows_of, shoppers


def test_every_export_is_written_with_the_names_on_show(worked):
    for command, name in (("export-labels", "rows.xlsx"), ("export-workbook", "book.xlsx")):
        book = openpyxl.load_workbook(worked.export(command, name))
        assert any("Young" in row for sheet in book for row in sheet.values)
    assert "Young" in worked.export("export-report", "report.html").read_text(encoding="utf-8")
    assert worked.export("export-report", "report.pdf").read_bytes().startswith(b"%PDF")
    assert worked.export("export-tree", "tree.nwk").read_text().count(",") == 59
    assert "<svg" in worked.export("export-view", "map.svg").read_text(encoding="utf-8")
    picture = QImage(str(worked.export("export-view", "map.png")))
    worked.give("copy-view")
    assert QGuiApplication.clipboard().image().width() > 1000
    assert picture.width() > 1000
    assert not worked.can("export-image")


def test_an_export_never_replaces_the_input_nor_a_file_the_dialog_did_not_ask_about(worked):
    source = worked.export("export-labels", "shoppers.csv")
    assert "file being read" in worked.banner
    assert source.read_text() == shoppers()
    earlier = worked.write("out.csv", "precious")
    worked.export("export-labels", "out")
    worked.press("replace-cancel")
    assert earlier.read_text() == "precious"
    worked.export("export-labels", "out")
    worked.press("replace-ok")
    assert len(rows_of(earlier)) == 60


def test_new_rows_are_assigned_and_the_odd_one_flagged(worked):
    new = worked.write("new.csv", "visits,spend,age\n5,101,21\n5,499,49\n5,9000,400\n")
    worked.choose_file(new)
    worked.give("assign")
    assert worked.lines("assign-counts")[0].title == "Young"
    out = worked.choose_file(worked.folder / "placed.csv")
    worked.press("assign-ok")
    assert [row["cluster"] for row in rows_of(out)][:2] == ["1", "2"]
    assert [row["unusual"] for row in rows_of(out)] == ["no", "no", "yes"]


def test_a_project_reopens_to_the_same_views_without_its_input(worked):
    worked.workspace.views.show_view("dendrogram")
    labels, names = worked.session.run.labels, worked.lines("clusters")
    project = worked.export("save", "work.covey")
    assert not worked.window.isWindowModified()
    worked.give("close")
    (worked.folder / "shoppers.csv").unlink()
    worked.open(project)
    assert np.array_equal(worked.session.run.labels, labels)
    assert worked.lines("clusters") == names
    assert worked.workspace.views.current.name == "dendrogram"
    assert len(worked.lines("runs")) == 2
    assert worked.status.startswith("3 clusters")
    assert not worked.window.isWindowModified()


@pytest.mark.parametrize(
    ("method", "settings"),
    [("dbscan", {}), ("spectral", {"k": 3}), ("gmm", {"k": 3}), ("optics", {}), ("hdbscan", {})],
)
def test_every_view_of_a_reopened_project_looks_as_it_did(user, method, settings):
    def pictures():
        views, found = user.workspace.views, {}
        for name in views.names():
            views.show_view(name)
            user.wait()
            found[name] = views.current_image()
        return found

    user.open()
    user.run(method, **settings)
    user.session.entry.iterations = None  # a project keeps the result, not the way to it
    user.workspace.views.current.restore({})
    before = pictures()
    project = user.export("save", "work.covey")
    user.give("close")
    user.open(project)
    after = pictures()
    assert list(after) == list(before)
    assert [name for name in before if after[name] != before[name]] == []


@pytest.mark.parametrize("closed", [True, False])
def test_a_save_that_waits_its_turn_keeps_what_was_on_show_when_it_was_asked_for(worked, closed):
    projects, other = worked.workspace.projects, None if closed else worked.session.dataset
    for name in ("first.covey", "second.covey"):
        project = worked.choose_file(worked.folder / name)
        projects.save_as()
    worked.session.load(other)  # as when a file that was being opened arrives
    projects.begin()
    worked.qtbot.waitUntil(project.exists, timeout=60_000)
    worked.wait()
    assert projects.path is None
    worked.open(project)
    assert worked.session.run.name_of(0) == "Young"


def test_a_damaged_project_gets_a_plain_message(worked):
    project = worked.export("save", "work.covey")
    project.write_bytes(project.read_bytes()[:500])
    worked.open(project)
    assert "damaged" in worked.banner
    assert worked.session.run.name_of(0) == "Young"


@pytest.mark.parametrize("command", ["close", "quit", "open"])
def test_unsaved_work_is_asked_about(worked, command):
    worked.give(command)
    worked.press("unsaved-cancel")
    assert worked.window.isVisible()
    assert worked.session.run.name_of(0) == "Young"
    worked.give(command)
    worked.press("unsaved-other")
    assert worked.session.run is None or not worked.window.isVisible()
    assert abandoned_copies() == []


def test_the_window_closes_only_once_the_save_has_worked(worked):
    for path in (None, worked.folder / "nowhere" / "work.covey"):
        worked.choose_file(path)
        QGuiApplication.sendEvent(worked.window.windowHandle(), QCloseEvent())  # the title bar's ×
        worked.press("unsaved-ok")
        assert worked.window.isVisible()
    assert "could not be saved" in worked.banner
    path = worked.choose_file(worked.folder / "work.covey")
    worked.give("quit")
    worked.press("unsaved-ok")
    assert path.exists()
    assert not worked.window.isVisible()


def test_a_copy_is_kept_while_there_is_unsaved_work_and_dropped_on_saving(user, monkeypatch, qtbot):
    monkeypatch.setattr(recovery, "COPY_DELAY_MS", 1)
    user.open()
    user.run(k=3)
    folder = user.folder / "covey-home" / "recovery"
    qtbot.waitUntil(lambda: any(folder.glob("[!.]*.covey")), timeout=60_000)
    assert abandoned_copies() == []
    user.export("save", "work.covey")
    assert list(folder.iterdir()) == []


def test_work_that_nobody_was_asked_about_is_offered_next_time(worked):
    first = worked.window
    first.hide()
    assert first.wind_up(60_000)
    worked.launch()
    first.deleteLater()
    worked.press("discard")
    assert not worked.sees("recover")
    assert abandoned_copies() == []
