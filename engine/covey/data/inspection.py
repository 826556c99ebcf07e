"""How a file was read, as plain values."""

from dataclasses import asdict
from typing import Any

import numpy as np

from covey.data.dataset import Dataset
from covey.data.table import Column


def inspection(dataset: Dataset) -> dict[str, Any]:
    """What `covey inspect --json` prints."""
    return {
        "name": dataset.name,
        "kind": dataset.kind,
        "rows": len(dataset),
        "columns": [_described(column) for column in dataset.table.columns],
        "notices": [notice.text for notice in dataset.notices],
        "reading": asdict(dataset.reading),
        "sheets": list(dataset.sheets),
    }


def _described(column: Column) -> dict[str, Any]:
    facts: dict[str, Any] = {
        "name": column.name,
        "type": column.shown_type,
        "missing": int(column.missing.sum()),
    }
    if column.type == "number" and column.numbers is not None:
        present = column.numbers[~column.missing]
        # Dividing first keeps the sum of very large values finite.
        scale = 2.0**64 if np.abs(present).max(initial=0) > 1e290 else 1.0
        facts["mean"] = float((present / scale).mean() * scale) if len(present) else None
    if column.levels:
        facts["levels"] = len(column.levels)
    if column.shown_type != column.type:
        facts["order"] = list(column.levels)
    notes = {
        "part_of": column.part_of,
        "unit": column.unit,
        "description": column.description,
        "reason": column.reason,
    }
    return facts | {key: text for key, text in notes.items() if text}
