"""The command, the keyboard, the look, the help, and faults."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QFileOpenEvent, QGuiApplication, QPalette, QTextDocument
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from covey import cli
from covey.algorithms.kmeans import KMeans
from covey.kernels.compiler import FROZEN_ARGUMENT
from covey_desktop.dialogs import manual
from covey_desktop.main import COMPILER_ARGUMENT
from covey_desktop.support.focus import controls_in
from covey_desktop.support.samples import JOBS
from covey_desktop.support.theme import DARK, LIGHT
from tests.desktop.using import PENGUINS, shoppers

CHECKOUT = Path(__file__).parents[2]


def python(*words, **environment):
    return subprocess.run(
        [sys.executable, *map(str, words)],
        cwd=CHECKOUT,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=False,
    )


def covey(*words, before="", after="", **environment):
    code = (
        f"import sys\n{before}\nfrom covey_desktop.main import main\ns = main()\n{after}\nexit(s)"
    )
    return python("-c", code, *words, **environment)


def test_covey_open_shows_the_window_before_any_heavy_import_and_then_the_clusters():
    options = ("--method", "kmeans", "--set", "k=4")
    done = python("-m", "tests.desktop.probe", "result", "open", PENGUINS, *options)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    facts = json.loads(done.stdout)
    assert facts["heavy"] == []
    assert facts["status"].startswith("4 clusters")
    assert not (Path(os.environ["COVEY_HOME"]) / "recovery").exists()


def test_a_wrong_setting_on_the_command_line_still_opens_the_file(user):
    user.window.open_as_asked(cli.parse(["open", str(PENGUINS), "--set", "colour=red"]))
    user.wait()
    assert "colour" in user.banner
    assert len(user.session.dataset) == 344


def test_the_commands_without_a_window_do_not_import_qt():
    done = covey("inspect", PENGUINS, after="assert 'PySide6' not in sys.modules")
    assert done.returncode == 0, done.stderr
    assert COMPILER_ARGUMENT == FROZEN_ARGUMENT


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux leaves Qt's libraries to the user")
@pytest.mark.parametrize(
    "fault", [{"QT_QPA_PLATFORM": "absent"}, {"before": "sys.modules['PySide6.QtGui'] = None"}]
)
def test_if_qt_cannot_start_the_packages_to_install_are_named(fault):
    done = covey(**fault)
    assert done.returncode == 1
    assert "apt install libegl1" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_finder_hands_over_a_file(qapp, qtbot):
    with qtbot.waitSignal(qapp.file_opened) as handed:
        qapp.event(QFileOpenEvent(str(PENGUINS)))
    assert handed.args == [PENGUINS]


def test_tab_reaches_every_control_in_order_and_each_has_its_names(user, qtbot):
    user.open(PENGUINS)
    user.run(k=3)
    user.click_line("columns", 2)
    user.press("kmeans-advanced")
    controls = list(controls_in(user.window.centralWidget()))
    assert [each for each in controls if not (each.objectName() and each.accessibleName())] == []
    buttons = [each for each in user.window.findChildren(QAbstractButton) if each.isVisible()]
    assert {each for each in buttons if each.isEnabled() and each.accessibleName()} <= {*controls}
    # Within a row of buttons of which one is down, the arrow keys move.
    controls = [c for c in controls if c not in buttons or not c.group() or c.isChecked()]
    controls[0].setFocus()
    visited = []
    for _ in controls:
        visited.append(QApplication.focusWidget())
        qtbot.keyClick(visited[-1], Qt.Key.Key_Tab)
    assert [each.objectName() for each in visited] == [each.objectName() for each in controls]


def test_the_keyboard_alone_finds_groups_and_moves_between_panels(user, qtbot):
    user.open()
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    user.wait()
    assert user.session.run.recipe.method.name == "auto"
    qtbot.keyClick(user.window, Qt.Key.Key_F6)
    assert user.workspace.runs.isAncestorOf(QApplication.focusWidget())
    qtbot.keyClick(user.window, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert user.session.run is None


def test_no_two_commands_share_a_shortcut(user):
    actions = user.window.commands.actions.values()
    keys = [
        each.toString() for action in actions for each in action.shortcuts() if not each.isEmpty()
    ]
    assert len(keys) == len(set(keys))


def test_the_window_fits_a_small_screen_and_markup_stays_text(user):
    name = "<b>=1+1 " + "long " * 60
    user.open(user.write("<i>odd.csv", shoppers().replace("spend", name)))
    user.press("find-groups")
    user.click_line("columns", 2)
    for fold in ("prepare-advanced", "kmeans-advanced", "auto-options"):
        user.press(fold)
    assert user.window.size().toTuple() == (1280, 720)
    for name in ("find-groups", "run", "export", "columns", "runs", "clusters"):
        control = user.find(name)
        assert control.visibleRegion().boundingRect() == control.rect(), name
    marked_up = [each for each in user.window.findChildren(QLabel) if "<" in each.text()]
    assert {each.textFormat() for each in marked_up} == {Qt.TextFormat.PlainText}


def test_the_look_turns_dark_and_is_remembered(user):
    assert user.window.palette().color(QPalette.ColorRole.Window).name() == LIGHT.window
    user.give("look-dark")
    user.leave()
    user.launch()
    assert user.window.commands.actions["look-dark"].isChecked()
    assert user.window.grab().toImage().pixelColor(5, 300).name() == DARK.window


def test_about_shows_the_licences(user):
    user.give("about")
    parts = [line.title.lower() for line in user.lines("about-parts")]
    assert {"numba", "llvmlite", "pyqtgraph", "shiboken6"} <= set(parts)
    assert "pytest" not in parts
    user.click_line("about-parts", parts.index("numpy"))
    assert "Redistribution" in user.find("about-licence").toPlainText()


def test_the_manual_opens_offline_and_follows_its_links(user, monkeypatch):
    user.write("README.md", "# Manual\n\n[Second](z.md#far-down), [third](a.md)\n")
    user.write("a.md", "# Third\n")
    user.write("z.md", "# Second\n\n" + "Words.\n\n" * 200 + "## Far down\n\n| a |\n|---|\n| b |\n")
    monkeypatch.setattr(manual, "manual_folder", lambda: user.folder)
    user.give("manual")
    assert [line.title for line in user.lines("manual-contents")] == ["Manual", "Second", "Third"]
    page = user.find("manual-text")
    page.anchorClicked.emit("z.md#far-down")
    assert page.textCursor().block().text() == "Far down"


@pytest.mark.parametrize("name", ["first-analysis.md", "jobs/survey.md"])
def test_the_manual_shows_its_pages_with_their_pictures(user, name):
    user.give("manual")
    assert {each.title for each in JOBS} <= {each.title for each in user.lines("manual-contents")}
    page = user.find("manual-text")
    page.anchorClicked.emit(name)
    names = re.findall(r'<img src="(.+?)"', page.toHtml())
    assert len(names) >= 2
    for each in names:
        picture = page.document().resource(QTextDocument.ResourceType.ImageResource, QUrl(each))
        assert 600 < picture.width() <= 700, each


def test_a_fault_is_shown_once_and_logged_and_the_work_survives(user, monkeypatch):
    user.open()
    user.run(k=3)
    monkeypatch.setattr(sys, "excepthook", lambda _, error, __: user.window.report_fault(error))
    monkeypatch.setattr(KMeans, "run", lambda *_: 1 / 0)
    for _ in range(2):
        user.run(k=2)
    user.press("fault-copy")
    assert QGuiApplication.clipboard().text().count("ZeroDivisionError") == 1
    assert "ZeroDivisionError" in (user.folder / "faults.log").read_text()
    assert user.session.run.clustering.clusters == 3
    assert any((user.folder / "covey-home" / "recovery").glob("*.covey"))
