"""A report as an Excel workbook, with the rows themselves."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from covey.core.monitor import Monitor
from covey.core.palette import is_dark
from covey.core.params import values_of
from covey.data import workbook
from covey.data.workbook import Sheet, write_workbook
from covey.data.writing import table_sheet
from covey.export.job import ExportJob
from covey.export.labels import added_columns
from covey.export.report.blocks import Block, Cell, Grid, Text
from covey.export.report.content import Content
from covey.export.report.methods import command_for, methods_paragraph
from covey.runs.recipe import Run

_ROWS_ON_A_SHEET = workbook.MOST_ROWS - 1
_LINE_LENGTH = 120
_HEADER_FILL = "#eceff3"
_NUMBER = re.compile(r'([^\d"-]*)(-?[\d,]+)(\.\d+)?([^\d"]*)')


def write(path: Path, job: ExportJob, monitor: Monitor) -> None:
    run, content = job.run, Content.of(job, monitor.part(0, 0.5))
    sheets = [_sheet("Summary", [*content.opening(), content.clusters(with_rules=True)])]
    if content.profiles.heat.columns:
        everyone = range(len(content.profiles.clusters))
        sheets.append(_sheet("Profiles", [content.profile_grid(everyone), content.profile_key()]))
    sheets += _row_sheets(run) if run.kind.lists_rows else []
    sheets += [_sheet("Quality", content.quality()), _sheet("Settings", _settings(run))]
    write_workbook(path, sheets, monitor.part(0.5, 1), job.inputs)


def _row_sheets(run: Run) -> Iterator[Sheet]:
    table, added = run.dataset.described, added_columns(run, everything=True)
    for number, start in enumerate(range(0, len(table), _ROWS_ON_A_SHEET), 1):
        rows = np.arange(start, min(start + _ROWS_ON_A_SHEET, len(table)))
        some = table if len(rows) == len(table) else table.take(rows)
        name = "Rows" if number == 1 else f"Rows {number}"
        yield table_sheet(name, some, {title: values[rows] for title, values in added.items()})


def _settings(run: Run) -> Iterator[Block]:
    values = {
        "Methods": methods_paragraph(run),
        "Command": command_for(run),
        "Method": run.recipe.method.title,
        **run.settings,
        "metric": run.prepared.space.metric,
        **values_of(run.recipe.preparation),
    }
    lines = [(name, str(value)) for name, value in values.items() if value is not None]
    lines += [("Note", notice.text) for notice in run.notices]
    yield Grid(
        [Cell("Setting"), Cell("Value")], [list(map(Cell, each)) for each in lines], (28, 100)
    )
    roles = [
        [
            Cell(each.name),
            Cell(
                ", ".join(dict.fromkeys(filter(None, (each.role, each.column.type, each.reason))))
            ),
        ]
        for each in run.prepared.plan
    ]
    yield Grid([Cell("Column"), Cell("Role and type")], roles, (28, 100))


def _sheet(name: str, blocks: Iterable[Block]) -> Sheet:
    rows: list[list[workbook.Cell]] = []
    widths: list[float] = []
    for block in blocks:
        if isinstance(block, Text):
            bold = block.style not in ("body", "quiet")
            lines = textwrap.wrap(block.text, _LINE_LENGTH)
            rows += [[workbook.Cell(line, bold)] for line in lines]
        elif isinstance(block, Grid):
            rows += [[]] * bool(rows and rows[-1])
            rows.append(
                [
                    each._replace(bold=True, fill=each.fill or _HEADER_FILL)
                    for each in _line(block.header, block)
                ]
            )
            rows += [_line(line, block) for line in block.rows]
            rows.append([])
            widths += block.widths[len(widths) :]
    return Sheet(name, rows, header=False, widths=widths)


def _line(cells: Sequence[Cell], grid: Grid) -> list[workbook.Cell]:
    return [
        _cell(each)._replace(align="center" if at in grid.numeric else "")
        for at, each in enumerate(cells)
    ]


def _cell(cell: Cell) -> workbook.Cell:
    """A number that shows as its text does; or, as for a date, the text itself."""
    spelling = _NUMBER.fullmatch(cell.text)
    if cell.dot:
        ink = "#ffffff" if is_dark(cell.dot) else None
        return workbook.Cell(cell.text, bold=True, fill=cell.dot, wrap=True, ink=ink)
    if cell.value is None or not spelling:
        return workbook.Cell(cell.text, fill=cell.fill, wrap=True)
    before, whole, decimals, after = spelling.groups("")
    digits = ("#,##0" if "," in whole else "0") + re.sub(r"\d", "0", decimals)
    shown = float(whole.replace(",", "") + decimals)
    is_share = after == "%" and abs(shown - 100 * cell.value) <= abs(shown - cell.value)
    shape = f"{digits}%" if is_share else f'"{before}"{digits}"{after}"'.replace('""', "")
    return workbook.Cell(cell.value, fill=cell.fill, number_format=shape)
