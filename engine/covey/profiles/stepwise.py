"""Choosing the few questions that tell clusters apart, and weighing their answers."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import ndtr

from covey.core.arrays import Floats, Ints

_RIDGE = 0.05
"""Against the log-likelihood of all rows, on whitened features."""
_FLOOR = 0.01
"""Added to a feature's variance inside clusters, which may be none; its total variance is 1."""
_ITERATIONS = 25


def forward_selection(
    features: Floats, owners: Ints, labels: Ints, weights: Floats, clusters: int, most: int
) -> list[int]:
    """Questions, in the order that most lowers the error between pairs of clusters.

    Stepwise discriminant analysis (Jennrich, 1977) by the union bound on that error. Each
    feature is standardised, and belongs to the question that `owners` gives.
    """
    shares, means, spread = _moments(features, labels, weights, clusters)
    first, second = np.triu_indices(clusters, 1)
    gaps, stakes = means[first] - means[second], np.sqrt(shares[first] * shares[second])
    variances = np.einsum("ij,ij->j", spread, spread) + _FLOOR
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    apart, swept = np.zeros(len(gaps)), np.zeros((0, len(owners)))
    chosen: list[int] = []
    for _ in range(min(most, len(starts))):
        gains = np.add.reduceat(gaps**2 / variances, starts, axis=1)
        errors = stakes @ ndtr(-np.sqrt(apart[:, None] + gains) / 2)
        errors[chosen] = np.inf
        chosen.append(int(errors.argmin()))
        for feature in np.flatnonzero(owners == chosen[-1]):  # one step of Cholesky's method
            pivot = np.sqrt(variances[feature])
            line = (spread[:, feature] @ spread - swept[:, feature] @ swept) / pivot
            gap = gaps[:, feature] / pivot
            apart += gap**2
            gaps -= np.outer(gap, line)
            variances = np.maximum(variances - line**2, _FLOOR)
            swept = np.vstack((swept, line))
    return chosen


def logistic_points(
    features: Floats, labels: Ints, weights: Floats, clusters: int
) -> tuple[Floats, Floats]:
    """Multinomial logistic regression: features × clusters, and each cluster's intercept.

    It starts from Fisher's linear discriminants, which are close.
    """
    shares, means, spread = _moments(features, labels, weights, clusters)
    values, axes = np.linalg.eigh(spread.T @ spread + _FLOOR * np.eye(features.shape[1]))
    whitening = axes / np.sqrt(values)
    centers = means @ whitening
    start = np.column_stack((centers, np.log(shares + 1e-9) - (centers**2).sum(axis=1) / 2))
    points = np.vstack(((features @ whitening).T, np.ones(len(labels))))
    wanted = (np.arange(clusters)[:, None] == labels) * weights @ points.T

    def loss(flat: Floats) -> tuple[float, Floats]:
        slopes = flat.reshape(start.shape)
        scores = slopes @ points
        peaks = scores.max(axis=0)
        odds = np.exp(np.maximum(scores - peaks, -40))
        totals = odds.sum(axis=0)
        cost = weights @ (np.log(totals) + peaks) - (slopes * wanted).sum()
        gradient = (odds * (weights / totals)) @ points.T - wanted + _RIDGE * slopes
        return (cost + _RIDGE * flat @ flat / 2) / len(labels), gradient.ravel() / len(labels)

    options = {"maxiter": _ITERATIONS, "ftol": 1e-4}
    found = minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", options=options)
    slopes = found.x.reshape(start.shape)
    slopes -= slopes.mean(axis=0)
    return whitening @ slopes[:, :-1].T, slopes[:, -1]


def features_of(owners: Ints, questions: Sequence[int]) -> Ints:
    return np.concatenate([np.flatnonzero(owners == each) for each in questions])


def _moments(
    features: Floats, labels: Ints, weights: Floats, clusters: int
) -> tuple[Floats, Floats, Floats]:
    """The clusters' shares and means, and rows whose Gram matrix is the pooled covariance."""
    members = (np.arange(clusters)[:, None] == labels) * weights
    sizes = members.sum(axis=1)
    means = members @ features / np.maximum(sizes, 1e-12)[:, None]
    spread = (features - means[labels]) * np.sqrt(weights / sizes.sum())[:, None]
    return sizes / sizes.sum(), means, spread
