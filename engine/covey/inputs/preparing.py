"""Readying text, items, networks, matrices and images for clustering."""

from collections.abc import Callable
from operator import itemgetter

import numpy as np
import polars as pl

from covey.core.arrays import Floats, Ints, Sparse
from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.wording import counted, listed
from covey.data.dataset import Dataset
from covey.inputs.pixels import pooled_colors, pooled_patches
from covey.inputs.terms import Counts, count_words
from covey.inputs.weighting import fit_weighting
from covey.linalg.parts import subgraph
from covey.prepare.prepared import PlannedColumn, Prepared
from covey.prepare.settings import Preparation
from covey.spaces.dense import DenseSpace
from covey.spaces.graph import GraphSpace
from covey.spaces.matrix import MatrixSpace
from covey.spaces.metrics import METRICS
from covey.spaces.space import Space
from covey.spaces.sparse import SparseSpace

Plan = tuple[PlannedColumn, ...]

_SCHEMES = {
    "tfidf": "weighted by damped TF-IDF, (1 + ln tf) × √min(idf, 2)",
    "counts": "counted",
    "presence": "marked as present or not",
}
_PIXEL_METRICS = [name for name, each in METRICS.items() if each.norm and each.own_values]
_IMAGE_SPAN = 80.0  # the colour difference that counts as much as crossing the image


def prepare_input(
    dataset: Dataset,
    preparation: Preparation,
    rows: Ints,
    plan: Plan,
    monitor: Monitor,
) -> Prepared:
    """The space of the table rows in `rows`, for any kind of input but a table of measurements."""
    match dataset.kind:
        case "image":
            return _image(dataset, preparation, rows, plan, monitor)
        case "edges":
            return _network(dataset, preparation, rows, plan)
        case "distances" | "similarities":
            return _matrix(dataset, rows, plan)
        case "items":
            return _counted(dataset, preparation, rows, plan, (), _items, monitor)
    names = tuple(each.name for each in plan if each.role == "use")
    if not names:
        raise CoveyError("No column is chosen. Choose the one that holds the text.")

    def words(source: Dataset, some: Ints, listener: Monitor) -> Counts:
        cells = [source.table.column(name).series().gather(some).fill_null("") for name in names]
        return count_words(pl.select(pl.concat_str(cells, separator="\n")).to_series(), listener)

    return _counted(dataset, preparation, rows, plan, names, words, monitor)


def _items(dataset: Dataset, rows: Ints, monitor: Monitor) -> Counts:
    matrix: Sparse = dataset.matrix
    return Counts(matrix[rows], dataset.feature_names)


def _counted(
    dataset: Dataset,
    preparation: Preparation,
    rows: Ints,
    plan: Plan,
    text_columns: tuple[str, ...],
    count: Callable[[Dataset, Ints, Monitor], Counts],
    monitor: Monitor,
) -> Prepared:
    counts = count(dataset, rows, monitor)
    weighting = fit_weighting(counts, preparation.text, bool(text_columns))
    selected = weighting.select(counts)
    placed = np.flatnonzero(np.diff(selected.indptr))
    thing, feature = ("text", "word") if text_columns else ("row", "item")
    reasons = {
        "numbers": text_columns,
        "common words": text_columns and not preparation.text.common_words,
        f"the {feature}s you chose to ignore": preparation.text.ignore_words.strip(),
        f"{feature}s in fewer than {weighting.min_rows:,} {thing}s": weighting.min_rows > 1,
    }
    dropped = listed([reason for reason, applies in reasons.items() if applies]) or "nothing"
    if len(placed) < 2:
        raise CoveyError(
            f"Fewer than two {thing}s have any {feature}s left after dropping {dropped}, "
            "so there is nothing to compare."
        )
    notices = []
    if empty := len(rows) - len(placed):
        notices.append(
            Notice(
                f"{counted(empty, thing)} had no {feature}s left after dropping {dropped}, "
                "and got no cluster."
            )
        )
    monitor.check()
    metric, selected = preparation.metric or "cosine", selected[placed]
    space = SparseSpace(weighting.weigh(selected), metric).having(counts=selected)

    def extend(new: Dataset, listener: Monitor) -> tuple[Space, Ints]:
        added = weighting.select(count(new, np.arange(len(new)), listener))
        usable = np.flatnonzero(np.diff(added.indptr))
        return space.followed_by(weighting.weigh(added[usable]), added[usable]), usable

    source = f" from {listed(text_columns)}" if text_columns else ""
    description = (
        f"{counted(len(weighting.names), feature)}{source} were {_SCHEMES[weighting.scheme]}, "
        f"after dropping {dropped}. The distance was {METRICS[metric].title}."
    )
    return Prepared(
        space, rows[placed], plan, text_columns, weighting.names, description, tuple(notices),
        extend=extend,
    )  # fmt: skip


