"""Encoder states moved from subword tokens onto units: words, or single kanji and kana.

A Japanese name can start or end inside a token, so heads tag units and never tokens.
"""

import unicodedata
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from core.models.lattice import overlapping
from core.runtime.encoder import Encoded, Integers
from core.text.words import JAPANESE, morphemes, units

SYMBOLS = 4096
PLACES = 16
GRAMMAR = 2048
_SHAPES = 16


@dataclass(frozen=True, slots=True)
class Units:
    encoded: Encoded
    spans: Integers  # [units, 2]
    features: Integers  # [units, 6]: first token, tokens covered, symbol, place, two of grammar

    def __len__(self) -> int:
        return len(self.spans)

    @property
    def text(self) -> str:
        return self.encoded.text

    def texts(self) -> list[str]:
        return [self.encoded.text[start:end] for start, end in self.spans.tolist()]

    def within(self, start: int, end: int) -> slice:
        """The units that overlap a span of characters."""
        return overlapping(self.spans, start, end)


@dataclass(frozen=True)
class UnitBatch:
    states: Tensor  # [batch, units, width]
    symbols: Tensor  # [batch, units]
    places: Tensor  # [batch, units]
    grammar: Tensor  # [batch, units, 2]
    mask: Tensor  # [batch, units], false on padding


def to_units(encoded: Encoded) -> Units:
    # Text with no unit at all, such as a lone control character, counts as one.
    found = units(encoded.text) or [(0, len(encoded.text))]
    spans = np.array(found, dtype=np.int64)
    starts, ends = spans.T
    first, last = encoded.tokens_at(starts), encoded.tokens_at(ends - 1)
    opens_token = np.append(True, first[1:] != last[:-1])
    touches_next = starts[1:] == ends[:-1]
    place = (
        opens_token
        + 2 * np.append(opens_token[1:], True)
        + 4 * np.append(False, touches_next)
        + 8 * np.append(touches_next, False)
    )
    symbols = [_symbol(encoded.text[start:end]) for start, end in found]
    count = np.maximum(last - first + 1, 1)
    grammar = _grammar(encoded.text)[starts]
    return Units(encoded, spans, np.column_stack([first, count, symbols, place, grammar]))


def collate(texts: Sequence[Units], device: torch.device) -> UnitBatch:
    features = pad([text.features for text in texts])
    rows = [text.encoded.states for text in texts]
    first = features[..., 0] + torch.tensor([0, *map(len, rows[:-1])]).cumsum(0)[:, None]
    counts = features[..., 1].flatten()
    offsets = counts.cumsum(0) - counts
    tokens = torch.arange(int(counts.sum())) + (first.flatten() - offsets).repeat_interleave(counts)
    states = embedding_bag(tokens, torch.from_numpy(np.concatenate(rows)).float(), offsets)
    features = features.to(device)
    return UnitBatch(
        states.view(*first.shape, -1).to(device),
        features[..., 2],
        features[..., 3],
        features[..., 4:],
        features[..., 1] > 0,
    )


def pad(arrays: Sequence[np.ndarray], value: float = 0) -> Tensor:
    shape = (len(arrays), max(map(len, arrays)), *arrays[0].shape[1:])
    padded = np.full(shape, value, dtype=arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[: len(array)] = array
    return torch.from_numpy(padded)


def _grammar(text: str) -> Integers:
    """[characters, 2]. A dictionary knows where Japanese words end, and many names."""
    found = np.zeros((len(text) + 1, 2), dtype=np.int64)
    for word in morphemes(text) if JAPANESE.search(text) else ():
        found[word.start : word.end] = _kinds(word.part_of_speech, word.end - word.start)
    return found


@lru_cache(maxsize=10_000)
def _kinds(part_of_speech: tuple[str, ...], length: int) -> Integers:
    """For each character's place in a word: its rough part of speech, and its exact one."""
    kinds = part_of_speech[:2], (*part_of_speech[:4], part_of_speech[5])
    rows = [
        [zlib.crc32(repr((kind, at == 0, at == length - 1)).encode()) for kind in kinds]
        for at in range(length)
    ]
    return 1 + np.array(rows, dtype=np.int64).reshape(-1, 2) % (GRAMMAR - 1)


@lru_cache(maxsize=50_000)
def _symbol(unit: str) -> int:
    """A single character stands for itself, and a longer unit for its shape."""
    plain = unicodedata.normalize("NFKC", unit)
    if plain.isdecimal():
        return min(len(plain), 5)
    if len(plain) == 1:
        return _SHAPES + ord(plain) % (SYMBOLS - _SHAPES)
    return 6 + plain.istitle() + 2 * plain.isupper() + 4 * plain.islower()
