"""A hierarchical result's tree, as Newick."""

from pathlib import Path

from covey.core.files import atomic_write
from covey.core.monitor import Monitor
from covey.export.job import ExportJob
from covey.prepare.planning import row_names
from covey.trees.newick import newick


def write(path: Path, job: ExportJob, monitor: Monitor) -> None:
    run = job.run
    assert run.clustering.linkage is not None
    text = newick(run.clustering.linkage, row_names(run.prepared.plan, run.prepared.rows))
    with atomic_write(path, job.inputs) as scratch:
        scratch.write_text(text, encoding="utf-8")
