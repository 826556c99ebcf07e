"""The mathematics behind the views, against SciPy and brute force."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from covey.core.clustering import UNPLACED
from covey.core.monitor import Monitor
from covey.core.palette import CLUSTER_COLORS, NOISE_COLOR, rgb
from covey.plots.bars import bar_outlines, marked_stretches
from covey.plots.dendrogram import MIXED, Dendrogram
from covey.plots.flow import flow_of
from covey.plots.frame import Frame
from covey.plots.heat import reduced
from covey.plots.heat_map import heat_values
from covey.plots.icicles import icicles_of
from covey.plots.outlines import level_lines
from covey.plots.picking import lassoed, nearest_point
from covey.plots.pictures import Picture
from covey.plots.scatter import color_table, points_image
from covey.plots.ticks import Scale
from tests.runs import opened, run_of, sample

SQUARE = Frame(0, 1, 1, 0, 0, 0, 400, 400)


def random_tree(rows, method, seed=0):
    return hierarchy.linkage(np.random.default_rng(seed).normal(size=(rows, 2)), method)


@pytest.mark.parametrize(
    ("scale", "low", "high", "texts"),
    [
        (Scale(), -0.25, 0.25, ["−0.2", "−0.1", "0", "0.1", "0.2"]),
        (Scale(), 2006.5, 2009.5, ["2007", "2008", "2009"]),
        (Scale(), 1.8e9, 1.8e9 + 12, ["1,800,000,000", "1,800,000,005", "1,800,000,010"]),
        (Scale(), 0.5e-20, 3.5e-20, ["1e−20", "2e−20", "3e−20"]),
        (Scale(kind="date"), 18_200, 19_300, ["2020", "2021", "2022"]),
        (Scale(kind="names", names=("a", "b")), -1.5, 2.5, ["a", "b"]),
    ],
)
def test_ticks_are_round_and_keep_their_digits(scale, low, high, texts):
    assert [text for _, text in scale.ticks(low, high, 5)] == texts


@pytest.mark.parametrize("method", ["single", "ward", "centroid"])
def test_with_room_for_all_the_dendrogram_is_scipys(method):
    linkage = random_tree(25, method)
    tree, drawn = Dendrogram.of(linkage), hierarchy.dendrogram(linkage, no_plot=True)
    assert tree.order.tolist() == drawn["leaves"]
    ends = tree.segments(Frame(linkage[:, 2].max(), 0, 0, 25, 0, 0, 1e6, 1000)).ends
    level = ends[ends[:, 0, 1] == ends[:, 1, 1]]
    ours = sorted((round(each[0, 1], 6), each[0, 0], each[1, 0]) for each in level)
    theirs = sorted(
        (round(places[side] / 10, 6), heights[1], heights[side])
        for places, heights in zip(drawn["icoord"], drawn["dcoord"], strict=True)
        for side in (0, 3)
    )
    np.testing.assert_allclose(ours, theirs)


@pytest.mark.parametrize("method", ["single", "ward"])
def test_a_large_tree_takes_segments_by_the_pixel_and_loses_no_leaf_on_zooming(method):
    linkage = random_tree(3000, method)
    tree, top = Dendrogram.of(linkage), linkage[-1, 2]
    assert len(tree.segments(Frame(top, 0, 0, 3000, 0, 0, 200, 100)).nodes) < 1200
    nodes = tree.segments(Frame(top, 0, 1500, 1520, 0, 0, 1e6, 400)).nodes
    assert set(nodes[nodes < 3000]) == set(tree.order[1500:1520])


def test_a_branch_has_a_colour_only_if_all_its_rows_share_it():
    linkage = random_tree(60, "average")
    tree, labels = Dendrogram.of(linkage), hierarchy.fcluster(linkage, 5, "maxclust") - 1
    for node, label in zip(
        hierarchy.to_tree(linkage, True)[1], tree.node_labels(labels), strict=True
    ):
        rows = node.pre_order()
        assert sorted(tree.rows_under(node.id)) == sorted(rows)
        assert label == (labels[rows[0]] if len(set(labels[rows])) == 1 else MIXED)


def test_the_lasso_and_the_pointer_agree_with_brute_force():
    x, y = np.random.default_rng(0).uniform(-0.2, 1.2, (2, 5000))
    x[0] = np.nan
    caught = np.isin(range(5000), lassoed(x, y, SQUARE, np.array([(0, 400), (400, 400), (0, 0.0)])))
    clear = np.abs(x + y - 1) > 0.005
    np.testing.assert_array_equal(caught[clear], ((x > 0) & (y > 0) & (x + y < 1))[clear])
    assert not caught[0]
    assert nearest_point(x, y, SQUARE, 100, 100) == np.nanargmin(np.hypot(x - 0.25, y - 0.75))
    assert nearest_point(x, y, SQUARE, 4000, 100) is None


def test_a_selected_row_shows_through_any_crowd():
    count = 2_500_001
    x, y, labels = np.full(count, 0.5), np.full(count, 0.5), np.zeros(count, np.int32)
    labels[1], selected, colors = 1, np.arange(count) == 1, color_table(2)
    dot = points_image(x, y, labels, colors, SQUARE, selected=selected)[200, 200]
    assert dot >> 16 & 255 > (colors[2] >> 16 & 255) + 40  # orange over blue


def test_reducing_a_heat_map_averages_blocks_and_skips_empty_cells():
    values = np.random.default_rng(0).normal(size=(12, 8)).astype(np.float32)
    values[0, 0] = np.nan
    rows, columns = np.arange(12)[::-1], np.arange(8)
    expected = np.nanmean(values[rows].reshape(4, 3, 2, 4), axis=(1, 3))
    np.testing.assert_allclose(reduced(values, rows, columns, 4, 2), expected, rtol=1e-5)


def test_thinning_loses_no_peak_and_no_selected_row():
    values, marked = np.ones(10_000), np.arange(10_000) == 7777
    values[4321] = 9
    outlines = bar_outlines(values, np.zeros(10_000, int), range(10_000), 100)
    assert max(outline[:, 1].max() for _, outline in outlines) == 9
    assert marked_stretches(marked, range(10_000), 100) == [(7700, 7800)]


def test_level_lines_of_a_cone_are_a_whole_circle():
    i, j = np.indices((41, 41))
    segments = level_lines(np.hypot(i - 20, j - 20), 12.3)
    np.testing.assert_allclose(np.linalg.norm(segments - 20, axis=2), 12.3, atol=0.02)
    length = np.linalg.norm(segments[:, 0] - segments[:, 1], axis=1).sum()
    assert length == pytest.approx(2 * np.pi * 12.3, rel=0.01)


def test_icicles_nest_and_know_their_rows():
    rows = [(6, 0, 0.5, 1), (7, 1, 2, 1), (7, 2, 3, 1), (7, 3, 3, 1), (8, 4, 4, 1), (8, 5, 4, 1)]
    icicles = icicles_of(np.array([*rows, (6, 7, 1, 3), (6, 8, 1, 2)], float), 6)
    assert [icicles.rows_of(each).tolist() for each in range(3)] == [[*range(6)], [1, 2, 3], [4, 5]]
    assert icicles.deaths.tolist() == [1, 3, 4]
    assert [icicles.at(2, 0.5), icicles.at(2, 2.5), icicles.at(5, 3.5), icicles.at(2, 3.5)] == [
        0,
        1,
        2,
        None,
    ]


def test_a_flows_ribbons_fill_their_bars_and_splits_do_not_cross():
    flow = flow_of([np.array([[0.0, 30, 10], [60, 0, 0]])])
    assert flow.order(1).tolist()[-1] == 0
    first = sorted((each for each in flow.ribbons if each.source == 0), key=lambda each: each.start)
    assert first[0].start == pytest.approx(flow.tops[0][0])
    assert first[1].start + first[1].thickness == pytest.approx(flow.tops[0][0] + 40 * flow.scale)
    assert [each.end for each in flow.ribbons] == [
        flow.tops[1][each.target] for each in flow.ribbons
    ]


def test_eleven_clusters_are_told_apart_from_each_other_and_from_both_grounds():
    """In Oklab, where 0.02 can just be seen. Ottosson (2020)."""
    others = [NOISE_COLOR, "#ffffff", "#17191d"]
    light = (
        (np.array([rgb(each) for each in [*CLUSTER_COLORS[:11], *others]]) / 255 + 0.055) / 1.055
    ) ** 2.4
    cones = [(0.4122, 0.5363, 0.0514), (0.2119, 0.6807, 0.1074), (0.0883, 0.2817, 0.63)]
    axes = [(0.2105, 0.7936, -0.0041), (1.978, -2.4286, 0.4506), (0.0259, 0.7828, -0.8087)]
    assert pdist(np.cbrt(light @ np.transpose(cones)) @ np.transpose(axes)).min() > 0.12


def test_the_heat_map_shows_columns_as_they_were_standardised_for_clustering():
    run = run_of(opened(sample("Wine")))
    shown = heat_values(run, "clustered", Monitor()).values
    assert np.allclose(shown, run.prepared.space.vectors(), atol=1e-4)


@pytest.mark.parametrize("way", ["true", "clusters", "outlines"])
def test_a_picture_is_painted_though_no_pixel_has_a_cluster(way):
    picture = Picture.of(np.zeros((4, 5, 3), np.uint8), np.arange(20))
    painted = picture.painted(np.full(20, UNPLACED), way, np.zeros(0, bool))
    assert (painted.dots.shape, painted.colors) == ((4, 5), ())
