"""From a dataset and the user's choices to the space that is clustered."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from covey.algorithms.base import Algorithm
from covey.core.arrays import Array, Floats, Ints, Sparse
from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.data.dataset import Dataset
from covey.inputs.kind import Task, kind_of
from covey.prepare.filters import kept_rows
from covey.prepare.labels import known_labels, row_weights
from covey.prepare.planning import plan_columns
from covey.prepare.prepared import Fitted, PlannedColumn, Prepared
from covey.prepare.settings import Preparation
from covey.spaces.metrics import PRECOMPUTED, metric_named


def prepare(
    dataset: Dataset, preparation: Preparation, algorithm: Algorithm | None, monitor: Monitor
) -> Prepared:
    """Ready the data for `algorithm`, or with None for a look at it before any run."""
    monitor.stage(tr("Preparing the data"))
    preparation = _fitted_to(algorithm, preparation, dataset)
    plan = plan_columns(dataset, preparation)
    rows = kept_rows(plan, preparation) if plan else np.arange(len(dataset))
    notices = []
    if left_out := len(dataset) - len(rows):
        text = trn(
            "You left out {count} row; it has no cluster.",
            "You left out {count} rows; they have no cluster.",
            left_out,
        )
        notices.append(Notice(text, code="rows-left-out"))
    weights = row_weights(plan)
    if weights is not None and (weightless := np.count_nonzero(weights[rows] == 0)):
        text = trn(
            "{count} row with no weight got no cluster.",
            "{count} rows with no weight got no cluster.",
            int(weightless),
        )
        notices.append(Notice(text, code="weightless-rows"))
        rows = rows[weights[rows] > 0]
    if len(rows) < 2:
        if notices:
            raise CoveyError(tr("Fewer than two rows are left, so there are no groups to find."))
        raise CoveyError(
            tr("{file} has only one row, so there are no groups to find.", file=dataset.name)
        )

    task = Task(dataset, preparation, plan, rows, weights, monitor)
    prepared = _with_labels_and_weights(kind_of(dataset, plan).prepare(task), weights)
    return replace(prepared, notices=(*notices, *prepared.notices))


def restored(
    fitted: Fitted,
    dataset: Dataset,
    plan: tuple[PlannedColumn, ...],
    rows: Ints,
    stored: Mapping[str, Array | Sparse],
    monitor: Monitor,
) -> Prepared:
    """Rows that were prepared before, with nothing decided or learned again."""
    prepared = fitted.restore(dataset, plan, rows, stored, monitor)
    return _with_labels_and_weights(prepared, row_weights(plan))


def _with_labels_and_weights(prepared: Prepared, weights: Floats | None) -> Prepared:
    space = prepared.space.having(known=known_labels(prepared.plan, prepared.rows))
    if weights is not None:
        space = space.having(weights=weights[prepared.rows])
    return replace(prepared, space=space)


def _fitted_to(
    algorithm: Algorithm | None, preparation: Preparation, dataset: Dataset
) -> Preparation:
    if preparation.metric:
        metric = metric_named(preparation.metric)
        preparation = replace(preparation, metric=None if metric == PRECOMPUTED else metric)
    if algorithm and (teacher := algorithm.label_column()):
        others = [each.name for each in preparation.columns if each.role == "label"]
        preparation = preparation.with_columns(*others, role="ignore")
        preparation = preparation.with_columns(dataset.described.column(teacher).name, role="label")
    if (
        algorithm is not None
        and algorithm.uses_counts
        and kind_of(dataset).described_by == "columns"
    ):
        return replace(preparation, scale="none", metric=None, components=0, learn="none")
    return preparation
