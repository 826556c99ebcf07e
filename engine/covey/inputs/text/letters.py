"""Runs of letters, by which texts match across endings, compounds and typing errors.

McNamee and Mayfield (2004), "Character n-gram tokenization for European language text retrieval".
"""

import numpy as np
import polars as pl

from covey.core.arrays import Ints, Sparse
from covey.kernels import kernel

BUCKETS = 1 << 22
"""Runs are hashed to this many columns."""

_SHORTEST, _LONGEST = 3, 5
_LONGEST_OF_CHARACTERS = 2
_FIRST_CHARACTER = 0x2E80  # from here on, a character is a syllable or a word
_SPACE = 32
_MOST_CHARACTERS = 600


def count_runs(plain: pl.Series) -> Sparse:
    """Texts × `BUCKETS`. Only the opening of a long text counts; its words say the rest."""
    from scipy.sparse import csr_array

    words = plain.str.head(_MOST_CHARACTERS).str.replace_all(r"[^\p{L}\p{M}\p{N}]+", " ")
    padded = " " + words.str.strip_chars() + " "
    letters = np.frombuffer(padded.str.join("").item().encode("utf-32-le"), np.uint32).copy()
    starts, runs = _hashed(letters, padded.str.len_chars().cum_sum().to_numpy().astype(np.int64))
    counts = csr_array((np.ones(len(runs), np.float32), runs, starts), (len(plain), BUCKETS))
    counts.sum_duplicates()
    return counts


@kernel
def _hashed(letters: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """FNV-1a of each run within a word and the spaces around it."""
    starts, runs = np.zeros(len(ends) + 1, np.int32), np.empty(3 * len(letters), np.int32)
    count = 0
    for text in range(len(ends)):
        for first in range(ends[text - 1] if text else 0, ends[text]):
            wide, code = letters[first] >= _FIRST_CHARACTER, 2166136261
            for last in range(first, min(first + _LONGEST, ends[text])):
                length, letter = last - first + 1, letters[last]
                if (letter >= _FIRST_CHARACTER) != wide or (
                    wide and length > _LONGEST_OF_CHARACTERS
                ):
                    break
                code = ((code ^ letter) * 16777619) & 0xFFFFFFFF
                if wide or length >= _SHORTEST:
                    runs[count] = (code ^ (code >> 22)) & (BUCKETS - 1)
                    count += 1
                if length > 1 and letter == _SPACE:
                    break
        starts[text + 1] = count
    return starts, runs[:count]
