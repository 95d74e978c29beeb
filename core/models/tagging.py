"""What the networks that find names share: BILOU tags, their training, and their decoding.

- The loss is that of a CRF (Lafferty et al. 2001) whose only transitions are the rules of BILOU.
- Corpora mark different things, so each unit has a set of tags that it may bear, and the loss sums
  over them (Tsuboi et al. 2008).
- Corpora also draw names differently. One that names its `conventions` gets an output layer of its
  own, added to the common one, which takes up the difference and is dropped after training.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np
import regex
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from core.documents import ENTITIES, Document, Mark
from core.errors import FusenError
from core.metrics.entities import annotated_labels, judge_entities, score_entities
from core.models.calibration import Calibration, calibrate
from core.models.examples import by_sentence
from core.models.heads import Head, in_batches
from core.models.lattice import (
    Candidate,
    Lattice,
    by_label,
    likely_spans,
    outermost,
    overlapping,
    parts_of,
)
from core.models.training import Run, fit
from core.runtime.encoder import Floats, Integers

LEAST_SCORE = 0.4  # a name less likely than half the F1 lowers it
_LEAST_CALIBRATED = 0.2
_FORBIDDEN = -100.0
# Of sentences with other conventions, these train the common layer alone. Otherwise nothing would
# hold it on a label that only their corpora mark, and it would put that label everywhere.
_SHARED = 0.3
# The encoder takes an emoji for a rare letter of the name beside it.
_EMOJI = regex.compile(r"\p{Emoji_Presentation}|\p{Emoji}\uFE0F")


class Cut(Protocol):
    """A sentence cut into units."""

    @property
    def text(self) -> str: ...

    @property
    def spans(self) -> Integers: ...

    def __len__(self) -> int:
        """The steps that the network takes through it."""


Text = TypeVar("Text", bound=Cut)
Allowed = NDArray[np.bool_]  # [units, tags]


class SpanTagger(Head, ABC, Generic[Text]):
    """The units of a batch lie end to end, so scores are [units, tags]."""

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        self.labels: list[str] = config["labels"]
        self.tags = 1 + 4 * len(self.labels)

    @property
    @abstractmethod
    def output(self) -> nn.Linear: ...

    @abstractmethod
    def hidden(self, texts: Sequence[Text]) -> Tensor:
        """What `output` reads: [steps, width]."""

    def pool(self, texts: Sequence[Text], scores: Tensor) -> Tensor:
        """The units' scores, from the steps'."""
        return scores

    def decode(self, scores: Floats, marginals: Floats, least: float) -> list[Candidate]:
        return likely_spans(marginals, least)

    def find(self, texts: Sequence[Text], least: float = LEAST_SCORE) -> list[list[Mark]]:
        calibrated = Calibration(*self.config.get("calibration", ()))

        def infer(batch: list[Text]) -> Iterator[list[Mark]]:
            found = self.weigh(batch, self.hidden(batch))
            for text, (scores, marginals) in zip(batch, found, strict=True):
                spans = self.decode(scores, marginals, _LEAST_CALIBRATED)
                chances = calibrated([span.probability for span in spans]).round(3).tolist()
                yield [
                    self.mark(text, span, chance)
                    for span, chance in zip(spans, chances, strict=True)
                    if chance >= least
                ]

        return in_batches(texts, [len(text) for text in texts], infer)

    def mark(self, text: Text, span: Candidate, score: float) -> Mark:
        start, end = int(text.spans[span.first, 0]), int(text.spans[span.last, 1])
        return Mark(ENTITIES, start, end, self.labels[span.label], score=score)

    def weigh(self, texts: Sequence[Text], hidden: Tensor) -> list[tuple[Floats, Floats]]:
        """Each text's scores, and the probabilities of its tags."""
        scores = self.pool(texts, self.output(hidden)).float().cpu().numpy()
        lattice = Lattice([len(text.spans) for text in texts])
        rows = np.split(scores, lattice.firsts[1:])
        for text, own in zip(texts, rows, strict=True):
            _rule_out(text, own)
        return list(zip(rows, np.split(lattice.marginals(scores), lattice.firsts[1:]), strict=True))

    def allowed_tags(self, text: Text, sentence: Document) -> Allowed:
        allowed = np.zeros((len(text.spans), self.tags), dtype=np.bool_)
        tags = by_label(allowed)
        allowed[:, 0] = True
        tags[:, ~np.isin(self.labels, annotated_labels(sentence, self.labels))] = True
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

    @classmethod
    def start(cls, corpus: Sequence[Document], run: Run, **shape: Any) -> Self:
        """For the corpus's labels: `run.base` with what it knows of them, or else a blank one."""
        labels = sorted({m.label for each in corpus for m in each.annotations(ENTITIES) if m.label})
        if not labels:
            raise FusenError("There are no annotated entities to learn from.")
        torch.manual_seed(run.seed)
        if not run.base:
            return cls({"labels": labels, **shape})
        base = cls.load(run.base)
        tagger = cls({"labels": labels} | {name: base.config.get(name) for name in shape})
        shared = [name for name in labels if name in base.labels]
        with torch.no_grad():
            for own, theirs in zip(
                tagger.output.parameters(), base.output.parameters(), strict=True
            ):
                own[tagger._rows(shared)] = theirs[base._rows(shared)]
                theirs.data = own.data
        tagger.load_state_dict(base.state_dict())
        return tagger

    def _rows(self, labels: Sequence[str]) -> list[int]:
        return [0, *(1 + 4 * self.labels.index(name) + n for name in labels for n in range(4))]

    def learn(
        self,
        lessons: Sequence[tuple[Text, Document]],
        exam: Sequence[tuple[Text, Document]],
        run: Run,
        learning_rate: float,
    ) -> None:
        styles = [str(sentence.meta.get("conventions", "")) for _, sentence in lessons]
        numbers = {name: number for number, name in enumerate(sorted({"", *styles}))}
        differences = nn.Linear(self.output.in_features, len(numbers) * self.tags)
        for weights in differences.parameters():
            nn.init.zeros_(weights)
        examples = [
            (text, self.allowed_tags(text, sentence), numbers[style])
            for (text, sentence), style in zip(lessons, styles, strict=True)
        ]

        def loss(batch: list[tuple[Text, Allowed, int]]) -> Tensor:
            texts = [text for text, _, _ in batch]
            hidden = self.hidden(texts)
            own = torch.tensor([style for _, _, style in batch]) * (
                torch.rand(len(batch)) > _SHARED
            )
            style = own.repeat_interleave(torch.tensor([*map(len, texts)])).to(self.device)
            extra = differences(hidden).view(len(hidden), -1, self.tags)[range(len(hidden)), style]
            scores = self.pool(texts, self.output(hidden) + extra * (style > 0)[:, None])
            return _crf_loss(scores.float(), [allowed for _, allowed, _ in batch])

        texts, gold = [text for text, _ in exam], [sentence for _, sentence in exam]
        fit(
            nn.ModuleList([self, differences]),
            examples,
            [len(text) for text, _ in lessons],
            loss=loss,
            validate=lambda: score_entities(gold, self.find(texts))[0].f1,
            run=run,
            batch_size=1200,
            learning_rate=learning_rate / (3 if run.base else 1),
        )
        judged = judge_entities(gold, self.find(texts, _LEAST_CALIBRATED))
        self.config["calibration"] = list(calibrate(judged))


def sentences_in(documents: Sequence[Document]) -> list[Document]:
    return [
        replace(document, text=text, marks=marks)
        for document in documents
        for text, marks in by_sentence(document.text, document.annotations(ENTITIES))
    ]


def _crf_loss(scores: Tensor, allowed: Sequence[Allowed]) -> Tensor:
    """Its gradient is the CRF's. Its value, for the curve, is the units' mean surprise."""
    lattice, is_allowed = Lattice(list(map(len, allowed))), np.concatenate(allowed)
    plain = scores.detach().cpu().numpy()
    expected = lattice.marginals(plain)
    errors = expected - lattice.marginals(np.where(is_allowed, plain, plain.min() + _FORBIDDEN))
    slope = (scores * torch.from_numpy(errors).to(scores.device)).sum() / len(scores)
    surprise = -np.log((expected * is_allowed).sum(1).clip(min=1e-9)).mean()
    return slope - slope.detach() + float(surprise)


def _rule_out(text: Cut, scores: Floats) -> None:
    for found in _EMOJI.finditer(text.text):
        scores[overlapping(text.spans, *found.span()), 1:] += _FORBIDDEN
