"""A report's pictures."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw

from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.palette import NOISE_COLOR, color_of
from covey.core.wording import paragraph
from covey.export.job import ReportOptions, ShownFigure
from covey.export.report.blocks import RULE, Figure, Label
from covey.plots.basemap import basemap
from covey.plots.dendrogram import Dendrogram
from covey.plots.frame import Frame
from covey.plots.laying_out import lay_out
from covey.plots.layouts import LayoutChoice, usual_layout
from covey.plots.scatter import color_table, links_image, points_image
from covey.plots.ticks import Scale
from covey.prepare.planning import row_names
from covey.runs.recipe import Run

_WIDTH, _MARGIN, _DENSITY = 500, 52, 3
_TALLEST = 560
_MOST_IN_A_LEGEND = 12
_MOST_NAMED_LEAVES = 50
_MOST_FOR_NEIGHBORS = 20_000


def figures_of(run: Run, options: ReportOptions, monitor: Monitor) -> Iterator[Figure]:
    """The figure on show, if one is given, and the usual ones that it does not stand for."""
    shown = options.figure
    if shown:
        yield _shown(shown)
    if run.kind.layout == "image":
        yield _image(run)
    elif not shown or shown.name != "map":
        yield _map(run, monitor)
    has_tree = run.clustering.linkage is not None and run.kind.lists_rows
    if has_tree and not (shown and shown.name == "dendrogram"):
        yield _tree(run, options.name_rows)


def _shown(shown: ShownFigure) -> Figure:
    with Image.open(BytesIO(shown.png)) as picture:
        scale = min(_WIDTH / picture.width, _TALLEST / picture.height)
        width, height = picture.width * scale, picture.height * scale
    return Figure(shown.title, width, height + 8, shown.png, (0, 4, width, height))


def _map(run: Run, monitor: Monitor) -> Figure:
    network = run.kind.layout == "network" and run.prepared.space.graph is not None
    choice = (
        LayoutChoice("network")
        if network
        else usual_layout(run.dataset, run.prepared, _MOST_FOR_NEIGHBORS)
    )
    layout = lay_out(run.prepared, choice, monitor)
    (left, right), (low, high) = layout.ranges
    frame = Frame(left, right, high, low, _MARGIN, 4, _WIDTH - _MARGIN, 270)
    if layout.isotropic:
        frame = frame.widened(layout.aspect)
    picture, labels = _ruled(frame, *layout.scales)
    if layout.on_earth:
        _draw_world(picture, frame)
    colors = color_table(run.clustering.clusters, run.colors)
    clusters = run.clustering.labels.astype(np.int32)
    layers = [points_image(layout.x, layout.y, clusters, colors, frame, _DENSITY)]
    if layout.links is not None:
        layers.insert(
            0, links_image(layout.x, layout.y, layout.links, NOISE_COLOR, frame, _DENSITY)
        )
    for layer in layers:
        marks = Image.frombytes("RGBA", picture.size, layer.tobytes(), "raw", "BGRa")
        picture.alpha_composite(marks)
    caption = (
        tr("Each mark is a node, in its cluster's colour.")
        if network
        else tr("Each mark is a row, in its cluster's colour.")
    )
    figure = _figure(tr("Map"), picture, frame, labels, 36, paragraph(caption, layout.note))
    named = range(min(run.clustering.clusters, _MOST_IN_A_LEGEND))
    return replace(
        figure, legend=[(run.name_of(label), color_of(label, run.colors)) for label in named]
    )


def _draw_world(picture: Image.Image, frame: Frame) -> None:
    world, pen = basemap(frame), ImageDraw.Draw(picture)
    for lines, width in ((world.regions, 1), (world.borders, 2), (world.land, 2)):
        for line in lines.parts():
            pen.line(
                ((line - (frame.left, frame.top)) * _DENSITY).ravel().tolist(), NOISE_COLOR, width
            )


def _tree(run: Run, name_rows: bool) -> Figure:
    tree = Dendrogram.of(np.asarray(run.clustering.linkage))
    rows, order = len(tree), tree.order
    frame = Frame(0, rows, tree.top_within(0, rows) * 1.04, 0, _MARGIN, 4, _WIDTH - _MARGIN, 200)
    picture, labels = _ruled(frame, Scale(kind="blank"), Scale(tr("Height")))
    pen, raster = ImageDraw.Draw(picture), frame.raster(_DENSITY)
    ends, nodes = tree.segments(raster.flipped)
    owners = tree.node_labels(run.clustering.labels)[nodes].tolist()
    for line, owner in zip(raster.pixels(ends[..., ::-1]), owners, strict=True):
        pen.line(line.ravel().tolist(), color_of(owner, run.colors), _DENSITY)
    named = name_rows and rows <= _MOST_NAMED_LEAVES
    for place, name in enumerate(
        row_names(run.prepared.plan, run.prepared.rows[order]) if named else ()
    ):
        labels.append(
            Label(frame.across(place + 0.5) + 3, frame.bottom + 4, name[:16], "end", True)
        )
    caption = tr("Groups that join lower down are more alike.")
    return _figure(tr("Tree"), picture, frame, labels, 84 if named else 6, caption)


def _image(run: Run) -> Figure:
    from covey.inputs.image.painting import preview_image

    pixels = np.asarray(run.dataset.matrix)
    result = preview_image(
        pixels, 750, stand_ins=run.prepared.stand_ins, labels=run.clustering.labels
    )
    picture = Image.fromarray(np.hstack((preview_image(pixels, 750), result)))
    scale = min(_WIDTH / picture.width, 320 / picture.height)
    frame = Frame(0, 1, 0, 1, 0, 4, picture.width * scale, picture.height * scale)
    caption = tr("The image, and each pixel in its cluster's mean colour.")
    return _figure(tr("Image"), picture, frame, [], 6, caption)


def _ruled(frame: Frame, across: Scale, down: Scale) -> tuple[Image.Image, list[Label]]:
    """A white picture with a line at each tick, and the axes' text."""
    raster = frame.raster(_DENSITY)
    width, height = int(raster.width), int(raster.height)
    picture = Image.new("RGBA", (width, height), "white")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, 0, width - 1, height - 1), outline=RULE, width=2)
    labels = [
        Label(frame.left + frame.width / 2, frame.bottom + 28, across.title),
        Label(9, frame.top + frame.height / 2, down.title, upright=True),
    ]
    for value, text in across.ticks(frame.x_left, frame.x_right, 7):
        pen.line((raster.across(value), 0, raster.across(value), height), RULE, 2)
        labels.append(Label(frame.across(value), frame.bottom + 12, text[:14]))
    for value, text in down.ticks(frame.y_bottom, frame.y_top, 6):
        pen.line((0, raster.down(value), width, raster.down(value)), RULE, 2)
        labels.append(Label(frame.left - 4, frame.down(value) + 3, text[:10], "end"))
    return picture, labels


def _figure(
    title: str,
    picture: Image.Image,
    frame: Frame,
    labels: list[Label],
    room_below: float,
    caption: str,
) -> Figure:
    png = BytesIO()
    picture.convert("RGB").save(png, "PNG", compress_level=3)
    box = frame.left, frame.top, frame.width, frame.height
    return Figure(
        title, _WIDTH, frame.bottom + room_below, png.getvalue(), box, labels, caption.strip()
    )
