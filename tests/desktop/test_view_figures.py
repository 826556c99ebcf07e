"""A view as a figure, and the dialog that sets it up."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdf
import pytest
from PIL import Image

from covey.core.palette import color_of
from covey_desktop.dialogs.figure import FigureDialog
from covey_desktop.views import exporting
from covey_desktop.views.paper import FigureStyle
from tests.desktop.viewing import blobs, looks_like

STYLE = FigureStyle(width=18, height=10, points=8, dpi=200)


def words_in(desk, style):
    desk.tabs.save_current(path := desk.folder / "figure.svg", style)
    return {each.text.strip() for each in ElementTree.parse(path).findall(".//{*}text")}


@pytest.fixture
def tree(desk):
    desk.open(blobs())
    desk.run("agnes", k=3)
    desk.name("First", "Second", "Third")
    desk.view("dendrogram")
    return desk


def test_each_format_has_the_size_and_the_lettering_asked_for(tree):
    style = replace(STYLE, family="DejaVu Sans")
    for suffix in ("png", "svg", "pdf"):
        tree.tabs.save_current(tree.folder / f"figure.{suffix}", style)
    with Image.open(tree.folder / "figure.png") as image:
        assert image.size == (1417, 787)
    drawing = ElementTree.parse(tree.folder / "figure.svg").getroot()
    assert (drawing.get("width"), drawing.get("height")) == ("18cm", "10cm")
    tick = next(each for each in drawing.findall(".//{*}text") if each.text.strip() == "20")
    points_per_pixel = 18 / 2.54 * 72 / float(drawing.get("viewBox").split()[2])
    assert float(tick.get("font-size")) * points_per_pixel == pytest.approx(8, abs=0.3)
    assert tick.get("font-family").startswith("DejaVu Sans")
    (page,) = pypdf.PdfReader(tree.folder / "figure.pdf").pages
    assert (page.mediabox.width, page.mediabox.height) == pytest.approx((510.2, 283.5), abs=1)
    assert "Height" in page.extract_text()


@pytest.mark.parametrize("name", ["map", "heat-map"])
def test_a_legend_that_wraps_only_in_the_figure_is_whole_and_crops_nothing(tree, name):
    names = [f"The {each} of the three" for each in ("first", "second", "third")]
    tree.name(*names)
    view, narrow = tree.view(name), replace(STYLE, width=9)
    assert words_in(tree, narrow) >= set(names)
    with exporting._posed(view, narrow) as picture:
        assert picture.size() == narrow.size


def test_title_legend_and_cut_line_come_and_go(tree):
    assert words_in(tree, replace(STYLE, title="<b>Tree")) >= {"<b>Tree", "Second", "3 clusters"}
    bare = words_in(tree, replace(STYLE, legend=False, cut_line=False))
    assert "Height" in bare
    assert not bare & {"Second", "3 clusters"}
    assert tree.tabs.current.plot.cut.isVisible()
    assert tree.tabs.current.legend.isVisible()


@pytest.mark.parametrize("name", ["map", "dendrogram", "heat-map", "table"])
def test_the_selection_is_not_in_the_figure(tree, name):
    tree.view(name)
    plain = tree.tabs.current_image(STYLE)
    tree.session.select(np.arange(3))
    tree.settle()
    assert tree.tabs.current_image(STYLE) == plain
    assert len(tree.tabs.current.selection) == 3


def test_no_line_of_an_svg_is_scaled_up_from_a_hairline(tree):
    """LibreOffice ignores `non-scaling-stroke`, and so drew such lines as slabs."""
    tree.tabs.save_current(tree.folder / "figure.svg")
    for group in ElementTree.parse(tree.folder / "figure.svg").findall(".//{*}g[@transform]"):
        if len(group):
            scales = np.array(group.get("transform")[7:-1].split(",")[:4], float)
            assert np.abs(scales).max() == pytest.approx(1)


def test_cards_are_laid_out_again_for_a_narrower_figure(tree):
    cards = tree.view("overview").cards
    tree.qtbot.waitUntil(lambda: len(cards) == 3)
    tree.tabs.save_current(path := tree.folder / "cards.png", replace(STYLE, width=8, height=20))
    with Image.open(path) as image:
        assert looks_like(np.asarray(image).astype(int), color_of(2), 2).sum() > 1000


def test_the_dialog_previews_and_saves_in_inches(worked, qtbot, monkeypatch):
    monkeypatch.setattr(FigureDialog, "last", FigureStyle())  # and put it back afterwards
    path = worked.choose_file(worked.folder / "figure.png")
    worked.give("export-view")
    dialog = worked.dialog
    dialog.unit.choose(2.54)
    worked.type("figure-width", "6")
    worked.type("figure-height", "3")
    qtbot.waitUntil(
        lambda: (
            dialog.preview.pixmap().width()
            == pytest.approx(2 * dialog.preview.pixmap().height(), abs=2)
            and not dialog.preview.pixmap().isNull()
        )
    )
    worked.press("figure-ok")
    with Image.open(path) as image:
        assert image.size == (1800, 900)
