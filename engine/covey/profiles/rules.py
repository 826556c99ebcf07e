"""A few conditions that pick a cluster out: greedy on F1, each then revised given the others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from covey.core.arrays import Floats, Ints, Mask
from covey.core.messages import tr
from covey.core.sampling import sample_clusters
from covey.core.wording import listed
from covey.data.columns import format_value
from covey.profiles.contrasts import CategoryContrast, Contrast, NumberContrast
from covey.profiles.membership import Membership
from covey.profiles.phrases import quoted_if_sentence

_SEARCHED_ROWS = 4_000
_MOST_CONDITIONS = 4
_WORTH_A_CONDITION = 0.015
_WORTH_A_DIGIT = 0.004


@dataclass(frozen=True)
class Rule:
    """Its accuracy is counted on every row, with the limits just as `text` has them."""

    text: str
    precision: float
    """The share of the rows that meet it that are in the cluster."""
    recall: float
    """The share of the cluster's rows that meet it."""
    accuracy: float
    """The share of all rows about which it is right."""

    @property
    def sentence(self) -> str:
        return tr(
            "{rule}: finds {recall} of the cluster; {precision} of the rows it finds belong to it; "
            "right about {accuracy} of all rows.",
            rule=self.text,
            recall=_percent(self.recall),
            precision=_percent(self.precision),
            accuracy=_percent(self.accuracy),
        )


class _Condition(NamedTuple):
    contrast: Contrast
    value: float
    """A limit or a level."""
    upward: bool
    """At least the limit, or equal to the level; otherwise the opposite. Never a missing cell."""

    def holds(self, some: Ints | slice) -> Mask:
        if isinstance(self.contrast, NumberContrast):
            values = self.contrast.values[some]
            return values >= self.value if self.upward else values < self.value
        codes = self.contrast.codes[some]
        return np.asarray(((codes == self.value) == self.upward) & (codes >= 0))


class RuleFinder:
    def __init__(self, contrasts: Sequence[Contrast], membership: Membership) -> None:
        self._contrasts, self._labels = contrasts, membership.labels
        self._rows = sample_clusters(membership.labels, _SEARCHED_ROWS)
        self._ordered: dict[Contrast, tuple[Ints, Floats]] = {}
        for each in contrasts:
            if isinstance(each, NumberContrast):
                values = each.values[self._rows]
                order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
                self._ordered[each] = order, values[order]

    def rule_for(self, label: int) -> Rule | None:
        target = self._labels[self._rows] == label
        conditions: list[_Condition] = []
        reached = float(_f1(target.sum(), len(target), target.sum()))
        while len(conditions) < _MOST_CONDITIONS:
            merit, condition = self._best_beside(conditions, target)
            if condition is None or merit < reached + _WORTH_A_CONDITION:
                break
            conditions.append(condition)
            reached = merit
            for index in range(len(conditions) - 1):
                others = conditions[:index] + conditions[index + 1 :]
                merit, revised = self._best_beside(others, target)
                if revised is not None and merit > reached:
                    conditions[index], reached = revised, merit
        if not conditions:
            return None
        met = np.logical_and.reduce([each.holds(slice(None)) for each in conditions])
        return _counted(_worded(conditions), met, self._labels == label)

    def _best_beside(
        self, conditions: list[_Condition], target: Mask
    ) -> tuple[float, _Condition | None]:
        met = np.ones(len(target), np.bool_)
        for condition in conditions:
            met &= condition.holds(self._rows)
        found = (
            self._best_limit(each, met, target)
            if isinstance(each, NumberContrast)
            else self._best_level(each, met, target)
            for each in self._contrasts
        )
        return max(found, key=lambda pair: pair[0], default=(0.0, None))

    def _best_limit(
        self, contrast: NumberContrast, met: Mask, target: Mask
    ) -> tuple[float, _Condition | None]:
        order, values = self._ordered[contrast]
        kept = met[order]
        values, hits = values[kept], np.cumsum(target[order[kept]])
        below = np.flatnonzero(values[1:] > values[:-1]) + 1
        if not len(below):
            return 0.0, None
        wanted = np.count_nonzero(target)
        down = _f1(hits[below - 1], below, wanted)
        up = _f1(hits[-1] - hits[below - 1], len(values) - below, wanted)
        upward = bool(up.max() > down.max())
        merits = up if upward else down
        best = merits.argmax()
        worse = np.flatnonzero(merits < merits[best] - _WORTH_A_DIGIT)
        first, last = (
            worse[worse < best].max(initial=-1),
            worse[worse > best].min(initial=len(below)),
        )
        limit = _roundest(values[below[first + 1] - 1], values[below[last - 1]])
        return float(merits[best]), _Condition(contrast, limit, upward)

    def _best_level(
        self, contrast: CategoryContrast, met: Mask, target: Mask
    ) -> tuple[float, _Condition]:
        codes, kinds = contrast.codes[self._rows] + 1, len(contrast.levels) + 1
        rows, hits = (np.bincount(codes[some], minlength=kinds)[1:] for some in (met, met & target))
        wanted = np.count_nonzero(target)
        merits = np.append(
            _f1(hits, rows, wanted), _f1(hits.sum() - hits, rows.sum() - rows, wanted)
        )
        opposite, level = divmod(int(merits.argmax()), len(rows))
        return float(merits.max()), _Condition(contrast, level, not opposite)


