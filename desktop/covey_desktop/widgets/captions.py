"""How panels and dialogs describe a cluster and a dataset."""

from covey.core.wording import counted
from covey.data.dataset import Dataset
from covey.runs.recipe import Run
from covey_desktop.support.theme import theme
from covey_desktop.widgets.listing import Text


def cluster_text(run: Run, label: int, rows: int, total: int, detail: str = "") -> Text:
    share = rows / max(total, 1)
    figure = f"{rows:,} · {'<1%' if 0 < share < 0.005 else f'{share:.0%}'}"
    return Text(run.name_of(label), detail, figure, swatch=theme().cluster_color(label))


def size_of(dataset: Dataset) -> str:
    rows = len(dataset)
    if dataset.kind == "image" and dataset.matrix is not None:
        return f"{dataset.matrix.shape[1]:,} × {dataset.matrix.shape[0]:,} pixels"
    if dataset.kind == "table":
        return f"{counted(rows, 'row')}, {counted(len(dataset.table.columns), 'column')}"
    return {
        "text": counted(rows, "text"),
        "items": f"{counted(rows, 'row')}, {counted(len(dataset.feature_names), 'item')}",
        "edges": f"Network of {counted(rows, 'node')}",
    }.get(dataset.kind, f"{rows:,} × {rows:,} {dataset.kind}")
