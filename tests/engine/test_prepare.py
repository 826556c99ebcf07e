import json

import numpy as np
import pytest
from scipy.spatial.distance import cdist, squareform
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

from covey.core.clustering import UNPLACED
from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.data.steps import Filter
from covey.inputs.pipeline import prepare
from covey.prepare.planning import plan_columns
from covey.prepare.settings import Preparation
from tests.runs import dataset_of, opened, run_of, sample
from tests.shared_data import reference_file


def prepared(dataset, preparation=None, **settings):
    return prepare(dataset, preparation or Preparation(**settings), None, Monitor())


def roles(dataset):
    return {each.name: each.role for each in plan_columns(dataset, Preparation())}


@pytest.fixture
def measures():
    values = (np.random.default_rng(0).normal(size=(60, 3)) * (1, 30, 900) + (5, 100, 0)).round(3)
    return values, dataset_of(depth=values[:, 0], age=values[:, 1], balance=values[:, 2])


@pytest.mark.parametrize(
    ("scale", "scaler"),
    [
        ("auto", StandardScaler()),
        ("standard", StandardScaler()),
        ("robust", RobustScaler()),
        ("range", MinMaxScaler()),
    ],
)
def test_scalings_match_scikit_learn_and_can_be_undone(measures, scale, scaler):
    values, dataset = measures
    ready = prepared(dataset, scale=scale)
    np.testing.assert_allclose(ready.space.vectors(), scaler.fit_transform(values), atol=1e-9)
    np.testing.assert_allclose(ready.in_file_units["age"](ready.space.vectors()), values[:, 1])


@pytest.mark.parametrize("names", [("x", "y"), ("easting", "northing"), ("a_cm", "b_cm")])
def test_columns_that_share_a_unit_keep_their_geometry(names):
    values = (np.random.default_rng(0).normal(size=(50, 2)) * (1, 8)).round(3)
    ready = prepared(dataset_of(**dict(zip(names, values.T, strict=True))))
    np.testing.assert_allclose(ready.space.vectors(), values)


def test_skewed_amounts_are_compared_by_ratio():
    random = np.random.default_rng(0)
    dataset = dataset_of(spend=random.lognormal(5, 1.2, 300), age=random.normal(40, 9, 300))
    assert [each.log for each in prepared(dataset).plan] == [True, False]
    assert not any(each.log for each in prepared(dataset, scale="standard").plan)


def test_default_roles_of_the_penguins():
    found = roles(opened(sample("Penguins")))
    assert found["species"] == "label"
    assert [name for name, role in found.items() if role == "use"] == [
        "bill_length_mm",
        "bill_depth_mm",
        "flipper_length_mm",
        "body_mass_g",
    ]


def test_categories_that_go_together_are_clustered_on_beside_many_numbers():
    random = np.random.default_rng(0)
    truth = random.integers(3, size=300)
    numbers = {name: random.normal(size=300).round(3) for name in ("age", "size", "rate", "cost")}

    def category(*levels):
        return np.array(levels)[
            np.where(random.random(300) < 0.85, truth, random.integers(3, size=300))
        ]

    found = roles(dataset_of(plan=category(*"abc"), device=category(*"pqr"), **numbers))
    assert set(found.values()) == {"use"}


@pytest.mark.parametrize("factor", [1, 1e-20])
def test_a_constant_column_changes_nothing(factor):
    x = np.array([1, 2, 3, 11, 12, 13]) * factor
    run = run_of(dataset_of(x=x, flat=[0.7] * 6), k=2, preparation=Preparation(scale="standard"))
    assert run.labels.tolist() == [0, 0, 0, 1, 1, 1]
    assert run.prepared.columns == ("x",)
    assert any("flat" in each.text and "constant" in each.text for each in run.notices)


def test_a_row_of_zeros_has_no_direction():
    dataset = dataset_of(a=[1, 5, 0, 0, 0], b=[0, 0, 0, 2, 3])
    run = run_of(dataset, "agnes", Preparation(metric="cosine"), k=2, linkage="average")
    assert run.labels.tolist() == [0, 0, UNPLACED, 1, 1]
    np.testing.assert_allclose(run.clustering.linkage[:, 2], [0, 0, 1], atol=1e-12)
    assert any("no direction" in each.text for each in run.notices)


def test_centres_come_back_in_the_files_units():
    dataset = dataset_of(zinc=[1, 3, 21, 23, 25], age=[50, 70, 10, 20, 30])
    run = run_of(dataset, k=2, preparation=Preparation(scale="standard"))
    assert run.sizes.tolist() == [3, 2]
    centers = {
        name: undo(run.clustering.centers) for name, undo in run.prepared.in_file_units.items()
    }
    np.testing.assert_allclose([centers["zinc"], centers["age"]], [[23, 2], [20, 60]])


def test_a_row_with_a_gap_joins_the_rows_it_resembles():
    random = np.random.default_rng(0)
    truth = np.repeat([0, 1], [80, 20])
    columns = {name: list((truth * 10 + random.normal(size=100)).round(2)) for name in "pqr"}
    columns["q"][-1] = columns["r"][-1] = None
    run = run_of(dataset_of(**columns), k=2)
    assert run.labels.tolist() == truth.tolist()
    assert any("2 cells in 1 row" in each.text for each in run.notices)


def test_a_missing_code_is_pointed_out_and_can_be_declared():
    dataset = dataset_of(age=[31, 45, 999, 52, 28, 39, 61], score=[3.5, 1, 4, 1, 5, 9, 2])
    notice = next(each for each in prepared(dataset).notices if each.remedy == "missing-code")
    assert (notice.column, notice.value) == ("age", 999)
    declared = Preparation(scale="none").with_columns("age", missing_codes=(999,))
    assert prepared(dataset, declared).space.vectors()[:, 0].max() == 61


