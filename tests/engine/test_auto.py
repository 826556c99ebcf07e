import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

import covey
from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.prepare.settings import Preparation
from covey.quality.verdict import judge
from covey.runs.comparison import against_labels
from covey.runs.edits import merged
from tests import shapes
from tests.groups import same_grouping
from tests.runs import dataset_of, opened, run_of, sample
from tests.shared_data import shared_file

UNSEEN_SEED = 1000


def plain_groups(rows=300, columns=3, seed=0):
    truth = np.arange(rows) % 3
    noise = np.random.default_rng(seed).normal(size=(rows, columns))
    return noise + 10 * np.eye(3, columns)[truth], truth


def table_of(x):
    return dataset_of(**{f"x{index}": column for index, column in enumerate(x.T)})


def test_generated_groups_that_it_was_not_fitted_on():
    tables = [shapes.grouped(kind, UNSEEN_SEED) for kind in shapes.GROUPED]
    scores = [
        adjusted_rand_score(truth[truth >= 0], covey.cluster(x).labels[truth >= 0])
        for x, truth in tables
    ]
    assert np.mean(scores) > 0.85


@pytest.mark.parametrize(
    "table",
    [
        make_moons(400, noise=0.06, random_state=0),
        make_circles(500, noise=0.04, factor=0.5, random_state=0),
        plain_groups(),
        plain_groups(columns=60),
    ],
)
def test_clean_groups_are_found_and_called_strong(table):
    result = covey.cluster(table[0])
    assert same_grouping(result.labels, table[1])
    assert result.verdict == "strong"
    assert result.judgement.finding == "gaps"


@pytest.mark.parametrize("columns", [2, 6])
@pytest.mark.parametrize("kind", shapes.STRUCTURELESS)
def test_one_cloud_gets_sizeable_segments_that_are_called_that(kind, columns):
    result = covey.cluster(kind(np.random.default_rng(UNSEEN_SEED), 400, columns))
    assert result.verdict == "none"
    assert 3 <= result.clusters <= 8
    assert result.sizes.min() >= 0.04 * 400
    assert "segmentation" in result.explanation


def test_a_few_outliers_get_no_cluster_of_their_own():
    x = np.random.default_rng(0).normal(size=(500, 4))
    x[:5] += 25
    assert covey.cluster(x).sizes.min() > 40


def test_candidates_arrive_as_it_works_and_can_be_run_again():
    x, heard = plain_groups()[0], []
    result = covey.cluster(x, monitor=Monitor(on_candidate=heard.append))
    assert len({each.settings["family"] for each in heard}) > 4
    merits = [each.merit for each in result.candidates]
    assert merits == sorted(merits, reverse=True)
    assert 0 <= merits[-1] < merits[0] <= 1
    first, *others = result.candidates
    np.testing.assert_array_equal(
        covey.cluster(x, first.method, **first.settings).labels, result.labels
    )
    for candidate in others[:3]:
        again = covey.cluster(x, candidate.method, **candidate.settings)
        assert again.clusters == candidate.clusters
        assert again.candidates[0].summary == candidate.summary


@pytest.mark.parametrize("k", [1, 2, 5, 30, 120])
def test_a_given_k_is_kept(k):
    assert covey.cluster(plain_groups(120)[0], k=k).clusters == k


def test_a_family_that_does_not_fit_is_refused():
    with pytest.raises(CoveyError, match="spectral"):
        covey.cluster(plain_groups()[0], family="spectral")


@pytest.mark.parametrize("family", ["kmeans", "mixture", "tied", "genie"])
def test_large_data_is_searched_by_a_sample_and_every_row_placed(family):
    x, truth = plain_groups(30_000, 5)
    result = covey.cluster(x, family=family)
    assert same_grouping(result.labels, truth)
    assert "sample" in result.explanation


def test_an_array_is_rescaled_but_a_prepared_table_is_not():
    x, truth = plain_groups()
    x = np.column_stack((x, np.random.default_rng(1).normal(0, 1e4, 300)))
    result = covey.cluster(x)
    assert same_grouping(result.labels, truth)
    assert result.notices[-1].code == "prepared-again"
    run = run_of(table_of(x), "auto", Preparation(scale="none"))
    assert adjusted_rand_score(truth, run.labels) < 0.1


@pytest.mark.parametrize(("factor", "shift"), [(1e-30, 0), (1e30, 0), (1, 1.8e9)])
def test_units_make_no_difference(factor, shift):
    x, truth = plain_groups(120)
    assert same_grouping(covey.cluster(x * factor + shift).labels, truth)


