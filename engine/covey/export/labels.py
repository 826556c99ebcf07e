"""Taking a result back to the rows it came from."""

from pathlib import Path

import numpy as np

from covey.core.arrays import Array, Ints
from covey.core.clustering import UNPLACED
from covey.core.errors import CoveyError
from covey.core.files import atomic_write
from covey.core.monitor import Monitor
from covey.data.writing import write_rows
from covey.prepare.planning import row_names
from covey.runs.assign import Assignment
from covey.runs.recipe import Run

LABEL_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".nwk", ".png")


def write_labels(path: Path, run: Run, monitor: Monitor) -> None:
    """Write the rows with their clusters or, by the file's suffix, the tree or the image."""
    suffix = path.suffix.lower()
    if suffix == ".nwk":
        _write_tree(path, run)
    elif suffix == ".png":
        _write_image(path, run)
    else:
        added = added_columns(run)
        write_rows(path, run.dataset.table, added, run.dataset.source, monitor)


def write_assignment(path: Path, assignment: Assignment, monitor: Monitor) -> None:
    added = label_columns(assignment.run, assignment.labels)
    flags = np.array(["no", "yes"], object)[assignment.unusual.astype(np.int8)]
    added["unusual"] = np.ma.masked_array(flags, assignment.labels == UNPLACED)
    new = assignment.dataset
    write_rows(path, new.table, added, new.source, monitor)


def added_columns(run: Run, everything: bool = False) -> dict[str, Array]:
    """What goes beside the table's cells, masked where it is to stay empty.

    Short of `everything`, the columns do not depend on which method `auto` picked.
    """
    clustering = run.clustering
    added = label_columns(run, run.labels, everything)

    def add(name: str, values: Array) -> None:
        added[name] = np.ma.masked_array(run.over_table(values, 0), run.labels == UNPLACED)

    if clustering.memberships is not None and (everything or not clustering.candidates):
        for label, chances in enumerate(clustering.memberships.T):
            add(f"probability {label + 1}", chances.astype(np.float64).round(6))
    if everything and clustering.core is not None:
        border_or_noise = np.where(clustering.labels < 0, "noise", "border")
        add("position", np.where(clustering.core, "core", border_or_noise).astype(object))
    if everything:
        scores = {"strength": clustering.strengths, "outlier score": clustering.outlier_scores}
        for name, values in scores.items():
            if values is not None:
                add(name, values.astype(np.float64).round(6))
    return added


def label_columns(run: Run, labels: Ints, always_named: bool = False) -> dict[str, Array]:
    """`cluster`, counted from 1 with 0 for noise; and `cluster name`, if the clusters have any."""
    unplaced = labels == UNPLACED
    columns: dict[str, Array] = {"cluster": np.ma.masked_array(labels + 1, unplaced)}
    if always_named or run.names or run.clustering.given_names:
        names = [run.name_of(label) for label in range(UNPLACED, run.clustering.clusters)]
        named = np.array(names, object)[labels - UNPLACED]
        columns["cluster name"] = np.ma.masked_array(named, unplaced)
    return columns


def _write_tree(path: Path, run: Run) -> None:
    from covey.trees.newick import newick

    if run.clustering.linkage is None:
        raise CoveyError("This result has no tree to save. Use a hierarchical method.")
    text = newick(run.clustering.linkage, row_names(run.prepared.plan, run.prepared.rows))
    with atomic_write(path, run.dataset.source) as scratch:
        scratch.write_text(text, encoding="utf-8")


def _write_image(path: Path, run: Run) -> None:
    from covey.inputs.image import result_image, write_png

    if run.dataset.kind != "image":
        raise CoveyError("Only the clusters of an image can be saved as .png. Use .csv or .xlsx.")
    write_png(path, result_image(np.asarray(run.dataset.matrix), run.labels), run.dataset.source)
