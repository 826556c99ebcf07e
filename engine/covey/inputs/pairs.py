"""Lists of pairs: the two ends of a link, or an item and one of its features."""

import re

import numpy as np
import polars as pl

from covey.core.arrays import Floats
from covey.core.errors import CoveyError
from covey.data.dataset import Dataset
from covey.data.names import words_in
from covey.data.options import Kind
from covey.data.table import Column, Table

EDGE_SUFFIXES = (".edges", ".edgelist", ".ncol")

_FILLERS = {"id", "no", "nr", "number", "name", "code", "node", "vertex", "description"}
_ENDS = {
    ("source", "target"), ("from", "to"), ("src", "dst"), ("src", "dest"), ("ego", "alter"),
    ("source", "destination"), ("sender", "receiver"), ("sender", "recipient"),
    ("follower", "followee"),
}  # fmt: skip
_NODES = {"node", "vertex", "id", "user", "person", "actor", "author", "protein", "character"}
_HOLDERS = {
    "paper", "citing", "article", "document", "doc", "shopper", "customer", "user", "member",
    "basket", "order", "transaction", "invoice", "receipt", "item",
}  # fmt: skip
_FEATURES = {
    "cites", "cited", "citation", "reference", "product", "item", "sku", "bought", "purchase",
    "feature", "tag", "keyword", "word", "term", "movie",
}  # fmt: skip
AMOUNTS = {
    "weight",
    "w",
    "count",
    "n",
    "quantity",
    "qty",
    "strength",
    "frequency",
    "freq",
    "rating",
}
LENGTHS = {"distance", "dist", "length", "km", "miles", "cost"}
STAMPS = {"id", "time", "timestamp", "year", "date", "type"}
_GEPHI = {"source", "target", "type", "id", "label", "weight", "timeset", "kind"}
_SAMPLE = 50_000
_FEWEST_UNNAMED = 5


def names_pairs(names: list[str]) -> bool:
    """Whether these are the headings of a list of links or of items."""
    return len(names) > 1 and bool(_kind_named(names[0], names[1]))


def lost_first_pair(read: Dataset) -> bool:
    """Whether the line taken for headings is really a link or an item."""
    columns = read.table.columns
    if read.reading.header == 0 or len(columns) not in (2, 3) or names_pairs(read.table.names):
        return False
    seen = pl.concat([_head(column) for column in columns[:2]])
    shapes = [re.sub(r"\d+", "0", column.name) for column in columns[:2]]
    alike = seen.head(100).str.replace_all(r"\d+", "0").is_in(shapes).any()
    return bool(alike or seen.is_in(read.table.names[:2]).any())


def kind_of_pairs(read: Dataset) -> Kind | None:
    """Edges, items, or None for a table that merely has few columns."""
    table = read.table
    if len(table.columns) < 2:
        return None
    if len(table.columns) > 3:
        lowered = {name.casefold() for name in table.names}
        return "edges" if {"source", "target"} <= lowered <= _GEPHI else None
    first, second, *rest = table.columns
    if not all(map(_could_name, (first, second))) or any(each.numbers is None for each in rest):
        return None
    pairs = pl.DataFrame({"a": _head(first), "b": _head(second)}).drop_nulls()
    rows, lefts, rights = len(pairs), pairs["a"].n_unique(), pairs["b"].n_unique()
    nodes, different = pl.concat((pairs["a"], pairs["b"])).n_unique(), pairs.n_unique()
    common, loops = lefts + rights - nodes, int((pairs["a"] == pairs["b"]).sum())
    named = _kind_named(first.name, second.name)
    hinted = bool({"edges", "edge", "edgelist", "links"} & set(words_in(read.name)))
    if named == "edges" or (hinted and not named):
        two_sided = nodes < 2 * rows and (min(lefts, rights) > 2 or different == rows)
        return "edges" if nodes > 2 and (common or two_sided) else None
    if named == "items":
        counts = not rest or is_called(rest[0], AMOUNTS)
        return "items" if counts and 1 < lefts < rows and rights > 1 else None
    if rows < _FEWEST_UNNAMED or different < 0.8 * rows:
        return None
    if first.numbers is not None or second.numbers is not None:
        whole = read.reading.header == 0 and not loops and different == rows and common > 0
        return "edges" if whole and _numbered_like_nodes(first, second, nodes) else None
    if common >= 0.3 * min(lefts, rights):
        return "edges" if loops <= 0.1 * rows and nodes >= _FEWEST_UNNAMED else None
    repeats = _FEWEST_UNNAMED <= lefts <= 0.67 * rows and _FEWEST_UNNAMED <= rights <= 0.8 * rows
    sparse = different <= 0.6 * lefts * rights
    return "items" if repeats and sparse and (not rest or is_called(rest[0], AMOUNTS)) else None