def test_filtered_and_left_out_rows_keep_their_place():
    dataset = dataset_of(x=[1.5, 2, 50, 11, 12, 13.5], shop=list("aabaaa"))
    preparation = Preparation(filters=(Filter("shop", "!=", "B"),), left_out=(4,))
    assert run_of(dataset, k=2, preparation=preparation).labels.tolist() == [0, 0, -2, 1, -2, 1]


@pytest.mark.parametrize(
    ("answer", "weights"),
    [("gower", [1] * 6), ("gower_ordinal", [1] * 6), ("gower_weighted", [2, 1, 1, 0.5, 1, 3])],
)
def test_gower_matches_r(answer, weights):
    expected = json.loads(reference_file("mixed.json").read_text())[answer]["distances"]
    dataset = opened(reference_file("mixed.csv"))
    everything = Preparation(metric="gower")
    if answer != "gower_ordinal":
        everything = everything.with_columns("rating", type="category")
    for name, weight in zip(dataset.table.names, weights, strict=True):
        everything = everything.with_columns(name, role="use", weight=weight)
    np.testing.assert_allclose(
        prepared(dataset, everything).space.matrix(), squareform(expected), atol=1e-9
    )


@pytest.mark.parametrize("metric", ["chebyshev", "cosine", "correlation", "mahalanobis"])
def test_distances_of_a_table_match_scipy(measures, metric):
    values, dataset = measures
    options = {"VI": np.linalg.inv(np.cov(values.T))} if metric == "mahalanobis" else {}
    found = prepared(dataset, metric=metric, scale="none").space.matrix()
    np.testing.assert_allclose(found, cdist(values, values, metric, **options), atol=1e-7)


def test_great_circle_takes_the_columns_in_either_order():
    dataset = dataset_of(lon=[179.5, -179.5, 0.5], lat=[0.0, 0.0, 45.5])
    assert prepared(dataset, metric="great-circle").space.matrix()[0, 1] == pytest.approx(
        111.195, 1e-4
    )


def test_components_match_scikit_learn(measures):
    values, dataset = measures
    found = prepared(dataset, components=2, scale="standard").space.vectors()
    expected = PCA(2).fit_transform(StandardScaler().fit_transform(values))
    np.testing.assert_allclose(np.abs(found), np.abs(expected), atol=1e-8)


def test_discriminants_match_scikit_learn():
    ready = prepared(opened(sample("Iris")), learn="lda")
    values = np.loadtxt(sample("Iris"), delimiter=",", skiprows=1, usecols=range(4))
    expected = LinearDiscriminantAnalysis().fit_transform(values, ready.space.known.codes)
    for ours, theirs in zip(ready.space.vectors().T, expected.T, strict=True):
        assert abs(np.corrcoef(ours, theirs)[0, 1]) > 0.999


@pytest.mark.parametrize("learn", ["weights", "lda"])
def test_a_few_labels_teach_a_distance_that_ignores_noise(learn):
    random = np.random.default_rng(0)
    truth = random.integers(2, size=200)
    decoy = random.integers(2, size=200) * 30
    dataset = dataset_of(
        signal=truth * 6 + random.normal(size=200),
        **{name: decoy + random.normal(size=200) for name in ("one", "other")},
        label=["ab"[each] if row < 40 else None for row, each in enumerate(truth)],
    )
    assert adjusted_rand_score(truth, run_of(dataset, k=2).labels) < 0.1
    taught = run_of(dataset, k=2, preparation=Preparation(learn=learn))
    assert adjusted_rand_score(truth, taught.labels) > 0.9


def test_a_row_weight_counts_like_repeating_the_row():
    x, y, times = [1.5, 2, 4, 11, 12, 15], [9.5, 7, 8, 1, 3, 2], [3, 1, 2, 1, 4, 1]
    weighted = Preparation().with_columns("times", role="weight")
    first = run_of(dataset_of(age=x, size=y, times=times), k=2, preparation=weighted)
    second = run_of(dataset_of(age=np.repeat(x, times), size=np.repeat(y, times)), k=2)
    assert first.clustering.objective == pytest.approx(second.clustering.objective)


def test_a_table_with_nothing_to_cluster_on_says_why():
    with pytest.raises(CoveyError, match="no column of numbers or categories"):
        prepared(dataset_of(id=["001", "002", "003"], flat=[2, 2, 2]))


def test_one_amount_does_not_drown_columns_of_zero_and_one():
    truth = np.arange(120) % 2
    income = np.random.default_rng(0).normal(50_000, 9_000, 120).round()
    flags = dict.fromkeys(("owner", "married", "car", "garden"), truth)
    assert adjusted_rand_score(truth, run_of(dataset_of(income=income, **flags), k=2).labels) == 1


def test_correlation_over_one_column_is_refused_with_its_cause():
    with pytest.raises(CoveyError, match="more columns"):
        prepared(dataset_of(depth=[1.5, 2.5, 7.5]), metric="correlation")


@pytest.mark.parametrize(("yes", "no"), [("yes", "no"), ("ja", "nein"), ("oui", "non")])
def test_yes_and_no_are_known_in_other_languages(yes, no):
    answers = dataset_of(car=[yes, no, no] * 4, garden=[no, yes, yes] * 4)
    assert prepared(answers, metric="jaccard").feature_names == ("car", "garden")
    as_number = plan_columns(answers, Preparation().with_columns("car", type="number"))[0]
    assert as_number.column.numbers[:2].tolist() == [1, 0]
