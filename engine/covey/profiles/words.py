"""Clusters of texts or baskets, described by their words or items."""

from functools import cached_property

import numpy as np

from covey.core.messages import tr
from covey.profiles.contrasts import CategoryContrast
from covey.profiles.membership import Membership
from covey.profiles.naming import distinct_names
from covey.runs.recipe import Run

_WORDS = 10
_WORDS_AS_COLUMNS = 3


class Words:
    def __init__(self, run: Run, membership: Membership) -> None:
        self._run, self._membership = run, membership
        self._space, self._names = run.prepared.space, run.prepared.feature_names

    @cached_property
    def features(self) -> list[list[int]]:
        """Each cluster's most distinctive columns of the counts."""
        from covey.inputs.words import distinctive_features

        labels, clusters = self._membership.labels, self._membership.clusters
        found = distinctive_features(self._space, np.where(labels < clusters, labels, -1), _WORDS)
        return [[feature.column for feature in each] for each in found]

    def of(self, label: int) -> tuple[str, ...]:
        return tuple(self._names[feature] for feature in self.features[label])

    def names(self) -> list[str]:
        if self._space.features == "words":
            from covey.profiles.topics import topic_phrases

            groups = self._membership
            return distinct_names(topic_phrases(self._run, groups.labels, groups.clusters), 1)
        # A lone character is seldom a word to go by.
        labels = range(self._membership.clusters)
        return distinct_names(
            [sorted(self.of(at), key=lambda word: len(word) < 2) for at in labels], 3
        )

    def leading(self, most: int) -> list[CategoryContrast]:
        """Every cluster's first few."""
        ranks = range(_WORDS_AS_COLUMNS)
        firsts = (
            word for rank in ranks for each in self.features for word in each[rank : rank + 1]
        )
        return self.contrasts(list(dict.fromkeys(firsts))[:most])

    def contrasts(self, features: list[int]) -> list[CategoryContrast]:
        """Words, as columns that say whether a row has them."""
        if not features or self._space.counts is None:
            return []
        columns, found = self._space.counts[:, features].tocsc(), []
        for index, feature in enumerate(features):
            codes, name = np.zeros(len(self._space), np.int8), self._names[feature]
            codes[columns.indices[columns.indptr[index] : columns.indptr[index + 1]]] = 1
            levels = tr("no"), tr("yes")
            found.append(CategoryContrast(name, name, True, codes, levels, self._membership, True))
        return found
