"""Redraws the manual's pictures in docs/images, from the samples that ship with Covey.

With `COVEY_LANGUAGE=zh_CN`, it redraws those of the translated pages, in docs/zh_CN/images.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageQt
from PySide6.QtWidgets import QWidget

from covey.core.language import ENGLISH, language
from covey.core.monitor import Monitor
from covey.data.options import ReadOptions
from covey.runs.assign import assign
from covey.runs.new_rows import open_new_rows
from covey_desktop.dialogs.assigning import AssignmentDialog
from covey_desktop.dialogs.gallery import GalleryDialog
from covey_desktop.self_test.driver import Driver
from covey_desktop.support.samples import JOBS, SAMPLES, SHAPES
from covey_desktop.support.theme import theme
from covey_desktop.views.map import MapView
from covey_desktop.views.pages import PagedView

DOCS = Path(__file__).resolve().parents[1] / "docs"
IMAGES = (DOCS if language() == ENGLISH else DOCS / language()) / "images"
DENSITY = 1.5


def sample(stem: str) -> Path:
    return next(each.path for each in SAMPLES if each.path.stem == stem)


def save(driver: Driver, widget: QWidget, name: str) -> None:
    driver.settle()
    widget.grab()  # a plot finds its size when it is first painted
    driver.settle()
    image = ImageQt.fromqimage(widget.grab().toImage()).convert("RGB")
    few_colors = image.quantize(256, Image.Quantize.MAXCOVERAGE, 2, dither=Image.Dither.NONE)
    few_colors.save(IMAGES / f"{name}.png", optimize=True)


def photograph(driver: Driver) -> None:
    window = driver.window
    views = window.workspace.views
    save(driver, window, "start")
    driver.open(sample("penguins"))
    save(driver, window, "opened")
    driver.run("auto")
    save(driver, window, "window")
    if language() == ENGLISH:
        save(driver, views, "overview")
    map_view = views.show_view("map")
    assert isinstance(map_view, MapView)
    map_view.kind.choose("columns")
    map_view.x_column.choose("bill_length_mm")
    map_view.y_column.choose("flipper_length_mm")
    save(driver, views, "map")
    for name, page in (("profiles", "heat"), ("quality", "labels")):
        view = views.show_view(name)
        assert isinstance(view, PagedView)
        view.page.buttons[page].click()
        save(driver, views, name)
    if language() != ENGLISH:
        return

    driver.open(sample("wine"))
    driver.run("agnes", k=3)
    views.show_view("heat-map")
    views.enlarge.click()
    save(driver, views, "heat-map")

    driver.open(SHAPES[1].path)
    driver.run("kmeans", k=2)
    window.commands.give("gallery")
    gallery = window.findChild(GalleryDialog)

    save(driver, gallery, "gallery")
    gallery.reject()

    driver.open(JOBS[1].path)
    window.workspace.step_commands.add(window.workspace.data.suggestion.step)
    driver.settle()
    run = driver.run("auto")
    later = open_new_rows(
        run, JOBS[1].path.with_stem("orders-next-month"), ReadOptions(), Monitor()
    )
    movers = AssignmentDialog(window, assign(driver.session.run, later, Monitor()), print, print)
    movers.open()
    save(driver, movers, "movers")


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with TemporaryDirectory() as home:
        os.environ.update(
            COVEY_HOME=home, QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR=str(DENSITY)
        )
        with Driver(compile_aside=False) as driver:
            theme().force(False)
            driver.start()
            photograph(driver)


if __name__ == "__main__":
    main()
