from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import pdist

from covey.core.palette import color_of
from covey.core.wording import number
from tests.desktop.viewing import blobs, color_at, csv_of, dots_of, looks_like


def named_rows(count, columns=2):
    points = np.random.default_rng(0).normal(size=(count, columns)).round(3).tolist()
    header = ",".join(["name", *(f"gene {each}" for each in range(columns))])
    return csv_of(header, [(f"<leaf> {row}", *point) for row, point in enumerate(points)])


def test_dragging_the_cut_recolours_everything_with_no_new_run(desk):
    desk.open(blobs())
    tree = desk.run("agnes", k=2).clustering.linkage
    view = desk.view("dendrogram")
    assert (view.plot.pane.frame.y_top, view.plot.pane.frame.y_bottom) == (0, 120)
    start, end = view.plot.cut.value(), tree[-3:-1, 2].mean()
    while_held = []
    desk.drag(
        view.plot,
        [(start, 3), ((start + end) / 2, 3), (end, 3)],
        before_release=lambda: while_held.append(desk.session.run.clustering.clusters),
    )
    assert while_held == [3]
    assert desk.session.run.clustering.linkage is tree
    assert len(desk.session.history) == 1

    assert view.plot.cut.value() == pytest.approx(end, abs=0.5)
    assert [size for _, _, size in desk.view("map").legend.entries] == [60, 40, 20]


def test_another_k_moves_the_line_and_undo_moves_it_back(desk):
    desk.open(blobs())
    heights = desk.run("agnes", k=2).clustering.linkage[:, 2]
    view = desk.view("dendrogram")
    desk.session.adjust(k=7)
    desk.settle()
    assert desk.session.run.clustering.clusters == 7
    assert heights[-7] < view.plot.cut.value() < heights[-6]
    desk.session.undo()

    assert heights[-2] < view.plot.cut.value() < heights[-1]


def test_a_cut_that_is_refused_goes_back(desk):
    desk.open(csv_of("x", [(2,), (2,), (2,), (7.5,), (7.5,), (9,)]))
    desk.run("agnes", k=2)
    view = desk.view("dendrogram")
    height = view.plot.cut.value()
    desk.session.adjust(k=5)
    desk.settle()
    assert (view.plot.cut.value(), desk.session.run.clustering.clusters) == (height, 2)


def test_clicking_a_branch_selects_its_rows(desk):
    desk.open(blobs())
    desk.run("agnes", k=3)
    plot = desk.view("dendrogram").plot
    node = np.flatnonzero(plot.node_labels == 1).max()
    height, place = plot.tree.forks(np.array([node]))[0]
    assert looks_like(dots_of(plot), color_of(1), 5).any()
    desk.click(plot, height + 3, place)
    assert desk.session.selection.tolist() == list(range(60, 100))


def test_names_appear_on_zooming_in(desk, qtbot):
    desk.open(named_rows(400))
    desk.run("agnes", k=3)
    plot = desk.view("dendrogram").plot
    assert not plot.leaves_named
    top = plot.pane.frame.x_left
    for _ in range(8):
        qtbot.keyClick(plot, Qt.Key.Key_Plus)
    desk.settle()
    assert plot.leaves_named
    assert plot.pane.frame.x_left < top / 2
    desk.tabs.save_current(desk.folder / "tree.svg")
    texts = {each.text for each in ElementTree.parse(desk.folder / "tree.svg").iter()}
    assert f"<leaf> {plot.tree.order[200]}" in texts
    assert f"<leaf> {plot.tree.order[0]}" not in texts


def test_the_dendrogram_shows_the_inversion(desk):
    desk.open(csv_of("x,y", [(0, 0), (10, 0), (5, 9)]))
    run = desk.run("agnes", linkage="centroid", k=2)
    view = desk.view("dendrogram")
    ends, nodes = view.plot.segments()
    forks = {
        int(node): end[0, 0]
        for end, node in zip(ends, nodes, strict=True)
        if end[0, 1] != end[1, 1]
    }
    assert forks == {3: pytest.approx(10), 4: pytest.approx(9)}
    assert view.plot.pane.frame.x_left > 10
    assert view.plot.inversions_in_view().tolist() == [4]
    assert "inversions" in view.caption.text()
    assert run.labels.tolist() == [0, 0, 1]
    assert view.plot.node_labels.tolist()[:4] == [0, 0, 1, 0]


def test_a_tree_19999_levels_deep_is_drawn_and_saved(desk):
    desk.open(csv_of("x", [(i * i,) for i in range(1, 20_001)]))
    desk.run("agnes", linkage="single", k=2)
    view = desk.view("dendrogram")
    ends = view.plot.segments().ends
    assert ends[..., 0].max() == pytest.approx(39_999)
    assert len(ends) < 5000
    assert [size for _, _, size in view.legend.entries] == [19_999, 1]
    assert looks_like(color_at(view.plot, 0.5, 10_000, view.plot.strip), color_of(0))
    desk.tabs.save_current(desk.folder / "deep.svg")
    assert ElementTree.parse(desk.folder / "deep.svg").getroot().tag.endswith("svg")


def test_best_order_shortens_the_path_and_the_figures_are_given(desk):
    points = np.random.default_rng(1).normal(size=(1200, 2))
    desk.open(csv_of("x,y", points.tolist()))
    tree = desk.run("agnes", linkage="average", k=3).clustering.linkage
    view = desk.view("dendrogram")

    def path():
        return np.linalg.norm(np.diff(points[view.plot.tree.order], axis=0), axis=1).sum()

    before = path()
    view.best_order.click()
    desk.view("dendrogram")
    assert path() < 0.9 * before
    assert (
        f"Cophenetic correlation {number(cophenet(tree, pdist(points))[0])}" in view.caption.text()
    )
    assert "Agglomerative coefficient" in view.caption.text()


def test_an_export_grows_to_name_every_leaf_and_leaves_the_view_as_it_was(desk):
    desk.open(named_rows(90, 5))
    desk.run("agnes", k=3)
    view = desk.view("heat-map")
    size = view.picture.size()
    desk.tabs.save_current(desk.folder / "tree.svg")
    texts = {each.text for each in ElementTree.parse(desk.folder / "tree.svg").iter()}
    assert texts >= {f"<leaf> {row}" for row in range(90)} | {"Gene 4"}
    desk.settle()
    assert view.picture.size() == size
    assert not view.plot.leaves_named
