"""Fits the weights by which Find groups ranks groupings, and judges them on sets left out.

`python -m tools.fit_auto` prints the cross-validated scores, then new values for
engine/covey/auto/weights.py. It fits on generated tables, on the public sets in ../shared, and on
random parts of the real tables. A set and all its parts are left out together.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from covey.auto import weights
from covey.auto.merit import Field, evidence, merits
from covey.auto.search import Search
from covey.core.blas import serial_blas
from covey.core.monitor import Monitor
from covey.inputs.pipeline import prepare
from covey.kernels import in_parallel
from covey.prepare.settings import Preparation
from covey.scores.agreement import adjusted_rand
from covey.spaces.from_array import space_of
from tests import planted, shapes
from tests.real_tables import names_in, real_table, shape_set, table_of

FITTED_SEEDS = range(4)
SAYS = {"real": 2, "part": 1, "shape": 2, "drawn": 1, "planted": 1, "overlapping": 1}
"""How much a table of each source counts."""

_FOLDS = 10
_REGRET_SCALE = 0.15
_SHRINKAGE = 3e-3
_BOUNDARIES = 300  # drawn from each table


class Measured(NamedTuple):
    source: str
    name: str
    drawable: bool
    field: Field
    scores: np.ndarray
    """Each proposal's adjusted Rand index with the truth."""
    signs: dict
    real: np.ndarray
    """For the boundaries in `signs`: how far their two sides differ in their true groups."""


def sources():
    """Each table's source, name and seed."""
    yield from (("real", name, None) for name in names_in("real-tables"))
    yield from (("shape", name, None) for name in names_in("labelled"))
    for seed in FITTED_SEEDS:
        yield from (("part", name, seed) for name in names_in("real-tables"))
        yield from (("drawn", kind.__name__, seed) for kind in shapes.GROUPED)
        yield from (("overlapping" if seed % 2 else "planted", k, seed) for k in planted.KINDS)


def loaded(source, name, seed):
    """A space, and its rows' true groups in each known labelling."""
    if source == "shape":
        rows, truths = shape_set(name)
        return space_of(rows)[0], truths
    if source == "drawn":
        rows, truth = shapes.grouped(getattr(shapes, name), seed)
        return space_of(rows)[0], [truth]
    if source in ("real", "part"):
        dataset, truth = real_table(name, seed)
    else:
        columns, truth = planted.planted(name, seed, (6, 8) if source == "planted" else (3, 5.5))
        dataset = table_of(columns)
    prepared = prepare(dataset, Preparation(), None, Monitor())
    return prepared.space, [truth[prepared.rows]]


def measured(source, name, space, truths):
    search = Search(space, None, 0)
    contest = search.contest(set(), Monitor(), lambda _: None)
    field, truths = contest.field(), [truth[search.table.rows] for truth in truths]
    if not field.proposals:
        return None
    wholes = (search.whole(each.labels) for each in field.proposals)
    scores = np.array([max(adjusted_rand(each, truth) for truth in truths) for each in wholes])
    drawable = contest.weights is weights.SHAPE_MERITS
    truth = truths[0][: len(search.mainland)]
    return Measured(source, name, drawable, field, scores, *_boundaries(field, scores, truth))


def _boundaries(field, scores, truth):
    """A draw of them, favouring those of good proposals and between sizeable clusters."""
    every = [each.boundaries for each in field.measures]
    heed = np.concatenate(
        [
            each.shares[each.pairs].min(axis=1).clip(max=0.3)
            * (max(score, 0) + 0.1)
            / np.sqrt(len(each.shares) * len(each.pairs))
            for each, score in zip(every, scores, strict=True)
        ]
    )
    # Equal groupings share their boundaries, which are numbered as the first of them is.
    firsts = {}
    for proposal, each in zip(field.proposals, every, strict=True):
        firsts.setdefault(each, proposal.labels)
    real = np.concatenate([_differences(firsts[each], truth, each.pairs) for each in every])
    drawn = np.random.default_rng(0).choice(len(heed), _BOUNDARIES, p=heed / heed.sum())
    signs = {n: np.concatenate([each.signs[n] for each in every])[drawn] for n in every[0].signs}
    return signs, real[drawn]


