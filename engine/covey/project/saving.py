"""Writing a project."""

from dataclasses import fields, replace
from itertools import chain, repeat
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from covey.core.files import atomic_write
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import values_of
from covey.core.version import __version__
from covey.project.contents import Project
from covey.project.manifest import MANIFEST, REBUILT, SavedPreparation
from covey.project.migrations import FORMAT
from covey.project.writer import Writer, as_json
from covey.runs.lensing import plain
from covey.runs.movers import Roster
from covey.runs.recipe import Run
from covey.runs.sampling import for_placing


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
            "prepared": [_prepared(writer, run) for run in sharing.values()],
            "runs": [
                _run(writer, run) | {"prepared": list(sharing).index(run.prepared), "note": note}
                for run, note in zip(runs, chain(project.notes, repeat("")), strict=False)
            ],
            "current": None if project.current is None or not runs else project.current % len(runs),
            "window": writer.value(project.window),
            "sources": writer.value(tuple(dict.fromkeys(project.sources))),
            "placing": project.run and _placing(writer, project.run, monitor),
        }
        manifest |= {"datasets": writer.datasets, "tables": writer.tables()}
        archive.writestr(MANIFEST, as_json(manifest))


def _run(writer: Writer, run: Run) -> dict[str, Any]:
    return writer.fields(run, *REBUILT) | {
        "method": run.recipe.method.name,
        "settings": writer.value(values_of(run.recipe.algorithm)),
        "preparation": writer.value(run.recipe.preparation),
    }


def _placing(writer: Writer, run: Run, monitor: Monitor) -> dict[str, Any] | None:
    """For a very large run: as much of it as new rows need, to be read without the rest."""
    if run.prepared.extend is None or (small := for_placing(run, monitor)) is run:
        return None
    writer.start_new_tables()
    roster = Roster.of(run)
    roster = replace(roster, names=tuple(replace(each) for each in roster.names))
    saved = {"run": _run(writer, small), "prepared": _prepared(writer, small)}
    return saved | {"roster": writer.value(roster)}


def _prepared(writer: Writer, run: Run) -> dict[str, str]:
    prepared = plain(run.prepared)
    saved = SavedPreparation(run.dataset, prepared.rows, prepared.description, prepared.notices)
    if fitted := prepared.fitted:
        key = next(key for key, each in run.kind.fitted.items() if type(fitted) is each)
        held = {each.name: getattr(fitted, each.name) for each in fields(fitted)}  # type: ignore[arg-type]
        saved = replace(saved, fitted=(key, held), plan=prepared.plan, stored=dict(prepared.stored))
    else:
        choices = tuple(each.choice for each in prepared.plan)
        settled = replace(run.recipe.preparation, columns=choices)
        if prepared.space.features == "words":  # the only way to prepare texts that fits nothing
            settled = replace(settled, text=replace(settled.text, compare_by="words"))
        saved = replace(saved, settled=settled, reasons=tuple(e.reason for e in prepared.plan))
    return writer.member(writer.value(saved))
