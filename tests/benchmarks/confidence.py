"""Confidence-weighted tagging: beside a CRF, its confidence, and its three jobs in Annotate."""

import random
import time
from dataclasses import replace
from pathlib import Path
from statistics import mean, median
from unittest.mock import patch

import numpy as np
from sklearn.metrics import average_precision_score

from core.documents import ENTITIES, Status
from core.errors import ignore
from core.metrics.calibration import calibration_error
from core.metrics.entities import score_entities
from core.models import confident
from core.models.confidence import Measure, confidence
from core.models.examples import Example, examples_in
from core.models.learned import allowed_tags
from core.models.paths import best_path
from core.models.readings import read_spelling
from core.models.training import Run
from core.scheme import Layer
from core.store import corpus, edits
from core.store.project import Project, Seat
from core.store.touched import touched
from core.text.offsets import moved
from core.text.sentences import split_sentences
from core.tools import instant, learning, mistakes, teaching
from core.tools.engine import Engine
from core.tools.markers import learned_marker
from tests.benchmarks import feature_crf
from tests.benchmarks.corpora.own_labels import ncbi, shuffled, stockmark
from tests.benchmarks.corpora.planted import noun_phrases, with_mistakes
from tests.benchmarks.learning import project_of, result, row, without_shipped_head
from tests.benchmarks.measuring import percent

_SCALES = (0.0003, 0.001, 0.003, 0.01, 0.03)  # of the draws; the best on tuning data is used
_TUNING = 400  # sentences
_STALE_FOR, _STREAM = 10, 400  # texts between retrainings, and texts in all
_ROUND, _ROUNDS, _POOL, _RUNS = 20, 5, 200, 3
_CHECKED, _PLANTED = 1000, 50


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def in_sentences(find, documents):
    for document in documents:
        sentences = split_sentences(document.text, "en")
        found = zip(sentences, find([each.text for each in sentences]), strict=True)
        yield [moved(mark, sentence.start) for sentence, marks in found for mark in marks]


def f1(documents, found):
    return score_entities(documents, found)[0].f1


def beside_a_crf(name, train, dev, test):
    run = Run(Path(), ignore, confident.ROUNDS)
    tagger, ours = timed(lambda: confident.train(train, dev, run))
    crf, theirs = timed(lambda: feature_crf.train(train))
    found = list(in_sentences(tagger.find, test))
    rival = f1(test, crf([each.text for each in test]))
    yield row("F1", name, percent(f1(test, found)), f"{percent(rival)} CRFsuite")
    yield row("training, CPU seconds", name, f"{ours:.0f}", f"{theirs:.0f} CRFsuite")
    scored = (
        (mark.score, mark.claim in {each.claim for each in document.marks})
        for document, marks in zip(test, found, strict=True)
        for mark in marks
    )
    yield row("calibration error", name, f"{calibration_error(scored):.3f}")
    yield from error_detection(name, tagger, dev[:_TUNING], test)


def error_detection(name, tagger, dev, test):
    """Average precision of the wrong tags, when the least sure are ranked first."""
    model = tagger.weights

    def tagged(documents):
        lessons = [(Example(d.text, d.marks, (), True), read_spelling(d.text)) for d in documents]
        paths = [(r, best_path(model.scores(model.look_up(r)), model.moves())) for _, r in lessons]
        right = np.concatenate([allowed_tags(each, tagger.labels).argmax(1) for each in lessons])
        return paths, np.concatenate([path for _, path in paths]) != right

    def precision(paths, is_wrong, measure, scale):
        sure = np.concatenate([confidence(model, *each, measure, scale) for each in paths])
        return average_precision_score(is_wrong, -sure)

    tuning, exam = tagged(dev), tagged(test)
    for measure in Measure:
        scale = 1.0
        if measure in (Measure.DRAWS, Measure.DRAWS_FIXED):
            scale = max(_SCALES, key=lambda each, m=measure: precision(*tuning, m, each))
        figure = percent(precision(*exam, measure, scale))
        yield row(f"error detection, {measure}", name, figure, f"{percent(exam[1].mean())} chance")


def layer_of(documents):
    return Layer(ENTITIES).with_labels(mark.label for each in documents for mark in each.marks)


def learned(engine, layer, documents, **options):
    examples = result(teaching.gather(documents, layer))
    config, lessons = result(teaching.prepare(engine, layer, examples, **options))
    return result(teaching.fit(config, lessons)), lessons


def at_once(engine, name, train, test):
    """Each text is pre-marked, by a CRF that has not seen the last few, and is then put right."""
    layer, test = layer_of(train), test[:_STREAM]
    for size in (20, 200):
        crf, _ = learned(engine, layer, train[:size])
        alone = list(in_sentences(learned_marker(engine, crf).find, test))
        found, examples = [], []
        for number, document in enumerate(test):
            examples = examples[-instant.MOST_SENTENCES :] if number % _STALE_FOR else []
            if examples:
                found += in_sentences(
                    instant.corrected(engine, layer, crf, examples).find, [document]
                )
            else:
                found.append(alone[number])
            examples += examples_in(document, layer)
        what = f"F1 with instant updates, on a CRF from {size} texts"
        yield row(what, name, percent(f1(test, found)), f"{percent(f1(test, alone))} without")


