"""How panels and dialogs describe a cluster and a dataset."""

from covey.core.messages import tr, trn
from covey.data.dataset import Dataset
from covey.runs.recipe import Run
from covey_desktop.support.theme import theme
from covey_desktop.widgets.listing import Text


def cluster_text(run: Run, label: int, rows: int, total: int, detail: str = "") -> Text:
    share = rows / max(total, 1)
    figure = f"{rows:,} · {'<1%' if 0 < share < 0.005 else f'{share:.0%}'}"
    return Text(run.name_of(label), detail, figure, swatch=theme().cluster_color(label))


def count_of_clusters(run: Run) -> str:
    return trn("{count} cluster", "{count} clusters", run.clustering.clusters)


def size_of(dataset: Dataset) -> str:
    count = len(dataset)
    rows = trn("{count} row", "{count} rows", count)
    if dataset.kind == "image" and dataset.matrix is not None:
        height, width = dataset.matrix.shape[:2]
        return tr("{width} × {height} pixels", width=f"{width:,}", height=f"{height:,}")
    columns, items = len(dataset.table.columns), len(dataset.feature_names)
    return {
        "table": trn("{rows}, {count} column", "{rows}, {count} columns", columns, rows=rows),
        "text": trn("{count} text", "{count} texts", count),
        "items": trn("{rows}, {count} item", "{rows}, {count} items", items, rows=rows),
        "edges": trn("Network of {count} node", "Network of {count} nodes", count),
        "distances": tr("{count} × {count} distances", count=f"{count:,}"),
        "similarities": tr("{count} × {count} similarities", count=f"{count:,}"),
    }[dataset.kind]
