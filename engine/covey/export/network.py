"""A network with its nodes' clusters, as GEXF or GraphML, for Gephi and its kin."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from covey.core.arrays import Sparse
from covey.core.clustering import UNPLACED
from covey.core.files import atomic_write
from covey.core.monitor import Monitor
from covey.core.palette import color_of, rgb
from covey.export.job import ExportJob
from covey.runs.recipe import Run

_LINES_AT_ONCE = 100_000
_NOT_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"
_ESCAPES = {
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    '"': "&quot;",
    "\n": "&#10;",
    "\r": "&#13;",
    "\t": "&#9;",
}
_GEXF = "http://www.gexf.net/1.2draft"
_SMALLEST, _LARGEST = 6, 40
_DRAWING = {"label": "string", "r": "int", "g": "int", "b": "int", "size": "double"}


class _Network(NamedTuple):
    nodes: pl.DataFrame
    """`id`, the columns of `_DRAWING`, and `a0`, `a1`… for the attributes. Text is escaped."""
    attributes: list[tuple[str, str]]
    """The name and XML type of each."""
    links: pl.DataFrame


def write(path: Path, job: ExportJob, monitor: Monitor) -> None:
    parts = (_gexf if path.suffix.lower() == ".gexf" else _graphml)(_network(job.run))
    with atomic_write(path, job.inputs) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        for part in parts:
            monitor.check()
            file.write(part + "\n")


def _network(run: Run) -> _Network:
    from scipy.sparse import triu

    graph: Sparse = run.dataset.matrix
    (names, *described), labels = run.dataset.described.columns, run.labels
    every, degrees = range(UNPLACED, run.clustering.clusters), np.diff(graph.indptr)
    values = {
        "cluster": pl.Series(labels + 1).set(pl.Series(labels < 0), None),
        "cluster_name": pl.Series([run.name_of(each) for each in every]).gather(labels - UNPLACED),
        "degree": pl.Series(degrees),
    }
    for column in described:
        name = column.name
        while name in (*values, *_DRAWING, "id"):
            name += "_"
        plain = column.type == "number" and not column.levels
        values[name] = pl.Series(column.numbers, nan_to_null=True) if plain else column.series()
    shown = _escaped(names.series().fill_null(""))
    ids = shown if shown.is_unique().all() else pl.int_range(len(shown), eager=True)
    colors = np.array([rgb(color_of(each, run.colors)) for each in every])[labels - UNPLACED]
    sizes = _SMALLEST + (_LARGEST - _SMALLEST) * np.sqrt(degrees / degrees.max())
    nodes = {"id": ids, "label": shown, "size": sizes.round(1)} | dict(
        zip("rgb", colors.T, strict=True)
    )
    nodes |= {f"a{at}": _escaped(each.cast(pl.String)) for at, each in enumerate(values.values())}
    types = [
        "double" if each.dtype.is_float() else "long" if each.dtype.is_integer() else "string"
        for each in values.values()
    ]
    links = triu(graph, 1, format="coo")
    ends = {"source": ids.gather(links.row), "target": ids.gather(links.col), "weight": links.data}
    return _Network(
        pl.DataFrame(nodes),
        [*zip(_escaped(pl.Series(list(values))), types, strict=True)],
        pl.DataFrame(ends).with_row_index("id"),
    )


def _gexf(network: _Network) -> Iterator[str]:
    yield f'<gexf xmlns="{_GEXF}" xmlns:viz="{_GEXF}/viz" version="1.2">'
    yield '<graph defaultedgetype="undirected"><attributes class="node">'
    for at, (name, kind) in enumerate(network.attributes):
        yield f'<attribute id="a{at}" title="{name}" type="{kind}"/>'
    yield "</attributes><nodes>"
    yield from _lines(
        network.nodes,
        pl.format('<node id="{}" label="{}"><attvalues>', "id", "label"),
        *(
            pl.format(f'<attvalue for="a{at}" value="{{}}"/>', f"a{at}")
            for at in range(len(network.attributes))
        ),
        pl.format('</attvalues><viz:color r="{}" g="{}" b="{}"/>', "r", "g", "b"),
        pl.format('<viz:size value="{}"/></node>', "size"),
    )
    yield "</nodes><edges>"
    link = '<edge id="{}" source="{}" target="{}" weight="{}"/>'
    yield from _lines(network.links, pl.format(link, "id", "source", "target", "weight"))
    yield "</edges></graph></gexf>"


def _graphml(network: _Network) -> Iterator[str]:
    keys = {name: (name, kind) for name, kind in _DRAWING.items()}
    keys |= {f"a{at}": each for at, each in enumerate(network.attributes)}
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for key, (name, kind) in keys.items():
        yield f'<key id="{key}" for="node" attr.name="{name}" attr.type="{kind}"/>'
    yield '<key id="weight" for="edge" attr.name="weight" attr.type="double"/>'
    yield '<graph edgedefault="undirected">'
    cells = (pl.format(f'<data key="{key}">{{}}</data>', key) for key in keys)
    yield from _lines(network.nodes, pl.format('<node id="{}">', "id"), *cells, pl.lit("</node>"))
    link = '<edge source="{}" target="{}"><data key="weight">{}</data></edge>'
    yield from _lines(network.links, pl.format(link, "source", "target", "weight"))
    yield "</graph></graphml>"


def _lines(frame: pl.DataFrame, *pieces: pl.Expr) -> Iterator[str]:
    """A piece whose value is missing is left out."""
    for some in frame.iter_slices(_LINES_AT_ONCE):
        yield some.select(pl.concat_str(pieces, ignore_nulls=True).str.join("\n")).item()


def _escaped(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all(_NOT_XML, "\ufffd").str.replace_many(_ESCAPES)
