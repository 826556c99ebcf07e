"""Which views appear, the views of data that is no table, exports, and saved settings."""

import gc
import json
import weakref
from base64 import b64decode
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox

from covey.core.errors import CoveyError
from covey.core.palette import color_of
from covey_desktop.support import worker
from covey_desktop.support.theme import theme
from covey_desktop.views.plot import Plot
from tests.desktop.viewing import blobs, color_at, csv_of, dots_of, looks_like

ALWAYS = ["profiles", "heat-map", "solutions", "quality", "table"]


def every_page(desk):
    for name in desk.tabs.names():
        view = desk.tabs.show_view(name)
        desk.settle()
        buttons = view.page.buttons.values() if hasattr(view, "page") else [None]
        for button in buttons:
            if button and not button.isHidden():
                button.click()
                desk.settle()
            yield view


@pytest.mark.parametrize(
    ("method", "own"),
    [
        ("kmeans", []),
        ("genie", ["dendrogram"]),
        ("dbscan", ["k-distance"]),
        ("optics", ["reachability"]),
        ("hdbscan", ["condensed"]),
        ("spectral", ["eigenvalues"]),
    ],
)
def test_views_appear_by_what_the_result_holds_with_named_controls(desk, method, own):
    desk.open(blobs())
    desk.run(method)
    assert desk.tabs.names() == ["overview", "map", *own, *ALWAYS]
    view = desk.view((own or ["map"])[0])
    assert view.minimumSizeHint().width() <= 560
    for kind in (QAbstractButton, QComboBox, QAbstractSpinBox, QAbstractItemView, Plot):
        for control in view.findChildren(kind):
            if control.isVisible():
                assert control.objectName() and control.accessibleName(), control


@pytest.mark.parametrize(
    ("rows", "method", "settings"),
    [
        ([(1.5, 2), (3.5, 7)], "agnes", {"k": 2}),
        ([(1.5, 2)] * 6 + [(3.5, 7)] * 6, "hdbscan", {"min_cluster_size": 3}),
        ([(i * 1.5, i * i) for i in range(9)], "dbscan", {"eps": 1e-3}),
        ([(i * 1.5, i * i) for i in range(9)], "optics", {}),
        ([(1e-20 * i * i, 1e-20 * (i % 3)) for i in range(9)], "gmm", {"k": 1}),
        ([(1_800_000_000 + i * i / 4, 0.7) for i in range(9)], "kcenter", {"k": 2}),
    ],
    ids=["two rows", "repeats", "all noise", "few rows", "tiny", "one column of times"],
)
def test_every_page_draws_or_explains_itself_on_odd_results(desk, rows, method, settings):
    desk.open(csv_of("x,y", rows))
    desk.run(method, **settings)
    explained = set()
    for view in every_page(desk):
        if view.ready:
            assert dots_of(view.picture).std() > 1, view.name
        else:
            explained.add((view.name, view.message.text().split()[0]))
    assert explained <= {("quality", "Silhouettes"), ("solutions", "There"), ("profiles", "There")}


def test_hidden_views_do_no_work_and_catch_up_when_shown(desk, monkeypatch):
    desk.open(blobs())
    desk.run("agnes", k=2)
    hidden = desk.view("dendrogram")
    desk.view("table")
    with monkeypatch.context() as patch:
        patch.setattr(hidden, "refresh", lambda: pytest.fail("a hidden view was refreshed"))
        desk.session.adjust(k=4)
        desk.settle()
    assert len(desk.view("dendrogram").legend.entries) == 4
    desk.view("map").kind.choose("eigenmap")
    layouts = desk.tabs.current._layouts
    assert layouts.tasks.busy
    desk.tabs.show_view("table")
    assert not layouts.tasks.busy


