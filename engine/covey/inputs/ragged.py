"""Lines of any length: a node and its neighbours, or the goods in a basket."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from covey.data.dataset import Dataset
from covey.data.options import Kind
from covey.data.table import Table
from covey.inputs.pairs import is_called_edges, names_in

_SAMPLE, _SAMPLED_COLUMNS = 1000, 40
_FEWEST_LINES = 5
_LONGEST_NAME = 60
_MEMBER = r"item|product|article|good|sku|neighbou?r|friend|contact|link|target|tag"
_HEADING = re.compile(rf"({_MEMBER})s?[\W_]*\d*", re.IGNORECASE)


class Lists(NamedTuple):
    read: Dataset
    kind: Kind
    cells: pl.DataFrame
    """The `line`, `place` and `name` of every filled cell, line by line."""
    keyed: bool
    """Whether each line starts with a name of its own."""


def may_be_lists(read: Dataset) -> bool:
    """A quick look, to spare an ordinary table a second reading."""
    columns = [each.take(slice(0, _SAMPLE)) for each in read.table.columns[:_SAMPLED_COLUMNS]]
    if len(columns) == 1:
        return separator_within(read) is not None
    if any(each.numbers is not None and (each.numbers % 1 > 0).any() for each in columns):
        return False
    cut = (read.reading.header or 0) > 1 or read.reading.skip or read.reading.footer
    uneven = cut or columns[-1].missing.any() or len(read.table.columns) > len(columns)
    return bool(uneven) and _are_sets(_cells(Table(tuple(columns))))


def has_spare_cells(read: Dataset) -> bool:
    """Whether the third column holds the second's kind of names, as neighbours' do."""
    columns = [
        names_in(each.take(slice(0, _SAMPLE))).drop_nulls() for each in read.table.columns[:3]
    ]
    if len(columns) < 3 or read.table.columns[2].numbers is not None:
        return False
    return _share_in(columns[2], pl.concat(columns[:2])) >= 0.5


def separator_within(read: Dataset) -> str | None:
    """What parts the names, where lines differ too much in length to have been split."""
    if len(read.table.columns) > 1:
        return None
    lines = read.table.columns[0].take(slice(0, _SAMPLE)).series().drop_nulls()
    marks = {
        "tab": r"\t",
        ";": r";\S",
        ",": r",\S",
        "|": r"\|",
        "space": r"^\S*\d\S*( +\S*\d\S*)+ *$",
    }
    found = (
        name for name, mark in marks.items() if 2 * lines.str.contains(mark).sum() > len(lines)
    )
    return next(found, None)


def lists_in(read: Dataset, wanted: Kind | None, may_have_header: bool) -> Lists | None:
    """`read` has every line of the file. None if it is a list of pairs, or a table."""
    return _lists(read, _cells(read.table), wanted, may_have_header)


def uneven_lists(
    read: Dataset, cells: pl.DataFrame, wanted: Kind | None, may_have_header: bool
) -> Lists | None:
    """The same, from the cells of `read_lines`. None also for measurements or a matrix's half."""
    cells = cells.with_columns(pl.col("name").str.strip_chars()).filter(pl.col("name") != "")
    lines, widest = cells.select(pl.col("line").n_unique(), pl.col("place").max()).row(0)
    if not lines or (abs(lines - widest) <= 3 and len(cells) >= 0.4 * lines**2):
        return None
    if cells["name"].str.contains(r"^[-+]?\d*[.,]\d+$").sum() > 0.05 * len(cells):
        return None
    return _lists(read, cells, wanted, may_have_header)