def _network(dataset: Dataset, preparation: Preparation, rows: Ints, plan: Plan) -> Prepared:
    graph = subgraph(dataset.matrix, rows)
    if not graph.nnz:
        raise CoveyError("None of these nodes is linked to another, so there is nothing to cut.")
    if not preparation.network.edge_weights:
        graph.data[:] = 1
    weighted = "weighted " if np.ptp(graph.data) else ""
    network = f"a network with {counted(graph.nnz // 2, weighted + 'link')}"
    if preparation.network.nodes_by == "cut":
        return Prepared(
            GraphSpace(graph), rows, plan, (), description=f"The rows are the nodes of {network}."
        )
    metric, placed = preparation.metric or "cosine", np.flatnonzero(np.diff(graph.indptr))
    notices = []
    if alone := len(rows) - len(placed):
        notices.append(
            Notice(f"{counted(alone, 'isolated node')} had no link, and got no cluster.")
        )
    return Prepared(
        SparseSpace(graph[placed], metric).having(counts=graph[placed]),
        rows[placed],
        plan,
        (),
        tuple(dataset.table.columns[0].texts(rows)),
        f"The nodes of {network} were compared by their rows of the adjacency matrix, under "
        f"{METRICS[metric].title} distance.",
        tuple(notices),
    )


def _matrix(dataset: Dataset, rows: Ints, plan: Plan) -> Prepared:
    square = np.asarray(dataset.matrix)
    if len(rows) < len(square):
        square = square[np.ix_(rows, rows)]
    if dataset.kind == "distances":
        description = "The distances were those in the file."
        return Prepared(MatrixSpace(square), rows, plan, (), description=description)
    from scipy.sparse import csr_array

    own = square.diagonal()
    if own.min() > 0 and np.ptp(own):  # covariances become correlations
        square = square / np.sqrt(np.outer(own, own))
    top = square.max()
    distances, links = top - square, np.maximum(square, 0)
    np.fill_diagonal(distances, 0)
    np.fill_diagonal(links, 0)
    description = f"Each distance was {top:.6g} less the similarity in the file."
    if np.ptp(own) and own.min() > 0:
        description += " Similarities were first scaled to 1 on the diagonal."
    space = MatrixSpace(distances).having(graph=csr_array(links))
    return Prepared(space, rows, plan, (), description=description)


def _image(
    dataset: Dataset, preparation: Preparation, rows: Ints, plan: Plan, monitor: Monitor
) -> Prepared:
    metric, by_color = preparation.metric or "euclidean", preparation.image.pixels_by == "colors"
    if metric not in _PIXEL_METRICS:
        raise CoveyError(
            f"An image cannot use {metric} distance. Choose {listed(_PIXEL_METRICS, last='or')}."
        )
    pixels = np.asarray(dataset.matrix)
    pooled = (pooled_colors if by_color else pooled_patches)(pixels, rows, monitor)
    if len(pooled.points) < 2:
        raise CoveyError("The image is all one colour, so there are no groups to find.")
    points, channels = pooled.points, ("red", "green", "blue")
    units: dict[str, Callable[[Floats], Floats]] = {}
    if by_color:
        names: tuple[str, ...] = channels
        units = {name: itemgetter((..., at)) for at, name in enumerate(names)}
        description = f"Pixels were pooled into {len(points):,} colours, weighted by their number."
    else:
        names = ("lightness", "green to red", "blue to yellow", "x", "y")
        stretch = _IMAGE_SPAN * preparation.image.compactness / np.sqrt(len(dataset))
        points = points * (1, 1, 1, stretch, stretch)
        description = (
            f"Pixels were pooled into {len(points):,} SLIC superpixels, which were compared by "
            f"CIELAB colour and position with compactness {preparation.image.compactness:g}."
        )

    def extend(new: Dataset, listener: Monitor) -> tuple[Space, Ints]:
        added = np.asarray(new.matrix).reshape(-1, 3)
        return DenseSpace(np.concatenate((points, added)), metric), np.arange(len(added))

    return Prepared(
        DenseSpace(points, metric).having(
            weights=pooled.counts.astype(np.float64), averaged=by_color
        ),
        pooled.firsts,
        plan,
        channels if by_color else ("x", "y", *channels),
        names,
        description,
        in_file_units=units,
        extend=extend if by_color else None,
        stand_ins=pooled.stand_ins,
    )