def pair_columns(read: Dataset, kind: Kind, meaning: str) -> tuple[Column, Column, list[Column]]:
    """The pair's two columns, by their headings or else the first two, and the other numbers."""
    table: Table = read.table
    if len(table.columns) < 2:
        raise CoveyError(f"To open {read.name} as {kind}, it needs two columns: {meaning}.")
    few = table.columns[:20]
    named = [(a, b) for a in few for b in few if a is not b and _kind_named(a.name, b.name) == kind]
    first, second = named[0] if named else table.columns[:2]
    rest = [each for each in few if each not in (first, second) and each.type != "date"]
    return first, second, [each for each in rest if each.numbers is not None]


def _kind_named(first: str, second: str) -> Kind | None:
    left, right = words_in(first), words_in(second)
    stems = [[word for word in words if word not in _FILLERS] for words in (left, right)]
    if all(stems):
        a, b = stems[0][0], stems[1][0]
        if (a, b) in _ENDS and stems[0][1:] == stems[1][1:] == []:
            return "edges"
        if a != b and a in _HOLDERS and {b, b.removesuffix("s")} & _FEATURES:
            return "items" if {*stems[0][1:], *stems[1][1:]} <= _HOLDERS | _FEATURES else None
    twins = left[:-1] == right[:-1] and bool(_NODES.intersection(left[:-1]))
    return "edges" if twins and (left[-1], right[-1]) in (("1", "2"), ("a", "b")) else None


def is_called(column: Column, words: set[str]) -> bool:
    return bool(words.intersection(words_in(column.name)))


def amounts_in(column: Column) -> Floats:
    assert column.numbers is not None
    return column.numbers


def names_in(column: Column) -> pl.Series:
    return column.series().str.strip_chars().replace("", None)


def _head(column: Column) -> pl.Series:
    return names_in(column.take(slice(0, _SAMPLE)))


def _could_name(column: Column) -> bool:
    if column.type == "date":
        return False
    if column.numbers is not None:
        return not (column.numbers[:_SAMPLE] % 1 > 0).any()
    lengths = column.take(slice(0, 1000)).series().str.len_chars().drop_nulls().to_numpy()
    return bool(len(lengths) and lengths.mean() < 120)


def _numbered_like_nodes(first: Column, second: Column, nodes: int) -> bool:
    """Whole-number coordinates neither use every number from 0 or 1 nor come in such order."""
    if first.numbers is None or second.numbers is None:
        return False
    a, b = first.numbers[:_SAMPLE], second.numbers[:_SAMPLE]
    lowest, highest = min(a.min(), b.min()), max(a.max(), b.max())
    filled = lowest in (0, 1) and (nodes >= 0.95 * (highest - lowest + 1) or len(first) > _SAMPLE)
    steps = np.diff(a)
    listed = (steps >= 0).all() and (steps == 0).any() and len(a) >= 4 * _FEWEST_UNNAMED
    return bool(filled and ((a < b).all() or (a > b).all() or listed))
