"""Quitting, logging out and a second window lose no work, and leave no data lying about."""

import os
import stat
import subprocess
import sys
import time
from unittest.mock import Mock

import pytest
from PySide6.QtWidgets import QApplication

from covey.core.monitor import Monitor
from covey.project import load_project
from covey_desktop.support.copies import KEPT_DAYS, abandoned_copies
from tests.desktop.using import PENGUINS, User


@pytest.fixture
def slow_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: time.sleep(0.2))


@pytest.fixture
def two_windows(worked, qtbot, settle, monkeypatch):
    path = worked.export("save", "work.covey")
    second = User(qtbot, settle, worked.folder, monkeypatch)
    second.open(path)
    yield worked, second, path
    second.leave()


def saved(path):
    return [(run.clustering.clusters, run.name_of(0)) for run in load_project(path, Monitor()).runs]


def test_two_windows_on_one_project_keep_each_other_s_runs(two_windows):
    first, second, path = two_windows
    first.run(k=4)
    first.give("save")
    second.run(k=5)
    second.give("save")
    assert [k for k, _ in saved(path)] == [2, 3, 5, 4]
    assert "1 run" in second.banner
    assert len(second.lines("runs")) == 4
    assert not second.window.isWindowModified()
    first.session.remove(first.session.history[0])
    first.give("save")
    assert sorted(k for k, _ in saved(path)) == [3, 4, 5]


def test_a_name_typed_in_either_window_is_kept(two_windows):
    first, second, path = two_windows
    for user, name in ((first, "Students"), (second, "Pupils")):
        user.session.rename(0, name)
        user.give("save")
    assert saved(path)[1:] == [(3, "Pupils"), (3, "Students")]


def test_a_project_that_another_program_replaced_is_not_saved_over(worked):
    path = worked.export("save", "work.covey")
    path.write_text("precious")
    worked.session.rename(0, "Students")
    worked.give("save")
    assert path.read_text() == "precious"
    assert "another name" in worked.banner
    assert worked.window.isWindowModified()


def test_quit_from_the_dock_asks_about_unsaved_work(worked):
    QApplication.closeAllWindows()  # which is what Qt does on the Dock's Quit
    assert worked.window.isVisible()
    path = worked.choose_file(worked.folder / "work.covey")
    worked.press("unsaved-ok")
    assert not worked.window.isVisible()
    assert saved(path)[-1] == (3, "Young")


@pytest.mark.parametrize("may_ask", [True, False])
def test_a_log_out_keeps_a_copy_and_asks_if_it_may(worked, may_ask):
    manager = Mock(allowsInteraction=lambda: may_ask)
    worked.window.before_log_out(manager)
    (copy,) = (worked.folder / "covey-home" / "recovery").glob("*.covey")
    assert saved(copy)[-1] == (3, "Young")
    assert manager.cancel.called == worked.sees("unsaved-ok") == may_ask


@pytest.mark.parametrize("ending", ["log-out", "signal"])
def test_saves_under_way_are_finished_before_the_process_ends(worked, slow_disk, ending):
    for name in ("first.covey", "second.covey"):
        path = worked.choose_file(worked.folder / name)
        worked.workspace.projects.save_as()
    if ending == "log-out":
        worked.window.before_log_out(manager := Mock())
        assert not manager.cancel.called
    else:
        assert worked.window.wind_up(60_000)
    assert saved(path) == saved(worked.folder / "first.covey")
    assert abandoned_copies() == []


@pytest.mark.skipif(sys.platform == "win32", reason="there the profile's folder is private")
def test_other_users_can_read_neither_recovery_copies_nor_the_recent_files(worked):
    home = worked.folder / "covey-home"
    (home / "recovery").mkdir(mode=0o755, exist_ok=True)
    worked.workspace.projects.secure()
    assert "shoppers.csv" in (home / "settings.ini").read_text()
    for each in ("recovery", "settings.ini"):
        assert not (home / each).stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)


def test_an_old_recovery_copy_is_deleted(worked):
    assert worked.window.wind_up(60_000)
    (copy,) = abandoned_copies()
    long_ago = time.time() - (KEPT_DAYS + 1) * 86_400
    os.utime(copy.path, (long_ago, long_ago))
    assert abandoned_copies() == []
    assert list(copy.path.parent.iterdir()) == []


QUITTING = """
import os, signal, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow
from covey_desktop.main import main

def steps(window):
    while not (window.loader.done and window.workspace.session.run):
        yield
    window.workspace.session.rename(0, "Young")
    QApplication.quit()  # the event that the Dock's Quit sends
    yield
    print(window.isVisible(), *(each.objectName() for each in window.findChildren(QDialog)))
    os.kill(os.getpid(), signal.SIGTERM)

def watched(*_, exec_=QApplication.exec):
    script = steps(next(w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow)))
    timer = QTimer(interval=20)
    timer.timeout.connect(lambda: next(script, None))
    timer.start()
    return exec_()

QApplication.exec = watched
main(["open", sys.argv[1], "--method", "kmeans"])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="there a log-out sends no signal")
def test_the_real_process_asks_on_quit_and_keeps_a_copy_when_told_to_end():
    command = [sys.executable, "-c", QUITTING, PENGUINS]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert done.stdout.split() == ["True", "unsaved-dialog"], done.stderr
    (copy,) = abandoned_copies()
    assert saved(copy.path) == [(3, "Young")]
