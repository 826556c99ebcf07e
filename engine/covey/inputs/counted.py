"""Preparing rows that are counts of words or items."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from covey.core.arrays import Floats, Ints, Sparse
from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.wording import listed, paragraph
from covey.data.dataset import Dataset
from covey.inputs.counts import Counts
from covey.inputs.kind import Task
from covey.inputs.weighting import Weighting, fit_weighting
from covey.prepare.input_options import TextOptions
from covey.prepare.prepared import PlannedColumn, Prepared
from covey.spaces.metrics import METRICS
from covey.spaces.space import Space
from covey.spaces.sparse import SparseSpace


@dataclass(frozen=True, eq=False)
class FittedCounts:
    text_columns: tuple[str, ...]
    """Empty for items."""
    weighting: Weighting
    metric: str
    axes: Floats | None = None
    """For a sample of the rows: the axes of them all."""

    def restore(
        self,
        dataset: Dataset,
        plan: tuple[PlannedColumn, ...],
        rows: Ints,
        stored: Mapping[str, Sparse],
        monitor: Monitor,
    ) -> Prepared:
        weighting, columns, selected = self.weighting, self.text_columns, stored["counts"]
        space = SparseSpace(weighting.weigh(selected), self.metric)
        space = space if self.axes is None else space.along(self.axes)
        space = space.having(counts=selected, features="words" if columns else "items")

        def extend(new: Dataset, listener: Monitor) -> tuple[Space, Ints]:
            added = weighting.select(_counts(new, columns, np.arange(len(new)), listener))
            usable = np.flatnonzero(np.diff(added.indptr))
            return space.followed_by(weighting.weigh(added[usable]), added[usable]), usable

        return Prepared(
            space, rows, plan, columns, weighting.names, extend=extend, fitted=self, stored=stored
        )


def prepare_counts(task: Task, text_columns: tuple[str, ...] = ()) -> Prepared:
    """Of the words in these columns or, with none, of the dataset's items."""
    dataset, preparation, plan, rows, _, monitor = task
    counts = _counts(dataset, text_columns, rows, monitor)
    weighting = fit_weighting(counts, preparation.text, bool(text_columns))
    selected = weighting.select(counts)
    placed = np.flatnonzero(np.diff(selected.indptr))
    empty, notices = len(rows) - len(placed), []
    if len(placed) < 2:
        raise CoveyError(
            tr(
                "Fewer than two texts have any words left once numbers and common, rare or ignored "
                "words are dropped, so there is nothing to compare."
            )
            if text_columns
            else tr(
                "Fewer than two rows have any items left once rare or ignored items are dropped, "
                "so "
                "there is nothing to compare."
            )
        )
    if empty and text_columns:
        text = trn(
            "{count} text had no words left but numbers and common, rare or ignored ones, and got "
            "no cluster.",
            "{count} texts had no words left but numbers and common, rare or ignored ones, and got "
            "no cluster.",
            empty,
        )
        notices.append(Notice(text, code="empty-texts"))
    elif empty:
        text = trn(
            "{count} row had no items left but rare or ignored ones, and got no cluster.",
            "{count} rows had no items left but rare or ignored ones, and got no cluster.",
            empty,
        )
        notices.append(Notice(text, code="empty-rows"))
    monitor.check()
    fitted = FittedCounts(text_columns, weighting, preparation.metric or "cosine")
    prepared = fitted.restore(dataset, plan, rows[placed], {"counts": selected[placed]}, monitor)
    text = _described(weighting, preparation.text, text_columns, METRICS[fitted.metric].title)
    return replace(prepared, description=text, notices=tuple(notices))


def _counts(dataset: Dataset, columns: tuple[str, ...], rows: Ints, monitor: Monitor) -> Counts:
    if not columns:
        matrix: Sparse = dataset.matrix
        return Counts(matrix[rows], dataset.feature_names)
    # Imported here because the text package, in declaring its kind, imports this module.
    from covey.inputs.text.columns import texts_in
    from covey.inputs.text.terms import count_words

    return count_words(texts_in(dataset, columns, rows), monitor)


def _described(
    weighting: Weighting, options: TextOptions, columns: tuple[str, ...], metric: str
) -> str:
    count = len(weighting.names)
    sentences = [
        trn(
            "The rows were compared by {count} item.",
            "The rows were compared by {count} items.",
            count,
        )
        if not columns
        else trn(
            "The texts in {columns} were compared by {count} word.",
            "The texts in {columns} were compared by {count} words.",
            count,
            columns=listed(columns),
        ),
        {
            "tfidf": tr("Each was weighted by damped TF-IDF, (1 + ln tf) × √min(idf, 2)."),
            "counts": tr("Each was counted."),
            "presence": tr("Each was marked as present or not."),
        }[weighting.scheme],
    ]
    if columns and not options.common_words:
        sentences.append(tr("Numbers and common words were dropped."))
    if weighting.min_rows > 1:
        sentences.append(
            tr("Any found in fewer than {rows:,} rows were dropped.", rows=weighting.min_rows)
        )
    if ignored := options.ignore_words.strip():
        sentences.append(tr("These were ignored: {ignored}.", ignored=ignored))
    return paragraph(*sentences, tr("The distance was {metric}.", metric=metric))
