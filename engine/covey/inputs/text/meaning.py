"""Texts' meanings, as vectors from the sentence model.

Reimers and Gurevych (2020), "Making monolingual sentence embeddings multilingual using knowledge
distillation", doi:10.18653/v1/2020.emnlp-main.365.
"""

import hashlib
import os
import platform
import threading
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from covey.core.arrays import Array, Ints
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.inputs.text.model import NAME, ModelFiles, find_model
from covey.kernels import in_chunks

WIDTH = 384

_MOST_TOKENS = 128
_MOST_CHARACTERS = 2000
_MOST_REMEMBERED = 400_000
_TEXTS_PER_CHUNK = 8
_PROBE = "hi", [0, 1274, 2]


class Encoder:
    def __init__(self, files: ModelFiles) -> None:
        # Read as onnxruntime loads. Its own switch would come too late for the first event.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        import tokenizers

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        if _overflows_bytes():
            options.add_session_config_entry("session.x64quantprecision", "1")
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(str(files.tokenizer)).compile()
            self._session = onnxruntime.InferenceSession(
                str(files.network), options, ["CPUExecutionProvider"]
            )
            fits = (
                list(self._tokenizer.encode(_PROBE[0]).ids) == _PROBE[1]
                and len(self(_PROBE[0])) == WIDTH
            )
        except Exception:  # neither library's errors have a class in common
            fits = False
        if not fits:
            raise CoveyError(
                tr(
                    "The sentence model is damaged, or is not {name}. Get it again with "
                    "“covey get-model”, or set Compare by to words and letters.",
                    name=NAME,
                )
            )

    def __call__(self, text: str) -> Array:
        """Its direction, in bytes. In a batch, the other texts would alter the model's rounding."""
        tokens = np.array([self._tokenizer.encode(text).ids[:_MOST_TOKENS]], np.int64)
        given = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        vector = self._session.run(None, given)[0][0].sum(axis=0)
        return np.asarray(np.rint(vector * (127 / np.abs(vector).max())), np.int8)


@dataclass(frozen=True, eq=False)
class Meanings:
    """Vectors by their texts' keys."""

    keys: Ints
    """Rising."""
    vectors: Array

    @staticmethod
    def of(keys: Ints, vectors: Array) -> "Meanings":
        different, firsts = np.unique(keys, return_index=True)
        return Meanings(different, vectors[firsts])

    def places(self, keys: Ints) -> Ints:
        """-1 for a key that is not here."""
        if not len(self.keys):
            return np.full(len(keys), -1)
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[places] == keys, places, -1)


NO_MEANINGS = Meanings(np.empty(0, np.int64), np.empty((0, WIDTH), np.int8))

_remembered = NO_MEANINGS
_lock = threading.Lock()


def as_encoded(texts: pl.Series) -> pl.Series:
    """All that the model reads of each."""
    return texts.str.head(_MOST_CHARACTERS).str.replace_all(r"\s+", " ").str.strip_chars()


def keys_of(texts: Iterable[str]) -> Ints:
    digests = (hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<i8").astype(np.int64)


def remember(meanings: Meanings) -> None:
    """Keep vectors for the runs that follow, so that no text is encoded twice."""
    global _remembered
    with _lock:
        new = _remembered.places(meanings.keys) < 0
        if len(_remembered.keys) + new.sum() > _MOST_REMEMBERED or not len(_remembered.keys):
            _remembered = meanings
        elif new.any():
            keys = np.concatenate((_remembered.keys, meanings.keys[new]))
            _remembered = Meanings.of(
                keys, np.concatenate((_remembered.vectors, meanings.vectors[new]))
            )


def are_remembered(keys: Ints) -> bool:
    return bool((_remembered.places(keys) >= 0).all())


def meanings_of(texts: pl.Series, keys: Ints, monitor: Monitor) -> Meanings:
    """Of texts `as_encoded`. What was done before a Stop is remembered."""
    keys, firsts = np.unique(keys, return_index=True)
    known, vectors = _remembered, np.empty((len(keys), WIDTH), np.int8)
    done = (places := known.places(keys)) >= 0
    vectors[done] = known.vectors[places[done]]
    wanted = np.flatnonzero(~done)
    try:
        if len(wanted):
            monitor.stage(tr("Reading the texts for their meaning"))
            encoder, cells = Encoder(_required_model()), texts.gather(firsts[wanted]).to_list()

            def encode(start: int, stop: int) -> None:
                for at in range(start, stop):
                    vectors[wanted[at]], done[wanted[at]] = encoder(cells[at]), True

            in_chunks(encode, len(wanted), chunk=_TEXTS_PER_CHUNK, monitor=monitor)
    finally:
        meanings = Meanings(keys, vectors) if done.all() else Meanings(keys[done], vectors[done])
        remember(meanings)
    return meanings


def _required_model() -> ModelFiles:
    if (files := find_model()) is None:
        raise CoveyError(
            tr(
                "Comparing texts by meaning needs the sentence model. Get it from the Help menu, "
                "or with “covey get-model”."
            )
        )
    return files


def _overflows_bytes() -> bool:
    """Without VNNI, x86 adds products of bytes in 16 bits. The safe way is a third slower."""
    from llvmlite.binding import get_host_cpu_features

    features = get_host_cpu_features()
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return is_x86 and not (features.get("avx512vnni") or features.get("avxvnni"))
