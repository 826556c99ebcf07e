"""The heat map of clusters by columns."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats
from covey.profiles.contrasts import Contrast, NumberContrast

_HEAT_LEVELS = 4


@dataclass(frozen=True, eq=False)
class Heat:
    """Clusters by columns. A category has a column for each of its most telling levels."""

    columns: tuple[str, ...]
    used: tuple[bool, ...]
    values: Floats
    """In standard deviations from the overall mean: for colour, not for reading."""
    means: Floats
    """In the file's units; for a level, its share."""
    texts: tuple[tuple[str, ...], ...]
    overall: tuple[str, ...]
    overall_means: tuple[float, ...]


class _Stripe(NamedTuple):
    """One column of the heat map."""

    caption: str
    used: bool
    values: Floats
    means: Floats
    texts: list[str]
    overall: str
    overall_mean: float


def _stripes(contrast: Contrast) -> list[_Stripe]:
    if isinstance(contrast, NumberContrast):
        moments = contrast.moments
        texts, overall = list(map(contrast.text, moments.means)), contrast.text(moments.overall)
        return [
            _Stripe(
                contrast.name,
                contrast.used,
                moments.effects,
                moments.means,
                texts,
                overall,
                moments.overall,
            )
        ]
    gaps = np.abs(contrast.shares - contrast.overall).max(axis=0)
    levels = [1] if len(gaps) == 2 else np.sort(np.argsort(-gaps, kind="stable")[:_HEAT_LEVELS])
    return [
        _Stripe(
            contrast.name if contrast.is_feature else f"{contrast.name}: {contrast.levels[level]}",
            contrast.used,
            contrast.effects[:, level],
            contrast.shares[:, level],
            [f"{share:.0%}" for share in contrast.shares[:, level]],
            f"{contrast.overall[level]:.0%}",
            contrast.overall[level],
        )
        for level in levels
    ]


def heat_of(contrasts: list[Contrast], clusters: int) -> Heat:
    stripes = [stripe for contrast in contrasts for stripe in _stripes(contrast)]
    return Heat(
        tuple(each.caption for each in stripes),
        tuple(each.used for each in stripes),
        np.array([each.values for each in stripes]).reshape(len(stripes), clusters).T,
        np.array([each.means for each in stripes]).reshape(len(stripes), clusters).T,
        tuple(tuple(each.texts[label] for each in stripes) for label in range(clusters)),
        tuple(each.overall for each in stripes),
        tuple(each.overall_mean for each in stripes),
    )
