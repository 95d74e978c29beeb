"""The frozen int8 encoders: text in, one vector for each token out."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from core.runtime.batches import LANES, THREADS_PER_LANE, for_lanes

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

_BEGIN, _END, _UNKNOWN = 0, 2, 3
_WINDOW = 512
_BATCH_TOKENS = 384


@dataclass(frozen=True, slots=True)
class Tokens:
    ids: list[int]
    spans: Integers  # [tokens, 2]


@dataclass(frozen=True, slots=True)
class Encoded:
    """One text. Its first row of states is the begin token, which covers no characters."""

    text: str
    spans: Integers  # [tokens, 2]
    states: NDArray[np.float16]  # [tokens, width]

    def tokens_at(self, offsets: Integers) -> Integers:
        """The token that covers each character offset."""
        found = np.searchsorted(self.spans[:, 1], offsets, side="right")
        return np.minimum(found, len(self.spans) - 1)


class Tokenizer:
    """The XLM-RoBERTa vocabulary, which both encoders use."""

    def __init__(self, folder: Path) -> None:
        self._pieces = SentencePieceProcessor(
            model_proto=(folder / "sentencepiece.bpe.model").read_bytes()
        )

    def __call__(self, text: str) -> Tokens:
        found = self._pieces.encode(text, return_type="offset_mapping")
        # The models' ids are SentencePiece's moved up by one, but for the unknown piece.
        ids = [_BEGIN, *(piece + 1 if piece else _UNKNOWN for piece in found["ids"])]
        return Tokens(ids, np.array([(0, 0), *found["offsets"]], dtype=np.int64))


class Encoder:
    def __init__(self, folder: Path, tokenizer: Tokenizer) -> None:
        self.tokenize = tokenizer
        self._model = ctranslate2.Encoder(
            str(folder), compute_type="int8", inter_threads=LANES, intra_threads=THREADS_PER_LANE
        )

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        tokens = [self.tokenize(text) for text in texts]
        states = self._run([[*each.ids, _END] for each in tokens])
        return [
            Encoded(text, each.spans, rows[:-1])
            for text, each, rows in zip(texts, tokens, states, strict=True)
        ]

    def encode_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[Encoded, Encoded]]:
        """Encode both sides in one pass, so that each is read in the light of the other."""
        tokens = [(self.tokenize(first), self.tokenize(second)) for first, second in pairs]
        states = self._run([[*a.ids, _END, _END, *b.ids[1:], _END] for a, b in tokens])
        return [
            (
                Encoded(first, a.spans, rows[: len(a.ids)]),
                Encoded(second, b.spans, rows[len(a.ids) + 1 : -1]),
            )
            for (first, second), (a, b), rows in zip(pairs, tokens, states, strict=True)
        ]

    def embed(self, texts: Sequence[str]) -> Floats:
        """One vector of length 1 for each text: the mean of its tokens."""
        states = self._run([[*self.tokenize(text).ids, _END] for text in texts])
        means = np.stack([rows.mean(axis=0, dtype=np.float32) for rows in states])
        vectors: Floats = means / np.linalg.norm(means, axis=1, keepdims=True)
        return vectors

    def _run(self, sequences: list[list[int]]) -> list[NDArray[np.float16]]:
        """A sequence longer than the model's window is read in pieces, never cut off."""
        windows = [
            (number, ids[start : start + _WINDOW])
            for number, ids in enumerate(sequences)
            for start in range(0, len(ids), _WINDOW)
        ]

        def forward(batch: list[int]) -> dict[int, NDArray[np.float16]]:
            output = self._model.forward_batch([windows[index][1] for index in batch])
            states = np.asarray(output.last_hidden_state)
            return {
                index: rows[: len(windows[index][1])].astype(np.float16)
                for index, rows in zip(batch, states, strict=True)
            }

        done: dict[int, NDArray[np.float16]] = {}
        with ThreadPoolExecutor(LANES) as lanes:
            for result in lanes.map(
                forward, for_lanes([len(w) for _, w in windows], _BATCH_TOKENS)
            ):
                done |= result
        pieces: list[list[NDArray[np.float16]]] = [[] for _ in sequences]
        for index, (number, _) in enumerate(windows):
            pieces[number].append(done[index])
        return [parts[0] if len(parts) == 1 else np.concatenate(parts) for parts in pieces]
