"""Carrying names, colours and edits from one run over to the clusters of another that match."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from covey.core.arrays import Ints
from covey.core.clustering import UNPLACED
from covey.data.dataset import Dataset
from covey.runs.comparison import counterparts
from covey.runs.edits import merged
from covey.runs.recipe import Run, with_free_colors

_MOST_CLUSTERS_TO_MERGE = 200


def carried_over(old: Run, new: Run) -> Run:
    """`new`, a later run on the same rows, with what the user did to `old`.

    If the method found the same clusters again, the merges and moves hold too.
    """
    if not have_same_rows(old.dataset, new.dataset):
        return new
    found = old.unedited
    if found and not new.edits and _same_groups(old, found.labels, new):
        kept = {name: getattr(old, name) for name in ("names", "edits", "palette", "numbering")}
        return replace(new, clustering=old.clustering, unedited=new.clustering, **kept)
    return named_after(old, old.labels, new)


def carried_from(earlier: Sequence[Run], new: Run) -> Run:
    """Carried over from the first of `earlier` that found the same clusters, or else the first."""
    same = (
        old for old in earlier if _same_groups(old, (old.unedited or old.clustering).labels, new)
    )
    return carried_over(next(same, earlier[0]), new) if earlier else new


def named_after(old: Run, before: Ints, new: Run) -> Run:
    """`before` has the label in `old` of each row of `new`.

    A colour goes to the best match; a name only to one that has most of the same rows.
    """
    both = (before != UNPLACED) & (new.labels != UNPLACED)
    before, after = before[both], new.labels[both]
    matches = counterparts(before, after, new.clustering.clusters)
    agree = (after >= 0) & (np.append(matches, -1)[after] == before) & (before >= 0)
    shared = np.bincount(after[agree], minlength=len(matches))
    sizes = np.bincount(after + 1, minlength=len(matches) + 1)[1:]
    earlier = np.bincount(before + 1, minlength=old.clustering.clusters + 1)[1:]
    pairs = {label: match for label, match in enumerate(matches.tolist()) if match >= 0}
    names = {
        label: old.names[match]
        for label, match in pairs.items()
        if match in old.names and 2 * shared[label] > max(sizes[label], earlier[match])
    }
    colors = {label: old.palette_place(match) for label, match in pairs.items()}
    own = dict(new.names)
    names = {label: name for label, name in names.items() if name not in own.values()}
    return replace(new, names=names | own, palette=with_free_colors(colors, len(matches)))


def merged_like(old: Run, found_before: Ints, new: Run) -> Run:
    """`new`, with those clusters merged whose counterparts were merged in `old`.

    `found_before` has the label in `old.unedited` of each row of `new`.
    """
    if old.unedited is None or new.clustering.clusters > _MOST_CLUSTERS_TO_MERGE:
        return new
    matches = counterparts(found_before, new.labels, new.clustering.clusters)
    homes = np.append(old.homes[:-1], -1)[matches]
    members = np.unique(new.labels, return_index=True)[1][-len(matches) :]
    for home in np.unique(homes[homes >= 0]):
        if np.count_nonzero(homes == home) > 1:
            new = merged(new, new.labels[members[homes == home]].tolist())
    return new


def have_same_rows(one: Dataset, other: Dataset) -> bool:
    """Their columns may differ, as after a join."""
    return one is other or _rows_of(one) == _rows_of(other)


def _rows_of(dataset: Dataset) -> tuple[object, ...]:
    return (
        len(dataset),
        dataset.reading.sheet,
        dataset.name,
        dataset.sources[:1],
        [step for step in dataset.steps if not step.keeps_rows],
    )


def _same_groups(old: Run, found: Ints, new: Run) -> bool:
    """Both are numbered by size and then by first row, so equal groups have equal labels."""
    same_rows = np.array_equal(old.prepared.rows, new.prepared.rows)
    return same_rows and np.array_equal(found, new.clustering.labels)
