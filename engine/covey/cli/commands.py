"""`run`, `inspect` and `assign`."""

import io
import json
import sys
from argparse import Namespace
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from covey.cli import printing, reshaped_as_asked
from covey.cli.arguments import read_options
from covey.cli.recipes import recipe_from
from covey.core.errors import CoveyError
from covey.core.files import PROJECT_SUFFIX, require_writable
from covey.core.monitor import Monitor
from covey.core.wording import listed
from covey.data.inspection import inspection
from covey.export.catalog import ROWS, suffixes_for
from covey.export.job import ExportJob
from covey.inputs.opening import open_dataset
from covey.runs.recipe import Run, run_recipe


def _run(arguments: Namespace) -> None:
    outputs = {
        "--out": (arguments.out, suffixes_for("--out")),
        "--report": (arguments.report, suffixes_for("--report")),
        "--save": (arguments.save, (PROJECT_SUFFIX,)),
    }
    _check_outputs(outputs, arguments.file)
    # A watched method keeps what the window's charts need, and a project is for the window.
    monitor = Monitor(on_snapshot=(lambda _: None) if arguments.save else None)
    run = _result(arguments, monitor)
    if arguments.out:
        ExportJob(run).write(arguments.out, "--out", monitor)
    if arguments.save or arguments.report:
        from covey.profiles.profiles import suggested_names

        run = replace(run, names=suggested_names(run, monitor))
    if arguments.save:
        from covey.project import Project, save_project

        save_project(arguments.save, Project(run.dataset, run.recipe.preparation, (run,)), monitor)
    if arguments.report:
        ExportJob(run).write(arguments.report, "--report", monitor)
    _print(printing.run_facts(run), printing.run_text, arguments)


def _result(arguments: Namespace, monitor: Monitor) -> Run:
    if arguments.file.suffix.lower() == PROJECT_SUFFIX:
        raise CoveyError(
            f"{arguments.file.name} is a project, not a data file. Open it with “covey FILE”, "
            "or place new rows in its clusters with “covey assign”."
        )
    dataset = open_dataset(arguments.file, read_options(arguments), monitor)
    dataset = reshaped_as_asked(dataset, arguments)
    return run_recipe(dataset, recipe_from(arguments, dataset), monitor)


def _inspect(arguments: Namespace) -> None:
    dataset = open_dataset(arguments.file, read_options(arguments), Monitor())
    _print(inspection(reshaped_as_asked(dataset, arguments)), printing.inspection_text, arguments)


def _assign(arguments: Namespace) -> None:
    from covey.project import load_project
    from covey.runs.assign import assign, open_new_rows

    outputs = {"--out": (arguments.out, suffixes_for(ROWS))}
    _check_outputs(outputs, arguments.file, arguments.project)
    monitor = Monitor()
    run = load_project(arguments.project, monitor).run
    if run is None:
        raise CoveyError(f"{arguments.project.name} has no clusters yet. Open it and find some.")
    new = open_new_rows(run, arguments.file, read_options(arguments), monitor)
    assignment = assign(run, reshaped_as_asked(new, arguments), monitor)
    ExportJob(run, assignment=assignment).write(arguments.out, ROWS, monitor)
    _print(printing.assignment_facts(assignment), printing.assignment_text, arguments)


def _check_outputs(
    outputs: Mapping[str, tuple[Path | None, Collection[str]]], *inputs: Path
) -> None:
    """Refuse now what would otherwise be refused after a long run."""
    taken = set()
    for flag, (path, suffixes) in outputs.items():
        if path is None:
            continue
        require_writable(path, *inputs)
        if path.suffix.lower() not in suffixes:
            raise CoveyError(
                f"{flag} needs a name ending in {listed(list(suffixes), 9, 'or')}, not {path.name}."
            )
        if path.resolve() in taken:
            raise CoveyError(f"{path.name} is named for two outputs. Give each its own file.")
        taken.add(path.resolve())


def _print(
    facts: dict[str, Any], as_text: Callable[[dict[str, Any]], str], arguments: Namespace
) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every console can show every name
    print(json.dumps(facts, indent=2) if arguments.json else printing.printable(as_text(facts)))
    sys.stdout.flush()


COMMANDS = {"run": _run, "inspect": _inspect, "assign": _assign}
