"""Seeing a method work: replays, centres placed by hand, painted points and the gallery."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QSpinBox
from scipy.cluster.hierarchy import cut_tree
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from covey.core.clustering import UNPLACED
from covey_desktop.support.samples import SHAPES
from tests.desktop.using import LEFT

RINGS, MOONS, DENSITIES, NOISY = (each.path for each in SHAPES)


def replayed(user):
    """Every scene but the last, which is the result. Each is drawn, over its caption."""
    slider, scenes = user.find("replay"), []
    for index in range(slider.maximum()):
        slider.setValue(index)
        if not index:
            user.wait()
        scenes.append(user.session.snapshot)
        assert user.text("map-caption") == scenes[-1].caption != ""
        if index % 20 < 3:
            user.workspace.views.current.grab()
    slider.setValue(slider.maximum())
    assert user.session.labels is user.session.run.clustering.labels
    return scenes


def test_k_means_starts_from_centres_placed_by_hand_then_assigns_and_updates_in_turn(user):
    user.open(NOISY)
    user.give("place-centers")
    dialog, places = user.dialog, np.array([[0.5, 4.0], [1.0, 4.5], [4.0, 4.0]])
    dialog.grab()
    for at in dialog.scatter.pane.frame.pixels(np.vstack([places, [[3, 1], [3, 1]]])):
        dialog.scatter.pane.clicked.emit(QPointF(*at), False)
    assert user.text("centers-count") == "3 centres"
    user.press("centers-ok")
    start, *scenes = replayed(user)
    drawn = user.workspace.views.current.scatter.places.place(start.centers)
    assert cdist(places, drawn).min(axis=1) == pytest.approx(0, abs=1e-5)
    assert set(start.labels) == {UNPLACED}
    points, centers = user.session.prepared.space.vectors(), start.centers
    for assigned, updated in zip(scenes[::2], scenes[1::2], strict=False):
        assert np.array_equal(assigned.centers, centers)
        assert np.array_equal(assigned.labels, cdist(points, centers).argmin(axis=1))
        assert np.array_equal(updated.labels, assigned.labels)
        centers = updated.centers
        assert np.allclose(centers, [points[updated.labels == k].mean(axis=0) for k in range(3)])
    assert "finished" in scenes[-1].caption


def test_a_tree_grows_merge_by_merge_and_is_divided_split_by_split(user):
    user.open()
    user.run("agnes", k=3)
    linkage, scenes = user.session.run.clustering.linkage, replayed(user)
    assert len(scenes) == 1 + 57
    for merges in (1, 20, 50, 57):
        expected = cut_tree(linkage, 60 - merges).ravel()
        alone = np.bincount(expected)[expected] == 1
        assert np.array_equal(scenes[merges].labels == UNPLACED, alone)
        assert adjusted_rand_score(expected[~alone], scenes[merges].labels[~alone]) == 1
        assert len(scenes[merges].links) == merges
    user.run("diana", k=4)
    assert [len(set(scene.labels)) for scene in replayed(user)] == [1, 2, 3, 4]


def test_dbscan_spreads_from_core_rows_to_border_rows(user):
    user.open(NOISY)
    user.run("dbscan", eps=0.18, min_samples=6)
    result, points = user.session.run.clustering, user.session.prepared.space.vectors()
    scenes = replayed(user)
    assert np.count_nonzero(scenes[1].labels >= 0) == 1
    sources, targets = scenes[-2].links.T
    assert result.core[sources].all()
    assert np.linalg.norm(points[sources] - points[targets], axis=1).max() <= 0.18001
    assert np.array_equal(np.maximum(scenes[-2].labels, -1), result.labels)
    assert np.array_equal(scenes[-1].border, ~result.core & (result.labels >= 0))
    assert scenes[-1].border.any()


@pytest.mark.parametrize("method", ["gmm", "kmedoids", "optics", "hdbscan", "denclue", "spectral"])
def test_each_other_family_is_replayed_with_captions(user, method):
    user.open(DENSITIES)
    user.run(method, **{"k": 5} if method == "spectral" else {})
    assert replayed(user)


def test_the_gallery_tries_the_fitting_methods_and_one_click_adopts_one(user):
    user.open(RINGS)
    user.type("cluster-count", "2")
    user.press("gallery")
    user.qtbot.waitUntil(lambda: "adopt" in user.text("gallery-status"), timeout=300_000)
    table = user.session.dataset.table
    inner = np.hypot(table.column("x").numbers, table.column("y").numbers) < 1
    assert adjusted_rand_score(inner, user.find("gallery-kmeans").labels) < 0.1
    assert not user.sees("gallery-multinomial")
    shown = user.find("gallery-spectral").labels
    user.press("gallery-spectral")
    assert user.session.run.recipe.method.name == "spectral"
    assert adjusted_rand_score(inner, shown) == adjusted_rand_score(shown, user.session.labels) == 1


def test_painted_points_are_clustered_as_they_looked(user):
    user.press("paint")
    canvas = user.find("paint-canvas")
    for x in (100, 100, 600, 350):
        user.qtbot.mouseClick(canvas, LEFT, pos=QPoint(x, 200))
    user.press("paint-undo")
    user.press("paint-ok")
    user.run(k=2)
    assert (user.text("data-name"), user.sizes) == ("Painted points", [16, 8])


def test_a_method_is_found_by_the_name_it_has_elsewhere(user):
    user.open()
    user.press("method-seek")
    wanted = {
        "mean shift": "denclue",
        "Louvain": "leiden",
        "PAM": "kmedoids",
        "kmodes": "kprototypes",
    }
    for typed, method in wanted.items():
        user.type("method-search", typed)
        assert user.find("method").value == method
    user.type("method-search", "zebra")
    assert user.text("method-advice") == "No method goes by that name."


def test_one_box_gives_the_number_of_clusters_to_every_method(user):
    user.open()
    user.press("run")
    assert user.text("cluster-count") == "Auto: 3"
    user.pick("method", "agnes")
    user.type("cluster-count", "4", Qt.Key.Key_Return)
    user.type("cluster-count", "2", Qt.Key.Key_Return)
    assert [each.run.clustering.clusters for each in user.session.history] == [3, 2]
    user.press("auto-options")
    boxes = [each for each in user.window.findChildren(QSpinBox) if each.isVisible()]
    assert [each.objectName() for each in boxes if "lusters" in each.accessibleName()] == [
        "cluster-count"
    ]
    user.type("cluster-count", "")
    assert user.workspace.method.k is None
    user.type("cluster-count", "5")
    user.press("find-groups")
    assert len(user.sizes) == 5
