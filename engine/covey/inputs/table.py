"""A table of measurements."""

from covey.core.messages import tr, trn
from covey.data.dataset import Dataset
from covey.inputs.kind import InputKind, count_rows
from covey.prepare.fitted import FittedTable
from covey.prepare.tabular import prepare_table


def _size(dataset: Dataset) -> str:
    columns = trn("{count} column", "{count} columns", len(dataset.table.columns))
    return tr("{rows}, {columns}", rows=count_rows(len(dataset)), columns=columns)


TABLE = InputKind(
    lambda task: prepare_table(task.plan, task.preparation, task.rows, task.weights, task.monitor),
    _size,
    from_table=lambda readings: readings.table,
    recognizes=lambda readings: True,
    has_features=True,
    described_by="columns",
    fitted={"table": FittedTable},
)
