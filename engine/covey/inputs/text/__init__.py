"""Texts: a column of them, or a folder of files."""

import polars as pl

from covey.core.arrays import Ints
from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.inputs.counted import prepare_counts
from covey.inputs.counts import Counts
from covey.inputs.kind import FileFormat, InputKind, Task
from covey.inputs.text.columns import is_mainly_text, texts_of
from covey.inputs.text.folders import read_folder
from covey.inputs.text.terms import count_words
from covey.prepare.prepared import Prepared


def _prepare(task: Task) -> Prepared:
    names = tuple(each.name for each in task.plan if each.role == "use")
    if not names:
        raise CoveyError("No column is chosen. Choose the one that holds the text.")

    def words(source: Dataset, some: Ints, listener: Monitor) -> Counts:
        cells = [source.table.column(name).series().gather(some).fill_null("") for name in names]
        return count_words(pl.select(pl.concat_str(cells, separator="\n")).to_series(), listener)

    return prepare_counts(task, names, words)


def _count(texts: int) -> str:
    return trn("{count} text", "{count} texts", texts)


TEXT = InputKind(
    _prepare,
    lambda dataset: _count(len(dataset)),
    from_table=lambda readings: texts_of(readings.table),
    recognizes=lambda readings: is_mainly_text(readings.table.table),
    formats=(FileFormat((), read_folder, ("table",)),),
    count=_count,
    settings="text",
    has_features=True,
    described_by="features",
    feature_title=tr("Words"),
)
