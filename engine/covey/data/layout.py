"""Cutting the table out of a grid."""

from dataclasses import dataclass, replace

import numpy as np

from covey.core.arrays import Ints, Mask
from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.data import extras, omissions
from covey.data.captions import headings
from covey.data.cells import EMPTY, OTHER, holds_number
from covey.data.content import Looks, Variable
from covey.data.grid import CellGrid
from covey.data.header import Line, Outline
from covey.data.number_formats import CellFormats
from covey.data.options import ReadOptions
from covey.data.subheaders import subheaders


@dataclass(frozen=True)
class TableCut:
    variables: list[Variable]
    reading: ReadOptions
    notices: tuple[Notice, ...]
    hidden_rows: Mask | None


def lay_out(
    grid: CellGrid, looks: Looks | None, options: ReadOptions, monitor: Monitor
) -> TableCut:
    """The columns, with `header`, `skip` and `footer` decided where `options` leave them open."""
    if not grid.filled.any():
        raise CoveyError(tr("It is empty."))
    outline, notices = Outline(grid), list[Notice]()
    header, start = _top(outline, options, notices)
    top = header.index + 1 if header else 0
    end = int(outline.rows[-1]) + 1
    stop = end - (options.footer or 0)
    rows: Ints = outline.rows[(outline.rows >= start) & (outline.rows < stop)]
    if not len(rows):
        chosen = options.header or options.skip or options.footer
        raise CoveyError(
            tr("No rows are left. Check the header line and the lines to skip or drop.")
            if chosen
            else tr("It has column names but no rows.")
        )
    monitor.check()
    if options.footer is None and (count := extras.footer_start(outline, header, rows)) < len(rows):
        notices.append(omissions.left_out(outline, rows[count:], "footer"))
        rows, stop = rows[:count], int(rows[count - 1]) + 1
    rows = _without_extras(outline, header, rows, notices)
    monitor.check()
    looks = looks or Looks()
    variables = _variables(outline, header, start, rows, looks, monitor)
    hidden = np.isin(rows, looks.hidden_rows)
    if hidden.any():
        notices.append(omissions.hidden_rows(int(hidden.sum())))
    if names := [each.name for each in variables if each.hidden and each.name]:
        notices.append(omissions.hidden_columns(names))
    if header and options.separator:
        variables = _with_overlong_rows_missing(variables, rows, notices)
    reading = replace(options, header=top, skip=start - top, footer=end - stop)
    return TableCut(variables, reading, tuple(notices), hidden if hidden.any() else None)


def _top(outline: Outline, options: ReadOptions, notices: list[Notice]) -> tuple[Line | None, int]:
    """The header, and the index of the line at which the rows start."""
    header, first = outline.find_header()
    if options.header is None:
        titles = np.append(outline.preamble, outline.rows[outline.rows < first.index])
        if header and outline.is_under_questions(header):
            titles = titles[:-1]
        if len(titles) and (header or options.skip is None):
            notices.append(omissions.left_out(outline, titles, "title"))
        if header and outline.could_be_row(header):
            notices.append(omissions.numbers_as_names(header.index))
        if not header:
            notices.append(omissions.no_header(first.index))
    elif options.header > len(outline.grid):
        raise CoveyError(
            trn(
                "Line {line:,} cannot be the header: there is only {count} line.",
                "Line {line:,} cannot be the header: there are only {count} lines.",
                len(outline.grid),
                line=options.header,
            )
        )
    else:
        header = outline.look_at(np.array([options.header - 1]))[0] if options.header else None
    top = header.index + 1 if header else 0
    if options.skip is not None:
        return header, top + options.skip
    if not header:
        return None, first.index
    if units := np.array([line.index for line in subheaders(outline, header)]).tolist():
        notices.append(omissions.left_out(outline, np.array(units), "captions"))
    return header, units[-1] + 1 if units else top


def _without_extras(
    outline: Outline, header: Line | None, rows: Ints, notices: list[Notice]
) -> Ints:
    gaps = int(rows[-1] - rows[0]) + 1 - len(rows)
    if len(outline.places) == 1 and outline.values and gaps * 3 < len(rows):
        rows = np.arange(
            rows[0], rows[-1] + 1
        )  # in a single column, an empty line is an empty cell
    elif gaps and len(outline.values) == len(outline.places):  # it may have been a row of gaps
        empty = np.flatnonzero(outline.grid.filled[rows[0] : rows[-1]] == 0) + rows[0]
        if gaps * 3 < len(rows):
            notices.append(omissions.empty_lines(empty))
    found: dict[omissions.Omission, Ints] = {
        "repeated-header": extras.repeated_headers(outline, header, rows) if header else rows[:0],
        "subtotals": extras.subtotals(outline, rows),
        "comments": extras.comments(outline, rows),
        "sections": extras.section_titles(outline, rows),
    }
    for kind, lines in found.items():
        if 0 < len(lines) < len(rows):
            notices.append(omissions.left_out(outline, lines, kind))
            rows = rows[~np.isin(rows, lines)]
    return rows


def _variables(
    outline: Outline, header: Line | None, start: int, rows: Ints, looks: Looks, monitor: Monitor
) -> list[Variable]:
    grid, codes = outline.grid, tuple(looks.codes)
    unbroken = rows[-1] - rows[0] + 1 == len(rows)
    wanted = slice(int(rows[0]), int(rows[-1]) + 1) if unbroken else rows
    variables = []
    for index, heading in enumerate(headings(outline, header, start)):
        monitor.check()
        column, formats = grid.columns[index], None
        if not (heading.name or column.forms[wanted].any()):
            continue
        if index in looks.formats:
            formats = CellFormats(codes, looks.column(index, len(grid))[wanted])
        variables.append(
            Variable(
                heading.name,
                column.gather(wanted),
                heading.description,
                formats=formats,
                question=heading.question,
                annotations=tuple(heading.annotations.items()),
                hidden=index in looks.hidden_columns,
            )
        )
    return variables


def _with_overlong_rows_missing(
    variables: list[Variable], rows: Ints, notices: list[Notice]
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
    notices.append(omissions.overlong_lines(rows[overlong]))
    return [replace(each, missing=overlong) for each in variables]
