import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from sklearn.metrics.pairwise import haversine_distances

from covey.core.monitor import Monitor
from covey.core.palette import NOISE_COLOR, color_of
from covey.graphs.similarity import link_rows
from covey.prepare.settings import Preparation
from tests.desktop.viewing import (
    BLOB_CENTERS,
    blobs,
    cells,
    color_at,
    csv_of,
    dots_of,
    headings,
    looks_like,
    within,
)
from tests.shared_data import shared_file


def test_the_data_is_on_the_map_before_any_run(desk):
    desk.open(blobs())
    view = desk.view("map")
    assert desk.tabs.names() == ["map", "table"]
    assert [scale.title for scale in view.scatter.places.scales] == ["x", "y"]
    assert looks_like(dots_of(view.scatter), "#71839b", 20).sum() > 2000
    assert view.legend.entries == []


def test_table_plot_and_legend_agree(desk):
    rows = [(1, 50), (3, 70), (21, 10), (23, 20), (25, 30)]
    desk.open(csv_of("zinc,age", rows), scale="standard")
    run = desk.run("kmeans", k=2)
    desk.name("Zinc rich", "Aged")
    view = desk.view("map")
    assert view.legend.entries == [(0, "Zinc rich", 3), (1, "Aged", 2)]
    np.testing.assert_allclose(view.scatter.overlay.centers, [(23, 20), (2, 60)])
    for (zinc, age), label in zip(rows, (1, 1, 0, 0, 0), strict=True):
        assert looks_like(color_at(view.scatter, zinc, age), color_of(label))
    assert run.labels.tolist() == [1, 1, 0, 0, 0]

    table = desk.view("table").table
    assert headings(table) == ["Cluster", "Zinc", "Age"]
    assert [line[0] for line in cells(table)] == ["Aged"] * 2 + ["Zinc rich"] * 3
    heat = desk.view("profiles", "heat").heat
    assert headings(heat) == ["All rows", "Zinc rich", "Aged"]
    means = dict(zip(headings(heat, Qt.Orientation.Vertical), cells(heat), strict=True))
    assert (means["Zinc"][1:], means["Age"][1:]) == (["23.0", "2.0"], ["20.0", "60.0"])


def test_principal_components_carry_their_share_of_the_variance(desk):
    points = np.random.default_rng(0).normal(size=(300, 3)) * (4, 2, 1)
    desk.open(csv_of("a,b,c", points.tolist()))
    layout = desk.view("map").scatter.places
    variances = np.linalg.eigvalsh(np.cov(points.T))[::-1]
    for axis, scale in enumerate(layout.scales):
        assert f"{variances[axis] / variances.sum():.0%} of the variance" in scale.title
    assert layout.x.var(ddof=1) == pytest.approx(variances[0], rel=1e-4)


def test_any_two_columns_can_be_chosen_and_empty_cells_are_counted(desk):
    rows = [(i, i * i % 7, "" if i == 3 else i / 2, "ab"[i % 2]) for i in range(1, 40, 1)]
    desk.open(csv_of("p,q,r,kind", [(p * 1.5, *rest) for p, *rest in rows]))
    view = desk.view("map")
    view.kind.choose("columns")
    view.x_column.choose("kind")
    view.y_column.choose("r")
    layout = desk.view("map").scatter.places
    assert layout.scales[0].names == ("a", "b") or layout.scales[0].names == ("b", "a")
    assert layout.y[-1] == 19.5
    assert "1 row with an empty cell" in view.caption.text()


def test_lasso_click_and_keys_select_in_every_view(desk, qtbot):
    desk.open(blobs((-6, 16)))
    desk.run("kmeans", k=3)
    plot, session = desk.view("map").scatter, desk.session
    desk.drag(plot, [(2, 6), (2, 15), (10, 15), (10, 6)])
    assert session.selection.tolist() == list(range(100, 120))
    desk.click(plot, -6, 16, Qt.KeyboardModifier.ShiftModifier)
    assert session.selection.tolist() == list(range(100, 121))
    assert not looks_like(dots_of(plot), color_of(1), 25).sum() > 200  # only its centre is left
    assert desk.view("table").table.rows.selected.sum() == 21
    qtbot.keyClick(desk.view("map").scatter, Qt.Key.Key_Escape)
    assert not len(session.selection)
    qtbot.keyClick(plot, Qt.Key.Key_Return)
    assert len(session.selection) == 121


def test_keys_zoom_move_and_fit(desk, qtbot):
    desk.open(blobs())
    plot = desk.view("map").scatter
    whole = plot.pane.frame
    qtbot.keyClick(plot, Qt.Key.Key_Plus)
    zoomed = plot.pane.frame
    assert zoomed.x_scale > whole.x_scale
    qtbot.keyClick(plot, Qt.Key.Key_Up)
    assert plot.pane.frame.y_top > zoomed.y_top
    qtbot.keyClick(plot, Qt.Key.Key_0)
    assert plot.pane.frame.y_top == pytest.approx(whole.y_top)
    desk.scroll(plot, 12, 0)
    assert plot.pane.frame.x_scale > whole.x_scale
    assert plot.pane.frame.across(12) == pytest.approx(whole.across(12), abs=2)