def any_word_rule(words: Sequence[CategoryContrast], inside: Mask) -> Rule | None:
    """No one word is in all of a cluster's texts, so here any of a few is enough."""
    met, wanted = np.zeros(len(inside), np.bool_), np.count_nonzero(inside)
    chosen: list[str] = []
    reached = 0.0
    while words and len(chosen) < _MOST_CONDITIONS:
        widened = [met | (each.codes == 1) for each in words]
        merits = [_f1(np.count_nonzero(each & inside), each.sum(), wanted) for each in widened]
        best = int(np.argmax(merits))
        if merits[best] < reached + _WORTH_A_CONDITION:
            break
        met, reached = widened[best], float(merits[best])
        chosen.append(tr("“{word}”", word=words[best].name))
    text = tr("has {words}", words=listed(chosen, last="or"))
    return _counted(text, met, inside) if chosen else None


def _counted(text: str, met: Mask, inside: Mask) -> Rule:
    hits, found, wanted, right = (
        int(np.count_nonzero(each)) for each in (met & inside, met, inside, met == inside)
    )
    return Rule(text, hits / max(found, 1), hits / wanted, right / len(met))


def _f1(hits: ArrayLike, met: ArrayLike, wanted: ArrayLike) -> Floats:
    return np.asarray(np.divide(hits, np.maximum(np.add(met, wanted), 1) / 2))


def _roundest(above: float, at_most: float) -> float:
    """The number with the fewest digits in that range."""
    coarsest = -math.floor(math.log10(max(abs(above), abs(at_most)))) - 1
    for decimals in range(coarsest, coarsest + 17):
        for near in ((above + at_most) / 2, at_most):
            if above < (rounded := round(float(near), decimals)) <= at_most:
                return rounded + 0.0
    return at_most


def _worded(conditions: Sequence[_Condition]) -> str:
    parts = []
    for contrast in dict.fromkeys(each.contrast for each in conditions):
        own = [each for each in conditions if each.contrast is contrast]
        if isinstance(contrast, CategoryContrast):
            parts += [_level_text(contrast, int(each.value), each.upward) for each in own]
            continue
        low = max((each.value for each in own if each.upward), default=None)
        high = min((each.value for each in own if not each.upward), default=None)
        at_least, under = _limit_text(contrast, low), _limit_text(contrast, high)
        title = quoted_if_sentence(contrast.title)
        if at_least and under:
            parts.append(f"{at_least} ≤ {title} < {under}")
        else:
            parts.append(f"{title} {f'≥ {at_least}' if at_least else f'< {under}'}")
    return reduce(
        lambda first, second: tr("{first} and {second}", first=first, second=second), parts
    )


def _limit_text(contrast: NumberContrast, limit: float | None) -> str:
    if limit is None:
        return ""
    if contrast.column.levels:  # the first answer that reaches the limit
        answer = contrast.column.levels[np.searchsorted(contrast.column.level_values, limit)]
        return answer if answer.isdecimal() else tr("“{word}”", word=answer)
    if contrast.column.type == "date" or contrast.column.clock:
        return format_value(contrast.column, limit)
    return f"{limit:{',' if abs(limit) >= 10_000 else ''}.15g}{'%' * (contrast.column.unit == '%')}"


def _level_text(contrast: CategoryContrast, level: int, equal: bool) -> str:
    if len(contrast.levels) == 2 and not equal:
        level, equal = 1 - level, True
    form = tr("{column} is “{answer}”") if equal else tr("{column} is not “{answer}”")
    return form.format(column=quoted_if_sentence(contrast.title), answer=contrast.levels[level])


def _percent(share: float) -> str:
    """Only all is 100%."""
    return f"{share if share == 1 else min(share, 0.99):.0%}"
