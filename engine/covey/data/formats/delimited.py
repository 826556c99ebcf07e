"""CSV, TSV and other delimited text."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
import polars as pl

from covey.core.arrays import Ints
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.wording import paragraph, size_in_bytes
from covey.data import limits
from covey.data.cells import Cells
from covey.data.content import Content
from covey.data.formats.separator import chosen_separator, guess_separator, separator_name
from covey.data.grid import Block, CellGrid, grid_of
from covey.data.options import ReadOptions
from covey.data.overlap import overlapped

_BATCH = 3_000_000
_SAMPLE = 200_000
_STAND_IN = "\x1f"
_WIDEST_FOR_POLARS = 300
_BATCHES_AT_ONCE = 3
_UNEVEN = 5
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?=\n)', re.IGNORECASE)


def read_delimited(
    pieces: Iterable[str], lines: int, options: ReadOptions, monitor: Monitor
) -> Content:
    splitter, sample, batches = _begun(pieces, options)
    if splitter.quote not in sample:  # so every line is a row
        cuts = sample.count(splitter.given) if splitter.given.strip(" ") else 0
        limits.check_shape(lines - 1, cuts // max(sample.count("\n"), 1) + 1)
    blocks = overlapped(splitter.jobs(batches), _BATCHES_AT_ONCE)
    grid = grid_of(blocks, lines, monitor)
    return Content(grid, separator=separator_name(splitter.given))


def is_uneven(start: str, options: ReadOptions) -> bool:
    """Whether the first lines have many different lengths, as a table's do not."""
    splitter, _, batches = _begun([start], options)
    widths = np.diff(splitter.cells_in_order(next(batches), True)[1], prepend=0)
    return len(np.unique(widths)) >= _UNEVEN


def read_uneven(pieces: Iterable[str], options: ReadOptions) -> tuple[pl.DataFrame, str]:
    """The `line`, `place` and `name` of each cell, with no line padded; and the separator."""
    splitter, _, batches = _begun(pieces, options)
    names, widths, left, count = [], [], "", 0
    for batch in chain(batches, [""]):
        if text := left + batch:
            unfinished = bool(batch) and len(text) < limits.MOST_LINE_BYTES
            cells, ends, left = splitter.cells_in_order(text, unfinished)
            names.append(cells)
            widths.append(np.diff(ends, prepend=0))
            limits.check_cells(count := count + len(cells))
    lengths = np.concatenate(widths)
    lines = np.repeat(np.arange(len(lengths), dtype=np.uint32), lengths)
    places = np.arange(count) - (np.cumsum(lengths) - lengths)[lines]
    found = pl.DataFrame({"line": lines, "name": pl.concat(names), "place": places})
    return found, separator_name(splitter.given)


def _begun(pieces: Iterable[str], options: ReadOptions) -> tuple["_Splitter", str, Iterator[str]]:
    """What cuts the text, the start that told so, and all its batches."""
    batches = _batches(pieces)
    first = next(batches, "\n")
    if hint := _EXCEL_HINT.match(first):
        first = first[hint.end() :]
    sample = first[: first.find("\n", _SAMPLE) + 1 or None]
    if options.separator is not None:
        separator = chosen_separator(options.separator)
    else:
        separator = hint[1] if hint else guess_separator(sample)
    single_quoted = sample.count(f"'{separator}'") > sample.count("\n") / 2 and '"' not in sample
    splitter = _Splitter(separator, "'" if single_quoted and separator else '"')
    return splitter, sample, chain([first], batches)


