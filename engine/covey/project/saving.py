"""Writing a project."""

from dataclasses import replace
from itertools import chain, repeat
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from covey.core.files import atomic_write
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import values_of
from covey.core.version import __version__
from covey.prepare.settings import Preparation
from covey.project.contents import Project
from covey.project.manifest import MANIFEST, REBUILT, SavedPreparation
from covey.project.migrations import FORMAT
from covey.project.values import Writer, as_json
from covey.runs.recipe import Run


def save_project(path: Path, project: Project, monitor: Monitor) -> None:
    """Write the project; an earlier one at `path` stays whole until this one is."""
    monitor.stage(tr("Saving the project"))
    runs = project.runs
    sharing = {run.prepared: run for run in runs}
    with (
        monitor.active(),
        atomic_write(path, project.sources) as scratch,
        ZipFile(scratch, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        writer = Writer(archive)
        manifest = {
            "format": FORMAT,
            "saved_by": f"Covey {__version__}",
            "dataset": writer.value(project.dataset),
            "preparation": writer.value(project.preparation),
            "prepared": [writer.member(writer.value(_prepared(run))) for run in sharing.values()],
            "runs": [
                _run(writer, run) | {"prepared": list(sharing).index(run.prepared), "note": note}
                for run, note in zip(runs, chain(project.notes, repeat("")), strict=False)
            ],
            "current": None if project.current is None or not runs else project.current % len(runs),
            "window": writer.value(project.window),
        }
        manifest |= {"datasets": writer.datasets, "tables": writer.tables()}
        archive.writestr(MANIFEST, as_json(manifest))


def _run(writer: Writer, run: Run) -> dict[str, Any]:
    return writer.fields(run, *REBUILT) | {
        "method": run.recipe.method.name,
        "settings": writer.value(values_of(run.recipe.algorithm)),
        "preparation": writer.value(run.recipe.preparation),
    }


def _prepared(run: Run) -> SavedPreparation:
    prepared = run.prepared
    return SavedPreparation(
        dataset=run.dataset,
        settled=_settled(run),
        reasons=tuple(each.reason for each in prepared.plan),
        rows=prepared.rows,
        description=prepared.description,
        notices=prepared.notices,
    )


def _settled(run: Run) -> Preparation:
    choices = tuple(
        replace(each.choice, scaler=run.prepared.scalers.get(each.name))
        for each in run.prepared.plan
    )
    return replace(run.recipe.preparation, columns=choices)
