"""Opening any file, as the kind of data it holds or the kind that the user names."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from covey.core.errors import CoveyError
from covey.core.files import InputFile
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.options import ReadOptions
from covey.data.reading import TABLE_SUFFIXES, read_bytes, read_table
from covey.inputs import documents, pairs, squares
from covey.inputs.image import IMAGE_SUFFIXES, read_image
from covey.inputs.market import MARKET_SUFFIXES, read_market
from covey.inputs.network_files import NETWORK_SUFFIXES, read_network

OPEN_SUFFIXES = (
    *TABLE_SUFFIXES,
    *pairs.EDGE_SUFFIXES,
    *NETWORK_SUFFIXES,
    *MARKET_SUFFIXES,
    *IMAGE_SUFFIXES,
)


def open_dataset(source: Path | bytes, options: ReadOptions, monitor: Monitor) -> Dataset:
    """Read a file, a folder of texts or a paste."""
    with monitor.active():
        if isinstance(source, Path) and (special := _own_format(source, options, monitor)):
            return replace(special, sources=special.sources or (InputFile.of(source),))
        if options.kind == "image":
            raise CoveyError("A pasted table cannot be opened as an image.")
        return _from_table(source, options, monitor)


def _own_format(path: Path, options: ReadOptions, monitor: Monitor) -> Dataset | None:
    """What is not laid out in rows and columns."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix

    def only(*kinds: str) -> None:
        if options.kind not in (None, *kinds):
            raise CoveyError(f"{path.name} can be opened as {kinds[0]}, but not as {options.kind}.")

    if path.is_dir():
        only("text", "table")
        return documents.read_folder(path, options, monitor)
    if suffix in NETWORK_SUFFIXES:
        only("edges")
        return read_network(path.name, read_bytes(path), suffix == ".graphml", options, monitor)
    if suffix in MARKET_SUFFIXES:
        only("items", "table", "text", "edges", "distances", "similarities")
        return read_market(path.name, read_bytes(path), options)
    if suffix in IMAGE_SUFFIXES or options.kind == "image":
        only("image")
        return read_image(path.name, read_bytes(path))
    return None


def _from_table(source: Path | bytes, options: ReadOptions, monitor: Monitor) -> Dataset:
    read, wanted = read_table(source, options, monitor), options.kind
    if wanted == "table":
        return read
    if wanted == "text":
        return documents.texts_of(read)
    if wanted != "items":
        for reading in _as_matrix(source, read, options, monitor):
            square = squares.square_in(reading)
            kind = square and squares.kind_of(square)
            if square and kind:
                return squares.matrix_of(reading, square, wanted or kind)
        if wanted and (square := squares.square_in(read)) and (square.matched or wanted != "edges"):
            return squares.matrix_of(read, square, wanted)
    if wanted in ("distances", "similarities"):
        raise CoveyError(
            f"{read.name} is not a square or triangular matrix of numbers, so it cannot be opened "
            f"as {wanted}. Open it as a table, or as edges if each line names a pair."
        )

    listed = _as_pairs(source, read, options, monitor)
    match wanted or pairs.kind_of_pairs(listed):
        case "edges":
            return pairs.edges_of(listed)
        case "items":
            return pairs.items_of(listed)
    return documents.texts_of(read) if documents.is_mainly_text(read.table) else read


def _as_matrix(
    source: Path | bytes, read: Dataset, options: ReadOptions, monitor: Monitor
) -> Iterator[Dataset]:
    """Readings to try. A triangle's short lines look like titles or footnotes at first."""
    yield read
    rows, columns = len(read), len(read.table.columns)
    cut_short = (read.reading.header or 0) > 1 or read.reading.skip or read.reading.footer
    if abs(rows - columns) <= 3 or (cut_short and rows <= columns <= 10 * rows):
        for header in (0, 1) if options.header is None else (options.header,):
            whole = replace(
                options, header=header, skip=options.skip or 0, footer=options.footer or 0
            )
            try:
                yield read_table(source, whole, monitor.quiet())
            except CoveyError:
                continue


def _as_pairs(
    source: Path | bytes, read: Dataset, options: ReadOptions, monitor: Monitor
) -> Dataset:
    """Where every cell is a name, only their meaning tells whether the first line is a header."""
    if options.header is not None or len(read.table.columns) not in (2, 3) or not len(read):
        return read
    if read.reading.header == 0:
        first = [column.texts([0])[0] for column in read.table.columns]
        header = (read.reading.skip or 0) + 1 if pairs.names_pairs(first) else None
        changed = replace(options, header=header)
    else:
        header = 0 if pairs.lost_first_pair(read) else None
        changed = replace(options, header=header, skip=(read.reading.header or 1) - 1)
    return read if header is None else read_table(source, changed, monitor.quiet())
