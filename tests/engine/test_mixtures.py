import numpy as np
import pytest
from scipy import sparse, special, stats
from sklearn.mixture import GaussianMixture

import covey
from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.kernels import using_threads
from tests.groups import overlapping_groups, same_grouping
from tests.shared_data import reference

FORMS = {"full": "full", "tied": "tied", "diagonal": "diag", "spherical": "spherical"}
BASKETS = np.array([(2, 3, 1, 0), (1, 3, 1, 1), (4, 0, 3, 2), (0, 0, 0, 4), (3, 1, 5, 1)])


def stretched(count, columns, groups, seed=0):
    rows, truth = overlapping_groups(count, columns, groups, seed, spread=2)
    return rows @ np.random.default_rng(seed).normal(size=(columns, columns)), truth


def as_scikit_learn_holds_them(covariances, form):
    return {"tied": covariances[0], "spherical": covariances[:, 0]}.get(form, covariances)


@pytest.mark.parametrize("columns", [1, 5, 19])
@pytest.mark.parametrize("form", FORMS)
def test_iterations_are_those_of_scikit_learn(form, columns):
    rows, _ = overlapping_groups(700, columns, 3, spread=1)
    settings = {"covariance": form, "restarts": 1, "tol": 0}
    first = covey.cluster(rows, "gmm", max_iter=1, **settings)
    covariances = as_scikit_learn_holds_them(first.covariances, form)
    expected = GaussianMixture(
        3,
        covariance_type=FORMS[form],
        weights_init=first.proportions,
        means_init=first.centers,
        precisions_init=np.linalg.inv(covariances) if form in ("full", "tied") else 1 / covariances,
        max_iter=5,
        tol=0,
    )
    with pytest.warns(match="did not converge"):
        expected.fit(rows)

    result = covey.cluster(rows, "gmm", max_iter=6, **settings)

    assert result.objective == pytest.approx(expected.score(rows) * 700, rel=1e-7)
    assert result.figures["BIC"] == pytest.approx(expected.bic(rows), rel=1e-7)
    assert result.figures["AIC"] == pytest.approx(expected.aic(rows), rel=1e-7)
    np.testing.assert_allclose(result.memberships, expected.predict_proba(rows), atol=1e-4)
    np.testing.assert_allclose(result.centers, expected.means_, atol=1e-4)
    covariances = as_scikit_learn_holds_them(result.covariances, form)
    np.testing.assert_allclose(covariances, expected.covariances_, atol=1e-4)
    np.testing.assert_array_equal(result.labels, result.memberships.argmax(axis=1))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("name", "k"), [("iris", 3), ("ruspini", 4), ("random300", 4)])
def test_the_likelihood_is_at_least_that_of_scikit_learn(name, k, form):
    rows, _ = reference(name)
    expected = GaussianMixture(k, covariance_type=FORMS[form], n_init=3, random_state=0).fit(rows)

    result = covey.cluster(rows, "gmm", k=k, covariance=form)

    assert result.objective >= expected.score(rows) * len(rows) - 0.02


@pytest.mark.parametrize("scale", [1, 1e6, 1e-6])
@pytest.mark.parametrize("form", FORMS)
def test_repeated_and_collinear_rows(form, scale):
    rows = np.array([(1, 2)] * 5 + [(i, 2 * i) for i in range(20, 25)], float)
    plain = covey.cluster(rows, "gmm", k=2, covariance=form)

    result = covey.cluster(rows * scale, "gmm", k=2, covariance=form)

    assert same_grouping(result.labels, [0] * 5 + [1] * 5)
    assert result.objective == pytest.approx(plain.objective - rows.size * np.log(scale), abs=1e-5)


def test_a_constant_column_an_offset_and_a_far_row_hide_no_group():
    rows, truth = overlapping_groups(400, 2, 3, spread=15)
    rows = np.column_stack((rows + 1.8e9, np.full(400, 0.7)))
    rows[0, 0], truth[0] = 1e15, 3

    assert same_grouping(covey.cluster(rows, "gmm", k=4).labels, truth)


def test_long_groups_side_by_side_are_found():
    random = np.random.default_rng(0)
    truth = random.integers(2, size=600)
    rows = np.column_stack((random.normal(scale=30, size=600), random.normal(12 * truth)))

    assert same_grouping(covey.cluster(rows @ [[1, 1], [-1, 1]], "gmm", k=2).labels, truth)


