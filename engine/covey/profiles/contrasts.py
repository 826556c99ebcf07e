"""How one column's values differ from cluster to cluster, in the file's own units."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.messages import tr, trn
from covey.core.sampling import members
from covey.data.columns import nearest_level
from covey.data.table import Column
from covey.prepare.prepared import PlannedColumn
from covey.profiles.measures import (
    Scale,
    as_labelled,
    decimals_of,
    figure,
    is_on_a_scale,
    percent,
    scale_of,
)
from covey.profiles.membership import Membership, Moments

_BINS = 16
_MOST_LEVELS = 12
_QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
_TAIL = 0.01


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    """One column's distribution in each cluster."""

    name: str
    title: str
    kind: str
    """`number` (dates too) or `category`."""
    used: bool
    importance: float
    """From 0 to 1: the share of the column's variation that lies between clusters."""
    bins: tuple[str, ...]
    shares: Floats
    """Clusters × `bins`; each line adds up to 1, or to 0 where all its cells are missing."""
    overall_shares: Floats
    texts: tuple[str, ...]
    """Each cluster's mean, or its commonest category."""
    overall: str
    edges: Floats | None = None
    quantiles: Floats | None = None
    """Clusters × the 5th, 25th, 50th, 75th and 95th percentiles."""
    means: Floats | None = None


@dataclass(frozen=True, eq=False)
class NumberContrast:
    planned: PlannedColumn
    used: bool
    membership: Membership

    @cached_property
    def column(self) -> Column:
        return as_labelled(self.planned.column)

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def title(self) -> str:
        return self.planned.title

    @cached_property
    def scale(self) -> Scale | None:
        return scale_of(self.column)

    @cached_property
    def is_rating(self) -> bool:
        return is_on_a_scale(self.column)

    @cached_property
    def counts(self) -> Floats:
        """(Clusters + 1) × the points of its scale."""
        assert self.scale
        places = self.scale.places(self.column, self.membership.rows)
        return self.membership.tally(places, len(self.scale.captions))

    @cached_property
    def decimals(self) -> int:
        return decimals_of(self.column)

    @cached_property
    def values(self) -> Floats:
        assert self.column.numbers is not None
        return self.column.numbers[self.membership.rows]

    @cached_property
    def moments(self) -> Moments:
        if self.planned.period:
            return self.membership.circular_moments(self.values, self.planned.period)
        return self.membership.moments(self.values)

    @cached_property
    def tamed(self) -> Moments:
        """Of the values with their tails pulled in, so that a few rows cannot make a trait."""
        if self.planned.period:
            return self.moments
        values = self._sampled
        low, high = self.body
        if low < high:
            values = np.clip(values, low, high)
        if self.planned.log and low >= 0 and high > 0:
            values = np.log1p(np.maximum(values, 0) * 100 / high)
        return self.membership.moments(values, self.membership.sample)

    @property
    def importance(self) -> float:
        return self.tamed.explained

    def text(self, value: float) -> str:
        if self.planned.period == 24 and not np.isnan(value):
            return "{:02}:{:02}".format(*divmod(round(value * 60) % 1440, 60))
        text = figure(self.column, value, self.decimals)
        if text and self.column.levels and self.scale and self.scale.worded:
            return tr("{answer} ({mean})", answer=nearest_level(self.column, value), mean=text)
        return text

    def profile(self) -> ColumnProfile:
        groups, values = self.membership, self._sampled
        edges, captions = self._bins()
        places = np.clip(np.searchsorted(edges, values, "right") - 1, 0, len(captions) - 1)
        counts = groups.tally(np.where(np.isnan(values), -1, places), len(captions), groups.sample)
        quantiles = np.full((groups.clusters + 1, len(_QUANTILES)), np.nan)
        present = np.where(np.isnan(values), -1, groups.labels[groups.sample])
        for label, some in enumerate(members(present)):
            if len(some):
                quantiles[label] = np.quantile(values[some], _QUANTILES)
        return ColumnProfile(
            self.name,
            self.title,
            "number",
            self.used,
            self.importance,
            captions,
            _shares(counts[:-1]),
            _shares(counts.sum(axis=0)),
            tuple(map(self.text, self.moments.means)),
            self.text(self.moments.overall),
            edges,
            quantiles[:-1],
            self.moments.means,
        )

    @cached_property
    def _sampled(self) -> Floats:
        assert self.column.numbers is not None
        return self.column.numbers[self.membership.rows[self.membership.sample]]

    @cached_property
    def body(self) -> tuple[float, float]:
        ordered = np.sort(self._sampled[~np.isnan(self._sampled)])
        trim = int(_TAIL * len(ordered))
        return (ordered[trim], ordered[-1 - trim]) if len(ordered) else (0.0, 0.0)

    def _bins(self) -> tuple[Floats, tuple[str, ...]]:
        """The outer bins also take the few rows beyond them."""
        if self.column.levels:
            points = np.array(self.column.level_values)
            middles = (points[1:] + points[:-1]) / 2
            return np.array([points[0] - 0.5, *middles, points[-1] + 0.5]), self.column.levels
        low, high = self.body
        if high - low < _BINS and (np.nan_to_num(self._sampled) % 1 == 0).all():
            middles = np.arange(low, high + 1)
            captions = tuple(figure(self.column, each, 0) for each in middles)
            return np.append(middles, high + 1) - 0.5, captions
        edges = np.linspace(low, high, _BINS + 1 if low < high else 2)
        texts = list(map(self.text, edges))
        return edges, tuple(tr("{low} to {high}", low=a, high=b) for a, b in pairwise(texts))


