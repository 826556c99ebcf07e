"""Reading an image."""

import io
import warnings
from collections.abc import Sequence

import numpy as np
import polars as pl

from covey.core.arrays import Array, Ints
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.notice import Notice
from covey.data.dataset import Dataset
from covey.data.options import ReadOptions
from covey.data.table import Column, Table

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp")
MOST_PIXELS = 80_000_000

_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP")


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


def _decoded(name: str, data: bytes) -> tuple[Array, tuple[Notice, ...]]:
    from PIL import Image, ImageOps

    notices = []
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            if getattr(image, "is_animated", False) and image.format != "MPO":
                notices.append(
                    Notice(
                        tr("The file holds several images. The first is used."),
                        code="several-images",
                    )
                )
            ImageOps.exif_transpose(image, in_place=True)
            if image.mode.startswith(("I", "F")):  # converting would clip all above 255
                levels = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
                levels = (levels - levels.min()) * (255 / (np.ptp(levels) or 1))
                image = Image.fromarray(np.rint(levels).astype(np.uint8))
            if image.has_transparency_data:
                image = image.convert("RGBA")
                if image.getchannel("A").getextrema() != (255, 255):
                    image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
                    notices.append(
                        Notice(tr("Transparent areas are treated as white."), code="transparent")
                    )
            return np.array(image if image.mode == "RGB" else image.convert("RGB")), tuple(notices)
    except Image.DecompressionBombError:
        raise CoveyError(
            tr(
                "{file} has more than {most} million pixels. Save a smaller copy.",
                file=name,
                most=MOST_PIXELS // 10**6,
            )
        ) from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise CoveyError(
            tr("{file} is damaged, or is not a PNG, JPEG, BMP, GIF, TIFF or WebP image.", file=name)
        ) from None