def test_every_kind_of_space():
    x, truth = plain_groups(150)
    words = np.random.default_rng(0).random((150, 90)) < 0.02 + 0.5 * np.eye(3).repeat(30, 1)[truth]
    for data, settings in (
        (cdist(x, x), {"metric": "precomputed"}),
        (x, {"metric": "manhattan"}),
        (x, {"metric": "gower"}),
        (x, {"weights": np.arange(150) % 7 + 1}),
        (csr_array(words.astype(float)), {"metric": "cosine"}),
    ):
        assert same_grouping(covey.cluster(data, **settings).labels, truth), settings


def test_categories_alone():
    random, truth = np.random.default_rng(0), np.arange(300) % 3
    answers = np.where(random.random((6, 300)) < 0.9, truth, random.integers(0, 3, (6, 300)))
    words = np.array(["red", "green", "blue"])
    run = run_of(dataset_of(**dict(zip("abcdef", words[answers], strict=True))), "auto")
    assert adjusted_rand_score(truth, run.labels) > 0.95
    assert run.clustering.verdict != "none"
    unrelated = dict(zip("abcdef", random.permuted(words[answers], axis=1), strict=True))
    assert run_of(dataset_of(**unrelated), "auto").clustering.verdict == "none"


@pytest.mark.parametrize(("inside", "verdict"), [(0.4, "strong"), (0.04, "none")])
def test_a_network(inside, verdict):
    truth = np.arange(120) % 4
    chances = np.where(truth[:, None] == truth, inside, 0.04)
    links = np.argwhere(np.triu(np.random.default_rng(0).random((120, 120)) < chances, 1))
    text = "source,target\n" + "\n".join(f"n{a},n{b}" for a, b in links)
    run = run_of(opened(text.encode(), kind="edges"), "auto")
    assert run.clustering.verdict == verdict
    nodes = [int(name[1:]) for name in run.dataset.table.columns[0].series()]
    assert (adjusted_rand_score(truth[nodes], run.labels) > 0.9) == (verdict == "strong")


@pytest.mark.parametrize(
    ("x", "sizes"),
    [
        ([2, 2, 2, 7, 7, 9], [3, 3]),
        ([0] * 60 + [5] * 40, [40, 60]),
        ([4] * 50, [50]),
        ([1, 2], [1, 1]),
    ],
)
def test_hardly_any_different_rows(x, sizes):
    assert sorted(covey.cluster(np.array(x, float)).sizes) == sizes


def test_three_repeated_rows_are_three_groups():
    truth = np.arange(90) % 3
    assert same_grouping(covey.cluster(10 * np.eye(3)[truth]).labels, truth)


def test_an_enormous_value_does_not_blur_the_other_rows():
    x, truth = plain_groups(91)
    x[0] = 1e100
    assert covey.cluster(x, k=4).clusters == 4
    assert same_grouping(covey.cluster(x).labels[1:], truth[1:])


def test_penguins_follow_the_species():
    run = run_of(opened(sample("Penguins")), "auto")
    assert run.clustering.clusters == 3
    assert against_labels(run).value("adjusted_rand") > 0.9


def test_mall_customers_have_five_groups():
    dataset = opened(shared_file("tables/Mall_Customers.csv"))
    preparation = Preparation().with_columns(*dataset.table.names[:3], role="ignore")
    assert run_of(dataset, "auto", preparation).clustering.clusters == 5


@pytest.mark.parametrize("name", ["marketing_campaign.csv", "Wholesale customers data.csv"])
def test_business_tables_get_a_few_sizeable_segments(name):
    run = run_of(opened(shared_file(f"tables/{name}")), "auto")
    assert 2 <= len(run.sizes) <= 8
    assert 0.05 < run.sizes[-1] / len(run.labels) < run.sizes[0] / len(run.labels) < 0.7


@pytest.mark.parametrize("method", ["kmeans", "gmm", "agnes", "hdbscan", "spectral"])
def test_any_run_is_judged(method):
    settings = {} if method == "hdbscan" else {"k": 3}
    found = judge(run_of(table_of(plain_groups()[0]), method, **settings), Monitor())
    assert found.verdict == "strong"
    assert min(found.stabilities) > 0.95
    even = table_of(np.random.default_rng(0).random((300, 2)))
    assert judge(run_of(even, method, **settings), Monitor()).verdict == "none"


def test_the_verdict_is_about_these_clusters():
    dataset = table_of(plain_groups()[0])
    assert judge(run_of(dataset, k=8), Monitor()).verdict == "weak"
    assert judge(merged(run_of(dataset, k=3), [0, 1, 2]), Monitor()).verdict == "weak"


@pytest.mark.parametrize("strays", [1, 5])
def test_wild_rows_join_the_nearest_of_the_real_groups(strays):
    x, truth = plain_groups(columns=2)
    x[:strays, 0] += 60
    labels = covey.cluster(x).labels
    assert labels.max() == 2
    assert same_grouping(labels[strays:], truth[strays:])
