"""Confidence-weighted tagging, against brute force, a numerical optimiser and planted structure."""

import random
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import minimize

from core.documents import Document, TrainedModel
from core.errors import FusenError, Trained, ignore
from core.models.confidence import K, Measure, confidence
from core.models.confident import ConfidentTagger, train
from core.models.paths import best_path, best_paths, k_best, max_marginals, score_of, well_formed
from core.models.readings import read_spelling
from core.models.training import Run
from core.models.weighted import PHI, Gaussian, step_for
from tests.core.tools.lessons import FRUIT_TEXTS, errands, marked

RUN = Run(Path(), ignore, epochs=4)


def every_path(scores, moves):
    """The well-formed ones with their scores, the best first."""
    scored = []
    for path in product(range(len(moves)), repeat=len(scores)):
        steps = zip((0, *path), path, scores, strict=False)
        total = sum(moves[before, tag] + own[tag] for before, tag, own in steps)
        if np.isfinite(total + well_formed(len(moves))[path[-1], 0]):
            scored.append((total, path))
    return sorted(scored, reverse=True)


@pytest.mark.parametrize("units", [1, 2, 4])
def test_the_best_paths_are_those_of_trying_every_one(units):
    rng = np.random.default_rng(units)
    scores = rng.standard_normal((units, 2, 9), np.float32)
    moves = rng.standard_normal((2, 9, 9), np.float32) + well_formed(9)
    for model, found in enumerate(best_paths(scores, moves)):
        own = scores[:, model], moves[model]
        totals, paths = zip(*every_path(*own), strict=True)
        assert tuple(found) == tuple(best_path(*own)) == paths[0]
        assert score_of(found, *own) == pytest.approx(totals[0], abs=1e-4)
        best, their_totals = k_best(*own, 20)
        assert list(map(tuple, best)) == list(paths[:20])
        assert their_totals == pytest.approx(totals[:20], abs=1e-4)
        for (unit, tag), value in np.ndenumerate(max_marginals(*own)):
            through = (t for t, path in zip(totals, paths, strict=True) if path[unit] == tag)
            assert value == pytest.approx(max(through, default=-np.inf), abs=1e-4)


@pytest.mark.parametrize(("m", "v", "phi"), [(-2, 3, 0.4), (0, 1, 1), (0.3, 0.5, 2), (5, 1, 1)])
def test_the_closed_form_is_the_least_change_that_meets_the_constraint(m, v, phi):
    def divergence(new):
        ratio = new[1] ** 2 / v
        return ratio - np.log(ratio) + (new[0] - m) ** 2 / v

    sure = {"type": "ineq", "fun": lambda new: new[0] - phi * new[1]}
    mean, deviation = minimize(
        divergence, (9, 1), constraints=sure, bounds=[(None, None), (1e-3, None)], tol=1e-12
    ).x
    alpha, beta = step_for(m, v, phi)
    assert (m + alpha * v, 1 / (1 / v + beta)) == pytest.approx((mean, deviation**2), abs=1e-3)


def test_the_first_update_wins_by_the_promised_margin_and_narrows_only_what_it_moved():
    reading = read_spelling("We ate figs")
    model, right = Gaussian.of([reading], 1), np.array([0, 0, 4])
    clues = model.look_up(reading)
    assert model.learn(clues, np.eye(5, dtype=bool)[right]) == 1
    scores, moves = model.scores(clues), model.moves()
    lead = score_of(right, scores, moves) - score_of(0 * right, scores, moves)
    v = (lead / np.linalg.norm(model.mean)) ** 2  # μ is αΔ, so the lead is |μ||Δ|
    assert lead == pytest.approx(step_for(0, v, PHI).alpha * v, rel=1e-4)
    assert ((model.variance > 0) & (model.variance < 1) == (model.mean != 0)).all()


@pytest.fixture(scope="module")
def tagger():
    return train(list(errands()), list(errands())[:5], RUN)


