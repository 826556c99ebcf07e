"""What the self-test does in the window."""

from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QDialog

from covey.core.monitor import Monitor
from covey.export.job import ExportJob
from covey.project import Project, save_project
from covey.runs.assign import assign
from covey.runs.recipe import Run
from covey_desktop.dialogs.about import libraries
from covey_desktop.self_test.driver import Driver, require
from covey_desktop.widgets.controls import Choice
from covey_resources import SAMPLES, Sample, manual_folder

EXPORTS = {
    "clusters.csv": b"cluster",
    "clusters.xlsx": b"xl/worksheets",
    "report.html": b"</html>",
    "report.pdf": b"%%EOF",
    "report.xlsx": b"xl/worksheets",
    "view.png": b"IEND",
    "view.svg": b"</svg>",
    "view.pdf": b"%%EOF",
}
"""Each file, and something that is in it if it is whole."""

_TITLED = {sample.title: sample for sample in SAMPLES}
_LEAST_PURITY = 0.9


def check_window(driver: Driver) -> None:
    driver.start()
    require(driver.window.fontMetrics().inFont("a"), "There is no font to write with.")


def check_help(driver: Driver) -> None:
    require(len(libraries()) > 1, "The licences are missing.")
    require(any(manual_folder().glob("*.md")), "The manual is missing.")
    window = driver.window
    for command in ("about", "manual"):
        window.commands.actions[command].trigger()
        driver.settle()
        opened = [each for each in window.findChildren(QDialog) if each.isVisible()]
        require(opened, f"The {command} window did not appear.")
        opened[0].close()


def check_sample(driver: Driver, sample: Sample) -> None:
    driver.open(sample.path)
    require(driver.run("auto").clustering.clusters > 1, "No groups were found.")
    _check_result(driver)


def check_method(driver: Driver, method: str) -> None:
    """Iris setosa, the first 50 flowers, is so distinct that any method sets it apart."""
    counts_only = method == "multinomial"
    driver.open(_TITLED["Baskets" if counts_only else "Iris"].path)
    run = driver.run(method)
    require(run.clustering.clusters > 1, "No groups were found.")
    if not counts_only:
        setosa = np.arange(len(run.labels)) < 50
        clusters = [setosa[run.labels == label] for label in range(run.clustering.clusters)]
        agreeing = sum(max(each.sum(), (~each).sum()) for each in clusters)
        require(agreeing >= _LEAST_PURITY * np.sum(run.labels >= 0), "The clusters are wrong.")
    _check_result(driver)


def check_neighbor_map(driver: Driver) -> None:
    _penguins(driver)
    view = driver.window.workspace.views.show_view("map")
    assert view
    projection = view.findChild(Choice, "map-layout")
    assert projection
    projection.choose("neighbors")
    driver.draw(view)
    require(view.ready, view.message.text())


def check_export(driver: Driver, path: Path) -> None:
    run = _penguins(driver)
    if path.stem == "view":
        driver.window.workspace.views.save_current(path)
    else:
        ExportJob(run).write(path, "--report" if path.stem == "report" else "--out", Monitor())
    require(EXPORTS[path.name] in path.read_bytes(), "The file is not whole.")


def check_project(driver: Driver, folder: Path) -> None:
    run, path = _penguins(driver), folder / "penguins.covey"
    save_project(path, Project(run.dataset, run.recipe.preparation, (run,)), Monitor())
    driver.open(path)
    reopened = driver.session.run
    assert reopened
    require(np.array_equal(reopened.labels, run.labels), "The clusters came back changed.")
    placed = assign(reopened, run.dataset, Monitor()).labels
    require(np.array_equal(placed, run.labels), "Rows were assigned to other clusters.")


def save_screenshot(driver: Driver, path: Path) -> None:
    driver.open(_TITLED["Penguins"].path)
    driver.run("auto")
    require(driver.window.grab().save(str(path)), f"{path} could not be written as a picture.")


def _penguins(driver: Driver) -> Run:
    """A run on that sample, which is opened and grouped unless it is on show."""
    path, run = _TITLED["Penguins"].path, driver.session.run
    if run and run.dataset.source == path:
        return run
    driver.open(path)
    return driver.run("auto")


def _check_result(driver: Driver) -> None:
    require("cluster" in driver.window.statusBar().currentMessage(), "The status bar is silent.")
    require(driver.session.assessment and driver.session.profiles, "There is no verdict.")
    drawn = {view.name for view in driver.pages() if view.ready}
    blank = set(driver.window.workspace.views.names()) - drawn
    require(not blank, f"These views drew nothing: {', '.join(sorted(blank))}.")