@pytest.mark.parametrize("levels", [2, 4])
@pytest.mark.parametrize("form", ["full", "diagonal"])
def test_a_column_with_few_values_does_not_take_over(form, levels):
    random = np.random.default_rng(0)
    truth = random.integers(2, size=1000)
    rows = random.normal(size=(1000, 3)) * 0.4 + 2 * truth[:, None]
    rows = np.column_stack((rows, 1.5 * random.integers(levels, size=(1000, 2))))

    assert same_grouping(covey.cluster(rows, "gmm", k=2, covariance=form).labels, truth)


def test_a_rare_value_is_a_cluster_when_there_is_nothing_else():
    assert sorted(covey.cluster([0] * 990 + [1] * 10, "gmm", k=2).sizes) == [10, 990]


def test_more_columns_than_rows_get_diagonal_covariances():
    rows, truth = overlapping_groups(30, 200, 2)

    automatic, full = (covey.cluster(rows, "gmm", k=2, covariance=form) for form in (None, "full"))

    assert automatic.chosen["covariance"] == "diagonal"
    assert same_grouping(automatic.labels, truth)
    assert np.isfinite(full.objective) and "too few rows" in full.notices[0].text


@pytest.mark.parametrize(
    ("few", "count", "form"), [(15, 150, "diagonal"), (3, 150, "diagonal"), (30, 1500, "full")]
)
def test_small_clusters_make_a_mixture_diagonal_unless_they_are_outliers(few, count, form):
    rows = np.random.default_rng(0).normal(size=(count, 20))
    rows[:few] += 8
    fit = covey.cluster(rows, "gmm", k=2)
    assert fit.chosen["covariance"] == form
    assert sorted(fit.sizes) == [few, count - few]


@pytest.mark.parametrize("method", ["gmm", "multinomial"])
def test_a_weight_counts_as_that_many_rows(method):
    rows = np.abs(overlapping_groups(150, 4, 2, spread=10)[0]).round(1)
    weights = np.random.default_rng(0).integers(1, 5, 150)
    repeated = covey.cluster(np.repeat(rows, weights, axis=0), method, k=2, tol=1e-10)

    result = covey.cluster(rows, method, k=2, weights=weights, tol=1e-10)

    assert same_grouping(np.repeat(result.labels, weights), repeated.labels)
    assert result.figures == pytest.approx(repeated.figures, rel=1e-7)


@pytest.mark.parametrize("method", ["gmm", "multinomial"])
def test_any_number_of_threads_gives_the_same_result(method):
    rows = np.abs(stretched(40_000, 6, 5)[0]).round()
    results = []
    for threads in (1, 3):
        with using_threads(threads):
            results.append(covey.cluster(rows, method, k=5, max_iter=5))

    np.testing.assert_array_equal(results[0].memberships, results[1].memberships)
    assert results[0].objective == results[1].objective


def test_snapshots_show_ellipses_and_a_rising_likelihood():
    seen = []

    covey.cluster(stretched(300, 2, 3)[0], "gmm", monitor=Monitor(on_snapshot=seen.append))

    assert len(seen) > 2 and all(each.covariances.shape == (3, 2, 2) for each in seen)
    assert (np.diff([each.objective for each in seen[1:]]) > -1e-6).all()


@pytest.mark.parametrize("kind", [np.array, sparse.csr_array])
def test_baskets_fall_into_their_three_kinds(kind):
    for seed in range(10):
        result = covey.cluster(kind(BASKETS), "multinomial", k=3, seed=seed)
        assert same_grouping(result.labels, [0, 0, 1, 2, 1])


@pytest.mark.parametrize("goods", [6, 150])
def test_the_multinomial_likelihood_is_that_of_scipy(goods):
    random = np.random.default_rng(0)
    mixes, truth = random.dirichlet(np.full(goods, 0.3), 3), random.integers(3, size=400)
    counts = np.array([random.multinomial(random.integers(5, 60), mixes[kind]) for kind in truth])

    result = covey.cluster(counts, "multinomial", k=3, tol=1e-10)

    found = result.details["distributions"]
    scores = np.log(result.proportions) + np.column_stack(
        [stats.multinomial.logpmf(counts, counts.sum(axis=1), mix) for mix in found]
    )
    assert result.objective == pytest.approx(special.logsumexp(scores, axis=1).sum())
    np.testing.assert_allclose(result.memberships, special.softmax(scores, axis=1), atol=1e-9)
    assert np.abs(mixes[:, None] - found).max(axis=2).min(axis=1).max() < 0.03


def test_negative_counts_are_refused_and_empty_baskets_named():
    with pytest.raises(CoveyError, match="negative"):
        covey.cluster(BASKETS - 1, "multinomial")

    result = covey.cluster(np.vstack((BASKETS, [0, 0, 0, 0])), "multinomial", k=2)

    assert "1 row with no counts" in result.notices[0].text
