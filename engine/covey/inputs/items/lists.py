"""Items from a list of pairs."""

from dataclasses import replace

import numpy as np

from covey.core.notice import Notice
from covey.core.wording import counted
from covey.data.dataset import Dataset
from covey.inputs.counts import name_table, numbered, summed
from covey.inputs.pairs import AMOUNTS, STAMPS, amounts_in, is_called, names_in, pair_columns


def items_of(read: Dataset) -> Dataset:
    first, second, rest = pair_columns(read, "items", "each item and one of its features")
    (rows, names), (columns, features) = numbered(names_in(first)), numbered(names_in(second))
    size = f"{counted(len(names), 'row')} ({first.name}) by {len(features):,} items ({second.name})"
    notices = [Notice(f"Read as a sparse table of {size}.")]
    amounts = np.ones(len(read))
    chosen = [each for each in rest if is_called(each, AMOUNTS)]
    if not chosen and len(read.table.columns) == 3:
        chosen = [each for each in rest if not is_called(each, STAMPS)]
    if chosen:
        amounts = np.nan_to_num(amounts_in(chosen[0]), nan=1)
        notices.append(Notice(f"Amounts are taken from {chosen[0].name}."))
    whole = (rows >= 0) & (columns >= 0)
    if broken := int((~whole).sum()):
        notices.append(Notice(f"Left out: {counted(broken, 'line')} with half of the pair empty."))
    return replace(
        read,
        kind="items",
        table=name_table(first.name, names, notices),
        matrix=summed(rows[whole], columns[whole], amounts[whole], (len(names), len(features))),
        feature_names=tuple(features),
        reading=replace(read.reading, kind="items"),
    )
