"""Changing a result by hand: merging clusters, clustering one further, and moving rows."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from covey.algorithms.base import Algorithm
from covey.algorithms.catalog import method_of
from covey.algorithms.running import run_algorithm
from covey.core.arrays import Ints
from covey.core.clustering import NOISE, Clustering, relabel
from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.params import values_of
from covey.core.wording import listed, spelled_settings
from covey.data.dataset import Dataset
from covey.data.table import Column
from covey.prepare.labels import known_labels
from covey.prepare.planning import plan_columns
from covey.prepare.settings import Preparation
from covey.runs.recipe import Run, numbering_of, with_free_colors


def merged(run: Run, labels: Collection[int]) -> Run:
    """The run with these clusters made one."""
    chosen = sorted({label for label in labels if label >= 0})
    if len(chosen) < 2:
        raise CoveyError(tr("Choose at least two clusters to merge."))
    targets = np.arange(run.clustering.clusters)
    targets[chosen] = chosen[0]
    names = _given_names(run)
    if names.keys() & chosen:
        names[chosen[0]] = " + ".join(map(run.name_of, chosen))
    edit = tr("Clusters {numbers} were merged.", numbers=listed([f"{n + 1}" for n in chosen], 99))
    return _edited(run, relabel(run.clustering.labels, targets), names, edit)


def retitled(run: Run, name: str, title: str) -> Run:
    """The same result, with one column called something else."""
    preparation = run.recipe.preparation.with_columns(name, title=title)
    title = title or next(
        (e.title for e in plan_columns(run.dataset, preparation) if e.name == name), ""
    )
    plan = tuple(replace(e, title=title) if e.name == name else e for e in run.prepared.plan)
    recipe = replace(run.recipe, preparation=preparation)
    return replace(run, recipe=recipe, prepared=replace(run.prepared, plan=plan))


def split(run: Run, label: int, algorithm: Algorithm, monitor: Monitor) -> Run:
    """The run with one cluster replaced by the groups that `algorithm` finds inside it."""
    rows = np.flatnonzero(run.clustering.labels == label)
    if label < 0 or len(rows) < 2:
        raise CoveyError(tr("Choose a cluster of at least two rows to cluster further."))
    part = run.prepared.space.take(rows)
    if part.graph is not None and not part.graph.nnz:
        raise CoveyError(
            tr("None of these nodes is linked to another, so there is nothing to cut.")
        )
    inner = run_algorithm(algorithm, part, monitor)
    title = method_of(algorithm).title
    if inner.clusters < 2:
        raise CoveyError(
            tr("{method} found no smaller groups in {name}.", method=title, name=run.name_of(label))
        )
    inner = inner.renumbered(inner.numbering_by_size())
    places = np.array([label, *(run.clustering.clusters + np.arange(inner.clusters - 1))])
    labels = run.clustering.labels.copy()
    labels[rows] = np.where(inner.labels == NOISE, NOISE, places[inner.labels])
    names = _given_names(run)
    if parent := names.get(label):
        names |= {int(place): f"{parent} {part}" for part, place in enumerate(places, 1)}
    edit = trn(
        "Cluster {number} was divided into {count} part by {method} ({settings}).",
        "Cluster {number} was divided into {count} parts by {method} ({settings}).",
        inner.clusters,
        number=label + 1,
        method=title,
        settings=spelled_settings(values_of(algorithm) | dict(inner.chosen)),
    )
    return _edited(run, labels, names, edit)


def moved(run: Run, rows: Ints | Collection[int], label: int | None) -> Run:
    """The run with these table rows in the cluster `label`, in noise or, for None, in a new one."""
    places = run.over_table(np.arange(len(run.clustering.labels)), -1)[np.fromiter(rows, np.int64)]
    places, labels = places[places >= 0], run.clustering.labels.copy()
    if not len(places):
        raise CoveyError(tr("Select rows that were clustered. Those left out cannot be moved."))
    target = run.clustering.clusters if label is None else label
    if label is not None and not NOISE <= label < run.clustering.clusters:
        raise CoveyError(tr("Choose a cluster to move the rows to."))
    labels[places] = target
    if not (count := int(np.count_nonzero(run.over_table(labels != run.clustering.labels, False)))):
        raise CoveyError(tr("Those rows are in {name} already.", name=run.name_of(target)))
    edit = trn(
        "{count} row was moved by hand to {name}.",
        "{count} rows were moved by hand to {name}.",
        count,
        name=tr("a new cluster") if label is None else run.name_of(label),
    )
    return _edited(run, labels, _given_names(run), edit)


def with_dataset(run: Run, dataset: Dataset, preparation: Preparation | None = None) -> Run:
    """The same clusters, on a table that has gained columns. Those only describe the clusters.

    `preparation` may make one of them the label.
    """
    old = {each.name: each for each in run.prepared.plan}
    before = {each.name: each for each in run.dataset.described.columns}
    now = {each.name: each for each in dataset.described.columns}
    changed = [name for name in now if not _same(now[name], before.get(name))]
    used = [name for name, each in old.items() if each.role in ("use", "weight")]
    if len(dataset) != len(run.dataset) or any(n in changed or n not in now for n in used):
        raise CoveyError(tr("The clustered rows or columns have changed. Find the groups again."))
    chosen = run.recipe.preparation
    asked = [each.name for each in (preparation or chosen).columns if each.role == "label"]
    labels = [name for name in asked if name in changed]
    relieved = [name for name, each in old.items() if labels and each.role == "label"]
    chosen = chosen.with_columns(*changed, *relieved, role="ignore")
    chosen = chosen.with_columns(*labels, role="label")
    chosen = replace(chosen, columns=tuple(each for each in chosen.columns if each.name in now))
    fresh = {*changed, *relieved}
    plan = tuple(e if e.name in fresh else old[e.name] for e in plan_columns(dataset, chosen))
    space = run.prepared.space.having(known=known_labels(plan, run.prepared.rows))
    prepared = replace(run.prepared, plan=plan, space=space)
    recipe = replace(run.recipe, preparation=chosen)
    return replace(run, dataset=dataset, recipe=recipe, prepared=prepared)


def _same(column: Column, other: Column | None) -> bool:
    return other is not None and column.cells is other.cells and column.missing is other.missing


def _given_names(run: Run) -> dict[int, str]:
    return dict(enumerate(run.clustering.given_names or ())) | dict(run.names)


def _edited(run: Run, labels: Ints, names: Mapping[int, str], edit: str) -> Run:
    """`labels` may skip some of the run's, and add others.

    Centres, trees and the verdict described the method's grouping, so they are dropped.
    """
    before, left = run.clustering, np.unique(labels[labels >= 0])
    clustering = Clustering(
        np.where(labels < 0, labels, np.searchsorted(left, labels)).astype(np.int32),
        outlier_scores=before.outlier_scores,
        chosen=before.chosen,
        notices=before.notices,
    )
    numbering = numbering_of(run.prepared, clustering)
    now = dict(zip(left.tolist(), numbering.tolist(), strict=True))
    colors = {now[label]: run.palette_place(label) for label in now if label < before.clusters}
    return replace(
        run,
        clustering=clustering.renumbered(numbering),
        numbering=numbering,
        names={now[label]: name for label, name in names.items() if label in now},
        edits=(*run.edits, edit),
        unedited=run.unedited if run.edits else before,
        palette=with_free_colors(colors, len(now)),
        typing=None,
    )