def unwrapped(content: Content, options: ReadOptions, monitor: Monitor) -> Content:
    """A CSV that Excel opened with the wrong separator is saved with each line in one cell."""
    grid = content.data
    if not isinstance(grid, CellGrid) or len(grid.columns) != 1 or len(grid.columns[0].kept) < 2:
        return content
    lines = grid.columns[0].kept.head(100).to_list()
    separator = guess_separator("\n".join(lines))
    if options.separator is not None and chosen_separator(options.separator) != separator:
        return content
    is_table = all(separator in line and f"{separator} " not in line for line in lines)
    if separator not in (",", ";", "\t") or not is_table:
        return content
    text = grid.columns[0].series().fill_null("")
    pieces = ("\n".join(text.slice(at, 2000).to_list()) + "\n" for at in range(0, len(text), 2000))
    inner = read_delimited(pieces, len(grid), replace(options, separator=separator), monitor)
    return replace(content, data=inner.data, separator=inner.separator)


class _Splitter:
    """Cuts text into cells.

    polars does so fastest, but only for regular lines. One regular expression does the rest: ragged
    and very wide lines, spaces around quotes, and quotes that are no more than inch signs.
    """

    def __init__(self, separator: str, quote: str) -> None:
        self.quote = q = quote
        self.given = separator
        self._separator = separator if len(separator.encode()) == 1 else _STAND_IN
        self._width = 0
        sign = r" \t" if separator == " " else rf"\x{ord(self._separator):02x}"
        end = r"(?:[ \t]*\n|[ \t]+)" if separator == " " else rf" *[{sign}\n]"
        inside = rf"(?:[^{q}]|{q}{q})*"
        self._regular = rf"\A(?:(?:{q}{inside}{q}|[^{q}{sign}\n]*)[{sign}\n])*\z"
        self._open = rf" *{q}{inside}\z"
        backslashed = rf"(?:[^{q}\\\n]|\\.)*"
        self._closed = rf" *{q}(?:{inside}|{backslashed}){q}{end}"
        self._bare = rf" *[^{sign}\n]*{end}" if separator == " " else rf"[^{sign}\n]*[{sign}\n]"

    def jobs(self, batches: Iterable[str]) -> Iterator[Callable[[], Block]]:
        """For each batch, what is left to do once it is known where the next one starts."""
        left = ""
        for batch in chain(batches, [""]):
            text = left + batch
            if not text:
                return
            if regular := self._regular_lines(text):
                left = ""
                yield partial(_block, *regular)
                continue
            if self._width > _WIDEST_FOR_POLARS and self.quote not in text:
                left = ""
                yield partial(self._unquoted_block, text)
                continue
            unfinished = bool(batch) and len(text) < limits.MOST_LINE_BYTES
            cells, ends, left = self.cells_in_order(text, unfinished)
            if len(ends):
                yield partial(_block, *self._by_column(cells, ends))

    def _unquoted_block(self, text: str) -> Block:
        return _block(*self._by_column(*self.cells_in_order(text, False)[:2]))

    def _regular_lines(self, text: str) -> tuple[pl.Series, int] | None:
        if not 0 < self._width <= _WIDEST_FOR_POLARS or self.given not in (
            "",
            self._separator.strip(" "),
        ):
            return None
        if self.quote in text and not pl.Series([text]).str.contains(self._regular).item():
            return None
        # The added header fixes the width, and keeps polars from taking the text for a zlib stream.
        header = self._separator.join(f"c{index}" for index in range(self._width))
        with suppress(pl.exceptions.PolarsError):  # a longer line
            frame = pl.read_csv(
                f"{header}\n{text}".encode(),
                separator=self._separator,
                quote_char=self.quote,
                infer_schema=False,
                truncate_ragged_lines=False,
            )
            return pl.concat(frame.get_columns()), frame.height
        return None

    def cells_in_order(self, text: str, unfinished: bool) -> tuple[pl.Series, Ints, str]:
        """The cells, where each line's end, and any last line whose quote is yet to be closed."""
        if self.given and self.given != self._separator:
            text = text.replace(self.given, _STAND_IN)
        whole = pl.Series([text])
        if self.quote not in text and self.given != " ":
            lines = whole.str.strip_suffix("\n").str.split("\n")[0].str.split(self._separator)
            return lines.explode(), np.cumsum(lines.list.len().to_numpy(), dtype=np.int64), ""
        choices = [self._closed, *([self._open] if unfinished else []), self._bare]
        cells = whole.str.extract_all("|".join(choices))[0]
        ends = np.flatnonzero(cells.str.ends_with("\n").to_numpy()) + 1
        left = ""
        if unfinished and cells.tail(1).str.contains(rf"\A{self._open}").item():
            ends = ends[:-1]
            done = int(ends[-1]) if len(ends) else 0
            cells, left = cells.head(done), cells.slice(done).str.join("").item()
        return self._unquoted(cells), ends, left

    def _unquoted(self, cells: pl.Series) -> pl.Series:
        q = self.quote
        bare = cells.str.strip_chars(" \t\n") if self.given == " " else cells.str.head(-1)
        quoted = np.flatnonzero(cells.str.contains(rf"\A{self._closed}\z").to_numpy())
        if len(quoted):
            inner = bare.gather(quoted).str.strip_chars(" ").str.slice(1).str.head(-1)
            doubled = inner.str.contains(rf"\A(?:[^{q}]|{q}{q})*\z")
            undone = inner.str.replace_all(q + q, q, literal=True)
            inner = undone.zip_with(doubled, inner.str.replace_all(f"\\{q}", q, literal=True))
            bare = bare.scatter(quoted, inner)
        if self.given and self.given != self._separator:
            bare = bare.str.replace_all(_STAND_IN, self.given, literal=True)
        return bare

    def _by_column(self, cells: pl.Series, ends: Ints) -> tuple[pl.Series, int]:
        widths = np.diff(ends, prepend=0)
        starts, width = ends - widths, int(widths.max())
        limits.check_shape(len(ends), width)
        columns = np.arange(width)[:, None]
        places = np.where(columns < widths, starts + columns, len(cells))
        if not self._width and _lacks_corner(cells, widths):
            places[:, 0] = np.roll(places[:, 0], 1)
        self._width = max(self._width, width)
        return cells.extend_constant(None, 1).gather(places.ravel()), len(ends)


