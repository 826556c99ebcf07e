"""Preparing texts by their words, runs of letters and meaning together."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl

from covey.core.arrays import Array, Floats, Ints, Sparse
from covey.core.monitor import Monitor
from covey.core.sampling import sample_rows
from covey.data.dataset import Dataset
from covey.inputs.counts import Counts, folded
from covey.inputs.text.columns import texts_in
from covey.inputs.text.letters import count_runs
from covey.inputs.text.meaning import (
    NO_MEANINGS,
    Meanings,
    as_encoded,
    keys_of,
    meanings_of,
    remember,
)
from covey.inputs.text.non_answers import non_answers
from covey.inputs.text.terms import count_words, without_markup, without_words
from covey.inputs.weighting import Weighting, fit_weighting, rarities_of, words_to_ignore
from covey.kernels import in_chunks
from covey.prepare.input_options import TextOptions
from covey.prepare.prepared import PlannedColumn, Prepared
from covey.spaces.space import Space
from covey.spaces.sparse import row_of_entries
from covey.spaces.texts import TextSpace

MEANING_SHARE = 0.45
"""Of the cosine. Words and runs of letters have half of the rest each."""

_TEXTS_PER_CHUNK = 4096
_TEXTS_TO_LEARN_FROM = 30_000
_LANDMARKS = 2000


class _Texts(NamedTuple):
    rows: Ints
    cells: pl.Series
    keys: Ints
    words: Counts


@dataclass(frozen=True, eq=False)
class FittedTexts:
    """A preparation of texts as plain data, which repeats it on any others."""

    columns: tuple[str, ...]
    ignored: tuple[str, ...]
    words: Weighting
    runs: Ints
    """The hashes of the runs of letters that are kept, rising."""
    run_rarities: Floats
    center: Floats | None = None
    """The mean of the meanings; None if they are not used."""
    landmarks: tuple[Sparse, ...] = ()

    def __post_init__(self) -> None:
        # From a damaged project, another shape would be broadcast to a vast one.
        if not self.runs.shape == self.run_rarities.shape == (len(self.runs),):
            raise ValueError("each run of letters needs one rarity")

    def restore(
        self,
        dataset: Dataset,
        plan: tuple[PlannedColumn, ...],
        rows: Ints,
        stored: Mapping[str, Array | Sparse],
        monitor: Monitor,
    ) -> Prepared:
        texts = _read(texts_in(dataset, self.columns, rows), self.ignored, monitor.part(0, 0.5))
        if "meanings" in stored:
            remember(Meanings.of(texts.keys, stored["meanings"][texts.rows]))
        prepared = self.prepared(
            texts, self._meanings(texts, monitor.quiet()), monitor.part(0.5, 1)
        )
        return replace(prepared, rows=rows[prepared.rows], plan=plan)

    def prepared(self, texts: _Texts, meanings: Meanings, monitor: Monitor) -> Prepared:
        space, rows = self._space(texts, meanings, monitor)
        fitted, stored = replace(self, landmarks=tuple(space.landmarks)), {}
        if self.center is not None:
            stored["meanings"] = meanings.vectors[meanings.places(space.keys)]

        def extend(new: Dataset, listener: Monitor) -> tuple[Space, Ints]:
            added = _read(texts_in(new, self.columns), self.ignored, listener.part(0, 0.1))
            vectors = self._meanings(added, listener.part(0.1, 0.9))
            others, usable = fitted._space(added, vectors, listener.part(0.9, 1))
            return space.followed_by(others), usable

        return Prepared(
            space,
            rows,
            (),
            self.columns,
            self.words.names,
            extend=extend,
            fitted=fitted,
            stored=stored,
        )

    def _meanings(self, texts: _Texts, monitor: Monitor) -> Meanings:
        return NO_MEANINGS if self.center is None else _meanings(texts, monitor)

    def _space(self, texts: _Texts, meanings: Meanings, monitor: Monitor) -> tuple[TextSpace, Ints]:
        """Of the texts that have anything to go by, and which those are."""
        from scipy.sparse import csr_array, vstack

        counts = csr_array(self.words.select(texts.words).multiply((texts.keys != 0)[:, None]))
        counts.eliminate_zeros()
        meaning = np.zeros(
            (len(texts.keys), 0 if self.center is None else len(self.center)), np.float32
        )

        def blend(start: int, stop: int) -> Sparse:
            some, own = slice(start, stop), meaning[start:stop]
            spelling = self._spelling(texts.cells[some], counts[some], texts.keys[some] == 0)
            if self.center is not None:
                found = (places := meanings.places(texts.keys[some])) >= 0
                own[found] = _unit(_unit(meanings.vectors[places[found]]) - self.center)
                own *= np.where(np.diff(spelling.indptr), MEANING_SHARE, 1)[:, None] ** 0.5
                spelling.data *= (
                    np.where(own.any(axis=1), 1 - MEANING_SHARE, 1)[row_of_entries(spelling)] ** 0.5
                )
            return spelling

        parts = in_chunks(blend, max(len(meaning), 1), chunk=_TEXTS_PER_CHUNK, monitor=monitor)
        spelling = vstack(parts, format="csr")
        placed = np.flatnonzero((np.diff(spelling.indptr) > 0) | meaning.any(axis=1))
        if len(placed) < len(meaning):
            spelling, meaning, counts = spelling[placed], meaning[placed], counts[placed]
        marks = sample_rows(len(placed), _LANDMARKS)
        landmarks = self.landmarks or (spelling[marks], meaning[marks])
        return TextSpace(spelling, meaning, counts, texts.keys[placed], landmarks), texts.rows[
            placed
        ]

    def _spelling(self, cells: pl.Series, counts: Sparse, unanswered: Ints) -> Sparse:
        """Words, runs of letters, and a last column that non-answers alone have; of length 1."""
        from scipy.sparse import csr_array, hstack

        runs = count_runs(_plain(cells))
        places = np.minimum(np.searchsorted(self.runs, runs.indices), len(self.runs) - 1)
        kept = (self.runs[places] == runs.indices) & ~unanswered[row_of_entries(runs)]
        amounts = (1 + np.log(runs.data)) * self.run_rarities[places] * kept
        runs = csr_array((amounts, places, runs.indptr), (len(cells), len(self.runs)))
        runs.eliminate_zeros()
        parts = [
            _unit_rows(self.words.weigh(counts)),
            _unit_rows(runs),
            csr_array(unanswered[:, None] * 1.0),
        ]
        whole = _unit_rows(hstack(parts, format="csr"))
        arrays = (
            whole.data.astype(np.float32),
            whole.indices.astype(np.int32),
            whole.indptr.astype(np.int32),
        )
        return csr_array(arrays, whole.shape)


def prepare_blend(
    cells: pl.Series,
    columns: tuple[str, ...],
    options: TextOptions,
    by_meaning: bool,
    monitor: Monitor,
) -> Prepared:
    """Its rows are places among `cells`."""
    ignored = tuple(sorted(words_to_ignore(options, are_words=True) - {""}))
    texts = _read(cells, ignored, monitor.part(0, 0.05))
    said = np.flatnonzero(texts.keys)
    words = fit_weighting(texts.words._replace(matrix=texts.words.matrix[said]), options, True)
    some = said[sample_rows(len(said), _TEXTS_TO_LEARN_FROM)]
    # A first column that no run has, so that there is always one to look up.
    runs, holders = np.unique(
        np.append(count_runs(_plain(texts.cells.gather(some))).indices, -1), return_counts=True
    )
    kept = (holders >= min(words.min_rows, 2)) | (runs < 0)
    fitted = FittedTexts(
        columns, ignored, words, runs[kept], rarities_of(holders[kept], len(some) + 1)
    )
    meanings = NO_MEANINGS
    if by_meaning and len(said):
        meanings = _meanings(texts, monitor.part(0.05, 0.95))
        vectors = meanings.vectors[meanings.places(texts.keys[some])]
        fitted = replace(fitted, center=_unit(vectors).mean(axis=0))
    return fitted.prepared(texts, meanings, monitor.part(0.95, 1))


def _meanings(texts: _Texts, monitor: Monitor) -> Meanings:
    said = texts.keys != 0
    return meanings_of(as_encoded(texts.cells.filter(said)), texts.keys[said], monitor)


def text_keys(cells: pl.Series) -> Ints:
    """Equal for equal texts; 0 for every non-answer."""
    return np.where(non_answers(folded(cells.str.head(100))), 0, keys_of(as_encoded(cells)))


def _read(cells: pl.Series, ignored: tuple[str, ...], monitor: Monitor) -> _Texts:
    rows = np.flatnonzero(cells.str.contains(r"\S").to_numpy())
    cells = without_words(cells.gather(rows), ignored)
    return _Texts(rows, cells, text_keys(cells), count_words(cells, monitor))


def _plain(cells: pl.Series) -> pl.Series:
    return without_markup(folded(as_encoded(cells)))


def _unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors := vectors.astype(np.float32), axis=1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 1e-4, lengths, np.inf), np.float32)


def _unit_rows(rows: Sparse) -> Sparse:
    owners = row_of_entries(rows)
    rows.data = rows.data / np.sqrt(np.bincount(owners, rows.data**2))[owners]
    return rows
