"""A confidence-weighted entity tagger, on spelling alone: it needs no download and no torch.

`weighted` has the learning, and `confidence` the measures. A span's score comes from the least
margin among its units, which is the quickest measure and the only one without ties.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError
from scipy.special import expit

from core.documents import ENTITIES, Document, Mark, TrainedModel
from core.errors import FusenError, Progress, Trained, message
from core.metrics.entities import score_entities
from core.models.calibration import Calibration, calibrate
from core.models.confidence import margins
from core.models.examples import Example, by_sentence
from core.models.learned import Lesson, allowed_tags
from core.models.paths import best_path, spans_of
from core.models.readings import Reading, read_spelling
from core.models.weighted import Gaussian, one_round

if TYPE_CHECKING:
    from core.models.training import Run

ROUNDS, _QUICK_ROUNDS = 5, 3
_A_REPORT, _A_STEP = 200, 50  # sentences


class ConfidentTagger:
    def __init__(self, config: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
        self.config, self._arrays = config, arrays
        self.labels: list[str] = config["labels"]
        self.weights = Gaussian.from_arrays(arrays, len(self.labels))
        self._calibrated = Calibration(*config.get("calibration", ()))

    @classmethod
    def load(cls, trained: TrainedModel) -> Self:
        try:
            return cls(trained.config, safetensors.numpy.load(trained.weights))
        except (LookupError, TypeError, ValueError, SafetensorError) as error:
            raise FusenError("The model is damaged, or was trained for another tool.") from error

    def save(self) -> TrainedModel:
        return TrainedModel(self.config, safetensors.numpy.save(self._arrays))

    def find(self, sentences: Sequence[str]) -> list[list[Mark]]:
        return [list(self.marks(read_spelling(each))) if each else [] for each in sentences]

    def marks(self, reading: Reading, *, is_scored: bool = True) -> Iterator[Mark]:
        scores, moves = self.weights.scores(self.weights.look_up(reading)), self.weights.moves()
        path, spans = best_path(scores, moves), reading["spans"]
        leads = margins(path, scores, moves) if is_scored and path.any() else None
        for first, last, label in spans_of(path):
            mark = Mark(ENTITIES, int(spans[first, 0]), int(spans[last, 1]), self.labels[label])
            if leads is not None:
                score = self._calibrated(expit(leads[first : last + 1].min()))
                mark = replace(mark, score=round(float(score), 3))
            yield mark


class SecondOpinion:
    """A tagger beside a layer's CRF, on the clues of the same readings."""

    def __init__(self, lessons: Sequence[Lesson], labels: Sequence[str]) -> None:
        self._lessons, self._labels = lessons, labels
        self.weights = Gaussian.of([reading for _, reading in lessons], len(labels))

    def fit(self) -> Generator[float]:
        """Yields the share of the work that is done."""
        model, rng = self.weights, np.random.default_rng(0)
        # From positives alone it would learn to mark everything.
        known = [
            (model.look_up(each[1]), as_finished(each, self._labels)) for each in self._lessons
        ]
        for epoch in range(_QUICK_ROUNDS):
            for step, _ in enumerate(one_round(model, known, rng)):
                if step % _A_STEP == 0:
                    yield (epoch + step / len(known)) / _QUICK_ROUNDS
        self.weights = Gaussian.from_arrays(model.averaged(), len(self._labels))

    def doubt(self, reading: Reading) -> float:
        """Summed over the units: each one's odds of bearing its second-best tag."""
        scores, moves = self.weights.scores(self.weights.look_up(reading)), self.weights.moves()
        return float(np.exp(-margins(best_path(scores, moves), scores, moves)).sum())


def as_finished(lesson: Lesson, labels: Sequence[str]) -> np.ndarray:
    return allowed_tags((replace(lesson[0], is_finished=True), lesson[1]), labels)


def train(corpus: Sequence[Document], dev: Sequence[Document], run: "Run") -> ConfidentTagger:
    """It ends on the round that scored best on `dev`, which also calibrates its scores."""
    labels = sorted({m.label for each in corpus for m in each.annotations(ENTITIES) if m.label})
    if not labels:
        raise FusenError("There are no annotated entities to learn from.")
    lessons, exam = _lessons(corpus, run), _lessons(dev, run)
    gold = [Document(example.text, marks=example.accepted) for example, _ in exam]
    model = Gaussian.of([reading for _, reading in lessons], len(labels))
    known = [(model.look_up(lesson[1]), allowed_tags(lesson, labels)) for lesson in lessons]
    config, rng = {"labels": labels}, np.random.default_rng(run.seed)
    best: tuple[float, dict[str, np.ndarray]] = (-1, {})
    for epoch in range(run.epochs):
        title = message("Training, round {round} of {rounds}", round=epoch + 1, rounds=run.epochs)
        losses = []
        for step, loss in enumerate(one_round(model, known, rng), epoch * len(known) + 1):
            losses.append(loss)
            if len(losses) == _A_REPORT or step % len(known) == 0:
                total, mean = run.epochs * len(known), sum(losses) / len(losses)
                run.report(Trained(title, step, total, step / len(known), loss=mean))
                losses = []
        tagger = ConfidentTagger(config, arrays := model.averaged())
        score = score_entities(gold, (tagger.marks(r, is_scored=False) for _, r in exam))[0].f1
        best = (score, arrays) if score >= best[0] else best
        scored = message("Round {round} scored {score:.4f}", round=epoch + 1, score=score)
        run.report(Trained(scored, rounds=epoch + 1, score=score))
    calibration = calibrate(_outcomes(ConfidentTagger(config, best[1]), exam))
    return ConfidentTagger({**config, "calibration": list(calibration)}, best[1])


def _lessons(documents: Sequence[Document], run: "Run") -> list[Lesson]:
    lessons: list[Lesson] = []
    for done, document in enumerate(documents):
        for text, marks in by_sentence(document.text, document.annotations(ENTITIES)):
            if len(lessons) % _A_REPORT == 0:
                run.report(Progress(message("Reading the texts"), done, len(documents)))
            lessons.append((Example(text, marks, (), True), read_spelling(text)))
    return lessons


def _outcomes(tagger: ConfidentTagger, exam: Sequence[Lesson]) -> Iterator[tuple[float, bool]]:
    for example, reading in exam:
        right = {(mark.span, mark.label) for mark in example.accepted}
        unknown = [mark.span for mark in example.accepted if not mark.label]
        for mark in tagger.marks(reading):
            if not any(start <= mark.span[0] and mark.span[1] <= end for start, end in unknown):
                yield mark.score or 0, (mark.span, mark.label) in right
