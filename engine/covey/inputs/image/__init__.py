"""Images, whose rows are pixels."""

from collections.abc import Callable
from operator import itemgetter

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.wording import listed
from covey.data.dataset import Dataset
from covey.data.reading import read_bytes
from covey.inputs.image.painting import cluster_colors
from covey.inputs.image.pixels import pooled_colors, pooled_patches
from covey.inputs.image.reading import IMAGE_SUFFIXES, pixel_table, read_image
from covey.inputs.kind import FileFormat, InputKind, Task
from covey.prepare.prepared import Prepared
from covey.spaces.dense import DenseSpace
from covey.spaces.metrics import METRICS
from covey.spaces.space import Space

_PIXEL_METRICS = [name for name, each in METRICS.items() if each.norm and each.own_values]
_IMAGE_SPAN = 80.0  # the colour difference that counts as much as crossing the image


def _prepare(task: Task) -> Prepared:
    dataset, preparation, plan, rows, _, monitor = task
    metric, by_color = preparation.metric or "euclidean", preparation.image.pixels_by == "colors"
    if metric not in _PIXEL_METRICS:
        raise CoveyError(
            tr(
                "An image cannot use {metric} distance. Choose {choices}.",
                metric=metric,
                choices=listed(_PIXEL_METRICS, last="or"),
            )
        )
    pixels = np.asarray(dataset.matrix)
    pooled = (pooled_colors if by_color else pooled_patches)(pixels, rows, monitor)
    if len(pooled.points) < 2:
        raise CoveyError(tr("The image is all one colour, so there are no groups to find."))
    points, channels = pooled.points, ("red", "green", "blue")
    units: dict[str, Callable[[Floats], Floats]] = {}
    if by_color:
        names: tuple[str, ...] = channels
        units = {name: itemgetter((..., at)) for at, name in enumerate(names)}
        description = trn(
            "Pixels were pooled into {count} colour.",
            "Pixels were pooled into {count} colours, weighted by their number.",
            len(points),
        )
    else:
        names = ("lightness", "green to red", "blue to yellow", "x", "y")
        stretch = _IMAGE_SPAN * preparation.image.compactness / np.sqrt(len(dataset))
        points = points * (1, 1, 1, stretch, stretch)
        description = tr(
            "Pixels were pooled into {patches:,} SLIC superpixels, which were compared by "
            "CIELAB colour and position with compactness {compactness:g}.",
            patches=len(points),
            compactness=preparation.image.compactness,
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


def _size(dataset: Dataset) -> str:
    height, width, _ = np.asarray(dataset.matrix).shape
    return tr("{width:,} × {height:,} pixels", width=width, height=height)


def _colors(dataset: Dataset, labels: Ints) -> tuple[str, ...]:
    means = cluster_colors(np.asarray(dataset.matrix), labels)
    return tuple(f"#{each.tobytes().hex()}" for each in means)


IMAGE = InputKind(
    _prepare,
    _size,
    formats=(FileFormat(IMAGE_SUFFIXES, lambda path, *_: read_image(path.name, read_bytes(path))),),
    count=lambda pixels: trn("{count} pixel", "{count} pixels", pixels),
    settings="image",
    layout="image",
    described_by="colors",
    colors=_colors,
    table_of=pixel_table,
)
