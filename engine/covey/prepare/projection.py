"""The linear steps that may follow scaling: components, a learned distance, Mahalanobis."""

from dataclasses import dataclass

import numpy as np

from covey.core.arrays import Floats
from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.linalg.components import principal_components
from covey.prepare.learning import column_weights, discriminants
from covey.prepare.settings import Preparation
from covey.spaces.geometry import whitening
from covey.spaces.metrics import traits_of
from covey.spaces.space import Known


@dataclass(frozen=True, eq=False)
class Projection:
    mean: Floats
    forward: Floats
    """Features × new columns, or one factor for each feature."""
    backward: Floats
    """The least-squares way back, shaped likewise."""
    names: tuple[str, ...]
    description: str

    def apply(self, features: Floats) -> Floats:
        return _times(features - self.mean, self.forward)

    def undo(self, points: Floats) -> Floats:
        return _times(points, self.backward) + self.mean


def fit_projections(
    features: Floats,
    names: tuple[str, ...],
    preparation: Preparation,
    metric: str,
    known: Known | None,
) -> tuple[list[Projection], Floats]:
    """The steps that were asked for, and the features after them."""
    steps: list[Projection] = []

    def add(forward: Floats, stem: str, description: str) -> None:
        nonlocal features, names
        mean = features.mean(axis=0)
        centered = features - mean
        features = _times(centered, forward)
        if forward.ndim == 1:
            backward = np.divide(1, forward, out=np.zeros_like(forward), where=forward > 0)
        else:
            names = tuple(stem.format(number=index + 1) for index in range(forward.shape[1]))
            backward = np.linalg.pinv(features.T @ features) @ (features.T @ centered)
        steps.append(Projection(mean, forward, backward, names, description))

    if preparation.components:
        found = principal_components(features, preparation.components)
        description = trn(
            "They were reduced to {count} principal component, holding {share:.0%} of the "
            "variance.",
            "They were reduced to {count} principal components, holding {share:.0%} of the "
            "variance.",
            len(found.axes),
            share=found.shares.sum(),
        )
        add(found.axes.T, tr("Component {number}"), description)
    if preparation.learn != "none":
        if known is None:
            raise CoveyError(
                tr("To learn a distance from labels, first make one column the label.")
            )
        if preparation.learn == "weights":
            description = tr("Each was weighted by how well it tells the known labels apart.")
            add(column_weights(features, known.codes), "", description)
        else:
            description = tr("They were projected on the linear discriminants of the known labels.")
            add(discriminants(features, known.codes), tr("Discriminant {number}"), description)
    if traits_of(metric).whitens:
        add(whitening(features), tr("Direction {number}"), "")
    return steps, features


def _times(points: Floats, factor: Floats) -> Floats:
    return np.asarray(points * factor if factor.ndim == 1 else points @ factor)
