"""Commas to add and to remove: a BiLSTM over the frozen encoder, with one score for each unit.

It learns from edited prose alone. Each sentence is shown with none, some or all of its commas,
and now and then with one too many, and the head must undo what was done.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import regex
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from core.documents import COMMAS, Document, Mark
from core.errors import FusenError
from core.metrics.spans import match
from core.models.heads import Head, Tagger, in_batches
from core.models.states import encode_corpus
from core.models.training import Run, fit
from core.models.units import Units, collate, pad, to_units
from core.runtime.encoder import Encoder, Floats
from core.text.commas import corrected, is_gap, punctuating_commas, without_commas
from core.text.languages import sentence_language
from core.text.sentences import Sentence, split_sentences

LEAST_SCORE = 0.15

# Where a writer puts one too many: after a particle or an ending, or between two words.
_TEMPTING = regex.compile(
    r"(?<=\p{Hiragana})(?!\p{Hiragana})|(?<=[のをにがはでとて])|(?<=\w)(?= \w)"
)


class CommaHead(Head):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        self.tagger = Tagger(config["width"], 1, dropout=0.2)

    def forward(self, texts: Sequence[Units]) -> Tensor:
        """Logits, [texts, units]: of removing the unit if it is a comma, else of one after it."""
        scores: Tensor = self.tagger(collate(texts, self.device))
        return scores.squeeze(-1)

    def find(self, texts: Sequence[Units], langs: Sequence[str]) -> list[list[Mark]]:
        """Every change that has any chance, with its probability as its score."""
        chances = in_batches(
            texts, [len(text) for text in texts], lambda batch: self(batch).sigmoid().cpu().numpy()
        )
        return [list(_changes(*each)) for each in zip(texts, langs, chances, strict=True)]


def _changes(units: Units, lang: str, chances: Floats) -> Iterator[Mark]:
    text = units.encoded.text
    commas = set(punctuating_commas(text))
    for unit in np.flatnonzero(chances[: len(units)] >= LEAST_SCORE):
        (start, end), score = units.spans[unit].tolist(), round(float(chances[unit]), 3)
        if start in commas:
            yield Mark(COMMAS, start, start + 1, value="", score=score)
        elif is_gap(text, end, lang):
            yield Mark(COMMAS, end, end, value="、" if lang == "ja" else ",", score=score)


@dataclass(frozen=True)
class Spoiled:
    """A sentence with its commas changed, and the spans of the marks that would put it right."""

    text: str
    lang: str
    changes: frozenset[tuple[int, int]]

    def targets(self, units: Units) -> Floats:
        spans = units.spans.tolist()
        wanted = [
            (end, end) in self.changes or (start, end) in self.changes for start, end in spans
        ]
        return np.array(wanted, dtype=np.float32)


def spoil(sentence: Sentence, rng: random.Random) -> Spoiled:
    text, comma = sentence.text, ","
    if sentence.lang == "ja":
        comma = "，" if rng.random() < 0.12 else "、"
        text = text.replace("、", comma)
        if comma == "，" and rng.random() < 0.5:
            text = text.replace("。", "．")
    kept = rng.choices([0, rng.random(), 1], weights=[0.55, 0.25, 0.2])[0]
    text, gaps = without_commas(
        text, [at for at in punctuating_commas(text) if rng.random() >= kept]
    )
    extras = set()
    if kept and rng.random() < 0.35:
        anywhere = rng.random() < 0.15
        places = range(len(text)) if anywhere else (m.start() for m in _TEMPTING.finditer(text))
        if free := [
            at for at in places if at and at not in gaps and is_gap(text, at, sentence.lang)
        ]:
            extra = rng.choice(free)
            text = text[:extra] + comma + text[extra:]
            gaps = [gap + (gap > extra) for gap in gaps]
            extras.add((extra, extra + 1))
    return Spoiled(text, sentence.lang, frozenset({(gap, gap) for gap in gaps} | extras))


def train(encoder: Encoder, corpus: Sequence[Document], dev: Sequence[Document], run: Run) -> Head:
    rng = random.Random(run.seed)
    spoiled = [spoil(sentence, rng) for sentence in _sentences(corpus)]
    if not any(start == end for each in spoiled for start, end in each.changes):
        raise FusenError("There are too few commas in these texts to learn from.")
    held_out = [_stripped(sentence) for sentence in _sentences(dev)]
    texts, dev_texts = (
        [to_units(each) for each in encode_corpus(encoder, [s.text for s in part], run)]
        for part in (spoiled, held_out)
    )
    torch.manual_seed(run.seed)
    head = CommaHead({"width": 256})
    head.tagger.reader.measure(texts)
    examples = [(text, each.targets(text)) for text, each in zip(texts, spoiled, strict=True)]

    def loss(batch: list[tuple[Units, Floats]]) -> Tensor:
        targets = pad([wanted for _, wanted in batch], -1).to(head.device)
        logits = head([text for text, _ in batch])
        return binary_cross_entropy_with_logits(logits[targets >= 0], targets[targets >= 0])

    def best_threshold() -> tuple[float, float]:
        gold = [(number, span) for number, each in enumerate(held_out) for span in each.changes]
        found = head.find(dev_texts, [each.lang for each in held_out])
        scored = [(m.score or 0, (n, m.span)) for n, marks in enumerate(found) for m in marks]
        return max(
            (match(gold, (key for score, key in scored if score >= least)).f1, least)
            for least in (0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)
        )

    lengths = [len(text) for text in texts]
    fit(
        head,
        examples,
        lengths,
        loss=loss,
        validate=lambda: best_threshold()[0],
        run=run,
    )
    head.config["balanced"] = best_threshold()[1]
    return head


def _stripped(sentence: Sentence) -> Spoiled:
    text, gaps = without_commas(sentence.text, punctuating_commas(sentence.text))
    return Spoiled(text or sentence.text, sentence.lang, frozenset((gap, gap) for gap in gaps))


def _sentences(documents: Sequence[Document]) -> Iterator[Sentence]:
    """The sentences as their editor wanted them, with accepted commas put in."""
    for document in documents:
        text = corrected(document.text, document.annotations(COMMAS))
        yield from split_sentences(text, document.lang or sentence_language(text, "en"))
