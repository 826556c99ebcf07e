"""A report as an Excel workbook, with the rows themselves."""

from collections.abc import Iterable, Iterator
from math import isfinite
from pathlib import Path

import numpy as np

from covey.data import workbook
from covey.data.workbook import Sheet, write_workbook
from covey.data.writing import table_sheet
from covey.exports import added_columns
from covey.monitor import Monitor
from covey.params import values_of
from covey.recipe import Run
from covey.report.blocks import Block, Cell, Grid, Text
from covey.report.content import Content
from covey.report.methods import command_for, methods_paragraph

_ROWS_ON_A_SHEET = 1_048_575


def write_findings(path: Path, content: Content, monitor: Monitor) -> None:
    run = content.run
    sheets = [_sheet("Summary", [*content.opening(), content.clusters(with_rules=True)])]
    if content.profiles.heat.columns:
        everyone = range(len(content.profiles.clusters))
        sheets.append(_sheet("Profiles", [content.profile_grid(everyone), content.profile_key()]))
    sheets += _row_sheets(run) if run.dataset.kind != "image" else []
    sheets += [_sheet("Quality", content.quality()), _sheet("Settings", _settings(run))]
    write_workbook(path, sheets, monitor, run.dataset.source)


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
        [Cell(each.name), Cell(", ".join(filter(None, (each.role, each.column.type, each.reason))))]
        for each in run.prepared.plan
    ]
    yield Grid([Cell("Column"), Cell("Role and type")], roles, (28, 100))


def _sheet(name: str, blocks: Iterable[Block]) -> Sheet:
    rows: list[list[workbook.Cell]] = []
    widths: list[float] = []
    for block in blocks:
        if isinstance(block, Text):
            rows.append([workbook.Cell(block.text, bold=block.style not in ("body", "quiet"))])
        elif isinstance(block, Grid):
            rows += [[]] * bool(rows and rows[-1])
            rows.append([_cell(each, bold=True) for each in block.header])
            rows += [[_cell(each) for each in line] for line in block.rows]
            rows.append([])
            widths += block.widths[len(widths) :]
    return Sheet(name, rows, header=False, widths=widths)


def _cell(cell: Cell, bold: bool = False) -> workbook.Cell:
    if cell.value is None or not isfinite(cell.value):
        return workbook.Cell(cell.text, bold=bold, fill=cell.fill, wrap=True)
    decimals = 0 if cell.value == round(cell.value) else 2 - int(np.log10(abs(cell.value)) // 1)
    shape = "0%" if cell.text.endswith("%") else f"#,##0.{'0' * decimals}".rstrip(".")
    return workbook.Cell(cell.value, fill=cell.fill, number_format=shape)
