import numpy as np
import pytest

from covey.geography.atlas import atlas
from covey.geography.countries import are_countries, countries_of, country_names
from covey.geography.towns import towns_among


def test_the_nearest_town_is_found_across_the_date_line():
    assert towns_among(np.array([48.85]), np.array([2.35])) == ["Paris"]
    assert towns_among(np.array([-18.2]), np.array([-179.9])) == ["Suva"]


def test_suburbs_go_by_their_city_and_the_open_sea_by_none():
    scatter = np.random.default_rng(0).normal(scale=0.15, size=(2, 500))
    assert towns_among(41.88 + scatter[0], -87.8 + scatter[1])[0] == "Chicago"
    assert towns_among(np.array([-40.0, np.nan]), np.array([-130.0, 0.0])) == []


@pytest.mark.parametrize(
    "spellings",
    [
        ["South Korea", "KOR", "kr", "Korea, Rep.", "韩国", "Südkorea"],
        ["Côte d’Ivoire", "Cote d'Ivoire", "IVORY COAST"],
        ["Iran", "Iran, Islamic Rep.", "Iran (Islamic Republic of)"],
        ["Congo - Kinshasa", "Congo (Democratic Republic of the)", "Congo, Dem. Rep."],
        ["North Korea", "Korea, Democratic People's Republic of"],
        ["Hong Kong SAR China", "China, Hong Kong SAR", "Hong Kong"],
        ["Andorra", "AND"],
        ["St. Lucia", "Saint Lucia"],
    ],
)
def test_a_country_is_known_however_it_is_spelled(spellings):
    assert {country_names()[each] for each in countries_of(spellings)} == {spellings[0]}


def test_states_and_regions_are_not_countries():
    assert are_countries(["France", "Chad", "World", "Peru", "Japan"])
    assert not are_countries(["CA", "CO", "GA", "IL", "PA"])
    assert not are_countries(["Georgia", "Texas", "Ohio", "Jordan", "Utah", "Chad"])


def test_a_country_lies_where_it_should():
    rings = atlas().countries.boxes[atlas().owners == countries_of(["Switzerland"])[0]]
    np.testing.assert_allclose(rings[0], (5.97, 45.83, 10.45, 47.78), atol=0.1)