@pytest.mark.parametrize("is_fixed", [False, True])
def test_drawn_scores_have_the_mean_and_variance_of_the_weights(tagger, is_fixed):
    model, reading = tagger.weights, read_spelling("figs")
    scores, _ = model.draw(reading, 400, 0.25, is_fixed=is_fixed)
    rows = model._rows[model.look_up(reading).places]
    variance = 0.25 * (len(rows) if is_fixed else model.variance[rows, 0].sum())
    assert scores[0, :, 0].var() == pytest.approx(variance, rel=0.2)
    assert scores.mean(1) == pytest.approx(model.scores(model.look_up(reading)), abs=0.6)


def test_k_best_confidence_is_the_share_of_the_best_paths_that_agree(tagger):
    model, reading = tagger.weights, read_spelling("figs in Leeds today")
    ranked = every_path(model.scores(model.look_up(reading)), model.moves())
    totals, paths = map(np.array, zip(*ranked, strict=True))
    agrees, weights = paths == paths[0], totals[:K].clip(min=0)
    for measure, expected in {
        Measure.BEST: agrees[:K].mean(0),
        Measure.BEST_WEIGHTED: weights @ agrees[:K] / weights.sum(),
        Measure.MARGIN: [totals[0] - totals[~own].max() for own in agrees.T],
    }.items():
        assert confidence(model, reading, paths[0], measure) == pytest.approx(expected, abs=1e-3)


def test_every_measure_doubts_the_word_that_was_marked_at_random():
    rng = random.Random(0)
    texts = [f"I buy [figs] and {rng.choice(['[kiwis]', 'kiwis'])} today" for _ in range(60)]
    model = train(list(map(marked, texts)), [], RUN).weights
    reading = read_spelling("I buy figs and kiwis today")
    path = best_path(model.scores(model.look_up(reading)), model.moves())
    for measure in Measure:
        sure = confidence(model, reading, path, measure, 0.003)
        assert sure[4] == sure.min() < sure[0], measure


def found(tagger, text):
    return [(text[slice(*mark.span)], mark.label) for mark in tagger.find([text])[0]]


def test_it_finds_new_words_by_their_context_and_survives_saving(tagger):
    text = "We sold quinces in Bergen today."
    assert found(tagger, text) == [("quinces", "FRUIT"), ("Bergen", "TOWN")]
    texts = [text, "", " ", "\x1c", "😀", "We sold figs in Leeds today."]
    new, *nothing, known = ConfidentTagger.load(tagger.save()).find(texts)
    assert [new, *nothing, known] == tagger.find(texts)
    assert not any(nothing[:3])
    assert all(0.5 < mark.score <= 1 for mark in new + known)


def test_it_finds_japanese_names_and_reports_its_curve():
    places = ("中国", "韓国", "タイ", "インド", "フランス")
    frames = ("これは[{}]の歌だ。", "彼は[{}]の料理が好きだ。", "来年は[{}]へ行く。")
    corpus, points = [marked(f.format(p), label="国") for f in frames for p in places], []
    tagger = train(corpus, corpus[:3], replace(RUN, report=points.append))
    assert found(tagger, "それはドイツの映画だ。") == [("ドイツ", "国")]
    points = [each for each in points if isinstance(each, Trained)]
    losses = [each.loss for each in points if each.loss is not None]
    assert losses[-1] < losses[0]
    assert [each.rounds for each in points if each.score is not None] == [1, 2, 3, 4]


@pytest.mark.parametrize(("label", "expected"), [(None, ["kiwis"]), ("outside", [])])
def test_a_mark_with_no_label_teaches_nothing(label, expected):
    open_ones = [marked("We ate [kiwis] today.", label=None)] * 9
    others = [Document(each.text) for each in open_ones] if label else open_ones
    tagger = train([*map(marked, FRUIT_TEXTS), *others], [], RUN)
    assert [word for word, _ in found(tagger, "We ate kiwis today.")] == expected


def test_nothing_to_learn_and_a_damaged_model_are_one_sentence_each(tagger):
    with pytest.raises(FusenError, match="no annotated entities"):
        train([Document("Good morning.")], [], RUN)
    saved = tagger.save()
    for damaged in (TrainedModel({}, saved.weights), TrainedModel(saved.config, b"cut")):
        with pytest.raises(FusenError, match="damaged"):
            ConfidentTagger.load(damaged)