def test_another_file_can_be_opened_while_a_view_is_at_work(desk, qtbot):
    desk.open(blobs())
    desk.run("agnes")
    desk.tabs.show_view("heat-map")
    desk.open(csv_of("a,b", [(1.5, 2), (3.5, 1), (9.5, 4)]))
    assert desk.tabs.current.name == "map"
    assert len(desk.view("map").scatter.places.x) == 3
    desk.session.load(None)
    qtbot.waitUntil(lambda: not worker.any_busy())
    assert desk.tabs.names() == []


def test_the_views_let_go_of_a_file_that_was_closed(desk):
    desk.open(blobs())
    desk.run("agnes")
    assert len(list(every_page(desk))) > 5
    dataset = weakref.ref(desk.session.dataset)
    desk.open(csv_of("a,b", [(1.5, 2), (3.5, 1), (9.5, 4)]))
    gc.collect()
    assert dataset() is None


def test_a_network_is_drawn_with_its_links_and_scored_by_its_cuts(desk):
    links = ["ab", "bc", "ac", "de", "ef", "df", "cd"]
    desk.open(csv_of("source,target", links), scale="auto")
    assert desk.tabs.current.name == "network"
    run = desk.run("spectral", k=2)
    plot = desk.view("network").scatter
    assert len(plot.places.links) == 7
    for row, (x, y) in enumerate(plot.places.points(np.arange(6))):
        assert looks_like(color_at(plot, x, y), color_of(run.labels[row]))
    shown = desk.view("quality").scores.findChild(object, "score-Conductance")
    assert float(shown.text()) == pytest.approx(1 / 7, abs=1e-3)


def test_a_matrix_is_reordered_into_blocks(desk):
    lines = [("A", 0, 9, 1, 8), ("B", 9, 0, 10, 2), ("C", 1, 10, 0, 9), ("D", 8, 2, 9, 0)]
    desk.open(csv_of(",A,B,C,D", lines), scale="auto")
    assert desk.view("matrix").rows.tolist() == [0, 1, 2, 3]
    desk.run("kmedoids", k=2)
    view = desk.view("matrix")
    assert set(view.rows[:2]) == {0, 2}
    assert color_at(view.plot, 1.2, 0.2).sum() < color_at(view.plot, 2.2, 0.2).sum() - 200
    desk.click(view.plot, 0.5, 3.5)
    assert desk.session.selection.tolist() == [view.rows[3]]


def test_an_image_is_shown_beside_its_result(desk):
    pixels = np.zeros((40, 60, 3), np.uint8)
    pixels[:20, :40], pixels[20:, :40], pixels[:, 40:] = (240, 0, 0), (160, 0, 0), (0, 0, 200)
    Image.fromarray(pixels).save(desk.folder / "flag.png")
    desk.open(desk.folder / "flag.png", scale="auto")
    assert desk.view("image").result is None
    desk.run("kmeans", k=2)
    view = desk.view("image")
    plot, result = view.plot, view.plot.panes[1]
    assert color_at(plot, 10, 10).tolist() == [240, 0, 0]
    assert color_at(plot, 10, 10, result).tolist() == [200, 0, 0]
    assert [size for _, _, size in view.legend.entries] == [1600, 800]
    view.colors.buttons["clusters"].click()
    desk.settle()
    assert looks_like(color_at(plot, 50, 10, result), color_of(1), 0)
    desk.click(plot, 50, 10, pane=result)
    assert len(desk.session.selection) == 800


def test_an_images_clusters_have_the_colours_they_are_named_after_in_every_view(desk):
    pixels = np.zeros((40, 60, 3), np.uint8)
    pixels[:, :40], pixels[:, 40:] = (200, 0, 0), (0, 160, 0)
    Image.fromarray(pixels).save(desk.folder / "flag.png")
    desk.open(desk.folder / "flag.png", scale="auto")
    desk.run("kmeans", k=2)
    assert desk.session.run.colors == ("#c80000", "#00a000")
    for name in ("map", "overview"):
        picture = desk.view(name).grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
        seen = {f"#{each & 0xFFFFFF:06x}" for each in set(np.frombuffer(picture.bits(), "u4"))}
        assert seen >= {"#c80000", "#00a000"}, name
        assert color_of(1) not in seen, name
    desk.session.load(None)
    assert theme().cluster_color(1).name() == color_of(1)


