"""The commands that need no window."""

import json
from argparse import Namespace
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from covey.cli import printing
from covey.cli.arguments import read_options
from covey.cli.asking import asked_for, changes_asked, required
from covey.cli.output import say
from covey.core.errors import CoveyError
from covey.core.files import PROJECT_SUFFIX, Inputs, require_writable
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.wording import listed
from covey.data.inspection import inspection
from covey.data.step import items_in
from covey.data.steps import Join
from covey.export.catalog import DECK, ROWS, SECTIONS, format_of, suffixes_for
from covey.export.job import ExportJob, ReportOptions
from covey.runs.recipe import Run, run_recipe

Outputs = Mapping[str, tuple[Path | None, Collection[str]]]


def _run(arguments: Namespace) -> None:
    outputs = {
        "--out": (arguments.out, suffixes_for("--out")),
        "--report": (arguments.report, suffixes_for("--report")),
        "--typing-tool": (arguments.typing_tool, suffixes_for("--typing-tool")),
        "--save": (arguments.save, (PROJECT_SUFFIX,)),
    }
    _check_outputs(outputs, _files_named(arguments), arguments.like, arguments.template)
    options = _report_options(arguments)
    # A watched method keeps what the window's charts need, and a project is for the window.
    monitor = Monitor(on_snapshot=(lambda _: None) if arguments.save else None)
    asked = asked_for(arguments, monitor)
    _check_outputs(outputs, asked.dataset.sources, asked.like.dataset.sources if asked.like else ())
    run = run_recipe(asked.dataset, asked.recipe(), monitor)
    if asked.like:
        from covey.runs.like import matched_to

        run = matched_to(asked.like, run, monitor)
    if arguments.typing_tool or arguments.questions is not None:
        from covey.profiles.typing_tool import TypingStudy

        run = replace(run, typing=TypingStudy(run, monitor).scorecard(arguments.questions))
    wants_names = arguments.save or arguments.report or arguments.json or run.names or run.typing
    named = _named(run, monitor) if wants_names else run
    if arguments.out:
        ExportJob(named if run.names else run).write(arguments.out, "--out", monitor)
    if arguments.save:
        from covey.project import Project, save_project

        project = Project(run.dataset, run.recipe.preparation, (named,))
        save_project(arguments.save, project, monitor)
    if arguments.report:
        ExportJob(named, options=options).write(arguments.report, "--report", monitor)
    if arguments.typing_tool:
        ExportJob(named).write(arguments.typing_tool, "--typing-tool", monitor)
    _print(printing.run_facts(named), printing.run_text, arguments)


def _report_options(arguments: Namespace) -> ReportOptions:
    sections = items_in((arguments.sections or ",".join(SECTIONS)).lower())
    if unknown := [each for each in sections if each not in SECTIONS]:
        raise CoveyError(
            tr(
                "There is no section called “{name}”. Choose from {sections}.",
                name=unknown[0],
                sections=listed(list(SECTIONS), 9),
            )
        )
    if arguments.template:
        if not arguments.report or format_of(arguments.report, "--report").purpose is not DECK:
            raise CoveyError(tr("--template goes with --report FILE.pptx."))
        from covey.export.deck.template import presentation_from

        presentation_from(arguments.template)  # refused now, rather than after a long run
    return ReportOptions(arguments.report_title, sections, arguments.name_rows, arguments.template)


def _named(run: Run, monitor: Monitor) -> Run:
    """With Covey's names for the clusters that have none."""
    from covey.profiles.profiles import suggested_names

    taken = set(run.names.values())
    free = {
        label: each for label, each in suggested_names(run, monitor).items() if each not in taken
    }
    return replace(run, names=free | dict(run.names))


def _inspect(arguments: Namespace) -> None:
    _print(inspection(asked_for(arguments, Monitor()).dataset), printing.inspection_text, arguments)


def _assign(arguments: Namespace) -> None:
    from covey.project import load_for_placing
    from covey.runs.assign import assign
    from covey.runs.new_rows import open_new_rows

    outputs = {"--out": (arguments.out, suffixes_for(ROWS))}
    _check_outputs(outputs, _files_named(arguments), arguments.project)
    monitor = Monitor()
    project = load_for_placing(arguments.project, monitor)
    run = required(project.run, arguments.project)
    _check_outputs(outputs, project.sources)
    changes = changes_asked(arguments, run)
    new = open_new_rows(run, arguments.file, read_options(arguments), monitor, changes)
    assignment = assign(run, new, monitor, project.roster)
    ExportJob(run, assignment=assignment).write(arguments.out, ROWS, monitor)
    _print(printing.assignment_facts(assignment), printing.assignment_text, arguments)


def _get_model(arguments: Namespace) -> None:
    from covey.inputs.text.model import choose_model, fetch_model, find_model

    if folder := getattr(arguments, "from"):
        choose_model(folder)
    elif arguments.if_missing and find_model():
        return
    else:
        say(tr("Fetching the sentence model (128 MB) from huggingface.co…"))
        folder = fetch_model(Monitor(), arguments.into)
    say(tr("The sentence model is in {folder}.", folder=folder))


def _files_named(arguments: Namespace) -> list[Path]:
    return [arguments.file, *(Path(text) for flag, text in arguments.steps if flag == Join.flag)]


def _check_outputs(outputs: Outputs, *inputs: Inputs) -> None:
    """Refuse now what would otherwise be refused after a long run."""
    taken = set()
    for flag, (path, suffixes) in outputs.items():
        if path is None:
            continue
        require_writable(path, *inputs)
        if path.suffix.lower() not in suffixes:
            raise CoveyError(
                tr(
                    "{option} needs a name ending in {suffixes}, not {file}.",
                    option=flag,
                    suffixes=listed(list(suffixes), 12, "or"),
                    file=path.name,
                )
            )
        if path.resolve() in taken:
            raise CoveyError(
                tr("{file} is named for two outputs. Give each its own file.", file=path.name)
            )
        taken.add(path.resolve())


def _print(
    facts: dict[str, Any], as_text: Callable[[dict[str, Any]], str], arguments: Namespace
) -> None:
    say(json.dumps(facts, indent=2) if arguments.json else as_text(facts))


COMMANDS = {"run": _run, "inspect": _inspect, "assign": _assign, "get-model": _get_model}
