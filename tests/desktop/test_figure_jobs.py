"""Territories, curves and a journal's heat map, from real files in the whole window."""

from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdf
import pytest

from covey.data.steps import Filter
from covey.geography.countries import countries_of
from tests.shared_data import shared_file


def test_one_states_stores_make_eight_equal_territories_on_a_map(user):
    user.open(shared_file("work/store_locations.csv.gz"))
    in_ohio = replace(user.session.preparation, filters=(Filter("state", "=", "OH"),))
    user.session.change_preparation(in_ohio, "filter")
    user.wait()
    user.run("balanced", k=8)
    assert np.abs(np.array(user.sizes) / np.mean(user.sizes) - 1).max() <= 0.05
    plot = user.workspace.views.current.scatter
    assert plot.places.on_earth
    assert len(plot.territories.outlines) == 8
    assert [tag.detail.split()[0] for tag in plot.tags] == list(map(str, user.sizes))
    assert any("Cleveland" in tag.name for tag in plot.tags)


def test_life_expectancy_clusters_by_shape_as_curves_and_on_the_world(user):
    user.open(shared_file("tables/API_SP.DYN.LE00.IN_DS2_en_csv_v2.csv"))
    by_shape = replace(user.session.preparation, scale_rows="standard")
    user.session.change_preparation(by_shape, "compare shapes")
    user.wait()
    user.run("kmeans", k=4)
    views = user.workspace.views
    world = views.show_view("world")
    user.wait()
    japan, zimbabwe, botswana = world.world.labels[countries_of(["Japan", "Zimbabwe", "Botswana"])]
    assert japan != zimbabwe == botswana
    curves = views.show_view("curves")
    user.wait()
    assert curves.curves.shape
    at = curves.curves.series.labels.index
    rising, struck = (curves.curves.bands[label][1] for label in (japan, zimbabwe))
    assert rising[at("2003")] > rising[at("1987")]
    assert struck[at("2003")] < struck[at("1987")] - 1


def test_hourly_readings_give_kinds_of_day(user):
    user.open(shared_file("tables/AirQualityUCI.csv"))
    user.press("take-suggestion")
    user.run("kmeans", k=3)
    view = user.workspace.views.show_view("curves")
    user.wait()
    assert len(view.curves.series.labels) == 24
    assert min(band.min() for band in view.curves.bands) >= 0  # -200 stands for a missing reading
    busiest = max(view.curves.bands, key=lambda band: band[1].max())[1]
    assert view.curves.series.labels[busiest.argmax()] in (
        "08:00",
        "09:00",
        "18:00",
        "19:00",
        "20:00",
    )
    assert busiest.max() > 3 * busiest[4]


def test_fifty_genes_make_an_18_cm_heat_map_with_cancer_types_as_a_bar(user):
    user.open(shared_file("tables/NCI60.csv"))
    user.give("most-variable")
    user.type("wide-most_variable", "50")
    user.press("wide-ok")
    user.run("agnes", k=6)
    view = user.workspace.views.show_view("heat-map")
    user.wait()
    assert view.plot.grid.values.shape == (64, 50)
    assert "MELANOMA" in view.plot.row_bars[0].names
    (page,) = pypdf.PdfReader(user.export("export-view", "figure.pdf")).pages
    assert float(page.mediabox.width) == pytest.approx(18 / 2.54 * 72, abs=1)
    assert page.extract_text().count("MELANOMA") >= 9
    drawing = ElementTree.parse(user.export("export-view", "figure.svg"))
    assert drawing.getroot().get("width") == "18cm"
    words = Counter(each.text.strip() for each in drawing.findall(".//{*}text"))
    assert (words["MELANOMA"], words["RENAL"]) == (8 + 1, 9 + 1)
    assert set(view.plot.column_names) <= words.keys()
