"""Training the MaxEnt comma model on edited prose, from nothing or toward a house style."""

import random
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from core.documents import Document
from core.errors import FusenError, Progress, Report, Trained, message
from core.metrics.spans import Matches
from core.models.calibration import calibrate
from core.models.comma_places import Places
from core.models.edited import edited_sentences, spoil, stripped
from core.models.hashed import AdaGrad, Slots, batches
from core.models.maxent import BATCH, SIZES, MaxEnt, Reading, places_in
from core.text.commas import punctuating_commas
from core.text.sentences import Sentence

if TYPE_CHECKING:
    from core.models.training import Run

_RATE, _INERTIA = 0.07, 0.2
_KEPT = 0.7  # of the templates in each step; dropping the rest stands in for a prior
_STEP = 256  # places
_FEWEST_COMMAS = 20  # in a language, for it to be learned
_FEWEST_TO_TUNE = 300  # commas held back; with fewer, the settings stay as they were
_MOST_HELD_BACK = 3000  # sentences in a language
_POINTS_A_ROUND = 20
_EAGERNESS = (0.0, 0.25, 0.5, 0.75, 1.0)
_SURE = (0.75, 0.8, 0.85, 0.9, 0.95)
_MOST_CHANGES = 0.07  # for each edited sentence, at the level "sure"; the promise is 0.1


@dataclass(frozen=True)
class _HeldBack:
    sentence: Sentence
    places: Places

    def restoring(self, model: MaxEnt) -> tuple[Reading, NDArray[np.bool_], int]:
        """With its commas taken out: which places had one, and how many there were in all."""
        bare = stripped(self.sentence)
        reading = model.reading(bare.text, bare.lang, self.places)
        return (
            reading,
            np.array([s in bare.changes for s in reading.spans], bool),
            len(bare.changes),
        )


def train(corpus: Sequence[Document], dev: Sequence[Document], run: "Run") -> MaxEnt:
    sentences, tuning = _parted(corpus, dev)
    model = MaxEnt({"sure": 0.8, "eagerness": {}, "calibration": {}}, {})
    if run.base:
        model = MaxEnt.load(deepcopy(run.base))
    langs = [lang for lang in SIZES if _commas(sentences[lang]) >= _FEWEST_COMMAS]
    if not langs:
        raise FusenError(
            "There are too few commas to learn from: it takes {least} in one language, besides "
            "those held back. Hundreds are better.",
            least=_FEWEST_COMMAS,
        )
    lessons = {lang: _lessons(sentences[lang], lang, run.report) for lang in langs}
    held_back = {
        lang: [*map(_HeldBack, tuning[lang], _places(tuning[lang], lang, run.report))]
        for lang in langs
    }
    for lang in langs:
        model.weights.setdefault(lang, np.zeros(SIZES[lang], np.float32))
        model.config["eagerness"].setdefault(lang, 0.5)
    _fit(model, lessons, held_back, run)
    model = MaxEnt.load(_calibrated(model, held_back, run.seed).save())
    return _tuned(model, held_back)


