"""Commas to add and to remove: a BiLSTM over the frozen encoder, with one score for each unit.

It learns from edited prose alone. Each sentence is shown with none, some or all of its commas,
and now and then with one too many, and the head must undo what was done.
"""

import random
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from core.documents import COMMAS, Document, Mark
from core.errors import FusenError
from core.models.calibration import Calibration, calibrate
from core.models.edited import LEAST_SCORE, Spoiled, edited_sentences, spoil, stripped
from core.models.heads import Head, Tagger, in_batches
from core.models.states import encode_corpus
from core.models.training import Run, fit
from core.models.units import Units, collate, pad, to_units
from core.runtime.encoder import Encoder, Floats
from core.text.commas import is_gap, punctuating_commas

_BALANCED = 0.4  # a change less likely than half the F score lowers it
_SURE = (0.75, 0.95)  # the bounds of that level
_CHANGES_A_SENTENCE = 0.07  # that it may propose in edited text


class CommaHead(Head):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        self.tagger = Tagger(config, 1, dropout=0.2)

    def forward(self, texts: Sequence[Units]) -> Tensor:
        """Logits, [texts, units]: of removing the unit if it is a comma, else of one after it."""
        scores: Tensor = self.tagger(collate(texts, self.device))
        return scores.squeeze(-1)

    def find(self, texts: Sequence[Units], langs: Sequence[str]) -> list[list[Mark]]:
        """Every change that has any chance, with its probability as its score."""
        calibrated = Calibration(*self.config.get("calibration", ()))
        chances = in_batches(
            texts,
            [len(text) for text in texts],
            lambda batch: calibrated(self(batch).sigmoid().cpu().numpy()),
        )
        return [list(_changes(*each)) for each in zip(texts, langs, chances, strict=True)]


def _changes(units: Units, lang: str, chances: np.ndarray) -> Iterator[Mark]:
    commas = set(punctuating_commas(units.text))
    for unit in np.flatnonzero(chances[: len(units)] >= LEAST_SCORE):
        (start, end), score = units.spans[unit].tolist(), round(float(chances[unit]), 3)
        if start in commas:
            yield Mark(COMMAS, start, start + 1, value="", score=score)
        elif is_gap(units.text, end, lang):
            yield Mark(COMMAS, end, end, value="、" if lang == "ja" else ",", score=score)


Lessons = list[tuple[Units, Spoiled]]


def train(
    encoder: Encoder, corpus: Sequence[Document], dev: Sequence[Document], run: Run
) -> CommaHead:
    rng = random.Random(run.seed)
    spoiled = [spoil(sentence, rng) for sentence in edited_sentences(corpus)]
    return learn(encoder, spoiled, dev, run)


def learn(encoder: Encoder, spoiled: list[Spoiled], dev: Sequence[Document], run: Run) -> CommaHead:
    def read(sentences: list[Spoiled]) -> Lessons:
        encoded = encode_corpus(encoder, [each.text for each in sentences], run)
        return list(zip(map(to_units, encoded), sentences, strict=True))

    if not any(start == end for each in spoiled for start, end in each.changes):
        raise FusenError("There are too few commas in these texts to learn from.")
    lessons = read(spoiled)
    held_out = list(edited_sentences(dev))
    bare = read([stripped(sentence) for sentence in held_out])
    edited = read([Spoiled(each.text, each.lang, frozenset()) for each in held_out])

    torch.manual_seed(run.seed)
    if run.base:
        head = CommaHead.load(run.base)
        head.config = {name: head.config.get(name) for name in ("width", "grammar")}
    else:
        head = CommaHead({"width": 256, "grammar": True})
        head.tagger.reader.measure([text for text, _ in lessons])

    def loss(batch: list[tuple[Units, Floats]]) -> Tensor:
        targets = pad([wanted for _, wanted in batch], -1).to(head.device)
        logits = head([text for text, _ in batch])
        return binary_cross_entropy_with_logits(logits[targets >= 0], targets[targets >= 0])

    def validate() -> float:
        proposed = [is_right for score, is_right in _judge(head, bare) if score >= _BALANCED]
        wanted = sum(len(each.changes) for _, each in bare)
        return 2 * sum(proposed) / max(len(proposed) + wanted, 1)

    fit(
        head,
        [(text, _targets(text, each)) for text, each in lessons],
        [len(text) for text, _ in lessons],
        loss=loss,
        validate=validate,
        run=run,
        learning_rate=1e-3 if run.base else 2.5e-3,
    )
    head.config["calibration"] = list(calibrate(_judge(head, bare)))
    head.config |= {"balanced": _BALANCED, "sure": _sure_level(head, edited)}
    return head


def _targets(units: Units, sentence: Spoiled) -> Floats:
    changes = sentence.changes
    wanted = [
        (end, end) in changes or (start, end) in changes for start, end in units.spans.tolist()
    ]
    return np.array(wanted, dtype=np.float32)


def _judge(head: CommaHead, lessons: Lessons) -> list[tuple[float, bool]]:
    found = head.find([text for text, _ in lessons], [each.lang for _, each in lessons])
    return [
        (mark.score or 0, mark.span in sentence.changes)
        for (_, sentence), marks in zip(lessons, found, strict=True)
        for mark in marks
    ]


def _sure_level(head: CommaHead, edited: Lessons) -> float:
    """The lowest score at which it seldom disputes an editor, in any of the languages."""
    level = _SURE[0]
    for lang in {each.lang for _, each in edited}:
        own = [lesson for lesson in edited if lesson[1].lang == lang]
        scores = sorted((score for score, _ in _judge(head, own)), reverse=True)
        level = max([level, *scores[int(_CHANGES_A_SENTENCE * len(own)) + 1 :]])
    return min(level, _SURE[1])
