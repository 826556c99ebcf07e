"""What may be typed after `covey`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from covey.algorithms.catalog import CATALOG, DEFAULT_METHOD
from covey.core.params import build, settings_of
from covey.core.version import __version__
from covey.data.options import ReadOptions, reading_flag
from covey.export.catalog import PURPOSES, ROWS, Purpose, formats_for

_COMMANDS = {
    "open": "open the window and start a run",
    "run": "cluster a file without a window",
    "inspect": "show how a file is read",
    "assign": "place new rows in a project's clusters",
    "self-test": "check this installation",
}
_REPEATABLE = {
    "--set": ("NAME=VALUE", "a setting of the method or the preparation: k=4, metric=cosine"),
    "--columns": ("A,B", "cluster on these columns only"),
    "--ignore": ("A,B", "leave these columns out"),
    "--log": ("A,B", "compare these columns by ratio"),
    "--no-log": ("A,B", "never take the logarithm of these columns"),
    "--type": ("COLUMN=TYPE", "number, category, text, date or identifier"),
    "--column-weight": ("COLUMN=N", "how much a column counts; 1 is usual"),
    "--missing-code": ("COLUMN=N,N", "numbers that mean missing in a column"),
    "--where": ("CONDITION", 'cluster only rows that meet it: "age >= 18", "note missing"'),
    "--leave-out": ("N,N", "rows not to cluster, counted from 1"),
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(1, f"{message[:1].upper()}{message[1:]}. See “{self.prog} --help”.\n")


def parse(argv: Sequence[str] | None = None) -> Namespace:
    """The arguments. `.command` is None for a plain `covey [FILE]`."""
    words = list(sys.argv[1:] if argv is None else argv)
    if words and words[0] in (*_COMMANDS, "-h", "--help", "--version"):
        return _parser().parse_args(words)
    arguments = _parser().parse_args(["open", *words])
    arguments.command = "open" if len(words) > 1 else None
    return arguments


def read_options(arguments: Namespace) -> ReadOptions:
    given = {name: getattr(arguments, name, None) for name in settings_of(ReadOptions)}
    return build(ReadOptions, {name: value for name, value in given.items() if value is not None})


def _parser() -> ArgumentParser:
    parser = _Parser(
        prog="covey",
        description="Find the groups in a data file. “covey” or “covey FILE” opens the window.",
    )
    parser.add_argument("--version", action="version", version=f"Covey {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    opening, run, inspect, assign, self_test = (
        commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        for name, purpose in _COMMANDS.items()
    )
    opening.add_argument("file", type=Path, nargs="?", metavar="FILE")
    assign.add_argument("project", type=Path, metavar="FILE.covey")
    assign.add_argument("file", type=Path, metavar="NEW")
    assign.add_argument("--out", type=Path, metavar="FILE", required=True, help=_formats(ROWS))
    for command in (run, inspect):
        command.add_argument("file", type=Path, metavar="FILE")
    for flag, purpose in {
        **{each.option: _formats(each.option) for each in PURPOSES},
        "--save": "a project (.covey)",
    }.items():
        run.add_argument(flag, type=Path, metavar="FILE", help=purpose)
    for command in (run, inspect, assign):
        command.add_argument("--json", action="store_true", help="print JSON instead of text")
    for command in (opening, run):
        _add_recipe(command)
    for command in (opening, run, inspect, assign):
        _add_reading(command)
    self_test.add_argument("--screenshot", type=Path, metavar="FILE", help="save the window as PNG")
    return parser


def _formats(wanted: Purpose | str) -> str:
    return ", ".join(f"{each.title} ({each.suffixes[0]})" for each in formats_for(wanted))


def _add_recipe(command: ArgumentParser) -> None:
    group = command.add_argument_group("clustering")
    group.add_argument(
        "--method", metavar="NAME", help=f"{', '.join(CATALOG)} (default: {DEFAULT_METHOD})"
    )
    group.add_argument("--seed", metavar="N", help="the same seed gives the same answer")
    group.add_argument("--scale", metavar="HOW", help="auto, none, standard, robust or range")
    group.add_argument("--label", metavar="COLUMN", help="a known answer to compare with")
    group.add_argument("--weights", metavar="COLUMN", help="how many rows each row stands for")
    for flag, (shape, purpose) in _REPEATABLE.items():
        group.add_argument(flag, action="append", default=[], metavar=shape, help=purpose)


def _add_reading(command: ArgumentParser) -> None:
    group = command.add_argument_group("reading")
    for name, setting in settings_of(ReadOptions).items():
        shape = "|".join(setting.choices) or ("N" if setting.kind is int else "TEXT")
        purpose = setting.param.help.replace("%", "%%")
        group.add_argument(reading_flag(name), dest=name, metavar=shape, help=purpose)
    group.add_argument("--group-by", metavar="COLUMN", help="Make one row for each value.")
    group.add_argument("--transpose", action="store_true", help="Swap rows and columns.")
