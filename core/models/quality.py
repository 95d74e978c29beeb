"""Translation quality estimation: a risk for each word, and the HTER of the sentence.

Source and translation go through the encoder together. Each side then attends to the other and
is compared with what it found, as in ESIM (Chen et al. 2017), and a BiLSTM reads the result.
The same similarities link each word to its source words, as in SimAlign (Jalili Sabet et al. 2020).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, gelu, normalize

from core.documents import TRANSLATION, Document, Mark, Span
from core.errors import FusenError
from core.models.heads import BiLSTM, Dropout, Head, UnitReader, in_batches
from core.models.states import encode_corpus_pairs
from core.models.training import Run, fit
from core.models.units import Units, collate, pad, to_units
from core.runtime.encoder import Encoded, Encoder, Floats
from core.text.languages import detect_language

Pair = tuple[Units, Units]  # source, translation


@dataclass(frozen=True)
class Estimate:
    source: Units
    translation: Units
    hter: float
    risks: Floats  # [translation units]
    similarity: Floats  # [translation units, source units]

    def word_risks(self, words: Sequence[Span]) -> list[float]:
        means: list[float] = (_averaging(self.translation, words) @ self.risks).tolist()
        return means

    def links(self, words: Sequence[Span], source_words: Sequence[Span]) -> list[list[Span]]:
        """For each word, its nearest source word and those whose nearest word it is."""
        if not words or not source_words:
            return [[] for _ in words]
        similarity = (
            _averaging(self.translation, words)
            @ self.similarity
            @ _averaging(self.source, source_words).T
        )
        best = similarity.max(axis=1, keepdims=True)
        chosen = (similarity == similarity.max(axis=0)) & (similarity >= 0.8 * best)
        return [
            [source_words[at] for at in np.flatnonzero(row).tolist()]
            for row in chosen | (similarity == best)
        ]


def _averaging(units: Units, words: Sequence[Span]) -> Floats:
    """The [words, units] matrix that takes the mean over each word's units."""
    spans = np.array(words).reshape(-1, 2)
    overlaps = (spans[:, :1] < units.spans[:, 1]) & (units.spans[:, 0] < spans[:, 1:])
    weights: Floats = (overlaps / np.maximum(overlaps.sum(1, keepdims=True), 1)).astype(np.float32)
    return weights


class QualityHead(Head):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        width = config["width"]
        self.reader = UnitReader(width, dropout=0.3, symbol_width=16)
        self.dropout = Dropout(0.2)
        self.sharpness = nn.Parameter(torch.tensor(3.0))
        self.compare = nn.Linear(4 * width, width)
        self.closeness = nn.Linear(4, width)
        self.read_source = BiLSTM(width, width)
        self.read_translation = BiLSTM(width, width)
        self.word = nn.Linear(width, 1)
        self.sentence = nn.Sequential(nn.Linear(2 * width + 3, 128), nn.GELU(), nn.Linear(128, 1))

    def forward(self, pairs: Sequence[Pair]) -> tuple[Tensor, Tensor, Tensor]:
        """Risk logits [pairs, units], HTER [pairs], and similarity [pairs, units, source units]."""
        source, target = (collate(side, self.device) for side in zip(*pairs, strict=True))
        directions = [normalize(self.reader.standardise(side), dim=-1) for side in (target, source)]
        similarity = (directions[0] @ directions[1].mT).float()
        similarity = similarity.masked_fill(~(target.mask[..., None] & source.mask[:, None]), -1)
        source_states, target_states = self.reader(source), self.reader(target)
        from_target = self._compared(target_states, source_states, similarity)
        from_source = self._compared(source_states, target_states, similarity.mT)
        from_target = from_target + self.read_translation(self.dropout(from_target), target.mask)
        from_source = from_source + self.read_source(self.dropout(from_source), source.mask)

        logits = self.word(self.dropout(from_target)).float()
        summary = [
            _mean(from_target, target.mask),
            _mean(from_source, source.mask),
            4 * _mean(logits.sigmoid(), target.mask),
            *(side.mask.sum(1, keepdim=True).log() - 3 for side in (source, target)),
        ]
        hter = self.sentence(torch.cat(summary, dim=-1)).float().sigmoid()
        return logits.squeeze(-1), hter.squeeze(-1), similarity

    def _compared(self, own: Tensor, other: Tensor, similarity: Tensor) -> Tensor:
        attention = (similarity * self.sharpness.exp()).masked_fill(similarity == -1, -1e4)
        forward, backward = attention.softmax(2), attention.softmax(1)
        found = forward.to(other.dtype) @ other
        closeness = [
            4 * similarity.amax(2) - 2,
            forward.amax(2),
            (forward * backward).sum(2),
            (backward * (similarity > -1)).sum(2).clamp(max=3),
        ]
        both = self.dropout(torch.cat([own, found, own * found, (own - found).abs()], dim=-1))
        return gelu(self.compare(both) + self.closeness(torch.stack(closeness, dim=-1)))

    def least_bad(self, languages: str) -> float:
        """The risk from which a word is flagged. A pair not tuned for gets the lowest."""
        tuned: dict[str, float] = self.config["bad"]
        return tuned.get(languages, min(tuned.values()))

    def estimate(self, pairs: Sequence[Pair]) -> list[Estimate]:
        def infer(batch: list[Pair]) -> Iterator[Estimate]:
            logits, hter, similarity = (each.cpu() for each in self(batch))
            for row, (source, target) in enumerate(batch):
                risks = logits[row, : len(target)].sigmoid().numpy()
                near = similarity[row, : len(target), : len(source)].numpy()
                yield Estimate(source, target, float(hter[row]), risks, near)

        return in_batches(pairs, _lengths(pairs), infer)


