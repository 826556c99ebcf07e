"""Preparing rows that are counts of words or items."""

from collections.abc import Callable

import numpy as np

from covey.core.arrays import Ints
from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.wording import counted, listed
from covey.data.dataset import Dataset
from covey.inputs.counts import Counts
from covey.inputs.kind import Task
from covey.inputs.weighting import fit_weighting
from covey.prepare.prepared import Prepared
from covey.spaces.metrics import METRICS
from covey.spaces.space import Space
from covey.spaces.sparse import SparseSpace

_SCHEMES = {
    "tfidf": "weighted by damped TF-IDF, (1 + ln tf) × √min(idf, 2)",
    "counts": "counted",
    "presence": "marked as present or not",
}


def prepare_counts(
    task: Task, text_columns: tuple[str, ...], count: Callable[[Dataset, Ints, Monitor], Counts]
) -> Prepared:
    dataset, preparation, plan, rows, _, monitor = task
    counts = count(dataset, rows, monitor)
    weighting = fit_weighting(counts, preparation.text, bool(text_columns))
    selected = weighting.select(counts)
    placed = np.flatnonzero(np.diff(selected.indptr))
    thing, feature = ("text", "word") if text_columns else ("row", "item")
    reasons = {
        "numbers": text_columns,
        "common words": text_columns and not preparation.text.common_words,
        f"the {feature}s you chose to ignore": preparation.text.ignore_words.strip(),
        f"{feature}s in fewer than {weighting.min_rows:,} {thing}s": weighting.min_rows > 1,
    }
    dropped = listed([reason for reason, applies in reasons.items() if applies]) or "nothing"
    if len(placed) < 2:
        raise CoveyError(
            f"Fewer than two {thing}s have any {feature}s left after dropping {dropped}, "
            "so there is nothing to compare."
        )
    notices = []
    if empty := len(rows) - len(placed):
        notices.append(
            Notice(
                f"{counted(empty, thing)} had no {feature}s left after dropping {dropped}, "
                "and got no cluster."
            )
        )
    monitor.check()
    metric, selected = preparation.metric or "cosine", selected[placed]
    space = SparseSpace(weighting.weigh(selected), metric).having(
        counts=selected, features="words" if text_columns else "items"
    )

    def extend(new: Dataset, listener: Monitor) -> tuple[Space, Ints]:
        added = weighting.select(count(new, np.arange(len(new)), listener))
        usable = np.flatnonzero(np.diff(added.indptr))
        return space.followed_by(weighting.weigh(added[usable]), added[usable]), usable

    source = f" from {listed(text_columns)}" if text_columns else ""
    description = (
        f"{counted(len(weighting.names), feature)}{source} were {_SCHEMES[weighting.scheme]}, "
        f"after dropping {dropped}. The distance was {METRICS[metric].title}."
    )
    return Prepared(
        space, rows[placed], plan, text_columns, weighting.names, description, tuple(notices),
        extend=extend,
    )  # fmt: skip
