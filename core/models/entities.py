"""Named entities: a BiLSTM over the frozen encoder, with BILOU tags decoded by Viterbi.

Corpora mark different things, so training uses partial annotation (Tsuboi et al. 2008): each
unit has a set of tags it may bear, and the loss is the negative log of their summed probability.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import regex
import torch
from numpy.typing import NDArray
from torch import Tensor

from core.documents import ENTITIES, Document, Mark
from core.errors import FusenError
from core.metrics.entities import score_entities
from core.models.examples import by_sentence
from core.models.heads import Head, Tagger, in_batches
from core.models.lattice import BEGIN, LAST, UNIT, by_label, may_follow, outermost, parts_of
from core.models.states import encode_corpus
from core.models.training import Run, fit
from core.models.units import Units, collate, pad, to_units
from core.runtime.encoder import Encoder, Floats, Integers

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
                _rule_out_emoji(text, row)
            paths = best_paths(scores, np.array([len(text) for text in batch]))
            for text, row, path in zip(batch, scores, paths, strict=True):
                yield list(self._marks(text, row, path[: len(text)].tolist()))

        return in_batches(texts, [len(text) for text in texts], infer)

    def read(self, texts: Sequence[Units]) -> list[tuple[Floats, Floats]]:
        """Each text's hidden states and log-probabilities, for another model to build on."""

        def infer(batch: list[Units]) -> Iterator[tuple[Floats, Floats]]:
            hidden = self.tagger.hidden(collate(batch, self.device))
            scores = torch.log_softmax(self.tagger.output(hidden), dim=-1)
            for text, states, row in zip(batch, hidden.numpy(), scores.numpy(), strict=True):
                _rule_out_emoji(text, row)
                yield states[: len(text)], row[: len(text)]

        return in_batches(texts, [len(text) for text in texts], infer)

    def _marks(self, text: Units, scores: Floats, path: list[int]) -> Iterator[Mark]:
        first = 0
        for unit, tag in enumerate(path):
            label, part = divmod(tag - 1, 4)
            if tag and part in (BEGIN, UNIT):
                first = unit
            if tag and part in (LAST, UNIT):
                # A span is as sure as its least sure unit.
                score = np.exp(min(scores[at, path[at]] for at in range(first, unit + 1)))
                start, end = int(text.spans[first, 0]), int(text.spans[unit, 1])
                yield Mark(ENTITIES, start, end, self.labels[label], score=round(float(score), 3))

    def allowed_tags(self, text: Units, sentence: Document) -> Allowed:
        allowed = np.zeros((len(text), 1 + 4 * len(self.labels)), dtype=np.bool_)
        tags = by_label(allowed)
        allowed[:, 0] = True
        tags[:, ~np.isin(self.labels, sentence.meta.get("labels", self.labels))] = True
        for mark, units in outermost(sentence.marks, text.spans):
            allowed[units] = False
            names = [name for name in (mark.label, *mark.details.get("or", ())) if name]
            labels = np.isin(self.labels, names or self.labels)
            if mark.label is None:
                allowed[units, 0] = tags[units, labels] = True
                continue
            for unit, part in enumerate(parts_of(units.stop - units.start), units.start):
                tags[unit, labels, part] = True
        return allowed


def _rule_out_emoji(text: Units, scores: Floats) -> None:
    """The encoder takes an emoji for a rare letter of the name beside it."""
    for found in _EMOJI.finditer(text.encoded.text):
        scores[text.within(*found.span()), 1:] = -np.inf


def best_paths(scores: Floats, lengths: Integers) -> Integers:
    """The best well-formed tag sequence for each row of [texts, units, tags]."""
    count, longest, tags = scores.shape
    penalty = np.where(may_follow(tags), 0, -np.inf).astype(np.float32)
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
    for document in documents:
        for text, marks in by_sentence(document.text, document.annotations(ENTITIES)):
            yield Document(text, meta=document.meta, marks=marks)