def _lists(
    read: Dataset, cells: pl.DataFrame, wanted: Kind | None, may_have_header: bool
) -> Lists | None:
    cells = _without_title(_without_comments(cells.filter(~pl.col("name").str.starts_with("```"))))
    headed = may_have_header and _has_headings(cells)
    top = cells.filter(pl.col("line") == pl.col("line").min())["name"]
    if headed:
        cells = cells.filter(pl.col("line") > pl.col("line").min())
    cells = _with_keys_apart(cells)
    widths = cells.group_by("line").len()["len"].to_numpy()
    keys, seconds, later = (
        cells.filter(test)["name"]
        for test in (pl.col("place") == 0, pl.col("place") == 1, pl.col("place") > 1)
    )
    if later.is_empty():
        return None
    members, unique = pl.concat((seconds, later)), keys.n_unique() == len(keys)
    numeric = bool(later.str.contains(r"^[-+\d.,eE]+$").all())
    lengths, known = len(np.unique(widths)), _share_in(later, pl.concat((keys, seconds)))
    # A weight is a number too, and a small one may happen to be a node's.
    weighted = numeric and (widths.max() == 3 or lengths == 1) and not (unique and widths.max() > 3)
    if weighted or not (known >= 0.5 or (lengths >= 3 and _are_sets(cells) and unique)):
        return None
    nodes = unique and _share_in(members, keys) >= 0.5
    if wanted is None:
        titled = headed and not any(_HEADING.fullmatch(name) for name in top)
        short = members.str.len_chars().to_numpy().mean() < _LONGEST_NAME
        plain = lengths >= 3 and len(widths) >= _FEWEST_LINES and known >= 0.5 and short
        if titled or not (plain and _are_sets(cells)):
            return None
        wanted = "edges" if nodes or is_called_edges(read) else "items"
    return Lists(read, wanted, cells, unique and (nodes or _share_in(keys, members) < 0.1))


def _cells(table: Table) -> pl.DataFrame:
    frames = [
        names_in(column)
        .to_frame("name")
        .with_row_index("line")
        .drop_nulls()
        .with_columns(place=place)
        for place, column in enumerate(each for each in table.columns if not each.part_of)
    ]
    return pl.concat(frames).sort("line", maintain_order=True)


def _without_comments(cells: pl.DataFrame) -> pl.DataFrame:
    """Lines that start with # or %, unless later names do too, as hashtags would."""
    marked = cells.filter((pl.col("place") == 0) & pl.col("name").str.contains(r"^[#%]"))
    if cells["name"].str.contains(r"^[#%]").sum() > 2 * len(marked):
        return cells
    return cells.join(marked, on="line", how="anti", maintain_order="left")


def _without_title(cells: pl.DataFrame) -> pl.DataFrame:
    """Lines of one cell that is found nowhere else, above the only empty line near the top."""
    lines = cells["line"].unique(maintain_order=True).head(10).to_numpy()
    gaps = np.flatnonzero(np.diff(lines) > 1)
    if len(gaps) != 1 or gaps[0] > 2:
        return cells
    on_top = pl.col("line") <= lines[gaps[0]]
    top, rest = cells.filter(on_top), cells.filter(~on_top)
    return rest if len(top) == gaps[0] + 1 and not _share_in(top["name"], rest["name"]) else cells


def _with_keys_apart(cells: pl.DataFrame) -> pl.DataFrame:
    """Where lines are written like `a: b, c`, the first cell holds two names."""
    first = pl.col("place") == 0
    keyed = cells.filter(first)["name"].str.contains(r":(\s|$)")
    if keyed.sum() < 0.9 * len(keyed):
        return cells
    names = pl.col("name").str.replace(r":(\s+|$)", "\n").str.split("\n")
    parted = cells.with_columns(pl.when(first).then(names).otherwise(pl.concat_list("name")))
    parted = parted.explode("name").filter(pl.col("name") != "")
    return parted.with_columns(place=pl.int_range(pl.len()).over("line"))


def _are_sets(cells: pl.DataFrame) -> bool:
    """Whether lines are filled from the left and seldom name anything twice, unlike answers."""
    lines = cells.group_by("line").agg(
        packed=pl.col("place").max() + 1 == pl.len(), different=pl.col("name").n_unique()
    )
    packed = lines["packed"].sum() >= 0.98 * len(lines)
    return bool(packed and lines["different"].sum() >= 0.9 * len(cells))


def _has_headings(cells: pl.DataFrame) -> bool:
    """Headings are found on no other line, and are not spelled as the names below them are."""
    on_top = pl.col("line") == pl.col("line").min()
    top, rest = cells.filter(on_top)["name"], cells.filter(~on_top)["name"]
    if len(top) < 2 or _share_in(top, rest):
        return False
    shapes = [each.str.replace_all(r"\d+", "0") for each in (top, rest.head(_SAMPLE))]
    return any(_HEADING.fullmatch(name) for name in top) or not _share_in(*shapes)


def _share_in(names: pl.Series, others: pl.Series) -> float:
    return float(names.is_in(others.implode()).sum()) / max(len(names), 1)
