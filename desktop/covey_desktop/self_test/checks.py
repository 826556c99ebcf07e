"""What the self-test does in the window."""

from pathlib import Path

import numpy as np
import polars as pl
from PySide6.QtWidgets import QDialog

from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.wording import listed
from covey.inputs.text.meaning import keys_of, meanings_of
from covey.project import Project, save_project
from covey.runs.assign import assign
from covey.runs.recipe import Run
from covey_desktop.dialogs.about import libraries
from covey_desktop.self_test.driver import Driver, require
from covey_desktop.self_test.results import require_whole, sample_path
from covey_desktop.support.samples import SAMPLES, Sample
from covey_desktop.widgets.captions import count_of_clusters
from covey_desktop.widgets.controls import Choice
from covey_resources import manual_folder

_LEAST_PURITY = 0.9


def check_window(driver: Driver) -> None:
    driver.start()
    require(driver.window.fontMetrics().inFont("a"), tr("There is no font to write with."))


def check_help(driver: Driver) -> None:
    require(len(libraries()) > 1, tr("The licences are missing."))
    require(any(manual_folder().glob("*.md")), tr("The manual is missing."))
    window = driver.window
    for command in ("about", "manual"):
        window.commands.actions[command].trigger()
        driver.settle()
        opened = [each for each in window.findChildren(QDialog) if each.isVisible()]
        require(opened, tr("A help window did not appear."))
        opened[0].close()


def check_sample(driver: Driver, sample: Sample) -> None:
    driver.open(sample.path)
    if (suggestion := driver.window.workspace.data.suggestion).step:
        suggestion.taken.emit(suggestion.step)
        driver.settle()
    require(driver.run("auto").clustering.clusters > 1, tr("No groups were found."))
    _check_result(driver)


def check_method(driver: Driver, method: str) -> None:
    """Iris setosa, the first 50 flowers, is so distinct that any method sets it apart."""
    counts_only = method == "multinomial"
    driver.open(sample_path("baskets.csv" if counts_only else "iris.csv"))
    run = driver.run(method)
    require(run.clustering.clusters > 1, tr("No groups were found."))
    if not counts_only:
        setosa = np.arange(len(run.labels)) < 50
        clusters = [setosa[run.labels == label] for label in range(run.clustering.clusters)]
        agreeing = sum(max(each.sum(), (~each).sum()) for each in clusters)
        require(agreeing >= _LEAST_PURITY * np.sum(run.labels >= 0), tr("The clusters are wrong."))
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


def check_meaning() -> None:
    """A text is nearer to its translation than to one with the same words."""
    texts = pl.Series(["The room was cold.", "房间很冷。", "The soup was a bargain."])
    keys = keys_of(texts)
    found = meanings_of(texts, keys, Monitor())
    first, same, other = found.vectors[found.places(keys)].astype(float)
    nearer = first @ same / np.linalg.norm(same) > first @ other / np.linalg.norm(other)
    require(nearer, tr("The sentence model gives wrong answers."))


def check_figure(driver: Driver, path: Path) -> None:
    _penguins(driver)
    driver.window.workspace.views.save_current(path)
    require_whole(path)


def check_project(driver: Driver, folder: Path) -> None:
    run, path = _penguins(driver), folder / "penguins.covey"
    save_project(path, Project(run.dataset, run.recipe.preparation, (run,)), Monitor())
    driver.open(path)
    reopened = driver.session.run
    assert reopened
    require(np.array_equal(reopened.labels, run.labels), tr("The clusters came back changed."))
    placed = assign(reopened, run.dataset, Monitor()).labels
    require(np.array_equal(placed, run.labels), tr("Rows were assigned to other clusters."))


def save_screenshot(driver: Driver, path: Path) -> None:
    driver.open(SAMPLES[0].path)
    driver.run("auto")
    require(
        driver.window.grab().save(str(path)),
        tr("{file} could not be written as a picture.", file=path),
    )


def _penguins(driver: Driver) -> Run:
    """A run on that sample, which is opened and grouped unless it is on show."""
    path, run = SAMPLES[0].path, driver.session.run
    if run and run.dataset.source == path:
        return run
    driver.open(path)
    return driver.run("auto")


def _check_result(driver: Driver) -> None:
    assert driver.session.run
    status = driver.window.statusBar().currentMessage()
    require(count_of_clusters(driver.session.run) in status, tr("The status bar is silent."))
    require(driver.session.assessment and driver.session.profiles, tr("There is no verdict."))
    drawn = {view.name for view in driver.pages() if view.ready}
    blank = set(driver.window.workspace.views.names()) - drawn
    require(not blank, tr("These views drew nothing: {views}.", views=listed(sorted(blank))))
