"""Fits the weights by which Find groups judges boundaries and ranks groupings.

`python -m tests.benchmarks.fit_auto` prints `SIGNS`, `CLARITY` and `SUPPORT`. They are fitted on
generated tables, with and without groups, and on the public labelled sets.
"""

import csv
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from covey.auto.boundaries import SIGNS, weigh_joins
from covey.auto.candidates import Request
from covey.auto.finding import hold_contest
from covey.auto.merit import CLARITY, SUPPORT
from covey.auto.rescaling import rescaled
from covey.auto.search_sample import search_sample_of
from covey.core.monitor import Monitor
from covey.kernels import in_parallel
from covey.scores.agreement import adjusted_rand
from covey.spaces.from_array import space_of
from tests import shapes
from tests.shared_data import labelled, shared_file

FITTED_SEEDS = range(14)
WEIGHTS = (SIGNS, CLARITY, SUPPORT)

_REGRET_SCALE = 0.15
_BOUNDARY_SHARE = 0.5
_SHRINKAGE = 1.5e-3


class Measured(NamedTuple):
    """One table's proposals."""

    source: str
    boundaries: list
    support: np.ndarray
    scores: np.ndarray
    real: np.ndarray
    """For every boundary of every proposal: how far its two sides differ in their true groups."""


def labelled_sets():
    """Each public set's name, rows and labellings, with noise as -1."""
    for line in csv.DictReader(shared_file("labelled/INDEX.csv").read_text().splitlines()):
        rows, truths = labelled(line["name"])
        yield line["name"], rows, [truth - 1 for truth in truths]


def battery_of(name):
    return name.partition("_")[0]


def measure_all():
    tables = [(battery_of(name), rows, truths) for name, rows, truths in labelled_sets()]
    for seed in FITTED_SEEDS:
        for rows, truth in (shapes.grouped(kind, seed) for kind in shapes.GROUPED):
            tables.append(("generated", rows, [truth]))
    for seed in FITTED_SEEDS[:4]:
        for rows in (shapes.structureless(kind, seed) for kind in shapes.STRUCTURELESS):
            tables.append(("structureless", rows, [np.zeros(len(rows), int)]))
    return in_parallel(lambda table: _measure(*table), tables)


def _measure(source, rows, truths):
    survey = search_sample_of(rescaled(space_of(rows)[0])[0], 0)
    contest = hold_contest(survey, Request(None, None, 0), Monitor())
    truths, scores, real = [truth[survey.rows] for truth in truths], [], []
    for entry in contest.entries:
        labels, pairs = entry.proposal.labels, entry.boundaries.pairs
        scores.append(max(adjusted_rand(labels, truth) for truth in truths))
        differences = np.mean([_differences(labels, truth, pairs) for truth in truths], axis=0)
        real.append(differences * min(scores[-1] + 0.4, 1))
    boundaries = [entry.boundaries for entry in contest.entries]
    support = np.array([contest.support(entry) for entry in contest.entries])
    return Measured(source, boundaries, support, np.array(scores), np.concatenate(real))


def _differences(labels, truth, pairs):
    """The chance that a row from each side is in a different true group; noise counts for none."""
    counts = np.zeros((labels.max() + 1, truth.max() + 2))
    np.add.at(counts, (labels, truth), 1)
    known = counts[:, :-1]
    shares = known / np.maximum(known.sum(axis=1), counts.sum(axis=1) / 2)[:, None]
    first, second = shares[pairs.T]
    return first.sum(axis=1) * second.sum(axis=1) - (first * second).sum(axis=1)


