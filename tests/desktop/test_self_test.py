import os
import subprocess
import sys

import pytest
from PIL import Image

from covey.algorithms.catalog import CATALOG
from covey.inputs.opening import OPEN_SUFFIXES
from covey_desktop.self_test import formats

# Other names for formats that are tried.
ALIASES = {".tab", ".dat", ".data", ".xlsm", ".ndjson", ".edgelist", ".ncol", ".mm"}


def self_test(home, *words, before=""):
    """In a process of its own, since it takes charge of the interpreter as the window does."""
    code = f"{before}\nimport sys; from covey_desktop.main import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "self-test", *map(str, words)]
    environment = os.environ | {"COVEY_HOME": str(home)}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_it_passes_saves_a_screenshot_and_leaves_the_settings_alone(tmp_path):
    done = self_test(tmp_path / "home", "--screenshot", tmp_path / "window.png")
    assert done.returncode == 0, done.stdout + done.stderr
    assert all(f"ok      Runs {method.title} " in done.stdout for method in CATALOG.values())
    assert len(Image.open(tmp_path / "window.png").getcolors(1 << 24)) > 100
    assert not (tmp_path / "home").exists()


def test_a_fault_in_the_window_fails_its_check_and_the_rest_go_on(tmp_path):
    sabotage = """
import covey_desktop.self_test as checks
from PySide6.QtCore import QTimer
def few(driver, *rest):
    yield "Faulty", lambda: (QTimer.singleShot(0, lambda: 1 / 0), driver.start())
    yield "Sound", driver.start
checks._checks = few
"""
    done = self_test(tmp_path, before=sabotage)
    assert done.returncode == 1
    assert "FAILED  Faulty" in done.stdout and "ok      Sound" in done.stdout
    assert "1 of 2 checks failed." in done.stderr


def test_the_window_brings_its_own_font_to_a_system_without_any(tmp_path, monkeypatch):
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    first_only = """
import covey_desktop.self_test as checks
every = checks._checks
checks._checks = lambda *given: [next(every(*given))]
"""
    done = self_test(tmp_path, before=first_only)
    assert "ok      The window opens" in done.stdout, done.stdout + done.stderr


def test_every_format_that_opens_is_tried():
    tried = {"." + suffix.rpartition(".")[2] for suffix in formats.FORMATS}
    assert set(OPEN_SUFFIXES) - ALIASES <= tried


def test_a_misread_file_is_noticed(tmp_path, monkeypatch):
    wrong = "height,width\n" + "".join(f"{row}.5,{row}\n" for row in range(6))
    monkeypatch.setitem(formats.FORMATS, ".csv", lambda path: path.write_text(wrong))
    with pytest.raises(AssertionError, match="mean"):
        formats.check_format(".csv", tmp_path)
