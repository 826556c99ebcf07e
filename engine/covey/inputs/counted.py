"""Preparing rows that are counts of words or items."""

from collections.abc import Callable

import numpy as np

from covey.core.arrays import Ints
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
from covey.prepare.prepared import Prepared
from covey.spaces.metrics import METRICS
from covey.spaces.space import Space
from covey.spaces.sparse import SparseSpace


def prepare_counts(
    task: Task, text_columns: tuple[str, ...], count: Callable[[Dataset, Ints, Monitor], Counts]
) -> Prepared:
    dataset, preparation, plan, rows, _, monitor = task
    counts = count(dataset, rows, monitor)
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
    metric, selected = preparation.metric or "cosine", selected[placed]
    space = SparseSpace(weighting.weigh(selected), metric).having(
        counts=selected, features="words" if text_columns else "items"
    )

    def extend(new: Dataset, listener: Monitor) -> tuple[Space, Ints]:
        added = weighting.select(count(new, np.arange(len(new)), listener))
        usable = np.flatnonzero(np.diff(added.indptr))
        return space.followed_by(weighting.weigh(added[usable]), added[usable]), usable

    description = _described(weighting, preparation.text, text_columns, METRICS[metric].title)
    return Prepared(
        space, rows[placed], plan, text_columns, weighting.names, description, tuple(notices),
        extend=extend,
    )  # fmt: skip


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
