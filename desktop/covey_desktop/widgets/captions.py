"""How panels and dialogs describe a cluster and a dataset."""

from covey.core.messages import trn
from covey.data.dataset import Dataset
from covey.inputs.kind import kind_of
from covey.runs.recipe import Run
from covey_desktop.support.theme import theme
from covey_desktop.widgets.listing import Text


def cluster_text(run: Run, label: int, rows: int, share: float | None = None) -> Text:
    """Unless it is given, the share is the one in the run, which counts the rows' weights."""
    if share is None:
        share = float(run.shares[label] if label >= 0 else 1 - run.shares.sum())
    figure = f"{rows:,} · {'<1%' if 0 < share < 0.005 else f'{share:.0%}'}"
    return Text(run.name_of(label), "", figure, swatch=theme().cluster_color(label))


def count_of_clusters(run: Run) -> str:
    return trn("{count} cluster", "{count} clusters", run.clustering.clusters)


def size_of(dataset: Dataset) -> str:
    return kind_of(dataset).size(dataset)
