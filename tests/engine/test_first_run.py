"""A first run says at once what it is waiting for."""

import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from covey.cli.waiting import compiling_shown


@pytest.mark.skipif(sys.platform == "win32", reason="it is a shell script")
def test_a_checkout_reports_its_setting_up_and_is_quiet_afterwards(tmp_path):
    script = shutil.copy(Path(__file__).parents[2] / "run-covey", tmp_path)
    (uv := tmp_path / "uv").write_text('#!/bin/sh\necho "$@"\n')
    uv.chmod(0o755)

    def run():
        path = {"PATH": f"{tmp_path}{os.pathsep}{os.defpath}"}
        return subprocess.run([script, "inspect"], env=path, capture_output=True, text=True)

    first = run()
    assert "Setting Covey up" in first.stderr
    assert "--quiet" not in first.stdout
    (tmp_path / ".venv" / "bin").mkdir(parents=True)
    shutil.copy(uv, tmp_path / ".venv" / "bin" / "covey")
    later = run()
    assert (later.stderr, "--quiet" in later.stdout) == ("", True)


@pytest.mark.parametrize(
    ("terminal", "said"), [(True, "Getting ready (first time only)..\n"), (False, "")]
)
def test_compiling_is_shown_at_a_terminal_only(capsys, monkeypatch, terminal, said):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    with compiling_shown():
        for _ in range(3):
            logging.getLogger("covey.compiling").info("kernel")
    assert capsys.readouterr().err == said
