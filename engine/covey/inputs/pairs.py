"""Lists of pairs: the two ends of a link, or an item and one of its features."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import permutations

import numpy as np
import polars as pl

from covey.core.arrays import Ints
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
    "weight", "w", "count", "n", "quantity", "qty", "strength", "frequency", "freq", "rating",
}  # fmt: skip
LENGTHS = {"distance", "dist", "length", "km", "miles", "cost"}
STAMPS = {"id", "time", "timestamp", "year", "date", "type"}
_GEPHI = {"source", "target", "type", "id", "label", "weight", "timeset", "kind"}
_MOST_COLUMNS = 20
_SAMPLE = 50_000
_FEWEST_UNNAMED = 5


def has_pair_headings(read: Dataset) -> bool:
    return _named_pair(read.table) is not None


def names_pairs(names: list[str]) -> bool:
    """Whether these are the headings of a list of links or of items."""
    return len(names) > 1 and bool(_kind_named(names[0], names[1]))


def lost_first_pair(read: Dataset) -> bool:
    """Whether the line taken for headings is really a link or an item."""
    columns = read.table.columns
    if read.reading.header == 0 or _named_pair(read.table):
        return False
    seen = pl.concat([_head(column) for column in columns[:2]])
    shapes = [re.sub(r"\d+", "0", column.name) for column in columns[:2]]
    alike = seen.head(100).str.replace_all(r"\d+", "0").is_in(shapes).any()
    return bool(alike or seen.is_in(read.table.names[:2]).any())


def are_pairs_too(longer: Dataset, rows: slice, read: Dataset) -> bool:
    """Whether each of these lines of a longer reading names something that `read` has."""
    known = pl.concat([names_in(each) for each in read.table.columns[:2]]).implode()
    found = [names_in(each.take(rows)).is_in(known) for each in longer.table.columns[:2]]
    return bool((found[0].fill_null(False) | found[-1].fill_null(False)).all())


def is_called_edges(read: Dataset) -> bool:
    """Whether the file's name says that it lists links."""
    return bool({"edges", "edge", "edgelist", "links", "ncol"} & set(words_in(read.name)))


def kind_of_pairs(read: Dataset) -> Kind | None:
    """Edges, items, or None for a table that merely has few columns."""
    columns = read.table.columns
    if not 2 <= len(columns) <= _MOST_COLUMNS:
        return None
    first, second = _named_pair(read.table, "edges") or columns[:2]
    if not (_could_name(first) and _could_name(second)):
        return None
    pairs = _Pairs(read, first, second)
    return next(decide(pairs) for applies, decide in _RULES if applies(pairs))


class _Pairs:
    """What the first lines show of two columns that may be a pair."""

    def __init__(self, read: Dataset, first: Column, second: Column) -> None:
        self.read, self.first, self.second = read, first, second
        self.rest = [each for each in read.table.columns if each not in (first, second)]
        self.named = _kind_named(first.name, second.name)
        both = pl.DataFrame({"a": _head(first), "b": _head(second)}).drop_nulls()
        self.rows, self.different = len(both), both.n_unique()
        self.lefts, self.rights = both["a"].n_unique(), both["b"].n_unique()
        self.nodes = pl.concat((both["a"], both["b"])).n_unique()
        self.common = self.lefts + self.rights - self.nodes
        self.loops = int((both["a"] == both["b"]).sum())

    def called_links(self) -> bool:
        return self.named == "edges" or (is_called_edges(self.read) and not self.named)

    def called_items(self) -> bool:
        return self.named == "items"

    def has_more_than_amounts(self) -> bool:
        return len(self.rest) > 1 or any(each.numbers is None for each in self.rest)

    def few_or_repeated(self) -> bool:
        return self.rows < _FEWEST_UNNAMED or self.different < 0.8 * self.rows

    def numeric(self) -> bool:
        return self.first.numbers is not None or self.second.numbers is not None

    def share_names(self) -> bool:
        return self.common >= 0.3 * min(self.lefts, self.rights)

    def as_called_links(self) -> Kind | None:
        two_sided = self.nodes < 2 * self.rows and (
            min(self.lefts, self.rights) > 2 or self.different == self.rows
        )
        linked = bool(self.common or two_sided)
        if self.has_more_than_amounts() and not is_called_edges(self.read):
            # Journeys go from and to as well, but come with several measurements.
            names = {name.casefold() for name in self.read.table.names}
            measures = [each for each in self.rest if each.type == "number"]
            few = sum(not is_called(each, STAMPS) for each in measures) < 2
            gephi = {"source", "target"} <= names
            linked = (gephi and names <= _GEPHI) or (self.share_names() and (few or gephi))
        return "edges" if self.nodes > 2 and linked else None

    def as_called_items(self) -> Kind | None:
        return (
            "items" if self._counted() and 1 < self.lefts < self.rows and self.rights > 1 else None
        )

    def as_numbered_links(self) -> Kind | None:
        whole = self.read.reading.header == 0 and not self.loops and self.different == self.rows
        numbered = (
            whole and self.common and _numbered_like_nodes(self.first, self.second, self.nodes)
        )
        return "edges" if numbered else None

    def as_named_links(self) -> Kind | None:
        return "edges" if self.loops <= 0.1 * self.rows and self.nodes >= _FEWEST_UNNAMED else None

    def as_sparse_items(self) -> Kind | None:
        repeats = self.lefts <= 0.67 * self.rows and self.rights <= 0.8 * self.rows
        varied = min(self.lefts, self.rights) >= _FEWEST_UNNAMED
        sparse = self.different <= 0.6 * self.lefts * self.rights
        return "items" if repeats and varied and sparse and self._counted() else None

    def _counted(self) -> bool:
        return all(is_called(each, AMOUNTS) for each in self.rest)


