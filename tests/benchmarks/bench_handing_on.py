"""From segments to the meeting, for 5,000 respondents and 200 questions."""

import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from tests.benchmarks.bench_views import LIMIT_MS, application
from tests.benchmarks.race import Result, case
from tests.surveys import saved, survey

GOAL_SECONDS = 3
FILES = {
    "Deck": ("deck", "a.pptx"),
    "Workbook with cross-tabs and every row": ("workbook", "a.xlsx"),
    "PDF": ("report", "a.pdf"),
    "Web page": ("report", "a.html"),
    "Typing tool, chosen and written": ("typing", "tool.xlsx"),
    "SPSS file": ("labels", "a.sav"),
}


@case
def window():
    """Each is the first of its kind in the window, so it pays for its imports."""
    from PySide6.QtWidgets import QFileDialog, QPushButton

    from covey.algorithms.catalog import CATALOG
    from covey_desktop.app.main_window import MainWindow
    from covey_desktop.commands.recovery import COPY_DELAY_MS
    from covey_desktop.support.worker import any_busy

    application().take_charge()
    window = MainWindow()
    window.resize(1280, 720)
    window.show()

    def wait(step=lambda: None):
        """Gives the event loop's longest turn, in ms."""
        start = time.perf_counter()
        step()
        longest, idle = 0.0, 0
        while idle < 3:
            application().processEvents()
            longest, start = max(longest, time.perf_counter() - start), time.perf_counter()
            time.sleep(0.001)
            busy = not window.loader.done or any_busy() or window.workspace.session.findings.busy
            idle = 0 if busy else idle + 1
        return 1e3 * longest

    def give(command, path):
        with (
            patch.object(QFileDialog, "getOpenFileName", lambda *_, **__: (str(path), "")),
            patch.object(QFileDialog, "getSaveFileName", lambda *_, **__: (str(path), "")),
        ):
            stall = wait(lambda: window.commands.give(command))
            for name in ("report-ok", "typing-ok"):
                for button in window.findChildren(QPushButton, name):
                    stall = max(stall, wait(button.click) if button.isVisible() else 0)
        return stall

    wait()
    with tempfile.TemporaryDirectory() as folder:
        give("open", saved(survey(5000, 200, 6), Path(folder, "survey.csv")))
        wait(lambda: window.workspace.session.start(CATALOG["kmeans"].build({"k": 6})))
        stall, until = 0, time.perf_counter() + 2 * COPY_DELAY_MS / 1000
        while time.perf_counter() < until:
            stall = max(stall, wait())
        measured = f"longest stall {stall:.0f} ms"
        yield Result("The recovery copy, before them", measured, f"{LIMIT_MS} ms", stall < LIMIT_MS)
        for title, (purpose, name) in FILES.items():
            start = time.perf_counter()
            stall = give(f"export-{purpose}", Path(folder, name))
            seconds = time.perf_counter() - start
            yield Result(
                title,
                f"{seconds:.2g} s; longest stall {stall:.0f} ms",
                f"{GOAL_SECONDS} s; {LIMIT_MS} ms",
                Path(folder, name).exists() and seconds <= GOAL_SECONDS and stall < LIMIT_MS,
            )
        window.workspace.projects.give_up()
        window.wind_up(10_000)
