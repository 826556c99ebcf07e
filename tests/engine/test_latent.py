"""Latent classes, against the likelihood worked out plainly and against planted classes."""

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import multivariate_normal
from sklearn.metrics import adjusted_rand_score

import covey
from covey.core.monitor import Monitor
from covey.mixtures.em import EMOptions, fit_mixture
from covey.mixtures.latent import LatentRows
from covey.mixtures.measurements import NUMBER, Measurements, Scheme
from covey.prepare.settings import Preparation
from tests.groups import latent_answers
from tests.runs import dataset_of, run_of


def plain_em(answers, shares, rounds=300):
    """Goodman's iteration, from the given memberships. Gives the log-likelihood."""
    flags = np.eye(answers.max() + 1)[answers]
    for _ in range(rounds):
        chances = np.einsum("ik,ijl->kjl", shares, flags) / shares.sum(axis=0)[:, None, None]
        logs = np.einsum("ijl,kjl->ik", flags, np.log(chances + 1e-300)) + np.log(shares.mean(0))
        shares = np.exp(logs - logsumexp(logs, axis=1, keepdims=True))
    return logsumexp(logs, axis=1).sum()


@pytest.mark.parametrize("rows", [600, 5000])  # answers are bundled only among many rows
def test_categories_reach_the_likelihood_of_a_plain_em_from_the_truth(rows):
    answers, truth = latent_answers(rows, 8, 4, 3)
    fit = covey.cluster(answers, "latent", k=3, metric="hamming", tol=1e-9)
    assert fit.objective == pytest.approx(plain_em(answers, np.eye(3)[truth], 60), abs=0.5)
    np.testing.assert_allclose(fit.memberships.sum(axis=1), 1)
    np.testing.assert_array_equal(fit.memberships.argmax(axis=1), fit.labels)


@pytest.mark.parametrize("k", [1, 2, 5])
def test_bic_finds_the_number_of_classes(k):
    answers, _ = latent_answers(1500, 14, 3, k, seed=k)
    assert covey.cluster(answers, "latent", metric="hamming").chosen["k"] == k


def test_a_weight_counts_as_that_many_rows():
    answers, _ = latent_answers(400, 8, 3, 2)
    repeats = np.random.default_rng(0).integers(1, 4, 400)
    settings = {"k": 2, "metric": "hamming", "tol": 1e-10}
    weighted = covey.cluster(answers, "latent", weights=repeats, **settings)
    repeated = covey.cluster(np.repeat(answers, repeats, axis=0), "latent", **settings)
    assert weighted.objective == pytest.approx(repeated.objective, rel=1e-7)


def test_large_survey_weights_do_not_add_classes():
    answers, _ = latent_answers(800, 10, 3, 3)
    weights = np.random.default_rng(0).uniform(2000, 6000, 800).round()
    assert covey.cluster(answers, "latent", metric="hamming", weights=weights).clusters == 3


@pytest.mark.parametrize("full", [True, False])
def test_missing_numbers_are_integrated_out(full):
    random = np.random.default_rng(0)
    truth = np.arange(500) % 2
    mixing = np.array([[1, 0.8, 0.3, 0], [0, 0.6, 0.5, 0.2], [0, 0, 0.7, 0.6], [0, 0, 0, 1]])
    x = random.normal(size=(500, 4)) @ mixing + 6 * truth[:, None]
    x[:, 1:][random.random((500, 3)) < 0.3] = np.nan
    cells = Measurements(x, np.empty((500, 0), np.int32), np.zeros(500))
    scheme = Scheme(np.full(4, NUMBER), np.zeros(5, np.int64), np.empty(0), np.zeros(4))
    mixture = LatentRows(cells, scheme, None, 2, full)
    fit = fit_mixture(mixture, EMOptions(2, 200, 1e-9, 0), Monitor())
    means, shapes = fit.details["means"], fit.details["shapes"]
    shapes = shapes if full else [np.diag(each[0]) for each in shapes]

    def density(row, label):
        seen = ~np.isnan(row)
        normal = multivariate_normal(means[label][seen], shapes[label][np.ix_(seen, seen)])
        return fit.proportions[label] * normal.pdf(row[seen])

    expected = sum(np.log(density(row, 0) + density(row, 1)) for row in x)
    assert fit.objective == pytest.approx(expected, rel=1e-9)
    true_shape = mixing.T @ mixing if full else np.diag(np.diag(mixing.T @ mixing))
    np.testing.assert_allclose(shapes[0], true_shape, atol=0.3)


def test_ratings_counts_categories_and_amounts_are_fitted_together_with_gaps():
    random = np.random.default_rng(1)
    truth = random.integers(3, size=900)
    lean = np.eye(3)[truth]
    columns = {
        f"q{at}": np.clip(np.round(random.normal(2 + 2 * lean[:, at % 3], 0.9)), 1, 5)
        for at in range(6)
    }
    columns["visits"] = random.negative_binomial(4, 4 / (4 + 2 + 9 * lean[:, 0])).astype(float)
    columns["spend"] = random.lognormal(3 + 1.5 * lean[:, 1], 0.7)
    for values in columns.values():
        values[random.random(900) < 0.1] = np.nan
    shop = np.where(random.random(900) < 0.7, truth, random.integers(3, size=900))
    dataset = dataset_of(**columns, shop=np.array(["north", "mall", "web"])[shop])
    run = run_of(dataset, "latent", Preparation().with_columns("shop", role="use"))
    assert run.clustering.clusters == 3
    assert adjusted_rand_score(truth, run.labels) > 0.85
    assert sorted(set(run.clustering.details["kinds"])) == [0, 1, 2, 3]