# The first rule that applies decides.
_RULES: tuple[tuple[Callable[[_Pairs], bool], Callable[[_Pairs], Kind | None]], ...] = (
    (_Pairs.called_links, _Pairs.as_called_links),
    (_Pairs.has_more_than_amounts, lambda _: None),
    (_Pairs.called_items, _Pairs.as_called_items),
    (_Pairs.few_or_repeated, lambda _: None),
    (_Pairs.numeric, _Pairs.as_numbered_links),
    (_Pairs.share_names, _Pairs.as_named_links),
    (lambda _: True, _Pairs.as_sparse_items),
)


def pair_columns(
    read: Dataset, kind: Kind, amounts: set[str]
) -> tuple[Column, Column, Column | None]:
    """The pair's columns, by their headings or else the first two; and that of its amounts."""
    columns = [each for each in read.table.columns if not each.part_of]
    first, second = _named_pair(Table(tuple(columns)), kind) or columns[:2]
    rest = [each for each in columns[:_MOST_COLUMNS] if each not in (first, second)]
    numbers = [each for each in rest if each.numbers is not None and each.type != "date"]
    chosen = [each for each in numbers if is_called(each, amounts)]
    # Published lists with no headings give the weight third, and any time after it.
    if not chosen and (len(columns) == 3 or read.reading.header == 0):
        chosen = [each for each in rest[:1] if each in numbers and not is_called(each, STAMPS)]
    if chosen and chosen[0].answers:  # ones and blanks are read as ticks, but a blank is no zero
        blank = names_in(chosen[0]).is_null().to_numpy()
        chosen[0] = replace(
            chosen[0], numbers=np.where(blank, np.nan, np.asarray(chosen[0].numbers))
        )
    return first, second, next(iter(chosen), None)


def listed_names(keys: Column, column: Column) -> tuple[Ints, pl.Series]:
    """Each name with its row. Beside keys that never repeat, cells may be lists such as `a;b`."""
    cells, head = names_in(column), _head(column).drop_nulls()
    for mark in ";|," if column.numbers is None and _head(keys).is_unique().all() else "":
        parts = head.str.split(mark).explode().str.strip_chars()
        lengths = head.str.count_matches(mark, literal=True)
        if (
            lengths.n_unique() > 1
            and len(parts) > 1.2 * len(head)
            and parts.n_unique() <= head.n_unique()
        ):
            frame = cells.str.split(mark).to_frame("name").with_row_index("row").explode("name")
            return frame["row"].to_numpy(), frame["name"].str.strip_chars().replace("", None)
    return np.arange(len(cells)), cells


def _named_pair(table: Table, kind: Kind | None = None) -> tuple[Column, Column] | None:
    for first, second in permutations(table.columns[:_MOST_COLUMNS], 2):
        if (named := _kind_named(first.name, second.name)) and kind in (None, named):
            return first, second
    return None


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