class _Problem:
    """Put the proposals that match the truth on top, and keep boundaries' chances honest."""

    def __init__(self, tables):
        every = [each for table in tables for each in table.boundaries]
        counts, ks = [len(each.pairs) for each in every], [len(each.shares) for each in every]
        self.table = np.repeat(np.arange(len(tables)), [len(each.scores) for each in tables])
        self.tables = np.searchsorted(self.table, np.arange(len(tables)))
        self.proposal = np.repeat(np.arange(len(every)), counts)
        self.proposals = np.cumsum(counts) - counts
        firsts = (np.cumsum(ks) - ks)[self.proposal, None]
        self.pairs = np.ascontiguousarray(np.vstack([each.pairs for each in every]) + firsts)
        self.shares = np.concatenate([each.shares for each in every])
        self.signs = np.vstack([each.signs for each in every])
        self.support = np.vstack([each.support for each in tables])
        self.real = np.concatenate([each.real for each in tables])
        self.scores = np.concatenate([each.scores for each in tables])
        regrets = np.maximum.reduceat(self.scores, self.tables)[self.table] - self.scores
        self.gains = np.exp(-regrets / _REGRET_SCALE)
        says = np.array(
            [{"generated": 1, "structureless": 0}.get(each.source, 2) for each in tables]
        )
        self.says = says / says.sum()
        heed = (
            self.information(self.signs[:, 1]) * ((self.scores + 0.2) / np.sqrt(ks))[self.proposal]
        )
        owner = self.table[self.proposal]
        heed *= (np.maximum(says, 1) / np.bincount(owner, heed))[owner]
        self.heed = _BOUNDARY_SHARE * heed / heed.sum()
        spreads = ([0.3], self.signs[:, 1:].std(axis=0), [0.4, 0.4, 0.3], self.support.std(axis=0))
        self.units = np.concatenate(spreads)

    def information(self, odds):
        lost, order = np.zeros(len(odds)), np.argsort(odds + 1000 * self.proposal)
        weigh_joins(self.pairs, order, self.shares.copy(), np.arange(len(self.shares)), lost)
        self.weakest = order[self.proposals]
        return lost

    def loss(self, scaled):
        signs, clarity, support = _parts(scaled / self.units)
        odds = self.signs @ signs
        chances, lost = expit(odds), self.information(odds)
        clear, doubtful = (np.bincount(self.proposal, lost * p) for p in (chances, 1 - chances))
        values = np.column_stack((clear, doubtful, chances[self.weakest]))
        self.points = points = values @ clarity + self.support @ support
        picks = np.exp(points - np.maximum.reduceat(points, self.tables)[self.table])
        picks /= np.bincount(self.table, picks)[self.table]
        expected = np.bincount(self.table, picks * self.gains)
        pulls = (
            -(self.says / (expected + 0.05))[self.table]
            * picks
            * (self.gains - expected[self.table])
        )
        on_chances = pulls[self.proposal] * lost * (clarity[0] - clarity[1])
        on_chances[self.weakest] += pulls * clarity[2]
        on_odds = on_chances * chances * (1 - chances) + self.heed * (chances - self.real)
        loss = self.heed @ (np.logaddexp(0, odds) - self.real * odds)
        loss += _SHRINKAGE * scaled @ scaled - self.says @ np.log(expected + 0.05)
        slopes = np.concatenate((on_odds @ self.signs, pulls @ values, pulls @ self.support))
        return loss, slopes / self.units + 2 * _SHRINKAGE * scaled


def _parts(weights):
    return np.split(weights, np.cumsum([len(SIGNS), len(CLARITY)]))


def fit(tables):
    """New values for each of `WEIGHTS`, from a start that owes nothing to the present ones."""
    problem = _Problem(tables)
    start = np.zeros(len(problem.units))
    signs, clarity, _ = _parts(start)
    signs[:2], clarity[:] = (-2, 1), (4, -4, 4)
    options = {"maxiter": 60}
    best = minimize(
        problem.loss, start * problem.units, jac=True, method="L-BFGS-B", options=options
    )
    parts = _parts((best.x / problem.units).round(2))
    return [
        dict(zip(old, new.tolist(), strict=True)) for old, new in zip(WEIGHTS, parts, strict=True)
    ]


if __name__ == "__main__":
    print(*fit(measure_all()), sep="\n")
