"""Cutting the table out of a grid."""

from dataclasses import dataclass, replace

import numpy as np

from covey.core.arrays import Ints, Mask
from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.wording import counted, listed
from covey.data import extras
from covey.data.cells import EMPTY, OTHER, holds_number
from covey.data.content import Variable
from covey.data.grid import Grid
from covey.data.header import Line, Outline
from covey.data.options import ReadOptions


@dataclass(frozen=True)
class Layout:
    variables: list[Variable]
    reading: ReadOptions
    notices: tuple[Notice, ...]


def lay_out(grid: Grid, options: ReadOptions, monitor: Monitor) -> Layout:
    """The columns, with `header`, `skip` and `footer` decided where `options` leave them open."""
    if not grid.filled.any():
        raise CoveyError("It is empty.")
    outline, notices = Outline(grid), list[str]()
    header, start = _top(outline, options, notices)
    top = header.index + 1 if header else 0
    end = int(outline.rows[-1]) + 1
    stop = end - (options.footer or 0)
    rows: Ints = outline.rows[(outline.rows >= start) & (outline.rows < stop)]
    if not len(rows):
        chosen = options.header or options.skip or options.footer
        raise CoveyError(
            "No rows are left. Check the header line and the lines to skip or drop."
            if chosen
            else "It has column names but no rows."
        )
    monitor.check()
    if options.footer is None and (count := extras.footer_start(outline, header, rows)) < len(rows):
        notices.append(_left_out(outline, rows[count:], "below the table", "totals or notes"))
        rows, stop = rows[:count], int(rows[count - 1]) + 1
    rows = _without_extras(outline, header, rows, notices)
    monitor.check()
    variables = _variables(outline, header, start, rows, monitor)
    if header and options.separator:
        variables = _with_overlong_rows_missing(variables, rows, notices)
    reading = replace(options, header=top, skip=start - top, footer=end - stop)
    return Layout(variables, reading, tuple(map(Notice, notices)))


def _top(outline: Outline, options: ReadOptions, notices: list[str]) -> tuple[Line | None, int]:
    """The header, and the index of the line at which the rows start."""
    header, first = outline.find_header()
    if options.header is None:
        titles = outline.rows[outline.rows < first.index]
        if len(titles) and (header or options.skip is None):
            notices.append(_left_out(outline, titles, "above the table", "a title"))
        if header and outline.could_be_row(header):
            notices.append(
                f"The numbers in line {header.index + 1} were taken for the columns' names. "
                "If they are a row, set the header line to 0."
            )
        if not header:
            notices.append(
                "No line names the columns, so they are numbered. "
                f"If line {first.index + 1} does, set it as the header line."
            )
    elif options.header > len(outline.grid):
        lines = counted(len(outline.grid), "line")
        raise CoveyError(f"Line {options.header:,} cannot be the header: there are only {lines}.")
    else:
        header = outline.look_at(np.array([options.header - 1]))[0] if options.header else None
    top = header.index + 1 if header else 0
    if options.skip is not None:
        return header, top + options.skip
    if not header:
        return None, first.index
    if units := np.array([line.index for line in outline.units_below(header)]).tolist():
        notices.append(_left_out(outline, np.array(units), "under the header", "units or captions"))
    return header, units[-1] + 1 if units else top


def _without_extras(outline: Outline, header: Line | None, rows: Ints, notices: list[str]) -> Ints:
    gaps = int(rows[-1] - rows[0]) + 1 - len(rows)
    if len(outline.places) == 1 and outline.values and gaps * 3 < len(rows):
        rows = np.arange(
            rows[0], rows[-1] + 1
        )  # in a single column, an empty line is an empty cell
    elif gaps and len(outline.values) == len(outline.places):  # it may have been a row of gaps
        empty = np.flatnonzero(outline.grid.filled[rows[0] : rows[-1]] == 0) + rows[0] + 1
        if gaps * 3 < len(rows):
            notices.append(f"{_lines(empty)} {'is' if gaps == 1 else 'are'} empty and not counted.")
    found = {
        "repeats of the header": extras.repeated_headers(outline, header, rows)
        if header
        else rows[:0],
        "subtotals": extras.subtotals(outline, rows),
        "comments": extras.comments(outline, rows),
    }
    for kind, lines in found.items():
        if 0 < len(lines) < len(rows):
            notices.append(_left_out(outline, lines, "in the table", kind))
            rows = rows[~np.isin(rows, lines)]
    return rows


