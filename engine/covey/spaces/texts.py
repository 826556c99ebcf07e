"""Texts, compared by their words, their runs of letters and their meaning together."""

from typing import Self

import numpy as np

from covey.core.arrays import Floats, Ints, Mask, Sparse
from covey.core.messages import tr
from covey.core.notice import Notice
from covey.kernels import kernel
from covey.linalg.blocks import directions, leading_axes
from covey.spaces.directions import Blocks, products, taken
from covey.spaces.embedded import EmbeddedSpace, Embedding, Once
from covey.spaces.space import RowChoice, Space

DIMENSIONS = 64

_SPARE_AXES, _POWER_STEPS = 12, 3
_ORIGINS = 64
_ROUNDING = 2e-5


class TextSpace(EmbeddedSpace):
    """Under cosine. A row is its float32 `spelling` and `meaning` side by side, of length 1.

    `meaning` has no columns without the sentence model. Coordinates are along the principal
    directions of the `landmarks`, which are such rows too.
    """

    metric = "cosine"
    features = "words"

    def __init__(
        self, spelling: Sparse, meaning: Floats, counts: Sparse, keys: Ints, landmarks: Blocks
    ) -> None:
        self.spelling, self.meaning, self.counts = spelling, meaning, counts
        self.landmarks, self.keys = landmarks, keys
        """Keys are equal for equal texts; 0 for every non-answer."""
        self._axes = Once(lambda: _principal_axes(landmarks))
        self._embed()

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def non_answers(self) -> Mask:
        return np.asarray(self.keys == 0)

    def followed_by(self, others: "TextSpace") -> Self:
        from scipy.sparse import vstack

        joined = self.having(
            weights=None,
            known=None,
            spelling=vstack([self.spelling, others.spelling], format="csr"),
            counts=vstack([self.counts, others.counts], format="csr"),
            meaning=np.concatenate((self.meaning, others.meaning)),
            keys=np.concatenate((self.keys, others.keys)),
        )
        joined._embed()
        return joined

    def fill(self, rows: RowChoice, others: RowChoice, out: Floats) -> None:
        spelling, shared = self.spelling, self.meaning[others] @ self.meaning[rows].T
        origins, targets = (
            np.arange(*each.indices(len(self)))
            if isinstance(each, slice)
            else each.astype(np.int64)
            for each in (rows, others)
        )
        slots = np.zeros(spelling.shape[1], np.int32)
        _add_products(
            spelling.indptr, spelling.indices, spelling.data, origins, targets, slots, shared
        )
        np.subtract(1, shared.T, out=out)
        out[out < _ROUNDING] = 0

    def distinct_rows(self, enough: int) -> int:
        return min(len(np.unique(self.keys)), enough)

    def _embed(self) -> None:
        blocks, axes = (self.spelling, self.meaning), self._axes
        self._embedding = Once(lambda: _reduced(blocks, axes()))

    def _keep(self, rows: Ints) -> None:
        self.spelling, self.meaning, self.keys = taken(
            (self.spelling, self.meaning, self.keys), rows
        )
        self._embed()


def blocks_of(space: Space) -> Blocks:
    """The rows of texts or of items."""
    return (space.spelling, space.meaning) if isinstance(space, TextSpace) else (space.sparse,)


def are_texts(space: Space) -> bool:
    """Whether the rows are texts that are compared by the cosine, in which topics are sought."""
    return space.features == "words" and space.traits.directional and not space.traits.centered


def _principal_axes(landmarks: Blocks) -> Blocks:
    """The leading right singular vectors, by Halko, Martinsson and Tropp (2011)."""
    count = landmarks[0].shape[0]
    scores: Floats = np.random.default_rng(0).normal(
        size=(count, min(DIMENSIONS + _SPARE_AXES, count))
    )
    for _ in range(_POWER_STEPS + 1):
        axes = [each.T @ scores for each in landmarks]
        scores = leading_axes(products(landmarks, axes).astype(np.float64))
    whole = leading_axes(np.vstack([each.T @ scores for each in landmarks]))[:, :DIMENSIONS]
    return np.split(np.ascontiguousarray(whole, np.float32), [landmarks[0].shape[1]])


def _reduced(blocks: Blocks, axes: Blocks) -> Embedding:
    points = directions(products(blocks, axes).astype(np.float64))
    text = tr(
        "The texts were reduced to {count} coordinates by truncated SVD for this method.",
        count=points.shape[1],
    )
    return Embedding(points, (Notice(text, code="reduced-texts"),))


@kernel(reorder=True)
def _add_products(
    starts: Ints, columns: Ints, values: Floats, origins: Ints, targets: Ints, slots: Ints,
    out: Floats,
) -> None:  # fmt: skip
    """Into targets × origins. A few origins at a time are spread over a table of their columns."""
    totals = np.empty(_ORIGINS, np.float32)
    for first in range(0, len(origins), _ORIGINS):
        some, used = origins[first : first + _ORIGINS], 0
        for origin in some:
            for at in range(starts[origin], starts[origin + 1]):
                if slots[columns[at]] == 0:
                    used += 1
                    slots[columns[at]] = used
        table = np.zeros((used + 1, _ORIGINS), np.float32)
        for place, origin in enumerate(some):
            for at in range(starts[origin], starts[origin + 1]):
                table[slots[columns[at]], place] = values[at]
        for line, target in enumerate(targets):
            for place in range(_ORIGINS):
                totals[place] = 0
            for entry in range(np.uint64(starts[target]), np.uint64(starts[target + 1])):
                slot, value = np.uint32(slots[np.uint32(columns[entry])]), values[entry]
                for place in range(_ORIGINS):
                    totals[place] += value * table[slot, place]
            for place in range(len(some)):
                out[line, first + place] += totals[place]
        for origin in some:
            for at in range(starts[origin], starts[origin + 1]):
                slots[columns[at]] = 0
