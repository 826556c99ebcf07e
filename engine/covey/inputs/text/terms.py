"""From texts to counts of their words."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from covey.core.monitor import Monitor
from covey.inputs.counts import Counts, folded, numbered, summed

_WORD = r"\p{Han}+|[\p{L}\p{N}--\p{Han}][\p{L}\p{M}\p{N}--\p{Han}]*(?:'(?:t|s|d|m|ll|re|ve)\b)?"
_HAN = r"^\p{Han}"
_TELLING = r"\p{Han}|\p{Hangul}|\p{L}.|.\p{L}"  # neither a number nor a lone letter
_BYTES_PER_BATCH = 1 << 19
_MARKUP = r"https?://\S+|</?[a-z]{1,6} ?/?>|&[a-z]{2,6};"


def count_words(texts: pl.Series, monitor: Monitor) -> Counts:
    """Words are in lower case and in order of first use. Chinese is cut into words by Jieba."""
    ends = texts.fill_null("").str.len_bytes().cast(pl.Int64).cum_sum().to_numpy()
    cuts = np.append(np.flatnonzero(np.diff(ends // _BYTES_PER_BATCH, prepend=-1)), len(texts))
    index = pl.get_index_type()
    batches = [pl.DataFrame(schema={"row": index, "word": pl.String, "len": index})]
    for start, stop in zip(cuts[:-1].tolist(), cuts[1:].tolist(), strict=True):
        monitor.progress(start, len(texts))
        frame = _words(texts[start:stop], start)
        batches.append(frame.group_by("row", "word", maintain_order=True).len())
    pairs = pl.concat(batches)
    monitor.check()
    columns, names = numbered(pairs["word"])
    rows, amounts = pairs["row"].to_numpy(), pairs["len"].to_numpy()
    return Counts(summed(rows, columns, amounts, (len(texts), len(names))), tuple(names))


def clauses_of(texts: pl.Series) -> Iterator[list[list[str]]]:
    """For each text, its words as typed, in runs that no punctuation breaks."""
    plain = texts.str.normalize("NFKC").str.replace_all("’", "'", literal=True)
    for pieces in without_markup(plain).str.extract_all(rf"{_WORD}|[^\s-]").to_list():
        clauses: list[list[str]] = [[]]
        for piece in pieces:
            if not piece[0].isalnum():
                clauses.append([])
            else:
                clauses[-1] += _chinese_words(piece) if piece[0] >= "\u3400" else [piece]
        yield clauses


def _chinese_words(run: str) -> list[str]:
    import rjieba

    return list(rjieba.cut(run)) if run[0] <= "\u9fff" else [run]


def without_markup(plain: pl.Series) -> pl.Series:
    return plain.str.replace_all(_MARKUP, " ")


def without_words(texts: pl.Series, words: tuple[str, ...]) -> pl.Series:
    """Chinese has no spaces, so its words are taken out wherever they stand."""
    if not words:
        return texts
    choices = pl.Series(words).str.escape_regex()
    choices = choices.zip_with(choices.str.contains(_HAN), r"\b" + choices + r"\b")
    return texts.str.replace_all(f"(?i){choices.str.join('|').item()}", " ")


def _words(texts: pl.Series, first_row: int) -> pl.DataFrame:
    plain = without_markup(folded(texts))
    frame = plain.str.extract_all(_WORD).to_frame("word").with_row_index("row", first_row)
    frame = frame.explode("word").drop_nulls()
    chinese = frame["word"].str.contains(_HAN)
    if chinese.any():
        import rjieba

        runs = frame.filter(chinese)
        cut = pl.Series([rjieba.cut(run) for run in runs["word"]], dtype=pl.List(pl.String))
        frame = pl.concat((frame.filter(~chinese), runs.with_columns(word=cut).explode("word")))
    frame = frame.with_columns(pl.col("word").str.strip_suffix("'s"))
    return frame.filter(pl.col("word").str.contains(_TELLING))
