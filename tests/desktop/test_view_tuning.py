"""The views on which a method's parameter is chosen."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from sklearn.cluster import DBSCAN
from sklearn.neighbors import NearestNeighbors

from covey.core.palette import color_of
from tests.desktop.viewing import blobs, color_at, csv_of, looks_like


def test_dragging_the_k_distance_line_recolours_the_map_beside_it(desk):
    desk.open(blobs())
    points = desk.run("dbscan", eps=1.5, min_samples=5).prepared.space.vectors()
    view = desk.view("k-distance")
    fifth = NearestNeighbors(n_neighbors=5).fit(points).kneighbors(points)[0][:, -1]
    np.testing.assert_allclose(view.values, np.sort(fifth), rtol=1e-5)
    held = []
    desk.drag(
        view.chart,
        [(70, 1.5), (70, 1.0), (70, 0.6)],
        before_release=lambda: held.append(view.scatter.labels),
    )
    eps = desk.session.run.settings["eps"]
    assert eps == pytest.approx(0.6, abs=0.03)
    np.testing.assert_array_equal(held[0] < 0, DBSCAN(eps, min_samples=5).fit_predict(points) < 0)
    assert view.eps.value() == eps
    assert len(desk.session.history) == 1


def test_a_typed_radius_beyond_the_chart_brings_the_line_into_view(desk, qtbot):
    desk.open(blobs())
    desk.run("dbscan", eps=1.5, min_samples=5)
    view = desk.view("k-distance")
    view.eps.selectAll()
    qtbot.keyClicks(view.eps, "25\r")
    desk.settle()
    assert desk.session.run.clustering.clusters == 1
    assert view.line.value() == 25 < view.chart.pane.frame.y_top


def test_the_reachability_plot_is_linked_to_the_map_and_cut_either_way(desk):
    desk.open(blobs())
    found = desk.run("optics", eps=3.0, min_samples=5).clustering
    view = desk.view("reachability")
    for place in (30, 70, 110):
        label = found.labels[found.ordering[place]]
        assert looks_like(color_at(view.chart, place + 0.5, 0.12), color_of(label))
    desk.drag(view.chart, [(10.5, 0.5), (20, 0.5), (30.5, 0.5)])
    assert desk.session.selection.tolist() == sorted(found.ordering[10:31])
    assert view.scatter.selected.sum() == 21
    desk.drag(view.chart, [(70, 3.0), (70, 2.0), (70, 0.5)])
    assert desk.session.run.clustering.noise > found.noise + 20
    view.way.buttons["xi"].click()
    desk.view("reachability")
    assert desk.session.run.settings["extraction"] == "xi"
    assert view.xi.isVisible() and not view.line.isVisible()


def test_the_condensed_tree_colours_and_selects_the_chosen_branches(desk):
    desk.open(blobs())
    desk.run("hdbscan", min_cluster_size=10)
    view = desk.view("condensed")
    icicles, branch = view.icicles, int(np.flatnonzero(view.branch_labels == 1)[0])
    across = icicles.starts[branch] + icicles.sizes[branch] / 2
    density = icicles.births[branch] + 0.1
    assert looks_like(color_at(view.chart, across, density), color_of(1))
    desk.click(view.chart, across, density)
    assert desk.session.selection.tolist() == list(range(60, 100))
    view.size_field.setValue(30)
    desk.view("condensed")
    assert set(view.branch_labels.tolist()) == {-1, 0, 1}
    assert len(desk.session.history) == 1


def test_the_eigenvalue_gap_suggests_k_and_keys_choose_one(desk, qtbot):
    desk.open(blobs())
    desk.run("spectral", k=5)
    view = desk.view("eigenvalues", "values")
    assert "suggests 3 clusters" in view.caption.text()
    desk.click(view.chart, 3, 0)
    desk.view("eigenvalues")
    assert desk.session.run.sizes.tolist() == [60, 40, 20]
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Return):
        qtbot.keyClick(view.chart, key)
    desk.settle()
    assert desk.session.run.clustering.clusters == 4


def test_spectral_clustering_shows_its_graph_matrices_eigenvectors_and_cut(desk):
    desk.open(csv_of("source,target", ["ab", "bc", "ac", "de", "ef", "df", "cd"]), scale="auto")
    desk.run("spectral", k=2)
    for page in ("graph", "matrices", "vectors", "cut"):
        view = desk.view("eigenvalues", page)
    stages, weights = view.stages, view.stages.similarities.values
    assert (weights[:3, :3].sum(), weights[:3, 3:].sum()) == (6, 1)
    np.testing.assert_allclose(stages.laplacian.values, np.diag(weights.sum(axis=1)) - weights)
    assert (stages.vectors[:3, 1] * stages.vectors[3:, 1] < 0).all()
    assert stages.cut_links.tolist() == [[2, 3]]
    assert "Conductance 0.143." in view.caption.text()
    view.criterion.choose("cut")
    desk.settle()
    assert desk.session.run.settings["criterion"] == "cut"


def test_a_self_organising_map_shows_its_grid(desk):
    desk.open(blobs())
    labels = desk.run("som", k=3, width=6).labels
    view = desk.view("grid")
    down, across = np.argwhere(view.grid.counts == view.grid.counts.max())[0]
    desk.click(view.plot, across + 0.5, down + 0.5)
    rows = desk.session.selection
    assert len(rows) == view.grid.counts.max()
    assert looks_like(color_at(view.plot, across + 0.5, down + 0.5), color_of(labels[rows[0]]), 2)
    assert (
        view.grid.gaps[view.grid.counts == 0].mean() > view.grid.gaps[view.grid.counts > 0].mean()
    )
