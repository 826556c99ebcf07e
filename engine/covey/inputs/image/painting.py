"""An image in its clusters' colours."""

from pathlib import Path

import numpy as np

from covey.core.arrays import Array, Ints
from covey.core.files import Inputs, atomic_write
from covey.kernels import in_chunks, kernel

PIXELS_PER_CHUNK = 1 << 20

_BLANK = 128  # the grey of a pixel that is in no cluster


def color_totals(pixels: Array, labels: Ints, count: int) -> Ints:
    """For each label: the sums of red, green and blue, and the number of pixels."""
    flat, labels = pixels.reshape(-1, 3), np.ascontiguousarray(labels, np.int32).ravel()
    totals = in_chunks(_add_up, len(flat), flat, labels, count, chunk=PIXELS_PER_CHUNK)
    return np.asarray(sum(totals))


def cluster_colors(pixels: Array, labels: Ints) -> Array:
    """Clusters × 3 bytes: the mean colour of each. `labels` has one entry for each pixel."""
    totals = color_totals(pixels, labels, int(labels.max(initial=-1)) + 1)
    return np.asarray(np.rint(totals[:, :3] / np.maximum(totals[:, 3:], 1)), np.uint8)


def result_image(pixels: Array, labels: Ints) -> Array:
    """The image with each pixel in its cluster's mean colour."""
    palette = np.pad(cluster_colors(pixels, labels), ((0, 2), (0, 0)), constant_values=_BLANK)
    return palette.take(labels.reshape(pixels.shape[:2]), axis=0)


def preview_image(
    pixels: Array, longest: int = 1200, stand_ins: Ints | None = None, labels: Ints | None = None
) -> Array:
    """A small copy; with the `labels` of a space and its `stand_ins`, of the result."""
    step = -(-max(pixels.shape[:2]) // longest)
    small = np.ascontiguousarray(pixels[::step, ::step])
    if stand_ins is None or labels is None:
        return small
    shown = stand_ins.reshape(pixels.shape[:2])[::step, ::step]
    return result_image(small, np.append(labels, -1).astype(np.int32).take(shown))


def write_png(path: Path, image: Array, source: Inputs) -> None:
    from PIL import Image

    with atomic_write(path, source) as scratch:
        # Areas of one colour pack well at the quickest setting.
        Image.fromarray(image).save(scratch, "PNG", compress_level=1)


@kernel
def _add_up(start: int, stop: int, pixels: Array, labels: Ints, count: int) -> Ints:
    totals = np.zeros((count, 4), np.int64)
    for pixel in range(start, stop):
        if labels[pixel] >= 0:
            for channel in range(3):
                totals[labels[pixel], channel] += pixels[pixel, channel]
            totals[labels[pixel], 3] += 1
    return totals
