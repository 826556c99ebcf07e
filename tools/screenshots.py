"""Redraws the manual's pictures in docs/images, from the samples that ship with Covey.

With `COVEY_LANGUAGE=zh_CN`, it redraws those of the translated pages, in docs/zh_CN/images.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from PIL import Image, ImageQt
from PySide6.QtWidgets import QAbstractButton, QDialog, QFileDialog, QWidget

from covey.core.language import ENGLISH, language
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
    views.enlarge.click()
    photograph_jobs(driver)


def photograph_jobs(driver: Driver) -> None:
    window = driver.window
    views = window.workspace.views
    survey, orders, reviews, stores, genes, readings, colleagues = (each.path for each in JOBS)

    def press(name: str) -> None:
        next(
            each for each in window.findChildren(QAbstractButton, name) if each.isVisible()
        ).click()
        driver.settle()

    def give(command: str, answer: Path | None = None) -> None:
        with patch.object(QFileDialog, "getOpenFileName", return_value=(str(answer), "")):
            window.commands.give(command)
        driver.settle()

    def save_dialog(name: str) -> None:
        dialog = next(each for each in window.findChildren(QDialog) if each.isVisible())
        save(driver, dialog, name)
        dialog.reject()

    driver.open(survey)
    press("remedy-weight")
    press("find-groups")
    save(driver, window, "survey")
    give("export-typing")
    save_dialog("typing-tool")

    driver.open(orders)
    press("take-suggestion")
    press("find-groups")
    save(driver, window, "customers")
    give("assign", orders.with_stem("orders-next-month"))
    save_dialog("movers")

    driver.open(reviews)
    press("find-groups")
    views.show_view("topics")
    save(driver, window, "comments")

    driver.open(genes)
    give("most-variable")
    press("wide-ok")
    press("find-groups")
    views.show_view("heat-map")
    save(driver, window, "genes")

    driver.open(readings)
    press("take-suggestion")
    press("find-groups")
    views.show_view("curves")
    save(driver, window, "days")

    driver.open(colleagues)
    give("join", colleagues.with_stem("colleagues-people"))
    press("join-ok")
    press("find-groups")
    save(driver, window, "network")

    driver.open(stores)
    driver.run("balanced", k=8)
    save(driver, window, "territories")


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
