"""Recognising a row that was clustered by a hash of its cells."""

import hashlib
from collections.abc import Iterable

import numpy as np
import polars as pl

from covey.core.arrays import Array, Ints
from covey.core.clustering import UNPLACED
from covey.data.dataset import Dataset
from covey.data.table import Column
from covey.prepare.matching import matching_columns
from covey.runs.recipe import Run

_ODD = np.uint64(0x9E3779B97F4A7C15)


def row_hashes(run: Run, dataset: Dataset) -> Array | None:
    """Of the cells that the run goes by. Projects keep these, so the formula may never change."""
    names = set(run.prepared.columns)
    if dataset.matrix is not None or not names:
        return None
    choices = [each.choice for each in run.prepared.plan if each.name in names]
    hashes = np.zeros(len(dataset), np.uint64)
    for column in matching_columns(dataset, choices).values():
        hashes ^= _cell_hashes(column)
        hashes ^= hashes >> np.uint64(31)
        hashes *= _ODD
    return hashes


def twin_labels(known: Array, labels: Ints, hashes: Array) -> Ints:
    """For each of `hashes`, the commonest label of clustered rows with it, or `UNPLACED`."""
    rows = np.flatnonzero(np.isin(known, hashes) & (labels != UNPLACED))
    twins = pl.DataFrame({"hash": known[rows], "label": labels[rows]})
    counts = twins.group_by("hash", "label").len().sort("len", "label", descending=[True, False])
    usual = counts.unique("hash", keep="first")
    found = pl.DataFrame({"hash": hashes}).join(usual, "hash", "left", maintain_order="left")
    return found["label"].fill_null(UNPLACED).to_numpy(writable=True)


def _cell_hashes(column: Column) -> Array:
    if column.type == "category":
        return np.take(_text_hashes([*column.levels, ""]), np.asarray(column.codes))
    if column.type in ("number", "date"):
        numbers = np.where(column.missing, np.inf, np.asarray(column.numbers) + 0.0)
        return numbers.view(np.uint64)
    return _text_hashes(column.series().fill_null(""))


def _text_hashes(texts: Iterable[str]) -> Array:
    digests = (hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u8")