def test_the_legend_selects_its_cluster(desk, qtbot):
    desk.open(blobs())
    desk.run("kmeans", k=3)
    legend = desk.view("map").legend
    at = legend.visualItemRect(legend.item(1)).center()
    qtbot.mouseClick(legend.viewport(), Qt.MouseButton.LeftButton, pos=at)
    assert desk.session.selection.tolist() == list(range(60, 100))


def test_a_long_legend_scrolls_and_keeps_its_names_whole(desk):
    desk.open(blobs())
    desk.run("kmeans", k=20)
    names = [f"Customers who buy at the weekend, kind {each}" for each in range(20)]
    desk.name(*names)
    legend = desk.view("map").legend
    assert legend.item(19).sizeHint().width() > legend.fontMetrics().horizontalAdvance(names[19])
    assert legend.verticalScrollBar().maximum() > 0


def test_users_text_stays_text_on_axes_and_in_tooltips(desk):
    desk.open(csv_of("<b>=1+1,<i>y</i>", [(1.5, 2.5), (3.25, 9.5), (8.5, 4.5)]))
    plot = desk.view("map").scatter
    assert plot.across.label.toPlainText().strip() == "<b>=1+1"
    tip = QTextDocumentFragment.fromHtml(plot.pane.describe(within(plot.pane, 3.25, 9.5)))
    assert tip.toPlainText().split() == ["Row", "2", "<b>=1+1", "3.25", "<i>y</i>", "9.5"]


def test_a_replayed_iteration_shows_its_own_centres_and_the_trail_so_far(desk):
    desk.open(csv_of("x,y", np.random.default_rng(0).uniform(size=(400, 2)).tolist()))
    desk.run("kmeans", k=4, restarts=1)
    plot = desk.view("map").scatter
    final = plot.overlay
    np.testing.assert_allclose(final.trails[:, -1], final.centers, atol=0.02)
    desk.session.replay(4)
    assert 2 <= plot.overlay.trails.shape[1] < final.trails.shape[1]
    assert plot.labels is desk.session.snapshot.labels
    assert not np.allclose(plot.overlay.centers, final.centers)


def test_a_mixtures_ellipses_are_in_the_files_units(desk):
    points = np.random.default_rng(0).multivariate_normal((500, 3), [[900, 20], [20, 1]], 2000)
    desk.open(csv_of("income,rooms", points.tolist()), scale="standard")
    desk.run("gmm", k=1)
    rim = desk.view("map").scatter.overlay.outlines[0] - points.mean(axis=0)
    squares = np.einsum("ij,jk,ik->i", rim, np.linalg.inv(np.cov(points.T)), rim)
    np.testing.assert_allclose(squares, 5.991, rtol=0.01)  # chi-squared's 95th percentile


@pytest.mark.parametrize(
    ("metric", "norm"), [("euclidean", 2), ("manhattan", 1), ("chebyshev", np.inf)]
)
def test_k_center_draws_balls_around_rows(desk, metric, norm):
    desk.open(blobs())
    desk.session.change_preparation(Preparation(scale="none", metric=metric), "change distance")
    found = desk.run("kcenter", k=3).clustering
    plot = desk.view("map").scatter
    np.testing.assert_allclose(plot.overlay.centers, plot.places.points(found.medoids))
    for label, rim in plot.overlay.outlines.items():
        radii = np.linalg.norm(rim - plot.overlay.centers[label], norm, axis=1)
        members = plot.places.points(np.flatnonzero(found.labels == label))
        farthest = np.linalg.norm(members - plot.overlay.centers[label], norm, axis=1).max()
        np.testing.assert_allclose(radii, farthest, rtol=1e-4)
    assert len(plot.overlay.outlines) == 3


def test_k_center_draws_caps_on_the_globe(desk):
    places = np.random.default_rng(0).normal([(60, 10)] * 30 + [(-20, 130)] * 20, 4)
    desk.open(csv_of("latitude,longitude", places.round(4).tolist()))
    desk.session.change_preparation(Preparation(metric="great-circle"), "change distance")
    found = desk.run("kcenter", k=2).clustering
    plot = desk.view("map").scatter
    assert [scale.title for scale in plot.places.scales] == ["Longitude", "Latitude"]
    for label, rim in plot.overlay.outlines.items():
        center = np.radians(places[found.medoids[[label]]])
        farthest = haversine_distances(np.radians(places[found.labels == label]), center).max()
        radii = haversine_distances(np.radians(rim[:, ::-1]), center)
        np.testing.assert_allclose(radii, farthest, rtol=1e-3)
    assert len(plot.overlay.outlines) == 2


def test_denclue_shows_contours_and_replays_its_climbers(desk):
    desk.open(blobs())
    desk.run("denclue", bandwidth=1.5)
    plot = desk.view("map").scatter
    ends = plot.overlay.contours.reshape(-1, 1, 2)
    gaps = np.linalg.norm(ends - BLOB_CENTERS, axis=2)
    assert gaps.min(axis=1).max() < 6
    assert set(gaps.argmin(axis=1)) == {0, 1, 2}
    desk.session.replay(0)
    assert plot.overlay.climbers.shape == (120, 2)
    plot.grab()


