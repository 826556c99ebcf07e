"""GML, GraphML and GEXF, read by NetworkX."""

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
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.columns import column_from_cells, retyped
from covey.data.dataset import Dataset
from covey.data.options import ReadOptions
from covey.data.reading import decode, read_bytes
from covey.data.table import Column, Table
from covey.inputs.network.building import network_of

NETWORK_SUFFIXES = (".gml", ".graphml", ".gexf")
LARGEST_FILE = 200_000_000

_MOST_ATTRIBUTES = 200
_MOST_CLASSES = 50
_NAMES = ("label", "name", "Label", "Name")
_WEIGHTS = ("weight", "value", "strength", "count", "frequency", "w")
_GRAPHML = b"http://graphml.graphdrawing.org/xmlns"
_DRAWING = {"x", "y", "z", "r", "g", "b", "size", "shape_type", "graphics", "id", "viz", "spells"}


class _Stoppable(io.BytesIO):
    def __init__(self, data: bytes, monitor: Monitor) -> None:
        super().__init__(data)
        self._monitor, self._size = monitor, len(data)

    def read(self, size: int | None = -1) -> bytes:
        self._monitor.progress(self.tell(), self._size)
        return super().read(size)


def read_network(path: Path, options: ReadOptions, monitor: Monitor) -> Dataset:
    import networkx

    name, data = path.name, read_bytes(path)
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    if len(data) > LARGEST_FILE:
        raise CoveyError(
            tr(
                "{file} is larger than {most} MB. Save the network as an edge list.",
                file=name,
                most=LARGEST_FILE // 10**6,
            )
        )
    if suffix != ".gml" and b"<!ENTITY" in data.replace(b"\0", b""):  # in UTF-16 too
        raise CoveyError(
            tr(
                "{file} defines XML entities, which Covey does not expand. Export it again.",
                file=name,
            )
        )
    text, encoding = decode(data, options.encoding) if suffix == ".gml" else ("", None)
    try:
        with warnings.catch_warnings(action="ignore"):
            if suffix == ".gml":
                graph = networkx.parse_gml(_gml_lines(text, monitor), label=None)
            else:
                graph = (_gexf if suffix == ".gexf" else _graphml)(data, monitor)
    except RecursionError:
        raise CoveyError(tr("{file} is nested too deeply to be a network.", file=name)) from None
    except (
        networkx.NetworkXError,
        SyntaxError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
    ) as error:
        format = {".gml": "GML", ".graphml": "GraphML", ".gexf": "GEXF"}[suffix]
        raise CoveyError(
            tr(
                "{file} could not be read as {format}: {cause}",
                file=name,
                format=format,
                cause=str(error)[:200],
            )
        ) from None

    for_nodes, for_links = (graph.graph.get(f"{each}_default", {}) for each in ("node", "edge"))
    places = {node: place for place, node in enumerate(graph)}
    facts = [for_nodes | said for _, said in graph.nodes(data=True)]
    edges = [
        (places[a], places[b], _weight(for_links | said)) for a, b, said in graph.edges(data=True)
    ]
    starts, ends, weights = np.array(edges).reshape(-1, 3).T
    naming = next((key for key in _NAMES if _names_each(facts, key)), None)
    names = [str(said[naming]) for said in facts] if naming else [str(node) for node in graph]
    read = Dataset(name, "edges", Table(()), reading=ReadOptions(encoding=encoding))
    ends, starts = ends.astype(np.int32), starts.astype(np.int32)
    network = network_of(read, pl.Series(names, dtype=pl.String), starts, ends, weights, [])
    return replace(network, attributes=_attributes(facts, naming))


def _graphml(data: bytes, monitor: Monitor) -> Any:
    from networkx.readwrite.graphml import GraphMLReader

    if _GRAPHML not in data:
        data = data.replace(b"<graphml", b'<graphml xmlns="%b"' % _GRAPHML, 1)
    reader = GraphMLReader()
    graph, *_ = reader(path=_Stoppable(data, monitor))
    # NetworkX leaves out the defaults of keys that are declared for nodes and links alike.
    keys, defaults = reader.find_graphml_keys(reader.xml)
    for key, value in defaults.items():
        if keys[key]["for"] in (None, "all"):
            name = keys[key]["name"]
            owner = "edge_default" if name.casefold() in _WEIGHTS else "node_default"
            graph.graph[owner][name] = value
    return graph


def _gexf(data: bytes, monitor: Monitor) -> Any:
    import networkx

    graph = networkx.read_gexf(_Stoppable(data, monitor))
    graph.graph["edge_default"] = {"weight": 1.0} | graph.graph.get("edge_default", {})
    return graph


def _gml_lines(text: str, monitor: Monitor) -> Iterator[str]:
    # Many published files list a link twice, which NetworkX accepts only in a multigraph.
    text = re.sub(r"\bmultigraph\s+[01]\b", "", text)
    lines = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1).splitlines()
    for number, line in enumerate(lines):
        if number % 1000 == 0:
            monitor.progress(number, len(lines))
        yield line


def _weight(said: dict[str, Any]) -> float:
    said = {str(key).casefold(): value for key, value in said.items()}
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
    if all(type(each) in (float, int, type(None)) for each in values):
        column = Column.of_numbers(name, cells.cast(pl.Float64).to_numpy())
    elif (column := column_from_cells(name, cells)).type == "number" and not column.levels:
        column = retyped(column, "category")  # the file declares it to be text
    coded = all(isinstance(each, int | None) for each in values)
    few = cells.n_unique() <= min(_MOST_CLASSES, len(cells) // 2)
    return retyped(column, "category") if coded and few else column
