"""Every column by cluster, as a market researcher tabulates it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import numpy as np

from covey.core.arrays import Floats, Ints, Mask
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.wording import paragraph
from covey.prepare.prepared import PlannedColumn
from covey.profiles import significance
from covey.profiles.contrasts import NumberContrast
from covey.profiles.measures import adds_up, figure, percent, scale_of
from covey.profiles.membership import Membership
from covey.profiles.privacy import describes
from covey.runs.recipe import Run

Kind = Literal["base", "share", "box", "mean", "total", "share-of-total"]

_MOST_COLUMNS = 1_000
_FEWEST_POINTS_FOR_A_BOX = 4


@dataclass(frozen=True, eq=False)
class Line:
    """Each of its sequences has all rows first, then the clusters."""

    caption: str
    kind: Kind
    values: Floats
    texts: tuple[str, ...]
    index: Floats | None
    """100 is the figure for all rows; for a share of a total, the cluster's share of the rows."""
    letters: tuple[str, ...]
    """The clusters that each is significantly above."""


@dataclass(frozen=True, eq=False)
class CrossTab:
    name: str
    title: str
    used: bool
    lines: tuple[Line, ...]


@dataclass(frozen=True, eq=False)
class CrossTabs:
    clusters: int
    letters: tuple[str, ...]
    weighted: bool
    note: str
    sizes: tuple[Line, ...]
    """The clusters' bases and shares."""
    tables: tuple[CrossTab, ...]
    """In the file's order."""


def cross_tabs(run: Run, monitor: Monitor) -> CrossTabs:
    monitor.stage(tr("Making the cross-tabs"))
    tabulator, plan = _Tabulator(Membership.of(run)), run.prepared.plan
    formed = set(run.prepared.columns)
    if run.recipe.preparation.learn != "none" or run.clustering.given_names:
        formed |= {each.name for each in plan if each.role == "label"}
    titles = {each.name: each.title for each in plan}
    wanted = [each for each in plan[: 2 * _MOST_COLUMNS] if describes(each)][:_MOST_COLUMNS]
    tables: list[CrossTab] = []
    for name, group in groupby(wanted, lambda each: each.column.part_of or each.name):
        monitor.progress(len(tables), len(wanted))
        columns = list(group)
        used = bool(formed.intersection((name, *(each.name for each in columns))))
        lines = tabulator.options(columns, used) if name != columns[0].name else None
        lines = lines or tabulator.lines(columns[0], used)
        tables.append(CrossTab(name, titles.get(name, name), used, tuple(lines)))
    notes = [
        tr("Percentages are of the rows that have an answer. An index of 100 is all rows."),
        tabulator.weighted and tr("All figures but the unweighted bases are weighted."),
        tabulator.letters
        and tr(
            "A letter marks a figure that is significantly higher than that cluster's: two-sided "
            "z and Welch tests on effective bases of 10 or more, at 5% for each line, with "
            "Bonferroni's correction. Columns that formed the clusters differ by design, and are "
            "not tested."
        ),
        (len(wanted) == _MOST_COLUMNS < len(plan))
        and trn(
            "Only the first {count} column is shown.",
            "Only the first {count} columns are shown.",
            _MOST_COLUMNS,
        ),
    ]
    return CrossTabs(
        tabulator.clusters,
        tabulator.letters,
        tabulator.weighted,
        paragraph(*notes),
        tuple(tabulator.sizes()),
        tuple(tables),
    )


