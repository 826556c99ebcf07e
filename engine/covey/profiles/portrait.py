"""The parts of a run's description, each worked out when first needed."""

from functools import cached_property

import numpy as np

from covey.core.arrays import Ints
from covey.core.messages import tr
from covey.core.monitor import Monitor, paced
from covey.core.wording import bracketed, listed, paragraph
from covey.prepare.places import place_of
from covey.prepare.planning import column_with_role
from covey.prepare.series import series_of
from covey.profiles import naming
from covey.profiles.contrasts import Contrast, NumberContrast, contrast_of
from covey.profiles.curves import CurveWords, described_curves
from covey.profiles.examples import typical_and_borderline
from covey.profiles.indicators import Indicator, indicators_of
from covey.profiles.measures import adds_up, is_money, is_on_a_scale, percent
from covey.profiles.membership import Membership
from covey.profiles.phrases import Phrase, alone, figure_phrase, subject_of
from covey.profiles.privacy import describes
from covey.profiles.rules import Rule, RuleFinder, any_word_rule
from covey.profiles.screening import screened
from covey.profiles.significance import LEVEL
from covey.profiles.traits import (
    Trait,
    batteries_in,
    phrases_from,
    sentences_from,
    traits_of,
)
from covey.profiles.vocabulary import PLAIN
from covey.profiles.words import Words
from covey.runs.recipe import Run

_MOST_COLUMNS = 100
_RULE_COLUMNS = 12
_DEFINING = 0.8
"""In standard deviations: a trait this strong names a community."""
_BY_PLACE = 0.3
"""The share of a coordinate's variation between clusters, above which they are places."""


