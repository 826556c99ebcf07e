"""What may be typed after `covey`."""

import sys
from argparse import Action, ArgumentParser, Namespace
from pathlib import Path
from typing import Any, NoReturn

from covey.algorithms.catalog import CATALOG
from covey.cli.argparse_words import translate_argparse
from covey.cli.output import complain, say
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.params import Setting, build, settings_of
from covey.core.version import __version__
from covey.data.options import ReadOptions, reading_flag
from covey.export.catalog import PURPOSES, ROWS, SECTIONS, Purpose, formats_for

_COMMANDS = {
    "open": tr("open the window and start a run"),
    "run": tr("cluster a file without a window"),
    "inspect": tr("show how a file is read"),
    "assign": tr("place new rows in a project's clusters"),
    "get-model": tr("fetch the sentence model, with which texts are grouped by meaning"),
    "self-test": tr("check this installation"),
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        cause = message[:1].upper() + message[1:]
        self.exit(1, tr("{cause}. See “{command} --help”.", cause=cause, command=self.prog) + "\n")

    def _print_message(self, message: str, file: Any = None) -> None:
        if file is not sys.stdout:
            complain(message.rstrip())
            return
        try:
            say(message.rstrip())
        except (CoveyError, BrokenPipeError) as refusal:
            self.exit(1, str(refusal))


class _InOrder(Action):
    """Adds the option and its value to a list that several options share."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, values: Any, flag: str | None = None
    ) -> None:
        typed = (flag, values if isinstance(values, str) else "true")
        setattr(namespace, self.dest, [*getattr(namespace, self.dest), typed])


def read_options(arguments: Namespace) -> ReadOptions:
    given = {name: getattr(arguments, name, None) for name in settings_of(ReadOptions)}
    return build(ReadOptions, {name: value for name, value in given.items() if value is not None})


def parser(whole: bool = True) -> ArgumentParser:
    """Unless `whole`, it lacks the options for steps and columns, which load the engine."""
    translate_argparse()
    main = _Parser(
        prog="covey",
        description=tr("Find the groups in a data file. “covey” or “covey FILE” opens the window."),
    )
    main.add_argument(
        "--version",
        action="version",
        version=f"Covey {__version__}",
        help=tr("show the version and exit"),
    )
    commands = main.add_subparsers(dest="command", metavar="COMMAND")
    made = {
        name: commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        for name, purpose in _COMMANDS.items()
    }
    opening, run, inspect, assign = (made[name] for name in ("open", "run", "inspect", "assign"))
    opening.add_argument("file", type=Path, nargs="?", metavar="FILE")
    assign.add_argument("project", type=Path, metavar="FILE.covey")
    assign.add_argument("file", type=Path, metavar="NEW")
    assign.add_argument("--out", type=Path, metavar="FILE", required=True, help=_formats(ROWS))
    model = made["get-model"].add_mutually_exclusive_group()
    for flag, purpose in {
        "--from": tr("use the copy in this folder, and fetch nothing"),
        "--into": tr("fetch it into this folder, as for a computer with no network"),
    }.items():
        model.add_argument(flag, type=Path, metavar="FOLDER", help=purpose)
    model.add_argument("--if-missing", action="store_true", help=tr("do nothing if Covey has it"))
    for command in (run, inspect):
        command.add_argument("file", type=Path, metavar="FILE")
    for flag, purpose in {
        **{each.option: _formats(each.option) for each in PURPOSES},
        "--save": tr("a project (.covey)"),
    }.items():
        run.add_argument(flag, type=Path, metavar="FILE", help=purpose)
    _add_report(run)
    for command in (run, inspect, assign):
        command.add_argument("--json", action="store_true", help=tr("print JSON instead of text"))
    for command in (opening, run):
        _add_recipe(command, _column_options() if whole else {})
    for command in (opening, run, inspect, assign):
        command.set_defaults(choices=[], steps=[], like=None)
        if whole:
            _add_steps(command)
        _add_reading(command)
    made["self-test"].add_argument(
        "--screenshot", type=Path, metavar="FILE", help=tr("save the window as PNG")
    )
    return main


def _formats(wanted: Purpose | str) -> str:
    return ", ".join(f"{each.title} ({each.suffixes[0]})" for each in formats_for(wanted))


def _add_report(command: ArgumentParser) -> None:
    add = command.add_argument_group(tr("reports and the typing tool")).add_argument
    add("--report-title", default="", metavar="TEXT", help=tr("the report's title"))
    add("--sections", metavar="A,B", help=", ".join(SECTIONS))
    add("--template", type=Path, metavar="FILE", help=tr("your own .pptx or .potx, for a deck"))
    add(
        "--name-rows", action="store_true", help=tr("let a report name typical and borderline rows")
    )
    add("--questions", type=int, metavar="N", help=tr("how many questions the typing tool asks"))


def _column_options() -> dict[str, tuple[str, str]]:
    from covey.runs.options import OPTIONS, SHORTHANDS

    return {**SHORTHANDS, **{flag: (each.shape, each.help) for flag, each in OPTIONS.items()}}


def _add_recipe(command: ArgumentParser, further: dict[str, tuple[str, str]]) -> None:
    group = command.add_argument_group(tr("clustering"))
    group.add_argument(
        "--like",
        type=Path,
        metavar="OLD.covey",
        help=tr("repeat a project's steps and settings, with its names carried over"),
    )
    shapes = {
        "--method": ("NAME", ", ".join(CATALOG)),
        "--set": ("NAME=VALUE", tr("a setting of the method or the preparation: k=4")),
        "--columns": ("A,B", tr("cluster on these columns only")),
        **further,
    }
    for flag, (shape, purpose) in shapes.items():
        group.add_argument(flag, action=_InOrder, dest="choices", metavar=shape, help=purpose)


def _add_steps(command: ArgumentParser) -> None:
    from covey.data.steps import STEPS, ColumnParam

    group = command.add_argument_group(tr("steps, carried out in the order typed"))
    for kind in STEPS.values():
        shapes = {kind.flag: (kind.shape, kind.help)}
        for flag, name in kind.options.items():
            param = (setting := settings_of(kind)[name]).param
            shapes[flag] = _shape(setting), param.help
            if isinstance(param, ColumnParam):
                shapes[flag] = "A,B" if param.many else "COLUMN", param.help
        for flag, (shape, purpose) in shapes.items():
            takes: dict[str, Any] = {"metavar": shape} if shape else {"nargs": 0}
            group.add_argument(flag, action=_InOrder, dest="steps", help=purpose, **takes)


def _add_reading(command: ArgumentParser) -> None:
    group = command.add_argument_group(tr("reading"))
    for name, setting in settings_of(ReadOptions).items():
        purpose = setting.param.help.replace("%", "%%")
        group.add_argument(reading_flag(name), dest=name, metavar=_shape(setting), help=purpose)


def _shape(setting: Setting) -> str:
    return "|".join(setting.choices) or {int: "N", bool: ""}.get(setting.kind, "TEXT")
