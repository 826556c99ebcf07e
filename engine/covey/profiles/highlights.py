"""A cluster's value in one column beside everyone else's, ready to be drawn as two bars."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from covey.core.messages import tr
from covey.prepare.summary import summary_of
from covey.profiles.contrasts import CategoryContrast, NumberContrast
from covey.profiles.measures import percent


@dataclass(frozen=True)
class Highlight:
    column: str
    title: str
    """In the file's words: `Income`, `Region: North`."""
    text: str
    others_text: str
    effect: float
    """In standard deviations from the overall mean."""
    used: bool
    value: float
    others: float
    """The figures behind the texts; shares run from 0 to 1."""
    ends: tuple[float, float] = (0.0, 1.0)
    """The values of an empty bar and of a full one."""
    is_share: bool = False
    answer: str = ""
    """What it is the share of, unless that is a plain yes."""

    @property
    def bar(self) -> float:
        return self._length(self.value)

    @property
    def others_bar(self) -> float:
        return self._length(self.others)

    def _length(self, value: float) -> float:
        low, high = self.ends
        return min(max((value - low) / (high - low), 0.0), 1.0)


def level_title(title: str, answer: str) -> str:
    if title.endswith(("?", "？")):
        return tr("{question} {answer}", question=title, answer=answer)
    return tr("{column}: {answer}", column=title.rstrip(".:"), answer=answer)


def span_of(answers: Sequence[str]) -> str:
    """Neighbouring answers, from low to high."""
    form = tr("{low} or {high}") if len(answers) == 2 else tr("{low} to {high}")
    return form.format(low=answers[0], high=answers[-1]) if len(answers) > 1 else answers[0]


def number_highlight(contrast: NumberContrast, label: int) -> Highlight:
    effect = float(contrast.tamed.effects[label])
    if contrast.scale and contrast.scale.worded:
        return _answers_highlight(contrast, label, effect)
    moments = contrast.moments
    value, others = float(moments.means[label]), float(moments.others[label])
    low, high = contrast.body
    if contrast.is_rating or contrast.planned.period:
        low, high = summary_of(contrast.column).sketch[[0, -1]]
        low = 0 if 0 <= low <= 1 else low
    elif low >= 0 and contrast.column.type != "date":
        low, high = 0, np.nanmax([*moments.means, *moments.others])
    low, high = min(low, value, others), max(high, value, others)
    ends = float(low), float(high if high > low else low + 1)
    texts = contrast.text(value), contrast.text(others)
    about = contrast.name, contrast.title
    return Highlight(*about, *texts, effect, contrast.used, value, others, ends)


def level_highlight(contrast: CategoryContrast, label: int, level: int) -> Highlight:
    plain = contrast.is_flag or contrast.is_feature
    level, answer = (1, "") if plain else (level, contrast.levels[level])
    shares = contrast.shares[label, level], contrast.others[label, level]
    return _of_shares(contrast, answer, *shares, contrast.effects[label, level])


def _answers_highlight(contrast: NumberContrast, label: int, effect: float) -> Highlight:
    """The share at one end of the scale, cut where the cluster differs most."""
    step = -1 if effect > 0 else 1
    own, everyone = contrast.counts[label], contrast.counts.sum(axis=0)
    inside, outside = (np.cumsum(each[::step]) / each.sum() for each in (own, everyone - own))
    cut = int((inside - outside)[:-1].argmax()) if len(own) > 1 else 0
    answer = span_of(contrast.column.levels[::step][: cut + 1][::step])
    return _of_shares(contrast, answer, inside[cut], outside[cut], abs(effect))


def _of_shares(
    contrast: NumberContrast | CategoryContrast, answer: str, own: float, rest: float, effect: float
) -> Highlight:
    shares, texts = (float(own), float(rest)), (percent(own), percent(rest))
    about = contrast.name, level_title(contrast.title, answer) if answer else contrast.title
    return Highlight(
        *about, *texts, float(effect), contrast.used, *shares, is_share=True, answer=answer
    )