def _differences(labels, truth, pairs):
    """The chance that a row from each side is in a different true group; noise counts for none."""
    counts = np.zeros((labels.max() + 1, truth.max() + 2))
    np.add.at(counts, (labels, truth), 1)
    known = counts[:, :-1]
    shares = known / np.maximum(known.sum(axis=1), counts.sum(axis=1) / 2)[:, None]
    first, second = shares[pairs.T]
    return first.sum(axis=1) * second.sum(axis=1) - (first * second).sum(axis=1)


def fitted_signs(tables, names):
    """Logistic regression: whether a boundary parts true groups."""
    signs = np.vstack([np.column_stack([each.signs[name] for name in names]) for each in tables])
    real = np.concatenate([each.real for each in tables])
    says = np.repeat(_says(tables) / _BOUNDARIES, _BOUNDARIES)

    def loss(values):
        odds = signs @ values
        value = says @ (np.logaddexp(0, odds) - real * odds) + 1e-4 * values @ values
        return value, (says * (expit(odds) - real)) @ signs + 2e-4 * values

    return _minimised(loss, names, 1)


def fitted_merits(tables, found, names):
    """Gives high chances to the proposals that are nearly as good as a table's best."""
    counts, says = np.array([len(each.scores) for each in tables]), _says(tables)
    starts, owners = np.cumsum(counts) - counts, np.repeat(np.arange(len(tables)), counts)
    values = np.vstack([np.column_stack([each[name] for name in names]) for each in found])
    values -= (np.add.reduceat(values, starts) / counts[:, None])[owners]
    units = np.maximum(values.std(axis=0), 0.1)
    values /= units
    gains = np.exp(np.concatenate([e.scores - e.scores.max() for e in tables]) / _REGRET_SCALE)

    def loss(scaled):
        points = values @ scaled
        chances = np.exp(points - np.maximum.reduceat(points, starts)[owners])
        chances /= np.add.reduceat(chances, starts)[owners]
        expected = np.add.reduceat(chances * gains, starts)
        pulls = (says / (expected + 0.05))[owners] * chances * (gains - expected[owners])
        value = _SHRINKAGE * scaled @ scaled - says @ np.log(expected + 0.05)
        return value, 2 * _SHRINKAGE * scaled - pulls @ values

    return _minimised(loss, names, units)


def _says(tables):
    says = np.array([SAYS[each.source] for each in tables])
    return says / says.sum()


def _minimised(loss, names, units):
    """From zero, so that the result owes nothing to the present weights."""
    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B")
    return dict(zip(names, (best.x / units).round(2).tolist(), strict=True))


def fit(tables):
    """Puts new values in `weights`, for the names that are there."""
    for drawable, signs in ((True, weights.GAP_SIGNS), (False, weights.CLASS_SIGNS)):
        signs.update(fitted_signs([e for e in tables if e.drawable == drawable], list(signs)))
    for drawable, named in ((True, weights.SHAPE_MERITS), (False, weights.TABLE_MERITS)):
        some = [each for each in tables if each.drawable == drawable]
        named.update(fitted_merits(some, [evidence(each.field) for each in some], list(named)))


def winner_score(table):
    named = weights.SHAPE_MERITS if table.drawable else weights.TABLE_MERITS
    return table.scores[merits(evidence(table.field), named, table.field.agreements).argmax()]


def folds(tables):
    """Fits without each tenth of the names in turn, and yields the tables that were left out."""
    names = np.random.default_rng(0).permutation(sorted({each.name for each in tables}))
    for fold in range(_FOLDS):
        left_out = set(names[fold::_FOLDS])
        fit([each for each in tables if each.name not in left_out])
        yield [each for each in tables if each.name in left_out]


def measure_all():
    with serial_blas():
        found = in_parallel(lambda key: measured(*key[:2], *loaded(*key)), list(sources()))
    return [each for each in found if each]


def _report(title, scored):
    means = {source: np.mean([s for t, s in scored if t.source == source]) for source in SAYS}
    print(title, *(f"{source} {mean:.3f}" for source, mean in means.items()))


def main():
    tables = measure_all()
    _report("Left out:", [(each, winner_score(each)) for some in folds(tables) for each in some])
    fit(tables)
    _report("Fitted:", [(each, winner_score(each)) for each in tables])
    for name in ("GAP_SIGNS", "CLASS_SIGNS", "SHAPE_MERITS", "TABLE_MERITS"):
        print(name, "=", getattr(weights, name))


if __name__ == "__main__":
    main()
