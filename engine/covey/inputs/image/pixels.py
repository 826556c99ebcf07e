"""An image as a few thousand weighted rows: its colours, or its patches."""

from functools import cache
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import Monitor
from covey.inputs.image.painting import PIXELS_PER_CHUNK, color_totals
from covey.kernels import in_chunks, kernel

_MOST_COLORS = 20_000
_PATCHES = 3000
_PATCH_ROUNDS = 6
_SAMPLES_ACROSS_PATCH = 8
_PATCH_STIFFNESS = 12.0  # the colour difference that counts as much as a patch's width
_LAB_BITS = 6


class Pooled(NamedTuple):
    points: Floats
    counts: Ints
    stand_ins: Ints
    """For each pixel, its row of `points`, or -1."""
    firsts: Ints
    """Each row's first pixel, rising."""


def pooled_colors(pixels: Array, rows: Ints, monitor: Monitor) -> Pooled:
    """The mean red, green and blue of each small cube of colour that the pixels in `rows` use."""
    flat = pixels.reshape(-1, 3)
    codes = np.empty(len(flat), np.int32)
    for bits in range(8, 3, -1):
        used = np.zeros(1 << 3 * bits, np.bool_)
        for step in (64, 1):  # a sample is enough to rule out the finer cubes
            arguments = (flat, bits, step, codes, used)
            in_chunks(_encode, len(flat), *arguments, chunk=PIXELS_PER_CHUNK, monitor=monitor)
            if np.count_nonzero(used) > _MOST_COLORS:
                break
        else:
            break
    stand_ins, firsts = _numbered(codes, len(used), rows)
    totals = color_totals(pixels, stand_ins, len(firsts))
    return Pooled(totals[:, :3] / totals[:, 3:], totals[:, 3], stand_ins, firsts)