def _mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def _lengths(pairs: Sequence[Pair]) -> list[int]:
    return [len(source) + len(target) for source, target in pairs]


def to_pairs(encoded: Sequence[tuple[Encoded, Encoded]]) -> list[Pair]:
    return [(to_units(source), to_units(target)) for source, target in encoded]


def judged_translations(documents: Sequence[Document]) -> list[tuple[str, Mark]]:
    """Each source with an annotated translation that has a score and its bad words marked."""

    def with_pair(document: Document, mark: Mark) -> Mark:
        source = document.lang or detect_language(document.text)
        target = mark.details.get("lang") or detect_language(mark.value or "")
        return replace(mark, details=mark.details | {"pair": f"{source}-{target}"})

    return [
        (document.text[slice(mark.start, mark.end)], with_pair(document, mark))
        for document in documents
        for mark in document.annotations(TRANSLATION)
        # A model's own estimate, which came with an accepted translation, is no judgement.
        if mark.value and mark.score is not None and mark.details.get("words")
        if not any("risk" in word for word in mark.details["words"])
    ]


def judged_words(mark: Mark) -> tuple[list[Span], list[bool]]:
    words = mark.details["words"]
    return [(word["start"], word["end"]) for word in words], [
        bool(word.get("bad")) for word in words
    ]


def train(encoder: Encoder, corpus: Sequence[Document], dev: Sequence[Document], run: Run) -> Head:
    from core.metrics.quality import score_sentences, score_words

    judged, held_out = judged_translations(corpus), judged_translations(dev)
    if not judged or not held_out:
        raise FusenError("There are too few translations with a score and their bad words marked.")
    pairs, dev_pairs = (
        to_pairs(encode_corpus_pairs(encoder, [(text, m.value or "") for text, m in part], run))
        for part in (judged, held_out)
    )
    langs = [mark.details["pair"] for _, mark in held_out]
    torch.manual_seed(run.seed)
    head = QualityHead({"width": 256})
    head.reader.measure([side for pair in pairs[:: len(pairs) // 150 + 1] for side in pair])
    examples = [
        (pair, _bad_units(pair[1], mark), 1 - (mark.score or 0))
        for pair, (_, mark) in zip(pairs, judged, strict=True)
    ]

    def loss(batch: list[tuple[Pair, Floats, float]]) -> Tensor:
        logits, hter, _ = head([pair for pair, _, _ in batch])
        bad = pad([units for _, units, _ in batch], -1).to(head.device)
        error: Tensor = hter - hter.new_tensor([gold for _, _, gold in batch])
        word_loss = binary_cross_entropy_with_logits(logits[bad >= 0], bad[bad >= 0])
        return word_loss + 3 * error.square().mean()

    def best_threshold(lang: str | None = None) -> tuple[float, float]:
        chosen = [at for at, each in enumerate(langs) if lang in (None, each)]
        marks = [held_out[at][1] for at in chosen]
        estimates = head.estimate([dev_pairs[at] for at in chosen])
        gold = [bad for mark in marks for bad in judged_words(mark)[1]]
        risks = [
            risk
            for estimate, mark in zip(estimates, marks, strict=True)
            for risk in estimate.word_risks(judged_words(mark)[0])
        ]
        sentences = score_sentences([m.score or 0 for m in marks], [-e.hter for e in estimates])
        mcc, least = max(
            (score_words(gold, [risk >= least for risk in risks])["word_mcc"], least)
            for least in (0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55)
        )
        return (mcc + sentences.get("sentence_pearson", 0)) / 2, least

    fit(
        head,
        examples,
        _lengths(pairs),
        loss=loss,
        validate=lambda: best_threshold()[0],
        run=run,
        learning_rate=1e-3,
    )
    head.config["bad"] = {lang: best_threshold(lang)[1] for lang in sorted(set(langs))}
    return head


def _bad_units(translation: Units, mark: Mark) -> Floats:
    targets = np.zeros(len(translation), dtype=np.float32)
    for span, bad in zip(*judged_words(mark), strict=True):
        if bad:
            targets[translation.within(*span)] = 1
    return targets