def update_time(engine, name, train, test):
    """From a decision, the tenth since retraining, to new suggestions in five texts."""
    for size in (200, 1000):
        with project_of(train[:size]) as path, Project(path) as project:
            list(learning.retrain(path, ENTITIES, engine))
            chosen = [each for each in test if each.marks][:30]
            ids = list(
                corpus.add_documents(project, [replace(d, marks=(), reviews=()) for d in chosen])
            )
            list(learning.premark(path, ENTITIES, [(each, 0) for each in ids], engine))
            recent, seconds = [], []
            for at, document in enumerate(chosen[:25]):
                mark = replace(document.marks[0], status=Status.SUGGESTED)
                edits.add_mark(project, project.bare_document(ids[at]), mark)
                recent += touched(project, project.next_step(undo=True))[ENTITIES]
                places = [(each, 0) for each in ids[at : at + 5]]
                job = learning.premark(path, ENTITIES, places, engine, recent)
                seconds.append(timed(lambda job=job: list(job))[1])
        what = f"an instant update, CPU ms, after {size} texts"
        yield row(what, name, f"{1000 * median(seconds[instant.MOST_SENTENCES :]):.0f}")


def _doubts(engine, crf, lessons, sentences, way):
    second = result(teaching.second_opinion(engine, crf, [example for example, _ in lessons]))
    if way != "CW":
        texts = [[each] for each in sentences]
        return result(teaching.usefulness(engine, crf, texts, second if way == "both" else None))
    # The paper's: a sentence is as sure as its least sure unit.
    model, readings = second.weights, teaching.readings_for(engine, crf, sentences)
    paths = [(r, best_path(model.scores(model.look_up(r)), model.moves())) for r in readings]
    return [-confidence(model, *each, Measure.DRAWS, 0.003).min() for each in paths]


def queues(engine, name, texts, exam, ways=("random", "CRF", "CW", "both")):
    """F1 of the layer's model after 100 texts, chosen 20 at a time in each way."""
    layer = layer_of(texts)

    def annotate(way, seed):
        left = shuffled(texts, seed)
        done, left = left[:_ROUND], left[_ROUND:]
        for number in range(_ROUNDS - 1):
            pool = random.Random(seed + number).sample(left, _POOL)
            if way != "random":
                crf, lessons = learned(engine, layer, done)
                firsts = [learning.glance(each.text, layer)[0] for each in pool]
                doubts = np.array(_doubts(engine, crf, lessons, firsts, way))
                pool = [pool[index] for index in np.argsort(-doubts, kind="stable")]
            done += pool[:_ROUND]
            left = [each for each in left if each not in pool[:_ROUND]]
        find = learned_marker(engine, learned(engine, layer, done)[0]).find
        return f1(exam, in_sentences(find, exam))

    for way in ways:
        score = mean(annotate(way, seed) for seed in range(_RUNS))
        yield row(f"F1 after {_ROUND * _ROUNDS} texts, queue by {way}", name, percent(score))


def planted_mistakes(engine, name, documents, how=""):
    documents, planted = with_mistakes(documents, _PLANTED)
    with project_of(documents) as path:
        steps, seconds = timed(lambda: list(mistakes.check(Seat(path, "", True), None, engine)))
    places = [(each.document_id - 1, *each.span) for each in steps[-1].mistakes]
    hits = [
        n if n in planted and a < planted[n][1] and planted[n][0] < b else None
        for n, a, b in places
    ]
    counts = (len(set(hits[:top]) - {None}) for top in (20, 50, len(hits)))
    figure = "{} in the top 20, {} in the top 50, {} in all {}".format(*counts, len(hits))
    what = f"of {_PLANTED} mistakes planted in {len(documents):,} sentences{how}"
    yield row(what, name, figure, f"{seconds:.0f} CPU seconds")


def measure(data):
    for name, read in (("NCBI", ncbi), ("EWT noun phrases", noun_phrases)):
        yield from beside_a_crf(name, *(read(data, part) for part in ("train", "dev", "test")))
    engine = Engine()
    with without_shipped_head():
        for name, read in (("NCBI", ncbi), ("Stockmark", stockmark)):
            train, test = shuffled(read(data, "train")), read(data, "test")
            yield from at_once(engine, name, train, test)
            yield from update_time(engine, name, train, test)
            yield from queues(engine, name, train[:600], train[600:1000])
            yield from planted_mistakes(engine, name, test[:_CHECKED])
            with patch.object(teaching, "_has_encoder", lambda _engine: False):
                yield from planted_mistakes(engine, name, test[:_CHECKED], ", with no encoder")
