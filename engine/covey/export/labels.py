"""Taking a result back to the rows it came from."""

import numpy as np

from covey.core.arrays import Array, Ints
from covey.core.clustering import UNPLACED
from covey.data.dataset import Dataset
from covey.export.job import ExportJob
from covey.runs.recipe import Run


def labelled_rows(job: ExportJob) -> tuple[Dataset, dict[str, Array]]:
    """The rows to write, the run's own or new ones, and the columns that go beside them."""
    if (assignment := job.assignment) is None:
        return job.run.dataset, added_columns(job.run)
    added = label_columns(job.run, assignment.labels)
    flags = np.array(["no", "yes"], object)[assignment.unusual.astype(np.int8)]
    added["unusual"] = np.ma.masked_array(flags, assignment.labels == UNPLACED)
    if job.with_previous and assignment.movers:
        before = label_columns(job.run, assignment.movers.before)
        added |= {f"previous {name}": values for name, values in before.items()}
    return assignment.dataset, added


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
