"""Rows as the user knows them: by name, and by the cells in the file."""

from collections.abc import Sequence
from itertools import islice

from covey.core.messages import tr
from covey.data.table import Column
from covey.prepare.planning import row_names
from covey.prepare.prepared import PlannedColumn, Prepared
from covey_desktop.support.plain import as_html
from covey_desktop.support.theme import theme
from covey_desktop.views.painting import cluster_color

_MOST_CELLS = 8
_MOST_READ = 5000


def documents_of(plan: Sequence[PlannedColumn]) -> Column | None:
    """The column of texts that is clustered, if there is one."""
    used = (each.column for each in plan if each.role == "use")
    return next((column for column in used if column.type == "text"), None)


def cell_text(column: Column, row: int) -> str:
    """An answer is in its words, even where the file has a code."""
    if column.answers and column.codes is not None and column.codes[row] >= 0:
        return column.levels[int(column.codes[row])]
    return column.texts([row])[0] or tr("(empty)")


def to_read(document: str) -> str:
    return document if len(document) <= _MOST_READ else f"{document[:_MOST_READ]}…"


def tooltip(
    heading: str,
    cluster: tuple[int, str] | None,
    facts: Sequence[tuple[str, str]],
    colors: Sequence[str] = (),
) -> str:
    """HTML in which every argument stays plain text."""
    lines = [f"<b>{_cut(heading)}</b>"] if heading else []
    if cluster:
        color = cluster_color(cluster[0], colors=colors).name()
        lines.append(f"<span style='color:{color}'>●</span> {_cut(cluster[1])}")
    cells = "".join(
        f"<tr><td style='color:{theme().colors.muted}; padding-right:10px; white-space:pre'>"
        f"{_cut(name, 40)}</td><td>{_cut(value, 200)}</td></tr>"
        for name, value in facts
    )
    return f"<qt><div style='white-space:pre'>{'<br>'.join(lines)}</div><table>{cells}</table></qt>"


def row_tooltip(
    prepared: Prepared,
    row: int,
    cluster: tuple[int, str] | None,
    first: Sequence[str] = (),
    colors: Sequence[str] = (),
) -> str:
    """For a row of the space. Columns named in `first` lead, then labels, then those used."""
    rows = prepared.rows[row : row + 1]
    leading = [each for each in prepared.plan if each.name in first or each.role == "label"]
    used = (each for each in prepared.plan if each.role == "use" and each not in leading)
    shown = [*leading, *islice(used, _MOST_CELLS)][:_MOST_CELLS]
    facts = [(each.title, cell_text(each.column, int(rows[0]))) for each in shown]
    return tooltip(row_names(prepared.plan, rows)[0], cluster, facts, colors)


def _cut(text: str, most: int = 70) -> str:
    return as_html(text if len(text) <= most else f"{text[:most]}…")