def test_every_page_is_saved_as_png_and_as_svg_with_real_text(desk):
    desk.open(blobs())
    desk.run("dbscan", eps=2.0)
    for view in every_page(desk):
        desk.tabs.save_current(desk.folder / "view.png")
        desk.tabs.save_current(desk.folder / "view.svg")
        with Image.open(desk.folder / "view.png") as image:
            assert image.width > 1000
            assert np.asarray(image.convert("L")).std() > 5
        tags = [each.tag for each in ElementTree.parse(desk.folder / "view.svg").iter()]
        assert sum(tag.endswith("}text") for tag in tags) > 4, view.name


def test_an_svg_holds_its_heat_map_as_a_sharp_image(desk):
    desk.open(blobs())
    desk.run("agnes", k=3)
    desk.view("heat-map").gaps.click()
    desk.tabs.save_current(desk.folder / "view.svg")
    shapes = ElementTree.parse(desk.folder / "view.svg").findall(".//{*}image")
    heat = max(shapes, key=lambda each: float(each.get("height")))
    data = heat.get("{http://www.w3.org/1999/xlink}href").partition(",")[2]
    dots = np.asarray(Image.open(BytesIO(b64decode(data)))).astype(int)
    assert dots.shape[1] == pytest.approx(2 * float(heat.get("width")), abs=1)
    plot = desk.tabs.current.plot
    first = plot.grid.values[plot.order, plot.columns.order[0]]
    middles = ((np.arange(120) + 0.5) * len(dots) / 120).astype(int)
    assert np.corrcoef(dots[middles, 0, 0] - dots[middles, 0, 2], first)[0, 1] > 0.98


def test_pictures_are_saved_on_white_from_a_dark_window(desk):
    desk.open(blobs())
    desk.run("agnes", k=3)
    for view in every_page(desk):
        theme().force(False)
        light = desk.tabs.current_image()
        theme().force(True)
        desk.settle()
        assert desk.tabs.current_image() == light, view.name
        assert np.median(dots_of(view.picture)) < 60, view.name


def test_saving_is_refused_with_no_picture_a_wrong_ending_or_over_the_input(desk):
    with pytest.raises(CoveyError, match="no picture"):
        desk.tabs.current_image()
    Image.linear_gradient("L").save(source := desk.folder / "grey.png")
    desk.open(source, scale="auto")
    desk.view("image")
    with pytest.raises(CoveyError, match="PNG, SVG or PDF"):
        desk.tabs.save_current(desk.folder / "view.doc")
    with pytest.raises(CoveyError, match="being read"):
        desk.tabs.save_current(source)


def test_the_dark_look_keeps_the_clusters_colours(desk):
    desk.open(blobs())
    desk.run("kmeans", k=3)
    plot = desk.view("map").scatter
    theme().force(True)
    dots = dots_of(plot)
    assert looks_like(dots[2, 2], theme().colors.surface, 0)
    assert all(looks_like(dots, color_of(label), 25).sum() > 300 for label in range(3))


def test_settings_survive_a_project_and_junk_is_passed_over(desk):
    desk.open(blobs())
    run = desk.run("agnes", k=3)
    desk.view("map").x_column.choose("y")
    desk.view("heat-map").gaps.click()
    desk.view("quality", "silhouettes")
    state = json.loads(json.dumps(desk.tabs.state()))
    desk.session.load(None)
    desk.session.load(run.dataset, run.recipe.preparation, [run])
    desk.tabs.restore(state)
    assert desk.tabs.state() == state
    assert desk.tabs.current.page.value == "silhouettes"
    assert desk.view("map").scatter.places.scales[0].title == "y"
    assert not desk.view("heat-map").plot.gaps
    desk.tabs.restore({"view": [], "settings": {"map": {"map-x": {}, "map-layout": 7}, "table": 1}})
    assert desk.view("map").scatter.places.scales[0].title == "x"
