"""The rows with their clusters, as delimited text or a sheet."""

from pathlib import Path

from covey.core.monitor import Monitor
from covey.data.writing import write_rows
from covey.export.job import ExportJob
from covey.export.labels import labelled_rows


def write(path: Path, job: ExportJob, monitor: Monitor) -> None:
    dataset, added = labelled_rows(job)
    write_rows(path, dataset.table, added, job.inputs, monitor)
