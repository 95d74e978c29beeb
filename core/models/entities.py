"""Named entities: a BiLSTM over the frozen encoder, with BILOU tags decoded by Viterbi.

Corpora mark different things, so training uses partial annotation (Tsuboi et al. 2008): each
unit has a set of tags it may bear, and the loss is the negative log of their summed probability.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import regex
import torch
from numpy.typing import NDArray
from torch import Tensor

from core.documents import ENTITIES, Document, Mark
from core.errors import FusenError
from core.metrics.entities import score_entities
from core.models.heads import Head, Tagger, in_batches
from core.models.states import encode_corpus
from core.models.training import Run, fit
from core.models.units import Units, collate, pad, to_units
from core.runtime.encoder import Encoder, Floats, Integers
from core.text.offsets import moved
from core.text.sentences import split_sentences

# Tag 0 is outside; label n has the tags 1 + 4n + part.
_BEGIN, _INSIDE, _LAST, _UNIT = range(4)
_EMOJI = regex.compile(r"\p{Emoji_Presentation}|\p{Emoji}\uFE0F")
Allowed = NDArray[np.bool_]  # [units, tags]


class EntityHead(Head):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        self.labels: list[str] = config["labels"]
        self.tagger = Tagger(config["width"], 1 + 4 * len(self.labels), dropout=0.25)

    def forward(self, texts: Sequence[Units]) -> Tensor:
        """Log-probabilities, [texts, units, tags]."""
        return torch.log_softmax(self.tagger(collate(texts, self.device)), dim=-1)

    def find(self, texts: Sequence[Units]) -> list[list[Mark]]:
        def infer(batch: list[Units]) -> Iterator[list[Mark]]:
            scores = self(batch).cpu().numpy()
            for text, row in zip(batch, scores, strict=True):
                # The encoder takes an emoji for a rare letter of the name beside it.
                for found in _EMOJI.finditer(text.encoded.text):
                    row[text.within(*found.span()), 1:] = -np.inf
            paths = best_paths(scores, np.array([len(text) for text in batch]))
            for text, row, path in zip(batch, scores, paths, strict=True):
                yield list(self._marks(text, row, path[: len(text)].tolist()))

        return in_batches(texts, [len(text) for text in texts], infer)

    def _marks(self, text: Units, scores: Floats, path: list[int]) -> Iterator[Mark]:
        first = 0
        for unit, tag in enumerate(path):
            label, part = divmod(tag - 1, 4)
            if tag and part in (_BEGIN, _UNIT):
                first = unit
            if tag and part in (_LAST, _UNIT):
                # A span is as sure as its least sure unit.
                score = np.exp(min(scores[at, path[at]] for at in range(first, unit + 1)))
                start, end = int(text.spans[first, 0]), int(text.spans[unit, 1])
                yield Mark(ENTITIES, start, end, self.labels[label], score=round(float(score), 3))

    def allowed_tags(self, text: Units, sentence: Document) -> Allowed:
        allowed = np.zeros((len(text), 1 + 4 * len(self.labels)), dtype=np.bool_)
        by_label = allowed[:, 1:].reshape(len(text), -1, 4)
        allowed[:, 0] = True
        by_label[:, ~np.isin(self.labels, sentence.meta.get("labels", self.labels))] = True
        taken = np.zeros(len(text), dtype=np.bool_)
        # Tags cannot nest, so the outer of two annotations is the one learned.
        for mark in sorted(sentence.marks, key=lambda mark: mark.span[0] - mark.span[1]):
            units = text.within(*mark.span)
            if units.stop <= units.start or taken[units].any():
                continue
            taken[units] = True
            allowed[units] = False
            names = [name for name in (mark.label, *mark.details.get("or", ())) if name]
            labels = np.isin(self.labels, names or self.labels)
            if mark.label is None:
                allowed[units, 0] = by_label[units, labels] = True
                continue
            length = units.stop - units.start
            parts = [_UNIT] if length == 1 else [_BEGIN, *[_INSIDE] * (length - 2), _LAST]
            for unit, part in enumerate(parts, units.start):
                by_label[unit, labels, part] = True
        return allowed


def best_paths(scores: Floats, lengths: Integers) -> Integers:
    """The best well-formed tag sequence for each row of [texts, units, tags]."""
    count, longest, tags = scores.shape
    part = np.append(_UNIT, np.arange(tags - 1) % 4)
    label = np.append(-1, np.arange(tags - 1) // 4)
    is_open, continues = part <= _INSIDE, (part == _INSIDE) | (part == _LAST)
    may_follow = np.where(
        continues[:, None], is_open & (label[:, None] == label), ~is_open
    )  # [tag, previous]
    penalty = np.where(may_follow, 0, -np.inf).astype(np.float32)
    # Padding, and one step past the end, can only be outside, which closes every span.
    padded = np.full((count, longest + 1, tags), -np.inf, dtype=np.float32)
    padded[:, :, 0] = 0
    real = np.arange(longest) < lengths[:, None]
    padded[:, :-1][real] = scores[real]

    total = penalty[:, 0] + padded[:, 0]
    back = np.zeros((longest, count, tags), dtype=np.int64)
    for step in range(longest):
        options = total[:, None, :] + penalty
        back[step] = options.argmax(-1)
        total = np.take_along_axis(options, back[step][..., None], -1)[..., 0] + padded[:, step + 1]
    paths = np.zeros((count, longest + 1), dtype=np.int64)
    for step in reversed(range(longest)):
        paths[:, step] = back[step, np.arange(count), paths[:, step + 1]]
    return paths[:, :-1]


def train(encoder: Encoder, corpus: Sequence[Document], dev: Sequence[Document], run: Run) -> Head:
    labels = sorted({m.label for each in corpus for m in each.annotations(ENTITIES) if m.label})
    if not labels:
        raise FusenError("There are no annotated entities to learn from.")
    torch.manual_seed(run.seed)
    head = EntityHead({"labels": labels, "width": 256})
    sentences, held_out = list(_sentences(corpus)), list(_sentences(dev))
    texts, dev_texts = (
        [to_units(each) for each in encode_corpus(encoder, [s.text for s in part], run)]
        for part in (sentences, held_out)
    )
    head.tagger.reader.measure(texts)
    examples = [(t, head.allowed_tags(t, s)) for t, s in zip(texts, sentences, strict=True)]

    def loss(batch: list[tuple[Units, Allowed]]) -> Tensor:
        scores: Tensor = head([text for text, _ in batch])
        allowed = pad([tags for _, tags in batch], True).to(scores.device)
        total = -scores.masked_fill(~allowed, -1e4).logsumexp(-1).sum()
        return total / sum(len(text) for text, _ in batch)

    def validate() -> float:
        return score_entities(held_out, head.find(dev_texts))[0].f1

    fit(head, examples, [len(text) for text in texts], loss=loss, validate=validate, run=run)
    return head


def _sentences(documents: Sequence[Document]) -> Iterator[Document]:
    """Each sentence as a document. An annotation that leaves its sentence becomes an open span."""
    for document in documents:
        marks = sorted(document.annotations(ENTITIES), key=lambda mark: mark.span, reverse=True)
        active: list[Mark] = []
        for sentence in split_sentences(document.text, "en"):
            active = [mark for mark in active if mark.span[1] > sentence.start]
            while marks and marks[-1].span[0] < sentence.end:
                active.append(marks.pop())
            inside = (
                mark
                if sentence.start <= mark.span[0] and mark.span[1] <= sentence.end
                else replace(mark, label=None)
                for mark in active
            )
            shifted = tuple(moved(mark, -sentence.start) for mark in inside)
            yield Document(sentence.text, meta=document.meta, marks=shifted)
