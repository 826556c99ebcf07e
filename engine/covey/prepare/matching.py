"""Finding, in a file of new rows, the columns that clusters were made from."""

from collections.abc import Sequence

from covey.core.errors import CoveyError
from covey.core.wording import listed
from covey.data.dataset import Dataset
from covey.data.table import Column
from covey.prepare.missing_codes import without_codes
from covey.prepare.planning import as_type
from covey.prepare.prepared import PlannedColumn


def matching_columns(dataset: Dataset, used: Sequence[PlannedColumn]) -> dict[str, Column]:
    """The dataset's columns of the same names, with the same types and missing codes."""
    columns, absent = {}, []
    for planned in used:
        try:
            found = dataset.table.column(planned.name)
        except CoveyError:
            absent.append(f"“{planned.name}”")
            continue
        column = as_type(found, planned.column.type)
        if column.missing.all() and not found.missing.all():
            raise CoveyError(
                f"“{planned.name}” in {dataset.name} does not hold {planned.column.type}s, "
                "as it did when the clusters were made."
            )
        columns[planned.name] = without_codes(column, planned.missing_codes)
    if absent:
        raise CoveyError(f"{dataset.name} lacks {listed(absent)}, which the clusters are based on.")
    return columns
