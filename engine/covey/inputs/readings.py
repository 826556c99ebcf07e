"""A file of rows and columns, and the ways of seeing it that kinds of input ask about."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.options import Kind, ReadOptions
from covey.data.reading import read_table
from covey.inputs import pairs, squares


@dataclass(frozen=True, eq=False)
class Readings:
    source: Path | bytes
    options: ReadOptions
    monitor: Monitor
    table: Dataset

    @cached_property
    def matrix(self) -> tuple[Dataset, squares.Square, Kind | None] | None:
        """As things against themselves, with the kind that its cells suggest."""
        for reading in self._as_matrix():
            square = squares.square_in(reading)
            if square and (kind := squares.kind_of(square)):
                return reading, square, kind
        square = squares.square_in(self.table) if self.options.kind else None
        return square and (self.table, square, None)

    @cached_property
    def pairs(self) -> Dataset:
        """Where every cell is a name, only their meaning tells if the first line is a header."""
        read, options = self.table, self.options
        if options.header is not None or len(read.table.columns) not in (2, 3) or not len(read):
            return read
        if read.reading.header == 0:
            first = [column.texts([0])[0] for column in read.table.columns]
            header = (read.reading.skip or 0) + 1 if pairs.names_pairs(first) else None
            changed = replace(options, header=header)
        else:
            header = 0 if pairs.lost_first_pair(read) else None
            changed = replace(options, header=header, skip=(read.reading.header or 1) - 1)
        return read if header is None else self.again(changed)

    @cached_property
    def shape(self) -> Kind | None:
        """The kind that the arrangement of its cells suggests, if any."""
        return (self.matrix and self.matrix[2]) or pairs.kind_of_pairs(self.pairs)

    def again(self, options: ReadOptions) -> Dataset:
        return read_table(self.source, options, self.monitor.quiet())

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
