"""How panels and dialogs describe a cluster and a dataset."""

from covey.core.messages import trn
from covey.data.dataset import Dataset
from covey.inputs.kind import kind_of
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
    return kind_of(dataset).size(dataset)
