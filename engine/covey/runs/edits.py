"""Changing a result by hand: merging clusters, and clustering one further."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from covey.algorithms.base import Algorithm
from covey.algorithms.catalog import method_of
from covey.algorithms.running import run_algorithm
from covey.core.arrays import Ints
from covey.core.clustering import NOISE, Clustering, relabel
from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.core.params import values_of
from covey.core.wording import counted, listed, spelled_settings
from covey.runs.recipe import Run, numbered_run


def merged(run: Run, labels: Collection[int]) -> Run:
    """The run with these clusters made one."""
    chosen = sorted({label for label in labels if label >= 0})
    if len(chosen) < 2:
        raise CoveyError("Choose at least two clusters to merge.")
    targets = np.arange(run.clustering.clusters)
    targets[chosen] = chosen[0]
    numbering = np.unique(targets, return_inverse=True)[1]
    old = _given_names(run)
    names = {int(numbering[label]): name for label, name in old.items()}
    if old.keys() & chosen:
        names[chosen[0]] = " + ".join(map(run.name_of, chosen))
    edit = f"Clusters {listed([str(label + 1) for label in chosen], 99)} were merged."
    return _edited(run, relabel(run.clustering.labels, numbering), names, edit)


def split(run: Run, label: int, algorithm: Algorithm, monitor: Monitor) -> Run:
    """The run with one cluster replaced by the groups that `algorithm` finds inside it."""
    rows = np.flatnonzero(run.clustering.labels == label)
    if label < 0 or len(rows) < 2:
        raise CoveyError("Choose a cluster of at least two rows to cluster further.")
    inner = run_algorithm(algorithm, run.prepared.space.take(rows), monitor)
    title = method_of(algorithm).title
    if inner.clusters < 2:
        raise CoveyError(f"{title} found no smaller groups in {run.name_of(label)}.")
    inner = inner.renumbered(inner.numbering_by_size())
    places = np.array([label, *(run.clustering.clusters + np.arange(inner.clusters - 1))])
    labels = run.clustering.labels.copy()
    labels[rows] = np.where(inner.labels == NOISE, NOISE, places[inner.labels])
    names = _given_names(run)
    if parent := names.get(label):
        names |= {int(place): f"{parent} {part}" for part, place in enumerate(places, 1)}
    settings = spelled_settings(values_of(algorithm) | dict(inner.chosen))
    edit = (
        f"Cluster {label + 1} was divided into {counted(inner.clusters, 'part')} "
        f"by {title} ({settings})."
    )
    return _edited(run, labels, names, edit)


def _given_names(run: Run) -> dict[int, str]:
    return dict(enumerate(run.clustering.given_names or ())) | dict(run.names)


def _edited(run: Run, labels: Ints, names: Mapping[int, str], edit: str) -> Run:
    """Centres, trees and the verdict described the method's grouping, so they are dropped."""
    before = run.clustering
    clustering = Clustering(
        labels, outlier_scores=before.outlier_scores, chosen=before.chosen, notices=before.notices
    )
    new = numbered_run(run.dataset, run.recipe, run.prepared, clustering)
    renamed = {int(new.numbering[label]): name for label, name in names.items()}
    return replace(new, names=renamed, edits=(*run.edits, edit))
