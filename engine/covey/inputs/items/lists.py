"""Items from a list of pairs, or from a basket on each line."""

from dataclasses import replace

import numpy as np
import polars as pl

from covey.core.arrays import Floats, Ints
from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.notice import Notice
from covey.core.wording import listed
from covey.data.categories import levels_of
from covey.data.dataset import Dataset
from covey.inputs.counts import name_table, numbered, summed
from covey.inputs.pairs import AMOUNTS, listed_names, names_in, pair_columns
from covey.inputs.ragged import Lists


def items_of(read: Dataset) -> Dataset:
    if len(read.table.columns) < 2:
        raise CoveyError(
            tr(
                "To open {file} as items, it needs two columns: each item and one of its features.",
                file=read.name,
            )
        )
    first, second, counted = pair_columns(read, "items", AMOUNTS)
    lines, goods = listed_names(first, second)
    rows, names = numbered(names_in(first).gather(lines))
    columns, features, merged = _numbered_items(goods)
    size = tr(
        "Read as a sparse table of {rows:,} rows ({row}) by {items:,} items ({item}).",
        rows=len(names),
        row=first.name,
        items=len(features),
        item=second.name,
    )
    notices, amounts = [Notice(size, code="read-as"), *merged], np.ones(len(lines))
    if counted and counted.numbers is not None:
        amounts = np.nan_to_num(counted.numbers[lines], nan=1)
        notices.append(
            Notice(tr("Amounts are taken from {column}.", column=counted.name), code="item-amounts")
        )
    whole = (rows >= 0) & (columns >= 0)
    if broken := int((~whole).sum()):
        text = trn(
            "Left out: {count} line with half of the pair empty.",
            "Left out: {count} lines with half of the pair empty.",
            broken,
        )
        notices.append(Notice(text, code="half-pairs"))
    cells = rows[whole], columns[whole], amounts[whole]
    return _as_items(read, names.alias(first.name), features, cells, notices)


def baskets_of(lists: Lists) -> Dataset:
    cells = lists.cells.with_columns(pl.col("line").rank("dense") - 1)
    names = (cells["line"].unique(maintain_order=True) + 1).cast(pl.String)
    if lists.keyed:
        first = pl.col("line").is_first_distinct()
        names, cells = cells.filter(first)["name"], cells.filter(~first)
    columns, features, merged = _numbered_items(cells["name"])
    size = tr(
        "Read as {rows:,} baskets, one on each line, of {items:,} different items.",
        rows=len(names),
        items=len(features),
    )
    filled = cells["line"].to_numpy(), columns, np.ones(len(cells))
    return _as_items(
        lists.read, names.alias("row"), features, filled, [Notice(size, code="read-as"), *merged]
    )


def _numbered_items(goods: pl.Series) -> tuple[Ints, pl.Series, list[Notice]]:
    """As in a category, spellings that differ only in case or spacing are one."""
    levels = levels_of(goods, goods.is_null().to_numpy())
    usual = pl.Series([*levels.names, None], dtype=pl.String).gather(levels.codes)
    pairs = [tr("“{spelling}” as “{name}”", spelling=a, name=b) for a, b in levels.merged]
    text = tr("Different spellings count as one item: {pairs}.", pairs=listed(pairs, 3))
    return *numbered(usual), [Notice(text, code="merged-spellings")] if pairs else []


def _as_items(
    read: Dataset,
    names: pl.Series,
    features: pl.Series,
    cells: tuple[Ints, Ints, Floats],
    notices: list[Notice],
) -> Dataset:
    return replace(
        read,
        kind="items",
        table=name_table(names.name, names, notices),
        matrix=summed(*cells, (len(names), len(features))),
        feature_names=tuple(features),
        reading=replace(read.reading, kind="items"),
    )
