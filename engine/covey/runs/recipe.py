"""All that is needed to repeat a run, and the one function that carries it out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from covey.algorithms.base import Algorithm
from covey.algorithms.catalog import Method, method_of
from covey.algorithms.running import run_algorithm
from covey.core.arrays import Array, Floats, Ints
from covey.core.clustering import NOISE, UNPLACED, Clustering
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.palette import CLUSTER_COLORS, color_of
from covey.core.params import values_of
from covey.data.dataset import Dataset
from covey.inputs.kind import InputKind, kind_of
from covey.inputs.pipeline import prepare
from covey.prepare.prepared import Prepared
from covey.prepare.settings import Preparation
from covey.runs.lensing import plain, through
from covey.runs.scorecard import Scorecard
from covey.scores.agreement import cells_of


@dataclass(frozen=True)
class Recipe:
    algorithm: Algorithm
    preparation: Preparation = Preparation()

    @property
    def method(self) -> Method:
        return method_of(self.algorithm)


@dataclass(frozen=True, eq=False)
class Run:
    """A recipe's result on a dataset. Clusters are numbered by falling size."""

    dataset: Dataset
    recipe: Recipe
    prepared: Prepared
    clustering: Clustering
    """Over the rows of `prepared.space`."""
    numbering: Ints
    """The number here of each label that the method used in its snapshots."""
    names: Mapping[int, str] = field(default_factory=dict)
    """Clusters' names, by label."""
    edits: tuple[str, ...] = ()
    """What the user did to the method's result, such as merging clusters, a sentence each."""
    reopened: bool = False
    """Whether it was read from a project."""
    unedited: Clustering | None = None
    """The method's own result, if there are `edits`."""
    palette: tuple[int, ...] = ()
    """Each cluster's place in the palette, if that is not its label."""
    typing: Scorecard | None = None
    """The typing tool that was made for these clusters, if one was."""

    def __post_init__(self) -> None:
        lens = (self.unedited or self.clustering).lens
        object.__setattr__(self, "prepared", through(self.prepared, lens))

    @cached_property
    def labels(self) -> Ints:
        """For every row of the table: 0…k-1, `NOISE` or `UNPLACED`."""
        return self.over_table(self.clustering.labels.astype(np.int32, copy=False), UNPLACED)

    def over_table(self, values: Array, blank: Any) -> Array:
        """Values for the rows of the space, laid out over the rows of the table."""
        shape = values.shape[1:]
        if self.prepared.stand_ins is not None:
            padded = np.concatenate((values, np.full((1, *shape), blank, values.dtype)))
            return np.asarray(padded[self.prepared.stand_ins])
        whole = np.full((len(self.dataset), *shape), blank, values.dtype)
        whole[self.prepared.rows] = values
        return whole

    @cached_property
    def sizes(self) -> Ints:
        """How many of the table's rows each cluster has."""
        return np.bincount(self.labels - UNPLACED, minlength=-UNPLACED)[-UNPLACED:]

    @cached_property
    def colors(self) -> tuple[str, ...]:
        """For `color_of`. An image's clusters have the mean colours that they are named after."""
        if self.kind.colors is None or not self.clustering.clusters:
            # The unused colours follow, for a replay's short-lived groups.
            given, count = (
                dict(enumerate(self.palette)),
                max(len(self.palette), len(CLUSTER_COLORS)),
            )
            return tuple(map(color_of, with_free_colors(given, count))) if given else CLUSTER_COLORS
        return self.kind.colors(self.dataset, self.labels)

    def palette_place(self, label: int) -> int:
        return self.palette[label] if label < len(self.palette) else label

    @cached_property
    def shares(self) -> Floats:
        """Each cluster's share of the rows that took part, by weight if they have weights."""
        totals = np.bincount(self.clustering.labels + 1, self.prepared.space.weights, 1)
        return np.asarray(totals[1:] / totals.sum())

    @cached_property
    def homes(self) -> Ints:
        """For each cluster of `unedited`, and last its noise: where most of its rows are now."""
        found = self.unedited or self.clustering
        cells = cells_of(found.labels + 1, self.clustering.labels + 1)
        order = np.argsort(cells.counts, kind="stable")
        homes = np.full(found.clusters + 1, NOISE, np.int32)
        homes[cells.first[order] - 1] = cells.second[order] - 1
        return homes

    @cached_property
    def kind(self) -> InputKind:
        return kind_of(self.dataset, self.prepared.plan)

    @property
    def settings(self) -> dict[str, Any]:
        """The method's parameters, with the values that the automatic ones took."""
        return values_of(self.recipe.algorithm) | dict(self.clustering.chosen)

    @property
    def notices(self) -> tuple[Notice, ...]:
        return (*self.dataset.notices, *self.prepared.notices, *self.clustering.notices)

    def name_of(self, label: int) -> str:
        """The one name that a cluster has in every view and export."""
        if label < 0:
            return tr("Not placed") if label == UNPLACED else self.kind.noise_name
        given = self.clustering.given_names
        usual = given[label] if given else tr("Cluster {number}", number=label + 1)
        return self.names.get(label) or usual

    def adjusted(self, monitor: Monitor, **changes: Any) -> "Run":
        """The run with `Algorithm.adjustable` parameters changed, without redoing it."""
        algorithm = self.recipe.method.build(values_of(self.recipe.algorithm) | changes)
        recipe = replace(self.recipe, algorithm=algorithm)
        # Kernels index with a method's details unchecked, so those from a file are made afresh.
        if self.edits or (self.reopened and self.clustering.details):
            return run_recipe(self.dataset, recipe, monitor, self.prepared)
        with monitor.active():
            clustering = algorithm.adjust(self.prepared.space, self.clustering, monitor)
        return numbered_run(self.dataset, recipe, self.prepared, clustering)


def prepare_for(dataset: Dataset, recipe: Recipe, monitor: Monitor) -> Prepared:
    with monitor.active():
        return prepare(dataset, recipe.preparation, recipe.algorithm, monitor)


def run_recipe(
    dataset: Dataset, recipe: Recipe, monitor: Monitor, prepared: Prepared | None = None
) -> Run:
    """Prepare and cluster. Pass `prepared` if `prepare_for` has been called already."""
    prepared = plain(prepared) if prepared else prepare_for(dataset, recipe, monitor)
    clustering = run_algorithm(recipe.algorithm, prepared.space, monitor)
    return numbered_run(dataset, recipe, prepared, clustering)


def numbered_run(
    dataset: Dataset, recipe: Recipe, prepared: Prepared, clustering: Clustering
) -> Run:
    if clustering.judgement:
        from covey.auto.explaining import with_titles  # which loads all of Find groups

        clustering = with_titles(clustering, prepared.title_of)
    numbering = numbering_of(prepared, clustering)
    return Run(dataset, recipe, prepared, clustering.renumbered(numbering), numbering)


def numbering_of(prepared: Prepared, clustering: Clustering) -> Ints:
    """Each label's number, by how many of the table's rows it has."""
    if prepared.stand_ins is None:
        return clustering.numbering_by_size()
    counts = np.bincount(prepared.stand_ins + 1, minlength=len(prepared.rows) + 1)[1:]
    return clustering.numbering_by_size(counts)


def with_free_colors(given: Mapping[int, int], clusters: int) -> tuple[int, ...]:
    """A `Run.palette` in which the clusters that are not `given` take the first unused colours."""
    taken = set(given.values())
    free = (place for place in range(clusters) if place not in taken)
    return tuple(given[label] if label in given else next(free) for label in range(clusters))
