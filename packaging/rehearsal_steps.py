"""All that a user can do with one input."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QAbstractButton, QWidget

from covey.algorithms.catalog import CATALOG, Method
from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.core.params import Setting, settings_of
from covey.data.dataset import Dataset
from covey.data.options import ReadOptions
from covey.export.catalog import FORMATS
from covey.export.job import ExportJob
from covey.inputs.opening import open_dataset
from covey.profiles.profiles import profile
from covey.project import Project, save_project
from covey.quality.assessment import assess
from covey.runs.assign import assign
from covey.runs.edits import merged, split
from covey.runs.recipe import Recipe, Run, run_recipe
from covey_desktop.self_test.driver import Driver
from covey_desktop.widgets.controls import Choice
from rehearsal_inputs import INPUTS, Input

# Between them, their results bring up every view.
_SHOWN_METHODS = ("auto", "kmeans", "agnes", "dbscan", "optics", "hdbscan", "spectral", "som")
_MOST_CHOICES = 6


def rehearse(title: str, folder: Path) -> None:
    given = INPUTS[title]
    path = given.make(folder)
    dataset = open_dataset(path, ReadOptions(), Monitor())
    runs = list(_runs(dataset, given))
    if not runs:
        raise CoveyError(f"No method could be run on {title}.")
    shown = {run.recipe.method.name: run for run in reversed(runs)}
    with Driver(compile_aside=False) as driver:
        driver.start()
        driver.open(path)
        seen: set[str] = set()
        for method in _SHOWN_METHODS[:1] if given.large else _SHOWN_METHODS:
            if method in shown:
                with _attempt():
                    _look_at(driver, shown[method], seen, thoroughly=not given.large)
    _take_away(runs[0], folder)


@contextmanager
def _attempt() -> Iterator[None]:
    """A step that fails leaves some kernel to be compiled on the user's computer, and no worse."""
    try:
        yield
    except CoveyError:
        pass  # not every method suits every input
    except Exception:
        traceback.print_exc()


def _runs(dataset: Dataset, given: Input) -> Iterator[Run]:
    for preparation in given.preparations:
        is_first, first_run = preparation is given.preparations[0], None
        for method in (CATALOG[name] for name in given.methods):
            for settings in _settings(method, is_first and not given.large):
                with _attempt():
                    recipe = Recipe(method.build(settings), preparation)
                    run = run_recipe(dataset, recipe, Monitor(on_snapshot=lambda _: None))
                    yield run
                    if first_run is None:
                        first_run = run
                        assess(run, Monitor())
                        profile(run, Monitor())
                    if not given.large:
                        assign(run, dataset, Monitor())


def _settings(method: Method, every_choice: bool) -> Iterator[dict[str, Any]]:
    """The defaults, and then one change at a time."""
    declared = settings_of(method.load())
    yield {}
    if "k" in declared:
        yield {"k": 3 if declared["k"].default is None else 20}
    for name, setting in declared.items() if every_choice else ():
        needed = setting.param.only_if
        for value in _trial_values(setting):
            if value != setting.default:
                yield {name: value} | ({needed[0]: needed[1][0]} if needed else {})


def _trial_values(setting: Setting) -> tuple[Any, ...]:
    if setting.kind is float and setting.default is None:
        return (0.9,)  # a radius or a height that is given is used differently
    return (False, True) if setting.kind is bool else setting.choices


def _look_at(driver: Driver, run: Run, seen: set[str], thoroughly: bool) -> None:
    driver.session.load(run.dataset, run.recipe.preparation, [run])
    driver.session.select_cluster(0)
    for view in driver.pages():
        for tool in view.toolbar.findChildren(QWidget) if thoroughly else ():
            if tool.isVisible() and tool.objectName() not in seen:
                seen.add(tool.objectName())
                for _ in _positions(tool):
                    driver.draw(view)


def _positions(tool: QWidget) -> Iterator[None]:
    """Put a list or a switch in each of its positions in turn."""
    if isinstance(tool, Choice):
        for index in reversed(range(min(tool.count(), _MOST_CHOICES))):
            tool.setCurrentIndex(index)
            tool.activated.emit(index)
            yield
    elif isinstance(tool, QAbstractButton) and tool.isCheckable() and not tool.group():
        for _ in range(2):
            tool.click()
            yield


def _take_away(run: Run, folder: Path) -> None:
    job = ExportJob(run, assess(run, Monitor()), profile(run, Monitor()))
    for each in FORMATS:
        with _attempt():
            job.write(folder / f"result{each.suffixes[0]}", each.purpose, Monitor())
    with _attempt():
        project = Project(run.dataset, run.recipe.preparation, (run,))
        save_project(folder / "result.covey", project, Monitor())
    with _attempt():
        assess(split(run, 0, run.recipe.algorithm, Monitor()), Monitor())
    with _attempt():
        assess(merged(run, [0, 1]), Monitor())
