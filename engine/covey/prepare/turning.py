"""Clustering a table's columns in place of its rows."""

from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.steps import Transpose
from covey.prepare.settings import Preparation
from covey.prepare.shaping import Shaped, with_step


def columns_as_rows(dataset: Dataset, preparation: Preparation, monitor: Monitor) -> Shaped:
    """The number columns in use become the rows, alike if they rise and fall together.

    Opposites count as alike, so a question worded the other way round stays with its scale.
    """
    turned, preparation = with_step(dataset, preparation, Transpose(), monitor)
    return turned, Preparation(preparation.columns, scale="none", metric="abscorrelation")
