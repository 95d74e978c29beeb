"""CharNER (Kuru, Can and Yuret 2016): names from characters alone, in any language.

Stacked BiLSTMs give each character a score for each tag. The paper's two decoders then make the
tags agree within a word: Viterbi, in which a name can open and close only at a word's edge, and
the majority vote of a word's characters.

Unlike the paper's, these tags also tell a name's edges, since Japanese has no space to part two
names. A character comes with hashes of the n-grams around it, which spare most of the training,
and the loss is that of the decoded words.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from core.documents import Document, Mark
from core.models.heads import BiLSTM, Dropout, in_batches
from core.models.lattice import BEGIN, INSIDE, LAST, UNIT, Candidate, by_label, may_follow
from core.models.tagging import SpanTagger, sentences_in
from core.models.training import Run
from core.models.units import pad
from core.runtime.encoder import Floats, Integers
from core.text.words import units

# Each n-gram by where it starts and stops, counted from the character.
_NGRAMS = ((0, 1), (-1, 1), (0, 2), (-1, 2), (-3, 1), (0, 4))
_REACH = 4
_LONGEST_IDEOGRAPHIC = 3  # a longer run of kanji is too rare to learn
_SHAPES = 256
_FORGETTING = 0.25  # of the n-grams in training, so that a name never seen looks familiar


@dataclass(frozen=True, slots=True)
class Letters:
    text: str
    spans: Integers  # [words, 2]
    features: Integers  # [characters, 1 + n-grams]: its shape, and hashes

    def __len__(self) -> int:
        return len(self.features)


def to_letters(text: str) -> Letters:
    codes, shapes = np.array([_plain(letter) for letter in text], dtype=np.uint64).T
    around = np.pad(codes, _REACH, constant_values=ord(" "))
    columns = [shapes]
    for kind, (start, stop) in enumerate(_NGRAMS, 1):
        mixed = np.full(len(codes), kind, dtype=np.uint64)
        for step in range(start, stop):
            mixed = (mixed * np.uint64(0x9E3779B97F4A7C15)) ^ around[_REACH + step :][: len(codes)]
        hashes = (mixed * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(34)
        columns.append(hashes * ((codes < 0x3000) | (stop - start <= _LONGEST_IDEOGRAPHIC)))
    spans = np.array(units(text) or [(0, len(text))], dtype=np.int64)
    return Letters(text, spans, np.stack(columns, axis=1).astype(np.int64))


@lru_cache(maxsize=20_000)
def _plain(letter: str) -> tuple[int, int]:
    """Its code whatever its width and case, and its shape: Unicode's category and script."""
    letter = " " if letter.isspace() else unicodedata.normalize("NFKC", letter)[0]
    shape = (
        unicodedata.category(letter)
        + unicodedata.name(letter, "").partition(" ")[0] * letter.isalpha()
    )
    code = ord("0") if letter.isdecimal() else ord(letter.lower()[0])
    return code, int.from_bytes(shape.encode()) % 251


