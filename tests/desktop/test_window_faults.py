"""When the disk, the files or the process fail, nothing is lost and the message is plain."""

import errno
import os
import platform
import subprocess
import sys
import weakref
from functools import partial
from pathlib import Path

import psutil
import pytest

from covey.core.monitor import Monitor
from covey.project import load_project
from covey_desktop.support.copies import abandoned_copies
from covey_desktop.support.freeing import free_memory
from covey_desktop.views.view import View
from tests.desktop.using import PENGUINS, rows_of, shoppers

WRITTEN = {
    "save-as": "work.covey",
    "export-labels": "rows.csv",
    "export-workbook": "book.xlsx",
    "export-report": "report.html",
    "export-tree": "tree.nwk",
    "export-view": "view.png",
}

WORKING = """
import os, sys, time
from pathlib import Path
from covey.algorithms.kmeans import KMeans
from covey_desktop.app.application import start_application
from covey_desktop.app.main_window import MainWindow
from covey_desktop.support.worker import any_busy

application, window, source = start_application(), MainWindow(), Path(sys.argv[1])
def after(work):
    work()
    while not window.loader.done or any_busy():
        application.processEvents()
        time.sleep(0.005)
after(lambda: window.open_path(source))
workspace = window.workspace
session, projects = workspace.session, workspace.projects
after(lambda: session.start(KMeans(k=3)))
"""
KILLED_WHILE_SAVING = """
projects.path = source.with_name("work.covey")
after(projects.save)
after(lambda: session.rename(0, "Young"))
after(projects.keep_copy)
os.fsync = lambda _: os._exit(9)
after(projects.save)
"""
COPYING_AND_LEAVING_DURING_A_RUN = """
def endless(self, space, monitor):
    while True:
        monitor.check()
        time.sleep(0.005)
window.show()
after(lambda: workspace.views.show_view("table"))
after(workspace.views.current.copy)
KMeans.run = endless
session.start(KMeans(k=2))
assert window.wind_up(60_000)
print(application.clipboard().text())
"""
FAILING_IN_AN_OVERRIDE = """
workspace.views.current.catch_up = lambda: [][0]
sys.excepthook = lambda kind, *_: print("reported" if kind is IndexError else kind)
window.show()
"""


def in_another_process(script, source):
    command = [sys.executable, "-c", WORKING + script, source]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def failing(code):
    def fail(*_):
        raise OSError(code, "")

    return fail


@pytest.mark.parametrize(
    ("owner", "step", "code", "cause"),
    [
        (os, "fsync", errno.ENOSPC, "the disk is full"),
        (Path, "replace", errno.EACCES, "it is read-only, or open in another program"),
    ],
    ids=["full", "locked"],
)
def test_a_full_disk_or_a_locked_file_keeps_the_earlier_file_and_the_work(
    worked, owner, step, code, cause
):
    worked.wait()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, step, failing(code))
        for command, name in WRITTEN.items():
            earlier = worked.write(name, "precious")
            worked.export(command, name)
            assert worked.banner == f"{name} could not be saved: {cause}."
            assert earlier.read_text() == "precious"
        worked.session.rename(1, "Old")
        worked.workspace.projects.keep_copy()
        worked.wait()
        assert worked.text("activity").startswith("No recovery copy")
    assert not list(worked.folder.rglob(".covey-*"))
    assert worked.window.isWindowModified()
    project = load_project(worked.export("save", "work.covey"), Monitor())
    assert project.runs[-1].name_of(0) == "Young"


def test_the_work_goes_on_when_the_input_is_removed(worked):
    (worked.folder / "shoppers.csv").unlink()
    worked.give("reading")
    worked.type("reading-skip", "1")
    assert "shoppers.csv" in worked.text("reading-outcome")
    worked.press("reading-cancel")
    worked.run("agnes", k=2)
    for command, name in WRITTEN.items():
        assert worked.export(command, name).exists(), worked.banner
    assert len(rows_of(worked.folder / "rows.csv")) == 60


def test_a_process_killed_while_saving_leaves_the_project_whole_and_the_work_to_recover(user):
    source = user.write("shoppers.csv", shoppers())
    done = in_another_process(KILLED_WHILE_SAVING, source)
    assert done.returncode == 9, done.stderr
    (saved,) = load_project(user.folder / "work.covey", Monitor()).runs
    assert saved.name_of(0) != "Young"
    user.window.start_screen.refresh()
    user.wait()
    user.press("recover")
    assert user.lines("clusters")[0].title == "Young"
    assert user.window.isWindowModified()
    user.export("export-labels", "shoppers.csv")
    assert source.read_text() == shoppers()


def test_the_process_ends_cleanly_during_a_run_with_rows_on_the_clipboard(tmp_path):
    (source := tmp_path / "shoppers.csv").write_text(shoppers())
    done = in_another_process(COPYING_AND_LEAVING_DURING_A_RUN, source)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    assert "C059" in done.stdout
    (copy,) = abandoned_copies()
    assert len(load_project(copy.path, Monitor()).runs) == 1


def test_an_error_in_a_method_that_qt_calls_is_an_exception_and_not_a_crash(tmp_path):
    (source := tmp_path / "shoppers.csv").write_text(shoppers())
    done = in_another_process(FAILING_IN_AN_OVERRIDE, source)
    assert (done.returncode, done.stdout.strip()) == (0, "reported"), done.stderr


def test_no_view_of_the_earlier_data_is_shown_the_next(worked):
    views, woken = worked.workspace.views, []
    for name in [*views.names(), "map"]:
        views.show_view(name)
        worked.wait()
    for view in views.findChildren(View):
        view.refresh = partial(woken.append, view.name)
    worked.workspace.projects.give_up()
    worked.open(PENGUINS)
    assert woken == []
    assert views.current.ready


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs glibc")
def test_memory_freed_between_blocks_in_use_goes_back_to_the_system(qtbot):
    blocks = [b"x" * (64 << 10) for _ in range(1600)]
    blocks = blocks[::20]
    process = psutil.Process()
    before = process.memory_info().rss
    free_memory()
    qtbot.waitUntil(lambda: process.memory_info().rss < before - (50 << 20), timeout=30_000)


def test_a_dismissed_banner_lets_go_of_its_remedy(user):
    def remedy():
        pass

    user.window.banner.tell("No.", "Mend it", remedy)
    kept = weakref.ref(remedy)
    del remedy
    user.press("banner-close")
    assert kept() is None
