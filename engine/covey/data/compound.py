"""Codes that share one column, as Eurostat's `unit,sex,geo\\time` do."""

from dataclasses import replace

import numpy as np

from covey.data.categories import levels_of
from covey.data.table import Column


def key_parts(column: Column) -> list[Column]:
    """A column for each code that the name lists; nothing unless every cell has them all."""
    listed, slash, _ = column.name.partition("\\")
    names = listed.split(",")
    if not slash or len(names) < 2 or column.type not in ("identifier", "category", "text"):
        return []
    cells = column.series().str.split(",")
    if not (cells.list.len() == len(names)).all():
        return []
    parts = []
    for place, name in enumerate(names):
        texts = cells.list.get(place, null_on_oob=True)
        levels = levels_of(texts, np.asarray(texts.is_null().to_numpy()))
        part = Column(name.strip(), "category", texts, levels.codes < 0, part_of=column.name)
        parts.append(replace(part, codes=levels.codes, levels=levels.names))
    return parts
