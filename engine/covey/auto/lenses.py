"""The preparations that compete. Each is tried only where it would change the picture."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from covey.auto.informative import peaked_features, related_features
from covey.auto.table_sample import TableSample
from covey.core.arrays import Floats, Mask
from covey.core.lens import Lens
from covey.core.messages import tr
from covey.linalg.standardizing import skews_of, spreads_of

LensName = Literal[
    "plain", "standardised", "spreads", "logged", "unlogged", "pattern", "even", "mixed",
    "numbers", "categories", "informative", "peaked",
]  # fmt: skip

_UNEQUAL, _DROWNING = 2.0, 10.0
_SKEWED = 1.0
_FEW_COLUMNS = 3
_MOST_KEPT = 0.7
_FEW_CATEGORIES = 0.25
_SHARED_LEVEL = 0.3
_LEADING = 1.25
_LONG_TAIL = 2.0
_MOST_COMPARED = 2_000  # features
_MOST_CELLS, _FEWEST_ROWS = 2_000_000, 100


class Lenses:
    """The lenses for one table. What the user set by hand is the same under all of them."""

    def __init__(self, table: TableSample, bare: bool, seed: int) -> None:
        """`bare` is for an array, which nothing has scaled yet."""
        self._table, self._seed = table, seed
        features, variables = table.features, table.variables
        self._used, self._categories = table.where(used=True), table.where(category=True)
        self._pinned = np.array([each.pinned for each in variables])[table.owners]
        self._weights = np.array([each.weight for each in variables])[table.owners]
        self._spreads = spreads_of(features)
        measured = [each.undo is not None and each.kind != "binary" for each in variables]
        self._measured = np.array(measured)[table.owners] & (self._spreads > 0)
        width = len(table.owners)
        self._examinable = len(variables) > 1 and width <= _MOST_COMPARED
        self._all = Lens(
            "plain", np.arange(width), np.zeros(width), np.zeros(width), np.ones(width)
        )
        self.plain = self._only(self._all, self._used, "plain")
        self.first = self.plain
        if bare and self._unequal(self._spreads) > _DROWNING:
            self._all = replace(self._all, factors=self._unit_factors(self._spreads))
            self.first = self._only(self._all, self._used, "standardised")
        amounts = table.source.negotiable and np.count_nonzero(self._measured) > _FEW_COLUMNS
        if amounts and np.median(self._skews[self._measured]) > _LONG_TAIL:
            self.first = self.logged() or self.first

    def named(self, name: str) -> Lens | None:
        """None if it does not apply to this table."""
        if name in (self.first.name, "plain"):
            return self.first if name == self.first.name else self.plain
        return LENSES[name].make(self) if self._table.source.negotiable else None

    def competing(self) -> list[Lens]:
        names = dict.fromkeys((self.first.name, *LENSES))
        return [lens for name in names if name != "even" and (lens := self.named(name))]

    def standardised(self) -> Lens | None:
        if self._unequal(self._spreads / self._weights) < _UNEQUAL:
            return None
        factors = self._unit_factors(self._spreads)
        return self._only(replace(self._all, factors=factors), self._used, "standardised")

    def spreads(self) -> Lens | None:
        """For columns that were standardised, though they may be in one unit."""
        slopes, measured = self._own_units[1], self._measured
        if self._categories[self._used].any() or not measured[self._used].all():
            return None
        if np.isnan(slopes[measured]).any() or self._unequal(slopes) < _UNEQUAL:
            return None
        if self._unequal(slopes * self._spreads) > _DROWNING**1.5:
            return None
        factors = np.where(measured, slopes * self._weights, 1)
        return self._only(replace(self._all, factors=factors), self._used, "spreads")

    def logged(self) -> Lens | None:
        """Every amount alike, if many of them trail off to the right."""
        zeros, features = self._own_units[0], self._table.features
        least = features.min(axis=0) - np.nan_to_num(zeros)
        amounts = self._measured & ~self._pinned & ~np.isnan(zeros)
        amounts &= (least > -1e-6 * self._spreads) & np.not_equal(self._table.textures, "coarse")
        skewed = np.count_nonzero(self._skews[amounts] > _SKEWED)
        if not skewed or skewed < np.count_nonzero(self._measured) / 4:
            return None
        ordered = np.sort(features[:, amounts] - zeros[amounts], axis=0)
        empty = np.count_nonzero(ordered < 1e-6 * self._spreads[amounts], axis=0)
        knees = np.zeros(len(amounts))
        knees[amounts] = ordered[empty + (len(ordered) - empty) // 20, np.arange(len(empty))]
        lens = replace(self._all, origins=np.where(amounts, zeros, 0), knees=knees)
        spreads = replace(lens, factors=np.ones(len(knees))).apply(features).std(axis=0)
        return self._only(replace(lens, factors=self._unit_factors(spreads)), self._used, "logged")

    def unlogged(self) -> Lens | None:
        """The amounts themselves, where Covey had chosen their logarithms."""
        table, (origins, knees) = self._table, np.zeros((2, len(self._used)))
        for place in np.flatnonzero(self._measured & ~self._pinned):
            variable = table.variables[table.owners[place]]
            if variable.logged and variable.undo and not (table.values(variable) < 0).any():
                middle, step = table.features[:, place].mean(), self._spreads[place] / 4
                first, second = np.diff(variable.undo(middle + step * np.arange(3)))
                if 0 < first < second:
                    origins[place], knees[place] = middle, -step / np.log(second / first)
        if not knees.any():
            return None
        lens = replace(self._all, origins=origins, knees=knees, factors=np.ones(len(knees)))
        factors = self._unit_factors(lens.apply(table.features).std(axis=0))
        return self._only(replace(lens, factors=factors), self._used, "unlogged")

    def pattern(self) -> Lens | None:
        """Without each row's overall level, where the columns rise and fall together."""
        lens = self.named("logged") or self.first
        measured = self._measured[lens.features]
        if np.count_nonzero(measured) <= _FEW_COLUMNS or measured.mean() < _MOST_KEPT:
            return None
        some = self._table.features[: max(_MOST_CELLS // len(measured), _FEWEST_ROWS)]
        points, level = lens.apply(some), measured / np.sqrt(measured.sum())
        share = (points @ level).var() / (spreads_of(points)[measured] ** 2).sum()
        if share < _SHARED_LEVEL / 2 + 1.5 / measured.sum():
            return None
        return replace(lens, name="pattern", flattened=level)

    def even(self) -> Lens | None:
        """With the first principal axis shortened, so that segments differ in a second one too."""
        from covey.linalg.components import principal_components

        if np.count_nonzero(self._used) <= _FEW_COLUMNS:
            return None
        found = principal_components(self.first.apply(self._table.features), 2)
        kept = _LEADING * np.sqrt(found.shares[-1] / (found.shares[0] or 1.0))
        if not 0.05 < kept < 1 / _LEADING:
            return None
        return replace(self.first, name="even", flattened=found.axes[0] * np.sqrt(1 - kept))

    def mixed(self) -> Lens | None:
        """Every category, counting for as much as a number does."""
        if self._used.all():
            return None
        return self._only(self._evened, np.ones(len(self._used), np.bool_), "mixed")

    def numbers(self) -> Lens | None:
        kept = self._used & ~self._answers
        return self._subset(self._all, kept, "numbers") if kept.sum() > 1 else None

    def categories(self) -> Lens | None:
        """Not a few that describe many measurements, as a survey's background questions do."""
        count = len(np.unique(self._table.owners[self._answers]))
        several = count > max(1, _FEW_CATEGORIES * len(self._table.variables))
        return self._subset(self._evened, self._answers, "categories") if several else None

    def informative(self) -> Lens | None:
        if not self._examinable:
            return None
        kept = self._peaked | self._related.any(axis=0)
        if self._share_of_columns(kept & self._used) > _MOST_KEPT:
            return None
        return self._subset(self._evened, kept, "informative")

    def peaked(self) -> Lens | None:
        """The columns with several peaks and those that go with them, without the rest."""
        if not self._examinable:
            return None
        kept = self._peaked | self._related[self._peaked].any(axis=0)
        if self._share_of_columns(kept) > _MOST_KEPT or (kept >= self._related.any(axis=0)).all():
            return None
        return self._subset(self._all, kept & self._used, "peaked")

    @cached_property
    def _related(self) -> Mask:
        return related_features(self._table)

    @cached_property
    def _skews(self) -> Floats:
        return np.where(self._measured, skews_of(self._table.features), 0)

    @cached_property
    def _peaked(self) -> Mask:
        return peaked_features(self._table, self._seed)

    @cached_property
    def _answers(self) -> Mask:
        """The features of categories and of yes/no answers."""
        binary = np.array([each.kind == "binary" for each in self._table.variables])
        return np.asarray(self._categories | binary[self._table.owners])

    @cached_property
    def _evened(self) -> Lens:
        """Two rows that differ in an answer are then about as far apart as in a number."""
        factors, answers = self._all.factors.copy(), self._answers
        scaled = (self._spreads * factors)[self._measured]
        typical = np.sqrt((scaled**2).mean()) if len(scaled) else 1.0
        heights = np.maximum(np.ptp(self._table.features, axis=0), 1e-300)
        steps = np.where(self._categories, np.sqrt(2), 2) * self._weights * typical
        factors[answers] = (steps / heights)[answers] * (self._spreads[answers] > 0)
        return replace(self._all, factors=factors)

    @cached_property
    def _own_units(self) -> tuple[Floats, Floats]:
        """Where each feature's column is 0, and its units for each step; NaN if it is logged."""
        zeros, slopes = np.full((2, len(self._used)), np.nan)
        middles = self._table.features.mean(axis=0)
        for place in np.flatnonzero(self._measured):
            variable = self._table.variables[self._table.owners[place]]
            if variable.undo and not variable.logged:
                low, high = variable.undo(middles[place] + self._spreads[place] * np.arange(2))
                slopes[place] = (high - low) / self._spreads[place]
                zeros[place] = middles[place] - low / (slopes[place] or np.nan)
        return zeros, slopes

    def _unequal(self, spreads: Floats) -> float:
        measured = spreads[self._measured]
        if len(measured) < 2:
            return 1.0
        low, high = np.quantile(measured, (0.05, 0.95) if len(measured) > 50 else (0, 1))
        return float(high / low) if low > 0 else np.inf

    def _unit_factors(self, spreads: Floats) -> Floats:
        scaled = self._measured & (spreads > 0)
        return np.where(scaled, self._weights / np.where(scaled, spreads, 1), 1)

    def _share_of_columns(self, kept: Mask) -> float:
        return len(np.unique(self._table.owners[kept])) / len(self._table.source.used)

    def _subset(self, lens: Lens, kept: Mask, name: LensName) -> Lens | None:
        if not kept.any():
            return None
        kept = kept | self._pinned
        return None if (kept == self._used).all() else self._only(lens, kept, name)

    def _only(self, lens: Lens, kept: Mask, name: LensName) -> Lens:
        origins, knees, factors = lens.origins[kept], lens.knees[kept], lens.factors[kept]
        added = () if self._used[kept].all() else self._table.added
        return Lens(name, np.flatnonzero(kept), origins, knees, factors, added)


class Preparing(NamedTuple):
    title: str
    sentence: str
    """What was done, for the explanation and a report's methods paragraph."""
    make: Callable[[Lenses], Lens | None]


# fmt: off
LENSES: dict[str, Preparing] = {
    "plain": Preparing(tr("as prepared"), "", lambda lenses: lenses.plain),
    "standardised": Preparing(
        tr("standardised"),
        tr("The columns were standardised, so that none decides the groups alone."),
        Lenses.standardised),
    "spreads": Preparing(
        tr("in the columns’ own units"),
        tr("The groups showed best with each column keeping its own spread."), Lenses.spreads),
    "logged": Preparing(
        tr("as logarithms"),
        tr("The groups showed best with the amounts as standardised logarithms."), Lenses.logged),
    "unlogged": Preparing(
        tr("without logarithms"),
        tr("The groups showed best with the amounts standardised, and not logged."),
        Lenses.unlogged),
    "pattern": Preparing(
        tr("by pattern"),
        tr("Rows were compared by their pattern, without their overall level."), Lenses.pattern),
    "even": Preparing(
        tr("with the main direction toned down"),
        tr("The main direction of the data was toned down, so that the segments differ in more "
           "than one way."), Lenses.even),
    "mixed": Preparing(
        tr("with the categories in full"),
        tr("The groups showed best with each category counting as much as a number."),
        Lenses.mixed),
    "numbers": Preparing(
        tr("on the numbers alone"),
        tr("The groups showed best in the number columns alone."), Lenses.numbers),
    "categories": Preparing(
        tr("on the categories alone"),
        tr("The groups showed best in the categories alone."), Lenses.categories),
    "informative": Preparing(
        tr("on the informative columns"),
        tr("Columns that have one peak and go with no other were set aside."), Lenses.informative),
    "peaked": Preparing(
        tr("on the columns with several peaks"),
        tr("Columns that have only one peak were set aside."), Lenses.peaked),
}
# fmt: on