@dataclass(frozen=True, eq=False)
class CategoryContrast:
    name: str
    title: str
    used: bool
    codes: Ints
    """For each of the membership's rows."""
    levels: tuple[str, ...]
    membership: Membership
    is_feature: bool = False
    """Whether it is a word or an item that a row lacks (level 0) or has (level 1)."""
    is_flag: bool = False
    """Whether its levels are no and yes, however they are spelled."""

    @cached_property
    def counts(self) -> Floats:
        return self.membership.tally(self.codes, len(self.levels))

    @cached_property
    def shares(self) -> Floats:
        return _shares(self.counts[:-1])

    @cached_property
    def overall(self) -> Floats:
        return _shares(self.counts.sum(axis=0))

    @cached_property
    def others(self) -> Floats:
        """For each cluster, the shares among all other rows."""
        return _shares(np.maximum(self.counts.sum(axis=0) - self.counts[:-1], 0))

    @cached_property
    def effects(self) -> Floats:
        spread = np.sqrt(self.overall * (1 - self.overall))
        gaps = (self.shares - self.overall) * self.shares.any(axis=1, keepdims=True)
        return np.asarray(gaps / np.where(spread > 0, spread, 1))

    @cached_property
    def importance(self) -> float:
        """Goodman and Kruskal's tau."""
        sizes = self.counts[:-1].sum(axis=1) / (self.counts.sum() or 1.0)
        between = sizes @ ((self.shares - self.overall) ** 2).sum(axis=1)
        return float(between / ((1 - self.overall @ self.overall) or 1.0))

    def profile(self) -> ColumnProfile:
        shown = np.flatnonzero(self.overall)
        counts, captions = self.counts[:, shown], [self.levels[level] for level in shown]
        if len(shown) > _MOST_LEVELS:
            kept = np.argsort(-counts.sum(axis=0), kind="stable")[: _MOST_LEVELS - 1]
            others = trn("{count} other", "{count} others", len(shown) - len(kept))
            captions = [*(captions[each] for each in kept), others]
            rest = counts.sum(axis=1) - counts[:, kept].sum(axis=1)
            counts = np.column_stack((counts[:, kept], rest))
        return ColumnProfile(
            self.name,
            self.title,
            "category",
            self.used,
            self.importance,
            tuple(captions),
            _shares(counts[:-1]),
            _shares(counts.sum(axis=0)),
            tuple(map(self._commonest, self.shares)),
            self._commonest(self.overall),
        )

    def _commonest(self, shares: Floats) -> str:
        if self.is_feature:
            return percent(shares[1])
        level, share = self.levels[shares.argmax()], percent(shares.max())
        return tr("{answer} ({share})", answer=level, share=share) if shares.any() else ""


Contrast = NumberContrast | CategoryContrast


def contrast_of(planned: PlannedColumn, used: bool, membership: Membership) -> Contrast | None:
    """None for a column that has nothing to compare: text, identifiers, or no values."""
    column, about = planned.column, (planned.name, planned.title, used)
    flag = column.answers == "yes-no" and len(column.levels) == 2
    if (column.type == "category" or flag) and column.codes is not None and column.levels:
        codes = column.codes[membership.rows]
        return CategoryContrast(*about, codes, column.levels, membership, is_flag=flag)
    if column.type not in ("number", "date") or column.numbers is None or column.missing.all():
        return None
    if not column.levels and all(map(_is_flag, (column.numbers[:100], column.numbers))):
        codes = np.nan_to_num(column.numbers[membership.rows], nan=-1).astype(np.int8)
        return CategoryContrast(*about, codes, ("0", "1"), membership, is_flag=True)
    return NumberContrast(planned, used, membership)


def _is_flag(numbers: Floats) -> bool:
    return bool(((numbers == 0) | (numbers == 1) | np.isnan(numbers)).all())


def _shares(counts: Floats) -> Floats:
    totals = counts.sum(axis=-1, keepdims=True)
    return np.asarray(counts / np.where(totals > 0, totals, 1))
