"""A report as an Excel workbook, with cross-tabs and the rows themselves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from covey.core.messages import tr, trc
from covey.core.monitor import Monitor
from covey.core.params import values_of
from covey.core.wording import listed, paragraph
from covey.data.table import Table
from covey.data.workbook import MOST_ROWS, Sheet, write_workbook
from covey.data.writing import table_sheet
from covey.export.job import ExportJob
from covey.export.labels import added_columns
from covey.export.report.blocks import Block, Cell, TableBlock, Text
from covey.export.report.content import Content
from covey.export.report.cross_tab_sheet import cross_tab_sheet
from covey.export.report.discretion import naming_columns
from covey.export.report.methods import methods_of
from covey.export.report.sections import indicator_table, quality
from covey.export.report.sheets import set_paper, sheet_of
from covey.prepare.captions import ROLE_TITLES, TYPE_TITLES
from covey.profiles.cross_tabs import cross_tabs
from covey.profiles.measures import percent

_ROWS_ON_A_SHEET = MOST_ROWS - 1
_MOST_COLUMNS_LISTED = 2_000


def write(path: Path, job: ExportJob, monitor: Monitor) -> None:
    content = Content.of(job, monitor.part(0, 0.4))
    run, clusters = content.run, content.profiles.clusters
    sheets = [sheet_of(tr("Summary"), _summary(content))]
    if content.profiles.heat.columns:
        table, key = content.profile_table(range(len(clusters))), Text(content.profile_key, "quiet")
        sheets.append(sheet_of(tr("Profiles"), [table, key], heading=1))
    if clusters and (tabs := cross_tabs(run, monitor.part(0.4, 0.5))).tables:
        sheets.append(cross_tab_sheet(content, tabs))
    if any(each.indicators for each in clusters):
        sheets.append(sheet_of(tr("Indicators"), _indicators(content)))
    sheets += _row_sheets(content) if run.kind.lists_rows else []
    sheets += [
        sheet_of(tr("Quality"), quality(content)),
        sheet_of(tr("Settings"), _settings(content)),
    ]
    write_workbook(path, sheets, monitor.part(0.5, 1), job.inputs)


def _summary(content: Content) -> Iterator[Block]:
    yield Text(content.title, "title")
    yield Text(content.subtitle, "quiet")
    share = tr("Weighted share") if content.profiles.weighted else tr("Share")
    stake = content.profiles.stake_column
    titles = [
        "#",
        tr("Cluster"),
        tr("Rows"),
        share,
        *[tr("Share of {column}", column=stake)] * bool(stake),
    ]
    rows = []
    for each in content.shares():
        own, number = each.profile, None if each.label is None else each.label + 1
        staked = Cell(percent(own.stake_share), own.stake_share) if own else Cell("")
        rows.append(
            [
                Cell("" if number is None else str(number), number, dot=each.color),
                Cell(each.name),
                Cell(f"{each.size:,}", each.size),
                Cell(percent(each.share), each.share),
                *[staked] * bool(stake),
                Cell(paragraph(each.description, *(content.remarks_on(own) if own else ()))),
                Cell(own.rule.sentence if own and own.rule else ""),
            ]
        )
    header = list(map(Cell, [*titles, tr("What sets it apart"), tr("How to pick it out")]))
    widths = [4, 28, *[11] * (len(titles) - 2), 60, 50]
    yield TableBlock(header, rows, widths, (0, *range(2, len(titles))))
    yield Text(content.assessment.judgement.headline, "subheading")
    yield from map(Text, content.verdict)
    if withheld := _withheld(content):
        note = tr(
            "The sheet of rows leaves out {columns}, since this report names no row. Ask for rows "
            "to be named, or export the rows with their cluster.",
            columns=listed(withheld),
        )
        yield Text(note, "quiet")


def _indicators(content: Content) -> Iterator[Block]:
    for cluster in (each for each in content.profiles.clusters if each.indicators):
        yield Text(content.run.name_of(cluster.label), "subheading")
        yield indicator_table(cluster)


def _withheld(content: Content) -> list[str]:
    named = content.options.name_rows or not content.run.kind.lists_rows
    return [] if named else [each.name for each in naming_columns(content.run)]


def _row_sheets(content: Content) -> Iterator[Sheet]:
    run, withheld = content.run, set(_withheld(content))
    table = Table(
        tuple(each for each in run.dataset.described.columns if each.name not in withheld)
    )
    added = added_columns(run, everything=True)
    for number, start in enumerate(range(0, len(table), _ROWS_ON_A_SHEET), 1):
        rows = np.arange(start, min(start + _ROWS_ON_A_SHEET, len(table)))
        some = table if len(rows) == len(table) else table.take(rows)
        name = tr("Rows") if number == 1 else tr("Rows {number}", number=number)
        sheet = table_sheet(name, some, {title: values[rows] for title, values in added.items()})
        yield replace(sheet, set_up=partial(_set_up_rows, sheet.widths))


def _set_up_rows(widths: Sequence[float], book: Any, page: Any) -> None:
    set_paper(page, widths)
    page.repeat_rows(0)


def _settings(content: Content) -> Iterator[Block]:
    run = content.run
    methods = methods_of(run, content.options.name_rows)
    values = {
        tr("Methods"): methods.paragraph,
        tr("References"): "\n".join(methods.references),
        tr("Command"): methods.command,
        tr("Method"): run.recipe.method.title,
        **run.settings,
        "metric": run.prepared.space.metric,
        **values_of(run.recipe.preparation),
    }
    lines = [(name, str(value)) for name, value in values.items() if value is not None]
    lines += [(tr("Note"), notice.text) for notice in content.notices]
    header = [Cell(tr("Setting")), Cell(tr("Value"))]
    yield TableBlock(header, [[Cell(name), Cell(text[:32_000])] for name, text in lines], (28, 84))
    roles = [
        [
            Cell(each.name),
            Cell(
                trc("between the parts of a name", ", ").join(
                    dict.fromkeys(
                        filter(
                            None,
                            (ROLE_TITLES[each.role], TYPE_TITLES[each.column.shown_type], each.why),
                        )
                    )
                )
            ),
        ]
        for each in run.prepared.plan[:_MOST_COLUMNS_LISTED]
    ]
    yield TableBlock([Cell(tr("Column")), Cell(tr("Role and type"))], roles, (28, 84))