def _variables(
    outline: Outline, header: Line | None, start: int, rows: Ints, monitor: Monitor
) -> list[Variable]:
    grid = outline.grid
    names = _names(outline, header) if header else [""] * len(grid.columns)
    captions = [""] * len(names)
    if header and start > header.index + 1:
        captions = [text.strip(" -=_:") for text in grid.line(header.index + 1)]
    unbroken = rows[-1] - rows[0] + 1 == len(rows)
    wanted = slice(int(rows[0]), int(rows[-1]) + 1) if unbroken else rows
    variables = []
    for name, caption, column in zip(names, captions, grid.columns, strict=True):
        monitor.check()
        if name.strip() or column.forms[wanted].any():
            variables.append(Variable(name, column.gather(wanted), caption))
    return variables


def _names(outline: Outline, header: Line) -> list[str]:
    """The header's cells, completed from a line of group names above where they need it."""
    grid = outline.grid
    names = [name.strip() for name in grid.line(header.index)]
    if names[0].startswith("# ") and not names[0].startswith("# of") and len(names) > 1:
        names[0] = names[0][2:]
    given = [name for name in names if name]
    repeats = len(set(given)) < len(given)
    if not header.index or grid.filled[header.index - 1] < 2 or not (repeats or "" in names):
        return names
    group, completed = "", []
    for name, above in zip(names, grid.line(header.index - 1), strict=True):
        group = above.strip() or group
        completed.append(f"{group} {name}" if name and repeats and group != name else name or above)
    return completed


def _with_overlong_rows_missing(
    variables: list[Variable], rows: Ints, notices: list[str]
) -> list[Variable]:
    """A separator inside an unquoted cell pushes the rest of its line into the wrong columns."""
    named = max((index + 1 for index, each in enumerate(variables) if each.name), default=0)
    if named in (0, len(variables)):
        return variables
    overlong: Mask = np.any([each.cells.forms != EMPTY for each in variables[named:]], axis=0)
    # A pushed line has words where numbers belong, or a number left over; a remark has neither.
    forms = [each.cells.forms for each in variables[: named + 1]]
    words = [each == OTHER for each in forms[:-1] if holds_number(each).mean() > 0.5]
    overlong &= np.any([*words, holds_number(forms[-1])], axis=0)
    if not 0 < overlong.mean() <= 0.34:
        return variables
    lines = rows[overlong] + 1
    notices.append(
        f"{_lines(lines)} {'has' if len(lines) == 1 else 'have'} more cells than the header has "
        "names, so the values may be in the wrong columns and count as missing. "
        "Put quotes around any cell that contains the separator."
    )
    return [replace(each, missing=overlong) for each in variables]


def _lines(numbers: Ints) -> str:
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"Lines {numbers[0]} to {numbers[-1]}"
    return f"Line{'s' * (len(numbers) > 1)} {listed(list(map(str, numbers.tolist())))}"


def _left_out(outline: Outline, rows: Ints, where: str, kind: str) -> str:
    text = next((text for text in outline.look_at(rows[:1])[0].texts if text), "")
    shown = " ".join(text.split())
    shown = shown if len(shown) <= 40 else f"{shown[:39]}…"
    verb = "was" if len(rows) == 1 else "were"
    return f"{_lines(rows + 1)}, {where}, {verb} left out as {kind}: “{shown}”."