def test_core_border_and_noise_look_different(desk):
    core = [(0, 0), (0.5, 0), (0, 0.5), (0.5, 0.5)]
    desk.open(csv_of("x,y", [*core, (1.4, 0.5), (3.1, 2.1)]))
    desk.run("dbscan", eps=1, min_samples=4)
    view = desk.view("map")
    assert looks_like(color_at(view.scatter, 0, 0), color_of(0))
    assert not looks_like(color_at(view.scatter, 1.4, 0.5), color_of(0), 80)
    assert looks_like(color_at(view.scatter, 3.1, 2.1), NOISE_COLOR)
    assert view.legend.entries[-1] == (-1, "Noise", 1)


@pytest.mark.parametrize("kind", ["neighbors", "eigenmap"])
def test_neighbour_layouts_keep_groups_together(desk, kind):
    desk.open(blobs())
    labels = desk.run("kmeans", k=3).labels
    desk.view("map").kind.choose(kind)
    points = desk.view("map").scatter.places.points(np.arange(120))
    gaps = np.linalg.norm(points[:, None] - points, axis=2) + np.diag(np.full(120, np.inf))
    assert (labels[gaps.argmin(axis=1)] == labels).mean() > 0.95


def test_a_distance_matrix_is_mapped_by_scaling(desk):
    desk.open(shared_file("matrices/eurodist.csv"))
    view = desk.view("map")
    points = view.scatter.places.points(np.arange(21))
    drawn = np.linalg.norm(points[:, None] - points, axis=2)
    assert view.kind.value == "scaling"
    assert np.corrcoef(drawn.ravel(), desk.session.dataset.matrix.ravel())[0, 1] > 0.98


def test_the_eigenmaps_axes_are_the_eigenvectors_themselves(desk):
    line = np.column_stack([np.linspace(0, 1, 60) ** 3, np.zeros(60), np.linspace(0, 0.2, 60)])
    desk.open(csv_of("a,b,c", line.tolist()))
    desk.view("map").kind.choose("eigenmap")
    layout = desk.view("map").scatter.places
    degrees = np.asarray(link_rows(desk.session.prepared.space, Monitor()).graph.sum(axis=1))
    for vector in (layout.x, layout.y):
        assert np.average(vector, weights=degrees.ravel()) == pytest.approx(
            0, abs=1e-3 * vector.std()
        )


def test_a_wide_table_opens_on_the_neighbour_map_with_its_clusters_named(desk):
    points = np.random.default_rng(0).normal(size=(80, 36)) + np.repeat([[0], [3]], 40, axis=0)
    desk.open(csv_of(",".join(f"{a}{b}" for a in "abcdef" for b in "uvwxyz"), points.tolist()))
    labels = desk.run("kmeans", k=2).labels
    desk.name("Low", "High")
    view = desk.view("map")
    assert view.kind.value == "neighbors"
    assert [tag.name for tag in view.scatter.tags] == ["Low", "High"]
    places = view.scatter.places.points(np.arange(80))
    for tag in view.scatter.tags:
        assert labels[np.linalg.norm(places - tag.spot, axis=1).argmin()] == tag.label


def test_a_map_is_coloured_by_any_column_and_its_legend_then_selects_by_it(desk):
    rows = [(1.5, 50, "b"), (3, 70, "a"), (21, 10, "b"), (23, 20, ""), (25, 30, "a"), (9, 9, "a")]
    desk.open(csv_of("x,y,label", rows))
    desk.run("kmeans", k=2)
    desk.view("map").color.choose("label")
    view = desk.view("map")
    assert {entry[1:] for entry in view.legend.entries} == {("a", 3), ("b", 2), ("(empty)", 1)}
    b = view.coloring.names.index("b")
    assert looks_like(color_at(view.scatter, 21, 10), view.coloring.colors[b])
    view.legend.chosen.emit(b)
    assert desk.session.selection.tolist() == [0, 2]


def test_axes_can_be_made_equal(desk):
    desk.open(csv_of("x,y", [(1.5, 50), (3, 70), (21, 10)]))
    view = desk.view("map")
    view.equal_axes.click()
    frame = view.scatter.pane.frame
    assert frame.x_scale == pytest.approx(-frame.y_scale, rel=0.01)
    assert frame.y_bottom <= 10 < 70 <= frame.y_top


def test_a_node_with_more_links_is_drawn_larger(desk):
    desk.open(
        csv_of("source,target", [("hub", f"leaf {each}") for each in range(12)]), scale="auto"
    )
    plot = desk.view("network").scatter
    hub = int(plot.places.sizes.argmax())
    assert desk.session.dataset.table.columns[0].texts([hub]) == ["hub"]
    x, y = plot.places.points(np.array([hub]))[0]
    assert looks_like(color_at(plot, x + 11 / plot.pane.frame.x_scale, y), "#71839b", 25)