def pooled_patches(pixels: Array, rows: Ints, monitor: Monitor) -> Pooled:
    """The mean CIELAB colour, x and y of small patches that follow the image's edges.

    Achanta and others (2012), "SLIC superpixels", doi:10.1109/TPAMI.2012.120.
    """
    height, width, _ = pixels.shape
    side = max(int(np.ceil(np.sqrt(height * width / _PATCHES))), -(-max(height, width) // _PATCHES))
    down, across = -(-height // side), -(-width // side)
    patches = np.empty((height, width), np.int32)

    def means(labels: Ints, count: int, step: int) -> tuple[Floats, Floats]:
        lines = max(PIXELS_PER_CHUNK // width, 1) * step
        shares = in_chunks(_add_up, height, pixels, _lab(), labels, count, step, chunk=lines)
        totals = np.asarray(sum(shares))
        return totals[:, :5] / np.maximum(totals[:, 5:], 1), totals[:, 5]

    def claim(centers: Floats, step: int) -> None:
        lines = max(PIXELS_PER_CHUNK // 8 // width, 1) * step
        in_chunks(_claim, height, pixels, _lab(), centers, side, step, patches, chunk=lines)

    step = max(side // _SAMPLES_ACROSS_PATCH, 1)
    patches[::step, ::step] = np.add.outer(
        np.arange(0, height, step) // side * across, np.arange(0, width, step) // side
    )
    for turn in range(_PATCH_ROUNDS):
        monitor.progress(turn, _PATCH_ROUNDS)
        centers, counts = means(patches, down * across, step)
        centers[counts == 0] = 1e9
        claim(centers.reshape(down, across, 5), step if turn + 1 < _PATCH_ROUNDS else 1)
    stand_ins, firsts = _numbered(patches.ravel(), down * across, rows)
    points, counts = means(stand_ins.reshape(height, width), len(firsts), 1)
    return Pooled(points, counts.astype(np.int64), stand_ins, firsts)


def _numbered(codes: Ints, count: int, rows: Ints) -> tuple[Ints, Ints]:
    """Number the codes of `rows` in order of appearance, and give each one's first row."""
    stand_ins = np.full(len(codes), -1, np.int32)
    firsts = np.empty(min(count, len(rows)), np.int64)
    found = _number(
        codes, rows.astype(np.int64, copy=False), np.zeros(count, np.int32), stand_ins, firsts
    )
    return stand_ins, firsts[:found].copy()


@cache
def _lab() -> Floats:
    """CIELAB under daylight for each small cube of sRGB."""
    levels = np.linspace(0, 1, 1 << _LAB_BITS)
    light = np.where(levels > 0.04045, ((levels + 0.055) / 1.055) ** 2.4, levels / 12.92)
    cubes = np.stack(np.meshgrid(light, light, light, indexing="ij"), axis=-1).reshape(-1, 3)
    primaries = np.array(
        [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
    )
    shares = np.einsum("ij,kj->ki", cubes, primaries / primaries.sum(axis=1, keepdims=True))
    x, y, z = np.where(shares > 0.008856, np.cbrt(shares), 7.787 * shares + 16 / 116)
    return np.column_stack((116 * y - 16, 500 * (x - y), 200 * (y - z))).astype(np.float32)


@kernel(inline=True)
def _cube(red: int, green: int, blue: int, bits: int) -> int:
    lost = 8 - bits
    return ((red >> lost) << 2 * bits) | ((green >> lost) << bits) | (blue >> lost)


@kernel
def _encode(
    start: int, stop: int, pixels: Array, bits: int, step: int, codes: Ints, used: Array
) -> None:
    for pixel in range(start, stop, step):
        code = _cube(pixels[pixel, 0], pixels[pixel, 1], pixels[pixel, 2], bits)
        codes[pixel] = code
        if not used[code]:
            used[code] = True


@kernel
def _number(codes: Ints, rows: Ints, numbers: Ints, out: Ints, firsts: Ints) -> int:
    found = 0
    for row in rows:
        if numbers[codes[row]] == 0:
            firsts[found] = row
            found += 1
            numbers[codes[row]] = found
        out[row] = numbers[codes[row]] - 1
    return found


@kernel
def _add_up(
    start: int, stop: int, pixels: Array, lab: Floats, labels: Ints, count: int, step: int
) -> Floats:
    totals = np.zeros((count, 6))
    for y in range(start, stop, step):
        for x in range(0, pixels.shape[1], step):
            label = labels[y, x]
            if label >= 0:
                cube = _cube(pixels[y, x, 0], pixels[y, x, 1], pixels[y, x, 2], _LAB_BITS)
                for channel in range(3):
                    totals[label, channel] += lab[cube, channel]
                totals[label, 3] += x
                totals[label, 4] += y
                totals[label, 5] += 1
    return totals


@kernel
def _claim(
    start: int, stop: int, pixels: Array, lab: Floats, centers: Floats, side: int, step: int,
    out: Ints,
) -> None:  # fmt: skip
    """Give each pixel the nearest of the nine patches that started around it."""
    down, across, _ = centers.shape
    stiffness = (_PATCH_STIFFNESS / side) ** 2
    for y in range(start, stop, step):
        for x in range(0, pixels.shape[1], step):
            cube = _cube(pixels[y, x, 0], pixels[y, x, 1], pixels[y, x, 2], _LAB_BITS)
            light, a, b = lab[cube, 0], lab[cube, 1], lab[cube, 2]
            best, least = 0, np.inf
            for row in range(max(y // side - 1, 0), min(y // side + 2, down)):
                for column in range(max(x // side - 1, 0), min(x // side + 2, across)):
                    i, j = np.uint64(row), np.uint64(column)
                    gap = (light - centers[i, j, 0]) ** 2 + (a - centers[i, j, 1]) ** 2
                    gap += (b - centers[i, j, 2]) ** 2
                    gap += stiffness * ((x - centers[i, j, 3]) ** 2 + (y - centers[i, j, 4]) ** 2)
                    if gap < least:
                        best, least = row * across + column, gap
            out[y, x] = best
