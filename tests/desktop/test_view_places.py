"""Places, countries and curves."""

import numpy as np
import pytest

from covey.core.palette import color_of
from covey.prepare.settings import Preparation
from covey.runs.edits import moved
from covey_desktop.views.basemap import map_colors
from tests.desktop.viewing import color_at, csv_of, dots_of, looks_like, within


def around(*centers, each=20, spread=0.3):
    return (
        np.random.default_rng(0).normal(np.repeat(centers, each, axis=0), spread).round(4).tolist()
    )


@pytest.mark.parametrize("metric", [None, "euclidean"])
def test_latitude_is_drawn_upwards_over_land_and_sea(desk, metric):
    desk.open(csv_of("lat,lon", around((48.9, 2.3), (40.4, -3.7), (41.9, 12.5))))
    desk.session.change_preparation(
        Preparation(metric=metric) if metric else Preparation(), "choose"
    )
    desk.run("kmeans", k=3)
    plot = desk.view("map").scatter
    assert plot.places.y.min() > 38 > plot.places.x.max()
    frame = plot.pane.frame
    assert frame.x_scale / -frame.y_scale == pytest.approx(np.cos(np.radians(44.5)), abs=0.02)
    assert looks_like(color_at(plot, -4, 45.5), map_colors().sea, 3)
    assert looks_like(dots_of(plot), map_colors().land, 1).mean() > 0.3


def test_places_either_side_of_the_date_line_are_drawn_together(desk):
    places = around((-17.5, 178.5), (-16, -179), spread=0.2)
    desk.open(csv_of("latitude,longitude", places), scale="auto")
    assert np.ptp(desk.view("map").scatter.places.x) < 5


def test_a_territorys_outline_and_load_follow_rows_moved_by_hand(desk):
    desk.open(csv_of("latitude,longitude", around((48.9, 2.3), (45.8, 4.8))), scale="auto")
    labels = desk.run("balanced", k=2).labels
    plot = desk.view("map").scatter
    assert [tag.detail for tag in plot.tags] == ["20 rows (+0.0%)"] * 2
    before = np.ptp(plot.territories.outlines[0][:, 1])
    desk.session.derive(lambda run, _: moved(run, np.flatnonzero(labels == 1)[:5], 0), "moved")
    plot = desk.view("map").scatter
    assert [tag.detail for tag in plot.tags] == ["25 rows (+25.0%)", "15 rows (−25.0%)"]
    assert np.ptp(plot.territories.outlines[0][:, 1]) > before + 1


def test_a_column_of_countries_shades_the_world(desk):
    rows = [
        ("Brazil", 1.5),
        ("Peru", 1.7),
        ("Chile", 1.2),
        ("China", 9.5),
        ("India", 9),
        ("World", 9.1),
    ]
    desk.open(csv_of("place,score", rows))
    labels = desk.run("kmeans", k=2).labels
    view = desk.view("world")
    brazil, china = (-0.75, -0.2), (1.45, 0.7)
    assert looks_like(color_at(view.plot, *brazil), color_of(labels[0]), 2)
    assert looks_like(color_at(view.plot, *china), color_of(labels[3]), 2)
    assert "China" in view.plot.pane.describe(within(view.plot.pane, *china))
    assert "Not on the map: World." in view.caption.text()
    desk.click(view.plot, *china)
    assert desk.session.selection.tolist() == [3]


def test_curves_are_each_clusters_median_and_band_in_the_series_order(desk):
    years, random = np.array([2003, 2001, 2002, 2000, 2004]), np.random.default_rng(0)
    values = (
        np.outer(np.repeat([3, -3], [30, 20]), years - 1990) + 100 + random.normal(size=(50, 5))
    )
    desk.open(csv_of(",".join(map(str, years)), values.tolist()), header=1)
    desk.run("kmeans", k=2)
    curves = desk.view("curves").curves
    assert curves.series.labels == ("2000", "2001", "2002", "2003", "2004")
    wanted = np.quantile(values[30:, np.argsort(years)], (0.1, 0.5, 0.9), axis=0)
    np.testing.assert_allclose(curves.bands[1], wanted)
