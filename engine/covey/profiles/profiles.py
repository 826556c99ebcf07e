"""What each cluster is like, for someone who has to explain it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covey.core.arrays import Ints
from covey.core.clustering import UNPLACED
from covey.core.monitor import Monitor
from covey.core.sampling import sample_clusters
from covey.core.wording import listed
from covey.prepare.planning import column_with_role
from covey.profiles import naming
from covey.profiles.contrasts import (
    CategoryContrast,
    ColumnProfile,
    Contrast,
    Membership,
    contrast_of,
)
from covey.profiles.examples import most_unusual, typical_and_borderline
from covey.profiles.heat import Heat, heat_of
from covey.profiles.rules import Rule, RuleFinder, any_word_rule
from covey.runs.recipe import Run

MOST_CLUSTERS = 200
"""Only this many of the largest clusters are described."""

_MOST_COLUMNS = 100
_MOST_LEVELS = 1_000
_SAMPLED_ROWS = 50_000
_RULE_COLUMNS = 12
_RULED_CLUSTERS = 50
_WORDS = 10
_WORDS_AS_COLUMNS = 3


@dataclass(frozen=True, eq=False)
class ClusterProfile:
    label: int
    size: int
    share: float
    """Of the rows that were clustered, noise included."""
    name: str
    sentence: str
    rule: Rule | None
    typical: Ints
    """Rows of the table, most typical first."""
    borderline: Ints
    words: tuple[str, ...] = ()
    """Its most distinctive words or items."""


@dataclass(frozen=True, eq=False)
class Profiles:
    clusters: tuple[ClusterProfile, ...]
    """In label order; no more than `MOST_CLUSTERS`."""
    columns: tuple[ColumnProfile, ...]
    """Used or not, the most telling first."""
    heat: Heat
    noise: int
    unusual: Ints
    """The table rows of the oddest noise, oddest first."""
    sample: int | None
    """How many rows the distributions come from, if not all. Sizes and means are exact."""


def profile(run: Run, monitor: Monitor) -> Profiles:
    monitor.stage("Describing the clusters")
    clustering, rows = run.clustering, run.prepared.rows
    with monitor.active():
        portrait = _Portrait(run, monitor)
        contrasts, membership = portrait.contrasts, portrait.membership
        clusters, placed = [], np.count_nonzero(run.labels != UNPLACED)
        for label, name in enumerate(portrait.names()):
            monitor.progress(label, 2 * membership.clusters)
            typical, borderline = portrait.examples[label]
            size = int(run.sizes[label])
            clusters.append(
                ClusterProfile(
                    label,
                    size,
                    size / placed,
                    name,
                    portrait.sentence(label),
                    portrait.rule(label) if label < _RULED_CLUSTERS else None,
                    rows[typical],
                    rows[borderline],
                    portrait.words_of(label),
                )
            )
        columns = []
        for index, contrast in enumerate(contrasts):
            monitor.progress(len(contrasts) + index, 2 * len(contrasts))
            columns.append(contrast.profile())
        unusual = rows[most_unusual(run.prepared.space, clustering, monitor.quiet())]
    sample = len(membership.sample) if len(membership.sample) < len(rows) else None
    heat = heat_of(contrasts, membership.clusters)
    noise = int(placed - run.sizes.sum())
    return Profiles(tuple(clusters), tuple(columns), heat, noise, unusual, sample)


def suggested_names(run: Run, monitor: Monitor | None = None) -> dict[int, str]:
    """A short name for each cluster, by label; no two are alike."""
    monitor = monitor or Monitor()
    with monitor.active():
        return dict(enumerate(_Portrait(run, monitor).names()))


class _Portrait:
    """The parts of a description, each worked out when first needed."""

    def __init__(self, run: Run, monitor: Monitor) -> None:
        self._run, self._monitor, self._space = run, monitor, run.prepared.space
        clusters = min(run.clustering.clusters, MOST_CLUSTERS)
        labels = run.clustering.labels
        labels = np.where((labels < 0) | (labels > clusters), clusters, labels)
        sample = sample_clusters(labels, _SAMPLED_ROWS)
        self.membership = Membership(
            run.prepared.rows, labels, clusters, self._space.weights, sample
        )

    @cached_property
    def contrasts(self) -> list[Contrast]:
        """The most telling first."""
        leading = (
            word
            for rank in range(_WORDS_AS_COLUMNS)
            for each in self.words
            for word in each[rank : rank + 1]
        )
        found: list[Contrast] = [
            *self._word_contrasts(list(dict.fromkeys(leading))[:_MOST_COLUMNS])
        ]
        for planned in self._run.prepared.plan if self.membership.clusters else ():
            self._monitor.check()
            if planned.role in ("name", "weight") or len(planned.column.levels) > _MOST_LEVELS:
                continue
            used = planned.name in self._run.prepared.columns
            contrast = contrast_of(planned.column, used, planned.log, self.membership)
            if contrast:
                found.append(contrast)
        return sorted(found, key=lambda each: -each.importance)[:_MOST_COLUMNS]

    @cached_property
    def examples(self) -> list[tuple[Ints, Ints]]:
        clusters, quiet = self.membership.clusters, self._monitor.quiet()
        if not clusters:
            return []
        return typical_and_borderline(self._space, self._run.clustering, clusters, quiet)

    @cached_property
    def words(self) -> list[list[int]]:
        """For text and items: each cluster's most distinctive columns of the sparse rows."""
        if self._space.sparse is None:
            return []
        from covey.inputs.words import distinctive_features

        labels, clusters = self.membership.labels, self.membership.clusters
        found = distinctive_features(self._space, np.where(labels < clusters, labels, -1), _WORDS)
        return [[feature.column for feature in each] for each in found]

    def words_of(self, label: int) -> tuple[str, ...]:
        names = self._run.prepared.feature_names
        return tuple(names[feature] for feature in self.words[label]) if self.words else ()

    def names(self) -> list[str]:
        labels, kind = range(self.membership.clusters), self._run.dataset.kind
        if given := self._run.clustering.given_names:
            return list(given[: len(labels)])
        if self.words:
            # A lone character is seldom a word to go by.
            words = (
                sorted(self.words_of(label), key=lambda word: len(word) < 2) for label in labels
            )
            phrases = [list(map(naming.shortened, each)) for each in words]
            return naming.distinct_names(phrases, fewest=3)
        if kind == "image":
            colors = self._run.colors[: len(labels)]
            shades = [[naming.color_name(each), each] for each in colors]
            return naming.distinct_names(shades, fewest=1)
        if kind != "table":
            central = (self._central_names(label)[:1] for label in labels)
            return naming.distinct_names(
                [[f"around {naming.shortened(name)}" for name in each] for each in central]
            )
        if len(labels) == 1 and not self._run.clustering.noise:
            return ["All rows"]
        return naming.distinct_names([naming.phrases_from(each) for each in self._traits])

    def sentence(self, label: int) -> str:
        traits = self._traits[label]
        if self._run.dataset.kind == "image":
            return f"Its mean colour is {self._run.colors[label]}."
        if self.words or self._run.dataset.kind == "table":
            return naming.sentence_from(traits)
        opening = f"At its centre: {listed(self._central_names(label))}."
        return f"{opening} {naming.sentence_from(traits)}" if traits else opening

    def rule(self, label: int) -> Rule | None:
        if not self.words:
            return self._rule_finder.rule_for(label)
        return any_word_rule(
            self._word_contrasts(self.words[label]), self.membership.labels == label
        )

    @cached_property
    def _rule_finder(self) -> RuleFinder:
        used = [each for each in self.contrasts if each.used] or self.contrasts
        return RuleFinder(used[:_RULE_COLUMNS], self.membership)

    @cached_property
    def _traits(self) -> list[list[naming.Trait]]:
        found = []
        for label in range(self.membership.clusters):
            self._monitor.check()
            found.append(naming.traits_of(label, self.contrasts))
        return found

    def _central_names(self, label: int) -> list[str]:
        prepared = self._run.prepared
        column = column_with_role(prepared.plan, "name") or self._run.dataset.table.columns[0]
        return column.texts(prepared.rows[self.examples[label][0]])

    def _word_contrasts(self, features: list[int]) -> list[CategoryContrast]:
        """Words, as columns that say whether a row has them."""
        if not features or self._space.sparse is None:
            return []
        columns, names = self._space.sparse[:, features].tocsc(), self._run.prepared.feature_names
        found = []
        for index, feature in enumerate(features):
            codes = np.zeros(len(self._space), np.int8)
            codes[columns.indices[columns.indptr[index] : columns.indptr[index + 1]]] = 1
            found.append(
                CategoryContrast(names[feature], True, codes, ("no", "yes"), self.membership, True)
            )
        return found