class _Tabulator:
    def __init__(self, membership: Membership) -> None:
        self._membership, self.clusters = membership, membership.clusters
        weights = membership.weights
        self._weights = np.ones(len(membership.rows)) if weights is None else weights.astype(float)
        self.weighted = bool((self._weights != 1).any())
        few = 1 < self.clusters <= len(significance.LETTERS)
        self.letters = tuple(significance.LETTERS[: self.clusters]) if few else ()

    def sizes(self) -> Iterator[Line]:
        yield from self._bases(np.ones(len(self._weights), np.bool_))
        sizes = self._sums(self._weights)
        yield self._line(tr("Share of all"), "share", sizes / sizes[0])

    def lines(self, planned: PlannedColumn, used: bool) -> Iterator[Line]:
        column, rows = planned.column, self._membership.rows
        present, scale = ~column.missing[rows], scale_of(column)
        yield from self._bases(present)
        sizes, bases = self._sums(present * self._weights), self._effective(present, used)
        if scale:
            tally = self._membership.tally(scale.places(column, rows), len(scale.captions))
            shares = _ratio(np.vstack((tally.sum(axis=0), tally[:-1])).T, sizes)
            for caption, line in zip(scale.captions, shares, strict=True):
                yield self._share(caption, "share", line, bases)
            if scale.is_rating and len(shares) >= _FEWEST_POINTS_FOR_A_BOX:
                yield self._share(tr("Top-two box"), "box", shares[-2:].sum(axis=0), bases)
                yield self._share(tr("Bottom-two box"), "box", shares[:2].sum(axis=0), bases)
        if column.numbers is not None and column.type != "category" and column.answers != "yes-no":
            yield from self._numbers(NumberContrast(planned, used, self._membership), sizes, bases)

    def options(self, parts: Sequence[PlannedColumn], used: bool) -> Iterator[Line]:
        """A question that takes several answers: the share who gave each."""
        codes: list[Ints] = [np.asarray(each.column.codes)[self._membership.rows] for each in parts]
        present = np.max(codes, axis=0) >= 0
        yield from self._bases(present)
        sizes, bases = self._sums(present * self._weights), self._effective(present, used)
        for planned, own in zip(parts, codes, strict=True):
            caption = planned.name.removeprefix(planned.column.part_of).lstrip(": ")
            shares = _ratio(self._sums((own == 1) * self._weights), sizes)
            yield self._share(caption, "share", shares, bases)

    def _numbers(
        self, contrast: NumberContrast, sizes: Floats, bases: Floats | None
    ) -> Iterator[Line]:
        column, moments = contrast.column, contrast.moments
        means = np.append(moments.overall if sizes[0] else np.nan, moments.means)
        plain = column.type == "number" and not contrast.planned.period
        higher = None
        if bases is not None and not contrast.planned.period:
            own = np.append(moments.means, 0)[self._membership.labels]
            squares = np.nan_to_num(contrast.values - own) ** 2
            variances = _ratio(self._sums(squares * self._weights), sizes)[1:]
            higher = significance.higher_means(moments.means, variances, bases)
        caption = tr("Mean")
        if column.levels:
            low, high = column.level_values[0], column.level_values[-1]
            caption = tr("Mean, from {low} to {high}", low=f"{low:g}", high=f"{high:g}")
        index = _ratio(100 * means, means[0]) if plain and contrast.body[0] >= 0 else None
        texts = [figure(column, each, contrast.decimals) for each in means]
        yield self._line(caption, "mean", means, texts, index, higher)
        if plain and adds_up(contrast.planned):
            totals = self._sums(np.nan_to_num(contrast.values) * self._weights)
            decimals = 0 if totals[0] >= 100 else contrast.decimals
            texts = [figure(column, each, decimals) for each in totals]
            yield self._line(tr("Total"), "total", totals, texts)
            shares, everyone = _ratio(totals, totals[0]), self._sums(self._weights)
            index = _ratio(100 * shares, everyone / everyone[0])
            yield self._line(tr("Share of the total"), "share-of-total", shares, index=index)

    def _bases(self, present: Mask) -> Iterator[Line]:
        bases = {tr("Unweighted base") if self.weighted else tr("Base"): self._sums(1.0 * present)}
        if self.weighted:
            weights = present * self._weights
            bases[tr("Weighted base")] = sums = self._sums(weights)
            bases[tr("Effective base")] = significance.effective_bases(sums, self._sums(weights**2))
        for caption, values in bases.items():
            yield self._line(caption, "base", values, [f"{each:,.0f}" for each in values])

    def _effective(self, present: Mask, used: bool) -> Floats | None:
        """The clusters' effective bases; None where nothing is to be tested."""
        if used or not self.letters:
            return None
        weights = present * self._weights
        return significance.effective_bases(self._sums(weights), self._sums(weights**2))[1:]

    def _share(self, caption: str, kind: Kind, shares: Floats, bases: Floats | None) -> Line:
        higher = None if bases is None else significance.higher_shares(shares[1:], bases)
        return self._line(caption, kind, shares, None, _ratio(100 * shares, shares[0]), higher)

    def _line(
        self,
        caption: str,
        kind: Kind,
        values: Floats,
        texts: Sequence[str] | None = None,
        index: Floats | None = None,
        higher: Mask | None = None,
    ) -> Line:
        letters = ("",) * self.clusters if higher is None else significance.letters_of(higher)
        return Line(
            caption, kind, values, tuple(texts or map(percent, values)), index, ("", *letters)
        )

    def _sums(self, values: Floats) -> Floats:
        sums = np.bincount(self._membership.labels, values, self.clusters + 1)
        return np.append(sums.sum(), sums[:-1])


def _ratio(parts: Floats, wholes: Floats | float) -> Floats:
    return np.asarray(parts / np.where(np.asarray(wholes) > 0, wholes, np.nan))
