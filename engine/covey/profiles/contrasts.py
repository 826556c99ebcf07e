"""How one column's values differ from cluster to cluster, in the file's own units."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.sampling import members
from covey.data.columns import format_value
from covey.data.table import Column

_BINS = 16
_MOST_LEVELS = 12
_QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
_TAIL = 0.01


@dataclass(frozen=True, eq=False)
class Membership:
    """The table rows that are described, and their clusters."""

    rows: Ints
    labels: Ints
    """Below `clusters`; `clusters` itself for rows that count only towards the whole."""
    clusters: int
    weights: Floats | None
    sample: Ints
    """The positions in `rows` that stand for all where exactness would not show."""

    def tally(self, codes: Ints, kinds: int, some: Ints | slice = slice(None)) -> Floats:
        """(Clusters + 1) × `kinds`: the weight of each code. Negative codes are left out."""
        keys = self.labels[some].astype(np.int64) * (kinds + 1) + codes + 1
        weights = None if self.weights is None else self.weights[some]
        totals = np.bincount(keys, weights, (self.clusters + 1) * (kinds + 1))
        return totals.reshape(-1, kinds + 1)[:, 1:].astype(np.float64)

    def moments(self, values: Floats, some: Ints | slice = slice(None)) -> "Moments":
        present = ~np.isnan(values)
        weights = present * (1.0 if self.weights is None else self.weights[some])
        origin = values[present.argmax()] if present.any() else 0.0
        offsets = np.where(present, values - origin, 0.0)
        unit = np.abs(offsets).max() or 1.0
        offsets /= unit
        sizes = np.bincount(self.labels[some], weights, self.clusters + 1)
        sums = np.bincount(self.labels[some], weights * offsets, self.clusters + 1)
        total = sizes.sum() or 1.0
        middle = sums.sum() / total
        spread = np.sqrt(np.einsum("i,i->", weights, (offsets - middle) ** 2) / total)
        means = np.divide(sums, sizes, out=np.full(len(sums), np.nan), where=sizes > 0)[:-1]
        effects = np.nan_to_num((means - middle) / (spread or 1.0))
        explained = float(sizes[:-1] @ effects**2 / total)
        return Moments(origin + unit * means, origin + unit * middle, effects, explained)


@dataclass(frozen=True, eq=False)
class Moments:
    means: Floats
    overall: float
    effects: Floats
    """Each cluster's distance from the overall mean, in standard deviations."""
    explained: float


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    """One column's distribution in each cluster."""

    name: str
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
    column: Column
    used: bool
    log: bool
    membership: Membership

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def values(self) -> Floats:
        assert self.column.numbers is not None
        return self.column.numbers[self.membership.rows]

    @cached_property
    def moments(self) -> Moments:
        return self.membership.moments(self.values)

    @cached_property
    def tamed(self) -> Moments:
        """Of the values with their tails pulled in, so that a few rows cannot make a trait."""
        values = self._sampled
        low, high = self._body
        if low < high:
            values = np.clip(values, low, high)
        if self.log and low >= 0 and high > 0:
            values = np.log1p(np.maximum(values, 0) * 100 / high)
        return self.membership.moments(values, self.membership.sample)

    @property
    def importance(self) -> float:
        return self.tamed.explained

    def text(self, value: float) -> str:
        return "" if np.isnan(value) else format_value(self.column, float(value))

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
    def _body(self) -> tuple[float, float]:
        ordered = np.sort(self._sampled[~np.isnan(self._sampled)])
        trim = int(_TAIL * len(ordered))
        return (ordered[trim], ordered[-1 - trim]) if len(ordered) else (0.0, 0.0)

    def _bins(self) -> tuple[Floats, tuple[str, ...]]:
        """The outer bins also take the few rows beyond them."""
        low, high = self._body
        if high - low < _BINS and (np.nan_to_num(self._sampled) % 1 == 0).all():
            middles = np.arange(low, high + 1)
            return np.append(middles, high + 1) - 0.5, tuple(map(self.text, middles))
        edges = np.linspace(low, high, _BINS + 1 if low < high else 2)
        texts = list(map(self.text, edges))
        return edges, tuple(f"{a} to {b}" for a, b in pairwise(texts))


@dataclass(frozen=True, eq=False)
class CategoryContrast:
    name: str
    used: bool
    codes: Ints
    """For each of the membership's rows."""
    levels: tuple[str, ...]
    membership: Membership
    is_feature: bool = False
    """Whether it is a word or an item that a row lacks (level 0) or has (level 1)."""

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
            captions = [*(captions[each] for each in kept), f"{len(shown) - len(kept):,} others"]
            rest = counts.sum(axis=1) - counts[:, kept].sum(axis=1)
            counts = np.column_stack((counts[:, kept], rest))
        return ColumnProfile(
            self.name,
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
            return f"{shares[1]:.0%}"
        return f"{self.levels[shares.argmax()]} ({shares.max():.0%})" if shares.any() else ""


Contrast = NumberContrast | CategoryContrast


def contrast_of(column: Column, used: bool, log: bool, membership: Membership) -> Contrast | None:
    """None for a column that has nothing to compare: text, identifiers, or no values."""
    if column.type == "category" and column.codes is not None and column.levels:
        codes = column.codes[membership.rows]
        return CategoryContrast(column.name, used, codes, column.levels, membership)
    if column.type not in ("number", "date") or column.numbers is None or column.missing.all():
        return None
    if all(map(_is_flag, (column.numbers[:100], column.numbers))):
        codes = np.nan_to_num(column.numbers[membership.rows], nan=-1).astype(np.int8)
        return CategoryContrast(column.name, used, codes, ("0", "1"), membership)
    return NumberContrast(column, used, log, membership)


def _is_flag(numbers: Floats) -> bool:
    return bool(((numbers == 0) | (numbers == 1) | np.isnan(numbers)).all())


def _shares(counts: Floats) -> Floats:
    totals = counts.sum(axis=-1, keepdims=True)
    return np.asarray(counts / np.where(totals > 0, totals, 1))
