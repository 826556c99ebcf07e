import numpy as np
import pytest
from scipy.cluster import hierarchy

from covey.core.palette import rgb
from tests.desktop.viewing import color_at, csv_of, looks_like


def genes():
    """Thirty genes that are low in three controls and high in three treated samples."""
    values = np.repeat([-0.9, 0.9], 3) + np.random.default_rng(0).normal(0, 0.08, (30, 6))
    header = "gene,ctrl_a,ctrl_b,ctrl_c,treated_a,treated_b,treated_c"
    return csv_of(header, [(f"gene{row}", *line) for row, line in enumerate(values.round(2))])


def two_kinds(rows=30):
    random = np.random.default_rng(0)
    first, second = np.repeat([3.0, -3.0], rows // 2), random.normal(size=rows)
    table = np.column_stack([first, second] * 3) + random.normal(0, 0.1, (rows, 6))
    kinds = ["up" if each > 0 else "down" for each in first]
    return table, csv_of(
        "a,b,c,d,e,f,label", [(*line, k) for line, k in zip(table, kinds, strict=True)]
    )


def cell(plot, row, column):
    across, down = plot.columns.order.tolist().index(column), plot.order.tolist().index(row)
    return color_at(plot, across + 0.5, down + 0.5, plot.heat_pane)


def test_columns_that_were_not_scaled_for_clustering_are_not_scaled_for_the_heat_map(desk):
    desk.open(genes())
    desk.run("agnes", k=2)
    plot = desk.view("heat-map").plot
    for row in range(0, 30, 7):
        (red, _, blue), (treated_red, _, treated_blue) = cell(plot, row, 0), cell(plot, row, 5)
        assert blue > red + 80
        assert treated_red > treated_blue + 80


def test_any_result_has_a_heat_map_by_cluster_with_its_label_as_a_bar(desk):
    desk.open(two_kinds()[1])
    labels = desk.run("kmeans", k=2).labels
    view = desk.view("heat-map")
    plot, (bar,) = view.plot, view.plot.row_bars
    assert plot.tree is None
    assert labels[plot.order].tolist() == [0] * 15 + [1] * 15
    assert set(plot.columns.order[:3]) in ({0, 2, 4}, {1, 3, 5})
    assert bar.name_of(bar.labels[0]) == "up"
    assert looks_like(
        color_at(plot, 0.7, 3.5, plot.strip), bar.colors[bar.labels[plot.order[3]]], 2
    )
    assert looks_like(color_at(plot, 0.5, 15, plot.heat_pane), "#ffffff", 2)
    view.gaps.click()
    assert not looks_like(
        color_at(plot, plot.columns.order.tolist().index(0) + 0.5, 15, plot.heat_pane), "#ffffff"
    )
    desk.scroll(plot, 2, 20, plot.heat_pane)
    assert 0 < plot.heat_pane.frame.y_top == plot.pane.frame.y_top < 20


@pytest.mark.parametrize(("scaling", "axis"), [("rows", 1), ("columns", 0)])
def test_scaling_and_each_trees_linkage_and_distance_can_be_chosen(desk, scaling, axis):
    table, text = two_kinds()
    desk.open(text)
    desk.run("kmeans", k=2)
    view = desk.view("heat-map")
    view.scaling.choose(scaling)
    view.rows.way.choose("average")
    view.rows.metric.choose("manhattan")
    view.columns.way.choose("file")
    plot = desk.view("heat-map").plot
    scores = (table - table.mean(axis, keepdims=True)) / table.std(axis, keepdims=True)
    np.testing.assert_allclose(plot.grid.values, scores, atol=1e-4)
    heights = hierarchy.linkage(scores, "average", "cityblock")[:, 2]
    np.testing.assert_allclose(np.sort(plot.tree.linkage[:, 2]), heights, atol=1e-3)
    assert plot.columns.order.tolist() == list(range(6))
    assert not plot.cut.isVisible()


def test_colours_and_limits_can_be_chosen(desk, qtbot):
    desk.open(two_kinds()[1])
    desk.run("kmeans", k=2)
    view = desk.view("heat-map")
    view.ramp.choose("viridis")
    qtbot.keyClicks(view.high, "1")
    assert cell(desk.view("heat-map").plot, 2, 0).tolist() == list(rgb("#fde725"))


def test_a_real_branch_has_full_support_and_chance_ones_little(desk):
    random = np.random.default_rng(0)
    table = random.normal(size=(20, 40)) + np.repeat([[0], [3]], 10, axis=0)
    desk.open(csv_of(",".join(f"{a}{b}" for a in "abcdefgh" for b in "vwxyz"), table.tolist()))
    desk.run("agnes", k=2, linkage="average")
    desk.view("dendrogram").support.click()
    plot = desk.view("dendrogram").plot
    sizes = plot.tree.linkage[:, 3]
    assert plot.support[sizes == 10].tolist() == [1, 1]
    assert plot.support[sizes < 10].mean() < 0.6


def test_a_heat_map_saved_within_the_dendrogram_reopens_as_the_heat_map(desk):
    desk.open(genes())
    desk.run("agnes", k=2)
    desk.tabs.restore({"view": "dendrogram", "settings": {"dendrogram": {"dendrogram-heat": True}}})
    assert desk.tabs.current.name == "heat-map"


def test_an_annotation_line_becomes_a_bar_over_the_columns(desk):
    header, *lines = genes().splitlines()
    desk.open("\n".join([header, "tissue,liver,lung,liver,lung,liver,lung", *lines]))
    desk.run("kmeans", k=2)
    (bar,) = desk.view("heat-map").plot.column_bars
    assert [bar.name_of(label) for label in bar.labels] == ["liver", "lung"] * 3
