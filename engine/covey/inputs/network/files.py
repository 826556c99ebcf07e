"""GML and GraphML, read by NetworkX."""

import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.data.columns import column_from_cells, retyped
from covey.data.dataset import Dataset
from covey.data.options import ReadOptions
from covey.data.reading import decode, read_bytes
from covey.data.table import Column, Table
from covey.inputs.network.building import network_of

NETWORK_SUFFIXES = (".gml", ".graphml")
LARGEST_FILE = 200_000_000

_MOST_ATTRIBUTES = 200
_MOST_CLASSES = 50
_NAMES = ("label", "name", "Label", "Name")
_WEIGHTS = ("weight", "Weight", "value")
_DRAWING = {"x", "y", "z", "r", "g", "b", "size", "shape_type", "graphics", "id"}


class _Stoppable(io.BytesIO):
    def __init__(self, data: bytes, monitor: Monitor) -> None:
        super().__init__(data)
        self._monitor, self._size = monitor, len(data)

    def read(self, size: int | None = -1) -> bytes:
        self._monitor.progress(self.tell(), self._size)
        return super().read(size)


def read_network(path: Path, options: ReadOptions, monitor: Monitor) -> Dataset:
    import networkx

    name, data, is_xml = path.name, read_bytes(path), ".graphml" in path.name.lower()
    if len(data) > LARGEST_FILE:
        raise CoveyError(
            f"{name} is larger than {LARGEST_FILE // 10**6} MB. Save the network as an edge list."
        )
    if is_xml and b"<!ENTITY" in data.replace(b"\0", b""):  # in UTF-16 too
        raise CoveyError(
            f"{name} defines XML entities, which Covey does not expand. Export it again."
        )
    text, encoding = ("", None) if is_xml else decode(data, options.encoding)
    try:
        with warnings.catch_warnings(action="ignore"):
            if is_xml:
                graph = networkx.read_graphml(_Stoppable(data, monitor))
            else:
                graph = networkx.parse_gml(_gml_lines(text, monitor), label=None)
    except RecursionError:
        raise CoveyError(f"{name} is nested too deeply to be a network.") from None
    except (
        networkx.NetworkXError,
        SyntaxError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
    ) as error:
        raise CoveyError(
            f"{name} could not be read as {'GraphML' if is_xml else 'GML'}: {str(error)[:200]}"
        ) from None

    places = {node: place for place, node in enumerate(graph)}
    facts = [said for _, said in graph.nodes(data=True)]
    edges = [(places[a], places[b], _weight(said)) for a, b, said in graph.edges(data=True)]
    starts, ends, weights = np.array(edges).reshape(-1, 3).T
    naming = next((key for key in _NAMES if _names_each(facts, key)), None)
    names = [str(said[naming]) for said in facts] if naming else [str(node) for node in graph]
    read = Dataset(name, "edges", Table(()), reading=ReadOptions(encoding=encoding))
    ends, starts = ends.astype(np.int32), starts.astype(np.int32)
    network = network_of(read, pl.Series(names, dtype=pl.String), starts, ends, weights, [])
    return replace(network, attributes=_attributes(facts, naming))


def _gml_lines(text: str, monitor: Monitor) -> Iterator[str]:
    # Many published files list a link twice, which NetworkX accepts only in a multigraph.
    text = re.sub(r"\bmultigraph\s+[01]\b", "", text)
    lines = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1).splitlines()
    for number, line in enumerate(lines):
        if number % 1000 == 0:
            monitor.progress(number, len(lines))
        yield line


def _weight(said: dict[str, Any]) -> float:
    try:
        return float(next((said[key] for key in _WEIGHTS if key in said), np.nan))
    except (TypeError, ValueError, OverflowError):
        return np.nan


def _names_each(facts: list[dict[str, Any]], key: str) -> bool:
    return len({str(said[key]) for said in facts if key in said}) == len(facts)


def _attributes(facts: list[dict[str, Any]], naming: str | None) -> Table | None:
    keys = Counter(key for said in facts for key in said if key not in {*_DRAWING, naming, "node"})
    columns = [
        _attribute(str(key), [said.get(key) for said in facts])
        for key, _ in keys.most_common(_MOST_ATTRIBUTES)
    ]
    return Table(tuple(columns)) if columns else None


def _attribute(name: str, values: list[Any]) -> Column:
    cells = pl.Series([None if each is None else str(each) for each in values], dtype=pl.String)
    column = column_from_cells(name, cells)
    coded = all(isinstance(each, int | None) for each in values)
    few = cells.n_unique() <= min(_MOST_CLASSES, len(cells) // 2)
    return retyped(column, "category") if coded and few else column