def _parted(
    corpus: Sequence[Document], dev: Sequence[Document]
) -> tuple[dict[str, list[Sentence]], dict[str, list[Sentence]]]:
    """By language. One long manuscript has no other text to be tuned on, so it lends some."""
    given, tuning = list(edited_sentences(corpus)), list(edited_sentences(dev))
    known = {each.text for each in given}
    learning, held_back = {}, {}
    for lang in SIZES:
        own = [each for each in given if each.lang == lang]
        unseen = [each for each in tuning if each.lang == lang and each.text not in known]
        if not unseen:
            unseen, own = own[9::10], [each for n, each in enumerate(own, 1) if n % 10]
        learning[lang], held_back[lang] = own, unseen[:: len(unseen) // _MOST_HELD_BACK + 1]
    return learning, held_back


def _commas(sentences: Sequence[Sentence]) -> int:
    return sum(len(punctuating_commas(each.text)) for each in sentences)


def _places(sentences: Sequence[Sentence], lang: str, report: Report) -> Iterator[Places]:
    for number, places in enumerate(places_in([stripped(each).text for each in sentences], lang)):
        if number % BATCH == 0:
            report(Progress(message("Reading the texts"), number, len(sentences)))
        yield places


def _lessons(
    sentences: Sequence[Sentence], lang: str, report: Report
) -> tuple[Slots, NDArray[np.bool_]]:
    """Each place's features, given the commas that really stand before it, and its answer."""
    rows, answers = [], []
    for sentence, places in zip(sentences, _places(sentences, lang, report), strict=True):
        gaps = stripped(sentence).changes
        has_comma = np.array([(at, at) in gaps for at in places.offsets], bool)
        nodes = np.arange(len(has_comma))
        last = np.maximum.accumulate(np.concatenate([[0], (nodes + 1) * has_comma]))[:-1]
        histories = places.histories()[last, nodes].astype(np.int32)
        rows.append(np.hstack([places.fixed, places.historic + histories[:, None]]))
        answers.append(has_comma)
    return np.concatenate(rows), np.concatenate(answers)


def _fit(
    model: MaxEnt,
    lessons: dict[str, tuple[Slots, NDArray[np.bool_]]],
    held_back: dict[str, list[_HeldBack]],
    run: "Run",
) -> None:
    rng = np.random.default_rng(run.seed)
    learners = {lang: AdaGrad(model.weights[lang], _RATE, _INERTIA) for lang in lessons}
    for epoch in range(run.epochs):
        title = message("Training, round {round} of {rounds}", round=epoch + 1, rounds=run.epochs)
        steps = [
            (lang, batch)
            for lang, (rows, _) in lessons.items()
            for batch in batches(len(rows), _STEP, rng)
        ]
        parts = np.array_split(rng.permutation(len(steps)), min(_POINTS_A_ROUND, len(steps)))
        for done, part in enumerate(parts, epoch * len(parts) + 1):
            losses = []
            for lang, batch in (steps[number] for number in part):
                learners[lang].rate = _RATE * (1 - (done - 1) / (len(parts) * run.epochs))
                rows, answers = lessons[lang]
                kept = rng.permutation(rows.shape[1])[: round(_KEPT * rows.shape[1])]
                share = len(kept) / rows.shape[1]
                losses.append(learners[lang].learn(rows[batch][:, kept], answers[batch], share))
            total, loss = len(parts) * run.epochs, float(np.mean(losses))
            run.report(Trained(title, done, total, done / len(parts), loss=loss))
        restoring = [each.restoring(model) for part in held_back.values() for each in part]
        score = _f1(restoring, max(model.config["eagerness"].values()))
        scored = message("Round {round} scored {score:.4f}", round=epoch + 1, score=score)
        run.report(Trained(scored, rounds=epoch + 1, score=score))


def _f1(restoring: Sequence[tuple[Reading, NDArray[np.bool_], int]], eagerness: float) -> float:
    correct = predicted = gold = 0
    for reading, has_comma, count in restoring:
        best = reading.best_changes(eagerness)
        correct += int((best & has_comma).sum())
        predicted, gold = predicted + int(best.sum()), gold + count
    return Matches(correct, predicted, gold).f1


def _calibrated(model: MaxEnt, held_back: dict[str, list[_HeldBack]], seed: int) -> MaxEnt:
    """Commas to add, on sentences that lost them all; to remove, on ones given a stray."""
    rng = random.Random(seed)
    for lang, part in held_back.items():
        scored: dict[str, list[tuple[float, bool]]] = {"add": [], "remove": []}
        for each in part:
            reading, has_comma, _ = each.restoring(model)
            scored["add"] += zip(reading.chances().tolist(), has_comma.tolist(), strict=True)
            spoiled = spoil(each.sentence, rng)
            reading = model.reading(spoiled.text, lang, each.places)
            scored["remove"] += (
                (chance, span in spoiled.changes)
                for chance, span in zip(reading.chances().tolist(), reading.spans, strict=True)
                if span[0] < span[1]
            )
        model.config["calibration"][lang] = {
            change: list(calibrate(pair for pair in pairs if pair[0] > 0.05))
            for change, pairs in scored.items()
        }
    return model


def _tuned(model: MaxEnt, held_back: dict[str, list[_HeldBack]]) -> MaxEnt:
    thresholds = []
    for lang, part in held_back.items():
        if _commas([each.sentence for each in part]) < _FEWEST_TO_TUNE:
            thresholds.append(model.config["sure"])
            continue
        restoring = [each.restoring(model) for each in part]
        model.config["eagerness"][lang] = max((_f1(restoring, e), e) for e in _EAGERNESS)[1]
        as_edited = (model.reading(each.sentence.text, lang, each.places) for each in part)
        scores = np.array([mark.score for each in as_edited for mark in model.changes(each).every])
        quiet = [least for least in _SURE if (scores >= least).sum() <= _MOST_CHANGES * len(part)]
        thresholds.append(min(quiet, default=_SURE[-1]))
    if model.weights.keys() - held_back.keys():  # The other language's threshold must still hold.
        thresholds.append(model.config["sure"])
    model.config["sure"] = max(thresholds)
    return model