class Portrait:
    def __init__(self, run: Run, monitor: Monitor) -> None:
        self._run, self._monitor, self._space = run, monitor, run.prepared.space
        self._by = run.kind.described_by
        self.membership = Membership.of(run)
        self.labels = range(self.membership.clusters)
        has_words = self._space.features is not None and bool(self.labels)
        self.words = Words(run, self.membership) if has_words else None

    @cached_property
    def contrasts(self) -> list[Contrast]:
        """The most telling first."""
        importances = np.array([each.importance for each in paced(self._all_contrasts)])
        order = np.argsort(-importances, kind="stable")[:_MOST_COLUMNS]
        return [self._all_contrasts[place] for place in order]

    @cached_property
    def unused(self) -> list[Contrast]:
        """The most telling of the columns that only describe the clusters."""
        shown = (each for each in self._all_contrasts if not each.used)
        return sorted(shown, key=lambda each: -each.importance)[:_RULE_COLUMNS]

    @cached_property
    def examples(self) -> list[tuple[Ints, Ints]]:
        if not self.labels:
            return []
        quiet = self._monitor.quiet()
        return typical_and_borderline(self._space, self._run.clustering, len(self.labels), quiet)

    @cached_property
    def traits(self) -> list[list[Trait]]:
        found, coordinates = [], self._coordinates if self._towns else ()
        contrasts = [each for each in self.contrasts if each.name not in coordinates]
        for label in self.labels:
            self._monitor.check()
            found.append(traits_of(label, contrasts))
        return found

    @property
    def stake_column(self) -> str:
        return subject_of(self._money.title, self._money.name) if self._money else ""

    @cached_property
    def stakes(self) -> list[tuple[str, float]]:
        """Each cluster's share of the largest sum of money in the table: “48% of revenue”."""
        largest, groups, column = self._money, self.membership, self.stake_column
        if largest is None:
            return [("", 0.0)] * len(self.labels)
        amounts = np.nan_to_num(largest.values) * (1 if groups.weights is None else groups.weights)
        totals = np.bincount(groups.labels, amounts, groups.clusters + 1)
        return [
            (tr("{share} of {column}", share=percent(each), column=column), float(each))
            for each in totals[:-1] / (totals.sum() or 1)
        ]

    @cached_property
    def indicators(self) -> list[tuple[Indicator, ...]]:
        """Only for counts of species, which are compared by their shares."""
        used = [each for each in self._all_contrasts if each.used]
        species = [each for each in self._run.prepared.plan if each.name in self._used]
        counts = all(each.column.type == "number" for each in species)
        if not (self._space.traits.shares and used and counts and species and len(self.labels) > 1):
            return [()] * len(self.labels)
        return indicators_of(species, self.membership)

    @property
    def named_after_rows(self) -> bool:
        return self._by == "members" and not (self.words or self._run.clustering.given_names)

    def names(self) -> list[str]:
        if given := self._run.clustering.given_names:
            return list(given[: len(self.labels)])
        if self.words:
            return self.words.names()
        if self._by == "colors":
            colors = self._run.colors[: len(self.labels)]
            return naming.distinct_names([[naming.color_name(each), each] for each in colors], 1)
        if self.named_after_rows:
            return naming.distinct_names([self._member_phrases(label) for label in self.labels])
        if len(self.labels) == 1 and not self._run.clustering.noise:
            return [tr("All rows")]
        if self._curves:
            figures = [alone(each.figures) for each in self._curves]
            return naming.distinct_names([each.phrases for each in self._curves], figures=figures)
        batteries = batteries_in(self._all_contrasts)
        return self._table_names(
            [phrases_from(label, self.traits[label], batteries) for label in self.labels]
        )

    def sentences(self, label: int) -> list[str]:
        if self._by == "colors":
            return [tr("Its mean colour is {color}.", color=self._run.colors[label])]
        if self._curves:
            others = [each for each in self.traits[label] if not each.contrast.used]
            return [self._curves[label].sentence, *(each.sentence for each in others[:1])]
        if marks := self._marks(label):
            species = [bracketed(each.title, f"{each.value:.2f}") for each in marks]
            return [tr("Its indicators are {species}.", species=listed(species))]
        if self._towns:
            where = tr("It lies around {towns}.", towns=listed(self._towns[label][:3]))
            return [where, *(each.sentence for each in self.traits[label][:2])]
        if self._by == "members" and not self.traits[label]:
            return []
        return sentences_from(self.traits[label])

    def roster(self, label: int) -> str:
        """For a network or a matrix, whose clusters are known by their members."""
        if self._by != "members" or self.words:
            return ""
        central = tr("At its centre: {members}.", members=listed(self._central_names(label)))
        if self._run.kind.layout != "network" or not (bridges := self._central_names(label, 1)):
            return central
        return paragraph(central, tr("Bridging to others: {members}.", members=listed(bridges)))

    def rule(self, label: int) -> Rule | None:
        if not self.words:
            return self._rule_finder.rule_for(label)
        own = self.words.contrasts(self.words.features[label])
        return any_word_rule(own, self.membership.labels == label)

    @cached_property
    def _money(self) -> NumberContrast | None:
        numbers = (each for each in self._all_contrasts if isinstance(each, NumberContrast))
        sums = [each for each in numbers if is_money(each.planned) and adds_up(each.planned)]
        # A cluster's loss is no share of anything.
        sums = [each for each in sums if not (each.moments.means < 0).any()]
        return (
            max(sums, key=lambda each: each.moments.overall) if sums and self.labels[1:] else None
        )

    @cached_property
    def _used(self) -> set[str]:
        return set(self._run.prepared.columns)

    @cached_property
    def _all_contrasts(self) -> list[Contrast]:
        found: list[Contrast] = [*self.words.leading(_MOST_COLUMNS)] if self.words else []
        plan = screened(self._run.prepared.plan, self.membership) if self.labels else ()
        for planned in paced(plan):
            self._monitor.check()
            used = planned.name in self._used
            if describes(planned) and (contrast := contrast_of(planned, used, self.membership)):
                found.append(contrast)
        return found

    @cached_property
    def _rule_finder(self) -> RuleFinder:
        used = [each for each in self.contrasts if each.used] or self.contrasts
        return RuleFinder(used[:_RULE_COLUMNS], self.membership)

    @cached_property
    def _curves(self) -> list[CurveWords]:
        series = series_of(self._run.prepared.plan) if self._by == "columns" else None
        if not series or not self.labels or self._space.traits.shares:
            return []
        if 2 * len(series.columns) <= len(self._used) or is_on_a_scale(series.columns[0].column):
            return []
        by_shape = (
            self._space.traits.directional or self._run.recipe.preparation.scale_rows != "none"
        )
        return described_curves(series, self.membership, by_shape)

    @cached_property
    def _coordinates(self) -> set[str]:
        """The latitude and the longitude, if they formed the clusters."""
        place = place_of(self._run.prepared.plan)
        return {place.latitude.name, place.longitude.name} & self._used if place else set()

    @cached_property
    def _towns(self) -> list[list[str]]:
        """If the place tells the clusters apart, and all are near land."""
        telling = (each.importance for each in self.contrasts if each.name in self._coordinates)
        place = place_of(self._run.prepared.plan) if max(telling, default=0) > _BY_PLACE else None
        if place is None:
            return []
        from covey.profiles.places import towns_of

        towns = towns_of(place, self.membership)
        return towns if all(towns) else []

    def _table_names(self, phrases: list[list[Phrase]]) -> list[str]:
        if self._towns and self._used == self._coordinates:
            towns = [[Phrase(PLAIN, one) for one in each] for each in self._towns]
            return naming.distinct_names(towns, 1)
        for label, own in enumerate(phrases):
            own[:0] = [Phrase(PLAIN, each.title) for each in self._marks(label)[:3]]
            own[:0] = [alone(self._towns[label][0])] if self._towns else []
        average = [alone(tr("close to the average"))]
        numbers = [
            each for each in self.contrasts if isinstance(each, NumberContrast) and each.used
        ]
        figures = [figure_phrase(numbers[0], label) for label in self.labels] if numbers else []
        return naming.distinct_names([each or average for each in phrases], figures=figures)

    def _member_phrases(self, label: int) -> list[Phrase]:
        """What most of its members are, if a node table says, and then the one at its centre."""
        shared = (each.phrase for each in self.traits[label][:1] if each.strength >= _DEFINING)
        central = (Phrase(tr("around {subject}"), each) for each in self._central_names(label)[:1])
        return [*filter(None, shared), *central]

    def _marks(self, label: int) -> list[Indicator]:
        return [each for each in self.indicators[label] if each.chance <= LEVEL]

    def _central_names(self, label: int, which: int = 0) -> list[str]:
        """Of its typical rows or, second, its borderline ones."""
        prepared = self._run.prepared
        column = column_with_role(prepared.plan, "name") or self._run.dataset.table.columns[0]
        return column.texts(prepared.rows[self.examples[label][which]])