class CharNER(SpanTagger[Letters]):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        width, self.buckets = config["width"], config["buckets"]
        self.shapes = nn.Embedding(_SHAPES, width // 8)
        self.letters = nn.Embedding(self.buckets // 8, width // 2, padding_idx=0)
        self.ngrams = nn.Embedding(self.buckets, width // 8, padding_idx=0)
        for table in (self.letters, self.ngrams):
            nn.init.normal_(table.weight[1:], std=0.1)
        self.project = nn.Linear(width // 2 + len(_NGRAMS) * width // 8, width)
        self.layers = nn.ModuleList(BiLSTM(width, width) for _ in range(config["layers"]))
        self.dropout = Dropout(0.15)
        self.last = nn.Linear(width, self.tags)

    @property
    def output(self) -> nn.Linear:
        return self.last

    def hidden(self, texts: Sequence[Letters]) -> Tensor:
        features = pad([text.features for text in texts], -1).to(self.device)
        mask, features = features[..., 0] >= 0, features.clamp(min=0)
        shapes, letters, ngrams = features[..., 0], features[..., 1], features[..., 2:]
        if self.training:
            ngrams = ngrams * (torch.rand(ngrams.shape, device=self.device) > _FORGETTING)
        inputs = [
            self.shapes(shapes),
            self.letters(letters % self.letters.num_embeddings),
            self.ngrams(ngrams % self.buckets).flatten(-2),
        ]
        hidden: Tensor = self.project(self.dropout(torch.cat(inputs, -1)))
        for layer in self.layers:
            hidden = hidden + layer(
                self.dropout(nn.functional.rms_norm(hidden, hidden.shape[-1:])), mask
            )
        return self.dropout.forward(hidden[mask])

    def pool(self, texts: Sequence[Letters], scores: Tensor) -> Tensor:
        """A word's tag fixes its characters': a name's first letter begins, and so on."""
        origins = np.cumsum([0, *map(len, texts)])
        spans = np.concatenate([text.spans + at for text, at in zip(texts, origins, strict=False)])
        starts, ends = torch.from_numpy(spans).to(scores.device).T
        odds = (scores[:, 1:] - scores[:, :1]).float().view(len(scores), -1, 4)
        running = nn.functional.pad(odds[..., INSIDE].double().cumsum(0), (0, 0, 1, 0))
        inside = (running[ends] - running[starts]).float()
        first, last = odds[starts], odds[ends - 1]
        opens, closes = first[..., BEGIN] - first[..., INSIDE], last[..., LAST] - last[..., INSIDE]
        whole = torch.where(
            (ends - starts == 1)[:, None], first[..., UNIT], inside + opens + closes
        )
        tags = torch.stack([inside + opens, inside, inside + closes, whole], -1)
        return nn.functional.pad(tags.flatten(1), (1, 0))

    def decode(self, scores: Floats, marginals: Floats, least: float) -> list[Candidate]:
        return [span for span in _spans(viterbi(scores), marginals) if span.probability >= least]

    def vote(self, texts: Sequence[Letters]) -> list[list[Mark]]:
        """Each word takes the label of most of its characters, and like neighbours are joined."""

        def infer(batch: list[Letters]) -> Iterator[list[Mark]]:
            labels = (self.output(self.hidden(batch)).argmax(1).cpu().numpy() + 3) // 4
            for text, own in zip(
                batch, np.split(labels, np.cumsum(list(map(len, batch)))), strict=False
            ):
                votes = [int(np.bincount(own[start:end]).argmax()) for start, end in text.spans]
                runs = (
                    (label, [*run]) for label, run in groupby(range(len(votes)), votes.__getitem__)
                )
                yield [
                    self.mark(text, Candidate(1, run[0], run[-1], label - 1), 1)
                    for label, run in runs
                    if label
                ]

        return in_batches(texts, [len(text) for text in texts], infer)


def viterbi(scores: Floats) -> list[int]:
    """The best well-formed sequence of tags for one text."""
    penalty = np.where(may_follow(scores.shape[1]), np.float32(0), np.float32(-np.inf))
    totals = [penalty[:, 0] + scores[0]]
    for row in scores[1:]:
        totals.append((totals[-1] + penalty).max(1) + row)
    path = [0]  # One step past the end is outside, which closes every span.
    for total in reversed(totals):
        path.append(int((total + penalty[path[-1]]).argmax()))
    return path[:0:-1]


def _spans(path: Sequence[int], marginals: Floats) -> Iterator[Candidate]:
    first, chance, tags = 0, 0.0, by_label(marginals)
    for word, tag in enumerate(path):
        label, part = divmod(tag - 1, 4)
        if tag and part in (BEGIN, UNIT):
            first, chance = word, float(marginals[word, tag])
        elif tag:
            chance *= float(
                marginals[word, tag] / (tags[word, label, [INSIDE, LAST]].sum() + 1e-12)
            )
        if tag and part in (LAST, UNIT):
            yield Candidate(chance, first, word, label)


def train(corpus: Sequence[Document], dev: Sequence[Document], run: Run) -> CharNER:
    tagger = CharNER.start(corpus, run, width=128, layers=3, buckets=65_536)
    lessons, exam = (
        [(to_letters(sentence.text), sentence) for sentence in sentences_in(part)]
        for part in (corpus, dev)
    )
    tagger.learn(lessons, exam, run, learning_rate=6e-3)
    return tagger
