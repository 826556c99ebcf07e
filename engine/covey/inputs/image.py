"""Reading an image, and painting it in its clusters' colours."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from covey.core.arrays import Array, Ints
from covey.core.errors import CoveyError
from covey.core.files import Inputs, atomic_write
from covey.core.notice import Notice
from covey.data.dataset import Dataset
from covey.data.options import ReadOptions
from covey.data.table import Column, Table
from covey.kernels import in_chunks, kernel

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp")
MOST_PIXELS = 80_000_000
PIXELS_PER_CHUNK = 1 << 20

_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP")
_BLANK = 128  # the grey of a pixel that is in no cluster


class _PixelColumn(Column):
    """Holds small whole numbers, which become text only when they are looked at."""

    def series(self) -> pl.Series:
        return super().series().cast(pl.String)

    def texts(self, rows: Ints | Sequence[int]) -> list[str]:
        return self.take(np.asarray(rows, np.int64)).series().to_list()


def read_image(name: str, data: bytes) -> Dataset:
    pixels, notices = _decoded(name, data)
    table = Table(pixel_table(pixels).columns, notices)
    return Dataset(name, "image", table, pixels, reading=ReadOptions("image"))


def pixel_table(pixels: Array) -> Table:
    """One row for each pixel, line by line."""
    height, width, _ = pixels.shape
    kind = np.min_scalar_type(max(height, width))
    values = {
        "x": np.tile(np.arange(1, width + 1, dtype=kind), height),
        "y": np.repeat(np.arange(1, height + 1, dtype=kind), width),
    } | {name: pixels[..., at].ravel() for at, name in enumerate(("red", "green", "blue"))}
    present = np.zeros(height * width, np.bool_)
    return Table(
        tuple(
            _PixelColumn(name, "identifier", pl.Series(cells), present, reason="part of the image")
            for name, cells in values.items()
        )
    )


def color_totals(pixels: Array, labels: Ints, count: int) -> Ints:
    """For each label: the sums of red, green and blue, and the number of pixels."""
    flat, labels = pixels.reshape(-1, 3), np.ascontiguousarray(labels, np.int32).ravel()
    totals = in_chunks(_add_up, len(flat), flat, labels, count, chunk=PIXELS_PER_CHUNK)
    return np.asarray(sum(totals))


def cluster_colors(pixels: Array, labels: Ints) -> Array:
    """Clusters × 3 bytes: the mean colour of each. `labels` has one entry for each pixel."""
    totals = color_totals(pixels, labels, int(labels.max()) + 1)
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


def _decoded(name: str, data: bytes) -> tuple[Array, tuple[Notice, ...]]:
    from PIL import Image, ImageOps

    notices = []
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            if getattr(image, "is_animated", False) and image.format != "MPO":
                notices.append(Notice("The file holds several images. The first is used."))
            ImageOps.exif_transpose(image, in_place=True)
            if image.mode.startswith(("I", "F")):  # converting would clip all above 255
                levels = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
                levels = (levels - levels.min()) * (255 / (np.ptp(levels) or 1))
                image = Image.fromarray(np.rint(levels).astype(np.uint8))
            if image.has_transparency_data:
                image = image.convert("RGBA")
                if image.getchannel("A").getextrema() != (255, 255):
                    image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
                    notices.append(Notice("Transparent areas are treated as white."))
            return np.array(image if image.mode == "RGB" else image.convert("RGB")), tuple(notices)
    except Image.DecompressionBombError:
        raise CoveyError(
            f"{name} has more than {MOST_PIXELS // 10**6} million pixels. Save a smaller copy."
        ) from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise CoveyError(
            f"{name} is damaged, or is not a PNG, JPEG, BMP, GIF, TIFF or WebP image."
        ) from None


@kernel
def _add_up(start: int, stop: int, pixels: Array, labels: Ints, count: int) -> Ints:
    totals = np.zeros((count, 4), np.int64)
    for pixel in range(start, stop):
        if labels[pixel] >= 0:
            for channel in range(3):
                totals[labels[pixel], channel] += pixels[pixel, channel]
            totals[labels[pixel], 3] += 1
    return totals
