"""The heat map of clusters by columns."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats
from covey.profiles.contrasts import CategoryContrast, Contrast, NumberContrast
from covey.profiles.highlights import level_title, span_of
from covey.profiles.measures import percent

_MOST_ANSWERS_IN_FULL = 3


@dataclass(frozen=True, eq=False)
class Heat:
    """Clusters by columns. A category has a column for each of its levels."""

    columns: tuple[str, ...]
    used: tuple[bool, ...]
    values: Floats
    """In standard deviations from the overall mean: for colour, not for reading."""
    means: Floats
    """In the file's units; for a level, its share."""
    texts: tuple[tuple[str, ...], ...]
    overall: tuple[str, ...]
    overall_means: tuple[float, ...]
    ranks: tuple[int, ...]
    """For each, the place of the file's column that it comes from, the most telling first."""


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
    if isinstance(contrast, NumberContrast) and contrast.scale and contrast.scale.worded:
        # The mean of answers in words would read as an answer that few gave.
        answers = contrast.column.levels
        codes = np.asarray(contrast.column.codes)[contrast.membership.rows]
        top, title = max(2, len(answers) // 3), contrast.title
        if boxed := len(answers) > _MOST_ANSWERS_IN_FULL:
            codes = np.where(codes < 0, -1, codes >= len(answers) - top)
            title, answers = level_title(title, span_of(answers[-top:])), ("", "")
        about = contrast.name, title, contrast.used, codes, answers, contrast.membership
        contrast = CategoryContrast(*about, is_flag=boxed)
    if isinstance(contrast, NumberContrast):
        moments = contrast.moments
        texts, overall = list(map(contrast.text, moments.means)), contrast.text(moments.overall)
        return [
            _Stripe(
                contrast.title,
                contrast.used,
                moments.effects,
                moments.means,
                texts,
                overall,
                moments.overall,
            )
        ]
    lone = contrast.is_feature or contrast.is_flag
    levels = [1] if lone else np.flatnonzero(contrast.overall).tolist()
    return [
        _Stripe(
            contrast.title if lone else level_title(contrast.title, contrast.levels[level]),
            contrast.used,
            contrast.effects[:, level],
            contrast.shares[:, level],
            list(map(percent, contrast.shares[:, level])),
            percent(contrast.overall[level]),
            contrast.overall[level],
        )
        for level in levels
    ]


def heat_of(contrasts: list[Contrast], clusters: int) -> Heat:
    groups = list(map(_stripes, contrasts))
    stripes = [stripe for group in groups for stripe in group]
    return Heat(
        tuple(each.caption for each in stripes),
        tuple(each.used for each in stripes),
        np.array([each.values for each in stripes]).reshape(len(stripes), clusters).T,
        np.array([each.means for each in stripes]).reshape(len(stripes), clusters).T,
        tuple(tuple(each.texts[label] for each in stripes) for label in range(clusters)),
        tuple(each.overall for each in stripes),
        tuple(each.overall_mean for each in stripes),
        tuple(rank for rank, group in enumerate(groups) for _ in group),
    )
