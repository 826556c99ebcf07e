"""The evidence for each proposal, and how much of the true grouping it can be expected to show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from covey.auto.boundaries import Boundaries
from covey.auto.families import Proposal
from covey.auto.weights import CLASS_SIGNS, GAP_SIGNS
from covey.core.arrays import Floats, Ints, Mask

_EVEN_ENOUGH = 0.6
_CLOSE_FIT, _CLOSE_PREDICTION, _SLIGHT_GAIN = 0.07, 0.1, 0.02  # nats a row


class Measures(NamedTuple):
    """Of one grouping, under the lens that it was found with."""

    boundaries: Boundaries
    silhouette: float
    explained: float
    """The share of the variance that lies between its clusters."""
    held_out: float
    """NaN for too many clusters to model."""
    modularity: float
    """Of the neighbour graph under the first lens, so that it compares lenses too."""


@dataclass(frozen=True, eq=False)
class Field:
    """All the proposals with two or more clusters, in the order of their lenses."""

    proposals: Sequence[Proposal]
    measures: Sequence[Measures]
    agreements: Floats
    """Proposals × proposals: the adjusted Rand index, or 0 if that is less."""
    single_misfits: Mapping[tuple[str | None, str], float]
    """By lens and family: the misfit of one cluster."""


def evidence(field: Field) -> dict[str, Floats]:
    """By name, a value for each proposal."""
    ks = np.array([each.k for each in field.proposals])
    lenses, families = (
        np.unique([getattr(each, name) for each in field.proposals], return_inverse=True)[1]
        for name in ("lens", "family")
    )
    kin = lenses[:, None] == lenses

    def shortfall(values: Floats) -> Floats:
        """From the best under the same lens."""
        return np.asarray(values - np.fmax.reduce(np.where(kin, values, np.nan), axis=1))

    gap, classes, gaps_only = (
        np.array([b.clarity(b.chances(*signs)) for b, *_ in field.measures]).T
        for signs in ((GAP_SIGNS,), (CLASS_SIGNS,), (GAP_SIGNS, True))
    )
    silhouette, explained, held_out, modularity = np.array([m[1:] for m in field.measures]).T
    fit = np.nan_to_num(
        np.exp(shortfall(-np.array([p.misfit for p in field.proposals])) / _CLOSE_FIT)
    )
    alike = field.agreements * (np.abs(ks[:, None] - ks) <= ks[:, None] // 8)
    elbow = (alike**2 * (kin & (ks[:, None] == ks)) * _elbows(field)).sum(axis=1)
    return {
        "clear": gap[0],
        "doubtful": gap[1],
        "weakest": gap[2],
        "missed": shortfall(gap[0]),
        "gap_share": gaps_only[0] / (gaps_only[0] + gaps_only[1]),
        "class_share": classes[0] / (classes[0] + classes[1]),
        "class_missed": shortfall(classes[0]),
        "class_net": shortfall(classes[0] - classes[1]),
        "class_weakest": classes[2],
        "agreement": _by_family(alike, families, np.ones_like(kin), 1),
        "close_agreement": _by_family(field.agreements, families, kin, 4),
        "first_lens": alike[:, kin[0]].max(axis=1),
        "held_out": np.nan_to_num(np.exp(shortfall(held_out) / _CLOSE_PREDICTION), nan=0.5),
        "held_out_loss": np.nan_to_num(np.log1p(-shortfall(held_out) / _CLOSE_PREDICTION), nan=1),
        "model_fit": (field.agreements**2 * kin * fit).max(axis=1),
        "model_step": fit * _model_steps(field),
        "elbow": elbow,
        "elbow_at_two": elbow * (ks == 2),  # the first cut of any long cloud gains the most
        "silhouette": shortfall(silhouette),
        "explained": explained,
        "modularity": modularity,
        "lopsidedness": np.array(
            [max(each.boundaries.shares.max() - _EVEN_ENOUGH, 0) for each in field.measures]
        ),
        "unevenness": np.log(ks) - gap[0] - gap[1],
    }


def merits(found: Mapping[str, Floats], weights: Mapping[str, float], agreements: Floats) -> Floats:
    """Each one's expected adjusted Rand index with the truth, taken to be one of the proposals.

    The evidence gives each its chance of being that one. Choosing by this expectation, not by the
    chance itself, favours a grouping that others confirm: Wade and Ghahramani (2018).
    """
    points = sum(weight * found[name] for name, weight in weights.items())
    chances = np.exp(points - np.max(points))
    # Of equal groupings, the one with the best evidence comes first.
    return np.asarray(agreements @ chances / chances.sum() * (1 - 1e-6 * (np.max(points) - points)))


def _by_family(agreements: Floats, families: Ints, among: Mask, power: int) -> Floats:
    """The mean over families of the likest proposal's agreement."""
    owns = [families == each for each in range(families.max() + 1)]
    likest = np.array([(agreements * among)[:, own].max(axis=1) for own in owns])
    present = np.array([among[:, own].any(axis=1) for own in owns])
    return np.asarray((likest**power).sum(axis=0) / present.sum(axis=0))


def _elbows(field: Field) -> Floats:
    """How much more k-means gained by its k-th cluster than by the next, as a logarithm."""
    left = {
        (each.lens, each.k): np.log(max(1 - measures.explained, 1e-9))
        for each, measures in zip(field.proposals, field.measures, strict=True)
        if each.family == "kmeans"
    }
    elbows = np.zeros(len(field.proposals))
    for place, each in enumerate(field.proposals):
        k, left[each.lens, 1] = each.k, 0.0
        if each.family == "kmeans" and {(each.lens, k - 1), (each.lens, k + 1)} <= left.keys():
            before, after = -np.diff([left[each.lens, k + step] for step in (-1, 0, 1)])
            elbows[place] = np.log(
                np.clip(before * (k - 0.5) / max(after * (k + 0.5), 1e-3), 0.5, 8)
            )
    return elbows


def _model_steps(field: Field) -> Floats:
    """How sharply a mixture's BIC levels off at its k."""
    curves = {key: {1: misfit} for key, misfit in field.single_misfits.items()}
    for each in field.proposals:
        curves.get((each.lens, each.family), {})[each.k] = each.misfit
    steps = np.zeros(len(field.proposals))
    for place, each in enumerate(field.proposals):
        curve = curves.get((each.lens, each.family), {0: 0.0})
        if each.k < max(curve):
            fewer, same, more = (
                min(misfit for k, misfit in curve.items() if k <= each.k + reach)
                for reach in (-1, 0, 2)
            )
            gained = max(fewer - each.misfit, 0) + _SLIGHT_GAIN
            steps[place] = max(np.log(gained / (same - more + _SLIGHT_GAIN)), 0)
    return steps
