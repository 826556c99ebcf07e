"""A file of rows and columns, and the ways of seeing it that kinds of input ask about."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.options import Kind, ReadOptions
from covey.data.reading import read_lines, read_table
from covey.inputs import pairs, ragged, squares

_WIDE = 200


@dataclass(frozen=True, eq=False)
class Readings:
    source: Path | bytes
    options: ReadOptions
    monitor: Monitor

    @cached_property
    def table(self) -> Dataset:
        return read_table(self.source, self.options, self.monitor)

    @cached_property
    def matrix(self) -> tuple[Dataset, squares.Square, Kind | None] | None:
        """As things against themselves, with the kind that its cells suggest."""
        if self._uneven_lists:
            return None
        for reading in self._as_matrix():
            square = squares.square_in(reading)
            if square and (kind := squares.kind_of(square)):
                return reading, square, kind
        square = squares.square_in(self.table) if self.options.kind else None
        return square and (self.table, square, None)

    @cached_property
    def pairs(self) -> Dataset:
        """Where every cell is a name, only their meaning tells which lines are not pairs."""
        read, options = self.table, self.options
        if options.kind and len(read.table.columns) == 1 and options.separator is None:
            options = replace(options, separator=ragged.separator_within(read) or "space")
            read = self.again(options)
        given = options
        width, meant = len(read.table.columns), options.kind or pairs.is_called_edges(read)
        if options.header is not None or width < 2 or (width > 3 and not meant):
            return read
        skipped = read.reading.skip or 0
        if read.reading.header == 0:
            if pairs.names_pairs([column.texts([0])[0] for column in read.table.columns]):
                options = replace(options, header=skipped + 1)
        elif pairs.lost_first_pair(read):
            options = replace(options, header=0, skip=(read.reading.header or 1) - 1)
        read = read if options is given else self.again(options)
        # A first or last line with no weight is short, as a title or a footnote is.
        for end in ("skip", "footer"):
            if getattr(read.reading, end) and getattr(self.options, end) is None:
                change: dict[str, Any] = {"header": read.reading.header, end: 0}
                longer = self.again(wider := replace(options, **change))
                added = len(longer) - len(read)
                rows = slice(0, added) if end == "skip" else slice(len(read), None)
                if added > 0 and pairs.are_pairs_too(longer, rows, read):
                    read, options = longer, wider
        return read

    @cached_property
    def lists(self) -> ragged.Lists | None:
        """As lines of any length: a node and its neighbours, or the goods in a basket."""
        if self._uneven_lists:
            return self._uneven_lists
        options, read = self.options, self.table
        if not (options.kind or ragged.may_be_lists(read)):
            return None
        if pairs.has_pair_headings(read) and not ragged.has_spare_cells(read):
            return None
        whole = replace(
            options, header=options.header or 0, skip=options.skip or 0, footer=options.footer or 0
        )
        separator = options.separator or ragged.separator_within(read)
        if options.kind and len(read.table.columns) == 1:
            separator = separator or "space"
        is_wide = len(read.table.columns) > _WIDE
        if (is_wide or separator != options.separator) and (
            lines := self._lines(separator, is_wide)
        ):
            found = ragged.uneven_lists(*lines, options.kind, options.header is None)
            if found or is_wide:  # too wide to be read as a table once more
                return found
        read = self.again(replace(whole, separator=separator))
        return ragged.lists_in(read, options.kind, may_have_header=options.header is None)

    @cached_property
    def shape(self) -> Kind | None:
        """The kind that the arrangement of its cells suggests, if any."""
        if self.matrix and self.matrix[2]:
            return self.matrix[2]
        return self.lists.kind if self.lists else pairs.kind_of_pairs(self.pairs)

    def again(self, options: ReadOptions) -> Dataset:
        return read_table(self.source, options, self.monitor.quiet())

    @cached_property
    def _uneven_lists(self) -> ragged.Lists | None:
        """Lists that are told without reading them as a table first."""
        options, lines = self.options, self._lines(self.options.separator)
        return lines and ragged.uneven_lists(*lines, options.kind, options.header is None)

    def _lines(
        self, separator: str | None, even_too: bool = False
    ) -> tuple[Dataset, pl.DataFrame] | None:
        given = self.options
        if given.kind not in (None, "edges", "items") or given.header or given.skip or given.footer:
            return None
        return read_lines(self.source, replace(given, separator=separator), self.monitor, even_too)

    def _as_matrix(self) -> Iterator[Dataset]:
        """Readings to try. A triangle's short lines look like titles or footnotes at first."""
        read, options = self.table, self.options
        yield read
        rows, columns = len(read), len(read.table.columns)
        cut_short = (read.reading.header or 0) > 1 or read.reading.skip or read.reading.footer
        if abs(rows - columns) <= 3 or (cut_short and rows <= columns <= 10 * rows):
            for header in (0, 1) if options.header is None else (options.header,):
                whole = replace(
                    options, header=header, skip=options.skip or 0, footer=options.footer or 0
                )
                try:
                    yield self.again(whole)
                except CoveyError:
                    continue