def _lacks_corner(cells: pl.Series, widths: Ints) -> bool:
    """R writes no name above the row names, so its first line is one cell short."""
    body = widths[1:][widths[1:] > 1]
    if len(body) < 2 or widths[0] < 2 or (body != widths[0] + 1).any():
        return False
    ends = np.cumsum(widths)[1:][widths[1:] > 1]
    named = cells.head(int(widths[0])).str.contains(r"\S").all()
    filled = cells.gather(ends - 1).str.contains(r"\S").all()
    return bool(named and filled and cells.gather(ends - body).n_unique() == len(body))


def _batches(pieces: Iterable[str]) -> Iterator[str]:
    """Whole lines, a few megabytes at a time, each ending in a line feed."""
    held: list[str] = []
    size, wanted = 0, min(_BATCH, 2 * _SAMPLE)  # the first batch takes the slower way
    for piece in pieces:
        cut = max(piece.rfind("\n"), piece.rstrip("\r").rfind("\r")) + 1
        size += len(piece)
        if size >= wanted and cut:
            wanted = _BATCH
            yield _with_line_feeds("".join([*held, piece[:cut]]))
            held, size = [piece[cut:]], len(piece) - cut
        elif size > limits.MOST_LINE_BYTES:
            most = size_in_bytes(limits.MOST_LINE_BYTES)
            text = tr("It has a line longer than {size}, the most that Covey opens.", size=most)
            raise CoveyError(paragraph(text, limits.SMALLER))
        else:
            held.append(piece)
    if rest := "".join(held).rstrip("\x1a\0"):
        yield _with_line_feeds(rest).removesuffix("\n") + "\n"


def _with_line_feeds(text: str) -> str:
    if "\r" not in text:
        return text
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _block(texts: pl.Series, height: int) -> Block:
    return Block(Cells.of_texts(texts), height)
